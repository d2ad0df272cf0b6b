"""Rows in groups: their statistics, the metric within groups, and the axes that part them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyfactominer.core import spectrum
from pyfactominer.core.moments import ratio, sums_of_products
from pyfactominer.core.parallel import in_runs
from pyfactominer.core.rows import Block, Rows
from pyfactominer.core.types import EPSILON, Floats, Ints, Mask

_DENSE_GROUPS = 32  # up to here, a dense product with the indicators beats a sparse one
_SIGN_GRID = 2.0**24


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

    def residuals(self, rows: Rows) -> Iterator[Block]:
        """`rows`, whose one factor is the group, each less the mean of its group."""
        for block in rows.blocks():
            members = _members(block)
            yield _less(_less(block, self.origins, members), self.shifts, members)


def _members(block: Block) -> Any:
    """Groups by rows: 1 where the row is in the group."""
    if block.levels > _DENSE_GROUPS:
        return block.sparse_indicators().T
    return (np.arange(block.levels, dtype=np.int32)[:, None] == block.ones.T).astype(float)


def _less(block: Block, by_group: Floats, members: Any) -> Block:
    columns = block.numbers.T
    if block.levels <= _DENSE_GROUPS:
        columns -= by_group.T @ members  # exact, and quicker than a gather
    else:
        columns -= by_group.T.take(block.ones[:, 0], axis=1)
    return block


def group_codes(rows: Rows) -> Ints:
    """The group of each of `rows`, whose one factor is the group."""
    return rows.codes[0] if rows.subset is None else rows.codes[0][rows.subset]


def as_one_group(rows: Rows) -> Rows:
    """The same rows, all in one group."""
    return replace(rows, codes=[np.zeros(len(rows.codes[0]), dtype=np.int8)], sizes=[1])


def group_statistics(rows: Rows, full: bool = False) -> GroupStatistics:
    """The statistics of `rows`, whose one factor is the group, in one pass.

    `full` asks for the whole of `within`, whatever the shape of the table. A gap or an infinity
    leaves the statistics of its column not finite.
    """
    codes, weights = group_codes(rows), rows.weights
    counts = np.bincount(codes, weights, rows.levels).astype(float)
    members = np.zeros(rows.levels, dtype=np.intp)
    order = slice(None) if weights is None else np.argsort(weights)  # the heaviest is kept
    members[codes[order]] = np.arange(rows.count)[order]
    origins = rows.take(members).whole().numbers
    width = len(rows.numbers)
    tall = full or (rows.count > width and not spectrum.is_small(rows.count, width))

    def reduced(blocks: Iterator[Block]) -> tuple[Floats, Floats]:
        """The sums by group and the sums of products, of rows measured from `origins`."""
        sums, products = np.zeros_like(origins), np.zeros((width, width) if tall else width)
        for block in blocks:
            members = _members(block)
            numbers = _less(block, origins, members).numbers
            weighted = numbers if block.weights is None else numbers * block.weights[:, None]
            sums += members @ weighted
            products += sums_of_products(numbers, block.weights, tall)
        return sums, products

    with np.errstate(invalid="ignore", over="ignore"):
        sums, products = (
            np.sum(each, axis=0) for each in zip(*in_runs(reduced, rows), strict=True)
        )
        shifts = ratio(sums, counts[:, None], 0.0)
        within = products - sums_of_products(shifts.copy(), counts, tall)
    return GroupStatistics(counts, origins, shifts, within)


@dataclass(frozen=True)
class Sphere:
    """A change of columns under which the covariance within groups is the identity.

    matrix: columns by dimensions. There are fewer dimensions where columns are collinear.
    divisor: that of the covariance.
    collinear: the columns that have a part in the dimensions that were lost.
    """

    matrix: Floats
    divisor: float
    collinear: Mask


def sphere(
    rows: Rows, stats: GroupStatistics, divisor: float, tol: float, spread: Floats | None = None
) -> Sphere:
    """Sphere `rows`, leaving out combinations of standardised columns that vary under `tol`.

    Columns are standardised by `spread`, by default their own within groups.
    """
    spread = stats.spread if spread is None else spread
    unit = ratio(np.ones(1), np.where(stats.constant, 0.0, spread), 0.0)
    stretch = unit / np.sqrt(divisor)
    wanted = min(len(unit), rows.weighing - int(np.count_nonzero(stats.counts)))

    def blocks() -> Iterator[Floats]:
        for block in stats.residuals(rows):
            table = block.numbers * stretch
            yield table if block.weights is None else table * np.sqrt(block.weights)[:, None]

    if stats.within.ndim == 2:
        found = spectrum.of_cross(stats.within * stretch * stretch[:, None], wanted, blocks)
    else:
        found = spectrum.of_table(np.vstack(list(blocks())), wanted)
    rank = int(np.count_nonzero(found.values[:wanted] > tol))
    vectors = spectrum.settled(found, rank) if rank else np.zeros((len(unit), 0))
    lost = 1 - np.square(vectors).sum(axis=1)  # the share of each column in what is left out
    collinear = (lost > 1e-6 * lost.max()) & (rank < len(unit))
    return Sphere(vectors / found.values[:rank] * unit[:, None], divisor, collinear)


def squared_lengths(rows: Rows, stats: GroupStatistics, matrix: Floats) -> Floats:
    """The squared distance of each row to the mean of its group, once multiplied by `matrix`."""
    parts = (matrix.T @ block.numbers.T for block in stats.residuals(rows))
    return np.concatenate([np.einsum("ij,ij->j", part, part) for part in parts])


def _lapack_vectors(between: Floats, roots: Floats) -> Floats:
    """The right singular vectors of `between`, roughly, but with the signs that R gets.

    R has no rule, and takes LAPACK's. Those hang on the last bits of this singular matrix, and
    so on the order of the rows. Rounding it, then centring it again, makes the bits repeatable.
    """
    coarse = np.rint(between * (_SIGN_GRID / np.abs(between).max())) + 0.0
    coarse -= np.outer(roots, roots @ coarse)
    return np.linalg.svd(coarse, full_matrices=False).Vh.T


def discriminants(
    stats: GroupStatistics, within: Sphere, prior: Floats, tol: float
) -> tuple[Floats, Floats]:
    """The axes, as columns by axes, and the standard deviation of the group means on each.

    Groups are weighted by `prior`. An axis under `tol` times the first is left out.
    """
    roots = np.sqrt(prior)
    between = roots[:, None] * stats.gaps(prior) @ within.matrix
    most = min(int(np.count_nonzero(prior)) - 1, between.shape[1])
    found = spectrum.of_table(between, most)
    rank = int(np.count_nonzero(found.values[:most] > tol * found.values[0]))
    if rank == 0:
        return within.matrix[:, :0], np.empty(0)
    vectors = spectrum.settled(found, rank)
    agreement = np.sum(vectors * _lapack_vectors(between, roots)[:, :rank], axis=0)
    return within.matrix @ (vectors * np.where(agreement < 0, -1, 1)), found.values[:rank]
