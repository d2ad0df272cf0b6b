"""Any table that a user brings, as a DataFrame of our own."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Ints
from pyfactominer.tables.messages import listed, offer, quoted
from pyfactominer.tables.record import Record, snapshot

_NUMBER_OBJECTS = ("integer", "floating", "mixed-integer-float", "decimal")


def _mend(table: Any) -> str:
    """How to get a table from what was given in place of one."""
    if isinstance(table, str | os.PathLike):
        return " Read a file with read_table(path)."
    if isinstance(table, Record):
        return " Give one of its tables, such as res.ind.coord."
    if hasattr(table, "toarray"):
        return " Only CA takes a sparse table: call its toarray()."
    return " Call its collect()." if hasattr(table, "collect") else ""


def _from_array(table: Any, argument: str) -> pd.DataFrame:
    if isinstance(table, np.ma.MaskedArray):
        table = np.ma.filled(table.astype(float), np.nan)
    array = table if isinstance(table, np.ndarray) else np.array(table, dtype=object)
    if array.dtype.names:
        return pd.DataFrame(array)
    if array.ndim != 2:
        kind = f"{array.ndim}-D " * bool(array.ndim) + type(table).__name__
        raise TypeError(
            f"{argument} must be a table with rows and columns: a pandas, Polars or Arrow "
            f"table, or a 2-D array. It is a {kind}.{_mend(table)}"
        )
    columns = [f"V{number + 1}" for number in range(array.shape[1])]
    return pd.DataFrame(array, columns=columns, copy=False)


def to_pandas(table: Any) -> Any:
    """A Polars or Arrow table or column in pandas. Polars' own conversion needs pyarrow."""
    if type(table).__module__.partition(".")[0] != "polars":
        return table.to_pandas()
    if hasattr(table, "get_columns"):
        return pd.DataFrame({column.name: to_pandas(column) for column in table.get_columns()})
    values = table.to_numpy()
    if type(table.dtype).__name__ == "Enum":
        values = pd.Categorical(values, table.dtype.categories.to_list(), ordered=True)
    return pd.Series(values, name=table.name, copy=False)


def is_dask(value: Any) -> bool:
    """Whether `value` is a Dask collection."""
    return type(value).__module__.partition(".")[0] in ("dask", "dask_expr")


def _refuse_dask(table: Any, argument: str) -> None:
    if is_dask(table):
        raise TypeError(
            f"{argument} is a Dask table, which only PCA, MCA, FAMD, lda, AFD and their fits on "
            "one take. Use its compute() if it fits in memory."
        )


def is_labelled(table: Any) -> bool:
    """Whether `table` has column names of its own, unlike an array or a list of rows."""
    return isinstance(table, pd.DataFrame | pd.Series | Mapping) or hasattr(table, "to_pandas")


def as_frame(table: Any, argument: str = "X", *, keep: bool = True) -> pd.DataFrame:
    """`table` as a DataFrame with distinct column names. An array's are V1, V2... as in R.

    Later changes to `table` don't reach it. With `keep=False` they may, which saves a copy
    when the frame isn't stored in a result.
    """
    _refuse_dask(table, argument)
    if isinstance(table, pd.DataFrame):
        frame = snapshot(table) if keep else table.copy(deep=False)
    elif isinstance(table, pd.Series | Mapping):
        frame = pd.DataFrame(table).copy()
    elif hasattr(table, "to_pandas"):
        frame = pd.DataFrame(to_pandas(table))
    else:
        frame = _from_array(table, argument).copy(deep=keep)
    if 0 in frame.shape:
        raise ValueError(f"{argument} is empty: it has no {'columns' if len(frame) else 'rows'}.")
    if not frame.columns.is_unique:
        repeated = frame.columns[frame.columns.duplicated()].unique()
        raise ValueError(f"{argument} has duplicate column names: {listed(repeated)}. Rename them.")
    for position in map(int, np.flatnonzero(dtype_kinds(frame) == "O")):
        column = frame.iloc[:, position]
        if not isinstance(column.dtype, pd.CategoricalDtype | pd.StringDtype):
            values = column.astype(object)
            if pd.api.types.infer_dtype(values) in _NUMBER_OBJECTS:
                frame.isetitem(position, values.where(values.notna(), np.nan).to_numpy(float))
    return frame


def as_columns(table: Any, argument: str, *, keep: bool = True) -> pd.DataFrame:
    """`as_frame`, for an argument that may be a vector: a table of one column."""
    has_fields = getattr(getattr(table, "dtype", None), "names", None)
    if not (is_labelled(table) or has_fields) and np.ndim(table) == 1 and len(table):
        table = {"V1": table}
    return as_frame(table, argument, keep=keep)


def dtype_kinds(frame: pd.DataFrame) -> Any:
    """numpy's letter for the kind of each column."""
    return np.array([dtype.kind for dtype in frame.dtypes.tolist()], dtype="U1")


def numeric_mask(frame: pd.DataFrame) -> Any:
    """Which columns hold numbers."""
    kinds = dtype_kinds(frame)
    return (kinds == "f") | (kinds == "i") | (kinds == "u")


def why_not_numeric(column: "pd.Series[Any]") -> str:
    """A clause on why a column isn't numeric, with the stray cell where one spoils it."""
    name, cells = quoted(column.name), column.dropna()
    if cells.empty:
        return f"column {name} is empty"
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return f"column {name} is not numeric (its type is {column.dtype})"
    stray = pd.to_numeric(cells.astype(str).str.replace(",", "."), errors="coerce").isna()
    if not stray.any():
        return f"column {name} holds numbers as text, such as {quoted(cells.iloc[0])}"
    cell = f"{quoted(cells[stray].iloc[0])} in row {quoted(cells.index[stray][0])}"
    if stray.mean() < 0.5:
        return f"column {name} is numeric but for {cell}"
    return f"column {name} holds text, such as {cell}"


def matching_columns(
    newdata: Any, names: pd.Index, argument: str = "newdata", width: int | None = None
) -> pd.DataFrame:
    """The columns `names` of new rows: by name, or in order from an array without names.

    Such an array has just those columns, or all the `width` columns of the array that was fitted.
    A Series, a dict of single values or a flat array is one row.
    """
    _refuse_dask(newdata, argument)
    if isinstance(newdata, Mapping) and not any(map(np.ndim, newdata.values())):
        newdata = pd.DataFrame([newdata])
    elif isinstance(newdata, pd.Series):
        one_column = list(names) == [newdata.name]
        newdata = newdata.to_frame() if one_column else newdata.to_frame().T
    elif not is_labelled(newdata) and np.ndim(newdata) == 1:
        newdata = [list(newdata)]
    frame = as_frame(newdata, argument, keep=False)
    if not is_labelled(newdata) and frame.shape[1] == len(names):
        return frame.set_axis(names, axis=1)
    positions: Ints = frame.columns.get_indexer(names)
    if (positions >= 0).all() and (is_labelled(newdata) or frame.shape[1] == width):
        return frame.take(positions, axis=1)
    if not is_labelled(newdata):
        raise ValueError(
            f"{argument} has {frame.shape[1]} unnamed columns, and the fit needs "
            f"{len(names)}: {listed(names)}."
        )
    missing, spare = names[positions < 0], frame.columns.difference(names, sort=False)
    hint = offer(missing[0], spare) if len(spare) else ""
    raise ValueError(
        f"{argument} lacks the column{'s' * (len(missing) > 1)} {listed(missing)}. "
        f"{hint if hint.endswith('?') else ''}".strip()
    )
