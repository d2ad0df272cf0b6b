"""The k-means of Hartigan and Wong (AS 136, 1979), of Lloyd and of MacQueen.

Each ends in the partition that R's does, ties included. R sums in the order of the rows and of the
columns, and its rounding decides ties. So what is worked out here in a quicker way comes with a
bound on how far it may be from R's number.

A pass that moves one row at a time is made here a block of rows at a time. Guess which rows move,
work out the centres that each row would then meet, and let every row choose. The choices are the
next guess, and a guess that comes back unchanged is what the sequential pass does.

Only rows near a boundary need choose: the others are screened out, for as long as each centre stays
within some `leeway`. A choice too close to call is made alone, in R's arithmetic.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from pyfactominer.core.cluster.equal_rows import distinct_rows
from pyfactominer.core.moments import ratio
from pyfactominer.core.random import RRandom
from pyfactominer.core.types import EPSILON, Floats, Ints, Mask

BLOCK_CELLS = 2**18

# From a centre, a point that joins (1) or leaves (-1), and the size before: the new centre.
Update = Callable[[Floats, Floats, float, float], Floats]
MORE, LESS = 1 + 1e-9, 1 - 1e-9  # bounds are widened by far more than any rounding
_MOST_GUESSES = 10  # after which a block ends at the first row that is still unsettled
_MOVES_PER_BLOCK = 500
FEWEST_ROWS = 256
_ROWS_AFTER_A_TIE = 32  # ties come in crowds, and these rows cost about what a block does
CONVERGED, OUT_OF_ITERATIONS, OUT_OF_QUICK_STEPS = 0, 2, 4  # R's `ifault`
QUICK_PASSES = 50  # R's limit on one quick stage
Advance = Callable[[int], object]  # told of each iteration, for a progress bar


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


_NO_MOVES = Moves(*np.empty((3, 0), dtype=np.intp))


class Doubts(NamedTuple):
    """The rows in doubt, and the rivals of their own clusters: `rivals[i]` is for `rows[at[i]]`."""

    rows: Ints
    at: Ints
    rivals: Ints

    @classmethod
    def among(cls, block: slice, doubtful: Mask, at: Ints, rivals: Ints) -> "Doubts":
        """The `doubtful` rows of a block, from rivals whose `at` counts all its rows."""
        kept, places = doubtful[at], doubtful.cumsum() - 1
        return cls(np.flatnonzero(doubtful) + block.start, places[at[kept]], rivals[kept])


class _Choices(NamedTuple):
    """For each row in doubt: its best rival, whether it moves there, and whether that is unsure."""

    best: Ints
    moving: Mask
    tied: Mask


def floor_under(sizes: Ints) -> Ints:
    """Sizes that clusters are unlikely to go under soon."""
    return np.maximum(sizes * 3 // 4, 1)


class Sweep(ABC):
    """A kind of pass. A row tries a rival only if one of the two clusters is awake.

    second: each row's runner-up. awake_until: the row from which a cluster is asleep.
    floor: a size that no cluster goes under. It is lowered, like `leeway` raised, as need be.
    """

    fewest_kept = 1  # no row leaves a cluster of this size

    def __init__(self, clusters: Clusters, second: Ints) -> None:
        self.clusters, self.second = clusters, second
        self.rows, self.count = len(clusters.points), len(clusters.sizes)
        self.leeway, self.floor = np.zeros(self.count), floor_under(clusters.sizes)
        self.awake_until = np.full(self.count, self.rows)
        self.longest = max(BLOCK_CELLS // (self.count + clusters.points.shape[1]), FEWEST_ROWS)
        self.length = min(max(self.rows // 32, FEWEST_ROWS), self.longest)

    @abstractmethod
    def _screen(self, block: slice) -> Doubts:
        """The rows that may move or change their runner-up, given `leeway` and `floor`."""

    @abstractmethod
    def _visit(self, row: int, old: int) -> int:
        """The cluster that R gives this row."""

    @abstractmethod
    def _note(self, moves: Moves) -> None:
        """Keep the books, after at least one move."""

    @staticmethod
    def roots(sizes: Ints) -> tuple[Floats, Floats]:
        """What multiplies a distance on leaving a cluster, and on joining one.

        Leaving a cluster of n saves n / (n - 1) times the squared distance to its centre, and
        joining one costs n / (n + 1) times it. The last point of a cluster stays.
        """
        sizes = np.maximum(sizes, 1)
        return np.sqrt(sizes / np.maximum(sizes - 1, 0.25)), np.sqrt(sizes / (sizes + 1))

    def tried(self, doubts: Doubts, awake: Mask) -> Mask:
        """Which rivals are tried, given those for which one of the two clusters is awake."""
        return awake

    def _advance(self, start: int, limit: int) -> int:
        """Pass over some rows from `start` to `limit`, and give the next. Busy blocks shorten."""
        block = slice(start, min(start + self.length, limit, self.rows))
        course, moves, stop, tied = self._foresee(block)
        if len(moves.rows):
            self.clusters.follow(course, moves, stop)
            self.second[moves.rows] = moves.old
            self._note(moves)
        self.leeway = np.maximum(self._allowance(course), self.leeway / 2)
        growth = min(_MOVES_PER_BLOCK / (len(moves.rows) + 1), 2)
        if growth < 1 or stop < block.stop or stop - start == self.length:
            self.length = min(max(int((stop - start) * growth), FEWEST_ROWS), self.longest)
        return self._one_by_one(stop, min(stop + _ROWS_AFTER_A_TIE, block.stop)) if tied else stop

    def _allowance(self, course: Course) -> Floats:
        """More than a cluster has drifted, and for a still one what most others have."""
        usual = np.sort(course.drift)[3 * (self.count - 1) // 4]
        return 2 * np.maximum(course.drift, usual) + 2 * course.error

    def _foresee(self, block: slice) -> tuple[Course, Moves, int, bool]:
        """A course, its moves up to the row where it stops being sure, and whether that is tied."""
        moves, ballot = _NO_MOVES, None
        for _ in range(_MOST_GUESSES):
            guess, course = moves, Course(self.clusters, moves)
            shrunk, strayed = course.fewest < self.floor, course.drift + course.error > self.leeway
            if ballot is None or (shrunk | strayed).any():
                self.leeway = np.maximum(self.leeway, self._allowance(course))
                self.floor = np.where(shrunk, floor_under(course.fewest), self.floor)
                ballot = _Ballot(self, self._screen(block), course)
            rows, (best, moving, tied) = ballot.doubts.rows, ballot.choices(course)
            moves = Moves(rows[moving], ballot.own[moving], best[moving])
            end = int(rows[tied].min(initial=block.stop))
            if (stop := _first_difference(guess, moves, end)) == end:
                break
        self.second[rows[rows < stop]] = best[rows < stop]
        sure = Moves(*(part[moves.rows < stop] for part in moves))
        return course, sure, stop, stop == end < block.stop

    def _one_by_one(self, start: int, stop: int) -> int:
        """Pass over these rows in R's arithmetic."""
        self.clusters.catch_up()
        for row, old in enumerate(self.clusters.own[start:stop].tolist(), start):
            if (new := self._visit(row, old)) != old:
                moves, self.second[row] = Moves(*np.array([[row], [old], [new]])), old
                self.clusters.move(moves)
                self._note(moves)
        return stop

    def _squares(self, row: int) -> list[float]:
        return ordered_squares(self.clusters.points[row], self.clusters.centres).tolist()

    def _within(self, block: slice, price: Floats) -> tuple[Ints, Ints, Floats]:
        """The other clusters that a row might join for `price`: which row, which, and how low."""
        clusters, join = self.clusters, self.roots(self.floor)[1] * LESS
        squares = clusters.products.at_least(block, clusters.centres)
        furthest = price / join.min() + self.leeway.max()
        cells = np.flatnonzero(squares <= (furthest**2)[:, None])
        at = cells // self.count
        rivals = cells - at * self.count
        low = (np.sqrt(np.maximum(squares.take(cells), 0)) - self.leeway[rivals]) * join[rivals]
        kept = np.flatnonzero((low <= price[at]) & (rivals != clusters.own[block][at]))
        return at[kept], rivals[kept], low[kept]

    def _furthest(self, block: slice, which: Ints) -> Floats:
        """How far each row may get from the centre that `which` names for it."""
        now = distances(self.clusters.points[block], self.clusters.centres, which)
        return (now + self.leeway[which]) * MORE


