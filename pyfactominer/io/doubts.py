"""Warnings about what a file really says, but its author probably didn't mean to analyse."""

import re
import unicodedata
from typing import Any

import numpy as np

from pyfactominer.io.columns import Cells
from pyfactominer.io.numerals import NUMERIC_GAPS
from pyfactominer.io.row_names import is_identifier
from pyfactominer.tables.messages import listed, warn

_MOST_LEVELS = 100
_MOST_DAYS = 5_000
_MOST_SPOILED = 5  # columns that get a warning each
_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}")
_DAY_NUMBER = re.compile(r"[1-5]\d{4}([.,]\d+)?")  # a spreadsheet counts days from 1900
_DAY_OR_MONTH = re.compile(r"\b\d\d?\b")


def warn_of_spoiled(warnings: dict[str, str]) -> None:
    """Warn of measurements that are read as text, given the warning for each column."""
    names = list(warnings)
    for name in names[:_MOST_SPOILED]:
        warn(warnings[name])
    if others := names[_MOST_SPOILED:]:
        warn(f"Stray cells also make text of {listed(others)}.")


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
    """Warn of two levels that differ only in width, or in case, as short codes such as 'Aa' may."""
    for name, cells in columns.items():
        seen: dict[str, str] = {}
        if len(cells.distinct) > _MOST_LEVELS:
            continue
        are_words = max(map(len, cells.distinct)) > 2
        for cell in cells.distinct:
            key = unicodedata.normalize("NFKC", cell)
            key = key.casefold().rstrip(".") if are_words and key[:1].isalpha() else key
            if (other := seen.setdefault(key, cell)) != cell and cell not in NUMERIC_GAPS:
                _warn_of_both(name, other, cell)
                break


def warn_of_dates(columns: dict[str, Cells]) -> None:
    """Warn of one day spelled in two ways. 01/02 and 02/01, in one pattern, are two days."""
    for name, cells in columns.items():
        day = next(filter(_DATE.match, cells.distinct[:_MOST_DAYS]), None)
        if day and (serial := next(filter(_DAY_NUMBER.fullmatch, cells.distinct), None)):
            warn(
                f"Column {name!r} has dates such as {day!r}, and also {serial!r}, which may be a "
                f"spreadsheet's number for a day. Format it as a date, or pass categories={name!r}."
            )
        seen: dict[tuple[int, ...], tuple[str, list[int], str]] = {}
        for cell in filter(_DATE.fullmatch, cells.distinct[:_MOST_DAYS] if day else ()):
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
