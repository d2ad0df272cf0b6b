"""Permutation tests that a table has a structure: is it unlike its own values, shuffled?"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pyfactominer.core.association import grubbs_p
from pyfactominer.core.factorial.profiles import Counts, row_totals
from pyfactominer.core.factorial.resampling import CountSample, RowSample
from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats, Ints

LEVEL = 0.01  # the share of pure noise that passes
OUTLIER_P = 0.001
_WORK = 20_000_000  # the cells of all the noise tables, unless the level needs more
_BATCH_CELLS, _BATCH_TABLES = 500_000, 50
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class NoiseTest:
    """A table's `statistic`, and that of each `noise` table.

    outlier: the statistic leaves out one row, which would have raised it.
    partial: the table is a part of a larger one.
    """

    statistic: float
    noise: Floats
    level: float
    outlier: bool = False
    partial: bool = False

    @property
    def reached(self) -> int:
        """How many noise tables do as well as the table."""
        return int((self.noise >= self.statistic * (1 - _ROUNDING) - _ROUNDING**2).sum())

    @property
    def p_value(self) -> float:
        """The table counts among those that do as well, so that the level is exact."""
        return (self.reached + 1) / (len(self.noise) + 1)

    @property
    def passed(self) -> bool:
        """Whether there is a structure."""
        return self.p_value <= self.level * (1 + _ROUNDING)


def of_rows(sample: RowSample, strata: Ints, rng: np.random.Generator, level: float) -> NoiseTest:
    """The first axis's percentage of the inertia, once the variables are standardised as in FAMD.

    Each variable is shuffled on its own, and the weights stay on their rows.

    strata: by column and row. A value moves only among the rows of its stratum.
    """
    columns = np.ascontiguousarray(sample.table.T)
    first, numeric = np.arange(len(columns)), np.ones(len(columns), dtype=bool)
    for factor in sample.factors:
        first[factor], numeric[factor] = factor.start, False
    variables, variable = np.unique(first, return_inverse=True)
    columns = columns - np.median(columns, axis=1, keepdims=True) * numeric[:, None]
    active, starts = sample.column_weights > 0, np.arange(len(columns))[:, None] * columns.shape[1]

    def standardised(tables: Floats, weights: Floats) -> Floats:
        shares = weights / weights.sum()
        means = tables @ shares
        tables = tables - means[..., None]
        tables *= np.sqrt(shares)
        squares = np.where(numeric, np.einsum("...i,...i->...", tables, tables), means)
        tables *= ratio(active.astype(float), np.sqrt(squares), 0.0)[..., None]
        return tables

    def first_share(tables: Floats, weights: Floats = sample.weights) -> Floats:
        values = np.linalg.eigvalsh(_cross(standardised(tables, weights)))
        return 100 * ratio(values[:, -1], values.sum(axis=1), 0.0)

    def draw(count: int) -> Floats:
        rows = _shuffles(strata[variables], count, rng)
        return first_share(columns.take(rows[:, variable] + starts))

    # A lone row that is far out on every variable would link them all: it makes no structure.
    statistic = rest = first_share(columns[None])[0]
    far = _lone_outlier(standardised(columns, sample.weights), sample.weights)
    if far is not None:
        rest = first_share(np.delete(columns, far, axis=1)[None], np.delete(sample.weights, far))[0]
    test = _test_against_noise(float(min(statistic, rest)), draw, columns.size, level)
    return replace(test, outlier=bool(rest < statistic))


def of_counts(sample: CountSample, rng: np.random.Generator, level: float) -> NoiseTest:
    """The chi-square statistic, against tables with the same margins. Rows keep their weights."""
    counts, weights = sample.counts, sample.weights / sample.weights.mean()
    tall = counts.shape[0] > counts.shape[1]
    short, long = counts.sum(axis=int(not tall)), counts.sum(axis=int(tall))
    active = np.isin(np.arange(counts.shape[1]), sample.excluded, invert=True)

    def chi_square(table: Ints) -> float:
        cells = table * weights[:, None]
        expected = np.outer(cells.sum(axis=1), cells.sum(axis=0) / cells.sum())
        return float(ratio(np.square(cells - expected), expected, 0.0).sum(axis=0) @ active)

    def shuffled() -> Ints:
        """Each line of the shorter side draws its total from the individuals that are left."""
        table, left = np.empty((len(short), len(long)), dtype=np.int64), long.copy()
        for line, total in zip(table, short, strict=True):
            line[:] = rng.multivariate_hypergeometric(left, total)
            left -= line
        return table.T if tall else table

    def draw(count: int) -> Floats:
        return np.array([chi_square(shuffled()) for _ in range(count)])

    return _test_against_noise(chi_square(counts), draw, 4 * counts.size, level)


def of_aggregate(
    counts: Counts, variables: Floats, rng: np.random.Generator, level: float
) -> NoiseTest:
    """The inertia of `counts` that `variables` explain, against the rows of those, shuffled."""
    total = counts.sum()
    shares, margin = row_totals(counts) / total, row_totals(counts.T) / total

    def explained(table: Floats) -> float:
        table = table - shares @ table
        sums, inverse = counts.T @ table / total, np.linalg.pinv((table.T * shares) @ table, 1e-10)
        return float(ratio(((sums @ inverse) * sums).sum(axis=1), margin, 0.0).sum())

    def draw(count: int) -> Floats:
        return np.array([explained(rng.permutation(variables)) for _ in range(count)])

    return _test_against_noise(explained(variables), draw, counts.size + variables.size, level)


def _test_against_noise(
    statistic: float, draw: Callable[[int], Floats], cells: int, level: float
) -> NoiseTest:
    """Against 999 tables at the 1% level, or as few as 99 large ones. `draw` makes some.

    The drawing stops as soon as too many have reached the statistic for it to pass.
    """
    too_many = int(np.clip(_WORK * level / cells, 1, 10))
    most, batch = round(too_many / level) - 1, int(np.clip(_BATCH_CELLS // cells, 1, _BATCH_TABLES))
    test = NoiseTest(statistic, np.empty(0), level)
    while (left := most - len(test.noise)) and test.reached < too_many:
        test = replace(test, noise=np.append(test.noise, draw(min(batch, left))))
    return test


def _shuffles(strata: Ints, count: int, rng: np.random.Generator) -> Ints:
    """`count` permutations for each line of `strata`, in which no place leaves its stratum."""
    shape = (count, *strata.shape)
    if not strata.any():
        return rng.permuted(np.broadcast_to(np.arange(shape[-1]), shape), axis=-1)
    places = np.argsort(np.argsort(strata, kind="stable"))
    return np.take_along_axis(np.argsort(strata + rng.random(shape)), places[None], axis=-1)


def _cross(tables: Floats) -> Floats:
    """The cross-product of each table of a stack, on its shorter side."""
    turned = tables.swapaxes(-1, -2)
    return tables @ turned if tables.shape[-2] <= tables.shape[-1] else turned @ tables


def _lone_outlier(columns: Floats, weights: Floats) -> int | None:
    """The row that brings most to the first axis of standardised `columns`, if it is an outlier."""
    vector = np.linalg.eigh(_cross(columns))[1][:, -1]
    contrib = np.square(vector @ columns if len(vector) == len(columns) else vector)
    contrib, count = ratio(contrib, contrib.sum(), 0.0), len(weights)
    row = int(contrib.argmax())
    squares = contrib[row] * min(count, weights.sum() / weights[row])
    return row if grubbs_p(squares, count) < OUTLIER_P else None