class _Ballot:
    """The rows in doubt, ready to choose under one course after another."""

    def __init__(self, sweep: Sweep, doubts: Doubts, course: Course) -> None:
        self.sweep, self.doubts, self.own = sweep, doubts, sweep.clusters.own[doubts.rows]
        self.rows = np.append(doubts.rows, doubts.rows[doubts.at])
        self.keys = course.keys_of(np.append(self.own, doubts.rivals), self.rows)
        self.points = sweep.clusters.points.take(self.rows, axis=0)

    def choices(self, course: Course) -> _Choices:
        """What each row does with the centres that it meets on this course."""
        sweep, (rows, at, rivals), count = self.sweep, self.doubts, len(self.own)
        states, (leave, join) = course.states(self.keys), sweep.roots(course.sizes)
        found = distances(self.points, course.centres, states)
        saving, cost = found[:count] * leave[states[:count]], found[count:] * join[states[count:]]
        alone = course.sizes[states[:count]] <= sweep.fewest_kept
        if sweep.awake_until.min() < sweep.rows:
            until = np.where(course.moved, sweep.rows, sweep.awake_until[course.owners])
            awake = until[states] > self.rows
            cost[~sweep.tried(self.doubts, awake[count:] | awake[at])] = np.inf
        slack, margin = 1 + rounding(self.points.shape[1]), 4 * course.error
        best, least, tied = rivals, cost, np.zeros(count, dtype=bool)
        if len(rivals) > count:
            best, least = np.empty(count, dtype=np.intp), np.full(count, np.inf)
            np.minimum.at(least, at, cost)
            close = np.flatnonzero(cost <= (least * slack + margin)[at])
            best[at[close]], tied = rivals[close], np.bincount(at[close], minlength=count) > 1
        moving = least * slack + margin < saving
        tied |= ~moving & (least <= saving * slack + margin)
        return _Choices(np.where(alone, sweep.second[rows], best), moving & ~alone, tied & ~alone)


def _first_difference(one: Moves, other: Moves, end: int) -> int:
    """The first row on which two lists of moves differ, or else `end`."""
    shared = min(len(one.rows), len(other.rows))
    apart = (one.rows[:shared] != other.rows[:shared]) | (one.new[:shared] != other.new[:shared])
    at = int(apart.argmax()) if apart.any() else shared
    return min([end, *one.rows[at : at + 1].tolist(), *other.rows[at : at + 1].tolist()])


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
