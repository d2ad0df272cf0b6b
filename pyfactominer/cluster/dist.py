"""Distances between rows, as R's `dist`."""

import dataclasses
import math
import operator
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import scipy

from pyfactominer.core.cluster.tree import METRICS, all_distances, row_starts
from pyfactominer.core.types import Floats
from pyfactominer.results.printout import Printable, Printout
from pyfactominer.results.recipe import as_in_r
from pyfactominer.tables.frame import as_columns, dtype_kinds, numeric_mask
from pyfactominer.tables.measurements import why_not_numeric
from pyfactominer.tables.messages import (
    check_abbreviated_option,
    check_flag,
    check_positive,
    quoted,
)
from pyfactominer.text.tree import dist_printout

MOST_ROWS = 20_000  # whose distances take 1.5 GiB
_MOST_PRINTED = 300
_MEND = (
    "hclust(dist(x), 'ward.D2') and HCPC need none of them. For another linkage or distance, "
    "use HCPC with kk, such as kk=100, which first reduces the rows by k-means."
)


def require_room(rows: int, mend: str = _MEND) -> None:
    """Refuse a table whose distances would fill the memory."""
    if rows > MOST_ROWS:
        raise ValueError(
            f"This needs all the distances between {rows:,} rows, {rows**2 * 4 / 2**30:,.1f} GiB, "
            f"and the limit is {MOST_ROWS:,} rows. {mend}"
        )


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Dist(Printable):
    """The distances between `size` rows, worked out only when they are needed.

    `to_numpy()` is R's condensed vector and `to_frame()` its `as.matrix`. `d**2`, `d * 2` and
    `d / 2` are distances too.
    """

    size: int
    labels: "pd.Index[Any] | None" = None
    method: str | None = None
    p: float = 2
    diag: bool = False
    upper: bool = False
    _points: Floats | None = None
    _values: Floats | None = None

    def to_numpy(self) -> Floats:
        """A new vector of the distances from the first row to the later ones, then the second..."""
        if self._values is not None:
            return self._values.copy()
        require_room(self.size)
        return all_distances(np.asarray(self._points), str(self.method), self.p)

    def to_frame(self) -> pd.DataFrame:
        """The square table of the distances."""
        square = scipy.spatial.distance.squareform(self.to_numpy())
        return pd.DataFrame(square, self.labels, self.labels, copy=False)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.asarray(self.to_numpy(), dtype)

    def _changed(self, change: Callable[[Floats, Any], Floats], number: Any) -> "Dist":
        if not isinstance(number, Real):
            raise TypeError(f"Distances combine with a number, not with a {type(number).__name__}.")
        return dataclasses.replace(self, _points=None, _values=change(self.to_numpy(), number))

    def __pow__(self, power: float) -> "Dist":
        return self._changed(operator.ipow, power)

    def __mul__(self, factor: float) -> "Dist":
        return self._changed(operator.imul, factor)

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> "Dist":
        return self._changed(operator.itruediv, divisor)

    def _printout(self) -> Printout:
        return dist_printout(self, self.size <= _MOST_PRINTED)


@as_in_r("stats")
def dist(
    x: Any, method: str = "euclidean", diag: bool = False, upper: bool = False, p: float = 2
) -> Dist:
    """The distances between the rows of `x`, as R's `dist`.

    Parameters
    ----------
    x
        A numeric table, or a vector. A gap leaves its column out of that row's distances.
    method, p
        "euclidean", "maximum", "manhattan", "canberra", "binary", or "minkowski" with power `p`.
    diag, upper
        Whether the diagonal and the upper triangle are printed.

    Examples
    --------
    >>> dist(pd.DataFrame({"x": [0, 3, 6], "y": [0, 4, 8]}, index=["a", "b", "c"])).to_frame()
          a    b     c
    a   0.0  5.0  10.0
    b   5.0  0.0   5.0
    c  10.0  5.0   0.0
    """
    frame, method = as_columns(x, "x"), check_abbreviated_option("method", method, METRICS)
    check_positive("p", p)
    for position in np.flatnonzero(~numeric_mask(frame) & (dtype_kinds(frame) != "b"))[:1]:
        raise ValueError(
            f"In x, {why_not_numeric(frame.iloc[:, int(position)])}. Drop or correct it."
        )
    points = np.array(frame.to_numpy(dtype=float, na_value=np.nan), order="C")
    for row, column in np.argwhere(np.isinf(points))[:1]:
        cell = f"row {quoted(frame.index[row])}, column {quoted(frame.columns[column])}"
        raise ValueError(f"x is infinite in {cell}. Correct it.")
    labels = frame.index if isinstance(x, pd.DataFrame | pd.Series) else None
    return Dist(
        len(points), labels, method, p, check_flag("diag", diag), check_flag("upper", upper), points
    )


def as_dist(d: Any) -> Dist:
    """The result of `dist`, a condensed vector or a square table of distances, as a `Dist`."""
    if isinstance(d, Dist):
        return d
    mend = "For the distances between the rows of a table x, pass dist(x)."
    try:
        values = np.asarray(d, dtype=float)
    except (TypeError, ValueError):
        raise TypeError(f"d must hold distances, which are numbers. {mend}") from None
    if values.ndim == 1:
        size = (1 + math.isqrt(1 + 8 * len(values))) // 2
        if size * (size - 1) != 2 * len(values):
            raise ValueError(f"d has {len(values):,} values, not one per pair of rows. {mend}")
        return Dist(size, _values=values)
    if values.ndim != 2 or values.shape[0] != values.shape[1] or values.diagonal().any():
        raise ValueError(f"d must be square, with 0 on its diagonal. {mend}")
    lower, upper = (scipy.spatial.distance.squareform(v, checks=False) for v in (values.T, values))
    if np.nan_to_num(upper).any() and not np.allclose(lower, upper, 1e-6, 0, equal_nan=True):
        raise ValueError(f"d must be symmetric, or empty above its diagonal. {mend}")
    return Dist(len(values), d.index if isinstance(d, pd.DataFrame) else None, _values=lower)


def finite_distances(d: Dist) -> Floats:
    """A condensed vector that can be clustered, and overwritten."""
    values = d.to_numpy()
    if not np.isfinite([values.min(), values.max()]).all():
        at, starts = int(np.argmin(np.isfinite(values))), row_starts(d.size)
        first = int(np.searchsorted(starts + np.arange(d.size), at)) - 1
        labels = pd.RangeIndex(d.size) if d.labels is None else d.labels
        raise ValueError(
            f"The distance between rows {quoted(labels[first])} and "
            f"{quoted(labels[at - starts[first]])} is missing or infinite. Fill their gaps, "
            "or drop one of them."
        )
    return values
