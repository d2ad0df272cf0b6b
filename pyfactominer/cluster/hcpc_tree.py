"""HCPC's tree, the level at which to cut it, and the clusters that come of it."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.cluster.dist import require_room
from pyfactominer.cluster.hclust import Tree
from pyfactominer.cluster.hcpc_input import GRID
from pyfactominer.core.cluster.kmeans import (
    OUT_OF_ITERATIONS,
    OUT_OF_QUICK_STEPS,
    EmptyClusterError,
    cluster_means,
    hartigan_wong,
)
from pyfactominer.core.cluster.tree import agglomerate, all_distances, row_starts
from pyfactominer.core.cluster.ward import join_cost, round_to_ties, ward
from pyfactominer.core.types import Floats, Ints
from pyfactominer.tables.messages import progress, warn

_QUICK_PASSES = 5_000  # R stops at 50, which leaves large tables unfinished


def check_room(rows: int, method: str, metric: str) -> None:
    """Refuse options that need all the distances, if the rows are too many for that."""
    if (method, metric) != ("ward", "euclidean"):
        require_room(
            rows,
            "Keep method='ward' and metric='euclidean', which need none, or first reduce the "
            "rows by k-means with kk, such as kk=100.",
        )


def grow(points: Floats, shares: Floats, labels: "pd.Index[Any]", method: str, metric: str) -> Tree:
    """The tree. Whatever the method, two rows are as far apart as the inertia that they'd lose."""
    with progress(len(points) - 1, "Tree", "join") as advance:
        if (method, metric) == ("ward", "euclidean"):
            joins = ward(points, shares, advance)
        else:
            values = all_distances(points, metric)
            for row, start in enumerate(row_starts(len(points))):
                later = values[start + row + 1 : start + len(points)]
                later[:] = round_to_ties(join_cost(later**2, shares[row], shares[row + 1 :]))
            joins = agglomerate(values, shares, method, advance)
    return Tree.of(joins, labels, method, f"hclust(d, method={method!r}, members=row_w)", metric)


def suggestion(within: Floats, least: int, most: int) -> tuple[int, Floats]:
    """The k, from `least` to `most`, of smallest within(k) / within(k - 1), and those ratios."""
    with np.errstate(invalid="ignore"):  # 0 / 0, past the number of distinct rows
        ratios = within[least - 1 : most] / within[least - 2 : most - 1]
    if np.isnan(ratios).all():
        return int(np.count_nonzero(within)) + 1, ratios
    return least + int(np.nanargmin(round_to_ties(ratios))), ratios


def consolidated(points: Floats, cluster: Ints, iter_max: int) -> Ints:
    """The clusters after k-means from their own centres. As in R, it ignores weights."""
    centres = cluster_means(points, cluster)
    try:
        with progress(iter_max, "Consolidation") as advance:
            found = hartigan_wong(points, centres, iter_max, advance, _QUICK_PASSES)
    except EmptyClusterError:
        warn("The tree's clusters are kept, as consolidation would leave one of them empty.")
        return cluster
    if found.ifault == OUT_OF_ITERATIONS:
        warn(f"The consolidation did not converge with iter_max={iter_max}. Raise it.")
    elif found.ifault == OUT_OF_QUICK_STEPS:
        warn(f"The consolidation was still moving rows after {_QUICK_PASSES:,} passes over them.")
    return found.cluster


def along_first_axis(points: Floats, cluster: Ints) -> Ints:
    """The same clusters, numbered by their centre on axis 1."""
    first = cluster_means(points[:, :1], cluster)[:, 0]
    order = np.argsort(np.rint(first / np.abs(points).max() * GRID), kind="stable")
    return np.argsort(order)[cluster]


def between(points: Floats, shares: Floats, cluster: Ints) -> float:
    """The inertia between the clusters."""
    centres, totals = cluster_means(points, cluster, weights=shares), np.bincount(cluster, shares)
    return float(totals @ ((centres - totals @ centres) ** 2).sum(axis=1))
