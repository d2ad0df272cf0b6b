"""The orthogonal rotation that ties each variable to as few axes as it can.

The angle of a plane is the closed form of Chavent, Kuentz and Saracco (2009). With numeric
variables the criterion is Kaiser's varimax, and with mixed ones Kiers's PCAMIX.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pyfactominer.core.types import Floats, Ints

MOST_SWEEPS = 5000
_FLAT = 1e-11  # a swing of the criterion under this share of its terms is rounding noise
_LEVEL = 1e-14  # and so is a slope under this share
_TIE = 1e-9


@dataclass(frozen=True)
class Loadings:
    """How the variables go with standardised, uncorrelated scores. A column for each axis.

    values: a row for a numeric variable, its correlations. For a factor, a row for each level:
        its mean scores, times the root of its share of the rows.
    sizes, weights: for each variable, its number of rows in `values`, and its weight.
    """

    values: Floats
    sizes: Ints
    weights: Floats

    def _by_variable(self, values: Floats) -> Floats:
        return np.add.reduceat(values, np.cumsum(self.sizes) - self.sizes)

    def _mean(self, values: Floats) -> Floats:
        return self.weights @ values / self.weights.sum()

    def turned(self, rotation: Floats) -> "Loadings":
        """The loadings on the scores `scores @ rotation`."""
        return replace(self, values=self.values @ rotation)

    def links(self) -> Floats:
        """The correlation ratio, or squared correlation, of each variable with each axis."""
        return self._by_variable(self.values**2)

    def criterion(self) -> float:
        """The variance of the links across the variables, summed over the axes."""
        links = self.links()
        return float(self._mean((links - self._mean(links)) ** 2).sum())

    def slopes(self, first: Ints, second: Ints) -> tuple[Floats, Floats]:
        """The paper's b and c for each plane (first, second), exactly 0 where they are noise.

        When a plane turns by t, the criterion's derivative is 2 (b cos 4t + c sin 4t). The
        paper's sums over pairs of levels factor into a covariance and two variances.
        """
        x, y = self.values[:, first], self.values[:, second]
        on_x, on_y = self._by_variable(x * x), self._by_variable(y * y)
        gap, cross = on_x - on_y, self._by_variable(2 * x * y)
        gap -= self._mean(gap)
        cross -= self._mean(cross)
        b, c = self._mean(gap * cross), self._mean(cross**2 - gap**2) / 2
        size = self._mean((on_x + on_y) ** 2)
        flat = np.hypot(b, c) <= _FLAT * size
        return np.where(flat | (np.abs(b) <= _LEVEL * size), 0.0, b), np.where(flat, 0.0, c)


def best_angle(b: Floats, c: Floats) -> Floats:
    """The root of the derivative that is the maximum, in (-pi/4, pi/4]. 0 if all angles tie.

    The other root, the minimum, is pi/4 away, and both come back every pi/2.

    >>> float(best_angle(np.array(-0.01243507), np.array(-0.002497926)).round(6))
    -0.343139
    """
    angle = np.arctan2(b, -c) / 4
    angle = np.where(angle < _TIE - np.pi / 4, angle + np.pi / 2, angle)  # one end for both ties
    return np.where((b == 0) & (c == 0), 0.0, angle)


def gain(b: float, c: float, angles: Floats) -> Floats:
    """What the criterion gains when the plane turns by each of `angles`."""
    return (b * np.sin(4 * angles) + c * (1 - np.cos(4 * angles))) / 2


def _rounds(count: int) -> Iterator[tuple[Ints, Ints]]:
    """Every pair of axes once, in rounds of pairs that share no axis, as in a tournament."""
    first, second = np.triu_indices(count, 1)
    round_of = (first + second - 1) % count
    for number in np.unique(round_of):
        yield first[round_of == number], second[round_of == number]


@dataclass(frozen=True)
class Varimax:
    """A rotation. `flat`: no plane's angle matters. `converged`: no plane can gain by turning."""

    rotation: Floats
    flat: bool
    converged: bool


def varimax(loadings: Loadings) -> Varimax:
    """Turn each pair of axes by its best angle, until none moves. A plane takes one step."""
    count = loadings.values.shape[1]
    rounds, rotation = list(_rounds(count)), np.eye(count)
    work, flat = replace(loadings, values=np.array(loadings.values, order="F")), True
    for _ in range(MOST_SWEEPS):
        moved = False
        for first, second in rounds:
            b, c = work.slopes(first, second)
            angle, flat = best_angle(b, c), flat and not (b.any() or c.any())
            if angle.any():
                moved, cos, sin = True, np.cos(angle), np.sin(angle)
                for table in (work.values, rotation):
                    x, y = table[:, first], table[:, second]
                    table[:, first], table[:, second] = x * cos + y * sin, y * cos - x * sin
        if not moved or count == 2:
            return Varimax(rotation, flat, True)
    return Varimax(rotation, flat, False)


def falling(variances: Floats, links: Floats) -> Ints:
    """The order of the axes: by falling variance, then by their link with the first variables."""
    order = np.argsort(-variances, kind="stable")
    ranked = variances[order]
    ranks = np.append(0, np.cumsum(ranked[1:] < ranked[:-1] * (1 - _TIE)))
    if ranks[-1] == len(ranks) - 1:
        return order
    return order[np.lexsort([*-links[::-1, order].round(8), ranks])]
