"""The weighted PCA under MFA and HMFA, which differ only by the weights of their columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.association import LevelScores
from pyfactominer.core.factorial.axes import Axes, Metric, Projection, project
from pyfactominer.core.factorial.covariances import columns_of, metric_at
from pyfactominer.core.moments import ratio
from pyfactominer.core.rows import RowBlock, Rows, in_runs
from pyfactominer.core.types import Floats, Ints, Mask
from pyfactominer.methods.engine.factorial import placed
from pyfactominer.methods.engine.study import Analysis, axis_scores, on_axes
from pyfactominer.methods.mfa_table import GroupedTable
from pyfactominer.results.blocks import Placed
from pyfactominer.results.record import Record, field


def balance_groups(weights: Floats, spans: Iterable[slice], separate: Iterable[Axes]) -> Floats:
    """`weights`, with each span's divided by the first eigenvalue of its `separate` analysis."""
    weights = weights.copy()
    for at, axes in zip(spans, separate, strict=True):
        weights[at] /= axes.values[0] ** 2
    return weights


def unit_loadings(axes: Axes) -> Floats:
    """What centred columns are multiplied by to give coordinates of variance 1."""
    return ratio(axes.loadings, axes.kept, 0.0)


class BalancedPCA(Record):
    """The axes of `table` under `weights`, which cover the supplementary columns too.

    All that isn't about single rows follows from the covariances, with no pass over the table.
    """

    table: GroupedTable
    weights: Floats
    values: Floats
    vectors: Floats = field(signed=True)

    @classmethod
    def of(cls, table: GroupedTable, weights: Floats, ncp: int) -> "BalancedPCA":
        """The first `ncp` axes."""
        found = table.axes(table.active, weights, ncp)
        return cls(table, weights, found.values, found.vectors)

    @property
    def metric(self) -> Metric:
        """Of all the columns."""
        return replace(self.table.metric, weights=self.weights)

    @property
    def axes(self) -> Axes:
        """Of the active columns."""
        return Axes(metric_at(self.metric, self.table.active), self.values, self.vectors)

    @property
    def excluded(self) -> Mask:
        """Which columns are categories that were left out of the distances."""
        return (self.weights == 0) & (self.table.metric.weights > 0)

    def analysis(self) -> Analysis:
        """With the active rows on the axes, which takes a pass over them."""
        table, rows = self.table, self.table.spread.rows
        return Analysis(table.cloud(rows, table.index), self.axes, self._part(rows, table.active))

    def _part(self, rows: Rows, at: slice) -> Projection:
        """What the columns `at` bring to the place of some of the table's rows."""
        packed, order = self.table.packed(rows, at)
        return project(packed, metric_at(self.metric, order), self.vectors[order])

    def predict(self, newdata: Any) -> Placed:
        """New rows on the axes."""
        cloud = self.table.new_rows(newdata)
        return placed(project(cloud.rows, self.axes.metric, self.vectors), cloud.index)

    def columns(self) -> tuple[Floats, Floats]:
        """The coordinates and correlations of every column. A constant one's are 0 and NaN."""
        table, axes, scale = self.table, self.axes, self.table.metric.scale[:, None]
        coord = table.spread.times(unit_loadings(axes), table.active) / scale
        weighing = np.flatnonzero(axes.metric.weights)  # theirs are exact even on a weak axis
        coord[weighing] = axes.column_coord[weighing]
        return coord, ratio(coord, table.spread.stats.deviation[:, None] / scale)

    def partial_rows(self, rows: Rows, spans: Sequence[slice], factors: Floats) -> Floats:
        """Partial points, by row, span and axis: a span's part of a coordinate, by its factor."""
        points = np.empty((rows.count, len(spans), self.vectors.shape[1]))
        if (self.table.kinds[self.table.active] == "quali").any():
            for number, at in enumerate(spans):
                points[:, number] = self._part(rows, at).coord * factors[number]
            return points
        steps, centre = self.axes.loadings, self.axes.metric.centre
        own = [steps[at] * factor for at, factor in zip(spans, factors, strict=True)]

        def place(blocks: Iterator[RowBlock]) -> None:  # numbers alone: one pass, with no distances
            for block in blocks:
                numbers = block.numbers
                numbers -= centre
                for number, at in enumerate(spans):
                    np.matmul(numbers[:, at], own[number], out=points[block.at, number])

        in_runs(place, columns_of(rows, self.table.active))
        return points

    def partial_levels(self, levels: Ints, spans: Sequence[slice], factors: Floats) -> Floats:
        """The same for categories, each at the mean of its rows."""
        spread, steps = self.table.spread, self.axes.loadings
        parts = np.stack([spread.times(steps[at], at, levels) for at in spans], axis=1)
        return parts * factors[:, None] / spread.stats.mean[levels, None, None]

    def partial_moments(self, spans: Sequence[slice]) -> tuple[Floats, Floats]:
        """The variance of each span's part of each axis, and its correlation with the axis."""
        spread, axes = self.table.spread, self.axes
        steps, contrib = axes.loadings, axes.column_contrib / 100
        variances = np.array(
            [(steps[at] * spread.times(steps[at], at, at)).sum(axis=0) for at in spans]
        ).clip(0)
        links = np.array([contrib[at].sum(axis=0) for at in spans]) * axes.kept
        return variances, ratio(links, np.sqrt(variances))

    def level_scores(self, levels: Ints) -> tuple[Projection, LevelScores]:
        """Categories as points, and against the axes."""
        table, stats, axes = self.table, self.table.spread.stats, self.axes
        points = on_axes(table.level_gaps(levels), axes)
        sizes = np.bincount(pd.factorize(table.variables[levels])[0])
        counts = stats.mean[levels] * stats.weight
        return points, axis_scores(sizes, counts, points.coord, axes, stats.weight)
