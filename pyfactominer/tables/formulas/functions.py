"""The R functions that a formula may call. Each gets its own memory, then R's arguments."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats
from pyfactominer.tables.formulas.polynomials import orthonormal
from pyfactominer.tables.formulas.values import (
    categories,
    is_logical,
    is_text,
    numbers,
    recoded,
    texts,
    truths,
)
from pyfactominer.tables.levels import level_names
from pyfactominer.tables.messages import check_flag, check_integer, listed, suggest_name

HIGHEST_DEGREE = 25
Memory = dict[str, Any]  # what one call learns from the fitted rows, and applies to new ones

_ELEMENTWISE: dict[str, Any] = {
    "abs": np.abs, "acos": np.arccos, "asin": np.arcsin, "asinh": np.arcsinh, "atan": np.arctan,
    "ceiling": np.ceil, "cos": np.cos, "exp": np.exp, "expm1": np.expm1, "floor": np.floor,
    "log10": np.log10, "log1p": np.log1p, "log2": np.log2, "sign": np.sign, "sin": np.sin,
    "sqrt": np.sqrt, "tan": np.tan, "tanh": np.tanh, "trunc": np.trunc,
}  # fmt: skip
_STATISTICS: dict[str, Any] = {
    "max": np.max, "mean": np.mean, "median": np.median, "min": np.min,
    "sd": partial(np.std, ddof=1),
}  # fmt: skip


def _known(value: Any) -> Floats:
    values = numbers(value)
    if values.ndim != 1 or np.count_nonzero(finite := np.isfinite(values)) < 2:
        raise ValueError("it needs one column with at least two finite values")
    return values[finite]


def as_list(value: Any) -> list[Any]:
    """The items of `c(...)`, or a lone value."""
    return value if isinstance(value, list) else [value]


def _statistic(compute: Callable[[Floats], Any], memory: Memory, /, x: Any) -> float:
    if not memory:
        memory["value"] = float(compute(_known(x)))
    return memory["value"]


def _scale(memory: Memory, /, x: Any, center: Any = True, scale: Any = True) -> Floats:
    if not memory:
        known = _known(x)
        shift = known.mean() * center if isinstance(center, bool) else float(center)
        spread = np.linalg.norm(known - shift) / np.sqrt(len(known) - 1)
        memory.update(shift=shift, unit=spread**scale if isinstance(scale, bool) else float(scale))
        if memory["unit"] == 0:
            raise ValueError("it would divide by 0")
    return (numbers(x) - memory["shift"]) / memory["unit"]


def _poly(memory: Memory, /, x: Any, degree: Any = 1, *, raw: Any = False) -> Floats:
    if np.ndim(degree) or (degree := check_integer("degree", degree)) > HIGHEST_DEGREE:
        raise ValueError(f"it takes one column, then a degree of at most {HIGHEST_DEGREE}")
    if check_flag("raw", raw):
        return np.vander(numbers(x), degree + 1, increasing=True)[:, 1:]
    if not memory:
        if len(np.unique(known := _known(x))) <= degree:
            raise ValueError(f"it needs more than {degree} distinct values")
        memory["polynomials"], _ = orthonormal(known, degree)
    return memory["polynomials"].at(numbers(x))


def _as_factor(memory: Memory, /, x: Any) -> Any:
    if memory:
        return recoded(x, memory["levels"], getattr(x, "name", None) or "its argument")
    memory["levels"] = (values := categories(x)).dtype
    return values


def _factor(
    memory: Memory, /, x: Any, levels: Any = None, labels: Any = None, ordered: Any = None
) -> Any:
    if levels is None:
        values = _as_factor(memory, x if memory else categories(x).remove_unused_categories())
    else:
        values = categories(x)
        values = values.rename_categories(texts)
        values = values.set_categories([texts(level) for level in as_list(levels)])
    if labels is not None:
        if len(as_list(labels)) != len(values.categories):
            raise ValueError(f"there must be a label for each of {listed(values.categories)}")
        values = values.rename_categories([texts(label) for label in as_list(labels)])
    if ordered is None:
        return values
    return values.as_ordered() if check_flag("ordered", ordered) else values.as_unordered()


def _relevel(memory: Memory, /, x: Any, ref: Any) -> Any:
    values = _as_factor(memory, x)
    names = level_names(values.categories)
    if not isinstance(ref, str):
        order = check_integer("ref", ref) - 1
        ref = names[order] if order < len(names) else ref
    if ref not in names:
        raise ValueError(f"there is no level {ref!r}. {suggest_name(ref, names)}")
    first = values.categories[names.index(ref)]
    return values.reorder_categories([first, *values.categories.drop(first)])


def as_numeric(_: Memory, /, x: Any) -> Floats:
    """A factor's level numbers, from 1, or the numbers that text spells."""
    if isinstance(getattr(x, "dtype", None), pd.CategoricalDtype):
        codes = categories(x).codes
        return np.where(codes < 0, np.nan, codes + 1.0)
    return numbers(x if is_logical(x) or not is_text(x) else pd.to_numeric(x))


def _ifelse(_: Memory, /, test: Any, yes: Any, no: Any) -> Any:
    holds = numbers(test)
    if isinstance(yes, str) or isinstance(no, str):
        return np.where(np.isnan(holds), np.array(None), np.where(holds, texts(yes), texts(no)))
    return np.where(np.isnan(holds), np.nan, np.where(holds, numbers(yes), numbers(no)))


def _elementwise(compute: Callable[[Floats], Floats], _: Memory, /, x: Any) -> Floats:
    return compute(numbers(x))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: partial(_elementwise, compute) for name, compute in _ELEMENTWISE.items()},
    **{name: partial(_statistic, compute) for name, compute in _STATISTICS.items()},
    "I": lambda _, /, x: x,
    "as.factor": _as_factor,
    "as.numeric": as_numeric,
    "c": lambda _, /, *items: [single(item) for item in items],
    "factor": _factor,
    "ifelse": _ifelse,
    "is.na": lambda _, /, x: truths(np.asarray(pd.isna(x)), False),
    "log": lambda _, /, x, base=math.e: np.log(numbers(x)) / np.log(numbers(base)),
    "ordered": partial(_factor, ordered=True),
    "pmax": lambda _, /, x, y: np.maximum(numbers(x), numbers(y)),
    "pmin": lambda _, /, x, y: np.minimum(numbers(x), numbers(y)),
    "poly": _poly,
    "relevel": _relevel,
    "scale": _scale,
}


def single(item: Any) -> Any:
    """`item`, which must not be a column."""
    if np.ndim(item):
        raise ValueError("c(...) takes single values")
    return item
