"""Normal-theory ellipses around groups of points in a plane."""

import numpy as np

from pyfactominer.core.types import Floats, Ints


def group_spreads(
    xy: Floats, codes: Ints, groups: int, counts: Floats, *, of_means: bool
) -> tuple[Floats, Floats]:
    """Each group's centre, and its (variance of x, variance of y, covariance).

    A row stands for `counts` observations, and a code of -1 for no group. The divisor is the
    group's count less one. A single observation has no spread, and an empty group no centre.
    """
    known = codes >= 0
    xy, codes, counts = xy[known], codes[known], counts[known]

    def totals(*columns: Floats) -> Floats:
        return np.column_stack([np.bincount(codes, counts * one, groups) for one in columns])

    sizes = totals(np.ones(len(xy)))
    centres = totals(*xy.T) / np.where(sizes > 0, sizes, np.nan)
    x, y = (xy - np.nan_to_num(centres)[codes]).T
    divisor = (sizes - 1) * (sizes if of_means else 1)
    return centres, totals(x * x, y * y, x * y) / np.where(sizes > 1 + 1e-9, divisor, np.inf)


def outlines(centres: Floats, spreads: Floats, level: float, points: int) -> Floats:
    """The contours that hold `level` of each normal law, as groups by points by 2.

    x and y are cosines of one angle, out of phase by the arc cosine of their correlation.
    """
    scales = np.sqrt(spreads[:, :2])
    product = scales.prod(axis=1)
    correlation = np.clip(spreads[:, 2] / np.where(product > 0, product, np.inf), -1, 1)
    phases = np.arccos(correlation)[:, None] * [0.5, -0.5]
    angles = np.linspace(0, 2 * np.pi, points)[None, :, None] + phases[:, None, :]
    radius = np.sqrt(-2 * np.log1p(-level))  # the chi-squared quantile, on 2 degrees of freedom
    return centres[:, None, :] + radius * scales[:, None, :] * np.cos(angles)
