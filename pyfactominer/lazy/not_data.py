"""Totals and blank rows in a Dask table. A total takes a pass only if a label announces it."""

import operator
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats, Ints
from pyfactominer.lazy.source import ACTIVE, ASIDE, ROLE, Source, columns_of, with_column
from pyfactominer.lazy.survey import Survey
from pyfactominer.tables import not_data
from pyfactominer.tables.frame import numeric_mask


def _votes(columns: Ints, part: pd.DataFrame) -> Floats:
    """For each column, the rows of `part`: for it if it is a total there, and else against."""
    votes = np.full(part.shape[1], -float(len(part)))
    votes[not_data.total_columns(columns_of(part), columns)] = len(part)
    return votes


def total_columns(source: Source, columns: Ints) -> Ints:
    """The totals among the active `columns`."""
    if not np.isin(not_data.labelled_totals(source.empty.columns), columns).any():
        return not_data.NOTHING
    return np.flatnonzero(source.reduced(partial(_votes, columns), operator.add) > 0)


def _without(part: pd.DataFrame, rows: Ints) -> pd.DataFrame:
    role = part[ROLE].to_numpy().copy()
    role[rows] = ASIDE
    return with_column(part, ROLE, role)


def _active(part: pd.DataFrame) -> Ints:
    return np.flatnonzero(part[ROLE].to_numpy() == ACTIVE)


def _without_blanks(columns: Ints, part: pd.DataFrame) -> pd.DataFrame:
    return _without(part, not_data.blank_rows(part, _active(part), columns))


def _without_labels(labels: pd.Index, part: pd.DataFrame) -> pd.DataFrame:
    return _without(part, np.flatnonzero(part.index.isin(labels)))


def _sums(labels: pd.Index, columns: Ints, part: pd.DataFrame) -> Floats:
    """Of the rows that aren't `labels`: the sums over the active ones, and over all."""
    plain = ~part.index.isin(labels)
    values = np.nan_to_num(part.iloc[:, columns].to_numpy(dtype=float, na_value=np.nan))
    return np.array([plain & (part[ROLE].to_numpy() == ACTIVE), plain], dtype=float) @ values


def _total_rows(source: Source, found: Survey, columns: Ints) -> pd.Index:
    rows, columns = found.rows, columns[numeric_mask(source.empty)[columns]]
    rows = rows.take(not_data.labelled_totals(rows.index))
    if not len(columns) or not len(active := _active(rows)):
        return rows.index[:0]
    sums = source.reduced(partial(_sums, rows.index, columns), operator.add)
    cells = np.nan_to_num(rows.iloc[active, columns].to_numpy(dtype=float, na_value=np.nan))
    terms = found.count(ACTIVE) - len(active)
    summing = [any(not_data.adds_up(total, each, terms) for each in sums) for total in cells]
    return rows.index[active[summing]]


def data_rows(
    source: Source, columns: Ints, first_pass: Callable[[Source], Survey]
) -> tuple[Source, Survey]:
    """The table with totals and blank rows among the supplementary ones, and its survey."""
    source = source.mapped(partial(_without_blanks, columns))
    found = first_pass(source)
    aside = np.flatnonzero(found.rows[ROLE].to_numpy() == ASIDE)
    not_data.warn_of_blanks(found.rows.index[not_data.blank_rows(found.rows, aside, columns)])
    if len(labels := _total_rows(source, found, columns)):
        not_data.warn_of_totals(labels, "row")
        source = source.mapped(partial(_without_labels, labels))
        found = first_pass(source)
    return source, found
