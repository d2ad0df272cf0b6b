"""The k-means of Hartigan and Wong (AS 136, 1979), of Lloyd and of MacQueen.

Each ends in the partition that R's does, ties included: the sums that decide are taken in the
order of the rows and of the columns, and so round alike.
"""

from dataclasses import dataclass

import numpy as np

from pyfactominer.core.kmeans_sweeps import (
    HartiganWong,
    MacQueen,
    cluster_means,
    squared_distances,
)
from pyfactominer.core.types import Floats, Ints

CONVERGED, OUT_OF_ITERATIONS, OUT_OF_QUICK_STEPS = 0, 2, 4  # R's `ifault`
QUICK_STEPS_PER_ROW = 50
_BLOCK_CELLS = 2**16


class EmptyClusterError(ValueError):
    """A starting centre is the nearest to no point, so Hartigan-Wong can't begin."""


@dataclass(frozen=True)
class Partition:
    """`cluster` counts from 0. An empty cluster has a centre of NaN.

    iter: as R counts, one more than the limit when the limit was reached.
    """

    cluster: Ints
    centres: Floats
    withinss: Floats
    size: Ints
    iter: int
    ifault: int


def _partition(points: Floats, cluster: Ints, count: int, iter: int, ifault: int) -> Partition:
    centres, size = cluster_means(points, cluster, count)
    squares = sum(
        (column - means[cluster]) ** 2 for column, means in zip(points.T, centres.T, strict=True)
    )
    return Partition(cluster, centres, np.bincount(cluster, squares, count), size, iter, ifault)


def nearest(points: Floats, centres: Floats, ranks: int = 1) -> Ints:
    """A row of each point's nearest centre, then of its next nearest... In a tie, the first."""
    found = np.empty((ranks, len(points)), dtype=np.intp)
    length = max(_BLOCK_CELLS // len(centres), 16)
    for start in range(0, len(points), length):
        squares = squared_distances(points[start : start + length], centres)
        for rank in found[:, start : start + length]:
            rank[:] = squares.argmin(axis=0)
            squares[rank, np.arange(len(rank))] = np.inf
    return found


def hartigan_wong(points: Floats, centres: Floats, iter_max: int = 10) -> Partition:
    """Move one point at a time, whenever that lowers the within sum of squares.

    >>> points = np.array([[0.0], [1.0], [2.0], [9.0]])
    >>> hartigan_wong(points, points[:2]).cluster.tolist()
    [0, 0, 0, 1]
    """
    points, count = np.asfortranarray(points, dtype=float), len(centres)
    own, second = nearest(points, np.asarray(centres, dtype=float), 2)
    for empty in np.flatnonzero(np.bincount(own, minlength=count) == 0)[:1]:
        raise EmptyClusterError(f"No row is nearest to starting centre {empty + 1}.")
    if count == 1:
        return _partition(points, own, count, 1, CONVERGED)
    state = HartiganWong(points, own, second, count)
    for iteration in range(1, iter_max + 1):
        if state.optimal_transfers():
            return _partition(points, own, count, iteration, CONVERGED)
        if not state.quick_transfers(QUICK_STEPS_PER_ROW * len(points)):
            return _partition(points, own, count, iteration, OUT_OF_QUICK_STEPS)
        if count == 2:  # the runner-up is the only other cluster, so nothing is left to try
            return _partition(points, own, count, iteration, CONVERGED)
    return _partition(points, own, count, iter_max + 1, OUT_OF_ITERATIONS)


def lloyd(points: Floats, centres: Floats, iter_max: int = 10) -> Partition:
    """Give every point to its nearest centre, move the centres to the means, and repeat."""
    points, count = np.asfortranarray(points, dtype=float), len(centres)
    cluster = np.full(len(points), -1)
    for iteration in range(1, iter_max + 1):
        previous, (cluster,) = cluster, nearest(points, centres)
        if np.array_equal(cluster, previous):
            return _partition(points, cluster, count, iteration, CONVERGED)
        centres, _ = cluster_means(points, cluster, count)
    return _partition(points, cluster, count, iter_max + 1, OUT_OF_ITERATIONS)


def macqueen(points: Floats, centres: Floats, iter_max: int = 10) -> Partition:
    """Give one point at a time to its nearest centre, moving both centres at once."""
    points, count = np.asfortranarray(points, dtype=float), len(centres)
    (cluster,) = nearest(points, centres)
    state = MacQueen(points, cluster, count)
    for iteration in range(1, iter_max + 1):
        if not state.transfers():
            return _partition(points, cluster, count, iteration, CONVERGED)
    return _partition(points, cluster, count, iter_max + 1, OUT_OF_ITERATIONS)
