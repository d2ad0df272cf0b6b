"""Read a table from a file, in whichever form it was saved."""

import os
from collections.abc import Iterable
from typing import Any

import pandas as pd

from pyfactominer.io import workbook
from pyfactominer.io.columns import Gaps
from pyfactominer.io.delimited import Delimited
from pyfactominer.io.layout import find_layout
from pyfactominer.io.numerals import GAPS, NUMERIC_GAPS
from pyfactominer.io.parsing import Body
from pyfactominer.io.r_data import arranged, r_table
from pyfactominer.io.r_unserialize import is_serialized
from pyfactominer.io.source import decoded, file_bytes, file_path
from pyfactominer.io.table import table_of
from pyfactominer.tables.messages import check_flag, check_integer, check_option, quoted


def read_table(
    path: str | os.PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    nrows: int | None = None,
    row_names: bool | str | None = None,
    sheet: str | int | None = None,
    na_values: str | float | Iterable[str | float] = (),
    keep_default_na: bool = True,
    categories: str | Iterable[str] = (),
    name: str | None = None,
) -> pd.DataFrame:
    """Read text, a workbook (.xlsx, .xlsb, .xls, .ods), or R's .rds or .rda.

    What is left as None is worked out. A column that isn't all numbers is text. Titles of groups
    above the column names give columns of two levels: the title, and the name.

    sep: the character between cells. " " or R's "" stands for runs of spaces and tabs.
    decimal: "." or ",". The other one, or a space, may group thousands.
    encoding: needed only for text that isn't UTF-8, UTF-16 or cp1252 (Latin-1).
    header: whether the table's first line names the columns.
    skip: the number of lines above the table. nrows: the most rows to read.
    row_names: a column's name, True for the first column, or False for "1", "2"... The guess
        takes the first column if it has no header, or if its cells are all distinct and are
        either text or under a header such as "id".
    sheet: a sheet's name, or its position from 0.
    na_values: more cells that mean missing. keep_default_na=False leaves only these and "".
    categories: the names of columns to read as categories, whatever they hold.
    name: the table to read, from an .rda or .RData file that holds several.

    >>> import tempfile
    >>> from pathlib import Path
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "t.csv").write_text("Weather\\n;Jan;Jul\\nBrest;6,1;15,6\\n")
    ...     read_table(Path(folder, "t.csv"))
           Jan   Jul
    Brest  6.1  15.6
    """
    file = file_path(path)
    sep = " " if sep in ("", r"\s+") else "\t" if sep == r"\t" else sep
    if sep is not None and not (
        isinstance(sep, str) and len(sep.encode()) == 1 and sep not in '"\r\n'
    ):
        raise ValueError(f"sep must be one character, such as ';', not {quoted(sep)}.")
    if not isinstance(row_names, bool | str | None):
        raise TypeError(
            f"row_names must be a column's name, True for the first column (R's row.names=1) "
            f"or False, not {quoted(row_names)}."
        )
    decimal = None if decimal is None else check_option("decimal", decimal, [".", ","])
    header = None if header is None else check_flag("header", header)
    above = 0 if skip is None else check_integer("skip", skip, 0)
    nrows = None if nrows is None else check_integer("nrows", nrows)
    given = frozenset(["", *_texts(na_values)])
    usual = check_flag("keep_default_na", keep_default_na)
    gaps = Gaps(given | GAPS, given | NUMERIC_GAPS) if usual else Gaps(given, given)

    try:
        raw = file_bytes(file)
        if is_serialized(raw) or file.suffix.lower() in (".rds", ".rda", ".rdata"):
            layouts = {"sep": sep, "decimal": decimal, "header": header, "skip": skip}
            layouts |= {"sheet": sheet, "na_values": (given != {""}) or None}
            layouts["keep_default_na"] = not usual or None
            if idle := [option for option, value in layouts.items() if value is not None]:
                raise ValueError(f"This is an R file, to which {idle[0]}= doesn't apply.")
            table = r_table(raw, name, encoding).iloc[:nrows].copy()
            return arranged(table, row_names, _texts(categories))
        if name is not None:
            raise ValueError("This is not an .rda or .RData file, so name= doesn't apply.")
        sheet_mark, merged_titles = None, False
        if raw.startswith(workbook.SIGNATURES):
            if sep or encoding:
                raise ValueError("This is a workbook, to which sep= and encoding= don't apply.")
            text, sheet_mark, merged_titles = workbook.read_sheet(raw, sheet, decimal)
            sep = workbook.SEP
        elif sheet is not None:
            raise ValueError("This is not a workbook, so sheet= doesn't apply.")
        else:
            text = decoded(raw, encoding)
        del raw  # so that a large file is held twice at most
        source = Delimited.of(text, sep, above, nrows is None)
        del text
        layout = find_layout(
            source.rows(above), header, skip is None, merged_titles, gaps.in_numbers
        )
        body = Body(source, layout, nrows)
        return table_of(body, decimal, sheet_mark, gaps, row_names, _texts(categories))
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from error.__cause__


def _texts(values: Any) -> list[str]:
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return [str(value).strip() for value in (values if several else [values])]
