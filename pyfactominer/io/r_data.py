"""R's vectors and tables as pandas ones, and the table in an .rds or .rda file."""

import math
import re
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.io.columns import require_columns, told_apart
from pyfactominer.io.r_format import NA_INTEGER, NUMBERS, RObject, unserialized
from pyfactominer.results.blocks import numbered
from pyfactominer.tables.levels import factor, level_names
from pyfactominer.tables.messages import listed, quoted, suggest_name, warn
from pyfactominer.tables.wording import Argument

MALFORMED = (AttributeError, LookupError, OverflowError, RecursionError, TypeError)


def array_of(value: RObject) -> Any:
    """The values, in R's shape. With gaps, integers are floats and truths are objects."""
    data = value.data
    if value.kind not in (*NUMBERS, "character"):
        raise ValueError(f"numbers or text were expected, not an object of type {value.kind}")
    if value.kind == "double":
        data = np.where(np.isnan(data), np.nan, data)  # R's NA is a NaN that signals
    elif value.kind != "character":
        gaps, data = data == NA_INTEGER, data.astype(bool if value.kind == "logical" else np.int64)
        if gaps.any():
            data = np.where(gaps, np.array(None) if value.kind == "logical" else np.nan, data)
    return data.reshape(value.texts("dim") or -1, order="F")


def _times(value: RObject) -> Any:
    seconds = array_of(value).astype(float) * (86_400 if value.inherits("Date") else 1)
    known = np.isfinite(seconds)
    ticks = np.rint(np.where(known, seconds, 0) * 1e6).astype("datetime64[us]")
    times = pd.DatetimeIndex(np.where(known, ticks, np.datetime64("NaT", "us")))
    if value.inherits("Date"):
        return times.array
    zone, times = [*value.texts("tzone"), ""][0] or "UTC", times.tz_localize("UTC")
    try:  # R's GMT+2, as the standard's Etc/GMT+2, is two hours behind Greenwich
        return times.tz_convert(re.sub(r"^(?:GMT|UTC)([-+])0?(\d+)$", r"Etc/GMT\1\2", zone)).array
    except LookupError:
        warn(f"The time zone {zone!r} is unknown here, so its times are given in UTC.")
        return times.array


def column_of(value: RObject) -> Any:
    """A vector as a column. A factor keeps its levels and their order, used or not."""
    if value.inherits("factor"):
        numbers, levels = pd.factorize(pd.Index(value.texts("levels")))  # a level may be NA
        codes = np.append(-1, numbers)[np.maximum(value.data, 0)]
        return pd.Categorical.from_codes(codes, levels, value.inherits("ordered"))
    if value.inherits("Date") or value.inherits("POSIXct"):
        return _times(value)
    if value.inherits("integer64"):  # the bits of each double are those of an integer
        whole = value.data.view(np.int64)
        return pd.arrays.IntegerArray(whole, whole == np.iinfo(np.int64).min)
    values = array_of(value)
    if value.kind == "logical" and values.dtype == object:
        return pd.array(values.ravel(order="F"), dtype="boolean")
    return values.ravel(order="F")


def shape_of(value: RObject) -> tuple[int, ...]:
    """R's `dim`, or else the length."""
    if not value.inherits("data.frame"):
        return tuple(map(int, value.texts("dim"))) or (len(value.data),)
    rows = value.attributes["row.names"]
    counted = rows.kind == "integer" and len(rows.data) == 2 and rows.data[0] == NA_INTEGER
    count = abs(int(rows.data[1])) if counted else len(rows.data)
    if count > max((len(each.data) for each in value.data if each.data is not None), default=0):
        raise ValueError("A data frame has no column with a value for each row.")
    return count, len(value.data)


def labels_of(value: RObject, side: int) -> pd.Index | None:
    """The names of the rows (0) or columns (1) as text, if there are any."""
    if value.inherits("ftable"):  # the levels that meet in each row, joined as by R's as.matrix
        factors = value.texts(("row.vars", "col.vars")[side])
        joined = ["_".join(levels) for levels in product(*(each.data for each in factors))]
        return pd.Index(joined) if factors else None
    if (names := value.side(side)) is None:
        return None
    if names.kind == "character":
        return pd.Index(names.data)
    counted = len(names.data) == 2 and names.data[0] == NA_INTEGER
    return numbered("", shape_of(value)[0]) if counted else pd.Index(level_names(names.data))


