"""Which column names the rows."""

import re
from collections.abc import Callable

import pandas as pd

from pyfactominer.io.columns import Cells

_FRACTION = re.compile(r"-?\d*[.,]0*[1-9]\d*")
_IDENTIFIER = re.compile(
    r"(?i:id|ident|identifiant|identifier|index|num|num[ée]ro|obs|row|row[._ ]?names?|#|n ?[°º]"
    r"|unnamed: 0|(id|n ?[°º])[._ ].+|.+[._ ]id)|[Nn][or]\.?|.*[a-z]I[Dd]"
)


def is_identifier(name: str) -> bool:
    """Whether a header announces identifiers. 'NO', the gas, and 'n', a count, don't."""
    return _IDENTIFIER.fullmatch(name) is not None


def all_distinct(cells: Cells) -> bool:
    """Whether each row has a cell of its own."""
    return len(cells.distinct) == len(cells) and "" not in cells.distinct


def row_index(cells: Cells, name: str, line_of: Callable[[int], int]) -> pd.Index:
    """A column as row names, which must be present and distinct."""
    index = pd.Index(cells.text(), name=name or None)
    if all_distinct(cells):
        return index
    row = int((index.duplicated() | (index == "")).argmax())
    fault = f"repeats the row name {index[row]!r}" if index[row] else "has no row name"
    raise ValueError(
        f"Line {line_of(row)} {fault}. Give each row its own name, or pass row_names=False to "
        "keep these names as a column."
    )


def has_fractions(cells: Cells) -> bool:
    """Whether a column holds measurements, judged from its first cells."""
    return any(_FRACTION.fullmatch(cell) for cell in cells.distinct[:1000])
