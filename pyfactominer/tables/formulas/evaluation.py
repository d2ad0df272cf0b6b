"""Computing a formula's variables, with R's operators and a closed list of its functions."""

import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.tables.formulas.functions import FUNCTIONS, Memory, as_list, as_numeric, single
from pyfactominer.tables.formulas.syntax import Node
from pyfactominer.tables.formulas.values import (
    categories,
    is_logical,
    is_quantity,
    logical,
    numbers,
    recoded,
    texts,
    truths,
)
from pyfactominer.tables.levels import is_numeric, level_names
from pyfactominer.tables.messages import quoted, suggest_name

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
            raise ValueError(f"formula: {place}{error}{ending}") from None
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
