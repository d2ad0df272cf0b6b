"""What R's and Python's scripts share, and the Python script that repeats an analysis."""

import keyword
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, ClassVar, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.results.recipe import Recipe
from pyfactominer.results.result import NamedResult, Repeatable, Result
from pyfactominer.tables.levels import is_numeric
from pyfactominer.tables.selectors import Positions
from pyfactominer.tables.weights import Weights

Analysis: TypeAlias = Repeatable | Recipe  # a result, or the recipe that makes it
_MOST_CELLS = 12_000  # a larger value is left to a variable
_MOST_IN_CALL = 8  # values: a longer vector is set above the call
WIDTH = 88
_BY_ROW = ("row_w", "weights", "groups", "grouping")
_IMPORTS = {"np": "import numpy as np", "pd": "import pandas as pd"}
IMPORT = "import pyfactominer as fm"


@dataclass
class Script(ABC):
    """A script being written, in one language.

    data: the variable that holds the first table that it meets. With none, that is written too.
    withheld: gives the comment that stands for any other table, and for values given by row.
    width: of a line.
    """

    assign: ClassVar[str]
    data: str | None = None
    withheld: Callable[[str], str] | None = None
    width: int = WIDTH
    notes: list[str] = field(default_factory=list, init=False)
    values: list[str] = field(default_factory=list, init=False)
    taken: set[str] = field(default_factory=set, init=False)
    has_table: bool = field(default=False, init=False)
    weights_column: Hashable | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        if self.data is None:
            return
        if not isinstance(self.data, str):
            kind = type(self.data).__name__
            raise TypeError(f"data must be the name of a variable, such as 'iris', not a {kind}.")
        if not (self.data and self.data.isprintable()):
            raise ValueError(f"data must be the name of a variable, not {self.data!r}.")

    @abstractmethod
    def literal(self, value: Any) -> str:
        """A value, written out."""

    @abstractmethod
    def without(self, table: str, column: Hashable) -> str:
        """The variable `table`, less `column` if it has it."""

    @abstractmethod
    def of(self, res: Analysis) -> str:
        """The script that repeats an analysis, and leaves it in `res`."""

    def value(self, name: str, value: Any) -> str:
        """What stands for an argument in its call: a literal, or a variable set above."""
        shape = shape_of(value)
        if len(shape) == 2 and not self.has_table:
            self.has_table = True
            if self.data is not None:
                column = self.weights_column
                return self.data if column is None else self.without(self.data, column)
        elif len(shape) < 2 and np.prod(shape) <= _MOST_IN_CALL:
            return self.literal(value)
        variable = name
        while variable == self.data or variable in self.taken:
            variable += "_"
        self.taken.add(variable)
        if self.withheld and _is_data(name, value):
            self.notes.append(self.withheld(variable))
        elif np.prod(shape) > _MOST_CELLS:
            note = f"# First set {variable} to {_size(value)}, too large to be written here."
            self.notes.append(note)
        else:
            self.values.append(f"{variable} {self.assign} {self.literal(dense_argument(value))}")
        return variable

    def text(self, calls: Iterable[str], imports: Iterable[str] = ()) -> str:
        """The calls, below all that they need."""
        parts = ("\n".join(part) for part in (self.notes, imports, self.values, calls))
        return "\n\n".join(filter(None, parts))


