"""What a documented difference from R is to `compare`, and the tools to word one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats, Ints
from pyfactominer.r.comparison import Status
from pyfactominer.r.views import Tree
from pyfactominer.tables.calls import Recipe
from pyfactominer.tables.frame import numeric_mask
from pyfactominer.tables.roles import as_counts
from pyfactominer.tables.selectors import compact
from pyfactominer.text.script import dense, shape_of
from pyfactominer.text.script_r_originals import original_of
from pyfactominer.text.script_r_values import row_names

_ROWS = ("ind_sup", "row_sup", "subset")
_COLUMNS = ("quanti_sup", "quali_sup", "col_sup", "sup_var", "num_var")
MOST_REPEATED = 200_000  # rows


@dataclass(frozen=True)
class Correction:
    """A documented difference whose condition the user's input meets.

    arguments: the changes that make an equivalent input, on which R is right. None removes one.
    fields: a pattern for the only fields that it can reach, where there is no such input.
    within: the largest difference that it can make there.
    mend: takes out of both results the only cells that it can reach.
    stops: R stops on this input.
    status: of the differences that `fields` or `mend` account for.
    """

    words: str
    arguments: dict[str, Any] = field(default_factory=dict)
    fields: str = ""
    within: float | None = None
    mend: Callable[[Tree, Tree], None] | None = None
    stops: bool = False
    status: Status = "documented"


def repeat(recipe: Recipe) -> Any:
    """Our own result for a recipe."""
    original_of(recipe.function)
    result = getattr(import_module("pyfactominer"), recipe.function)(**recipe.arguments)
    return result.flip(*recipe.flips) if recipe.flips else result


@dataclass(frozen=True)
class Input:
    """A result with its arguments, as earlier corrections have left them."""

    result: Any
    function: str
    arguments: dict[str, Any]

    @property
    def name(self) -> str:
        """The argument that holds the table."""
        return next(name for name, value in self.arguments.items() if len(shape_of(value)) == 2)

    @property
    def table(self) -> pd.DataFrame:
        return dense(self.arguments[self.name])

    def positions(self, *names: str) -> Ints:
        """What these selectors choose, from 0."""
        chosen = (self.arguments[name].numbers() for name in names if name in self.arguments)
        return np.array([number - 1 for numbers in chosen for number in numbers], dtype=np.intp)

    @property
    def rows(self) -> Ints:
        """The active rows."""
        return np.delete(np.arange(len(self.table)), self.positions("ind_sup", "row_sup"))

    @property
    def columns(self) -> Ints:
        """The active columns."""
        return np.delete(np.arange(self.table.shape[1]), self.positions(*_COLUMNS))

    @property
    def numeric(self) -> Any:
        """Which columns are read as numbers."""
        mask = numeric_mask(self.table)
        mask[self.positions("quali_sup")] = False
        mask[self.columns] &= self.function != "MCA"
        return mask

    @property
    def weights(self) -> Floats:
        """Of the active rows."""
        return self.arguments.get("row_w", np.ones(len(self.rows)))

    def changed(self, changes: dict[str, Any]) -> "Input":
        """The input with these arguments changed, and without those that become None."""
        kept = {k: v for k, v in (self.arguments | changes).items() if v is not None}
        return Input(self.result, self.function, kept)

    def with_columns(self, columns: dict[int, Any]) -> dict[str, Any]:
        """The change of arguments that replaces the columns at these positions."""
        table = self.table.copy(deep=False)
        for position, values in columns.items():
            table.isetitem(position, values)
        return {self.name: table}

    def taking(self, rows: Ints | None = None, columns: Ints | None = None) -> dict[str, Any]:
        """The changes that keep these rows and columns, in order, each with its role and weight."""
        table, changes = self.table, dict[str, Any]()
        sides = (rows, _ROWS, "row_w", self.rows), (columns, _COLUMNS, "col_w", self.columns)
        for side, (kept, selectors, weights, active) in enumerate(sides):
            if kept is None:
                continue
            table = table.take(kept, axis=side)  # type: ignore[arg-type]
            for name in self.arguments.keys() & selectors:
                places = self.positions(name)
                places = np.searchsorted(kept, places[np.isin(places, kept)])
                changes[name] = compact(places + 1) if len(places) else None
            if weights in self.arguments:
                changes[weights] = self.arguments[weights][np.isin(active, kept)]
        return changes | {self.name: table}

    def repeated(self) -> dict[str, Any]:
        """The changes that repeat each active row by its weight, if the weights are whole."""
        counts = np.asarray(as_counts(self.weights))
        if np.abs(counts - counts.round()).max() > 1e-9 or counts.sum() > MOST_REPEATED:
            return {}
        table = self.table.take(np.repeat(self.rows, counts.round().astype(int)))
        table.index = pd.Index(row_names(table.index))
        return {self.name: table, "row_w": None, "ind_sup": None, "row_sup": None}


Rule: TypeAlias = Callable[[Input], Correction | None]
