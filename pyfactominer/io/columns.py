"""A column of typed cells as numbers, or as text with a word on what spoiled its numbers."""

import functools
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.io.numerals import (
    OTHER_MARK,
    UNITS,
    ambiguity,
    is_ambiguous,
    is_code,
    is_number,
    marks,
    number,
)
from pyfactominer.io.source import composed
from pyfactominer.tables.levels import collation_key, made_unique
from pyfactominer.tables.measurements import is_spoilt
from pyfactominer.tables.messages import counted, listed, suggest_name, warn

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
class Notation:
    """How a file writes its numbers."""

    mark: str  # the decimal mark
    doubtful: str  # the marks that, in a cell such as 1.234, may or may not group thousands
    guessed: bool  # whether no cell told `mark`
    in_sheet: bool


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
        unit = next((sign for sign in UNITS if sign in first), None)
        if unit is None:
            return self.distinct
        return [cell.replace(unit, "", 1).strip() or cell for cell in self.distinct]


def require_columns(asked: Iterable[str], names: Collection[Any]) -> None:
    """Refuse a name that no column has."""
    for name in asked:
        if name not in names:
            raise ValueError(f"There is no column {name!r}. {suggest_name(name, names)}")


def told_apart(names: list[str]) -> list[str]:
    """Column names, with the repeats of x as x.1, x.2..., as in R."""
    distinct = made_unique(names)
    if renamed := [new for new, old in zip(distinct, names, strict=True) if new != old]:
        warn(f"Some columns have the name of an earlier one, and are named {listed(renamed)}.")
    return distinct


def all_whole(values: Any) -> bool:
    """Whether no number has a fraction. The first few are enough to tell of most that have."""
    return not any((np.floor(part) < part).any() for part in (values[:100], values))


def narrowed(values: Any) -> Any:
    """Numbers as integers, if they are all whole and none is missing."""
    if values.dtype.kind == "i":
        return values
    whole = float(values[0]).is_integer() and (values == values.round()).all()
    return values.astype(np.int64 if whole and np.abs(values).max() < 2**53 else float, copy=False)


def _first_unsettled(typed: list[str], notation: Notation) -> str | None:
    """A cell such as 7.125 that its own column doesn't show to be 7.125 or 7125."""
    if not any(mark in "".join(typed) for mark in notation.doubtful):
        return None
    unsure = [cell for cell in typed if is_ambiguous(cell)]
    plain = [cell.lstrip("-") for cell in typed if "." not in cell and "," not in cell]
    if len(unsure) + len(plain) < len(typed):
        return None
    # Beside 850, or beside 35 when it ends in a zero, 1.200 is unlikely to have three decimals.
    digits = max(map(len, plain), default=0) + any(cell.endswith("0") for cell in unsure)
    if digits > 2 and not notation.guessed:
        return None
    return next((cell for cell in unsure if cell[-4] in notation.doubtful), None)


def _bare_shares(cells: Cells, values: Any, in_sheet: bool) -> Any:
    """Which cells lack the others' percent sign, and could be shares of 1, as 0.5 could be 50%."""
    signed = np.array(["%" in cell for cell in cells.distinct]) & ~np.isnan(values)
    if not signed.any():
        return signed
    # A sheet stores any percentage as a share. In text, 15 beside 12% is hardly 1500%.
    most = np.inf if in_sheet else max(1, np.abs(values[signed]).max() / 50)
    return ~signed & (values != 0) & (np.abs(values) < most)


def numbers_of(
    cells: Cells, name: str, notation: Notation, gaps: Gaps, line_of: Callable[[int], int]
) -> tuple[Any, str | None]:
    """A column's numbers, or None if it is text; and a warning if it is a spoiled measurement."""

    def first(chosen: Any) -> tuple[str, str]:
        row = int(chosen[cells.codes].argmax())
        return repr(cells.distinct[cells.codes[row]]), f"on line {line_of(row)}"

    if gaps.anywhere.issuperset(cells.distinct):
        return np.full(len(cells), np.nan), None
    bare = cells.without_unit(gaps.in_numbers)
    if not _NUMBER_LINE.search("\n".join(["", *bare])):
        return None, None
    present = np.array([cell not in gaps.in_numbers for cell in cells.distinct])
    likely = np.array([_NUMBER_START.match(cell) is not None for cell in bare]) & present
    typed = [bare[position] for position in np.flatnonzero(likely)]
    values, numeric = np.full(len(bare), np.nan), likely.copy()
    values[likely] = [number(cell, notation.mark) for cell in typed]
    if np.isnan(values[likely]).any():
        numeric[likely] = list(map(is_number, typed))
        if numeric[likely].all():  # perhaps a column pasted from elsewhere
            other = np.array([number(cell, OTHER_MARK[notation.mark]) for cell in typed])
            values[likely] = values[likely] if np.isnan(other).any() else other
    if numeric.any() and all_whole(values) and any(map(is_code, typed)):
        return None, None
    stray, opening = present & np.isnan(values), f"Column {name!r} is read as text, since it"
    if present.any() and not stray.any():
        if cell := _first_unsettled(typed, notation):
            line = first(np.array(bare, dtype=object) == cell)[1]
            raise ambiguity(cell, f"in column {name!r} {line}")
        values = gaps.blanked(values)
        if cells.count("%") and (shares := _bare_shares(cells, values, notation.in_sheet)).any():
            return None, (
                f"{opening} holds percentages, and {' '.join(first(shares))} could be one or a "
                "share of 1. Write % in every cell, or in none."
            )
        return narrowed(values)[cells.codes], None
    column = pd.Series(cells.text(gaps.in_numbers))
    if not is_spoilt(column, pd.Index(cells.stored[present])):
        return None, None
    mend = f"categories={name!r} if the column holds categories."
    if 2 * numeric.sum() < likely.sum():
        return None, (
            f"{opening} has units, as in {' '.join(first(stray))}. Move the unit to the column's "
            f"name, or pass {mend}"
        )
    (cell, line), others = first(stray), np.bincount(cells.codes)[stray].sum() - 1
    return None, (
        f"{opening} is numeric but for {cell} {line}"
        + (f" and {counted(others, 'other cell')}" if others else "")
        + (f" (the decimal mark is {notation.mark!r})" if is_number(cell[1:-1]) else "")
        + f". Mend it, or pass na_values={cell} if it means missing, or {mend}"
    )
