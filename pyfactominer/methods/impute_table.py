"""From a user's table to the numbers whose gaps are estimated, and back."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.imputation import (
    Completion,
    Gapped,
    Kind,
    fitted_columns,
    fitted_rows,
)
from pyfactominer.core.types import Floats, Ints
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.indicators import Indicators
from pyfactominer.tables.levels import Factors, factor, with_columns
from pyfactominer.tables.messages import all_missing, too_large
from pyfactominer.tables.weights import Weights

MOST_INDICATOR_CELLS = 100_000_000  # the disjunctive table is the result, so it is built whole
_LARGEST = 1e150


@dataclass(frozen=True)
class Coded:
    """Some columns of `frame` in the table's order, with each of `factors` as its indicators."""

    frame: pd.DataFrame
    positions: Ints
    factors: Factors

    @cached_property
    def runs(self) -> dict[Hashable, slice]:
        """Where the columns of each variable are."""
        names = self.frame.columns[self.positions]
        widths = [len(self.factors[n].categories) if n in self.factors else 1 for n in names]
        ends = np.cumsum(widths).tolist()
        return {n: slice(end - w, end) for n, w, end in zip(names, widths, ends, strict=True)}

    @cached_property
    def owners(self) -> Ints:
        """The position in `frame` of the variable that each column belongs to."""
        return np.repeat(self.positions, [run.stop - run.start for run in self.runs.values()])

    @cached_property
    def values(self) -> Floats:
        """Every row, with NaN for a gap. An infinity is an error."""
        numeric = self.positions[~self.frame.columns[self.positions].isin(list(self.factors))]
        Cloud.of(self.frame, numeric).gaps()
        levels = len(self.owners) - len(numeric)
        if levels * len(self.frame) > MOST_INDICATOR_CELLS:
            raise ValueError(
                f"{len(self.frame):,} rows by {levels:,} levels is above the limit of "
                f"{MOST_INDICATOR_CELLS:,} cells of tab_disj. Group rare levels, or drop columns."
            )
        values = np.empty((len(self.frame), len(self.owners)), order="F")
        numbers = self.frame.take(numeric, axis=1).to_numpy(dtype=float, na_value=np.nan)
        for name in self.frame.columns[numeric[np.fmax.reduce(np.abs(numbers)) > _LARGEST]][:1]:
            raise too_large(name)
        values[:, np.isin(self.owners, numeric)] = numbers
        for name, each in self.factors.items():
            values[:, self.runs[name]] = Indicators({name: each}).frame(self.frame.index)
        return values

    def labels(self, labelled: Factors) -> pd.Index:
        """The names of the columns, with the levels named as in `labelled`."""
        parts = (labelled[n].categories if n in labelled else [n] for n in self.runs)
        return pd.Index([label for part in parts for label in part], tupleize_cols=False)

    def active(self, kind: Kind, rows: Ints, columns: Ints, given: Weights | None) -> "ActivePart":
        """The part that shapes the axes. A row of weight 0 is set aside."""
        weights = given.counts if given else np.ones(len(rows))
        rows, weights = rows[weights > 0], weights[weights > 0]
        seen = ~np.isnan(self.values[rows]).all(axis=0)
        for name, run in self.runs.items():
            if not seen[run].any():
                raise all_missing(name)
        own = np.isin(self.owners, columns)
        place = np.append(0, np.cumsum(own)).tolist()
        runs = (run for name, run in self.runs.items() if name in self.factors and own[run.start])
        data = Gapped(
            kind,
            self.values.T[np.ix_(np.flatnonzero(own), rows)].T,
            weights / weights.sum(),
            round(weights.sum()),
            tuple(slice(place[run.start], place[run.stop]) for run in runs),
        )
        return ActivePart(self, data, rows, own)

    def filled(self, table: Floats) -> pd.DataFrame:
        """`frame` with its gaps from `table`: a number, or the level with the largest share."""
        columns: dict[Hashable, Any] = {}
        for name, run in self.runs.items():
            gaps = np.isnan(self.values[:, run.start])
            if gaps.any() and name in self.factors:
                columns[name] = _with_levels(self.frame[name], gaps, table[gaps, run])
            elif gaps.any():
                columns[name] = table[:, run.start]
        return with_columns(self.frame, columns)


def _with_levels(column: "pd.Series[Any]", gaps: Any, shares: Floats) -> Any:
    """The cells of `column`, in its own type, each gap taking its likeliest level."""
    codes, first = np.unique(factor(column).codes, return_index=True)
    likeliest = (shares >= shares.max(axis=1, keepdims=True) - 1e-12).argmax(axis=1)
    source = np.arange(len(column))
    source[gaps] = first[codes >= 0][likeliest]
    return column.array.take(source)


@dataclass(frozen=True)
class ActivePart:
    """`data` is the `rows` of `coded`, in the columns where `own` is true."""

    coded: Coded
    data: Gapped
    rows: Ints
    own: Any

    def extended(self, found: Completion) -> tuple[Floats, Floats]:
        """The completed table and its fit, with the supplementary rows and columns."""
        values, rows, own = self.coded.values, self.rows, self.own
        if found.table.shape == values.shape:  # nothing was set aside
            return np.where(np.isnan(values), found.table, values), found.fitted
        table, fitted = np.empty_like(values), np.empty_like(values)
        table[np.ix_(rows, own)], fitted[np.ix_(rows, own)] = found.table, found.fitted
        aside = np.ix_(np.delete(np.arange(len(values)), rows), own)
        known = values[aside]
        for run in self.data.factors:  # a level that no active row has says nothing of the axes
            known[known[:, run] @ (found.model.centre[run] == 0) > 0, run] = np.nan
        fitted[aside] = fit = fitted_rows(found.model, known)
        table[aside] = np.where(np.isnan(known), fit, known)
        if not own.all():
            table[:, ~own] = fitted[:, ~own] = fitted_columns(
                found.model, table[:, own], values[:, ~own], rows, self.data.shares
            )
        np.copyto(table, values, where=~np.isnan(values))
        return table, fitted
