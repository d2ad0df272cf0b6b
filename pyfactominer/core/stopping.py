"""Rules that choose a number of axes from falling eigenvalues."""

import numpy as np

from pyfactominer.core.types import Floats, Mask

_ROUNDING = 1e-10  # of the first eigenvalue: a smaller difference is none


def count_leading(passes: Mask) -> int:
    """How many axes pass before the first that fails."""
    return int(np.append(passes, False).argmin())


def to_reach(percent: Floats, threshold: float) -> int | None:
    """The fewest axes whose percentages add up to `threshold`, if any do."""
    short = count_leading(percent.cumsum() < threshold * (1 - _ROUNDING))
    return short + 1 if short < len(percent) else None


def above(eigenvalues: Floats, level: float) -> int:
    """How many eigenvalues are above `level`."""
    return count_leading(eigenvalues > level + _ROUNDING * eigenvalues[0])


def elbow(eigenvalues: Floats) -> int | None:
    """The number of the first negative second difference, if there is one."""
    convex = np.diff(eigenvalues, 2) >= -_ROUNDING * eigenvalues[0]
    return None if convex.all() else count_leading(convex) + 1
