"""Orders and thresholds that don't depend on rounding, which differs between machines."""

from typing import Any

import numpy as np

from pyfactominer.core.types import Floats, Ints, Mask

_TIE = 1e-9  # values this near, relative to their size, are equal
_NOISE = 1e-13  # and so are those this near, relative to the largest of all


def ranks(values: Floats) -> Ints:
    """Each value's rank from 0, rising. Values equal but for rounding share one. NaN is last.

    >>> ranks(np.array([0.1 + 0.2, np.nan, 0.3, -1e-17, 0.0])).tolist()
    [1, 2, 1, 0, 0]
    """
    order = np.argsort(values)
    ordered = values[order]
    sizes = np.where(np.isfinite(ordered), np.abs(ordered), 0)
    reach = ordered + _TIE * sizes + _NOISE * sizes.max(initial=0)
    rises = ~(ordered[1:] <= reach[:-1]) & ~np.isnan(ordered[:-1])
    found = np.zeros(len(values), dtype=np.intp)
    found[order[1:]] = np.cumsum(rises)
    return found


def rising(values: Floats) -> Ints:
    """The positions of the values, least first. Those of one rank keep their order."""
    return np.argsort(ranks(values), kind="stable")


def falling(values: Floats) -> Ints:
    """The positions of the values, largest first. Those of one rank keep their order."""
    return rising(-values)


def first_largest(table: Floats) -> Ints:
    """For each row, the first column that holds its largest value, but for rounding."""
    return np.argmax(~exceeds(table.max(axis=1, keepdims=True), table), axis=1)


def exceeds(values: Any, limit: Any) -> Mask:
    """Whether each value is above `limit` by more than rounding. NaN is above nothing."""
    return np.asarray(values > limit + _TIE * np.abs(limit))
