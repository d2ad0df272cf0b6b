"""Whether a table has a structure, and on how many axes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy

from pyfactominer.core.stopping import leading
from pyfactominer.descriptions.choose_ncp import NcpChoice, choose_ncp
from pyfactominer.descriptions.choose_ncp_sample import MOST_ROWS
from pyfactominer.methods.ca_result import CAResult, ChiSquare
from pyfactominer.methods.cagalt_result import CaGaltResult
from pyfactominer.reports.elements import Elements
from pyfactominer.reports.stand_ins import stand_ins

STRUCTURE_P = 0.001  # the level of the tests that decide whether anything is interpreted
SURE, LIKELY = 0.99, 0.75  # shares of the resamples
MOST_AXES = 6


@dataclass(frozen=True, eq=False)
class Dimension:
    """How many axes are worth reading.

    firm, tentative: the axes that stand out from noise, and the next ones that probably do.
    basis: 'bootstrap', 'stand_in' (the verdict on simpler analyses of its columns), 'chi_square'
        (that test alone), 'untested' (the table allows no test) or 'no_test' (the method has none).
    stability: for the first axes, the share of the resamples in which each beats noise.
    """

    firm: int
    tentative: int
    basis: str
    choice: NcpChoice
    stability: tuple[float, ...] = ()
    chi_square: ChiSquare | None = None
    sampled: bool = False

    @property
    def tested(self) -> bool:
        """Whether the axes were set against noise."""
        return self.basis not in ("untested", "no_test")

    @property
    def count(self) -> int:
        """The number of axes to keep."""
        return self.firm + self.tentative


def dimension(elements: Elements, seed: int = 0, stand_in: bool = True) -> Dimension:
    """Apply the rules of docs/report.md. `stand_in`: whether a simpler analysis may be judged."""
    res = elements.res
    choice = choose_ncp(res, seed=seed)
    above_mean = max(choice["kaiser"] or 0, 1)
    untested = Dimension(0, min(above_mean, 2), "untested", choice)
    if isinstance(res, CAResult):
        return _of_counts(res, untested)
    if isinstance(res, CaGaltResult):
        return _of_aggregate(res, untested)
    if choice["bootstrap"] is not None:
        return _resampled(choice, len(elements.rows.position) > MOST_ROWS)
    if any(block.table("contrib") is None for block in elements.columns):
        return replace(untested, basis="no_test")  # it relates two tables, as no stand-in would
    others = stand_ins(elements, seed) if stand_in else ()
    verdicts = [dimension(Elements(one), seed, False) for one in others]
    if not (verdicts := [one for one in verdicts if one.tested]):
        return untested
    found = max(verdicts, key=lambda one: (one.firm, one.tentative))
    firm = found.firm + (elements.uncentred and found.firm > 0)  # one axis goes to the mean
    firm = min(firm, len(choice.eig))
    tentative = min(found.tentative, max(above_mean - firm, 0))
    return replace(found, firm=firm, tentative=tentative, basis="stand_in", choice=choice)


def _resampled(choice: NcpChoice, sampled: bool, known: bool = False) -> Dimension:
    """`known`: another test has shown that there is a first axis."""
    stability, firm = np.asarray(choice.stability), choice["bootstrap"] or 0
    if known:
        firm = max(firm, 1)
    elif stability[0] < SURE and not choice["cross_validation"]:
        firm = 0
    likely = leading(stability[firm : choice["kaiser"]] >= LIKELY) if firm else 0
    return Dimension(firm, likely, "bootstrap", choice, tuple(stability), sampled=sampled)


def _are_whole(counts: Any) -> bool:
    cells = counts.data if hasattr(counts, "tocsr") else np.asarray(counts, dtype=float)
    return bool((cells == np.rint(cells)).all())


def _by_chi_square(test: ChiSquare, untested: Dimension) -> Dimension:
    linked = test.p_value < STRUCTURE_P
    firm, tentative = (1, untested.count - 1) if linked else (0, 0)
    return Dimension(firm, tentative, "chi_square", untested.choice, chi_square=test)


def _of_counts(res: CAResult, untested: Dimension) -> Dimension:
    if not _are_whole(res._counts()):
        return untested
    found = _by_chi_square(res.chi_square(), untested)
    if not found.count or found.choice["bootstrap"] is None:
        return found
    return replace(_resampled(found.choice, False, known=True), chi_square=found.chi_square)


def _of_aggregate(res: CaGaltResult, untested: Dimension) -> Dimension:
    """A CaGalt's inertia is the part of its counts' chi-square that the variables explain."""
    counts = res._recipe.arguments["Y"] if res._recipe else None
    if counts is None or res.call.sx is None or not _are_whole(counts):
        return untested
    statistic = float(np.sum(counts.sum()) * res.eig.iloc[:, 0].sum())
    df = (len(res.freq.coord) - 1) * res.call.sx
    test = ChiSquare(statistic, df, float(scipy.special.chdtrc(df, statistic)))
    return _by_chi_square(test, untested)
