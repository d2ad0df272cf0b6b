"""The values that a formula computes with, and R's conversions between them.

A column of the table is its Series. Computed numbers are a float array (2-D from `poly`), truths
a BooleanArray and categories a Categorical. Constants are Python's, and `c(...)` is a list.
"""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats
from pyfactominer.tables.levels import factor, is_numeric, level_names
from pyfactominer.tables.measurements import why_not_numeric
from pyfactominer.tables.messages import quoted, suggest_name


def is_logical(value: Any) -> bool:
    """Whether `value` holds truths."""
    dtype = getattr(value, "dtype", None)
    if dtype == np.dtype(object):
        return pd.api.types.infer_dtype(value) == "boolean"
    return isinstance(value, bool) or getattr(dtype, "kind", "") == "b"


def is_quantity(value: Any) -> bool:
    """Whether `value` holds numbers."""
    return isinstance(value, float) or is_numeric(getattr(value, "dtype", None))


def is_text(value: Any) -> bool:
    """Whether `value` holds text that was not declared as categories."""
    dtype = getattr(value, "dtype", None)
    return getattr(dtype, "kind", "") in ("O", "U") and not isinstance(dtype, pd.CategoricalDtype)


def numbers(value: Any) -> Floats:
    """`value` for arithmetic, where truths count as 0 and 1."""
    if isinstance(value, list):
        raise ValueError("c(...) can only follow %in%, or give levels or labels")
    if not (is_quantity(value) or is_logical(value)):
        named = isinstance(value, pd.Series)
        raise ValueError(why_not_numeric(value) if named else "it needs numbers, not categories")
    if hasattr(value, "to_numpy"):
        return value.to_numpy(dtype=float, na_value=np.nan)
    return np.asarray(value, dtype=float)


def truths(holds: Any, missing: Any) -> Any:
    """Truths that are unknown where `missing`."""
    if np.ndim(holds) != 1:
        raise ValueError("a condition must be on one column")
    return pd.arrays.BooleanArray(holds, np.broadcast_to(missing, len(holds)).copy())


def logical(value: Any) -> Any:
    """`value` for logic, where any number but 0 is true."""
    values = numbers(value)
    return truths(values != 0, np.isnan(values)) if values.ndim else bool(values)


def categories(value: Any) -> "pd.Categorical[Any]":
    """`value` as R's factor, with any unused levels that it declares."""
    if np.ndim(value) != 1 or isinstance(value, list):
        raise ValueError("it needs one column")
    return factor(pd.Series(value, copy=False), keep_unused=True)


def texts(value: Any) -> Any:
    """`value` as R's text, for comparisons. Gaps are None."""
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if np.ndim(value) == 0:
        return level_names([value])[0]
    values = categories(value)
    return np.array([*level_names(values.categories), None], dtype=object)[values.codes]


def recoded(value: Any, dtype: pd.CategoricalDtype, name: str) -> "pd.Categorical[Any]":
    """`value` with the levels of `dtype`, matched by name."""
    values = factor(pd.Series(value, copy=False))
    found, known = ([*map(texts, side.categories)] for side in (values, dtype))
    place = {level: position for position, level in enumerate(known)}
    for level in found:
        if level not in place:
            raise ValueError(
                f"{quoted(name)} has the level {level!r}, which the fit has not seen. "
                + suggest_name(level, known)
            )
    codes = np.array([*map(place.get, found), -1])[values.codes]
    return pd.Categorical.from_codes(codes, dtype=dtype)
