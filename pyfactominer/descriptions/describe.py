"""The first look at a table: R's `summary` of a data frame."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.results.blocks import NamedList
from pyfactominer.results.layout import Table, labels_of
from pyfactominer.results.printout import Printable, Printout, Section
from pyfactominer.results.record import Record
from pyfactominer.tables.frame import as_columns
from pyfactominer.tables.levels import factor, is_numeric
from pyfactominer.tables.messages import check_integer
from pyfactominer.text import columns as layout

_FIGURES = pd.Index(["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."])
_QUARTERS = np.linspace(0, 1, 5)
_MEAN = 3


class Description(Printable, Record):
    """The figures behind the printout, unrounded.

    numeric: a row for each numeric column, with its extremes, quartiles and mean.
    times: the same figures under the name of each column of dates or durations.
    levels: the count of every level, under the name of each other column.
    missing: the number of gaps in each column.
    """

    numeric: pd.DataFrame
    times: NamedList["pd.Series[Any]"]
    levels: NamedList["pd.Series[int]"]
    missing: "pd.Series[int]"
    _table: Table

    def _printout(self) -> Printout:
        return Printout([Section("", self._table)])


def _number_figures(column: "pd.Series[Any]") -> "pd.Series[float]":
    values = np.sort(column.dropna().to_numpy(dtype=float))
    if not len(values):
        return pd.Series(np.nan, _FIGURES)
    # np.quantile would give NaN beside an infinity.
    places = _QUARTERS * (len(values) - 1)
    low, high, part = values[places.astype(int)], values[np.ceil(places).astype(int)], places % 1
    with np.errstate(invalid="ignore"):
        quartiles = np.where(low == high, low, (1 - part) * low + part * high)
        mean = float(values.mean(dtype=np.longdouble))
    return pd.Series(np.insert(quartiles, _MEAN, mean), _FIGURES)


def _time_figures(column: "pd.Series[Any]") -> "pd.Series[Any]":
    figures: list[Any] = column.quantile(_QUARTERS).tolist()
    figures.insert(_MEAN, column.mean())
    return pd.Series(figures, _FIGURES)


def _counts(column: "pd.Series[Any]") -> "pd.Series[int]":
    values = factor(column, keep_unused=True)
    counts = np.bincount(values.codes[values.codes >= 0], minlength=len(values.categories))
    return pd.Series(counts, values.categories)


def describe(df: Any, maxsum: int = 7, digits: int = 4) -> Description:
    """Describe each column of a table, as R's `summary` of a data frame.

    Numbers and dates get their extremes, quartiles and mean. Text, like a factor, gets the count
    of each level. Gaps are counted apart.

    maxsum: the most lines printed for a factor. Its rarer levels are pooled as '(Other)'.
    digits: the significant digits printed.

    >>> found = describe({"size": [1, 2, 6, None], "kind": ["u", "v", "u", "u"]})
    >>> found.numeric.loc["size", ["Median", "Mean"]].tolist(), found.levels["kind"].to_dict()
    ([2.0, 3.0], {'u': 3, 'v': 1})
    """
    frame = as_columns(df, "df", keep=False)
    maxsum, digits = check_integer("maxsum", maxsum), check_integer("digits", digits)
    if digits > 22:
        raise ValueError(f"digits must be at most 22, not {digits}.")
    numeric, times, levels, lines = {}, {}, {}, []
    missing = frame.isna().sum()
    for (name, column), gaps in zip(frame.items(), missing, strict=True):
        kind = pd.api.types.infer_dtype(column)
        if is_numeric(column.dtype):
            numeric[name] = _number_figures(column)
            lines.append(layout.number_lines(numeric[name], gaps, digits))
        elif column.dtype.kind == "M" or kind == "date":
            dates = pd.to_datetime(column.astype(object) if kind == "date" else column).dropna()
            times[name] = _time_figures(dates)
            days = bool((dates == dates.dt.normalize()).all())
            lines.append(layout.time_lines(times[name], gaps, days))
        elif column.dtype.kind == "m":
            times[name] = _time_figures(column)
            in_days = _number_figures(column.dt.total_seconds() / 86400)
            lines.append(layout.duration_lines(in_days, gaps, digits))
        else:
            levels[name] = _counts(column)
            if kind == "boolean":
                lines.append(layout.logical_lines(levels[name], gaps))
            else:
                lines.append(layout.level_lines(levels[name], gaps, maxsum))
    return Description(
        numeric=pd.DataFrame(list(numeric.values()), list(numeric), _FIGURES, dtype=float),
        times=NamedList(times),
        levels=NamedList(levels),
        missing=missing,
        _table=layout.side_by_side(zip(labels_of(frame.columns), lines, strict=True)),
    )
