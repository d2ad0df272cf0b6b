"""Rows as they are typed in a field: `Nool, 5, 10:20`."""

import re
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from pyfactominer.tables.messages import offer, quoted
from pyfactominer.tables.selectors import compact

_UNSAFE = re.compile(r"[,:#\n\r]|^\s|\s$|^$")


def _unique_names(index: pd.Index) -> dict[str, int]:
    names = list(map(str, index.tolist()))
    counts = Counter(names)
    return {name: at for at, name in enumerate(names) if counts[name] == 1}


def rows_typed(text: str, index: pd.Index) -> tuple[int, ...]:
    """Positions from 0. A number is a row's name if there is one, and `#5` is the fifth row.

    >>> rows_typed("b, 3:4", pd.Index(list("abcd")))
    (1, 2, 3)
    """
    names = _unique_names(index)

    def place(word: str) -> int:
        if word in names:
            return names[word]
        if not (number := word.removeprefix("#")).isdecimal():
            raise ValueError(f"No single row is named {quoted(word)}. {offer(word, names)}")
        if not 1 <= int(number) <= len(index):
            raise ValueError(f"There is no row {number}: the table has {len(index):,}.")
        return int(number) - 1

    chosen: set[int] = set()
    for item in filter(None, map(str.strip, text.split(","))):
        ends = [item] if item in names else item.split(":", 1)
        places = [place(end.strip()) for end in ends]
        chosen.update(range(min(places), max(places) + 1))
    return tuple(sorted(chosen))


def rows_text(rows: Sequence[int], index: pd.Index) -> str:
    """What `rows_typed` reads as these rows."""
    names = _unique_names(index) if rows else {}

    def word(at: int) -> str:
        name = str(index[at])
        return name if name in names and not _UNSAFE.search(name) else f"#{at + 1}"

    runs = compact(rows).parts
    return ", ".join(
        ", ".join(map(word, run)) if len(run) < 3 else f"{word(run[0])}:{word(run[-1])}"
        for run in runs
    )
