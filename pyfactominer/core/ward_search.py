"""Find the clusters that cost least to join, in Ward's sense, without all the distances."""

from typing import Any

import numpy as np
import scipy

from pyfactominer.core.types import EPSILON, Floats, Ints

CELLS = 2**19  # numbers held at once by a search
_MOST_DIMENSIONS = 12  # past which a k-d tree visits most of its points anyway
SLACK = 1 - 1e-9  # keeps a bound below the costs that `levelled` rounds down
KEPT = 8  # partners that a cluster remembers
# For each of some clusters: a few partners, their costs, and a bound under the cost of any other.
Shortlists = tuple[Ints, Floats, Floats]


def round_to_ties(values: Any) -> Any:
    """Values rounded to 10 digits or so, which makes ties of those parted by rounding noise."""
    split = values * (2.0**19 + 1)  # Veltkamp's splitting
    return split - (split - values)


def join_cost(squared_distance: Any, first: Any, second: Any) -> Any:
    """The inertia that joining two points of these weights loses."""
    return first * second / (first + second) * squared_distance


def costs(points: Floats, weights: Floats, first: Ints, second: Ints) -> Floats:
    """The cost of joining `first` with `second`: positions, of which `first` is broadcast."""
    gaps = points.take(second, axis=0)
    gaps -= points.take(first, axis=0)
    return join_cost(np.einsum("...i,...i", gaps, gaps), weights[first], weights[second])


def trimmed(found: Ints, cost: Floats, bound: Floats, k: int) -> Shortlists:
    """Shortlists cut down to k partners, in no order."""
    if found.shape[1] <= k:
        return found, cost, bound
    kept = np.argpartition(cost, k)[:, : k + 1] + cost.shape[1] * np.arange(len(cost))[:, None]
    dropped = cost.take(kept[:, k]) * SLACK
    return found.take(kept[:, :k]), cost.take(kept[:, :k]), np.minimum(bound, dropped)


def _together(parts: list[Shortlists]) -> Shortlists:
    found, cost, bounds = zip(*parts, strict=True)
    return np.hstack(found), np.hstack(cost), np.min(bounds, axis=0)


class _Scan:
    """Stands in for a k-d tree in many dimensions, where a product of matrices is faster."""

    def __init__(self, points: Floats) -> None:
        self.centre = points.mean(axis=0)
        self.points = points - self.centre
        self.squares = np.einsum("ij,ij->i", self.points, self.points)

    def query(self, asking: Floats, ranks: list[int]) -> tuple[Floats, Ints]:
        """The nearest points in no order, and at most the distance of the furthest of them."""
        k, asking = len(ranks), asking - self.centre
        found, last = np.empty((len(asking), k), dtype=np.intp), np.empty((len(asking), 1))
        step = max(CELLS // len(self.points), 8)
        for start in range(0, len(asking), step):
            part = slice(start, start + step)
            squares = (-2 * asking[part]) @ self.points.T
            squares += self.squares
            found[part] = np.argpartition(squares, k - 1)[:, :k]
            last[part] = np.take_along_axis(squares, found[part, -1:], 1)
        own = np.einsum("ij,ij->i", asking, asking)[:, None]
        error = 4 * EPSILON * (asking.shape[1] + 4) * (own + self.squares.max())
        return np.sqrt(np.maximum(last + own - error, 0)), found


def _index(points: Floats) -> Any:
    if points.shape[1] > _MOST_DIMENSIONS:
        return _Scan(points)
    return scipy.spatial.KDTree(points, 24, balanced_tree=False)


def in_space_order(points: Floats, rows: Ints) -> Ints:
    """`rows` with neighbours side by side, so that one search finds the last one's data cached."""
    return rows if points.shape[1] > _MOST_DIMENSIONS else rows[_index(points[rows]).indices]


class Search:
    """The live clusters, in one k-d tree for each power of 4 of their weight.

    The cost grows with distance and with weight. So the lightest weight of a tree and the
    distance of the last neighbour found bound the cost of all the rest of that tree.
    """

    def __init__(self, points: Floats, weights: Floats, live: Ints) -> None:
        self.points, self.weights = points, weights
        bands = np.frexp(weights[live] / weights[live].min())[1] // 2 * (len(live) > 32)
        groups = sorted((live[bands == band] for band in np.unique(bands)), key=len, reverse=True)
        self.trees = [(rows, _index(points[rows])) for rows in groups]

    def _around(self, band: int, asking: Ints, k: int) -> Shortlists:
        """The k neighbours in one tree, their costs, and a bound on the cost of its others."""
        rows, tree = self.trees[band]
        k, lightest = min(k, len(rows)), self.weights[rows].min()
        found, cost = np.empty((len(asking), k), dtype=np.intp), np.empty((len(asking), k))
        bound, step = np.full(len(asking), np.inf), max(CELLS // (k * self.points.shape[1]), 1)
        for start in range(0, len(asking), step):
            part = slice(start, start + step)
            distance, at = tree.query(self.points[asking[part]], list(range(1, k + 1)))
            found[part] = rows[at]
            cost[part] = round_to_ties(
                costs(self.points, self.weights, asking[part, None], found[part])
            )
            if k < len(rows):
                bound[part] = join_cost(distance[:, -1] ** 2, self.weights[asking[part]], lightest)
        cost[found == asking[:, None]] = np.inf
        return found, cost, bound * SLACK

    def nearest(self, asking: Ints) -> tuple[Ints, Shortlists]:
        """The cheapest partner of each cluster, the first in a tie, and those met on the way."""
        partner, least = np.zeros(len(asking), dtype=np.intp), np.full(len(asking), np.inf)
        met: list[Shortlists] = []
        for band in range(len(self.trees)):
            unsure, k = np.arange(len(asking)), KEPT + 1 if band == 0 else KEPT - 2
            while len(unsure):
                found, cost, bound = part = self._around(band, asking[unsure], k)
                if len(met) == band:
                    met.append(part)
                else:
                    wider = trimmed(*part, met[band][0].shape[1])
                    for whole, better in zip(met[band], wider, strict=True):
                        whole[unsure] = better
                best = np.minimum(cost.min(axis=1), least[unsure])
                last = len(self.points)
                first = np.where(cost == best[:, None], found, last).min(axis=1)
                earlier = np.where(least[unsure] == best, partner[unsure], last)
                partner[unsure], least[unsure] = np.minimum(first, earlier), best
                unsure, k = unsure[(bound <= best) & (bound < np.inf) & (best > 0)], 3 * k
        return partner, _together(met)

    def shortlists(self, asking: Ints, k: int) -> tuple[Ints, Floats]:
        """Up to k partners, cheapest first. The cost is infinite from where one may be missed."""
        parts = [self._around(band, asking, k) for band in range(len(self.trees))]
        found, cost, bound = _together(parts)
        cost[cost >= bound[:, None]] = np.inf
        order = np.lexsort((found, cost))[:, :k]
        return np.take_along_axis(found, order, 1), np.take_along_axis(cost, order, 1)