@dataclass
class PythonScript(Script):
    """A Python script. `modules` are those that its literals need to import."""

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

    def _construct(self, maker: str, *items: str) -> str:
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
        return self._construct("pd.Categorical", cells, levels, *["ordered=True"] * bool(ordered))

    def literal(self, value: Any) -> str:
        """Any argument of a recipe. Whatever text it holds stays inside its quotes."""
        if isinstance(value, pd.DataFrame):
            columns = (f"{_scalar(name)}: {self._column(each)}" for name, each in value.items())
            numbered = value.index.identical(pd.RangeIndex(len(value)))
            index = [] if numbered else [f"index={self._items(value.index)}"]
            return self._construct("pd.DataFrame", self._enclosed("{", columns, "}"), *index)
        if isinstance(value, pd.Series):
            return self._column(value)
        if isinstance(value, Positions):
            return self._enclosed("fm.R[", runs_of(value), "]")
        if isinstance(value, np.ndarray):
            rows = self.literal(tuple(value))
            return self._construct("np.array", rows) if value.ndim > 1 else rows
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

    def _lines(self, step: Analysis, target: str) -> list[str]:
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

    def of(self, res: Analysis) -> str:
        """The script that repeats an analysis, and leaves it in `res`."""
        self.weights_column = weights_column(res)
        calls = self._lines(res, "res")
        imports = [line for module, line in _IMPORTS.items() if module in self.modules]
        return self.text(calls, [*imports, IMPORT])


def recipe_of(res: Analysis) -> Recipe:
    """The recipe of an analysis, checked so that no name in it could add code to a script."""
    if not isinstance(res, Result | NamedResult | Recipe):
        raise TypeError(
            f"res must be the result of an analysis, such as PCA(X), not a {type(res).__name__}."
        )
    if (recipe := res if isinstance(res, Recipe) else res._recipe) is None:
        raise ValueError(
            f"This {type(res).__name__} doesn't hold the call that made it: it comes from R, is "
            "part of another result, or is a tree of over 1,000 rows from given distances. Use "
            "the whole result of an analysis run here."
        )
    if not all(name.isidentifier() for name in (recipe.function, *recipe.arguments)):
        raise ValueError("This result's recipe is damaged. Run the analysis again.")
    return recipe


def is_step(value: Any) -> bool:
    """Whether an argument is an earlier analysis."""
    return isinstance(value, Repeatable | Recipe)


def weights_column(res: Analysis) -> Hashable | None:
    """The column that an analysis, or one that led to it, took out of its table as weights."""
    for value in recipe_of(res).arguments.values():
        if isinstance(value, Weights):
            return value.column
        if is_step(value) and (column := weights_column(value)) is not None:
            return column
    return None


def dense_argument(value: Any) -> Any:
    """A sparse table as the DataFrame that it stands for, and anything else as it is."""
    if not hasattr(value, "tocsr"):
        return value
    return pd.DataFrame(value.toarray()).rename(columns=lambda column: f"V{column + 1}")


def shape_of(value: Any) -> tuple[int, ...]:
    """The size of an argument, which is empty for a single value."""
    if isinstance(value, Positions):
        return (len(value.parts),)
    return (len(value),) if isinstance(value, tuple | list) else getattr(value, "shape", ())


def runs_of(positions: Positions) -> list[str]:
    """Each run of positions, as R and `fm.R` both spell it."""
    return [f"{run[0]}" if len(run) == 1 else f"{run[0]}:{run[-1]}" for run in positions.parts]


def enclosed(opening: str, items: Iterable[str], closing: str, step: str, width: int) -> str:
    """Items between brackets: on one line if they fit, and else on lines indented by `step`."""
    items = list(items)
    if len(line := f"{opening}{', '.join(items)}{closing}") <= width - 4 and "\n" not in line:
        return line
    lines: list[str] = []
    for item in items:
        if lines and "\n" not in lines[-1] + item and len(lines[-1] + item) < width - 10:
            lines[-1] += f", {item}"
        else:
            lines.append(item)
    body = ",\n".join(lines).replace("\n", f"\n{step}")
    return f"{opening}\n{step}{body}\n{closing}"


def _is_data(name: str, value: Any) -> bool:
    """Whether an argument is a table, or has a value for each row."""
    return name in _BY_ROW or isinstance(value, pd.Series) or len(shape_of(value)) > 1


def _size(value: Any) -> str:
    if isinstance(value, Positions):
        return f"its {sum(map(len, value.parts)):,} positions"
    shape = shape_of(value)
    size = " x ".join(f"{side:,}" for side in shape)
    return f"the {size} table" if len(shape) > 1 else f"its {size} values"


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
