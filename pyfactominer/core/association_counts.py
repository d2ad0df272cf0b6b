"""Tests of association in a table of counts: chi-square on the whole, exact on each cell."""

import numpy as np
import scipy

from pyfactominer.core.types import EPSILON, Floats, Ints

_MOST_TERMS = 2**18  # of the tail sums, held at once


def cross_table(
    first: Ints, second: Ints, shape: tuple[int, int], weights: Floats | None
) -> Floats:
    """The weight of each pair of levels of two factors. A gap in `second` counts nowhere."""
    rows, columns = shape
    cells = first.astype(np.intp) * (columns + 1) + second + 1
    return np.bincount(cells, weights, rows * (columns + 1)).reshape(rows, -1)[:, 1:].astype(float)


def chi2_test(table: Floats) -> tuple[float, int]:
    """Pearson's p-value, with no continuity correction, and its degrees of freedom.

    Empty rows and columns don't count. With no degree of freedom the p-value is NaN.
    """
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        return np.nan, 0
    expected = np.outer(table.sum(axis=1), table.sum(axis=0) / table.sum())
    freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
    return float(scipy.special.chdtrc(freedom, ((table - expected) ** 2 / expected).sum())), freedom


def _stirling_rest(n: Floats) -> Floats:
    """log n! less n log n - n."""
    large, small = np.maximum(n, 30), np.arange(30.0)
    square = large**-2
    series = (1 / 12 - square * (1 / 360 - square * (1 / 1260 - square / 1680))) / large
    exact = scipy.special.gammaln(small + 1) - scipy.special.xlogy(small, small) + small
    return np.where(
        n < 30, exact[np.minimum(n, 29).astype(int)], np.log(2 * np.pi * large) / 2 + series
    )


def _log_chance(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """Of the table a b / c d, given its margins, none of which is 0.

    The large terms of the factorials cancel on paper, which keeps the precision at any size.
    """
    total = a + b + c + d
    excess = a * d - b * c
    log = sum(map(_stirling_rest, (a + b, c + d, a + c, b + d))) - _stirling_rest(total)
    for cell, beside, below, sign in ((a, b, c, 1), (b, a, d, -1), (c, d, a, -1), (d, c, b, 1)):
        log -= scipy.special.xlog1py(cell, sign * excess / ((cell + beside) * (cell + below)))
        log -= _stirling_rest(cell)
    return log


def _beyond(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """The chance of a larger `a` over the chance of this one, which is at least its mean."""
    sums, last = np.zeros(len(a)), np.ones(len(a))
    going, done = np.flatnonzero(b * c), 0
    while len(going):
        steps = done + np.arange(max(min(done + 8, _MOST_TERMS // len(going)), 1))[:, None]
        ratios = np.maximum(b[going] - steps, 0) * (c[going] - steps)
        ratios /= (a[going] + steps + 1) * (d[going] + steps + 1)
        terms = last[going] * ratios.cumprod(axis=0)
        sums[going] += terms.sum(axis=0)
        last[going], done = terms[-1], done + len(steps)
        going = going[terms[-1] > EPSILON * sums[going] / done]
    return sums


def exact_log_p(cell: Floats, row: Floats, column: Floats, total: Floats, mid: bool) -> Floats:
    """The log of the two-sided hypergeometric p-value of whole counts, given their margins.

    It is twice the tail on the count's side of its mean, at most 1. With `mid` it is twice the
    smaller tail, in which the count itself weighs half.
    """
    cell = np.clip(cell, row + column - total, np.minimum(row, column))  # as rounding may break
    a, b, c, d = cell, row - cell, column - cell, total - row - column + cell
    free = (np.minimum(row, column) > 0) & (np.maximum(row, column) < total)
    a, b, c, d = np.where(a * d > b * c, [a, b, c, d], [b, a, d, c])[:, free]
    doubled = _log_chance(a, b, c, d) + np.log(2 * _beyond(a, b, c, d) + (1 if mid else 2))
    if mid:
        doubled = np.minimum(doubled, np.log(np.maximum(2 - np.exp(doubled), EPSILON)))
    log_p = np.zeros(cell.shape)
    log_p[free] = np.where(doubled < -1e-13, doubled, 0)
    return log_p


def cell_tests(
    cell: Floats, row: Floats, column: Floats, total: Floats | float, mid: bool
) -> tuple[Floats, Floats]:
    """The p-value and the v-test of counts, which are rounded for the test.

    The v-test is the normal score with that p-value, positive for a count above its mean. It
    stays finite where the p-value is too small for a float.
    """
    counts = (cell, row, column, total)
    if not mid:  # R rounds each test's fractions in its own way
        counts = (np.floor(cell + 1e-7), row, column, np.rint(column) + np.rint(total - column))
    count, in_row, in_column, in_all = np.rint(np.broadcast_arrays(*counts))
    log_p = exact_log_p(count, in_row, in_column, in_all, mid)
    above = cell * total > row * column * (1 + 8 * EPSILON)
    return np.exp(log_p), np.where(above, -1, 1) * scipy.special.ndtri_exp(log_p - np.log(2)) + 0.0
