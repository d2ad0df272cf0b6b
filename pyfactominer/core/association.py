"""How strongly numeric columns and factors go with given scores, and the tests of that."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from pyfactominer.core.groups import group_spreads
from pyfactominer.core.moments import Moments, level_means, moments, ratio, sums_of_products
from pyfactominer.core.parallel import summed
from pyfactominer.core.rows import RowBlock, Rows
from pyfactominer.core.types import EPSILON, Floats, Ints


@dataclass(frozen=True)
class Correlations:
    """For each numeric column: its correlation with each score, over the rows where it's known.

    complete: no column has a gap or an infinity.
    """

    r: Floats
    deviation: Floats
    weight: Floats
    complete: bool = True


def _deviation(total: float, origin: Floats, sums: Floats, squares: Floats) -> Floats:
    """Of columns whose weighted sums and squares were measured from `origin`."""
    return Moments(total, origin + sums / total, squares - sums**2 / total).deviation


def correlations(scores: Floats, rows: Rows) -> Correlations:
    """Between the numeric columns of `rows` and `scores`. NaN for a constant column."""
    rows = replace(rows, codes=(), sizes=())
    heaviest = 0 if rows.weights is None else int(rows.weights.argmax())
    # The columns, then the scores, are measured from that row, so that no offset matters.
    origin, first = rows.block(slice(heaviest, heaviest + 1)).numbers[0], scores[heaviest]

    def sums_of(block: RowBlock) -> tuple[Floats, ...]:
        """The products of columns with scores, then the sums and the squares of each side."""
        numbers, along, weights = block.numbers, scores[block.at] - first, block.weights
        numbers -= origin
        each = np.ones(len(numbers)) if weights is None else weights
        weighted = np.vstack([along.T * each, each]) @ numbers  # one reading gives the sums too
        sums = weighted[-1], each @ along
        squares = [sums_of_products(side, weights, False) for side in (numbers, along)]
        return weighted[:-1].T, *sums, *squares

    total = float(rows.count if rows.weights is None else rows.weights.sum())
    with np.errstate(invalid="ignore", over="ignore"):
        products, sums, score_sums, squares, score_squares = summed(sums_of, rows)
        deviation, shift = _deviation(total, origin, sums, squares), sums / total
        covariances = products / total - np.outer(shift, score_sums / total)
        of_scores = _deviation(total, first, score_sums, score_squares)
        r = ratio(covariances, np.outer(deviation, of_scores))
    weight, spoilt = np.full(len(r), total), ~np.isfinite(shift)
    for column in np.flatnonzero(spoilt).tolist():
        alone = replace(rows, numbers=[rows.numbers[column]], fill=None)
        known = np.flatnonzero(np.isfinite(alone.whole().numbers[:, 0]))
        if len(known) < rows.count and (alone := alone.take(known)).weighing:
            part = correlations(scores[known], alone)
            r[column], deviation[column], weight[column] = part.r, *part.deviation, *part.weight
    return Correlations(np.clip(r, -1, 1), deviation, weight, not spoilt.any())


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


def level_spreads(rows: Rows) -> tuple[LevelScores, Floats, Floats]:
    """`level_scores` of one factor, with the mean and the standard deviation in each level.

    A gap or an infinity leaves the figures of its column not finite.
    """
    stats, variances = group_spreads(rows)
    total, deviations = stats.counts.sum(), np.sqrt(variances)
    with np.errstate(invalid="ignore", over="ignore"):
        pooled, means = stats.pooled(), stats.means
        whole, gaps = (
            Moments(total, pooled.means[0], pooled.within),
            stats.gaps(stats.counts / total),
        )
        mean = np.where(np.abs(whole.mean) <= EPSILON * whole.deviation, 0, whole.mean)
    means[np.abs(means) <= EPSILON * deviations] = 0  # mere noise, which would spoil an exact 0
    for each in (gaps, means, deviations):
        each[stats.counts == 0] = np.nan
    found = LevelScores(np.array(rows.sizes), stats.counts, gaps, mean, whole.deviation, total)
    return found, means, deviations
