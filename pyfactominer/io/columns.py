"""A column of typed cells as numbers or as text, and never as text by accident."""

import functools
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.io.numerals import OTHER_MARK, is_number, marks, number
from pyfactominer.io.source import composed
from pyfactominer.tables.levels import collation_key
from pyfactominer.tables.messages import counted, offer

_MOST_CLASSES = 20
_CLASS = re.compile(r"[<>≤≥+]=? ?\d+|\d+ ?\+|\d+ ?[-–] ?\d+|\d+ (or|and|et|ou) \w+")
_UNITS = "%€$£"
_NUMBER_START = re.compile(r"[-+−–.,\d]|[Ii]nf$")
_NUMBER_LINE = re.compile(rf"\n(?:{_NUMBER_START.pattern})", re.MULTILINE)


@dataclass(frozen=True)
class Gaps:
    """The cells that are missing in any column, and those that are missing among numbers."""

    anywhere: frozenset[str]
    in_numbers: frozenset[str]

    @functools.cached_property
    def _codes(self) -> list[float]:
        return [number(code, marks(code)[0]) for code in self.in_numbers if is_number(code)]

    def blanked(self, values: Any) -> Any:
        """Numbers with NaN for those that mean missing, such as -99, however they were typed."""
        return np.where(np.isin(values, self._codes), np.nan, values) if self._codes else values


@dataclass(frozen=True)
class Cells:
    """A column of text as its distinct cells, so that each is looked at once."""

    codes: Any
    distinct: list[str]
    stored: "pd.Series[Any]"  # the distinct cells again, as pandas holds text

    def __len__(self) -> int:
        return len(self.codes)

    @classmethod
    def of(cls, column: "pd.Series[Any]") -> "Cells":
        """The cells of a column that has no missing value."""
        codes, found = pd.factorize(column)
        return cls(codes, found.tolist(), pd.Series(found).infer_objects())

    def trimmed(self) -> "Cells":
        """The same cells, without the spaces around them."""
        distinct = list(map(str.strip, map(composed, self.distinct)))
        if distinct == self.distinct:
            return self
        merged = Cells.of(pd.Series(distinct))
        return replace(merged, codes=merged.codes[self.codes])

    def count(self, character: str) -> int:
        """How many times the column holds `character`."""
        if character not in "".join(self.distinct):
            return 0
        return int(np.bincount(self.codes) @ [cell.count(character) for cell in self.distinct])

    def text(self, gaps: frozenset[str] = frozenset()) -> Any:
        """Each row's cell, or NaN."""
        return self.stored.mask(self.stored.isin(gaps)).array.take(self.codes)

    def categories(self, gaps: frozenset[str], mark: str) -> "pd.Categorical[Any]":
        """The cells as levels: numbers first, by value, and then text."""
        levels = sorted(
            (cell for cell in self.distinct if cell not in gaps),
            key=lambda cell: collation_key(number(cell, mark) if mark in marks(cell) else cell),
        )
        return pd.Categorical(self.text(gaps), levels)

    def without_unit(self, gaps: frozenset[str]) -> list[str]:
        """The distinct cells, less a percent or currency sign, if the first odd one has one."""
        odd = (cell for cell in self.distinct if cell not in gaps and not is_number(cell))
        first = next(odd, "")
        unit = next((sign for sign in _UNITS if sign in first), None)
        if unit is None:
            return self.distinct
        return [cell.replace(unit, "", 1).strip() or cell for cell in self.distinct]


def require_columns(asked: Iterable[str], names: Collection[Any]) -> None:
    """Refuse a name that no column has."""
    for name in asked:
        if name not in names:
            raise ValueError(f"There is no column {name!r}. {offer(name, names)}")


def narrowed(values: Any) -> Any:
    """Numbers as integers, if they are all whole and none is missing."""
    whole = float(values[0]).is_integer() and (values == values.round()).all()
    return values.astype(np.int64 if whole and np.abs(values).max() < 2**53 else float, copy=False)


def _is_classes(numbers: Any, strays: list[str], counts: Any) -> bool:
    """Whether a few whole numbers and labels such as '4+' are the levels of one factor."""
    labelled = all(
        _CLASS.fullmatch(cell) or (count > 2 and re.search(r"\d", cell) and not is_number(cell))
        for cell, count in zip(strays, counts, strict=True)
    )
    return labelled and len(numbers) <= _MOST_CLASSES and bool((numbers == numbers.round()).all())


def _refuse_bare_shares(
    cells: Cells, values: Any, name: str, line_of: Callable[[int], int]
) -> None:
    """Refuse 0.5 among percentages, since it could be 0.5% or 50%."""
    if not cells.count("%"):
        return
    bare = (values != 0) & (np.abs(values) < 1) & ["%" not in cell for cell in cells.distinct]
    if bare.any():
        raise ValueError(
            f"Column {name!r} holds percentages, and {cells.distinct[bare.argmax()]!r} on line "
            f"{line_of(int(bare[cells.codes].argmax()))} could be one or a share of 1. Write % "
            "in every cell, or in none."
        )


def numbers_of(
    cells: Cells, name: str, mark: str, mark_given: bool, gaps: Gaps, line_of: Callable[[int], int]
) -> Any:
    """A column's numbers, or None if it is text. A stray cell among numbers is an error."""
    if gaps.anywhere.issuperset(cells.distinct):
        return np.full(len(cells), np.nan)
    bare = cells.without_unit(gaps.in_numbers)
    if not _NUMBER_LINE.search("\n".join(["", *bare])):
        return None
    present = np.array([cell not in gaps.in_numbers for cell in cells.distinct])
    numeric = np.zeros(len(bare), dtype=bool)
    values = np.full(len(bare), np.nan)
    likely = np.array([_NUMBER_START.match(cell) is not None for cell in bare]) & present
    candidates = [bare[position] for position in np.flatnonzero(likely)]
    values[likely] = [number(cell, mark) for cell in candidates]
    numeric[likely] = ~np.isnan(values[likely])
    if not numeric[likely].all():
        other = np.array([number(cell, OTHER_MARK[mark]) for cell in candidates])
        numeric[likely] = list(map(is_number, candidates))
        if not mark_given and not np.isnan(other).any():  # a column pasted from elsewhere
            values[likely] = other
    stray = present & np.isnan(values)
    if present.any() and not stray.any():
        values = gaps.blanked(values)
        _refuse_bare_shares(cells, values, name, line_of)
        return narrowed(values)[cells.codes]
    counts, words = np.bincount(cells.codes), present & ~numeric
    mostly_words = counts[words].sum() > counts[numeric].sum() and words.sum() >= numeric.sum()
    if mostly_words or not numeric.any():
        return None
    strays = [cells.distinct[position] for position in np.flatnonzero(stray)]
    if _is_classes(values[present & ~stray], strays, counts[stray]):
        return None
    others = counts[stray].sum() - 1
    raise ValueError(
        f"Column {name!r} is numeric but for {strays[0]!r} on line "
        f"{line_of(int(stray[cells.codes].argmax()))}"
        + (f" and {counted(others, 'other cell')}" if others else "")
        + (f" (the decimal mark is {mark!r})" if is_number(strays[0]) else "")
        + f". Mend it, or pass na_values={strays[0]!r} if it means missing, or "
        f"categories={name!r} if the column holds categories."
    )
