"""Sort the rows of a matrix, and find those that are equal."""

import numpy as np

from pyfactominer.core.types import Floats, Ints


def equal_rows(points: Floats) -> tuple[Ints, Ints]:
    """The order of the rows, by each column in turn, and for each row the first that equals it.

    >>> [part.tolist() for part in equal_rows(np.array([[2.0, 1], [0, 5], [2, 1], [2, 0]]))]
    [[1, 3, 0, 2], [0, 1, 0, 3]]
    """
    order, first = points[:, 0].argsort(), np.arange(len(points))
    level = np.diff(points[order, 0]) == 0
    places = np.flatnonzero(np.append(level, False) | np.append(False, level))
    if len(places):  # only the rows that the first column leaves tied need the others
        tied = np.sort(order[places])
        order[places] = tied = tied[np.lexsort(points[tied].T[::-1])]
        new = np.append(True, (points[tied[1:]] != points[tied[:-1]]).any(axis=1))
        first[tied] = tied[new][new.cumsum() - 1]
    return order, first


def distinct_rows(points: Floats) -> Ints:
    """The position of the first of each set of equal rows, in order."""
    return np.flatnonzero(equal_rows(points)[1] == np.arange(len(points)))
