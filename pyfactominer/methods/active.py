"""The active columns of a `Study`: their axes, and other columns seen from those."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.association import LevelScores, correlation_ratios
from pyfactominer.core.factorial.axes import Metric
from pyfactominer.core.moments import Moments, moments
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.analysis import Analysis
from pyfactominer.methods.factorial import placed
from pyfactominer.methods.level_points import axis_scores, on_axes, other_levels
from pyfactominer.methods.supplementary import Numbers, SupNumbers, correlated, scores_beside
from pyfactominer.results.blocks import SupCategories, by_axis, named
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.indicators import Indicators


@dataclass(frozen=True)
class SupFactors:
    """Supplementary factors, with each level's weight and its gaps to the centre, by column."""

    table: Indicators
    block: SupCategories
    weights: Floats
    gaps: Floats

    def call_fields(self, centres: Floats, columns: pd.Index) -> tuple[Any, Any, pd.DataFrame]:
        """R's `modalite`, `nombre` and `barycentre`, for levels that are at `centres`."""
        table, levels = self.table, self.table.levels
        sizes = pd.Series(table.sizes, table.names)
        return sizes, named(self.weights, levels), pd.DataFrame(centres, levels, columns)


@dataclass(frozen=True)
class Active:
    """The columns that shape the axes: `numbers`, then the indicators of `table`.

    cloud, aside: the active and the supplementary rows on them, with their gaps at the means.
    stats, bare, weighing: the active rows' moments, their weights, and how many have a weight.
    """

    numbers: Numbers
    table: Indicators
    cloud: Cloud
    aside: Cloud | None
    stats: Moments
    bare: Rows
    weighing: int

    def analysed(self, metric: Metric, ncp: int, rank: int, prefix: str = "Dim.") -> Analysis:
        """The first `ncp` axes among `rank` possible ones."""
        return Analysis.of(self.cloud, self.stats, metric, ncp, rank, prefix)

    def sup_numbers(self, found: Analysis, frame: pd.DataFrame, positions: Ints) -> SupNumbers:
        """The numeric columns of `frame` at `positions`, against the axes."""
        return correlated(Cloud.of(frame, positions), self.bare, found.points.coord)

    def sup_factors(self, found: Analysis, table: Indicators) -> SupFactors:
        """The levels of `table`, each at the mean of its rows. A gap is in no level."""
        weights, gaps = self.level_gaps(table, average=False)
        centres = on_axes(gaps, found.axes)
        scores = axis_scores(table.sizes, weights, centres.coord, found.axes, self.stats.weight)
        block = SupCategories(
            v_test=by_axis(scores.v_test(), table.levels),
            eta2=by_axis(self._ratios(found, table, scores), table.names),
            **vars(placed(centres, table.levels)),
        )
        return SupFactors(table, block, weights, gaps)

    def level_gaps(self, table: Indicators, average: bool) -> tuple[Floats, Floats]:
        """The weight of each level, and how far its rows are from the centre in each column.

        With `average`, a row with a gap is in every level, by the levels' shares.
        """
        weights, gaps = self._level_gaps(table, average)
        gaps[weights >= self.stats.weight * (1 - 1e-12)] = 0  # every row's level is the centre
        return weights, gaps

    def level_coord(self, found: Analysis, table: Indicators) -> tuple[Floats, Floats]:
        """The same on the axes alone, which is quicker. Gaps are averaged."""
        scores = Rows.of(found.points.coord, self.bare.weights)
        return other_levels(self._members(table, True), scores, np.zeros(scores.width))

    def level_moments(self, table: Indicators) -> Moments:
        """The means and the variances of the indicators of `table`. Gaps are averaged."""
        return moments(self._members(table, True), full=False)

    def _level_gaps(self, table: Indicators, average: bool) -> tuple[Floats, Floats]:
        return other_levels(self._members(table, average), self.cloud.rows, self.stats.mean)

    def _members(self, table: Indicators, average: bool) -> Rows:
        """The active rows on the indicators of `table`."""
        if not (average or table.imputed):
            return table.coded(self.bare)
        members = table.beside(Cloud(self.bare, self.cloud.index, pd.Index([])))
        return (members.filled(members.means()) if len(members.names) else members).rows

    def _ratios(self, found: Analysis, table: Indicators, scores: LevelScores) -> Floats:
        """The correlation ratios, each over the rows where the factor is known."""
        if table.imputed:
            return scores.eta2()
        return correlation_ratios(scores_beside(table.coded(self.bare), found.points.coord), scores)