def frame_of(value: RObject) -> pd.DataFrame:
    """A data frame or a matrix. Rows without names are "1", "2"..., and columns V1, V2..."""
    rows, width = shape_of(value)
    if not value.inherits("data.frame") and not 0 < math.prod((rows, width)) == len(value.data):
        raise ValueError("The matrix is empty.")
    index, names = labels_of(value, 0), labels_of(value, 1)
    index = numbered("", rows) if index is None else index
    names = numbered("V", width) if names is None else names
    if not value.inherits("data.frame"):
        return pd.DataFrame(array_of(value), index, names)
    columns, headers = [], []
    for name, column in zip(names, value.data, strict=True):
        if column.kind not in (*NUMBERS, "character"):
            raise ValueError(
                f"Column {quoted(name)} holds neither numbers nor text. Drop or convert it in R."
            )
        if len(column.data) == rows:
            columns.append(column_of(column))
            headers.append(name)
        else:  # a matrix in a column is spread, as R prints it
            inner = frame_of(column)
            columns += [each.array for _, each in inner.items()]
            headers += [f"{name}.{each}" for each in inner.columns]
    return pd.DataFrame(dict(enumerate(columns)), index).set_axis(headers, axis=1)


def _is_table(value: RObject | None) -> bool:
    return value is not None and (value.inherits("data.frame") or len(value.texts("dim")) == 2)


def _chosen(objects: dict[str, Any], name: str | None) -> Any:
    tables = [key for key, value in objects.items() if _is_table(value)]
    if name is not None:
        if name not in objects:
            raise ValueError(f"There is no object {quoted(name)}. {suggest_name(name, tables)}")
        return objects[name]
    if len(tables) > 1:
        raise ValueError(
            f"The file holds several tables: {listed(tables)}. Choose one, as in "
            + Argument("name", repr(tables[0]))
            + "."
        )
    if not tables:
        raise ValueError(f"There is no table among its objects: {listed(objects) or 'none'}.")
    return objects[tables[0]]


def r_table(raw: bytes, name: str | None, encoding: str | None) -> pd.DataFrame:
    """The data frame or matrix that `saveRDS` wrote, or the one called `name` that `save` did."""
    value, several = unserialized(raw, encoding)
    try:
        if several:
            value = _chosen(value.items() if value else {}, name)
        elif name is not None:
            raise ValueError(
                "An .rds file holds one object, so " + Argument("name", "") + " doesn't apply."
            )
        if not _is_table(value):
            kind = "NULL" if value is None else [*value.texts("class"), value.kind][0]
            raise ValueError(
                f"This is an R object of class {kind!r}, not a data frame or a matrix. The result "
                "of an analysis is read by read_rds."
            )
        return frame_of(value)
    except MALFORMED as error:
        raise ValueError("The table in this file is malformed. Save it again in R.") from error


def arranged(frame: pd.DataFrame, row_names: bool | str | None, asked: list[str]) -> pd.DataFrame:
    """An R table under `read_table`'s `row_names` and `categories`."""
    frame.columns = pd.Index(told_apart(list(frame.columns)))
    require_columns([*asked, row_names] if isinstance(row_names, str) else asked, frame.columns)
    for name in asked:
        frame[name] = factor(frame[name], keep_unused=True)
    if not row_names:
        return frame if row_names is None else frame.set_axis(numbered("", len(frame)))
    column = frame.pop(frame.columns[0] if row_names is True else row_names)
    if (faulty := column.isna() | column.duplicated()).any():
        raise ValueError(
            f"Column {quoted(column.name)} can't name the rows: in row {faulty.argmax() + 1} it "
            "has a gap, or repeats a value."
        )
    return frame.set_axis(pd.Index(level_names(column), name=column.name))
