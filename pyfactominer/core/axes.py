"""The one analysis under PCA and its kin: the principal axes of weighted rows in a metric."""

from dataclasses import dataclass, replace

import numpy as np

from pyfactominer.core import spectrum
from pyfactominer.core.moments import Moments, moments, ratio
from pyfactominer.core.rows import RowBlock, Rows
from pyfactominer.core.types import Floats


@dataclass(frozen=True)
class Metric:
    """How a method sees each column: less `centre`, divided by `scale`, with a weight."""

    centre: Floats
    scale: Floats
    weights: Floats

    @property
    def stretch(self) -> Floats:
        """What a centred column is multiplied by for distances to be Euclidean."""
        return np.sqrt(self.weights) / self.scale

    def loadings(self, vectors: Floats) -> Floats:
        """What centred rows are multiplied by to be placed on the axes `vectors`, R's V."""
        return vectors * (self.weights / self.scale)[:, None]


@dataclass(frozen=True)
class Axes:
    """Every singular value, and the kept vectors: R's `vs` and `V`, with V' diag(weights) V = I."""

    metric: Metric
    values: Floats
    vectors: Floats

    @classmethod
    def of(cls, found: spectrum.Spectrum, metric: Metric, wanted: int, rank: int) -> "Axes":
        """From the spectrum of the table made Euclidean. A column of weight 0 gets 0."""
        vectors = ratio(
            spectrum.canonical_vectors(found, wanted), np.sqrt(metric.weights)[:, None], 0.0
        )
        return cls(metric, found.values[:rank], vectors)

    @property
    def kept(self) -> Floats:
        """The singular values of the kept axes."""
        return self.values[: self.vectors.shape[1]]

    @property
    def loadings(self) -> Floats:
        """What centred rows are multiplied by to give their coordinates."""
        return self.metric.loadings(self.vectors)

    @property
    def column_coord(self) -> Floats:
        """The coordinates of the columns."""
        return self.vectors * self.kept

    @property
    def column_contrib(self) -> Floats:
        """The share of each axis's inertia that each column brings, in percent."""
        return 100 * self.metric.weights[:, None] * self.vectors**2

    def signed_by_first_row(self, rows: Rows) -> "Axes":
        """With R's sign for the only axis of a table of profiles: its first row is negative.

        Rows of weight 0 don't count. If that row is at the centre, the first column is negative.
        Two rows keep the sign that all other axes have.
        """
        if rows.weighing < 3:
            return self
        at = 0 if rows.weights is None else int(np.argmax(rows.weights > 0))
        first = (rows.block(slice(at, at + 1)).dense()[0] - self.metric.centre) @ self.loadings
        sides = np.append(first, self.column_coord[:, 0])
        side = sides[np.argmax(np.abs(sides) > 1e-9 * self.values[0])]
        return replace(self, vectors=-self.vectors) if side > 0 else self


def moments_for_axes(rows: Rows) -> Moments:
    """The moments that `principal_axes` needs: the whole matrix only if the table is tall."""
    tall = rows.count >= rows.width and not spectrum.is_small(rows.count, rows.width)
    return moments(rows, full=tall)


def principal_axes(rows: Rows, stats: Moments, metric: Metric, ncp: int, rank: int) -> Axes:
    """The first `ncp` axes of `rows`, whose moments are `stats`, among `rank` possible ones."""
    wanted, stretch = min(ncp, rank), metric.stretch

    def euclidean(block: RowBlock) -> Floats:
        table = block.dense()
        table -= metric.centre
        table *= stretch / np.sqrt(stats.weight)
        if block.weights is not None:
            table *= np.sqrt(block.weights)[:, None]
        return table

    if stats.products.ndim == 2:
        cross = stats.about(metric.centre)
        cross *= stretch
        cross *= stretch[:, None]
        found = spectrum.of_cross(cross, wanted, lambda: map(euclidean, rows.dense_blocks()))
    else:
        found = spectrum.of_table(euclidean(rows.whole()), wanted)
    return Axes.of(found, metric, wanted, rank)
