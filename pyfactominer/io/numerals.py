"""Numbers and gaps as people type them."""

import re
from collections.abc import Iterable

GAPS = frozenset({"", "NA", "<NA>", "#N/A", "NaN", "nan"})
# These can be real categories, so they are gaps only among numbers.
NUMERIC_GAPS = GAPS | {"N/A", "n/a", "na", "n.a.", "NAN", "NULL", "null", "None", ".", ".."}
OTHER_MARK = {".": ",", ",": "."}
UNITS = "%€$£"

_SPACES = " \u00a0\u2009\u202f'’"
_SIGNS = "-+−–"


def _spelling(mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{OTHER_MARK[mark]}{_SPACES}]\d{{3}})+"
    plain = rf"(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][{_SIGNS}]?\d+)?"
    return re.compile(rf"[{_SIGNS}]?(?:{plain}|{grouped}(?:[{mark}]\d*)?|[Ii]nf)", re.ASCII)


_SPELLINGS = {mark: _spelling(mark) for mark in ".,"}
_EITHER = re.compile("|".join(spelling.pattern for spelling in _SPELLINGS.values()), re.ASCII)
_PLAIN = {
    mark: str.maketrans(f"{mark}−–", ".--", OTHER_MARK[mark] + _SPACES) for mark in OTHER_MARK
}


def number(cell: str, mark: str) -> float:
    """The value of a cell whose decimal mark is `mark`, or NaN if it isn't a number.

    >>> number("−1 234,5", ",")
    -1234.5
    """
    return float(cell.translate(_PLAIN[mark]) if _SPELLINGS[mark].fullmatch(cell) else "nan")


def is_number(cell: str) -> bool:
    """Whether `cell` is a number, with either decimal mark."""
    return _EITHER.fullmatch(cell) is not None


def is_code(cell: str) -> bool:
    """Whether `cell` is digits with a leading zero, as a postcode may be and no measurement is."""
    return cell[:1] == "0" and cell[1:].isdecimal()


def marks(cell: str) -> str:
    """The decimal marks with which `cell` is a number: '.', ',', both or none."""
    point, comma = _SPELLINGS["."].fullmatch(cell), _SPELLINGS[","].fullmatch(cell)
    return ("." if point else "") + ("," if comma else "")


def is_ambiguous(cell: str) -> bool:
    """Whether the value depends on the decimal mark, as that of '1.234' does."""
    return ("." in cell or "," in cell) and len(marks(cell)) == 2


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most of the telling cells call for, or None if no cell tells."""
    votes = [marks(cell) for cell in cells if "." in cell or "," in cell]
    points, commas = votes.count("."), votes.count(",")
    return "," if commas > points else "." if points else None


def ambiguity(cell: str, place: str) -> ValueError:
    """The error for a cell that nothing else settles."""
    return ValueError(
        f"{cell!r} {place} could be {number(cell, '.'):g} or {number(cell, ','):g}, and the other "
        "cells don't tell which. Pass decimal='.' for the first or decimal=',' for the second."
    )
