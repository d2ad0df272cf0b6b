"""The Python script that repeats an analysis."""

import keyword
import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.tables.calls import Recipe
from pyfactominer.tables.levels import is_numeric
from pyfactominer.tables.selectors import Positions
from pyfactominer.text.script import Script, enclosed, is_step, recipe_of, variable_name

_IMPORTS = {"np": "import numpy as np", "pd": "import pandas as pd"}
_STEP = "    "


def _scalar(value: Any) -> str:
    """A number, a label or a cell. One of another type, such as a date, becomes its text."""
    if isinstance(value, np.number | np.bool_ | Decimal):
        value = float(value) if isinstance(value, Decimal) else value.item()
    if isinstance(value, tuple):
        return f"({', '.join(map(_scalar, value))}{',' * (len(value) == 1)})"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if value is None or value is pd.NA or value is pd.NaT:
        return "None"
    if type(value) in (bool, int, float):
        return repr(value)
    text = repr(str(value))
    return text if '"' in text else f'"{text[1:-1]}"'


class _Literals:
    """Spells values, and notes the modules that they need."""

    def __init__(self) -> None:
        self.modules: set[str] = set()

    def made(self, maker: str, *items: str) -> str:
        self.modules.add(maker.partition(".")[0])
        return enclosed(f"{maker}(", items, ")", _STEP)

    def items(self, values: Iterable[Any]) -> str:
        return enclosed("[", map(_scalar, values), "]", _STEP)

    def column(self, column: "pd.Series[Any]") -> str:
        if is_numeric(column.dtype):
            return self.items(column.to_numpy(float, na_value=np.nan) if column.hasnans else column)
        cells = self.items(column.astype(object).where(column.notna(), None))
        if not isinstance(column.dtype, pd.CategoricalDtype):
            return cells
        levels, ordered = self.items(column.dtype.categories), column.dtype.ordered
        return self.made("pd.Categorical", cells, levels, *["ordered=True"] * bool(ordered))

    def __call__(self, value: Any) -> str:
        if isinstance(value, pd.DataFrame):
            columns = (f"{_scalar(name)}: {self.column(column)}" for name, column in value.items())
            numbered = value.index.identical(pd.RangeIndex(len(value)))
            index = [] if numbered else [f"index={self.items(value.index)}"]
            return self.made("pd.DataFrame", enclosed("{", columns, "}", _STEP), *index)
        if isinstance(value, pd.Series):
            return self.column(value)
        if isinstance(value, Positions):
            return f"fm.{value!r}"
        if isinstance(value, np.ndarray):
            rows = self(tuple(value))
            return self.made("np.array", rows) if value.ndim > 1 else rows
        if isinstance(value, Mapping):
            pairs = (f"{_scalar(name)}: {self(item)}" for name, item in value.items())
            return enclosed("{", pairs, "}", _STEP)
        if isinstance(value, tuple | list):
            return enclosed("[", map(self, value), "]", _STEP)
        return _scalar(value)


def _lines(step: Any, target: str, script: Script) -> list[str]:
    recipe = step if isinstance(step, Recipe) else recipe_of(step)
    lines, words = list[str](), list[str]()
    for name, value in sorted(recipe.arguments.items(), key=lambda each: each[0] != "formula"):
        if is_step(value):
            inner = value if isinstance(value, Recipe) else recipe_of(value)
            lines += _lines(value, word := inner.function.lower(), script)
        else:
            word = script.value(name, value)
        words.append(f"{name}={word}" if words else word)
    flips = f".flip({', '.join(map(_scalar, recipe.flips))})" if recipe.flips else ""
    return [*lines, enclosed(f"{target} = fm.{recipe.function}(", words, ")", _STEP) + flips]


def python_script(res: Any, data: str | None) -> str:
    """The script of `res.python_code`."""
    name = variable_name(data)
    if name and (not name.isidentifier() or keyword.iskeyword(name) or name in ("fm", *_IMPORTS)):
        raise ValueError(f"data must be a name that the script can give a table, not {name!r}.")
    script = Script(name, literals := _Literals(), "=")
    calls = _lines(res, "res", script)
    imports = [line for module, line in _IMPORTS.items() if module in literals.modules]
    return script.text([*imports, "import pyfactominer as fm"], calls)
