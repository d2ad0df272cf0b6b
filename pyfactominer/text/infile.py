"""FactoMineR's `write.infile`: every table of a result in one delimited text file."""

import functools
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TextIO

import numpy as np
import pandas as pd

from pyfactominer.io.write import append_file, as_text, is_call, require_free, write_file
from pyfactominer.results.blocks import SVD
from pyfactominer.results.layout import format_number, rounded
from pyfactominer.results.record import Record
from pyfactominer.tables.frame import as_frame, is_dask, numeric_mask
from pyfactominer.tables.messages import check_flag, check_integer, quoted

_SEPARATOR = re.compile(r"""[^\w.=+\-@"'\r\n]+""")
_format_number = functools.lru_cache(maxsize=4096)(format_number)


@dataclass(frozen=True)
class _Writer:
    sep: str
    nb_dec: int

    def cell(self, value: Any, digits: int = 7) -> str:
        if isinstance(value, float | np.floating):
            if 1e-3 <= abs(float(value)) < 99_999:  # here R's notation is C's
                return f"{value:.{digits}g}"
            return _format_number(float(value), digits) if value == value else "NA"
        if isinstance(value, bool | np.bool_):
            return str(value).upper()
        text = "NA" if pd.isna(value) is True else as_text(str(value))
        if any(mark in text for mark in (self.sep, '"', "\n", "\r")):
            return '"' + text.replace('"', '""') + '"'
        return text

    def line(self, values: Iterable[Any], digits: int = 7) -> str:
        return "".join([self.cell(value, digits) + self.sep for value in values])

    def matrix(self, values: Any, index: Iterable[Any], columns: Iterable[Any]) -> Iterator[str]:
        if values.dtype.kind == "f":
            values = rounded(values, self.nb_dec)
        digits = 7 if self.nb_dec <= 4 else 15  # R's 7 would cut the decimals that were asked for
        yield f"   {self.sep}{self.line(columns, 15)}"
        for label, row in zip(index, values, strict=True):
            yield self.cell(label, 15) + self.sep + self.line(row.tolist(), digits)
        yield ""

    def frame(self, table: pd.DataFrame) -> Iterator[str]:
        yield f"  {self.sep}{self.line(table.columns, 15)}"
        for row in table.itertuples(name=None):
            yield self.line(row, 15).removesuffix(self.sep)
        yield ""

    def lines(self, value: Any, in_result: bool = False) -> Iterator[str]:
        """A result's numeric tables are matrices in R, and a user's are data frames."""
        if isinstance(value, Record | Mapping):
            for name, item in _items(value):
                yield self.cell(name)
                yield from self.lines(item, in_result or not isinstance(value, dict))
        elif isinstance(value, pd.DataFrame):
            if in_result and numeric_mask(value).all():
                yield from self.matrix(value.to_numpy(dtype=float), value.index, value.columns)
            else:
                yield from self.frame(value)
        elif isinstance(value, np.ndarray) and value.ndim == 2:
            yield from self.matrix(value, [""] * len(value), ())
        elif isinstance(value, np.ndarray) and value.ndim == 3:
            yield from self.lines(list(np.moveaxis(value, -1, 0)))
        elif isinstance(value, list | tuple) and not all(map(pd.api.types.is_scalar, value)):
            yield from self.lines(dict(enumerate(value, 1)), in_result)
        elif is_dask(value):
            raise ValueError(
                "write_infile needs every row in memory, and X is or holds a Dask table. Use "
                ".compute() if the rows fit in memory, or write a part such as res.var."
            )
        elif value is None:
            yield from ("format non affichable", "")
        elif np.isscalar(value):
            yield self.line([value])
        elif hasattr(value, "to_pandas") and hasattr(value, "columns"):
            yield from self.frame(as_frame(value))
        elif np.ndim(value) == 1:
            yield self.line(value)
        else:
            raise TypeError(
                "X must be a result, a table, a vector, or a dict or list of those. It is or holds "
                f"a {type(value).__name__}, which can't be written."
            )


def _items(value: Record | Mapping[Any, Any]) -> Iterator[tuple[Any, Any]]:
    """The parts that R's object has, as it has them, less the call."""
    fields = value._fields() if isinstance(value, Record) else {}
    for name in value:
        if not is_call(value, name) and (not fields or fields[name].metadata.get("in_r", True)):
            yield name, value[name].to_numpy() if isinstance(value, SVD) else value[name]


def write_infile(
    X: Any,
    file: str | os.PathLike[str] | TextIO,
    sep: str = ";",
    append: bool = False,
    nb_dec: int = 4,
    *,
    overwrite: bool = False,
) -> None:
    """Write a result or a table to a text file in UTF-8, as FactoMineR's `write.infile`.

    Parameters
    ----------
    X
        A result, a table, a vector, or a dict or list of those.
    file
        A path, or a file that is open for text.
    sep
        What parts the cells. A label that contains it is quoted.
    append, overwrite
        Whether to add to an existing file, or to replace it. Without either it is refused.
    nb_dec
        The decimals of a result's tables and of 2-D arrays. As in R, vectors and a DataFrame
        of your own aren't rounded.

    Examples
    --------
    >>> import sys
    >>> write_infile({"sizes": [1.5, 2], "label": "=1+1"}, sys.stdout)
    sizes
    1.5;2;
    label
    '=1+1;
    """
    if not isinstance(sep, str) or not _SEPARATOR.fullmatch(sep):
        raise ValueError(f"sep={quoted(sep)} can't part cells. Use ';', ',', '|' or a tab.")
    append, overwrite = check_flag("append", append), check_flag("overwrite", overwrite)
    if append and overwrite:
        raise ValueError("append adds to the file and overwrite replaces it. Give only one.")
    lines = (f"{line}\n" for line in _Writer(sep, check_integer("nb_dec", nb_dec, 0)).lines(X))
    if not isinstance(file, str | os.PathLike):
        if not hasattr(file, "write"):
            raise TypeError(f"file must be a path or an open file, not a {type(file).__name__}.")
        file.write("".join(lines))
    elif append:
        append_file(file, "".join(lines).encode())
    else:
        write_file(require_free(file, overwrite), "".join(lines).encode(), overwrite)
