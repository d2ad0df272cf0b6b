"""Supplementary columns, seen from the coordinates of the active rows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pyfactominer.core.association import (
    LevelScores,
    correlation_ratios,
    correlations,
    level_scores,
)
from pyfactominer.core.moments import moments
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.results.blocks import SupVariables, by_axis
from pyfactominer.tables.cloud import (
    Cloud,
    require_numeric,
    warn_of_gaps,
    weighing_rows,
    with_gaps_filled,
)
from pyfactominer.tables.indicators import Indicators
from pyfactominer.tables.levels import Factors

QUANTI_MEND = "Correct it, or move it to quali_sup."


@dataclass(frozen=True)
class Numbers:
    """Numeric columns, with their means over the active rows, and how many gaps take those."""

    names: pd.Index
    means: Floats
    gaps: Ints

    def __add__(self, other: "Numbers") -> "Numbers":
        means, gaps = np.append(self.means, other.means), np.append(self.gaps, other.gaps)
        return Numbers(self.names.append(other.names), means, gaps)

    def warn(self, mend: str = "") -> None:
        """Say how many gaps there are, if any."""
        warn_of_gaps(self.names, self.gaps, mend)

    def filled(self, frame: pd.DataFrame) -> pd.DataFrame:
        """`frame` with those gaps filled."""
        some = self.gaps > 0
        return with_gaps_filled(frame, self.names[some], self.means[some]) if some.any() else frame


@dataclass(frozen=True)
class SupNumbers(Numbers):
    """Supplementary ones, with their correlations with the axes and their standard deviations."""

    cor: Floats
    deviation: Floats

    def block(self, scale_unit: bool = True) -> SupVariables:
        """R's `quanti.sup`. A constant column is at the origin."""
        cor = by_axis(self.cor, self.names)
        spread = np.sign(self.deviation) if scale_unit else self.deviation
        coord = by_axis(np.nan_to_num(self.cor) * spread[:, None], self.names)
        return SupVariables(coord, cor, by_axis(self.cor**2, self.names))


def correlated(columns: Cloud, active: Rows, scores: Floats) -> SupNumbers:
    """`columns`, which cover all the rows of the table, against the `scores` of the active ones."""
    cloud, gaps = columns.take(active.subset, active.weights), columns.gaps()
    means = cloud.means() if gaps.any() else moments(cloud.rows, full=False).mean
    found = correlations(scores, cloud.filled(means if gaps.any() else None).rows)
    cor = np.where(scores.any(axis=0), found.r, 0.0)
    return SupNumbers(cloud.names, means, gaps, cor, found.deviation)


def sup_numbers(frame: pd.DataFrame, positions: Ints, active: Rows, scores: Floats) -> SupNumbers:
    """The columns of `frame` that `quanti_sup` chose, checked, against `scores`."""
    require_numeric(frame, positions, "quanti_sup", QUANTI_MEND)
    return correlated(Cloud.of(frame, positions), active, scores)


@dataclass(frozen=True)
class FactorLinks:
    """The levels of supplementary factors that some weighing active row has."""

    names: pd.Index
    levels: pd.Index
    members: Rows  # the active rows, with these factors in place of their own
    scores: LevelScores
    eta2: Floats


def scores_beside(members: Rows, scores: Floats) -> Rows:
    """The factors of `members`, with the `scores` of the same rows as the numeric columns."""
    codes = [each if members.subset is None else each[members.subset] for each in members.codes]
    return replace(Rows.of(scores, members.weights), codes=codes, sizes=members.sizes)


def sup_levels(factors: Factors, active: Rows, scores: Floats) -> FactorLinks:
    """`factors`, which cover all the rows of the table, against `scores`."""
    table = Indicators(factors).held(weighing_rows(active))
    members = table.coded(active)
    rows = scores_beside(members, scores)
    found = level_scores(rows)
    return FactorLinks(table.names, table.levels, members, found, correlation_ratios(rows, found))
