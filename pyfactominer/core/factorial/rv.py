"""Escoufier's RV coefficient, and its law when the rows of one table are permuted.

With A = XX' and B = YY' of centred tables, RV is tr(AB) over the norms of A and B. Its first three
moments under permutation are those of Kazi-Aoual, Hitier, Sabatier and Lebreton (1995). They
are taken here on A and B made traceless, which centres the statistic and drops most terms.
"""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
import scipy

from pyfactominer.core.types import Floats

FEWEST_FOR_MOMENTS = 6  # rows: with fewer, every permutation is tried
_BLOCK_CELLS = 2**20
_TIE = 1e-12


def centred(table: Floats) -> Floats:
    """A copy with each column less its mean. A constant one is exactly 0, however large."""
    table = table - table[0]
    table -= table.mean(axis=0)
    return table


@dataclass(frozen=True)
class Gram:
    """A = XX' with a norm of 1, held as X. `cross` is X'X."""

    table: Floats
    cross: Floats

    @classmethod
    def of(cls, table: Floats) -> "Gram":
        """From a `centred` table that isn't 0 throughout. A wide one is cut to its short side."""
        table = table / max(table.max(), -table.min())
        if table.shape[1] > len(table):
            table = np.linalg.qr(table.T, mode="r").T
        cross = table.T @ table
        norm = np.linalg.norm(cross)
        table /= np.sqrt(norm)
        return cls(table, cross / norm)

    def offset(self) -> float:
        """What is taken from each eigenvalue, on the centred vectors, to leave a trace of 0."""
        return float(np.trace(self.cross)) / (len(self.table) - 1)

    def _diagonal(self) -> Floats:
        return np.einsum("ij,ij->i", self.table, self.table)

    def _cubed_cells(self) -> float:
        """The sum of the cubes of A's cells: from X's third moments, or from slices of A."""
        table, (n, p) = self.table, self.table.shape
        if p * p <= 3 * n:
            total = 0.0
            for at in range(p):  # each triple of columns once, under the first of them
                rest = table[:, at:]
                third = np.square((rest * rest[:, :1]).T @ rest)
                total += third[0, 0] + 3 * third[0, 1:].sum() + 3 * third[1:, 1:].sum()
            return total
        step = max(_BLOCK_CELLS // n, 1)
        slices = (table[at : at + step] @ table.T for at in range(0, n, step))
        return sum(float(np.vdot(cells * cells, cells)) for cells in slices)

    def quadratic(self) -> tuple[float, float]:
        """Of the traceless A: the sums of squares of all cells, and of the diagonal."""
        diagonal = self._diagonal()
        whole = 1 - (len(diagonal) - 1) * self.offset() ** 2
        return whole * (whole > _TIE), float(np.sum((diagonal - diagonal.mean()) ** 2))

    def cubic(self) -> Floats:
        """Of the traceless A with diagonal d: sum d³, sum A³ cellwise, d'Ad, d'diag(A²), tr A³."""
        table, n, offset, raw = self.table, len(self.table), self.offset(), self._diagonal()
        diagonal, lift = raw - raw.mean(), offset / n
        cubes, squares = np.sum(diagonal**3), diagonal @ diagonal
        cells = self._cubed_cells() + 3 * lift + n * n * lift**3 - np.sum((raw + lift) ** 3) + cubes
        form = np.sum((diagonal @ table) ** 2) - offset * squares
        paths = diagonal @ np.einsum("ij,ij->i", table @ self.cross, table) - 2 * offset * squares
        trace = np.vdot(self.cross @ self.cross, self.cross) - 3 * offset + 2 * (n - 1) * offset**3
        return np.array([cubes, cells, form, paths, trace])


def rv(x: Gram, y: Gram) -> float:
    """The RV coefficient of two tables on the same rows."""
    return min(float(np.sum((x.table.T @ y.table) ** 2)), 1.0)


def _permuted(x: Gram, y: Gram) -> Floats:
    """The coefficient under every order of a handful of rows."""
    orders = np.array(list(permutations(range(len(x.table)))))
    return np.square(x.table.T @ y.table[orders]).sum(axis=(1, 2))


def mean_and_variance(x: Gram, y: Gram) -> tuple[float, float]:
    """Of the coefficient, over all the orders of the rows."""
    n = len(x.table)
    mean = (n - 1) * x.offset() * y.offset()
    (all_x, own_x), (all_y, own_y) = x.quadratic(), y.quadratic()
    if not all_x * all_y:  # rows that are all equally far apart look the same in any order
        return mean, 0.0
    if n < FEWEST_FOR_MOMENTS:
        return mean, float(_permuted(x, y).var())
    excess = (n * (n + 1) * own_x - 2 * (n - 1) * all_x) * (
        n * (n + 1) * own_y - 2 * (n - 1) * all_y
    )
    return mean, (2 * all_x * all_y + excess / (n * (n - 1) * (n - 3))) / ((n + 1) * (n - 2))


def standardised(value: float, mean: float, variance: float) -> float:
    """How many standard deviations `value` is above the mean. NaN if it can't vary."""
    return (value - mean) / float(np.sqrt(variance)) if variance > 0 else np.nan


def third_moment(x: Gram, y: Gram) -> float:
    """The third central moment under permutation: a bilinear form in both tables' `cubic`."""
    n = float(len(x.table))
    pairs, bend = n * (n - 1), n * n - n + 4
    upper = [
        [n * n * (n + 1) * (n * n + 15 * n - 4), -4 * pairs * bend, -6 * pairs * bend,
         -12 * pairs * (n - 1) * (n + 4), 16 * pairs * (n - 2)],
        [0, 4 * (n**4 - 8 * n**3 + 19 * n * n - 4 * n - 16), 24 * (n * n - n - 4),
         24 * (n**3 - 3 * n * n - 2 * n + 8), -8 * (3 * n * n - 15 * n + 16)],
        [0, 0, 6 * (n**4 - 8 * n**3 + 21 * n * n - 6 * n - 24),
         24 * (n**3 - 2 * n * n - 3 * n + 12), -24 * (n * n - 5 * n + 8)],
        [0, 0, 0, 12 * (n**4 - n**3 - 8 * n * n + 36 * n - 48),
         -24 * (n - 2) * (n * n - 5 * n + 8)],
        [0, 0, 0, 0, 8 * (n**3 - 9 * n * n + 26 * n - 22)],
    ]  # fmt: skip
    form = np.array(upper) + np.triu(upper, 1).T
    return float(x.cubic() @ form @ y.cubic() / np.prod(n - np.arange(6)))


def exact_p_value(x: Gram, y: Gram) -> float:
    """The share of the orders whose coefficient is at least the observed one."""
    return float(np.mean(_permuted(x, y) >= rv(x, y) - _TIE))


def pearson_tail(score: float, skewness: float) -> float:
    """The upper tail of the shifted gamma law with mean 0, variance 1 and this skewness."""
    if abs(skewness) < 1e-7:
        return float(scipy.special.ndtr(-score))
    shape = 4 / skewness**2
    tail = scipy.special.gammaincc if skewness > 0 else scipy.special.gammainc
    return float(tail(shape, max(shape + 2 * score / skewness, 0)))
