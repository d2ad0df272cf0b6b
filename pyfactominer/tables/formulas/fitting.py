"""Apply a formula to a table: drop the rows with gaps, and settle the levels of its factors."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Ints
from pyfactominer.tables.formulas.design import (
    MOST_COLUMNS,
    Columns,
    Design,
    only_taken_out,
    title_of,
    variables_used,
)
from pyfactominer.tables.formulas.evaluation import Evaluator
from pyfactominer.tables.formulas.syntax import Node, parse
from pyfactominer.tables.formulas.terms import Terms, expand
from pyfactominer.tables.formulas.values import (
    categories,
    is_logical,
    is_quantity,
)
from pyfactominer.tables.levels import factor
from pyfactominer.tables.measurements import is_spoilt, why_not_numeric
from pyfactominer.tables.messages import counted, listed, quoted, warn

MOST_ORDERED_LEVELS = 95  # as in R


@dataclass(frozen=True)
class Model:
    """A formula applied to a table.

    response, table: the two sides for every row. Plain numeric terms share the input's memory.
    rows: the positions of the rows to fit, if not all.
    omitted: for each row dropped for a gap, its label and its position among the rows chosen.
    """

    design: Design
    response: "pd.Series[Any]"
    table: pd.DataFrame
    rows: Ints | None
    omitted: "pd.Series[int] | None"

    @property
    def matrix(self) -> pd.DataFrame:
        """R's model matrix, less the intercept."""
        return self.table if self.rows is None else self.table.iloc[self.rows]


def _may_have_gaps(value: Any) -> bool:
    """A gap shows in a sum of squares, which is the quickest way to read a column."""
    if not isinstance(value, pd.Series) or value.dtype != np.float64:
        return True
    with np.errstate(over="ignore"):
        return bool(np.isnan(np.vdot(value.to_numpy(), value.to_numpy())))


def _complete(
    values: list[Any], terms: Terms, index: pd.Index, rows: Ints | None
) -> tuple[Ints | None, "pd.Series[int] | None"]:
    """The `rows` that have no gap, and the others. As in R, a variable taken out by '-' counts."""
    chosen = slice(None) if rows is None else rows
    index, culprits = index[chosen], []
    gaps = np.zeros(len(index), dtype=bool)
    for node, value in zip(terms.variables, values, strict=True):
        if _may_have_gaps(value) and (missing := np.asarray(pd.isna(value)))[chosen].any():
            gaps |= missing[chosen].reshape(len(gaps), -1).any(axis=1)
            culprits.append(title_of(node))
    if not culprits:
        return rows, None
    cause = f"a missing or undefined value in {listed(culprits)}"
    if gaps.all():
        raise ValueError(f"No row is left: each has {cause}.")
    warn(f"Dropped {gaps.sum():,} of {counted(len(gaps), 'row')}, for {cause}.")
    omitted = pd.Series(np.flatnonzero(gaps) + 1, index=index[gaps])
    return np.flatnonzero(~gaps) if rows is None else rows[~gaps], omitted


def _fitted_factor(value: Any, node: Node, rows: Ints | None) -> "pd.Categorical[Any]":
    values, name = categories(value), title_of(node)
    seen = factor(pd.Series(values if rows is None else values[rows])).categories
    values = values.set_categories(seen)
    if node.kind == "name" and (value.dtype.kind in "Mmc" or is_spoilt(value, values.categories)):
        raise ValueError(
            f"formula: {why_not_numeric(value)}. Make it numeric, take it out with '-', or write "
            f"factor({node.text}) if its values are categories."
        )
    if len(values.categories) < 2:
        raise ValueError(
            f"formula: {name!r} has the single level {quoted(values.categories[0])}. Leave it out."
        )
    if values.ordered and len(values.categories) > MOST_ORDERED_LEVELS:
        raise ValueError(
            f"formula: the ordered factor {name!r} has over {MOST_ORDERED_LEVELS} levels. "
            "Use as.numeric() on it, or make it unordered."
        )
    return values


def fit_formula(formula: str, frame: pd.DataFrame, rows: Ints | None = None) -> Model:
    """Apply `formula` to the `rows` of `frame`, less those with gaps.

    As in R, variables such as `scale(x)` are computed before rows are chosen.

    >>> table = pd.DataFrame({"g": list("uuv"), "x": [1, 2, 3], "f": list("aba")})
    >>> fit_formula("g ~ I(x^2) * f", table).matrix
       I(x^2)   fb  I(x^2):fb
    0     1.0  0.0        0.0
    1     4.0  1.0        4.0
    2     9.0  0.0        0.0
    """
    columns, (left, right) = Columns(frame), parse(formula)
    terms, evaluator = expand(left, right, list(columns)), Evaluator(columns, {})
    if len(terms.variables) > MOST_COLUMNS + len(columns):
        raise ValueError(f"formula: it computes more than {MOST_COLUMNS:,} variables.")
    values, index = [evaluator.variable(node) for node in terms.variables], frame.index
    if not terms.terms:
        raise ValueError("formula: its right side leaves no column.")
    if values[0].ndim != 1:
        raise ValueError(f"formula: its left side, {left.text}, must be one column.")
    rows, omitted = _complete(values, terms, index, rows)

    used = {number: values[number] for number in variables_used(terms)}
    logicals = frozenset(number for number, value in used.items() if is_logical(value))
    factors = {}
    for number, value in used.items():
        if not is_quantity(value):
            used[number] = _fitted_factor(value, terms.variables[number], rows)
            factors[number] = used[number].dtype
    read = {name for number in used for name in terms.variables[number].names()}
    labels = frame.columns[[name in read for name in columns]]
    for name in only_taken_out(terms):
        evaluator.forget(name)
    design = Design(terms, labels, factors, logicals, evaluator.memories)
    if left.kind == "call" and left.value in ("factor", "as.factor") and len(left.parts) == 1:
        inner = evaluator.variable(left.parts[0])
        values[0] = inner if is_logical(inner) else values[0]  # truths are kept as truths
    response = pd.Series(getattr(values[0], "array", values[0]), index=index, name=title_of(left))
    return Model(design, response, design.assembled(used, frame), rows, omitted)
