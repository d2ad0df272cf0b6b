"""What R's and Python's scripts share: their steps, their variables, and their layout."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from pyfactominer.results.recipe import Recipe
from pyfactominer.tables.selectors import Positions
from pyfactominer.tables.weights import Weights

MOST_CELLS = 12_000  # a larger value is left to a variable
WIDTH, _MOST_IN_CALL = 88, 8
_BY_ROW = ("row_w", "weights", "groups", "grouping")


def recipe_of(res: Any) -> Recipe:
    """The recipe of an analysis, given as its result or as that recipe. Its names are words."""
    if not is_step(res):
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
    return isinstance(value, Recipe) or hasattr(type(value), "r_code")


def weights_column(res: Any) -> Hashable | None:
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
    def of(self, res: Any) -> str:
        """The whole script that repeats an analysis, and leaves it in `res`."""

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
        elif np.prod(shape) > MOST_CELLS:
            note = f"# First set {variable} to {_size(value)}, too large to be written here."
            self.notes.append(note)
        else:
            self.values.append(f"{variable} {self.assign} {self.literal(dense_argument(value))}")
        return variable

    def text(self, calls: Iterable[str], imports: Iterable[str] = ()) -> str:
        """The calls, below all that they need."""
        parts = ("\n".join(part) for part in (self.notes, imports, self.values, calls))
        return "\n\n".join(filter(None, parts))
