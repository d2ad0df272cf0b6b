"""From a Dask table and the arguments that have a value for each row, to a `Source`."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.delayed import delayed

from pyfactominer.lazy.source import (
    ACTIVE,
    GROUP,
    ROLE,
    WEIGHT,
    Source,
    as_in_memory,
    columns_of,
    with_column,
)
from pyfactominer.tables import roles
from pyfactominer.tables.frame import as_frame, is_dask
from pyfactominer.tables.messages import counted, quoted
from pyfactominer.tables.selectors import align_to_rows, select, select_sample
from pyfactominer.tables.weights import WeightedTable

_SAME_TABLE = "Take it from the same Dask DataFrame."


def _through(table: Any, work: Callable[..., Any], meta: pd.DataFrame, *more: Any) -> Any:
    options = {"meta": meta, "enforce_metadata": False, "align_dataframes": False}
    return table.map_partitions(work, *more, **options)


def _beside(part: pd.DataFrame, values: "pd.Series[Any]", name: str, argument: str) -> pd.DataFrame:
    if not values.index.equals(part.index):
        raise ValueError(
            f"{argument} doesn't have the rows of the table, partition by partition. {_SAME_TABLE}"
        )
    return with_column(part, name, values.array)


def _with_series(table: Any, name: str, values: Any, argument: str) -> Any:
    if not isinstance(values, dd.Series):
        raise TypeError(f"{argument} must be one column, not a Dask {type(values).__name__}.")
    if name == ROLE and values.dtype.kind != "b":
        raise TypeError(f"{argument}: a choice of rows on Dask must be a Series of booleans.")
    if values.npartitions != table.npartitions:
        raise ValueError(
            f"{argument} has {counted(values.npartitions, 'partition')}, and the table has "
            f"{table.npartitions:,}. {_SAME_TABLE}"
        )
    meta = with_column(table._meta, name, values._meta.array)
    return _through(table, _beside, meta, values, name, argument)


def _index_of(part: pd.DataFrame) -> pd.Index:
    return part.index


def _with_piece(part: pd.DataFrame, piece: pd.DataFrame) -> pd.DataFrame:
    """`piece` has each row of `part` once or more, under its position in the table."""
    if len(piece) > len(part):
        part = part.take(piece.index - piece.index[0])
    for name in piece.columns:
        part = with_column(part, name, piece[name].array)
    return part


def _in_memory(given: dict[str, tuple[Any, str]], index: pd.Index, chosen_are: int) -> pd.DataFrame:
    """The arguments as columns, read against the labels of the rows as they are for pandas.

    A row that `subset` chooses several times comes as many times.
    """
    found, active = pd.DataFrame(index=pd.RangeIndex(len(index))), np.arange(len(index))
    times = np.ones(len(index), dtype=np.intp)
    if ROLE in given:
        selector, argument = given[ROLE]
        if chosen_are == ACTIVE:
            rows = select_sample(selector, index, argument)
        else:
            rows = select(selector, index, argument, "row")
        times = np.bincount(rows, minlength=len(index))
        found[ROLE] = chosen = times > 0
        active = active[chosen == (chosen_are == ACTIVE)]
    if WEIGHT in given:
        weights = np.zeros(len(index))
        weights[active] = roles.weights(given[WEIGHT][0], index, active, "row_w", "row")
        found[WEIGHT] = weights
    if GROUP in given:
        values, argument = given[GROUP]
        if len(values) != len(index):
            raise ValueError(
                f"{argument} has {counted(len(values), 'value')} for {counted(len(index), 'row')}."
            )
        order = align_to_rows(values, np.arange(len(index)), index, argument)
        found[GROUP] = pd.Series(values).array[order]
    return found.take(np.repeat(np.arange(len(index)), np.maximum(times, 1)))


def _with_values(table: Any, given: dict[str, tuple[Any, str]], chosen_are: int) -> Any:
    """One pass, for the labels of the rows. Delayed partitions can't be regrouped afterwards."""
    table = table.optimize()
    parts = table.to_delayed(optimize_graph=False)
    indexes = delayed(list)(list(map(delayed(_index_of), parts))).compute()
    values = _in_memory(given, indexes[0].append(indexes[1:]), chosen_are)
    ends = values.index.searchsorted(np.cumsum([0, *map(len, indexes)]))
    pieces = (values.iloc[start:stop] for start, stop in pairwise(ends))
    joined = list(map(delayed(_with_piece), parts, pieces))
    meta = _with_piece(table._meta, values.iloc[:0])
    with dask.config.set({"dataframe.convert-string": False}):
        return dd.from_delayed(joined, meta, table.divisions, verify_meta=False)


def _finished(part: pd.DataFrame, weight: Any, chosen_are: int, argument: str) -> pd.DataFrame:
    """The partition with its weights and roles last, in that order."""
    weights, role = np.ones(len(part)), np.zeros(len(part), dtype=np.int8)
    if weight is not None:
        weights = part[weight].to_numpy(dtype=float, na_value=np.nan)
    if ROLE in part:
        for row in part.index[part[ROLE].isna().to_numpy()][:1]:
            raise ValueError(f"{argument} has a missing value, in row {quoted(row)}.")
        role[:] = np.where(part[ROLE].to_numpy(dtype=bool), chosen_are, 1 - chosen_are)
    if used := [name for name in (weight, ROLE) if name is not None and name in part]:
        part = part.drop(columns=used)
    return with_column(with_column(part, WEIGHT, weights), ROLE, role)


def dask_frame(table: Any, argument: str) -> Any:
    """`table`, read as in memory, if it is a Dask DataFrame whose columns have distinct names."""
    if not isinstance(table, dd.DataFrame):
        raise TypeError(
            f"{argument} must be a Dask DataFrame when an argument is on Dask, not a "
            f"{type(table).__module__.partition('.')[0]} {type(table).__name__}."
        )
    for name in as_frame(table._meta_nonempty, argument).columns:
        if name in (WEIGHT, ROLE, GROUP):
            raise ValueError(
                f"{argument}: the column name {name!r} is reserved on Dask. Rename it."
            )
    return as_in_memory(table)


def read(
    table: Any,
    row_w: Any,
    choice: tuple[Any, str],
    chosen_are: int,
    groups: tuple[Any, str] = (None, ""),
) -> Source:
    """The table with its weights, and the role `chosen_are` for the rows that `choice` names.

    `choice` and `groups` are an argument's value and its name.
    """
    header = WeightedTable.of(table._meta, row_w)
    given = {ROLE: choice, WEIGHT: (header.given and header.given.values, "row_w"), GROUP: groups}
    given = {name: pair for name, pair in given.items() if pair[0] is not None}
    weight = WEIGHT if WEIGHT in given else None
    if header.column is not None:
        weight = given.pop(WEIGHT)[0].name
    for name in [name for name, pair in given.items() if is_dask(pair[0])]:
        table = _with_series(table, name, *given.pop(name))
    if given:
        table = _with_values(table, given, chosen_are)
    if weight is not None and (dtype := table._meta[weight].dtype).kind not in "iufb":
        raise TypeError(f"row_w must hold numbers, not {dtype}.")
    meta = _finished(table._meta, weight, chosen_are, choice[1])
    table = _through(table, _finished, meta, weight, chosen_are, choice[1])
    return Source(table, columns_of(meta), header)
