"""Rows and columns as they are typed on the command line."""

import re
from collections.abc import Sequence

import pandas as pd

from pyfactominer.tables.selectors import R, select

_SPAN = re.compile(r"(\d+)(?:\s*[:-]\s*(\d+))?")


def _word(word: str, labels: pd.Index, argument: str, noun: str) -> list[int]:
    span, size = _SPAN.fullmatch(word), len(labels)
    if not span:
        name = word if word in labels else word.removeprefix("=")
        return select(pd.Index([name]), labels, argument, noun).tolist()
    first, last = int(span[1]), int(span[2] or span[1])
    named = select(labels == word, labels, argument, noun).tolist()
    if not (1 <= first <= size and 1 <= last <= size):
        if named:
            return named
        raise ValueError(f"{argument}: {word} is out of range. The {noun}s are 1 to {size}.")
    placed = [number - 1 for number in R[first:last].numbers()]
    if named and named != placed:
        raise ValueError(
            f"{argument}: {word} is the name of one {noun} and the position of another. Write "
            f"={word} for the name, or {first}:{last} for the position."
        )
    return placed


def typed(texts: Sequence[str] | None, labels: pd.Index, argument: str, noun: str) -> list[int]:
    """The positions, from 0, of names and of positions from 1, such as 'Rank,3:5'."""
    words = [
        word
        for text in texts or ()
        for word in ([text] if text in labels else map(str.strip, text.split(",")))
    ]
    return [position for word in words for position in _word(word, labels, argument, noun)]
