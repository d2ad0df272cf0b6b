"""Ward's tree of weighted points, in memory that grows only as the table does.

The union of two clusters is never a cheaper partner than the cheaper of the two was. So two
clusters that are each other's cheapest partner will be joined, whatever happens elsewhere, and
each round joins all such pairs at once. Of two equal costs, that of the earlier rows comes first.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from pyfactominer.core.cluster.equal_rows import equal_rows
from pyfactominer.core.cluster.tree import Joins
from pyfactominer.core.rows import shared
from pyfactominer.core.types import EPSILON, Floats, Ints

CELLS = 2**19  # numbers held at once by a search
_MOST_DIMENSIONS = 12  # past which a k-d tree visits most of its points anyway
SLACK = 1 - 1e-9  # keeps a bound below the costs that `round_to_ties` rounds down
KEPT = 8  # partners that a cluster remembers

# For each of some clusters: a few partners, their costs, and a bound under the cost of any other.
Shortlists = tuple[Ints, Floats, Floats]
_MOST_AT_ONCE = 2048  # clusters, in one thread's share of a search
_STALLED = 40  # a round that joins under one cluster in this many is following a chain
_LISTED = 2**13  # clusters whose shortlists are sought at once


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
                    for known, better in zip(met[band], wider, strict=True):
                        known[unsure] = better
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


class Partners:
    """What each cluster remembers of its last search, which spares it most of the next ones.

    `listed` are a few partners, and any other costs more than `bound`. That stays true as others
    join, since a union is never a cheaper partner than the cheaper of its two parts was.
    heir: the cluster that each row is now in. `join` changes `points` and `weights` in place.
    """

    def __init__(self, points: Floats, weights: Floats) -> None:
        self.points, self.weights, self.heir = points, weights, np.arange(len(points))
        self.listed, self.bound = np.repeat(self.heir[:, None], KEPT, 1), np.zeros(len(points))
        self.step = min(max(CELLS // (2 * KEPT * points.shape[1]), 1), _MOST_AT_ONCE)

    def _priced(self, rows: Ints, listed: Ints) -> tuple[Ints, Floats]:
        """The clusters that `listed` are now part of, in order. A repeat costs infinitely much."""
        found = np.sort(self.heir[listed])
        cost = round_to_ties(costs(self.points, self.weights, rows[:, None], found))
        cost[found == rows[:, None]] = cost[:, 1:][found[:, 1:] == found[:, :-1]] = np.inf
        return found, cost

    def _remember(self, rows: Ints, found: Ints, cost: Floats, bound: Floats) -> None:
        found, _, self.bound[rows] = trimmed(found, cost, bound, KEPT)
        self.listed[rows] = found[:, np.arange(KEPT) % found.shape[1]]

    def nearest(self, asking: Ints, live: Ints) -> Ints:
        """The cheapest partner of each of `asking` among `live`. In a tie, the first."""
        partner, sure = np.empty_like(asking), np.zeros(len(asking), dtype=bool)
        for at in self._steps(np.flatnonzero(self.bound[asking])):
            found, cost = self._priced(asking[at], self.listed[asking[at]])
            best = np.arange(len(at)), cost.argmin(axis=1)
            partner[at], sure[at] = found[best], cost[best] < self.bound[asking[at]]
        if not sure.all():
            search = Search(self.points, self.weights, live)

            def seek(at: Ints) -> None:
                partner[at], met = search.nearest(asking[at])
                self._remember(asking[at], *met)

            shared(seek, self._steps(np.flatnonzero(~sure)))
        return partner

    def join(self, a: Ints, b: Ints, cost: Floats, lightest: float) -> None:
        """Make each of `a` its union with `b`, which costs `cost`. No cluster is under `lightest`.

        By Lance and Williams's formula, a third cluster's cost for the union is a weighted mean of
        `apart` and `heavy`, in which the latter has the third's weight.
        """
        points, weights, bound = self.points, self.weights, self.bound
        apart, heavy = weights[a] * bound[a] + weights[b] * bound[b], bound[a] + bound[b] - cost
        weights[a] += weights[b]
        points[a] += (points[b] - points[a]) * (weights[b] / weights[a])[:, None]
        least = np.minimum((apart + lightest * heavy) / (weights[a] + lightest), heavy) * SLACK
        self.heir[b] = a
        self.heir = self.heir[self.heir]
        for at in self._steps(np.arange(len(a))):
            both = np.hstack([self.listed[a[at]], self.listed[b[at]]])
            self._remember(a[at], *self._priced(a[at], both), least[at])

    def _steps(self, positions: Ints) -> list[Ints]:
        return [positions[at : at + self.step] for at in range(0, len(positions), self.step)]


def ward(
    points: Floats, weights: Floats, advance: Callable[[int], object] = lambda steps: None
) -> Joins:
    """The joins, lowest first, each with the inertia that it loses. Weights are above 0.

    >>> tree = ward(np.array([[0.0], [5.0], [1.0]]), np.ones(3))
    >>> tree.pairs.tolist(), tree.heights.tolist()
    ([[0, 2], [0, 1]], [0.5, 13.5])
    """
    count = len(points)
    twins, live, weights = _without_twins(points, weights)
    advance(len(twins))
    points = np.subtract(points, points[0], order="C")
    unit = 2.0 ** np.frexp(np.abs(points).max())[1]  # so that no square overflows
    points /= unit
    # Each cluster's last join: its height, and its place among joins of that height.
    height, place = np.zeros(count), np.zeros(count, dtype=np.intp)
    rounds = [(twins, np.zeros(len(twins)), twins[:, 0])]
    live, partners = in_space_order(points, live), Partners(points, weights)
    partner, asking, reach = np.zeros(count, dtype=np.intp), live, 8
    while len(live) > 1:
        partner[asking] = partners.nearest(asking, live)
        a = live[(partner[partner[live]] == live) & (live < partner[live])]
        if not len(a):  # rounding has outdated a partner that was kept from an earlier round
            asking, partners = live, Partners(points, weights)
            continue
        pairs = np.column_stack([a, partner[a]])
        if len(a) * _STALLED < len(live):
            pairs = _along_chains(Search(points, weights, live), np.sort(live), pairs, reach)
            reach = min(2 * reach, 32) if len(pairs) * _STALLED < len(live) else reach
        a, b = pairs.T
        cost = np.maximum(costs(points, weights, a, b), height[pairs].max(axis=1))
        level = round_to_ties(height[pairs]) == round_to_ties(cost)[:, None]
        height[a], place[a] = cost, np.maximum(a, (place[pairs] * level).max(axis=1))
        rounds.append((pairs, cost, place[a]))
        partners.join(a, b, cost, weights[live].min())
        fate = np.zeros(count, dtype=np.int8)
        fate[a], fate[b] = 1, 2
        live = live[fate[live] < 2]
        asking = live[(fate[live] > 0) | (fate[partner[live]] > 0)]
        advance(len(a))
    pairs, heights, places = (np.concatenate(part) for part in zip(*rounds, strict=True))
    order = np.lexsort((places, round_to_ties(heights)))
    return Joins(pairs[order], np.maximum.accumulate(heights[order]) * unit * unit)


def _without_twins(points: Floats, weights: Floats) -> tuple[Ints, Ints, Floats]:
    """The joins of equal rows, the rows that are left, and their new weights."""
    first = equal_rows(points)[1]
    repeated = first < np.arange(len(points))
    twins = np.flatnonzero(repeated)
    twins = twins[np.argsort(first[twins], kind="stable")]
    pairs = np.column_stack([first[twins], twins])
    return pairs, np.flatnonzero(~repeated), np.bincount(first, weights, len(points))


def _along_chains(search: Search, live: Ints, pairs: Ints, reach: int) -> Ints:
    """`pairs`, and the pairs that become each other's cheapest once cheaper ones are joined.

    On a lattice or a line of growing gaps, each join frees only the next one, and rounds would
    be as many as the rows. One pass in order of cost, on shortlists, follows such chains.
    """
    points, weights = search.points, search.weights
    parts = [
        search.shortlists(live[at : at + _LISTED], reach) for at in range(0, len(live), _LISTED)
    ]
    found, cost = (np.concatenate(part) for part in zip(*parts, strict=True))
    line = dict(zip(live.tolist(), range(len(live)), strict=True))
    mate = {one: other for a, b in pairs.tolist() for one, other in ((a, b), (b, a))}

    def cheapest(row: int) -> int | None:
        """The cheapest partner, if it is sure to be a cluster that is still free."""
        rival = math.inf
        for other, price in zip(found[line[row]].tolist(), cost[line[row]].tolist(), strict=True):
            if price >= rival:
                break
            if other not in mate:
                return other
            weight = weights[other] + weights[mate[other]]
            shift = (points[mate[other]] - points[other]) * (weights[mate[other]] / weight)
            gap = math.dist((points[other] + shift).tolist(), points[row].tolist())
            rival = min(rival, round_to_ties(join_cost(gap**2, weights[row], weight)))
        return None

    for row in live[np.argsort(cost[:, 0], kind="stable")].tolist():
        free = row not in mate
        if free and (other := cheapest(row)) is not None and cheapest(other) == row:
            mate[row], mate[other] = other, row
    return np.array([pair for pair in mate.items() if pair[0] < pair[1]])
