"""The axes of a grouped table, and what follows from them and from its covariances."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.association import LevelScores
from pyfactominer.core.axes import Axes, Metric
from pyfactominer.core.covariances import columns_of, metric_at
from pyfactominer.core.moments import ratio
from pyfactominer.core.projection import Projection, project
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints, Mask
from pyfactominer.methods import factorial
from pyfactominer.methods.mfa_table import GroupedTable
from pyfactominer.tables import categories
from pyfactominer.tables.blocks import Individuals
from pyfactominer.tables.record import Record, field


class Fit(Record):
    """A weighted PCA of `table`. `weights` covers the supplementary columns too."""

    table: GroupedTable
    weights: Floats
    values: Floats
    vectors: Floats = field(signed=True)

    @classmethod
    def of(cls, table: GroupedTable, weights: Floats, ncp: int) -> "Fit":
        """The first `ncp` axes."""
        metric = replace(table.metric, weights=weights)
        found = table.spread.axes(table.active, metric, ncp)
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

    def place(self, rows: Rows) -> Projection:
        """Rows of the table, or new ones, on the axes."""
        return project(columns_of(rows, self.table.active), self.axes.metric, self.vectors)

    def gives(self, scores: Floats) -> bool:
        """Whether these are the coordinates of the active rows."""
        own = self.place(self.table.spread.rows).coord
        return own.shape == scores.shape and np.allclose(own, scores, 0, 1e-6 * self.values[0])

    def matching(self, scores: Floats) -> "Fit":
        """The fit with the signs, and the basis for equal eigenvalues, that `scores` have."""
        table, fit = self.table, self
        if (own := self.place(table.spread.rows).coord).shape == scores.shape:
            signs = np.where((own * scores).sum(axis=0) < 0, -1, 1)
            if (fit := replace(self, vectors=self.vectors * signs)).gives(scores):
                return fit
        scaled = table.scaled(table.active, table.metric.centre).to_numpy()[: len(scores)]
        shares = factorial.shares_of(table.spread.rows)
        variances = shares @ scores**2
        variances *= variances > 1e-20 * variances[0]
        turned = replace(self, vectors=ratio((scaled.T * shares) @ scores, variances, 0.0))
        return turned if turned.gives(scores) else fit

    def individuals(self, points: Projection) -> Individuals:
        """The block of the active rows, from their `place`."""
        shares = factorial.shares_of(self.table.spread.rows)
        return factorial.individuals(points, shares, self.axes, self.table.index)

    def column_coord(self) -> Floats:
        """The covariance of each scaled column, active or not, with each standardised axis."""
        table, axes = self.table, self.axes
        loadings = loadings_of(axes) * ratio(np.ones(1), axes.kept, 0.0)
        coord = table.spread.times(loadings, table.active) / table.metric.scale[:, None]
        weighing = np.flatnonzero(axes.metric.weights)  # theirs are exact even on a weak axis
        coord[weighing] = axes.column_coord[weighing]
        return coord

    def correlations(self, coord: Floats) -> Floats:
        """From `column_coord`. NaN for a constant column."""
        return ratio(coord, (self.table.spread.stats.deviation / self.table.metric.scale)[:, None])

    def partial_rows(self, rows: Rows, spans: Iterable[slice]) -> Floats:
        """The part of each row's coordinates that each span of columns brings: row, span, axis."""
        spans, metric = list(spans), self.metric
        parts = np.empty((rows.count, len(spans), self.vectors.shape[1]))
        for number, at in enumerate(spans):
            seen = columns_of(rows, at)
            parts[:, number] = project(seen, metric_at(metric, at), self.vectors[at]).coord
        return parts

    def partial_levels(self, levels: Ints, spans: Iterable[slice]) -> Floats:
        """The same for categories, each at the mean of its rows."""
        spread, loadings = self.table.spread, loadings_of(self.axes)
        parts = np.stack([spread.times(loadings[at], at, levels) for at in spans], axis=1)
        return parts / spread.stats.mean[levels, None, None]

    def partial_moments(self, spans: Iterable[slice]) -> tuple[Floats, Floats]:
        """The variance of each span's part of each axis, and its correlation with the axis."""
        spread, axes, spans = self.table.spread, self.axes, list(spans)
        loadings, contrib = loadings_of(axes), axes.column_contrib / 100
        variances = np.array(
            [(loadings[at] * spread.times(loadings[at], at, at)).sum(axis=0) for at in spans]
        ).clip(0)
        links = np.array([contrib[at].sum(axis=0) for at in spans]) * axes.kept
        return variances, ratio(links, np.sqrt(variances))

    def level_gaps(self, levels: Ints) -> Floats:
        """Each category's mean on the scaled active columns, less the general mean."""
        table = self.table
        gaps = table.spread.between(levels, table.active) / table.metric.scale[table.active]
        return gaps / table.metric.centre[levels, None]

    def level_scores(self, levels: Ints) -> tuple[Projection, LevelScores]:
        """Categories as points, and against the axes."""
        table, stats = self.table, self.table.spread.stats
        coord = self.partial_levels(levels, [table.active])[:, 0]
        points = Projection(coord, self.level_gaps(levels) ** 2 @ self.weights[table.active])
        sizes = np.bincount(pd.factorize(table.variables[levels])[0])
        counts, centre = stats.mean[levels] * stats.weight, np.zeros(coord.shape[1])
        return points, LevelScores(sizes, counts, coord, centre, self.axes.kept, stats.weight)

    def level_labels(self) -> "pd.Series[Any]":
        """The name on the map of each category, by the position of its column."""
        table = self.table
        reserved = range(1, len(table.frame) + 1)
        clear = categories.with_clear_levels(table.indicators.factors, table.frame, reserved)
        levels = categories.all_levels(categories.with_yes_no_named(clear))
        return pd.Series(levels, table.where("quali"))


def loadings_of(axes: Axes) -> Floats:
    """What each centred column is multiplied by to give the coordinates of the rows."""
    return axes.vectors * (axes.metric.weights / axes.metric.scale)[:, None]
