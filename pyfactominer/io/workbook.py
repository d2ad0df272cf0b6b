"""A sheet of an .xlsx workbook as CSV text, so that one reader serves every file."""

import csv
import datetime
import io
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from pyfactominer.io.numerals import ambiguity, decimal_mark, is_ambiguous
from pyfactominer.tables.messages import listed, offer, quoted, warn

MOST_UNPACKED = 512 * 2**20
MOST_CELLS = 20_000_000
_TOO_LARGE = "Save the sheet as .csv, which is also far quicker to read."


def _open(raw: bytes, *, formulas: bool) -> Any:
    import openpyxl

    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(raw)).infolist()) > MOST_UNPACKED:
        raise ValueError(f"The workbook unpacks to over {MOST_UNPACKED >> 20} MiB. {_TOO_LARGE}")
    return openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=not formulas)


def _require_room(cells: int) -> None:
    if cells > MOST_CELLS:
        raise ValueError(f"The sheet spans over {MOST_CELLS:,} cells. {_TOO_LARGE}")


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs record a wrong size
    cells = 0
    for row in sheet.iter_rows(values_only=True):
        cells += len(row) + 1
        _require_room(cells)
        yield tuple(row)


def _holds_table(sheet: Any) -> bool:
    wide = sum(len(row) - row.count(None) > 1 for row in islice(_rows(sheet), 100))
    return sheet.sheet_state == "visible" and wide > 1


def _choose(book: Any, sheet: str | int | None) -> tuple[str, list[str]]:
    """The name of the sheet to read, and those of the tables that a guess passes over."""
    names = [each.title for each in book.worksheets]
    if sheet is None:
        first, *others = [name for name in names if _holds_table(book[name])] or names[:1]
        return first, others
    if isinstance(sheet, int) and str(sheet) not in names and 0 <= sheet < len(names):
        return names[sheet], []
    if str(sheet) not in names:
        raise ValueError(f"There is no sheet {quoted(sheet)}. {offer(sheet, names)}")
    return str(sheet), []


def _values(raw: bytes, sheet: str | int | None) -> tuple[list[tuple[Any, ...]], str, list[str]]:
    book = _open(raw, formulas=True)
    name, others = _choose(book, sheet)
    rows = list(_rows(book[name]))
    formulas = [
        (line, column)
        for line, row in enumerate(rows)
        for column, cell in enumerate(row)
        if (isinstance(cell, str) and cell.startswith("=")) or hasattr(cell, "ref")
    ]
    if formulas:
        rows = list(_rows(_open(raw, formulas=False)[name]))
        if all(rows[line][column] is None for line, column in formulas):
            raise ValueError(
                f"The formula in row {formulas[0][0] + 1}, column {formulas[0][1] + 1} has no "
                "saved value. Open the workbook in a spreadsheet and save it again."
            )
    return rows, name, others


def _text(cell: Any, mark: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", mark)
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return "" if cell is None else str(cell)


def sheet_text(raw: bytes, sheet: str | int | None, decimal: str | None) -> tuple[str, str]:
    """A sheet as comma-separated text with a line per row, and its decimal mark."""
    try:
        with warnings.catch_warnings():  # about styles and extensions, which we don't read
            warnings.filterwarnings("ignore", module="openpyxl")
            rows, name, others = _values(raw, sheet)
    except (zipfile.BadZipFile, zlib.error, LookupError, OSError, SyntaxError, RuntimeError) as why:
        raise ValueError(
            "This is a zip archive or a damaged workbook. Unpack it, or save it again as .xlsx."
        ) from why
    if others:
        warn(f"Read the sheet {name!r}, not {listed(others)}. Choose one with sheet=.")
    width = max(map(len, rows), default=0)
    _require_room(width * len(rows))
    typed = dict.fromkeys(cell.strip() for row in rows for cell in row if isinstance(cell, str))
    decimal = decimal or decimal_mark(typed)
    if decimal is None and (cell := next(filter(is_ambiguous, typed), None)):
        raise ambiguity(cell, f"is stored as text in the sheet {name!r}. It")
    mark, text = decimal or ".", io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [_text(cell, mark) for cell in row] + [""] * (width - len(row)) for row in rows
    )
    return text.getvalue(), mark
