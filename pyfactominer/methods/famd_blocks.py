"""The variables and categories of a FAMD, active and supplementary."""

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import Axes, Projection
from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.active import Active, SupFactors
from pyfactominer.methods.famd_result import (
    FAMDCategories,
    FAMDFactors,
    FAMDNumbers,
    FAMDVariables,
)
from pyfactominer.methods.level_points import axis_scores, own_levels
from pyfactominer.methods.supplementary import SupNumbers
from pyfactominer.results.blocks import by_axis


def _numbers_block(active: Active, axes: Axes) -> FAMDNumbers:
    """The block of active numeric columns."""
    names = active.numbers.names
    cor, contrib = axes.column_coord[: len(names)], axes.column_contrib[: len(names)]
    return FAMDNumbers(*(by_axis(part, names) for part in (cor, cor**2, contrib)))


def _categories_block(active: Active, axes: Axes) -> FAMDCategories:
    """The block of active categories."""
    table, stats, first = active.table, active.stats, len(active.numbers.names)
    shares, varies = stats.mean[first:], np.repeat(table.sizes, table.sizes) > 1
    means = axes.column_coord[first:] * axes.kept * (varies / np.sqrt(shares))[:, None]
    points = Projection(means, own_levels(active.cloud.rows, stats, axes, first).dist2 * varies)
    scores = axis_scores(table.sizes, shares * stats.weight, means, axes, stats.weight)
    parts = means, points.cos2(), axes.column_contrib[first:], scores.v_test()
    return FAMDCategories(*(by_axis(part, table.levels) for part in parts))


def _variables_block(
    active: Active, axes: Axes, sup: SupNumbers | None, others: SupFactors | None
) -> FAMDVariables:
    """Every variable, at its squared correlation or its correlation ratio with each axis."""
    ones, table = np.ones(len(active.numbers.names), dtype=np.intp), active.table
    sizes, names = np.append(ones, table.sizes), active.numbers.names.append(table.names)
    starts = np.cumsum(sizes) - sizes
    coord = by_axis(np.add.reduceat(axes.column_coord**2, starts), names)
    contrib = by_axis(np.add.reduceat(axes.column_contrib, starts), names)
    cos2 = _quality(coord, np.append(ones, table.sizes - 1))
    links = []
    if sup:
        links.append((by_axis(sup.cor**2, sup.names), np.ones(len(sup.names), dtype=np.intp)))
    if others:
        links.append((others.block.eta2, others.table.sizes - 1))
    if not links:
        return FAMDVariables(coord, contrib, cos2)
    coord_sup = pd.concat([link for link, _ in links])
    cos2_sup = pd.concat([_quality(link, freedom) for link, freedom in links])
    return FAMDVariables(coord, contrib, cos2, coord_sup, cos2_sup)


def _quality(links: pd.DataFrame, freedom: Ints) -> pd.DataFrame:
    """Of variables as groups of columns, which have this many degrees of freedom."""
    return by_axis(ratio(links.to_numpy() ** 2, freedom.astype(float)[:, None]), links.index)


def standardise(table: pd.DataFrame, means: Floats, deviations: Floats) -> pd.DataFrame:
    """Supplementary numeric columns, centred and scaled. A gap is 0, as is a constant column."""
    values = ratio(np.nan_to_num(table.to_numpy(dtype=float) - means), deviations, 0.0)
    return pd.DataFrame(values, table.index, table.columns, copy=False)


def _factors_call(
    factors: pd.DataFrame, others: SupFactors | None, axes: Axes, labels: pd.Index, after: int
) -> FAMDFactors | None:
    """The part of `call` for `factors`. The `others` come `after` supplementary numeric columns."""
    if others is None:
        return None if factors.empty else FAMDFactors(factors)
    start = len(labels) + after + 1
    levels = others.call_fields(others.gaps / axes.metric.scale, labels)
    return FAMDFactors(factors, *levels, tuple(range(start, start + len(others.table.factors))))
