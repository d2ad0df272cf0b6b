"""Computing a formula's variables, with R's operators and a closed list of its functions.

A column of the table is its Series. Computed numbers are a float array (2-D from `poly`), truths
a BooleanArray and categories a Categorical. Constants are Python's, and `c(...)` is a list.
"""

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats
from pyfactominer.tables.formulas.syntax import Node, formula_error
from pyfactominer.tables.levels import factor, is_numeric, level_names
from pyfactominer.tables.measurements import why_not_numeric
from pyfactominer.tables.messages import check_flag, check_integer, listed, quoted, suggest_name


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


@dataclass(frozen=True)
class Polynomials:
    """Polynomials that are orthonormal over some points, each with a positive leading term.

    Column k of `steps` writes x times polynomial k in terms of polynomials 0 to k + 1.
    """

    centre: float
    constant: float
    steps: Floats

    def at(self, points: Floats) -> Floats:
        """Their values at any points, from degree 1 on."""
        basis = np.full((len(points), len(self.steps)), self.constant, order="F")
        for done, step in enumerate(self.steps.T, start=1):
            raised = (points - self.centre) * basis[:, done - 1]
            basis[:, done] = (raised - basis[:, :done] @ step[:done]) / step[done]
        return basis[:, 1:]


def orthonormal(points: Floats, degree: int) -> tuple[Polynomials, Floats]:
    """The polynomials up to `degree` over `points`, and their values there (Arnoldi's method)."""
    centre, constant = float(points.mean()), len(points) ** -0.5
    basis = np.full((len(points), degree + 1), constant, order="F")
    steps = np.zeros((degree + 1, degree))
    for done in range(1, degree + 1):
        raised = (points - centre) * basis[:, done - 1]
        for _ in range(2):  # the second pass removes what rounding left of the first
            overlap = raised @ basis[:, :done]
            raised -= basis[:, :done] @ overlap
            steps[:done, done - 1] += overlap
        steps[done, done - 1] = np.linalg.norm(raised)
        basis[:, done] = raised / steps[done, done - 1]
    return Polynomials(centre, constant, steps), basis[:, 1:]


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


_CONSTANTS = {"pi": np.pi, "T": True, "F": False, "True": True, "False": False}
_ARITHMETIC: dict[str, Any] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power,
    "%%": np.mod, "%/%": np.floor_divide,
}  # fmt: skip
_COMPARISONS: dict[str, Any] = {
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
    "==": np.equal, "!=": np.not_equal,
}  # fmt: skip


def _compared(left: Any, mark: str, right: Any) -> Any:
    if all(is_quantity(side) or is_logical(side) for side in (left, right)):
        left, right = numbers(left), numbers(right)
    elif mark in ("==", "!="):
        left, right = texts(left), texts(right)
    elif getattr(getattr(left, "dtype", None), "ordered", False):
        place = np.flatnonzero(np.array(level_names(categories(left).categories)) == texts(right))
        if len(place) == 0:
            raise ValueError(f"there is no level {quoted(right)}")
        left, right = as_numeric({}, left), place[0] + 1.0
    else:
        raise ValueError(f"{mark} needs numbers, or an ordered factor and then one of its levels")
    return truths(_COMPARISONS[mark](left, right), pd.isna(left) | pd.isna(right))


def _operate(left: Any, mark: str, right: Any) -> Any:
    if mark in _ARITHMETIC:
        left, right = numbers(left), numbers(right)
        if left.ndim + right.ndim > 2 and left.ndim != right.ndim:
            raise ValueError("poly() can be multiplied by a column only with ':'")
        return _ARITHMETIC[mark](left, right)
    if mark in _COMPARISONS:
        return _compared(left, mark, right)
    if mark == "%in%":
        wanted = [texts(single(item)) for item in as_list(right)]
        return truths(pd.Index(texts(left)).isin(wanted), False)
    if mark == ":":
        raise ValueError("':' joins terms. For a product write '*', and for a list c(1, 2, 3)")
    return logical(left) & logical(right) if mark == "&" else logical(left) | logical(right)


class Evaluator:
    """Computes variables on the columns of a table.

    `memories` starts empty for the fitted rows. Given again with new rows, it makes them get
    the same centres, polynomials and levels.
    """

    def __init__(
        self, columns: Mapping[str, "pd.Series[Any]"], memories: dict[str, Memory]
    ) -> None:
        self.columns, self.memories = columns, memories

    def forget(self, name: str) -> None:
        """Drop what was learnt of a column: its type, which may list its values."""
        del self.memories[f"${name}"]

    def variable(self, node: Node) -> Any:
        """The value of a whole variable, such as `log(x)`."""
        try:
            with np.errstate(all="ignore"):
                value = self._value(node)
            if isinstance(value, list) or np.ndim(value) == 0:
                raise ValueError("it is not a column")
        except (TypeError, ValueError) as error:
            place = "" if node.kind == "name" else f"in {node.text[:200]}, "
            ending = "" if str(error).endswith((".", "?")) else "."
            raise formula_error(f"{place}{error}{ending}") from None
        return value

    def _value(self, node: Node) -> Any:
        if node.kind == "constant":
            return node.value
        if node.kind == "name":
            return self._column(node.value)
        if node.kind == "call" and node.value not in FUNCTIONS:
            raise ValueError(
                f"the function {node.value} is not available: make this column beforehand. "
                + suggest_name(node.value, FUNCTIONS)
            )
        value, *others = (self._value(part) for part in node.parts)
        if node.kind == "call":
            return self._call(node, [value, *others])
        if node.value == "!":
            return logical(value) ^ True
        if node.value == "-":
            return -numbers(value)
        for mark, other in zip(node.marks, others, strict=True):
            value = _operate(value, mark, other)
        return value

    def _column(self, name: str) -> Any:
        if name not in self.columns:
            if name in _CONSTANTS:
                return _CONSTANTS[name]
            raise ValueError(f"there is no column {name!r}. {suggest_name(name, self.columns)}")
        column = self.columns[name]
        fitted = self.memories.setdefault(f"${name}", {"dtype": column.dtype})["dtype"]
        if isinstance(fitted, pd.CategoricalDtype) and column.dtype is not fitted:
            return pd.Series(recoded(column, fitted, name), name=name)
        if is_numeric(fitted) and not is_quantity(column):
            return numbers(column) if column.notna().any() else np.full(len(column), np.nan)
        return column

    def _call(self, node: Node, values: list[Any]) -> Any:
        function, memory = FUNCTIONS[node.value], self.memories.setdefault(node.text, {})
        pairs = list(zip(node.marks, values, strict=True))
        unnamed = [value for keyword, value in pairs if not keyword]
        named = {keyword: value for keyword, value in pairs if keyword}
        inspect.signature(function).bind(memory, *unnamed, **named)  # for its plainer errors
        return function(memory, *unnamed, **named)
