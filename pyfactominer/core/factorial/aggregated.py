"""The arithmetic of a table of counts aggregated over variables that describe its rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pyfactominer.core.factorial.profiles import Counts, row_totals
from pyfactominer.core.moments import ratio
from pyfactominer.core.random import RRandom
from pyfactominer.core.types import Floats

_COLLINEAR = 1e-10  # an eigenvalue of a correlation matrix, as a share of the largest
_LEAST_CHANCE = 0.01  # that a sample has every column, for samples to be drawn until one does


def _pseudo_inverse(covariance: Floats) -> Floats:
    """Moore and Penrose's, with the rank judged on the correlations so that units don't matter."""
    scale = np.sqrt(covariance.diagonal())
    scale = np.where(scale > 0, scale, 1)
    values, vectors = np.linalg.eigh(covariance / np.outer(scale, scale))
    kept, vectors = values > _COLLINEAR * values[-1], vectors / scale[:, None]
    null = np.linalg.qr(vectors[:, ~kept])[0]
    span = vectors[:, kept] - null @ (null.T @ vectors[:, kept])
    return span / values[kept] @ span.T


@dataclass(frozen=True, eq=False)
class Aggregate:
    """Counts, with the `variables` of their rows and those variables' standardised `components`."""

    counts: Counts
    variables: Floats
    components: Floats
    scaled: bool

    def means(self, times: Floats) -> tuple[Floats, Floats, Floats]:
        """With each row taken so many `times`: the columns' shares, and two tables by column.

        The first is the mean of the components over the column's occurrences. The second is that
        of the centred variables, freed of their correlations. A column never seen has 0 in both.
        """
        weights, sums = times * row_totals(self.counts), times @ self.counts
        shares = weights / weights.sum()
        centred = self.variables - self.variables[times.argmax()]  # exact for a constant column
        centred -= shares @ centred
        if self.scaled:
            centred = ratio(centred, np.sqrt(shares @ centred**2), 0.0)
        profiles, means = (
            ratio(self.counts.T @ (part * times[:, None]), sums[:, None], 0.0)
            for part in (self.components, centred)
        )
        return sums / sums.sum(), profiles, means @ _pseudo_inverse((centred.T * shares) @ centred)

    def resampled(self, samples: int, draws: RRandom) -> Iterator[tuple[Floats, Floats, Floats]]:
        """The `means` of rows drawn with replacement.

        A sample that lacks a column is drawn again, unless nearly every sample would lack one.
        """
        rows = self.counts.shape[0]
        holders = row_totals((self.counts > 0).T.astype(float))
        insist = np.prod(1 - (1 - holders / rows) ** rows) >= _LEAST_CHANCE
        while samples:
            times = np.bincount(draws.sample(rows, rows, True), minlength=rows).astype(float)
            if not insist or (times @ self.counts).all():
                samples -= 1
                yield self.means(times)
