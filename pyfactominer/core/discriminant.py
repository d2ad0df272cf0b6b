"""The metric within groups, and the axes that part the groups."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pyfactominer.core import spectrum
from pyfactominer.core.groups import GroupStatistics
from pyfactominer.core.moments import ratio
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Mask

_SIGN_GRID = 2.0**24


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
    vectors = spectrum.canonical_vectors(found, rank) if rank else np.zeros((len(unit), 0))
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
    vectors = spectrum.canonical_vectors(found, rank)
    agreement = np.sum(vectors * _lapack_vectors(between, roots)[:, :rank], axis=0)
    return within.matrix @ (vectors * np.where(agreement < 0, -1, 1)), found.values[:rank]
