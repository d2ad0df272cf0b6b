"""Passes over the rows in which each move of a point shifts two centres at once.

Such a pass is sequential, yet few of its points move. So a block of rows is first screened with
arrays, allowing for the centres to drift by some `leeway`, and only the points left in doubt are
visited, in order, with exact arithmetic. A move that outruns the allowance ends the block.
"""

import math
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats, Ints, Mask

_BLOCK_CELLS = 2**17
_MORE, _LESS = 1 + 1e-9, 1 - 1e-9  # bounds are widened by far more than any rounding
_WIDE = 32  # up to this many columns, a point is quicker as a list than as an array
Point: TypeAlias = Any  # the one or the other


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """Centres by points. The centre of an empty cluster, NaN, is infinitely far."""
    squares = np.zeros((len(centres), len(points)))
    if points.shape[1] > squares.size:  # either way the sums run in the order of the columns
        for line, centre in zip(squares, centres, strict=True):
            line[:] = np.add.accumulate((points - centre) ** 2, axis=1)[:, -1]
    else:
        gaps = np.empty_like(squares)
        for column, values in zip(points.T, centres.T, strict=True):
            np.subtract(column, values[:, None], out=gaps)
            squares += np.square(gaps, out=gaps)
    squares[np.isnan(centres[:, 0])] = np.inf
    return squares


def cluster_means(points: Floats, cluster: Ints, count: int) -> tuple[Floats, Ints]:
    """The mean and the size of each cluster."""
    sizes = np.bincount(cluster, minlength=count)
    sums = np.column_stack([np.bincount(cluster, column, count) for column in points.T])
    return ratio(sums, sizes[:, None].astype(float)), sizes


def _square(point: Point, centre: Point) -> float:
    """The squared distance, summed in the order of the columns."""
    if type(point) is not list:
        gaps = point - centre
        return float(np.add.accumulate(gaps * gaps)[-1])
    total = 0.0
    for x, c in zip(point, centre, strict=False):
        total += (x - c) * (x - c)
    return total


def _pooled(point: Point, centre: Point, size: int, sign: float) -> Point:
    """The mean of `size` points, once `point` is added or taken away."""
    n, after = float(size), size + sign
    if type(point) is not list:
        return (centre * n + sign * point) / after
    return [(c * n + sign * x) / after for x, c in zip(point, centre, strict=False)]


def _shortlists(contenders: Mask) -> list[list[int]]:
    """For each column of a mask, its true rows."""
    clusters, ends = np.nonzero(contenders.T)[1].tolist(), contenders.sum(axis=0).cumsum().tolist()
    return [clusters[start:end] for start, end in zip([0, *ends], ends, strict=False)]


