"""Run a recipe in R. Its values reach R as values, and the code holds only our own words."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.r.process import Process
from pyfactominer.tables.levels import factor, is_numeric, level_names
from pyfactominer.text.script import dense_argument, shape_of
from pyfactominer.text.script_r import Formula, Step, row_names

MOST_CELLS = 10**8

# Left out, as they are checked as steps of their own, or only say how R coded a factor.
TRIMMED = """
if (inherits(res, "HCPC")) res$call$t$res <- NULL
if (is.list(res) && !is.null(res$terms)) res$contrasts <- NULL
res"""
# ade4 looks for the arguments of earlier calls at the top level. FactoMineR sets the contrasts,
# and can leave them set.
AT_TOP_LEVEL = """list2env(values, globalenv()); before <- options("contrasts")
tryCatch(eval(parse(text = code), globalenv()),
         finally = {rm(list = ls(1), pos = 1); options(before)})"""


def _column(column: "pd.Series[Any]") -> Any:
    if is_numeric(column.dtype):
        return column.to_numpy(float, na_value=np.nan)
    values = factor(column, keep_unused=True)
    return pd.Categorical.from_codes(
        values.codes, pd.Index(level_names(values.categories)), values.ordered
    )


class _Values:
    """The values of a run. `labels` has the row that each altered row name stands for."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.labels: dict[str, str] = {}

    def _table(self, table: pd.DataFrame) -> pd.DataFrame:
        rows = row_names(table.index)
        pairs = zip(rows, level_names(table.index), strict=True)
        self.labels |= {name: label for name, label in pairs if name != label}
        columns = {place: _column(column) for place, (_, column) in enumerate(table.items())}
        return pd.DataFrame(columns, rows).set_axis(level_names(table.columns), axis=1)

    def spell(self, name: str, value: Any) -> str:
        if isinstance(value, Formula):
            return f"as.formula({self.spell(name, value.text)})"
        if isinstance(value, tuple | list) and any(v is None or shape_of(v) for v in value):
            return f"list({', '.join(self.spell(name, item) for item in value)})"
        if (cells := np.prod(shape_of(value))) > MOST_CELLS:
            raise ValueError(
                f"{name} has {cells:,} cells, and R is sent {MOST_CELLS:,} at most. Compare the "
                "analysis of a sample of it."
            )
        if isinstance(value := dense_argument(value), pd.DataFrame):
            value = self._table(value)
        elif isinstance(value, pd.Series):
            value = _column(value)
        self.values[variable := f"value{len(self.values)}"] = value
        return variable


def _relabelled(value: Any, labels: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {name: _relabelled(item, labels) for name, item in value.items()}
    if isinstance(value, pd.DataFrame | pd.Series):
        return value.rename(index=dict(labels))
    if isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 1:
        return np.array([labels.get(name, name) for name in value], dtype=object)
    return value


def run(process: Process, step: Step) -> Any:
    """R's result as plain Python, with the user's labels on its rows."""
    sent = _Values()
    lines = [*map("library({})".format, step.packages())]
    lines += step.lines("res", sent.spell)
    found = process.run(AT_TOP_LEVEL, code="\n".join(lines) + TRIMMED, values=sent.values)
    return _relabelled(found, sent.labels) if sent.labels else found
