"""Rows and columns as they are typed on the command line and in the app: `Nool, 5, 10:20`."""

import re
from collections.abc import Sequence

import pandas as pd

from pyfactominer.tables.messages import listed, quoted, suggest_name
from pyfactominer.tables.selectors import as_r_positions
from pyfactominer.tables.wording import Argument

_UNSAFE = re.compile(r"[,:#=\n\r]|^\s|\s$|^$")
_DASHED = re.compile(r"(\d+)\s*-\s*(\d+)")


class _Names:
    """The labels as text, each with the positions that have it."""

    def __init__(self, labels: pd.Index, noun: str) -> None:
        self.texts, self.noun = list(map(str, labels.tolist())), noun
        self.places: dict[str, list[int]] = {}
        for at, text in enumerate(self.texts):
            self.places.setdefault(text, []).append(at)

    def named(self, word: str) -> list[int]:
        return self.places.get(word) or self.places.get(word.removeprefix("="), [])

    def placed(self, word: str) -> list[int]:
        number = word.removeprefix("#")
        is_position = number.isdecimal() and len(number) < 20 and 0 < int(number) <= len(self.texts)
        return [int(number) - 1] if is_position else []

    def one(self, word: str) -> list[int]:
        """What a word stands for: a name, or else a position."""
        if found := self.named(word) or self.placed(word):
            return found
        if word.removeprefix("#").isdecimal():
            size = len(self.texts)
            raise ValueError(f"{word} is out of range. The {self.noun}s are 1 to {size}.")
        name = word.removeprefix("=")
        raise ValueError(
            f"There is no {self.noun} {quoted(name)}. {suggest_name(name, self.places)}"
        )

    def chosen(self, item: str) -> list[int]:
        """What a word or a range stands for. It may not have two readings."""
        dashed = _DASHED.fullmatch(item)
        if self.named(item):
            ends = [item]
        else:
            ends = list(dashed.groups()) if dashed else list(map(str.strip, item.split(":", 1)))
        by_name = _span([self.one(end) for end in ends])
        places = [self.placed(end) for end in ends]
        if not all(places) or (by_place := _span(places)) == by_name:
            return by_name
        if ends[1:] == ends[:1] or not all(map(self.named, ends)):
            return by_place
        names, numbers = (":".join(mark + end for end in ends) for mark in "=#")
        raise ValueError(
            f"{item} could be {self._shown(by_name)} by name, or {self._shown(by_place)} by "
            f"position. Write {names} for the former, or '{numbers}' for the latter."
        )

    def _shown(self, positions: list[int]) -> str:
        names = listed((self.texts[at] for at in positions), 3)
        return f"the {self.noun}{'s' * (len(positions) > 1)} {names}"


def _span(ends: list[list[int]]) -> list[int]:
    if len(ends) == 1:
        return ends[0]
    first, last = ends[0][0], ends[1][-1]
    return list(range(first, last + 1) if first <= last else range(first, last - 1, -1))


def read_typed(
    texts: Sequence[str] | None, labels: pd.Index, argument: str, noun: str
) -> list[int]:
    """The positions, from 0, of names, positions from 1, and ranges of either.

    `=3` is always a name, and `#3` and `3:3` are always a position.

    >>> read_typed(["b, 3:4"], pd.Index(list("abcd")), "rows", "row")
    [1, 2, 3]
    """
    if not texts:
        return []
    names = _Names(labels, noun)
    items = [
        item
        for text in texts
        for item in ([text] if text in names.places else map(str.strip, text.split(",")))
    ]
    try:
        return [position for item in filter(None, items) for position in names.chosen(item)]
    except ValueError as error:
        raise ValueError(Argument(argument) + f": {error}") from None


def as_typed(positions: Sequence[int], labels: pd.Index) -> str:
    """What `typed` reads as these positions."""
    names = _Names(labels if positions else labels[:0], "")

    def word(at: int) -> str:
        name = names.texts[at]
        if len(names.places[name]) > 1 or _UNSAFE.search(name):
            return f"#{at + 1}"
        return name if names.placed(name) in ([], [at]) else f"={name}"

    return ", ".join(
        ", ".join(map(word, run)) if len(run) < 3 else f"{word(run[0])}:{word(run[-1])}"
        for run in as_r_positions(positions).parts
    )
