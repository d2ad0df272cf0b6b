"""Which columns each row of a table of counts uses more, or less, than the others do."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.association import cell_tests
from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats
from pyfactominer.descriptions.catdes import LevelTables
from pyfactominer.descriptions.catdes_tables import dotted, group_tables
from pyfactominer.descriptions.condes import check_proba
from pyfactominer.results.layout import labels_of
from pyfactominer.results.printout import Printout
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.result import NamedResult
from pyfactominer.tables.cloud import Cloud, require_numeric
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.levels import factor, level_names
from pyfactominer.tables.messages import counted, listed, quoted
from pyfactominer.tables.selectors import Positions, align_to_rows, select_one
from pyfactominer.text.catdes import descfreq_printout

_COLUMNS = ["Intern %", "glob %", "Intern freq", "Glob freq ", "p.value", "v.test"]
_LARGEST_TOTAL = 1e13  # the exact tests sum a number of terms that grows as its root


class Descfreq(LevelTables, NamedResult[pd.DataFrame | None]):
    """A table under the name of each row, or None where nothing is significant."""

    def _printout(self) -> Printout:
        return descfreq_printout(self)


def _counts(frame: pd.DataFrame) -> Floats:
    mend = "Drop it, or name it as by_quali."
    require_numeric(frame, np.arange(frame.shape[1]), "donnee", mend)
    Cloud.of(frame).require_complete("donnee")
    counts = frame.to_numpy(dtype=float)
    for row, column in np.argwhere(counts < 0)[:1]:
        raise ValueError(
            f"donnee has a negative count in row {quoted(frame.index[row])}, column "
            f"{quoted(frame.columns[column])}. Correct it."
        )
    if not 0 < counts.sum() <= _LARGEST_TOTAL:
        raise ValueError(
            f"donnee adds up to {counts.sum():g}. It must hold counts, whose total is above 0 "
            f"and at most {_LARGEST_TOTAL:g}."
        )
    return counts


def _groups(by_quali: Any, index: pd.Index) -> "pd.Categorical[Any]":
    if np.ndim(by_quali) != 1 or len(by_quali) != len(index):
        raise ValueError(
            f"by_quali must name a column, or give a group for each of the "
            f"{counted(len(index), 'row')}. It has {counted(np.size(by_quali), 'value')}."
        )
    values = factor(pd.Series(by_quali))
    codes = align_to_rows(
        by_quali, np.where(values.codes < 0, np.nan, values.codes), index, "by_quali"
    )
    return pd.Categorical.from_codes(codes.astype(int), values.categories)


@as_in_r("FactoMineR")
def descfreq(donnee: Any, by_quali: Any = None, proba: float = 0.05) -> Descfreq:
    """Describe each row of a table of counts by the columns, as FactoMineR's `descfreq`.

    `by_quali` gives a group for each row, or names the column that does: the groups' sums are then
    described. Only the columns with a p-value of at most `proba` are listed.

    >>> from pyfactominer import load_dataset
    >>> descfreq(load_dataset("children").iloc[:14, :5])["work"].index.tolist()
    ['high_school_diploma']
    """
    call, frame, proba = Call(descfreq, locals()), as_frame(donnee, "donnee"), check_proba(proba)
    read: dict[str, Any] = {"donnee": frame}
    if by_quali is not None and (isinstance(by_quali, Positions) or np.ndim(by_quali) == 0):
        name = frame.columns[
            select_one(by_quali, frame.columns, "by_quali", "column", from_r=False)
        ]
        read["by_quali"] = np.array([frame.columns.get_loc(name)])
        by_quali, frame = frame[name], frame.drop(columns=[name])
    counts, names = _counts(frame), pd.Index(labels_of(frame.index))
    if by_quali is not None:
        groups = _groups(by_quali, frame.index)
        read.setdefault("by_quali", pd.Series(groups, frame.index))
        counts = pd.DataFrame(counts).groupby(groups.codes).sum().to_numpy()
        names = pd.Index(level_names(groups.categories))
    if not names.is_unique:
        raise ValueError(
            f"Several rows are named {listed(names[names.duplicated()].unique())}. Rename them, "
            "or add them up with by_quali=donnee.index."
        )
    row, column, total = counts.sum(axis=1, keepdims=True), counts.sum(axis=0), counts.sum()
    p, v = cell_tests(counts, row, column, total, mid=False)
    p[(row == 0) | (column == 0)] = np.nan
    values = [100 * ratio(counts, row), 100 * column / total, counts, column, p, v]
    tables = group_tables(values, _COLUMNS, dotted(frame.columns), proba)
    return Descfreq(dict(zip(names, tables, strict=True)), call.recipe(**read))
