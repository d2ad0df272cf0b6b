"""The weights of rows, which are counts or survey weights.

The axes are the same for both. A test, an ellipse or a bootstrap is not: it reads `Weights.counts`.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypeAlias, final

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats, Ints
from pyfactominer.pickles import Stored
from pyfactominer.tables import roles
from pyfactominer.tables.messages import listed, quoted
from pyfactominer.tables.selectors import Offsets, Positions, Selector, select_one
from pyfactominer.tables.wording import Advice, Argument

Kind: TypeAlias = Literal["count", "survey", "unknown"]
MOST_PLAIN_COUNT = 10  # plain whole weights with a larger mean could be of either kind
FEWEST_COUNTED = 3  # weights that add up to less are shares


@final
@dataclass(frozen=True, eq=False)
class Weights(Stored):
    """Row weights with their kind. `argument` is the one that they were given to.

    `values` are as the user typed them, until `WeightedTable.weights` reads them as an array.
    `column` names the column that they were taken out of.
    """

    values: Any
    kind: Kind
    argument: str = "row_w"
    column: str | int | None = None

    @classmethod
    def of_result(cls, values: Any, kind: Kind | None = None) -> Self:
        """Those that a result holds. With no kind they are as R takes them: counts, or shares."""
        values = np.asarray(values, dtype=float)
        return cls(values, kind or ("count" if values.sum() >= FEWEST_COUNTED else "survey"))

    @property
    def counts(self) -> Floats:
        """How many individuals each row stands for in a test. An error if the kind is unknown."""
        if self.kind == "unknown":
            raise which_kind(self.values[self.values > 0].mean(), self.argument)
        return self.for_axes

    @property
    def for_axes(self) -> Floats:
        """`counts` where the kind is known, and else the values, as their unit moves no axis."""
        if self.kind != "survey":
            return self.values
        return self.values / self.values.sum() * np.count_nonzero(self.values)

    @property
    def unit(self) -> float:
        """How many individuals a weight of 1 stands for in a test."""
        return float(self.counts.sum() / self.values.sum())

    def take(self, rows: Any) -> Self:
        """The weights of some of the rows, of the same kind."""
        return replace(self, values=self.values[rows])

    def __repr__(self) -> str:
        shown = repr(self.values) if names_a_column(self) else f"<{type(self.values).__name__}>"
        return shown if self.kind == "unknown" else f"{self.kind}_weights({shown})"


def count_weights(w: Any) -> Weights:
    """Say that row weights are counts: a row of weight 3 stands for three individuals observed.

    Every figure is then that of the table with its rows repeated.

    Parameters
    ----------
    w
        A weight for each row, or the name of the column that holds them.

    Returns
    -------
    Weights
        What to pass as an analysis's row weights, such as `row_w`.

    Examples
    --------
    >>> from pyfactominer import catdes
    >>> table = {"sex": [*"FFMM"], "vote": [*"ynyn"], "n": [60, 40, 40, 60]}
    >>> catdes(table, "sex", row_w=count_weights("n")).test_chi2["p.value"].round(4).tolist()
    [0.0047]
    """
    return _of_kind(w, "count")


def survey_weights(w: Any) -> Weights:
    """Say that row weights are survey weights, which only tell how much each row matters.

    Their unit then changes nothing: tests count the rows, as with weights of mean 1.

    Parameters
    ----------
    w
        A weight for each row, or the name of the column that holds them.

    Returns
    -------
    Weights
        What to pass as an analysis's row weights, such as `row_w`.

    Examples
    --------
    >>> from pyfactominer import catdes
    >>> table = {"sex": [*"FFMM"], "vote": [*"ynyn"], "w": [60, 40, 40, 60]}
    >>> catdes(table, "sex", 1, survey_weights("w")).test_chi2["p.value"].round(4).tolist()
    [0.6892]
    """
    return _of_kind(w, "survey")


def _of_kind(w: Any, kind: Kind) -> Weights:
    if w is None or isinstance(w, Weights):
        raise TypeError(f"{kind}_weights takes weights, or a column's name, not {quoted(w)}.")
    return Weights(w, kind)


def as_weights(row_w: Any, argument: str | None = None) -> Weights:
    """What was given, to `argument` if not to `row_w`. Plain weights have no kind until read."""
    given = row_w if isinstance(row_w, Weights) else Weights(row_w, "unknown")
    return replace(given, argument=argument) if argument else given


def names_a_column(row_w: Any) -> bool:
    """Whether an argument gives weights as a column of the table."""
    return isinstance(
        row_w.values if isinstance(row_w, Weights) else row_w, str | Positions | Offsets
    )


def are_whole(values: Floats) -> bool:
    """Whether all the values are whole numbers, but for rounding."""
    return bool((np.abs(values - np.rint(values)) <= 1e-12 * values).all())


def kind_of(said: Kind, whole: bool, total: float, rows: int, argument: str) -> Kind:
    """The kind of weights that add up to `total` over the `rows` that have any."""
    if said == "count" and not whole and total < FEWEST_COUNTED:
        raise ValueError(
            Argument(argument)
            + f": these weights add up to {total:g}, so they don't count individuals. Give them "
            "to survey_weights."
        )
    if said != "unknown":
        return said
    return "survey" if not whole else "count" if total <= MOST_PLAIN_COUNT * rows else "unknown"


def which_kind(mean: float, argument: str = "row_w") -> ValueError:
    """The error for a figure that depends on the kind of weights that could be of either."""
    counts, survey = (
        Advice(f"{kind}_weights", f"write {argument}={kind}_weights(w)")
        for kind in ("count", "survey")
    )
    return ValueError(
        f"The weights are whole numbers with a mean of {mean:,.6g}, so they could be counts or "
        "survey weights, and tests depend on which. If each row stands for that many individuals "
        "who were observed, " + counts + ". If the weights only say how much each row matters, as "
        "in a survey or with populations, " + survey + "."
    )


@dataclass(frozen=True)
class WeightedTable:
    """A user's table, with the argument that weighs its rows.

    original: the table as it came. Selectors count its columns.
    frame: the table to analyse, which lacks the column at `column` if that holds the weights.
    """

    original: pd.DataFrame
    frame: pd.DataFrame
    given: Weights | None
    column: int | None

    @classmethod
    def of(cls, table: pd.DataFrame, row_w: Any, argument: str | None = None) -> Self:
        """`row_w` is None, or weights or the column that holds them, with their kind or plain."""
        if row_w is None:
            return cls(table, table, None, None)
        given = as_weights(row_w, argument)
        argument = given.argument
        if not names_a_column(given):
            return cls(table, table, given, None)
        column = select_one(given.values, table.columns, argument, "column")
        others = table.take(np.delete(np.arange(table.shape[1]), column), axis=1)
        if not others.shape[1]:
            raise ValueError(
                Argument(argument) + f": the table has no column but {listed(table.columns)}."
            )
        label = table.columns.tolist()[column]
        name = label if isinstance(label, int) else str(label)
        taken = replace(given, values=table.iloc[:, column], column=name)
        return cls(table, others, taken, column)

    def split(self, numeric: Collection[str] = (), **selectors: Selector) -> list[Ints]:
        """`roles.split_columns`, with the positions that the columns have in `frame`."""
        if self.given is None or (column := self.column) is None:
            return roles.split_columns(self.original, numeric, **selectors)
        selectors[self.given.argument] = np.arange(self.original.shape[1]) == column
        found = roles.split_columns(self.original, numeric, **selectors)
        return [positions - (positions > column) for positions in found[:-1]]

    def one_column(self, selector: Selector, argument: str, *, from_r: bool = True) -> int:
        """The position in `frame` of the single column that `selector` must choose."""
        position = select_one(selector, self.original.columns, argument, "column", from_r=from_r)
        if position == self.column:
            name = quoted(self.original.columns[position])
            raise ValueError(
                Argument(argument) + f": the column {name} holds the weights. Choose another."
            )
        return position - (self.column is not None and position > self.column)

    def weights(
        self, rows: Ints | None = None, chosen: Ints | None = None, index: pd.Index | None = None
    ) -> Weights | None:
        """The weights of the active `rows`, by default all.

        chosen: the rows that the user left active, where totals or blanks have gone since.
        index: the labels of the rows, where `frame` doesn't have them.
        """
        if (given := self.given) is None:
            return None
        index = self.frame.index if index is None else index
        rows = np.arange(len(index)) if rows is None else rows
        values = roles.weights(given.values, index, rows, given.argument, "row", chosen)
        facts = are_whole(values), float(values.sum()), int(np.count_nonzero(values))
        return replace(given, values=values, kind=kind_of(given.kind, *facts, given.argument))
