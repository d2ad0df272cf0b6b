"""What R's and Python's scripts share: their steps, their variables, and their layout."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.tables.calls import Recipe
from pyfactominer.tables.selectors import Positions

MOST_CELLS = 12_000  # a larger value is left to a variable
_WIDTH, _MOST_IN_CALL = 88, 8


def recipe_of(res: Any) -> Recipe:
    """The recipe of a result."""
    if not hasattr(res, "r_code"):
        raise TypeError(
            f"res must be the result of an analysis, such as PCA(X), not a {type(res).__name__}."
        )
    if (recipe := res._recipe) is None:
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


def dense(value: Any) -> Any:
    """A sparse table as the DataFrame that it stands for, and anything else as it is."""
    if not hasattr(value, "tocsr"):
        return value
    return pd.DataFrame(value.toarray()).rename(columns=lambda column: f"V{column + 1}")


def shape_of(value: Any) -> tuple[int, ...]:
    """The size of an argument, which is empty for a single value."""
    if isinstance(value, Positions):
        return (len(value.parts),)
    return (len(value),) if isinstance(value, tuple | list) else getattr(value, "shape", ())


def enclosed(opening: str, items: Iterable[str], closing: str, step: str) -> str:
    """Items between brackets: on one line if they fit, and else on lines indented by `step`."""
    items = list(items)
    if len(line := f"{opening}{', '.join(items)}{closing}") <= _WIDTH - 4 and "\n" not in line:
        return line
    lines: list[str] = []
    for item in items:
        if lines and "\n" not in lines[-1] + item and len(lines[-1] + item) < _WIDTH - 10:
            lines[-1] += f", {item}"
        else:
            lines.append(item)
    body = ",\n".join(lines).replace("\n", f"\n{step}")
    return f"{opening}\n{step}{body}\n{closing}"


@dataclass
class Script:
    """A script being written. The first table that it meets is the user's `data`."""

    data: str | None
    literal: Callable[[Any], str]
    assign: str
    notes: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    taken: set[str] = field(default_factory=set)
    has_table: bool = False

    def value(self, name: str, value: Any) -> str:
        """What stands for an argument in its call: a literal, or a variable set above."""
        shape = shape_of(value)
        if len(shape) == 2 and not self.has_table:
            self.has_table = True
            if self.data is not None:
                return self.data
        elif len(shape) < 2 and np.prod(shape) <= _MOST_IN_CALL:
            return self.literal(value)
        while name == self.data or name in self.taken:
            name += "_"
        self.taken.add(name)
        if np.prod(shape) > MOST_CELLS:
            size = " x ".join(f"{side:,}" for side in shape)
            what = f"the {size} table" if len(shape) > 1 else f"its {size} values"
            self.notes.append(f"# First set {name} to {what}, too large to be written here.")
        else:
            self.values.append(f"{name} {self.assign} {self.literal(dense(value))}")
        return name

    def text(self, imports: Iterable[str], calls: Iterable[str]) -> str:
        """The whole script."""
        parts = ("\n".join(part) for part in (self.notes, imports, self.values, calls))
        return "\n\n".join(filter(None, parts))


def variable_name(data: Any) -> str | None:
    """The argument `data` of `r_code` and `python_code`."""
    if data is not None and not isinstance(data, str):
        raise TypeError(
            f"data must be the name of a variable, such as 'iris', not a {type(data).__name__}."
        )
    if data is not None and not (data and data.isprintable()):
        raise ValueError(f"data must be the name of a variable, not {data!r}.")
    return data
