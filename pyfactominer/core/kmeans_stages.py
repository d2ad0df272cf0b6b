"""The rules by which points move in MacQueen's k-means, and in Hartigan and Wong's two stages."""

import numpy as np

from pyfactominer.core.kmeans_centres import BLOCK_CELLS, Clusters, Moves, distances, squared_norms
from pyfactominer.core.kmeans_sweeps import FEWEST_ROWS, LESS, MORE, Doubts, Sweep, floor_under
from pyfactominer.core.types import Floats, Ints, Mask


class MacQueen(Sweep):
    """Each point goes to its nearest centre."""

    fewest_kept = 0

    def __init__(self, points: Floats, own: Ints, count: int) -> None:
        super().__init__(Clusters(points, own, count, self._update), own.copy())
        self.moves = 0

    @staticmethod
    def _update(centre: Floats, point: Floats, sign: float, size: float) -> Floats:
        return centre + (point - centre) / (sign * (size + sign) or np.nan)

    @staticmethod
    def roots(sizes: Ints) -> tuple[Floats, Floats]:
        return np.ones(len(sizes)), np.ones(len(sizes))

    def _screen(self, block: slice) -> Doubts:
        at, rivals, _ = self._within(block, self._furthest(block, self.clusters.own[block]))
        return Doubts.among(
            block, np.bincount(at, minlength=block.stop - block.start) > 0, at, rivals
        )

    def _visit(self, row: int, old: int) -> int:
        return int(np.argmin(self._squares(row)))

    def _note(self, moves: Moves) -> None:
        self.moves += len(moves.rows)

    def transfers(self) -> int:
        """Make one pass, and count the moves."""
        start = self.moves = 0
        while start < self.rows:
            start = self._advance(start, self.rows)
        return self.moves

    def centres(self) -> Floats:
        """Where the moves have left the centres."""
        self.clusters.catch_up()
        return self.clusters.centres


class Optimal(Sweep):
    """Hartigan and Wong's first stage: each point goes where it adds least to the sum of squares.

    `second` is each point's runner-up. A cluster is awake for one pass after it changes.
    """

    def __init__(self, points: Floats, own: Ints, second: Ints, count: int) -> None:
        super().__init__(Clusters(points, own, count, self._update), second)
        self.last_change = np.zeros(count, dtype=np.intp)  # the row at which, in this pass
        self.calm_from = 0  # the row after the last move, counted from the start of this pass

    @staticmethod
    def _update(centre: Floats, point: Floats, sign: float, size: float) -> Floats:
        return (centre * size + point if sign > 0 else centre * size - point) / (size + sign)

    def tried(self, doubts: Doubts, awake: Mask) -> Mask:
        return awake | (doubts.rivals == self.second[doubts.rows][doubts.at])

    def _screen(self, block: slice) -> Doubts:
        own, leave = self.clusters.own[block], self.roots(self.floor)[0]
        at, rivals, low = self._within(block, self._furthest(block, self.second[block]))
        doubtful = np.bincount(at, minlength=len(own)) > 1
        doubtful[at[low <= (self._furthest(block, own) * leave[own])[at]]] = True
        return Doubts.among(block, doubtful, at, rivals)

    def _visit(self, row: int, old: int) -> int:
        sizes, squares, best = self.clusters.sizes.tolist(), self._squares(row), self.second[row]
        if sizes[old] == 1:
            return old
        cost, awake = squares[best] * (sizes[best] / (sizes[best] + 1)), self.awake_until > row
        for other in np.flatnonzero(awake | awake[old]).tolist():
            factor = sizes[other] / (sizes[other] + 1)
            if squares[other] < cost / factor and other not in (old, self.second[row]):
                cost, best = squares[other] * factor, other
        self.second[row] = best
        return int(best) if cost < squares[old] * (sizes[old] / (sizes[old] - 1)) else old

    def _note(self, moves: Moves) -> None:
        for clusters in (moves.old, moves.new):
            np.maximum.at(self.last_change, clusters, moves.rows)
            np.maximum.at(self.awake_until, clusters, moves.rows + self.rows)
        self.calm_from = int(moves.rows[-1]) + 1

    def transfers(self) -> bool:
        """One pass that tries every cluster that is awake. True as soon as no point can move."""
        start, self.last_change[:] = 0, 0
        self.floor = floor_under(self.clusters.sizes)
        while start < min(self.calm_from + self.rows, self.rows):
            start = self._advance(start, self.calm_from + self.rows)
        if start == self.calm_from + self.rows:
            return True
        self.awake_until -= self.rows
        self.calm_from -= self.rows
        return False


class Quick(Sweep):
    """Hartigan and Wong's second stage, in which each point tries only its runner-up.

    A row is looked at again only once its two centres have travelled, in all, as far as its margin
    was: `due` is what their `travel` will then add up to.
    """

    def __init__(self, optimal: Optimal) -> None:
        super().__init__(optimal.clusters, optimal.second)
        self.optimal, self.awake_until = optimal, optimal.last_change.copy()
        self.leeway, self.length = optimal.leeway, optimal.length
        self.longest = max(8 * BLOCK_CELLS // self.clusters.points.shape[1], FEWEST_ROWS)
        self.due, self.travel = np.full(self.rows, -np.inf), np.zeros(self.count)
        self.seen, self.assumed = self.clusters.centres, self.floor
        self.calm_from = 0

    def _screen(self, block: slice) -> Doubts:
        clusters, (leave, join) = self.clusters, self.roots(self.floor)
        if (shrunk := self.floor < self.assumed).any():
            self.due[shrunk[clusters.own] | shrunk[self.second]] = -np.inf
        self.travel += np.sqrt(squared_norms(clusters.centres - self.seen)) * leave
        self.seen, self.assumed = clusters.centres, self.floor
        reach = (self.travel + self.leeway * leave) * MORE
        limit = reach.take(clusters.own[block])
        limit += reach.take(self.second[block])
        rows = np.flatnonzero(self.due[block] <= limit) + block.start
        points, own, second = clusters.points.take(rows, 0), clusters.own[rows], self.second[rows]
        due = distances(points, clusters.centres, second) * (join * LESS)[second]
        due -= distances(points, clusters.centres, own) * (leave * MORE)[own]
        self.due[rows] = due = due + self.travel[own] + self.travel[second]
        kept = np.flatnonzero(due <= limit[rows - block.start])
        return Doubts(rows[kept], np.arange(len(kept)), second[kept])

    def _visit(self, row: int, old: int) -> int:
        new, squares = int(self.second[row]), self._squares(row)
        left, joined = self.clusters.sizes[[old, new]].tolist()
        if left == 1 or row >= max(self.awake_until[old], self.awake_until[new]):
            return old
        saving = squares[old] * (left / (left - 1))
        return new if squares[new] < saving / (joined / (joined + 1)) else old

    def _note(self, moves: Moves) -> None:
        for clusters in (moves.old, moves.new):
            np.maximum.at(self.awake_until, clusters, moves.rows + self.rows)
            self.optimal.awake_until[clusters] = self.rows
        self.due[moves.rows] = -np.inf
        self.calm_from, self.optimal.calm_from = int(moves.rows[-1]) + 1, 0

    def transfers(self, most_steps: int) -> bool:
        """Passes until no point moves. False if that would take `most_steps` rows."""
        start, last = 0, most_steps - 1
        while start < (end := min(self.calm_from + self.rows, last)):
            start = self._advance(start, end)
            if start == self.rows:
                start, last, self.calm_from = 0, last - self.rows, self.calm_from - self.rows
                self.awake_until -= self.rows
        return start == self.calm_from + self.rows
