"""Rows in groups: the means of the groups, and the spread about them, in one pass."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyfactominer.core import spectrum
from pyfactominer.core.moments import ratio, sums_of_products
from pyfactominer.core.rows import RowBlock, Rows, summed
from pyfactominer.core.types import EPSILON, Floats, Ints, Mask

_DENSE_GROUPS = 32  # up to here, a dense product with the indicators beats a sparse one


@dataclass(frozen=True)
class GroupStatistics:
    """The weights and means of groups, and the sums of products of deviations from those means.

    A group's mean is one of its rows, in `origins`, plus `shifts`. Held apart, they keep their
    precision under any offset, and a column that is constant within groups gives exactly 0.
    `within` is the whole matrix, or only its diagonal for a table with few rows.
    """

    counts: Floats
    origins: Floats
    shifts: Floats
    within: Floats

    def __add__(self, other: "GroupStatistics") -> "GroupStatistics":
        """The statistics of both sets of rows: Chan's formula, group by group."""
        counts, seen = self.counts + other.counts, self.counts[:, None] > 0
        origins = np.where(seen, self.origins, other.origins)
        shifts = np.where(seen, self.shifts, other.shifts)
        gaps = other.origins - origins + other.shifts - shifts
        share = ratio(other.counts, counts, 0.0)
        shifts = shifts + share[:, None] * gaps
        apart = sums_of_products(gaps, self.counts * share, self.within.ndim == 2)
        return GroupStatistics(counts, origins, shifts, self.within + other.within + apart)

    @property
    def means(self) -> Floats:
        """Groups by columns."""
        return self.origins + self.shifts

    @property
    def spread(self) -> Floats:
        """The standard deviation of each column within groups, with divisor n - 1."""
        squares = self.within.diagonal() if self.within.ndim == 2 else self.within
        return np.sqrt(np.maximum(squares, 0) / (self.counts.sum() - 1))

    @property
    def rounding(self) -> Floats:
        """The precision to which the values of each column are held."""
        return 2 * EPSILON * (np.abs(self.means).max(axis=0) + self.spread)

    @property
    def constant(self) -> Mask:
        """Which columns vary within groups by no more than rounding."""
        return self.spread <= self.rounding

    def gaps(self, shares: Floats) -> Floats:
        """The group means, less their average weighted by `shares`, which sum to 1."""
        gaps = self.origins - self.origins[0] + self.shifts
        return gaps - shares @ gaps

    def between(self) -> Floats:
        """The sums of products of the group means' deviations from the general mean."""
        gaps = self.gaps(self.counts / self.counts.sum())
        return sums_of_products(gaps, self.counts, self.within.ndim == 2)

    def pooled(self) -> "GroupStatistics":
        """The statistics of the same rows as one group."""
        counts, total = self.counts.sum(keepdims=True), self.within + self.between()
        shift = self.shifts[:1] - self.gaps(self.counts / counts)[:1]
        return GroupStatistics(counts, self.origins[:1], shift, total)

    def residuals(self, rows: Rows) -> Iterator[RowBlock]:
        """`rows`, whose one factor is the group, each less the mean of its group."""
        for block in rows.blocks():
            members = _members(block)
            yield _subtract_by_group(
                _subtract_by_group(block, self.origins, members), self.shifts, members
            )


def group_statistics(rows: Rows, full: bool = False) -> GroupStatistics:
    """The statistics of `rows`, whose one factor is the group, in one pass.

    `full` asks for the whole of `within`, whatever the shape of the table. A gap or an infinity
    leaves the statistics of its column not finite.
    """
    width = len(rows.numbers)
    tall = full or (rows.count > width and not spectrum.is_small(rows.count, width))
    with np.errstate(invalid="ignore", over="ignore"):
        counts, origins, shifts, products = _sum_by_group(
            rows, lambda block, _: sums_of_products(block.numbers, block.weights, tall)
        )
        within = products - sums_of_products(shifts.copy(), counts, tall)
    return GroupStatistics(counts, origins, shifts, within)


def group_spreads(rows: Rows) -> tuple[GroupStatistics, Floats]:
    """`group_statistics` with a diagonal `within`, and each column's variance in each group."""
    with np.errstate(invalid="ignore", over="ignore"):
        counts, origins, shifts, squares = _sum_by_group(
            rows, lambda block, weighted: weighted @ np.square(block.numbers, out=block.numbers)
        )
        variances = np.maximum(ratio(squares, counts[:, None], 0.0) - shifts**2, 0)
        return GroupStatistics(counts, origins, shifts, counts @ variances), variances


def group_codes(rows: Rows) -> Ints:
    """The group of each of `rows`, whose one factor is the group."""
    return rows.codes[0] if rows.subset is None else rows.codes[0][rows.subset]


def as_one_group(rows: Rows) -> Rows:
    """The same rows, all in one group."""
    return replace(rows, codes=[np.zeros(len(rows.codes[0]), dtype=np.int8)], sizes=[1])


def positions_by_group(codes: Ints, count: int) -> list[Ints]:
    """The positions of the rows of each of `count` groups, in order."""
    ends = np.bincount(codes, minlength=count).cumsum()
    return np.split(np.argsort(codes, kind="stable"), ends[:-1])


def _sum_by_group(
    rows: Rows, squares: Callable[[RowBlock, Any], Floats]
) -> tuple[Floats, Floats, Floats, Floats]:
    """One pass: each group's weight, origin and shift, and the total of `squares` over the blocks.

    `squares` may overwrite its block, whose rows are measured from the heaviest of their group. It
    is also given the groups by rows, with each row's weight in place of 1.
    """
    codes, weights = group_codes(rows), rows.weights
    heaviest = np.zeros(rows.levels, dtype=np.intp)
    order = slice(None) if weights is None else np.argsort(weights)  # the last is kept
    heaviest[codes[order]] = np.arange(rows.count)[order]
    origins = rows.take(heaviest).one_block().numbers
    counts = np.bincount(codes, weights, rows.levels).astype(float)

    def sums_of(block: RowBlock) -> tuple[Floats, Floats]:
        members = _members(block)
        numbers = _subtract_by_group(block, origins, members).numbers
        weighted = members if block.weights is None else members * block.weights
        return weighted @ numbers, squares(block, weighted)

    sums, total = summed(sums_of, rows)
    return counts, origins, ratio(sums, counts[:, None], 0.0), total


def _members(block: RowBlock) -> Any:
    """Groups by rows: 1 where the row is in the group."""
    if block.levels > _DENSE_GROUPS:
        return block.sparse_indicators().T
    return (np.arange(block.levels, dtype=np.int32)[:, None] == block.ones.T).astype(float)


def _subtract_by_group(block: RowBlock, by_group: Floats, members: Any) -> RowBlock:
    """Take from each row of `block`, in place, its group's row of `by_group`."""
    columns = block.numbers.T
    if block.levels <= _DENSE_GROUPS:
        columns -= by_group.T @ members  # exact, and quicker than a gather
    else:
        columns -= by_group.T.take(block.ones[:, 0], axis=1)
    return block
