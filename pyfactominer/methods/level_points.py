"""Levels as the mean points of their rows, for PCA, MCA and FAMD."""

from dataclasses import replace

import numpy as np

from pyfactominer.core.association import LevelScores
from pyfactominer.core.factorial.axes import Axes, Projection
from pyfactominer.core.moments import Moments, level_means, moments, ratio
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints


def axis_scores(
    sizes: Ints, weights: Floats, means: Floats, axes: Axes, total: float
) -> LevelScores:
    """Levels of these `weights`, whose rows have these `means` on the axes."""
    return LevelScores(sizes, weights, means, np.zeros(len(axes.kept)), axes.kept, total)


def on_axes(gaps: Floats, axes: Axes) -> Projection:
    """Points, given by their gaps to the centre in the columns of the table, on the axes."""
    return Projection(gaps @ axes.loadings, gaps**2 @ axes.metric.stretch**2)


def own_levels(rows: Rows, stats: Moments, axes: Axes, first: int = 0) -> Projection:
    """The mean point of each active level. The indicators are the columns from `first` on.

    Its gap to the centre is the covariance of its indicator with each column, over its share.
    """
    shares = stats.mean[first:, None]
    if stats.products.ndim == 2 or rows.count >= rows.width:
        stats = stats if stats.products.ndim == 2 else moments(rows)
        return on_axes(stats.products[first:] / (stats.weight * shares), axes)
    table = rows.whole().dense() - stats.mean
    weights = np.ones(rows.count) if rows.weights is None else rows.weights
    mixes = table[:, first:].T * weights / (stats.weight * shares)  # each level, as a mix of rows
    coord = mixes @ (table @ axes.loadings)
    table *= axes.metric.stretch
    return Projection(coord, np.einsum("ij,ij->i", mixes @ (table @ table.T), mixes))


def other_levels(members: Rows, table: Rows, origin: Floats) -> tuple[Floats, Floats]:
    """The weight of each level of `members`, and its mean on the columns of `table` less `origin`.

    Both are the same rows. `members` has factors, or else memberships as numeric columns.
    """
    if members.levels and not table.levels and table.subset is members.subset:
        return level_means(replace(table, codes=members.codes, sizes=members.sizes), origin)
    weights, sums = np.zeros(members.width), np.zeros((members.width, table.width))
    for block in table.dense_blocks():
        same = members.block(block.at)
        if same.levels:
            inside = same.sparse_indicators(weighted=True).T
        else:
            inside = same.numbers.T * (1 if same.weights is None else same.weights)
        weights += inside @ np.ones(len(block.numbers))
        sums += inside @ (block.dense() - origin)
    return weights, ratio(sums, weights[:, None])
