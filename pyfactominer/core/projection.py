"""Rows on the axes: coordinates and distances, block by block, and what follows from them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pyfactominer.core.axes import Metric
from pyfactominer.core.moments import ratio
from pyfactominer.core.parallel import in_runs
from pyfactominer.core.rows import RowBlock, Rows
from pyfactominer.core.types import Floats


@dataclass(frozen=True)
class Projection:
    """Points on the kept axes, with their squared distances to the centre in the whole space."""

    coord: Floats
    dist2: Floats

    def cos2(self) -> Floats:
        """How well each axis shows each point. NaN for a point at the centre."""
        squares = np.square(self.coord)
        squares *= ratio(np.ones(1), self.dist2)[:, None]
        return squares

    def contrib(self, shares: Floats, values: Floats) -> Floats:
        """The percentage of each axis's inertia that comes from each point, given its share."""
        squares = np.square(self.coord)
        squares *= ratio(np.full(1, 100.0), values**2, 0.0)
        squares *= shares[:, None]
        return squares


def project(rows: Rows, metric: Metric, vectors: Floats) -> Projection:
    """Place `rows` on the axes `vectors`, as R's V, in one pass."""
    split = len(rows.numbers)
    loadings = metric.loadings(vectors)
    spans, shares = metric.stretch**2, metric.centre[split:]
    # A row is the all-zero row of indicators, moved by one step for each level that it has.
    start = np.append(-shares @ loadings[split:], spans[split:] @ shares**2)
    steps = np.column_stack([loadings[split:], spans[split:] * (1 - 2 * shares)])
    placed = np.zeros((len(start), rows.count))

    def place(blocks: Iterator[RowBlock]) -> None:
        for block in blocks:
            if split:
                numbers = block.numbers
                numbers -= metric.centre[:split]
                np.matmul(loadings[:split].T, numbers.T, out=placed[:-1, block.at])
                placed[-1, block.at] = np.square(numbers, out=numbers) @ spans[:split]
            if block.levels:
                placed[:, block.at] += (block.sparse_indicators() @ steps + start).T

    in_runs(place, rows)
    return Projection(placed[:-1].T, np.maximum(placed[-1], 0))
