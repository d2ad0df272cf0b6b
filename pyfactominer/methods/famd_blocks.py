"""The variables and categories of a FAMD, active and supplementary."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.association import correlation_ratios
from pyfactominer.core.axes import Axes
from pyfactominer.core.moments import Moments, ratio
from pyfactominer.core.projection import Projection
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats
from pyfactominer.methods import factorial
from pyfactominer.methods.famd_result import (
    FAMDCategories,
    FAMDNumbers,
    FAMDVariables,
)
from pyfactominer.methods.mca_levels import axis_scores, on_axes, other_levels, own_levels
from pyfactominer.methods.supplementary import SupNumbers
from pyfactominer.tables.blocks import SupCategories, by_axis
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.indicators import Indicators


def _link_cos2(links: Floats, freedom: Any) -> Floats:
    """The quality of variables as groups of columns, which have this many degrees of freedom."""
    return ratio(links**2, np.asarray(freedom, dtype=float)[:, None])


def own_blocks(
    rows: Rows, stats: Moments, found: Axes, numbers: pd.Index, table: Indicators
) -> dict[str, Any]:
    """`quanti_var`, `quali_var` and `var`, which all follow from the axes and the moments."""
    first, coord, contrib = len(numbers), found.column_coord, found.column_contrib
    blocks: dict[str, Any] = {}
    if first:
        cor = by_axis(coord[:first], numbers)
        blocks["quanti_var"] = FAMDNumbers(cor, cor**2, by_axis(contrib[:first], numbers))
    if table.factors:
        shares, varies = stats.mean[first:], np.repeat(table.sizes, table.sizes) > 1
        means = coord[first:] * found.kept * (varies / np.sqrt(shares))[:, None]
        points = Projection(means, own_levels(rows, stats, found, first).dist2 * varies)
        scores = axis_scores(table.sizes, shares * stats.weight, means, found, stats.weight)
        parts, levels = (means, points.cos2(), contrib[first:], scores.v_test()), table.levels
        blocks["quali_var"] = FAMDCategories(*(by_axis(part, levels) for part in parts))
    sizes = np.append(np.ones(first, dtype=np.intp), table.sizes)
    starts, names = np.cumsum(sizes) - sizes, numbers.append(table.names)
    links, freedom = np.add.reduceat(coord**2, starts), np.append(sizes[:first], table.sizes - 1)
    grouped = (links, np.add.reduceat(contrib, starts), _link_cos2(links, freedom))
    return blocks | {"var": FAMDVariables(*(by_axis(part, names) for part in grouped))}


def sup_categories(
    table: Indicators, active: Cloud, found: Axes, points: Projection
) -> tuple[SupCategories, Floats, Floats]:
    """Supplementary factors, with each level's weight and its mean in the scaled table."""
    members = replace(active.rows, numbers=(), codes=(), sizes=(), fill=None)
    codes, sizes = [values.codes for values in table.factors.values()], table.sizes.tolist()
    if table.imputed:
        members = replace(members, numbers=table.columns(), fill=np.zeros(sum(sizes)))
    else:
        members = replace(members, codes=codes, sizes=sizes)
    weights, gaps = other_levels(members, active.rows, found.metric.centre)
    total = members.count if members.weights is None else members.weights.sum()
    gaps[weights >= total * (1 - 1e-12)] = 0  # a level that every row has is the centre itself
    centres = on_axes(gaps, found)
    scores = axis_scores(table.sizes, weights, centres.coord, found, total)
    eta2 = scores.eta2()
    if not table.imputed:
        codes = [each if members.subset is None else each[members.subset] for each in codes]
        on_map = replace(Rows.of(points.coord, members.weights), codes=codes, sizes=sizes)
        eta2 = correlation_ratios(on_map, scores)
    block = SupCategories(
        v_test=by_axis(scores.v_test(), table.levels),
        eta2=by_axis(eta2, table.names),
        **vars(factorial.placed(centres, table.levels)),
    )
    return block, weights, gaps / found.metric.scale


def standardised(columns: Cloud, sup: SupNumbers, shares: Floats) -> pd.DataFrame:
    """Supplementary numeric columns, centred and scaled over the active rows."""
    values = columns.filled(sup.means).rows.whole().numbers
    values -= shares @ values
    return pd.DataFrame(ratio(values, sup.deviation, 0.0), columns.index, sup.names, copy=False)


def with_sup_links(var: FAMDVariables, links: list[pd.DataFrame], freedom: Any) -> FAMDVariables:
    """`var` with the squared correlations and correlation ratios of supplementary variables."""
    link = pd.concat(links)
    return replace(
        var, coord_sup=link, cos2_sup=by_axis(_link_cos2(link.to_numpy(), freedom), link.index)
    )
