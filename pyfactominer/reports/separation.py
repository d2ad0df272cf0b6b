"""What a discriminant analysis found: whether the groups differ, where, and how well they part."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.association import agreement_p, wilks_p
from pyfactominer.core.factorial.noise import LEVEL
from pyfactominer.core.factorial.resampling import count_leading
from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats
from pyfactominer.methods.choose_ncp import repeats_of
from pyfactominer.methods.discriminant.afd import AFD, AFDResult
from pyfactominer.methods.discriminant.confusion import Confusion, confusion
from pyfactominer.methods.discriminant.discrimin import DiscriminResult
from pyfactominer.methods.discriminant.lda import LDAResult
from pyfactominer.methods.discriminant.qda import QDAResult
from pyfactominer.tables.weights import Weights

RULE_P = 0.001  # stricter than LEVEL: rows left out in turn vary more than independent guesses


@dataclass(frozen=True, eq=False)
class Separation:
    """The four discriminant results, in one shape.

    scores, cor, power: those of the axes. A qda has none, and takes those of an AFD for its map.
    p_values: for each axis, Wilks's test that the groups differ neither on it nor on a later one.
        NaN where the rows are too few.
    fitted, left_out: how the rule classes its own rows, and each one when it is left out.
        None where there is no rule, or no sense in the figures.
    """

    groups: "pd.Series[Any]"
    weights: Weights
    columns: int
    scores: pd.DataFrame
    cor: pd.DataFrame
    power: Floats
    p_values: Floats
    fitted: Confusion | None
    left_out: Confusion | None
    quadratic: bool

    @property
    def sizes(self) -> "pd.Series[float]":
        """The weight of each group."""
        return pd.Series(self.weights.counts).groupby(self.groups.array, observed=True).sum()

    @property
    def members(self) -> "pd.Series[int]":
        """How many individuals each group has, where a count is so many individuals."""
        repeats = repeats_of(self.weights)[0]
        return pd.Series(repeats).groupby(self.groups.array, observed=True).sum()

    @property
    def centres(self) -> pd.DataFrame:
        """The mean of each group on each axis."""
        weighted = self.scores.mul(self.weights.counts, axis=0)
        return weighted.groupby(self.groups.array, observed=True).sum().div(self.sizes, axis=0)

    @property
    def baseline(self) -> float:
        """The error of putting every row in the largest group."""
        return float(1 - self.sizes.max() / self.sizes.sum())

    @property
    def rule_p(self) -> float:
        """The chance of agreeing so well with the groups, for a rule that guesses."""
        return np.nan if self.left_out is None else agreement_p(self.left_out.table.to_numpy())

    @property
    def count(self) -> int:
        """How many axes part the groups more than chance would."""
        return count_leading(self.p_values < LEVEL)

    @property
    def differ(self) -> bool:
        """Whether there is anything to interpret. Groups may differ by their spreads alone."""
        return bool(self.count or (self.quadratic and self.rule_p < RULE_P))


def fitted_table(fit: Any) -> pd.DataFrame:
    """The rows that an `lda`, a `qda` or an `AFD` was fitted on."""
    grouped = fit._grouped
    table: pd.DataFrame = grouped.table
    return table if grouped.rows is None else table.take(grouped.rows)


def _linear(fit: Any) -> AFDResult | None:
    """The AFD of a fit's rows, whose powers don't depend on a prior or an estimator."""
    try:
        return AFD(fitted_table(fit), fit._grouped.fitted_groups())
    except ValueError:  # the groups have the same means, or the columns are too many
        return None


def _left_out(fit: Any) -> Confusion | None:
    try:
        return confusion(fit, CV=True)
    except ValueError:  # unequal weights, method="t", or a group that can't spare a row
        return None


def _effective_rows(weights: Weights, groups: "pd.Series[Any]") -> float:
    """How many rows of equal weight would leave as much variance between groups by chance.

    With counts that is their sum. Unequal survey weights make the means less sure.
    """
    (repeats, each), codes = repeats_of(weights), pd.factorize(groups)[0]
    sums, squares = (np.bincount(codes, repeats * each**power) for power in (1, 2))
    by_chance = ratio(squares, sums, 0.0) @ (1 - sums / sums.sum()) / sums.sum()
    return round(float((np.count_nonzero(sums) - 1) / by_chance), 6)


def separation(fit: Any) -> Separation:
    """Read the result of `lda`, `qda`, `AFD` or `discrimin`."""
    power: Any
    fitted = left_out = tested = None
    if isinstance(fit, DiscriminResult):
        groups, columns = fit._groups, len(fit.cp)
        scores, cor, power = fit.li, fit.va, fit.eig.to_numpy()
    else:
        groups, columns = fit._grouped.fitted_series(), fit._grouped.table.shape[1]
        if len(groups) - groups.nunique() >= columns:
            fitted, left_out = confusion(fit), _left_out(fit)
        if isinstance(fit, LDAResult):
            scores, cor, power = fit.predict().x, fit.cor, fit.power.to_numpy()
            usual = np.allclose(fit.prior, fit.counts / fit.N) and fit.method != "t"
            tested = None if usual else _linear(fit)
        elif afd := fit if isinstance(fit, AFDResult) else _linear(fit):
            scores, cor, power = afd.scores, afd.cor, afd.power.to_numpy()
        else:
            scores, cor, power = pd.DataFrame(index=groups.index), pd.DataFrame(), np.zeros(1)
    weighted = isinstance(fit, DiscriminResult | AFDResult)
    weights = fit._weights() if weighted else Weights(np.ones(len(groups)), "count")
    p_values = wilks_p(
        np.asarray(power if tested is None else tested.power, dtype=np.float64),
        _effective_rows(weights, groups),
        columns,
        groups.nunique(),
    )
    quadratic = isinstance(fit, QDAResult)
    return Separation(
        groups, weights, columns, scores, cor, power, p_values, fitted, left_out, quadratic
    )
