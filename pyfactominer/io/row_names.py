"""Which column names the rows."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.io.columns import Cells
from pyfactominer.tables.messages import warn

_IDENTIFIER = re.compile(
    r"(?i:id|ident|identifiant|identifier|index|num|num[ée]ro|obs|row|row[._ ]?names?|#|n ?[°º]"
    r"|unnamed: 0|(id|n ?[°º])[._ ].+|.+[._ ]id)|[Nn][or]\.?|.*[a-z]I[Dd]"
)


def is_identifier(name: str) -> bool:
    """Whether a header announces identifiers. 'NO', the gas, and 'n', a count, don't."""
    return _IDENTIFIER.fullmatch(name) is not None


def all_distinct(cells: Cells) -> bool:
    """Whether each row has a cell of its own."""
    return len(cells.distinct) == len(cells.codes) and "" not in cells.distinct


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


def warn_of_identifiers(columns: dict[str, Any]) -> None:
    """Warn of a numeric column that seems to number the rows, since it would be analysed."""
    for position, (name, values) in enumerate(columns.items()):
        if values.dtype.kind not in "iu":
            continue
        counts_up = position == 0 and len(values) >= 10 and values[0] in (0, 1)
        if is_identifier(name) or (counts_up and (np.diff(values) == 1).all()):
            warn(
                f"Column {name!r} looks like an identifier, and is kept as a numeric variable. "
                f"Pass row_names={name!r} or categories={name!r}, or row_names=False to keep it."
            )