class _Clusters:
    """Clusters that change point by point. `own`, each point's cluster, is changed in place."""

    def __init__(self, points: Floats, own: Ints, count: int) -> None:
        self.points, self.own, self.rows = points, own, len(points)
        self.matrix, sizes = cluster_means(points, own, count)
        self.wide = points.shape[1] > _WIDE
        self.centres = self._as_points(self.matrix.copy())
        self.sizes: list[int] = sizes.tolist()
        self.leeway, self.drift = np.zeros(count), [0.0] * count

    def _as_points(self, matrix: Floats) -> list[Point]:
        return list(matrix) if self.wide else matrix.tolist()

    def _block(self, start: int, limit: int, width: int) -> slice:
        """Open a block: note where the centres are, and allow each twice its latest drift.

        None gets less than most that moved, or a still one would end the block at its first move.
        """
        self.screened, self.screened_sizes = self.centres.copy(), self.sizes.copy()
        moved = sorted(filter(None, self.drift)) or [0.0]
        wanted = 2 * np.maximum(self.drift, moved[3 * (len(moved) - 1) // 4])
        self.leeway = np.maximum(wanted, 0.75 * self.leeway)
        self.allowed, self.drift = self.leeway.tolist(), [0.0] * len(wanted)
        length = max(min(self.rows // 8, _BLOCK_CELLS // width), 256)
        return slice(start, min(start + length, limit, self.rows))

    def _place(self, cluster: int, centre: Point, change: int) -> bool:
        """Record a cluster's new centre and size. False if the block's screening no longer holds.

        It holds while the centre is within the leeway, and the size within a quarter.
        """
        self.centres[cluster] = self.matrix[cluster] = centre
        self.sizes[cluster] += change
        was, before = self.screened[cluster], self.screened_sizes[cluster]
        drift = math.sqrt(_square(centre, was)) if self.wide else math.dist(centre, was)
        if drift > self.drift[cluster]:
            self.drift[cluster] = drift
        return drift <= self.allowed[cluster] and abs(self.sizes[cluster] - before) <= before // 4

    def _visits(self, block: slice, doubtful: Mask) -> Iterator[tuple[int, Point, int]]:
        """The row, coordinates and cluster of each point in doubt."""
        rows = np.flatnonzero(doubtful) + block.start
        return zip(
            rows.tolist(), self._as_points(self.points[rows]), self.own[rows].tolist(), strict=True
        )


class MacQueen(_Clusters):
    """Each point goes to its nearest centre."""

    def transfers(self) -> int:
        """Make one pass, and count the moves."""
        start = moves = 0
        while start < self.rows:
            block = self._block(start, self.rows, len(self.sizes))
            distances = np.sqrt(squared_distances(self.points[block], self.matrix))
            leeway = self.leeway[:, None]
            contenders = distances * _LESS - leeway <= (distances + leeway).min(axis=0) * _MORE
            doubtful = contenders.sum(axis=0) > 1
            doubtful |= ~contenders[self.own[block], np.arange(len(doubtful))]
            shortlists, start = _shortlists(contenders[:, doubtful]), block.stop
            for (row, point, old), shortlist in zip(
                self._visits(block, doubtful), shortlists, strict=True
            ):
                new = min((_square(point, self.centres[each]), each) for each in shortlist)[1]
                if new != old:
                    moves, self.own[row] = moves + 1, new
                    if not self._shift(old, point, -1) & self._shift(new, point, 1):
                        start = row + 1
                        break
        return moves

    def _shift(self, cluster: int, point: Point, change: int) -> bool:
        size = change * (self.sizes[cluster] + change) or math.nan
        was = self.centres[cluster]
        if self.wide:
            return self._place(cluster, was + (point - was) / size, change)
        centre = [c + (x - c) / size for x, c in zip(point, was, strict=False)]
        return self._place(cluster, centre, change)


class HartiganWong(_Clusters):
    """Each point goes where it adds the least to the within sum of squares.

    Leaving a cluster of n saves n / (n - 1) times the squared distance to its centre, and joining
    one costs n / (n + 1) times it. `second` is each point's runner-up. Steps count from 1.
    """

    def __init__(self, points: Floats, own: Ints, second: Ints, count: int) -> None:
        super().__init__(points, own, count)
        self.second = second
        self.live_until = [self.rows + 1] * count  # the step from which a cluster counts as settled
        self.changed_until = [0] * count  # the same, in the quick stage
        self.calm = 0  # the steps of the optimal stage since the last move

    def _move(self, row: int, point: Point, old: int, new: int) -> bool:
        self.own[row], self.second[row], self.calm = new, old, 0
        left = _pooled(point, self.centres[old], self.sizes[old], -1.0)
        joined = _pooled(point, self.centres[new], self.sizes[new], 1.0)
        return self._place(old, left, -1) & self._place(new, joined, 1)

    def _saving(self, point: Point, cluster: int) -> float:
        size = self.sizes[cluster]
        return _square(point, self.centres[cluster]) * (size / (size - 1))

    def _factors(self) -> tuple[Floats, Floats, Floats]:
        """Bounds on the roots of the factors: the most to leave, the least and most to join."""
        sizes = np.array(self.sizes)
        few, many = sizes - sizes // 4, sizes + sizes // 4
        leave = np.sqrt(few / np.maximum(few - 1, 1))
        return leave * _MORE, np.sqrt(few / (few + 1)) * _LESS, np.sqrt(many / (many + 1)) * _MORE

    def _cheapest(self, point: Point, best: int, others: list[int]) -> tuple[float, int]:
        """The cost of joining the cheapest cluster, and which it is. `best` wins a tie."""
        sizes, centres = self.sizes, self.centres
        cost = _square(point, centres[best]) * (sizes[best] / (sizes[best] + 1))
        for other in [other for other in others if other != best]:
            square, factor = _square(point, centres[other]), sizes[other] / (sizes[other] + 1)
            if square < cost / factor:
                cost, best = square * factor, other
        return cost, best

    def _screen(self, block: slice) -> tuple[Mask, Mask, Ints]:
        """The points in doubt, the clusters that may be cheapest, and the likely runners-up.

        A settled cluster isn't tried for a point of another settled one, unless as its runner-up.
        """
        own, second = self.own[block], self.second[block]
        each, (leave, least, most) = np.arange(len(own)), self._factors()
        distances = np.sqrt(squared_distances(self.points[block], self.matrix))
        saving = (distances[own, each] + self.leeway[own]) * leave[own]
        live = np.array(self.live_until)[:, None] > each + block.start + 1
        tried = live | live[own, each]
        tried[second, each], tried[own, each] = True, False
        distances[~tried] = np.inf
        low = (distances - self.leeway[:, None]) * least[:, None]
        contenders = low <= ((distances + self.leeway[:, None]) * most[:, None]).min(axis=0)
        doubtful = (contenders.sum(axis=0) > 1) | (low.min(axis=0) <= saving)
        alone = np.array(self.sizes)[own] == 1
        return doubtful & ~alone, contenders, np.where(alone | doubtful, second, low.argmin(axis=0))

    def optimal_transfers(self) -> bool:
        """One pass that tries every live cluster. True as soon as no point can move."""
        start, live = 0, self.live_until
        self.changed_until = [0] * len(live)
        while start < self.rows:
            block = self._block(start, start + self.rows - self.calm, len(live))
            doubtful, contenders, seconds = self._screen(block)
            start, calm_from = block.stop, block.start
            for (row, point, old), shortlist in zip(
                self._visits(block, doubtful), _shortlists(contenders[:, doubtful]), strict=True
            ):
                cost, new = self._cheapest(point, int(self.second[row]), shortlist)
                if cost >= self._saving(point, old):
                    seconds[row - block.start] = new
                    continue
                seconds[row - block.start], calm_from = old, row + 1
                revived = min(live[old], live[new]) <= block.stop
                live[old] = live[new] = self.rows + row + 1
                self.changed_until[old] = self.changed_until[new] = row + 1
                if not self._move(row, point, old, new) or revived:
                    start = row + 1
                    break
            self.second[block.start : start] = seconds[: start - block.start]
            self.calm += start - calm_from
            if self.calm == self.rows:
                return True
        self.live_until = [step - self.rows for step in live]
        return False

    def _distances(self, block: slice, clusters: Ints) -> Floats:
        gaps = self.matrix.T.take(clusters, axis=1)
        gaps -= self.points[block].T
        return np.sqrt(np.einsum("ij,ij->j", gaps, gaps))

    def quick_transfers(self, most_steps: int) -> bool:
        """Passes that try only the runner-up, until no point moves. False if out of steps."""
        done, last_move, changed, sizes = 0, 0, self.changed_until, self.sizes
        while done < (end := min(last_move + self.rows, most_steps - 1)):
            start = done % self.rows
            block = self._block(start, start + end - done, 2 * self.points.shape[1])
            own, second, (leave, least, _) = self.own[block], self.second[block], self._factors()
            saving = (self._distances(block, own) + self.leeway[own]) * leave[own]
            cost = (self._distances(block, second) - self.leeway[second]) * least[second]
            doubtful = cost <= saving
            before, done = done - start, done + block.stop - start
            for (row, point, old), new in zip(
                self._visits(block, doubtful), second[doubtful].tolist(), strict=True
            ):
                step, factor = before + row + 1, sizes[new] / (sizes[new] + 1)
                if sizes[old] == 1 or (step >= changed[old] and step >= changed[new]):
                    continue
                if _square(point, self.centres[new]) < self._saving(point, old) / factor:
                    last_move = step
                    changed[old] = changed[new] = step + self.rows
                    self.live_until[old] = self.live_until[new] = self.rows + 1
                    if not self._move(row, point, old, new):
                        done = step
                        break
        return done == last_move + self.rows
