"""The Python script that repeats an analysis."""

import keyword
import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.tables.levels import is_numeric
from pyfactominer.tables.selectors import Positions
from pyfactominer.tables.weights import Weights
from pyfactominer.text.script import Script, enclosed, is_step, recipe_of, runs_of, weights_column

_IMPORTS = {"np": "import numpy as np", "pd": "import pandas as pd"}
IMPORT = "import pyfactominer as fm"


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


@dataclass
class PythonScript(Script):
    """`modules` are those that its literals need."""

    assign = "="
    modules: set[str] = field(default_factory=set, init=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if (name := self.data) and (
            not name.isidentifier() or keyword.iskeyword(name) or name in ("fm", *_IMPORTS)
        ):
            raise ValueError(f"data must be a name that the script can give a table, not {name!r}.")

    def _enclosed(self, opening: str, items: Iterable[str], closing: str) -> str:
        return enclosed(opening, items, closing, "    ", self.width)

    def _made(self, maker: str, *items: str) -> str:
        self.modules.add(maker.partition(".")[0])
        return self._enclosed(f"{maker}(", items, ")")

    def _items(self, values: Iterable[Any]) -> str:
        return self._enclosed("[", map(_scalar, values), "]")

    def _column(self, column: "pd.Series[Any]") -> str:
        if is_numeric(column.dtype):
            numbers = column.to_numpy(float, na_value=np.nan) if column.hasnans else column
            return self._items(numbers)
        cells = self._items(column.astype(object).where(column.notna(), None))
        if not isinstance(column.dtype, pd.CategoricalDtype):
            return cells
        levels, ordered = self._items(column.dtype.categories), column.dtype.ordered
        return self._made("pd.Categorical", cells, levels, *["ordered=True"] * bool(ordered))

    def literal(self, value: Any) -> str:
        """Any argument of a recipe. Whatever text it holds stays inside its quotes."""
        if isinstance(value, pd.DataFrame):
            columns = (f"{_scalar(name)}: {self._column(each)}" for name, each in value.items())
            numbered = value.index.identical(pd.RangeIndex(len(value)))
            index = [] if numbered else [f"index={self._items(value.index)}"]
            return self._made("pd.DataFrame", self._enclosed("{", columns, "}"), *index)
        if isinstance(value, pd.Series):
            return self._column(value)
        if isinstance(value, Positions):
            return self._enclosed("fm.R[", runs_of(value), "]")
        if isinstance(value, np.ndarray):
            rows = self.literal(tuple(value))
            return self._made("np.array", rows) if value.ndim > 1 else rows
        if isinstance(value, Mapping):
            pairs = (f"{_scalar(name)}: {self.literal(item)}" for name, item in value.items())
            return self._enclosed("{", pairs, "}")
        if isinstance(value, tuple | list):
            return self._enclosed("[", map(self.literal, value), "]")
        return _scalar(value)

    def value(self, name: str, value: Any) -> str:
        """Weights are spelled with their kind."""
        if not isinstance(value, Weights):
            return super().value(name, value)
        word = super().value(name, value.values)
        return word if value.kind == "unknown" else f"fm.{value.kind}_weights({word})"

    def without(self, table: str, column: Hashable) -> str:
        """The variable `table`, less `column` if it has it."""
        return f'{table}.drop(columns=[{_scalar(column)}], errors="ignore")'

    def call(self, head: str, /, *first: str, **named: str) -> str:
        """`head(...)`, from the text of its arguments."""
        words = [*first, *(f"{name}={word}" for name, word in named.items())]
        return self._enclosed(f"{head}(", words, ")")

    def _lines(self, step: Any, target: str) -> list[str]:
        recipe, lines, words = recipe_of(step), list[str](), dict[str, str]()
        for name, value in sorted(recipe.arguments.items(), key=lambda each: each[0] != "formula"):
            if is_step(value):
                words[name] = recipe_of(value).function.lower()
                lines += self._lines(value, words[name])
            else:
                words[name] = self.value(name, value)
        first = words.pop(next(iter(words)))
        flips = f".flip({', '.join(map(_scalar, recipe.flips))})" if recipe.flips else ""
        return [*lines, self.call(f"{target} = fm.{recipe.function}", first, **words) + flips]

    def of(self, res: Any) -> str:
        """The whole script that repeats an analysis, and leaves it in `res`."""
        self.weights_column = weights_column(res)
        calls = self._lines(res, "res")
        imports = [line for module, line in _IMPORTS.items() if module in self.modules]
        return self.text(calls, [*imports, IMPORT])
