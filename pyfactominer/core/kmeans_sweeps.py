"""Passes over the rows in which each move of a point shifts two centres at once.

Such a pass is sequential, yet it is made here a block of rows at a time. Guess which rows move,
work out the centres that each row would then meet, and let every row choose. The choices are the
next guess, and a guess that comes back unchanged is what the sequential pass does.

Only rows near a boundary need choose: the others are screened out, for as long as each centre stays
within some `leeway`. A choice too close to call is made alone, in R's arithmetic.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from pyfactominer.core.kmeans_centres import (
    BLOCK_CELLS,
    Clusters,
    Course,
    Moves,
    distances,
    ordered_squares,
    rounding,
)
from pyfactominer.core.types import Floats, Ints, Mask

MORE, LESS = 1 + 1e-9, 1 - 1e-9  # bounds are widened by far more than any rounding
_MOST_GUESSES = 10  # after which a block ends at the first row that is still unsettled
_MOVES_PER_BLOCK = 500
FEWEST_ROWS = 256
_ROWS_AFTER_A_TIE = 32  # ties come in crowds, and these rows cost about what a block does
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
