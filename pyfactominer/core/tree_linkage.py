"""Agglomeration from all the distances, by Lance and Williams's formulas.

scipy's `linkage` takes no weights, and settles ties otherwise than R, which changes the tree of
rounded data such as iris. Here the first of the closest pairs, in the order of the rows, wins.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from pyfactominer.core.tree import Joins
from pyfactominer.core.types import Floats

# From the distances a and b of two clusters to the others, their own distance, their weights,
# and the others' weights: the distance of their union to the others.
UPDATES: dict[str, Callable[[Floats, Floats, float, float, float, Floats], Floats]] = {
    "ward": lambda a, b, ab, wa, wb, w: ((wa + w) * a + (wb + w) * b - w * ab) / (wa + wb + w),
    "single": lambda a, b, ab, wa, wb, w: np.minimum(a, b),
    "complete": lambda a, b, ab, wa, wb, w: np.maximum(a, b),
    "average": lambda a, b, ab, wa, wb, w: (wa * a + wb * b) / (wa + wb),
    "mcquitty": lambda a, b, ab, wa, wb, w: (a + b) / 2,
    "median": lambda a, b, ab, wa, wb, w: (a + b - ab / 2) / 2,
    "centroid": lambda a, b, ab, wa, wb, w: (
        (wa * a + wb * b - wa * wb * ab / (wa + wb)) / (wa + wb)
    ),
}


def row_starts(count: int) -> Any:
    """In a condensed vector, the distance of rows i < j is at `row_starts(count)[i] + j`."""
    rows = np.arange(count)
    return rows * (2 * count - rows - 3) // 2 - 1


def agglomerate(
    distances: Floats,
    weights: Floats,
    method: str,
    advance: Callable[[int], object] = lambda steps: None,
) -> Joins:
    """Join the two closest clusters until one is left. `distances`, condensed, is overwritten.

    >>> agglomerate(np.array([3.0, 4.0, 1.0]), np.ones(3), "complete").heights.tolist()
    [1.0, 4.0]
    """
    count, update, weights = len(weights), UPDATES[method], weights.astype(float)
    starts, live = row_starts(count), np.arange(count)
    partner, gap = np.full(count, -1), np.full(count, np.inf)  # the nearest among later rows

    def look(row: int) -> None:
        later = distances[starts[row] + row + 1 : starts[row] + count]
        at = later.argmin()
        partner[row], gap[row] = row + 1 + at, later[at]

    for row in range(count - 1):
        look(row)
    pairs, heights = np.empty((count - 1, 2), dtype=np.intp), np.empty(count - 1)
    for step in range(count - 1):
        a = int(gap.argmin())
        b = int(partner[a])
        pairs[step], heights[step] = (a, b), gap[a]
        others = live[(live != a) & (live != b)]
        to_a, to_b = (
            np.where(others < one, starts[others] + one, starts[one] + others) for one in (a, b)
        )
        union = update(
            distances[to_a], distances[to_b], gap[a], weights[a], weights[b], weights[others]
        )
        distances[to_a] = union
        distances[to_b] = distances[starts[a] + b] = gap[b] = np.inf
        weights[a] += weights[b]
        live = live[live != b]
        closer = (others < a) & (union < gap[others])
        partner[others[closer]], gap[others[closer]] = a, union[closer]
        for row in live[(partner[live] == a) | (partner[live] == b)]:
            look(row)
        advance(1)
    return Joins(pairs, heights)
