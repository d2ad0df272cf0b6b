"""The layout of R's `summary` of a data frame: a few labelled lines for each column."""

import math
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats
from pyfactominer.results.layout import Table, cells_of, escaped, format_numbers, rounded
from pyfactominer.tables.levels import level_names

Lines: TypeAlias = list[tuple[str, str]]
GAPS = "NA's"
_KEPT_DIGITS = 12  # R rounds to these first, which decides ties further on
_SPARE_DIGITS = 4  # a figure smaller than the largest by this many more digits is shown as 0


def _decimals(size: float, digits: int) -> int:
    return max(math.floor(digits - math.log10(size) + 0.5), 0)


def _zapped(figures: "pd.Series[float]", gaps: int, digits: int) -> Floats:
    """The figures, less the decimals that are negligible beside the largest.

    R counts the number of gaps as a figure. So do we, unless the largest would lose digits by it.
    """
    values = np.array([float(f"{figure:.{_KEPT_DIGITS}g}") for figure in figures])
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    if not largest:
        return values
    decimals = _decimals(max(largest, gaps), digits + _SPARE_DIGITS)
    if decimals < digits - 1 - math.floor(math.log10(largest)):
        decimals = _decimals(largest, digits + _SPARE_DIGITS)
    return rounded(values, decimals)


def _with_gaps(figures: "pd.Series[Any]", texts: list[str], gaps: int) -> Lines:
    return [*zip(figures.index, texts, strict=True), *[(GAPS, str(gaps))] * (gaps > 0)]


def number_lines(figures: "pd.Series[float]", gaps: int, digits: int) -> Lines:
    """Quartiles and mean, in one notation."""
    texts = format_numbers(_zapped(figures, gaps, digits), digits, missing="NaN")
    if figures.isna().all():  # of no values, R's mean is NaN and its quantiles are NA
        texts = ["NaN" if name == "Mean" else " NA" for name in figures.index]
    return _with_gaps(figures, texts, gaps)


def duration_lines(days: "pd.Series[float]", gaps: int, digits: int) -> Lines:
    """Quartiles and mean, in days."""
    return _with_gaps(days, [f"{text} days" for text in format_numbers(days, digits)], gaps)


def time_lines(figures: "pd.Series[Any]", gaps: int, days: bool) -> Lines:
    """Quartiles and mean, to the day or to the second."""
    form = "%Y-%m-%d" if days else "%Y-%m-%d %H:%M:%S"
    return _with_gaps(figures, ["NA" if pd.isna(t) else t.strftime(form) for t in figures], gaps)


def logical_lines(counts: "pd.Series[int]", gaps: int) -> Lines:
    """The counts of FALSE and TRUE, where they occur."""
    seen = counts[counts > 0]
    return [("Mode", "logical"), *_with_gaps(seen, [str(count) for count in seen], gaps)]


def level_lines(counts: "pd.Series[int]", gaps: int, most: int) -> Lines:
    """The count of each level. If `most` lines are too few, the commonest and then the others."""
    room, others = most - (gaps > 0), []
    if len(counts) > room:
        counts, shown = counts.sort_values(ascending=False, kind="stable"), max(room - 1, 0)
        counts, others = counts.iloc[:shown], [("(Other)", int(counts.iloc[shown:].sum()))]
    lines = [*zip(level_names(counts.index), counts, strict=True), *others]
    lines += [(GAPS, gaps)] * (gaps > 0)
    width = max(len(str(count)) for _, count in lines)
    return [(name, str(count).rjust(width)) for name, count in lines]


def _printed_cells(text: str) -> int:
    return cells_of("".join(filter(str.isprintable, text)))


def side_by_side(columns: Iterable[tuple[str, Lines]]) -> Table:
    """Pairs of a name and its lines, with each name centred on the colons below it."""
    names, cells = [], []
    for name, lines in columns:
        widths = [cells_of(escaped(label)) for label, _ in lines]
        labels = [
            label + " " * (max(widths) - width)
            for (label, _), width in zip(lines, widths, strict=True)
        ]
        indent = math.floor(_printed_cells(labels[0]) - _printed_cells(name) / 2)
        names.append(" " * indent + name)
        cells.append([f"{label}:{text}  " for label, (_, text) in zip(labels, lines, strict=True)])
    depth = max(map(len, cells))
    return Table([""] * depth, names, [[*c, *[""] * (depth - len(c))] for c in cells], right=False)
