"""Groups as Student laws that share one scale matrix, fitted by reweighting their rows."""

from dataclasses import dataclass, replace

import numpy as np

from pyfactominer.core.discriminant import Sphere, sphere, squared_lengths
from pyfactominer.core.groups import GroupStatistics, group_statistics
from pyfactominer.core.rows import Rows

_SETTLED = 0.01  # MASS stops once no weight moves by this much
_MOST_STEPS = 500


@dataclass(frozen=True)
class StudentFit:
    """The rows with their last weights, their statistics, and the divisor that gives the scale."""

    rows: Rows
    stats: GroupStatistics
    divisor: float


def student_fit(
    rows: Rows, stats: GroupStatistics, within: Sphere, nu: float, tol: float
) -> StudentFit:
    """The EM steps toward the maximum likelihood, from the `stats` and the sphere of plain `rows`.

    A row at a squared distance d from its group's centre weighs nu / (nu + d).
    """
    rank, weights = within.matrix.shape[1], np.ones(rows.count)
    divisor = rows.count * nu / (nu + rank)
    for _ in range(_MOST_STEPS):
        lengths = squared_lengths(rows, stats, within.matrix) * (divisor / within.divisor)
        before, weights = weights, nu / (nu + lengths)
        rows = replace(rows, weights=weights)
        stats = group_statistics(rows)
        within = sphere(rows, stats, divisor, tol)
        if within.matrix.shape[1] < rank:
            break
        if np.abs(weights - before).max() < _SETTLED:
            return StudentFit(rows, stats, divisor)
    raise ValueError(
        "method='t' finds no fit, as nearly all the rows share a value or lie in a plane. "
        "Raise nu, or use method='moment'."
    )
