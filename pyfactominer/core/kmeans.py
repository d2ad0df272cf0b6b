"""The k-means of Hartigan and Wong (AS 136, 1979), of Lloyd and of MacQueen.

Each ends in the partition that R's does, ties included: the sums that decide are taken in the
order of the rows and of the columns, and so round alike.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pyfactominer.core.equal_rows import distinct_rows
from pyfactominer.core.kmeans_centres import cluster_means, nearest
from pyfactominer.core.kmeans_stages import MacQueen, Optimal, Quick
from pyfactominer.core.random import RRandom
from pyfactominer.core.types import Floats, Ints

CONVERGED, OUT_OF_ITERATIONS, OUT_OF_QUICK_STEPS = 0, 2, 4  # R's `ifault`
QUICK_PASSES = 50  # R's limit on one quick stage
Advance = Callable[[int], object]  # told of each iteration, for a progress bar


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


def _unwatched(steps: int) -> None:
    pass


def _partition(
    points: Floats,
    cluster: Ints,
    centres: Floats,
    order: Literal["C", "F"],
    iter: int,
    ifault: int,
) -> Partition:
    """The squares are summed in R's `order`, since rounding chooses among equally good starts."""
    squares = (points - centres.take(cluster, axis=0)) ** 2
    owners = np.broadcast_to(cluster[:, None], points.shape)
    within = np.bincount(owners.ravel(order), squares.ravel(order), len(centres))
    size = np.bincount(cluster, minlength=len(centres))
    return Partition(cluster, centres, within.astype(float), size, iter, ifault)


def random_starts(points: Floats, count: int, nstart: int, draws: RRandom) -> Iterator[Floats]:
    """`nstart` sets of `count` distinct rows, drawn as R draws them."""
    if nstart == 1 and count <= len(points):
        centres = points[draws.sample(len(points), count)]
        if len(distinct_rows(centres)) == count:
            yield centres
            return
    distinct = distinct_rows(points)
    if len(distinct) < count:
        raise ValueError(
            f"{count:,} clusters need as many distinct rows, and the table has {len(distinct):,}."
        )
    for _ in range(nstart):
        yield points[distinct[draws.sample(len(distinct), count)]]


def _alternate(optimal: Optimal, iter_max: int, advance: Advance, passes: int) -> tuple[int, int]:
    """Run the two stages in turn. Gives the number of iterations, and why they ended."""
    for iteration in range(1, iter_max + 1):
        advance(1)
        if optimal.transfers():
            return iteration, CONVERGED
        if not Quick(optimal).transfers(passes * optimal.rows):
            return iteration, OUT_OF_QUICK_STEPS
        if optimal.count == 2:  # the runner-up is the only other cluster: nothing is left to try
            return iteration, CONVERGED
    return iter_max + 1, OUT_OF_ITERATIONS


def hartigan_wong(
    points: Floats,
    centres: Floats,
    iter_max: int = 10,
    advance: Advance = _unwatched,
    quick_passes: int = QUICK_PASSES,
) -> Partition:
    """Move one point at a time, whenever that lowers the within sum of squares.

    >>> points = np.array([[0.0], [1.0], [2.0], [9.0]])
    >>> hartigan_wong(points, points[:2]).cluster.tolist()
    [0, 0, 0, 1]
    """
    points, count = np.asfortranarray(points, dtype=float), len(centres)
    own, second = nearest(points, np.asarray(centres, dtype=float), 2)
    for empty in np.flatnonzero(np.bincount(own, minlength=count) == 0)[:1]:
        raise EmptyClusterError(
            f"No row is nearest to starting centre {empty + 1}. Move it, or drop it."
        )
    iter, ifault = 1, CONVERGED
    if count > 1:
        optimal = Optimal(points, own, second, count)
        iter, ifault = _alternate(optimal, iter_max, advance, quick_passes)
    return _partition(points, own, cluster_means(points, own, count), "F", iter, ifault)


def lloyd(
    points: Floats, centres: Floats, iter_max: int = 10, advance: Advance = _unwatched
) -> Partition:
    """Give every point to its nearest centre, move the centres to the means, and repeat."""
    points, count = np.asfortranarray(points, dtype=float), len(centres)
    cluster = np.full(len(points), -1)
    for iteration in range(1, iter_max + 1):
        advance(1)
        previous, (cluster,) = cluster, nearest(points, centres)
        if np.array_equal(cluster, previous):
            return _partition(points, cluster, centres, "C", iteration, CONVERGED)
        centres = cluster_means(points, cluster, count)
    return _partition(points, cluster, centres, "C", iter_max + 1, OUT_OF_ITERATIONS)


def macqueen(
    points: Floats, centres: Floats, iter_max: int = 10, advance: Advance = _unwatched
) -> Partition:
    """Give one point at a time to its nearest centre, moving both centres at once."""
    points, count = np.asfortranarray(points, dtype=float), len(centres)
    (cluster,) = nearest(points, centres)
    state = MacQueen(points, cluster, count)
    for iteration in range(1, iter_max + 1):
        advance(1)
        if not state.transfers():
            return _partition(points, cluster, state.centres(), "C", iteration, CONVERGED)
    return _partition(points, cluster, state.centres(), "C", iter_max + 1, OUT_OF_ITERATIONS)
