"""The centres of clusters: their distance to points, and their course as points move.

R sums in the order of the rows and of the columns, and its rounding settles ties. So what is
worked out here in a quicker way comes with a bound on how far it may be from R's number.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyfactominer.core.moments import ratio
from pyfactominer.core.types import EPSILON, Floats, Ints

BLOCK_CELLS = 2**18
# From a centre, a point that joins (1) or leaves (-1), and the size before: the new centre.
Update = Callable[[Floats, Floats, float, float], Floats]


def cluster_means(
    points: Floats, cluster: Ints, count: int = 0, weights: Floats | None = None
) -> Floats:
    """The mean of each of `count` clusters, or of as many as there are. NaN for an empty one."""
    weighted = points if weights is None else points * weights[:, None]
    sums = np.column_stack([np.bincount(cluster, column, count) for column in weighted.T])
    return ratio(sums, np.bincount(cluster, weights, count)[:, None].astype(float))


def squared_norms(vectors: Floats) -> Floats:
    """Of each row."""
    return np.einsum("ij,ij->i", vectors, vectors)


def distances(points: Floats, centres: Floats, which: Ints) -> Floats:
    """From each point to the centre that `which` names for it."""
    gaps = centres.take(which, axis=0)
    gaps -= points
    return np.sqrt(squared_norms(gaps))


def ordered_squares(points: Floats, centres: Floats) -> Floats:
    """R's squared distances, points by centres. An empty cluster, NaN, is infinitely far."""
    squares = np.add.accumulate((points[..., None, :] - centres) ** 2, axis=-1)[..., -1]
    return np.where(np.isnan(squares), np.inf, squares)


def rounding(columns: int) -> float:
    """A bound on the relative error of a sum of squares or of products."""
    return 4 * EPSILON * (columns + 8)


class Products:
    """Points laid out so that one product of matrices gives their squared distances to centres."""

    def __init__(self, points: Floats) -> None:
        self.origin, self.slack = points.mean(axis=0), rounding(points.shape[1])
        self.table = np.ones((len(points), points.shape[1] + 2))
        centred = np.subtract(points, self.origin, out=self.table[:, :-2])
        self.table[:, -1] = squared_norms(centred)

    def at_least(self, block: slice, centres: Floats) -> Floats:
        """Points by centres: the squared distances, less a little more than their rounding."""
        centred, less = centres - self.origin, np.full(len(centres), 1 - self.slack)
        factors = np.column_stack([-2 * centred, squared_norms(centred) * less, less])
        squares = self.table[block] @ factors.T
        squares[:, np.isnan(centred[:, 0])] = np.inf
        return squares

    def at_most(self, least: Floats) -> Floats:
        """A bound from above on the squared distance of each point, from that of `at_least`."""
        return least + 8 * self.slack * (self.table[:, -1] + np.abs(least))


