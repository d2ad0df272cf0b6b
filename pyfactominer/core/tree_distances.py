"""The distances of R's `dist`, between all rows or from rows to one point."""

from typing import Any

import numpy as np
import scipy

from pyfactominer.core.types import Floats

METRICS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
_IN_SCIPY = {"euclidean": "euclidean", "maximum": "chebyshev", "manhattan": "cityblock"}


def distances_to(point: Floats, points: Floats, metric: str, p: float = 2) -> Floats:
    """The distance from each of `points` to `point`.

    A column with a gap, or in Canberra's and the binary distance with two zeros, is left out,
    and a sum is scaled up to make up for it.

    >>> distances_to(np.zeros(2), np.array([[3.0, 4.0], [3.0, np.nan]]), "manhattan").tolist()
    [7.0, 6.0]
    """
    x, y = np.ascontiguousarray(points.T), point[:, None]  # sums go column by column, as R's do
    terms, power = np.abs(x - y), {"euclidean": 2, "minkowski": p}.get(metric, 1)
    with np.errstate(invalid="ignore"):
        if metric == "maximum":
            return np.fmax.reduce(terms)
        if metric == "binary":
            known = ~np.isnan(terms)
            on, apart = (known & ((x != 0) | (y != 0))), known & ((x != 0) != (y != 0))
            return np.where(known.any(axis=0), apart.sum(0) / np.maximum(on.sum(0), 1), np.nan)
        if metric == "canberra":
            terms /= np.abs(x) + np.abs(y)
        share = (~np.isnan(terms)).sum(axis=0) / len(terms)
        return (np.nansum(terms**power, axis=0) / share) ** (1 / power)


def all_distances(points: Floats, metric: str, p: float = 2) -> Floats:
    """The condensed vector: from row 0 to each later row, then from row 1..."""
    if metric in _IN_SCIPY and not np.isnan(points).any():
        name: Any = _IN_SCIPY[metric]
        return scipy.spatial.distance.pdist(points, name)
    found, start = np.empty(len(points) * (len(points) - 1) // 2), 0
    for row in range(1, len(points)):
        later = distances_to(points[row - 1], points[row:], metric, p)
        found[start : start + len(later)] = later
        start += len(later)
    return found
