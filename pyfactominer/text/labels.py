"""Names as R's console writes them, and the room they take."""

import unicodedata
from typing import Any

import pandas as pd

_ESCAPES = dict(zip("\\\a\b\t\n\v\f\r", (f"\\{letter}" for letter in "\\abtnvfr"), strict=True))
_UNPRINTABLE = {"Cc", "Cn", "Cs", "Zl", "Zp"}  # controls, unassigned code points, line breaks


def labels_of(index: "pd.Index[Any]") -> list[str]:
    """An index as text: days without their midnight, and the levels of a MultiIndex joined.

    >>> labels_of(pd.MultiIndex.from_product([["Paris"], pd.date_range("2024-05-01", periods=2)]))
    ['Paris, 2024-05-01', 'Paris, 2024-05-02']
    """
    if isinstance(index, pd.MultiIndex):
        levels = [labels_of(index.get_level_values(level)) for level in range(index.nlevels)]
        return [", ".join(parts) for parts in zip(*levels, strict=True)]
    if isinstance(index, pd.DatetimeIndex) and index.is_normalized:
        return [str(day) for day in index.date]
    return [str(label) for label in index.tolist()]


def _escape(character: str) -> str:
    code = ord(character)
    if character in _ESCAPES or unicodedata.category(character) not in _UNPRINTABLE:
        return _ESCAPES.get(character, character)
    if code < 0x80:
        return f"\\{code:03o}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{{{code:06x}}}"


def escaped(label: Any) -> str:
    r"""A label as text on one line, which no terminal takes for a command.

    >>> print(escaped("a\tb\x1b"))
    a\tb\033
    """
    text = str(label)
    return text if text.isprintable() and "\\" not in text else "".join(map(_escape, text))


def cells_of(text: str) -> int:
    """The console cells that escaped text takes.

    >>> cells_of("日本"), cells_of("été")
    (4, 3)
    """
    if text.isascii():
        return len(text)
    from wcwidth import wcwidth  # slow to load, and seldom needed

    return sum(map(wcwidth, text))


def padded(text: str, width: int, *, right: bool = False) -> str:
    """Escaped text, with spaces that bring it to `width` cells."""
    spaces = " " * (width - cells_of(text))
    return spaces + text if right else text + spaces
