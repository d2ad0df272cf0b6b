"""Ward's tree of weighted points, in memory that grows only as the table does.

The union of two clusters is never a cheaper partner than the cheaper of the two was. So two
clusters that are each other's cheapest partner will be joined, whatever happens elsewhere, and
each round joins all such pairs at once. Of two equal costs, that of the earlier rows comes first.
"""

import math
from collections.abc import Callable

import numpy as np

from pyfactominer.core.equal_rows import equal_rows
from pyfactominer.core.tree import Joins
from pyfactominer.core.types import Floats, Ints
from pyfactominer.core.ward_partners import Partners
from pyfactominer.core.ward_search import Search, costs, in_space_order, join_cost, round_to_ties

_STALLED = 40  # a round that joins under one cluster in this many is following a chain
_LISTED = 2**13  # clusters whose shortlists are sought at once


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
