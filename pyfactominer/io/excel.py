"""A result as an Excel workbook, with a sheet for each block."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.io.write import is_call, require_free, tables_below, write_file
from pyfactominer.io.xlsx import MOST_COLUMNS, NOT_XML, Band, xlsx_bytes
from pyfactominer.results.record import Record
from pyfactominer.tables.messages import quoted

_UNSAFE_IN_NAME = re.compile(rf"[{NOT_XML}\t\n:\\/?*\[\]]|^'|'$")
_LONGEST_NAME = 31


def _tabulated(value: Any) -> Any:
    """An array or a single value as a table. Its rows count from 1, as in R."""
    if isinstance(value, np.ndarray) and value.ndim == 3:  # a matrix for each group
        return dict(enumerate(np.moveaxis(value, -1, 0), 1))
    if isinstance(value, np.ndarray | list | tuple) and np.ndim(value) in (1, 2):
        table = pd.Series(value) if np.ndim(value) == 1 else pd.DataFrame(value)
        return table.set_axis(pd.RangeIndex(1, len(table) + 1))
    return pd.Series([value], [None]) if np.isscalar(value) else value


def _bands(tables: Iterable[tuple[str, pd.DataFrame]]) -> list[Band]:
    """Tables go side by side while they have the same rows, and the sheet has room."""
    bands: list[Band] = []
    for title, table in tables:
        if not table.shape[1]:
            continue
        for band in bands:
            if band.index.equals(table.index) and band.width + table.shape[1] < MOST_COLUMNS:
                band.tables.append((title, table))
                break
        else:
            bands.append(Band([(title, table)]))
    return bands


def _sheet_name(name: str, taken: set[str]) -> str:
    """A name that Excel accepts, and that isn't in `taken`, to which it is added."""
    count, suffix = 1, ""
    while True:
        # Excel counts a name's length in UTF-16 units.
        units = name.encode("utf-16-le", "replace")[: 2 * (_LONGEST_NAME - len(suffix))]
        legal = (_UNSAFE_IN_NAME.sub("_", units.decode("utf-16-le", "ignore")) or "_") + suffix
        if legal.casefold() not in taken:
            taken.add(legal.casefold())
            return legal
        count += 1
        suffix = f" ({count})"


def _call(call: Any) -> dict[str, Any]:
    """The call as text, and the options that are single values."""
    if not isinstance(call, Record):
        return {"call": call}
    options = {name: value for name, value in vars(call).items() if np.isscalar(value)}
    return {"call": options.pop("call", None)} | options


def workbook_bytes(res: Record | Mapping[Any, Any]) -> bytes:
    """The .xlsx file that `to_excel` writes.

    >>> import io
    >>> content = workbook_bytes({"eig": pd.Series([1.5, 0.5])})
    >>> pd.ExcelFile(io.BytesIO(content), engine="openpyxl").sheet_names
    ['call', 'eig']
    """
    if not isinstance(res, Record | Mapping):
        raise TypeError(f"res must be a result or a dict of tables, not a {type(res).__name__}.")
    facts = {"result": getattr(type(res), "title", type(res).__name__)}
    sheets, taken = {}, {"call", "history"}  # Excel keeps "History" for itself
    for name in res:
        if is_call(res, name):
            facts |= _call(res[name])
        elif np.isscalar(value := res[name]):
            facts[str(name)] = value
        elif bands := _bands(tables_below(value, (str(name),), _tabulated)):
            sheets[_sheet_name(str(name), taken)] = bands
    about = pd.Series(facts, dtype=object).dropna().to_frame("value")
    return xlsx_bytes({"call": [Band([("call", about)])], **sheets})


def to_excel(
    res: Record | Mapping[Any, Any], path: str | os.PathLike[str], overwrite: bool = False
) -> Path:
    """Write a result to an .xlsx file: its call, then a sheet for each block. Returns the path.

    Numbers keep every digit, and labels are text, never formulas. An existing file is replaced
    only with `overwrite=True`, and stays whole if the writing fails.
    """
    if Path(path).suffix.casefold() != ".xlsx":
        raise ValueError(f"path must end in .xlsx for Excel to open it: {quoted(os.fspath(path))}.")
    require_free(path, overwrite)
    return write_file(path, workbook_bytes(res), overwrite)