def nearest(points: Floats, centres: Floats, ranks: int = 1) -> Ints:
    """A row of each point's nearest centre, then of its next nearest... In a tie, the first."""
    found = np.empty((ranks, len(points)), dtype=np.intp)
    length = max(BLOCK_CELLS // (len(centres) + points.shape[1]), 16)
    for start in range(0, len(points), length):
        part, products = found[:, start : start + length], Products(points[start : start + length])
        part[:], least = _ranked(products.at_least(slice(None), centres), ranks)
        tied = np.flatnonzero((products.at_most(least[:-1]) >= least[1:]).any(axis=0))
        for rows in np.array_split(tied, 1 + len(tied) * centres.size // BLOCK_CELLS):
            part[:, rows] = _ranked(ordered_squares(points[start + rows], centres), ranks)[0]
    return found


def _ranked(squares: Floats, ranks: int) -> tuple[Ints, Floats]:
    """Where each row's `ranks` least values are, and those values followed by the next."""
    each, places, values = np.arange(len(squares)), [], []
    for _ in range(ranks + 1):
        places.append(squares.argmin(axis=1))
        values.append(squares[each, places[-1]])
        squares[each, places[-1]] = np.inf
    return np.array(places[:-1]), np.array(values)


class Moves(NamedTuple):
    """Rows, in order, each with the cluster that it leaves and the one that it joins."""

    rows: Ints
    old: Ints
    new: Ints


class Clusters:
    """Clusters that change a point at a time. `own`, each point's cluster, is changed in place.

    `centres` follow whole batches of moves, and so stray from R's by rounding: `noise` bounds that
    gap, times the size. `catch_up` closes it, by making the same moves one by one.
    """

    def __init__(self, points: Floats, own: Ints, count: int, update: Update) -> None:
        self.points, self.own, self.update = np.ascontiguousarray(points), own, update
        self.products = Products(self.points)
        self.centres = cluster_means(points, own, count)
        self.sizes: Ints = np.bincount(own, minlength=count)
        self.noise = np.zeros(count)
        self._exact, self._exact_sizes = list(self.centres.copy()), self.sizes.tolist()
        self._pending: list[Moves] = []

    def follow(self, course: "Course", moves: Moves, stop: int) -> None:
        """Make `moves`, which are those of `course` before the row `stop`."""
        states = course.states(course.keys_of(np.arange(len(self.sizes)), stop))
        self.centres, self.sizes = course.centres[states], course.sizes[states]
        self.own[moves.rows], self.noise = moves.new, course.noise
        self._pending.append(moves)

    def move(self, moves: Moves) -> None:
        """Make `moves` in R's arithmetic."""
        self.own[moves.rows] = moves.new
        self._pending.append(moves)
        self.catch_up()

    def catch_up(self) -> None:
        """Make the centres R's, to the last bit."""
        centres, sizes = self._exact, self._exact_sizes
        for rows, old, new in self._pending:
            for point, *pair in zip(self.points[rows], old.tolist(), new.tolist(), strict=True):
                for cluster, sign in zip(pair, (-1.0, 1.0), strict=True):
                    centres[cluster] = self.update(centres[cluster], point, sign, sizes[cluster])
                    sizes[cluster] += sign
        self.centres, self.sizes = np.array(centres), np.array(sizes, dtype=np.intp)
        self.noise, self._pending = np.zeros(len(sizes)), []


class Course:
    """The states that clusters would go through, were some moves made. A state is a line.

    They are in the order of the clusters: each one's present state, then one for each of its moves.
    drift, fewest: how far each centre gets from where it is, and its least size.
    error: a bound on the distance of any of these centres from R's.
    """

    def __init__(self, clusters: Clusters, moves: Moves) -> None:
        count, self._stride = len(clusters.sizes), len(clusters.points) + 1
        owners = np.concatenate([np.arange(count), moves.old, moves.new])
        rows = np.concatenate([np.full(count, -1), moves.rows, moves.rows])
        signs = np.repeat([0, -1, 1], [count, len(moves.rows), len(moves.rows)])
        keys = self.keys_of(owners, rows)
        order = keys.argsort()
        self._keys, self.owners, signs = keys[order], owners[order], signs[order]
        self.moved, firsts = signs != 0, np.flatnonzero(signs == 0)

        present = clusters.centres.take(self.owners, axis=0)
        pulls = clusters.points.take(rows[order], axis=0) - present
        pulls[firsts] = 0
        pulls *= signs[:, None]
        totals, gained = pulls.cumsum(axis=0), signs.cumsum()
        self.sizes = (clusters.sizes - gained[firsts])[self.owners] + gained
        sizes = np.maximum(self.sizes, 1)  # moves that are only a guess may empty a cluster
        shifts = (totals - totals[firsts].take(self.owners, axis=0)) / sizes[:, None]
        self.centres = present + shifts
        self.drift = np.sqrt(np.maximum.reduceat(squared_norms(shifts), firsts))
        self.fewest = np.minimum.reduceat(sizes, firsts)

        # A move rounds its cluster's sum three times in R, and here the running total and the sum.
        changes = np.bincount(self.owners) - 1
        reach = np.fmax(np.sqrt(squared_norms(clusters.centres)), 0) + self.drift
        largest = reach * (clusters.sizes + changes) + 2 * np.sqrt(squared_norms(totals).max())
        self.noise = clusters.noise + 3 * EPSILON * largest * changes
        self.error = float((self.noise / self.fewest).max())

    def keys_of(self, clusters: Ints, rows: Ints | int) -> Ints:
        """What `states` takes to find these clusters as these rows meet them."""
        return clusters * self._stride + rows

    def states(self, keys: Ints) -> Ints:
        """The line of each of `keys`."""
        return self._keys.searchsorted(keys) - 1
