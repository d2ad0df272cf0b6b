"""Python values as R's literals. Whatever text they hold stays inside its quotes."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.tables.formulas.syntax import number_text
from pyfactominer.tables.levels import factor, is_numeric, level_names, made_unique
from pyfactominer.tables.selectors import Positions
from pyfactominer.text.script import WIDTH, enclosed, runs_of, shape_of

_ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r"}


def row_names(index: Iterable[Any]) -> list[str]:
    """Labels as R's row names, which are distinct text: a second 'a' is 'a.1'."""
    return made_unique(level_names(index))


def r_call(function: str, *words: str, width: int = WIDTH) -> str:
    """A call, on several lines if it is long."""
    return enclosed(f"{function}(", words, ")", "  ", width)


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def r_text(text: str) -> str:
    """A string, on one line."""
    return "".join(
        _ESCAPES.get(c, c if c.isprintable() else f"\\U{{{ord(c):x}}}") for c in _quoted(text)
    )


def _scalar(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if not isinstance(value, int | float | np.number):
        return "NA" if value is None else r_text(str(value))
    if not math.isfinite(number := float(value)):
        return "NA" if math.isnan(number) else f"{'-' * (number < 0)}Inf"
    return repr(number).removesuffix(".0")


def r_constant(value: Any) -> str:
    """A single value as a formula spells it: to 15 digits, or with every letter as it is.

    >>> r_constant(1e5), r_constant(-math.inf), r_constant(True)
    ('1e+05', '-Inf', 'TRUE')
    """
    if isinstance(value, str):
        return _quoted(value)
    return (
        number_text(value)
        if type(value) in (int, float) and math.isfinite(value)
        else _scalar(value)
    )


def _vector(words: Iterable[str], width: int = WIDTH) -> str:
    words = list(words)
    return words[0] if len(words) == 1 else r_call("c", *words, width=width)


def _column(column: "pd.Series[Any]") -> str:
    if is_numeric(column.dtype):
        cells = _vector(map(_scalar, column.to_numpy(float, na_value=np.nan)))
        return r_call("as.numeric", cells) if column.isna().all() else cells
    values = factor(column, keep_unused=True)
    levels = [*map(r_text, level_names(values.categories)), "NA"]
    cells = _vector(levels[code] for code in values.codes)
    maker = "ordered" if values.ordered else "factor"
    return r_call(maker, cells, f"levels = {_vector(levels[:-1])}")


def _list(names: list[str], items: Iterable[str]) -> str:
    if all(name and name.isprintable() and name.isascii() for name in names):
        return r_call("list", *map("{} = {}".format, map(r_text, names), items))
    # Before `=` a name is a symbol, which can't be empty and must fit the locale.
    return r_call("setNames", r_call("list", *items), _vector(map(r_text, names)))


def r_literal(value: Any, width: int = WIDTH) -> str:
    """Any argument of a recipe.

    >>> from pyfactominer import R
    >>> r_literal(R[1, 3:5]), r_literal((True, 0.5, 'a "b"'))
    ('c(1, 3:5)', 'c(TRUE, 0.5, "a \\\\"b\\\\"")')
    """
    if isinstance(value, pd.DataFrame):
        columns = _list(level_names(value.columns), (_column(each) for _, each in value.items()))
        rows = f"row.names = {_vector(map(r_text, row_names(value.index)))}"
        return r_call("structure", columns, rows, 'class = "data.frame"')
    if isinstance(value, pd.Series):
        return _column(value)
    if isinstance(value, Positions):
        return _vector(runs_of(value), width)
    if isinstance(value, np.ndarray):
        cells, rows = _vector(map(_scalar, value.ravel(order="F")), width), f"nrow = {len(value)}"
        return r_call("matrix", cells, rows, width=width) if value.ndim > 1 else cells
    if isinstance(value, Mapping):
        return _list(level_names(value), map(r_literal, value.values()))
    if isinstance(value, tuple | list):
        nested = any(item is None or shape_of(item) for item in value)
        items = map(r_literal, value)
        return r_call("list", *items) if nested else _vector(items, width)
    return "NULL" if value is None else _scalar(value)
