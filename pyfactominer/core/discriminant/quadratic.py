"""Normal groups that each have a covariance of their own."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from pyfactominer.core.discriminant.linear import LEAST_SLACK, Sphere, bayes, sphere
from pyfactominer.core.groups import (
    GroupStatistics,
    as_one_group,
    group_codes,
    group_statistics,
    positions_by_group,
)
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints

TOLERANCE = 1e-7  # a group is singular if a combination of standardised columns varies less

# From squared distances (groups by rows), the groups' sizes and the divisors of their covariances
# (one column each) and the number of columns, the logarithm of each density, less the part that
# comes from the determinant.
Rule = Callable[[Floats, Floats, Floats, int], Floats]


def members(rows: Rows) -> list[Ints]:
    """The positions of the rows of each group, in order."""
    return positions_by_group(group_codes(rows), rows.levels)


def triangle(rows: Rows, stats: GroupStatistics, within: Sphere) -> Floats:
    """The upper triangular matrix that spheres one group, with the signs that R gets.

    R inverts the triangle of a Householder QR of the centred rows. Each reflection takes its
    sign from one of the first rows, so eliminating in the top of Q gives them all.
    """
    upper = scipy.linalg.rq(within.matrix, mode="r")
    upper *= np.sign(upper.diagonal())
    first = rows.block(slice(0, len(upper)))
    top = (first.numbers - stats.origins - stats.shifts) @ upper / np.sqrt(within.divisor)
    if first.weights is not None:
        top *= np.sqrt(first.weights)[:, None]
    signs = np.empty(len(upper))
    for at in range(len(upper)):
        signs[at] = 1 if top[at, at] < -1e-12 else -1
        rest = slice(at + 1, None)
        top[rest, rest] -= np.outer(top[rest, at] / (top[at, at] - signs[at]), top[at, rest])
    return upper * signs + 0.0


def plug_in(distances: Floats, counts: Floats, divisors: Floats, columns: int) -> Floats:
    """The estimates are taken as true."""
    return distances / -2


def debiased(distances: Floats, counts: Floats, divisors: Floats, columns: int) -> Floats:
    """The unbiased estimate of the logarithm, which takes three more rows than columns.

    A group's sums of products follow Wishart's law, which gives the mean of their log determinant.
    Their inverse has the mean of the true inverse over n - p - 2, and the error of the group's
    mean adds p / n to a squared distance.
    """
    halves = (counts - np.arange(1, columns + 1)) / 2
    bias = (np.log(divisors / 2) - scipy.special.digamma(halves)).sum(axis=1, keepdims=True)
    return (columns / counts - bias - distances * ((counts - columns - 2) / divisors)) / 2


def predictive(distances: Floats, counts: Floats, divisors: Floats, columns: int) -> Floats:
    """The estimates are integrated out under a vague prior, which gives Student densities."""
    height = scipy.special.gammaln(counts / 2) - scipy.special.gammaln((counts - columns) / 2)
    width = divisors * (counts + 1) / counts
    return height - (columns * np.log(width) + counts * np.log1p(distances / width)) / 2


@dataclass(frozen=True)
class Normals:
    """Each group's size and mean, and its triangle: `scaling` is columns by columns by groups."""

    counts: Floats
    means: Floats
    scaling: Floats

    @property
    def log_determinants(self) -> Floats:
        """Of each group's covariance matrix."""
        return -2 * np.log(np.abs(self.scaling.diagonal())).sum(axis=1)

    def distances(self, rows: Rows) -> Floats:
        """The squared Mahalanobis distances, as groups by rows."""
        found = np.empty((len(self.means), rows.count))
        lowers = np.ascontiguousarray(self.scaling.T)
        with np.errstate(invalid="ignore", over="ignore"):
            for block in rows.blocks():
                for line, mean, lower in zip(found, self.means, lowers, strict=True):
                    sphered = lower @ (block.numbers.T - mean[:, None])
                    line[block.at] = np.einsum("ij,ij->j", sphered, sphered)
        return found

    def posteriors(self, rows: Rows, prior: Floats, rule: Rule, unbiased: bool) -> Floats:
        """Rows by groups. A row with a gap has missing probabilities.

        unbiased: the covariances were divided by the rows less one.
        """
        counts = self.counts[:, None]
        densities = rule(self.distances(rows), counts, counts - unbiased, self.means.shape[1])
        return bayes(densities - self.log_determinants[:, None] / 2, prior).T

    def leave_one_out(self, rows: Rows, prior: Floats, unbiased: bool) -> Floats:
        """The plug-in probabilities of each of the fitted `rows`, in a fit to all the others.

        Only the row's own group changes, and by a matrix of rank one.
        """
        distances, determinants = self.distances(rows), self.log_determinants
        deviances = distances + determinants[:, None]
        for group, own in enumerate(members(rows)):
            divisor, growth = len(own) - unbiased, len(own) / (len(own) - 1)
            length, shrink = distances[group, own], 1 - 1 / divisor
            slack = np.maximum(1 - growth * length / divisor, LEAST_SLACK)
            found = growth**2 * shrink * length / slack + np.log(slack) + determinants[group]
            found -= self.means.shape[1] * np.log(shrink)
            for row in np.flatnonzero(slack == LEAST_SLACK).tolist():  # about one for each column
                found[row] = _refit_without(as_one_group(rows.take(own)), row, divisor - 1)
            deviances[group, own] = found
        return bayes(deviances / -2, prior).T


def _refit_without(rows: Rows, position: int, divisor: int) -> float:
    """A row's squared distance to the rest of its group, plus their log determinant.

    If they lie in a plane that it is out of, its density is 0.
    """
    others = rows.take(np.delete(np.arange(rows.count), position))
    stats = group_statistics(others)
    matrix = sphere(others, stats, divisor, TOLERANCE).matrix
    if matrix.shape[1] < len(matrix):
        return np.inf
    gap = rows.block(slice(position, position + 1)).numbers - stats.origins - stats.shifts
    return float(np.square(gap @ matrix).sum() - 2 * np.linalg.slogdet(matrix).logabsdet)
