"""The partners that Ward's clusters remember from one round of joins to the next."""

import numpy as np

from pyfactominer.core.parallel import shared
from pyfactominer.core.types import Floats, Ints
from pyfactominer.core.ward_search import CELLS, KEPT, SLACK, Search, costs, round_to_ties, trimmed

_MOST_AT_ONCE = 2048  # clusters, in one thread's share of a search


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
