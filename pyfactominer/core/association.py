"""How strongly numeric columns and factors go with given scores, and the tests of that."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from pyfactominer.core.moments import level_means, moments, ratio
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import EPSILON, Floats, Ints


@dataclass(frozen=True)
class Correlations:
    """For each numeric column: its correlation with each score, over the rows where it's known."""

    r: Floats
    deviation: Floats
    weight: Floats


def correlations(scores: Floats, rows: Rows) -> Correlations:
    """Between the numeric columns of `rows` and `scores`. NaN for a constant column."""
    rows = replace(rows, codes=(), sizes=())
    of_scores, of_columns = moments(Rows.of(scores, rows.weights), False), moments(rows, False)
    products = np.zeros((len(rows.numbers), scores.shape[1]))
    for block in rows.blocks():
        centred = scores[block.at] - of_scores.mean
        if block.weights is not None:
            centred *= block.weights[:, None]
        products += (block.numbers - of_columns.mean).T @ centred
    deviation, weight = of_columns.deviation, np.full(len(products), of_columns.weight)
    r = ratio(products / of_columns.weight, np.outer(deviation, of_scores.deviation))
    for column in np.flatnonzero(np.isnan(of_columns.mean)).tolist():
        alone = replace(rows, numbers=[rows.numbers[column]], fill=None)
        known = np.flatnonzero(np.isfinite(alone.whole().numbers[:, 0]))
        if (alone := alone.take(known)).weighing:
            part = correlations(scores[known], alone)
            r[column], deviation[column], weight[column] = part.r, *part.deviation, *part.weight
    return Correlations(np.clip(r, -1, 1), deviation, weight)


@dataclass(frozen=True)
class LevelScores:
    """The levels of some factors, one after the other, against numeric columns.

    weights, gaps: each level's weight, and its mean less the general mean.
    total, deviation: the weight of all rows, and each column's standard deviation.
    """

    sizes: Ints
    weights: Floats
    gaps: Floats
    mean: Floats
    deviation: Floats
    total: float

    def by_factor(self, values: Floats) -> Floats:
        """The sums of `values`, which has a row for each level, over each factor."""
        return np.add.reduceat(np.nan_to_num(values), np.cumsum(self.sizes) - self.sizes)

    def r(self) -> Floats:
        """The correlation of each level's indicator with each column. NaN if it has every row."""
        others = self.total - self.weights
        odds = ratio(self.weights, np.where(others > 1e-12 * self.total, others, 0))
        return np.clip(ratio(self.gaps, self.deviation, 0.0) * np.sqrt(odds)[:, None], -1, 1)

    def v_test(self) -> Floats:
        """How far each level's mean is from the general mean, in standard errors of a draw."""
        return self.r() * np.sqrt(self.total - 1)

    def eta2(self) -> Floats:
        """The correlation ratios: the share of each column's variance between levels."""
        between = self.by_factor(self.weights[:, None] * self.gaps**2) / self.total
        return np.minimum(ratio(between, self.deviation**2, 0.0), 1)


def level_scores(rows: Rows) -> LevelScores:
    """The factors of `rows` against its numeric columns, which have no gaps."""
    stats = moments(replace(rows, codes=(), sizes=()), full=False)
    weights, gaps = level_means(rows, stats.mean)
    return LevelScores(
        np.array(rows.sizes), weights, gaps, stats.mean, stats.deviation, stats.weight
    )


def correlation_ratios(rows: Rows, found: LevelScores) -> Floats:
    """`found.eta2()`, but with each factor that has gaps taken over the rows where it's known."""
    ratios = found.eta2()
    for number, (codes, size) in enumerate(zip(rows.codes, rows.sizes, strict=True)):
        known = (codes if rows.subset is None else codes[rows.subset]) >= 0
        if not known.all():
            alone = replace(rows, codes=[codes], sizes=[size]).take(np.flatnonzero(known))
            ratios[number] = level_scores(alone).eta2()[0]
    return ratios


def f_test(explained: Floats, groups: Floats | int, total: Floats | float) -> Floats:
    """The p-value of a one-way analysis of variance, from the share of variance explained.

    With 2 groups and r² it is the two-sided test of a correlation. NaN with no degree of freedom.
    """
    between, within = np.subtract(groups, 1) / 2, np.subtract(total, groups) / 2
    testable = (between > 0) & (within > 0)
    return np.where(testable, scipy.special.betaincc(between, within, explained), np.nan)


def normal_p(v_test: Floats) -> Floats:
    """The two-sided p-value of a v-test."""
    return 2 * scipy.special.ndtr(-np.abs(v_test))


def level_spreads(rows: Rows) -> tuple[Floats, Floats]:
    """The mean and the standard deviation of each numeric column in each level of one factor.

    A second pass corrects the first, so that a level whose values are equal has them as its mean.
    """
    weights, means = level_means(rows, np.zeros(len(rows.numbers)))
    centres, sums, squares = np.nan_to_num(means), np.zeros_like(means), np.zeros_like(means)
    for block in rows.blocks():
        members = block.sparse_indicators(weighted=True).T
        gaps = np.subtract(block.numbers, centres[block.ones[:, 0]], order="C")
        sums += members @ gaps
        squares += members @ gaps**2
    shift, square = ratio(sums, weights[:, None]), ratio(squares, weights[:, None])
    variance = square - shift**2
    shift[np.abs(shift) <= EPSILON * np.sqrt(square)] = (
        0  # mere noise, which would spoil an exact 0
    )
    return means + shift, np.sqrt(np.where(variance < 1e-9 * square, 0, variance))
