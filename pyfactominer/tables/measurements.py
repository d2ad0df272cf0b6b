"""Measurements that a stray cell, a unit or decimal commas turned into text."""

import math
import re
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyfactominer.tables.messages import quoted
from pyfactominer.tables.wording import Advice, Argument

_SAMPLED_LEVELS = 1000
MOST_TEXT_CODES = 12  # different numbers, as in the months, or in a scale from 0 to 10
_CLASS = re.compile(r"[<>≤≥+]=? ?\d+|\d+ ?\+|\d+ ?[-–] ?\d+|\d+ (or|and|et|ou) \w+")
_REFERENCE = re.compile(r"[A-Z].*\d")  # such as a ticket's
_MEASUREMENT = re.compile(
    r"(?P<bound>[<>≤≥~]=?)?\s*(?P<currency>[$€£¥])?\s*"
    r"(?P<number>[-+−]?(?:\d+(?:[\s.,'’]\d{3})*(?:[.,]\d+)?|[.,]\d+)(?:[eE][-+]?\d+)?)"
    r"\s*(?P<unit>(?:[^\W\d]|[%‰°$€£¥])\D{0,15}[23]?)?"
)


class _Reading(NamedTuple):
    """Text that spells a measurement, such as '<5', '3,5' or '170 cm', in its parts."""

    bound: str
    number: str
    unit: str

    @classmethod
    def of(cls, cell: Any) -> "_Reading | None":
        if not (found := _MEASUREMENT.fullmatch(str(cell).strip())):
            return None
        return cls(found["bound"] or "", found["number"], found["currency"] or found["unit"] or "")

    @property
    def is_bare(self) -> bool:
        return not (self.bound or self.unit)


def _sample(levels: pd.Index) -> list[Any]:
    return levels[:: len(levels) // _SAMPLED_LEVELS + 1].tolist()


def _is_number(cell: Any) -> bool:
    reading = _Reading.of(cell)
    return reading is not None and reading.is_bare


def _is_class(cell: str, counts: "pd.Series[int]") -> bool:
    """Whether a cell among a few numbers is one more class, as '3+' or 'Ideal', not a slip."""
    rarest = min(count for other, count in counts.items() if _is_number(other))
    is_word = len(cell) > 2 and re.sub("[ '’]", "", cell).isalpha()
    if _CLASS.fullmatch(cell) or (counts[cell] > 2 and re.search(r"\d", cell)):
        return True
    return is_word and 2 * counts[cell] >= rarest


def _measurements(levels: pd.Index) -> list[_Reading]:
    """The readings of the `levels` that have no unit or the commonest one, if most levels do."""
    sample = _sample(levels)
    readings = [reading for reading in map(_Reading.of, sample) if reading]
    units = Counter(reading.unit.casefold().rstrip("s") for reading in readings if reading.unit)
    usual = {"", *(unit for unit, _ in units.most_common(1))}
    readings = [reading for reading in readings if reading.unit.casefold().rstrip("s") in usual]
    return readings if 2 * len(readings) > len(sample) else []


def is_spoilt(column: "pd.Series[Any]", levels: pd.Index, declared: bool = False) -> bool:
    """Whether a column is a measurement that a stray cell, a unit or decimal commas made text.

    Most of its different values, `levels`, are then numbers, and those don't look like codes:
    they are many, or seldom repeat, or have a bound such as '<5', or decimal commas, or a slip.
    With `declared`, the user gave it the role of categories, which is the likelier reading then.

    >>> columns = pd.Series(["12", "15", "<5", "22"]), pd.Series(["0", "1", "2", "3+"])
    >>> [is_spoilt(column, pd.Index(column)) for column in columns]
    [True, False]
    """
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return False
    readings = _measurements(levels)
    numbers = {reading.number.removesuffix(".0") for reading in readings}
    whole = all(re.fullmatch(r"[-+]?\d{1,18}", number) for number in numbers)
    only_numbers = len(readings) >= min(len(levels), _SAMPLED_LEVELS // 2) and all(
        reading.is_bare for reading in readings
    )
    if not numbers or (whole and declared and only_numbers):
        return False
    if whole and any(re.match(r"0\d", number) for number in numbers):  # a leading zero marks a code
        return False
    strays = [str(cell) for cell in _sample(levels) if not _is_number(cell)]
    if whole and 2 * sum(bool(_REFERENCE.match(cell)) for cell in strays) > len(strays):
        return False
    if len(numbers) > MOST_TEXT_CODES or (only_numbers and any("," in each for each in numbers)):
        return True
    if not declared and 2 * sum(each.is_bare for each in readings) > len(readings) and strays:
        counts = column.astype(str).value_counts()
        if not all(_is_class(cell, counts) for cell in strays):
            return True
    values = list(map(int, numbers)) if whole else []
    if whole and (len(values) < 3 or np.ptp(values) < len(values)):  # 1, 2, 3
        return False
    # Doses and durations are chosen small or round: 1, 3, 7 days, or 24, 48, 72 h. Not 170, 182 cm.
    measured = whole and min(values) > MOST_TEXT_CODES and math.gcd(*values) == 1
    bounded = any(each.bound for each in readings) and sum(not each.bound for each in readings) > 2
    return bounded or (measured and not declared) or 2 * len(numbers) > column.count()


def refuse_spoilt(
    column: "pd.Series[Any]",
    levels: pd.Index | None = None,
    argument: str = "",
    declared: bool = False,
) -> None:
    """Refuse a column that `is_spoilt`, and name its stray cell or its unit.

    `levels` are its different values, if they are at hand.
    """
    levels = pd.Index(column.dropna().astype(str).unique()) if levels is None else levels
    if is_spoilt(column, levels, declared):
        problem = why_not_numeric(column)
        opening = (Argument(argument) + ": " + problem) if argument else f"C{problem[1:]}"
        raise ValueError(
            opening
            + ". Make each cell a plain number, with a point for decimals, or missing. If its "
            "values are categories, " + Advice("categories", "give it the type 'category'") + "."
        )


def why_not_numeric(column: "pd.Series[Any]") -> str:
    """A clause on why a column isn't numeric, with the stray cell or the unit that spoils it."""
    name, cells = quoted(column.name), column.dropna()
    if cells.empty:
        return f"column {name} is empty"
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return f"column {name} is not numeric (its type is {column.dtype})"
    firsts = cells[~cells.astype(str).duplicated().to_numpy()]
    found = _measurements(pd.Index(firsts))
    for row, cell in firsts.items():
        reading, example = _Reading.of(cell), f"{quoted(cell)} in row {quoted(row)}"
        if reading and reading.is_bare:
            continue
        if not found:
            return f"column {name} holds text, such as {example}"
        if reading and reading.unit and 2 * sum(each.is_bare for each in found) < len(found):
            return f"column {name} holds numbers with the unit {reading.unit!r}, such as {example}"
        return f"column {name} is numeric but for {example}"
    at = int(firsts.astype(str).str.contains(",").argmax())
    example = f"{quoted(firsts.iloc[at])} in row {quoted(firsts.index[at])}"
    return f"column {name} holds numbers as text, such as {example}"
