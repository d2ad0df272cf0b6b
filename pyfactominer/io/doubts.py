"""Warnings about what a file really says, but its author probably didn't mean to analyse."""

import re
from typing import Any

import numpy as np

from pyfactominer.io.columns import Cells
from pyfactominer.io.numerals import NUMERIC_GAPS
from pyfactominer.io.row_names import is_identifier
from pyfactominer.tables.messages import warn

_MOST_LEVELS = 100
_MOST_DAYS = 5_000
_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}")
_DAY_OR_MONTH = re.compile(r"\b\d\d?\b")
_TOTAL = re.compile(r"(grand )?(totals?|totaux|sum|somme)( g[ée]n[ée]ral)? ?:?", re.IGNORECASE)


def warn_of_identifiers(columns: dict[str, Any]) -> None:
    """Warn of a numeric column that seems to number the rows."""
    for position, (name, values) in enumerate(columns.items()):
        if values.dtype.kind != "i":
            continue
        counts_up = position == 0 and len(values) >= 10 and values[0] in (0, 1)
        if is_identifier(name) or (counts_up and (np.diff(values) == 1).all()):
            warn(
                f"Column {name!r} looks like an identifier, and is kept as a numeric variable. "
                f"Pass row_names={name!r} or categories={name!r}, or row_names=False to keep it."
            )


def warn_of_spellings(columns: dict[str, Cells]) -> None:
    """Warn of two levels that differ only in case. Short codes, such as 'Aa' and 'aa', may."""
    for name, cells in columns.items():
        seen: dict[str, str] = {}
        if len(cells.distinct) > _MOST_LEVELS or max(map(len, cells.distinct)) <= 2:
            continue
        for cell in cells.distinct:
            other = seen.setdefault(cell.casefold().rstrip("."), cell)
            if other != cell and cell[:1].isalpha() and cell not in NUMERIC_GAPS:
                _warn_of_both(name, other, cell)
                break


def warn_of_dates(columns: dict[str, Cells]) -> None:
    """Warn of one day spelled in two ways. 01/02 and 02/01, in one pattern, are two days."""
    for name, cells in columns.items():
        seen: dict[tuple[int, ...], tuple[str, list[int], str]] = {}
        for cell in filter(_DATE.fullmatch, cells.distinct[:_MOST_DAYS]):
            numbers, pattern = [*map(int, re.findall(r"\d+", cell))], _DAY_OR_MONTH.sub("", cell)
            other, theirs, own = seen.setdefault(tuple(sorted(numbers)), (cell, numbers, pattern))
            if other != cell and (theirs == numbers or own != pattern):
                _warn_of_both(name, other, cell)
                break


def _warn_of_both(name: str, one: str, other: str) -> None:
    warn(
        f"Column {name!r} has both {one!r} and {other!r}, which are two categories. "
        f"Spell them alike, or pass categories={name!r} if they do differ."
    )


def warn_of_one_column(name: str, cells: Cells) -> None:
    """Warn of a table's only column, if each of its cells looks like a whole row."""
    for sep in ",;\t|:":
        if sep in name and all(sep in cell for cell in cells.distinct):
            warn(
                f"The table has one column, {name!r}, with {sep!r} in every cell. If these are "
                f"whole rows, pass sep={sep!r} and remove any quotes around them."
            )
            return


def warn_of_total(first: Cells, columns: dict[str, Any]) -> None:
    """Warn of a last row that is labelled as the total of the others."""
    label, rows = first.distinct[first.codes[-1]], len(first)
    if _TOTAL.fullmatch(label) and any(values.dtype.kind in "if" for values in columns.values()):
        warn(
            f"The last row, {label!r}, looks like a total, and is kept as a row. Pass "
            f"nrows={rows - 1} to leave it out, or nrows={rows} to keep it."
        )
