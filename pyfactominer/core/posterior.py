"""The probability of each group, given a row, for normal groups that share one covariance.

The formulas are those of Ripley (1996), Pattern Recognition and Neural Networks.
"""

from collections.abc import Callable

import numpy as np
import scipy

from pyfactominer.core.discriminant import Sphere, sphere
from pyfactominer.core.groups import GroupStatistics, group_statistics
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats

LEAST_SLACK = 1e-6  # with less, a row is alone in spanning a dimension, and an update is unsafe

# From rows' scores, the groups' scores, their sizes, the number of columns and the divisor of the
# covariance, the log density of each group at each row (groups by rows), up to a row's constant.
Rule = Callable[[Floats, Floats, Floats, int, float], Floats]


def plug_in(
    scores: Floats, centres: Floats, counts: Floats, columns: int, divisor: float
) -> Floats:
    """The estimates are taken as true."""
    return centres @ scores.T - np.square(centres).sum(axis=1, keepdims=True) / 2


def debiased(
    scores: Floats, centres: Floats, counts: Floats, columns: int, divisor: float
) -> Floats:
    """The unbiased estimate of the logarithm, for the reasons that `quadratic.debiased` gives."""
    shrink = (counts.sum() - len(counts) - columns - 1) / divisor
    if shrink <= 0:
        raise ValueError(
            "method='debiased' needs two more rows than there are columns and groups together. "
            "Use method='plug-in', or fewer columns."
        )
    return (
        plug_in(scores, centres, counts, columns, divisor) * shrink + columns / 2 / counts[:, None]
    )


def predictive(
    scores: Floats, centres: Floats, counts: Floats, columns: int, divisor: float
) -> Floats:
    """The estimates are integrated out under a vague prior, which gives Student densities."""
    total, freedom = counts.sum(), counts.sum() - len(counts)
    shrink = (counts / (counts + 1))[:, None]
    distances = _squared_distances(centres, scores * np.sqrt(total / freedom))
    return (columns * np.log(shrink) - (freedom + 1) * np.log1p(distances * shrink / total)) / 2


def _squared_distances(left: Floats, right: Floats) -> Floats:
    return scipy.spatial.distance.cdist(left, right, "sqeuclidean")


def bayes(log_densities: Floats, prior: Floats) -> Floats:
    """The probabilities of the groups, from their log densities. Both are groups by rows."""
    with np.errstate(divide="ignore", invalid="ignore"):
        odds = log_densities + np.log(prior)[:, None]
        odds -= odds.max(axis=0)
    np.exp(odds, out=odds)
    return odds / odds.sum(axis=0)


def posteriors(
    scores: Floats,
    centres: Floats,
    counts: Floats,
    columns: int,
    divisor: float,
    prior: Floats,
    rule: Rule,
) -> Floats:
    """Rows by groups. A row with a missing score has missing probabilities."""
    found = np.empty((len(prior), len(scores)))
    for block in Rows.of(scores).blocks():
        found[:, block.at] = bayes(rule(block.numbers, centres, counts, columns, divisor), prior)
    return found.T


def _refitted(rows: Rows, position: int, divisor: float, tol: float) -> Floats:
    """The squared distances of one row to the groups, in a fit to the other rows."""
    others = rows.take(np.delete(np.arange(rows.count), position))
    stats = group_statistics(others)
    gaps = rows.block(slice(position, position + 1)).numbers - stats.origins - stats.shifts
    return np.square(gaps @ sphere(others, stats, divisor, tol).matrix).sum(axis=1)


def leave_one_out(
    rows: Rows, stats: GroupStatistics, within: Sphere, prior: Floats, tol: float
) -> Floats:
    """The plug-in probabilities of each row, in a fit to all the others with the same `prior`.

    Taking out a row changes the covariance by a matrix of rank one, so the Sherman-Morrison
    formula gives the new distances. A row that is alone in its group takes the group with it.
    """
    centres = stats.gaps(prior) @ within.matrix
    apart, divisor = _squared_distances(centres, centres), within.divisor
    found = np.empty((len(prior), rows.count))
    for block in stats.residuals(rows):
        own = block.ones[:, 0], np.arange(len(block.ones))
        sizes, residuals = stats.counts[own[0]], within.matrix.T @ block.numbers.T
        alone = sizes == 1
        growth = sizes / np.maximum(sizes - 1, 1)  # of a row's residual, once it is left out
        length, toward = np.einsum("ij,ij->j", residuals, residuals), centres @ residuals
        toward = toward[own] - toward
        slack = 1 - growth * length / divisor
        update = growth / divisor / np.maximum(slack, LEAST_SLACK)
        distances = length + 2 * toward + apart[:, own[0]] + update * (length + toward) ** 2
        distances[own] = np.where(alone, np.inf, distances[own] * growth**2)
        # A divisor of rows less groups stays as it is when a row takes its group with it.
        distances *= np.where(alone & (divisor < rows.count), 1, 1 - 1 / divisor)
        for row in np.flatnonzero(slack < LEAST_SLACK).tolist():  # about one for each dimension
            distances[:, row] = _refitted(rows, block.at.start + row, divisor - 1, tol)
        found[:, block.at] = bayes(distances / -2, prior)
    return found.T
