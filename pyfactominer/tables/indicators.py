"""Factors as the indicator columns of a disjunctive table, which is never built whole."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.tables.categories import Factors, all_levels, gap_label, has_gaps, held_by
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.measurements import refuse_spoilt
from pyfactominer.tables.messages import all_missing, listed, quoted, warn

MOST_CATEGORIES = 5_000
MOST_WIDE_CELLS = 25_000_000  # a table with few rows may have more categories, up to this
IDENTIFIER_LEVELS = 1_000


def refuse_identifiers(frame: pd.DataFrame, positions: Ints) -> None:
    """Refuse a column with over 1,000 levels, and fewer than two rows for each."""
    most = max(IDENTIFIER_LEVELS, len(frame) // 2)
    if len(frame) <= most or not len(positions):
        return
    for position, dtype in zip(positions, frame.dtypes.to_numpy()[positions], strict=True):
        if isinstance(dtype, pd.CategoricalDtype) and len(dtype.categories) <= most:
            continue
        column = frame.iloc[:, position]
        sample = column.iloc[:: max(len(frame) // (4 * IDENTIFIER_LEVELS), 1)]
        if sample.nunique() > IDENTIFIER_LEVELS // 2 and (levels := column.nunique()) > most:
            refuse_spoilt(column, declared=True)
            raise ValueError(
                f"Column {quoted(column.name)} looks like an identifier: it has {levels:,} "
                f"different values in {len(frame):,} rows. Make it the index, or drop it."
            )


def warn_of_identifiers(active: Factors) -> None:
    """Warn of the columns of a small table that have a level for each row."""
    if names := [name for name, each in active.items() if len(each.categories) == len(each) >= 10]:
        warn(
            f"Each row has its own level of {listed(names)}, which then says nothing of what "
            "rows have in common. If it names the rows, make it the index."
        )


def require_few_categories(factors: Factors, rows: int) -> None:
    """Refuse more categories than the memory of an ordinary machine can cross."""
    sizes = {name: len(values.categories) for name, values in factors.items()}
    total = sum(sizes.values())
    if total > MOST_CATEGORIES and total * rows > MOST_WIDE_CELLS:
        largest = max(sizes, key=sizes.__getitem__)
        raise ValueError(
            f"The table has {total:,} categories, and the limit for {rows:,} rows is "
            f"{max(MOST_CATEGORIES, MOST_WIDE_CELLS // rows):,}. Column {quoted(largest)} has the "
            f"most, {sizes[largest]:,}. Group rare levels, or drop columns."
        )


@dataclass(frozen=True)
class _Indicator:
    """One indicator column, made only for the rows that are asked for. A gap is NaN."""

    codes: Ints
    level: int

    def __getitem__(self, rows: Any) -> Floats:
        codes = self.codes[rows]
        return np.where(codes < 0, np.nan, codes == self.level)


@dataclass(frozen=True)
class Indicators:
    """Factors over every row of a table.

    imputed: for some of them, a rows-by-levels array of memberships that replaces the codes.
    """

    factors: Factors
    imputed: Mapping[Hashable, Floats] = field(default_factory=dict)

    @cached_property
    def sizes(self) -> Ints:
        """The number of levels of each factor."""
        return np.array([len(each.categories) for each in self.factors.values()], dtype=np.intp)

    @cached_property
    def names(self) -> pd.Index:
        """The names of the factors."""
        return pd.Index(list(self.factors))

    @cached_property
    def levels(self) -> pd.Index:
        """The names of the indicator columns."""
        return all_levels(self.factors)

    @property
    def owners(self) -> "pd.Series[Any]":
        """The factor that each level belongs to."""
        return pd.Series(self.names.repeat(self.sizes), self.levels)

    def only(self, names: Any) -> "Indicators":
        """The factors `names`."""
        imputed = {name: self.imputed[name] for name in names if name in self.imputed}
        return Indicators({name: self.factors[name] for name in names}, imputed)

    def held(self, rows: Ints | None) -> "Indicators":
        """With only the levels that occur in `rows`. A row that has another has a gap."""
        factors, imputed = {}, {}
        for name, values in self.factors.items():
            if (table := self.imputed.get(name)) is None:
                factors[name] = held_by(values, rows)
            else:
                kept = (table if rows is None else table[rows]).any(axis=0)
                factors[name] = values.set_categories(values.categories[kept])
                lost = table[:, ~kept].any(axis=1, keepdims=True)
                imputed[name] = np.where(lost, np.nan, table[:, kept])
            if factors[name].categories.empty:
                raise all_missing(name)
        return Indicators(factors, imputed)

    def columns(self) -> list[Any]:
        """Each indicator column as a column of numbers, with NaN for a gap."""
        columns: list[Any] = []
        for name, values in self.factors.items():
            if name in self.imputed:
                columns.extend(self.imputed[name].T)
            else:
                columns.extend(_Indicator(values.codes, k) for k in range(len(values.categories)))
        return columns

    def frame(self, index: pd.Index) -> pd.DataFrame:
        """The whole disjunctive table, with NaN for a gap."""
        values = np.empty((self.sizes.sum(), len(index)))
        for target, column in zip(values, self.columns(), strict=True):
            target[:] = column[:]
        return pd.DataFrame(values.T, index, self.levels, copy=False)

    def coded(self, rows: Rows) -> Rows:
        """`rows`, with these factors in place of their own. A gap is in no level."""
        codes = [values.codes for values in self.factors.values()]
        return replace(rows, codes=codes, sizes=self.sizes.tolist())

    def beside(self, numbers: Cloud) -> Cloud:
        """The rows of `numbers`, with the indicator columns after their own.

        If they have gaps or memberships, those columns are numeric, so that filling a gap
        with the column's mean gives the row the share of each level.
        """
        rows, factors = numbers.rows, self.factors.values()
        if self.imputed or any(has_gaps(values, rows.subset) for values in factors):
            rows = replace(rows, numbers=[*rows.numbers, *self.columns()])
            return Cloud(rows, numbers.index, numbers.names.append(self.levels))
        return replace(numbers, rows=self.coded(rows)) if factors else numbers


def at_means(cloud: Cloud, means: Floats) -> Cloud:
    """`cloud` with its gaps at `means`, which has a value for each column of either kind."""
    return cloud.filled(means[: len(cloud.names)])


def warn_of_unheld(given: Factors, held: Factors) -> None:
    """Say which levels only rows without a part in the axes have, unless those rows are blank."""
    if all(len(values.categories) == len(held[name].categories) for name, values in given.items()):
        return
    gaps = [
        values.codes == values.categories.get_indexer(pd.Index([gap_label(n)]))
        for n, values in given.items()
    ]
    answered = np.flatnonzero(~np.all(gaps, axis=0)) if len(given) > 1 else None
    levels = {
        name: held_by(values, answered).categories.difference(held[name].categories, sort=False)
        for name, values in given.items()
    }
    lost = [
        f"{listed(own, 3)} in column {quoted(name)}" for name, own in levels.items() if len(own)
    ]
    if lost:
        warn(
            f"No active row has {'; '.join(lost[:8])}{'...' * (len(lost) > 8)}. "
            "The rows that do are placed at the average of the variable."
        )
