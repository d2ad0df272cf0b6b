"""Whether a table has a structure, and on how many axes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.stopping import leading
from pyfactominer.descriptions.choose_ncp import NcpChoice, choose_ncp
from pyfactominer.descriptions.choose_ncp_sample import FEWEST_INDIVIDUALS, MOST_ROWS
from pyfactominer.methods.ca_result import CAResult, ChiSquare
from pyfactominer.methods.famd import FAMD
from pyfactominer.methods.pca import PCA
from pyfactominer.reports.elements import Elements
from pyfactominer.tables.frame import numeric_mask

STRUCTURE_P = 0.001  # the level of the tests that decide whether anything is interpreted
SURE, LIKELY = 0.99, 0.75  # shares of the resamples
MOST_AXES = 6
_MOST_STAND_IN_COLUMNS = 100


@dataclass(frozen=True, eq=False)
class Dimension:
    """How many axes are worth reading.

    firm, tentative: the axes that stand out from noise, and the next ones that probably do.
    basis: 'bootstrap', 'stand_in' (that of a PCA or FAMD of the same columns), 'chi_square'
        (that test alone) or 'untested'.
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
    def count(self) -> int:
        """The number of axes to keep."""
        return self.firm + self.tentative


def dimension(elements: Elements, seed: int = 0) -> Dimension:
    """Apply the rules of docs/report.md."""
    res = elements.res
    choice = choose_ncp(res, seed=seed)
    above_mean = max(choice["kaiser"] or 0, 1)
    untested = Dimension(0, min(above_mean, 2), "untested", choice)
    if isinstance(res, CAResult):
        return _of_counts(res, choice, untested)
    if choice["bootstrap"] is not None:
        return _resampled(choice, len(elements.rows.position) > MOST_ROWS)
    stand_in = _stand_in(elements, seed)
    if stand_in is None or (other := choose_ncp(stand_in, seed=seed))["bootstrap"] is None:
        return untested
    found = _resampled(other, len(elements.rows.position) > MOST_ROWS)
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


def _of_counts(res: CAResult, choice: NcpChoice, untested: Dimension) -> Dimension:
    counts = res._counts()
    cells = counts if isinstance(counts, np.ndarray) else counts.data
    if (cells != np.rint(cells)).any():
        return untested
    test = res.chi_square()
    if not test.p_value < STRUCTURE_P:
        return Dimension(0, 0, "chi_square", choice, chi_square=test)
    if choice["bootstrap"] is None:
        return Dimension(1, untested.count - 1, "chi_square", choice, chi_square=test)
    return replace(_resampled(choice, False, known=True), chi_square=test)


def _stand_in(elements: Elements, seed: int) -> Any:
    """A PCA or FAMD of the active columns, or of some of them, for the bootstrap to refit."""
    table, weights = elements.res.active_table(), elements.res._row_weights()
    table = table.loc[:, table.columns.isin(elements.active_columns())]
    widths = pd.Series({name: len(elements.factors.get(name, "x")) for name in table.columns})
    order = np.random.default_rng(seed).permutation(table.shape[1])
    order = order[widths.to_numpy()[order] <= _MOST_STAND_IN_COLUMNS / 2]
    table = table.iloc[:, np.sort(order[widths.iloc[order].cumsum() <= _MOST_STAND_IN_COLUMNS])]
    table = table.loc[:, table[weights > 0].nunique() > 1]
    if table.shape[1] < 2 or len(table) < FEWEST_INDIVIDUALS:
        return None
    return (PCA if numeric_mask(table).all() else FAMD)(table, row_w=weights)
