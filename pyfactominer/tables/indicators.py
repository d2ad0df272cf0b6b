"""Factors as indicator columns: those of a fit, of new rows, and of an estimated table."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.tables.cloud import Cloud, require_numeric
from pyfactominer.tables.frame import as_frame, snapshot
from pyfactominer.tables.levels import (
    Factors,
    all_levels,
    factor,
    gap_label,
    has_gaps,
    held_by,
    level_names,
    with_columns,
)
from pyfactominer.tables.measurements import refuse_spoilt
from pyfactominer.tables.messages import all_missing, counted, listed, quoted, suggest_name, warn
from pyfactominer.tables.wording import Advice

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
            "rows have in common. If it names the rows, "
            + Advice("row_names", "make it the index")
            + "."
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


# By variable, the levels whose label on the map isn't their text. None for a ventilated level.
Recoded: TypeAlias = Mapping[Hashable, Mapping[str, str | None]]


def recoding(plain: Factors, labelled: Factors) -> dict[Hashable, dict[str, str | None]]:
    """What changes from `plain` to `labelled`, which has the same levels in the same order."""
    return {
        name: dict(zip(plain[name].categories, values.categories, strict=False))
        for name, values in labelled.items()
        if not values.categories.equals(plain[name].categories)
    }


def _matched(
    column: "pd.Series[Any]", labels: pd.Index, recoded: Mapping[str, str | None]
) -> "pd.Categorical[Any]":
    """The column as a factor with the levels `labels`."""
    values = factor(column)
    texts = level_names(values.categories)
    wanted = [recoded.get(text, text) for text in texts]
    numbers = labels.get_indexer(pd.Index([*wanted, gap_label(column.name)], dtype=object))
    for level in np.flatnonzero(numbers[:-1] < 0).tolist():
        if wanted[level] is not None:
            spelled = {label: text for text, label in recoded.items()}
            row = column.index[int(np.argmax(values.codes == level))]
            raise ValueError(
                f"newdata: column {quoted(column.name)} has the level {quoted(texts[level])} in "
                f"row {quoted(row)}, which no active row of the fit has. "
                f"{suggest_name(texts[level], [spelled.get(label, label) for label in labels])}"
            )
    return pd.Categorical.from_codes(numbers[values.codes], labels, validate=False)


def new_indicators(frame: pd.DataFrame, owners: "pd.Series[Any]", recoded: Recoded) -> Indicators:
    """The factors of `frame` under the levels of a fit. `owners` has each level's variable."""
    numbers, names = pd.factorize(owners)
    starts = np.searchsorted(numbers, np.arange(len(names) + 1))
    factors = {
        name: _matched(frame[name], owners.index[start:stop], recoded.get(name, {}))
        for name, start, stop in zip(names, starts, starts[1:], strict=False)
    }
    if unknown := [name for name, values in factors.items() if has_gaps(values)]:
        warn(
            f"newdata has missing or ventilated values in {listed(unknown)}, for which the fit "
            "has no category. They count as the average of their variable."
        )
    return Indicators(factors)


_SUM_TOLERANCE = 0.005  # lets through a table that was saved with three decimals


def _values(tab_disj: Any, index: pd.Index, argument: str) -> tuple[Floats, list[Any]]:
    """The numbers, with the rows in the order of `index`, and the column names if any."""
    names: list[Any] = []
    if isinstance(tab_disj, pd.DataFrame):  # whose level names may repeat
        names = tab_disj.columns.tolist()
        numbered = [f"{place}: {name}" for place, name in enumerate(names, 1)]
        tab_disj = tab_disj.set_axis(names if tab_disj.columns.is_unique else numbered, axis=1)
    table = as_frame(tab_disj, argument, keep=False)
    if len(table) != len(index):
        raise ValueError(
            f"{argument} has {counted(len(table), 'row')}, and needs one for each of the "
            f"{len(index):,} of the table, supplementary ones included."
        )
    if names and table.index.is_unique and not table.index.equals(index):
        order = table.index.get_indexer(index)
        table = table.take(order) if (order >= 0).all() else table
    require_numeric(table, np.arange(table.shape[1]), argument, "Correct it.")
    Cloud.of(table).require_complete(argument)
    return table.to_numpy(dtype=float, copy=True), names


def _spellings(name: Hashable, factors: Factors) -> list[set[Any]]:
    """For each column that a variable has in a disjunctive table, the names that it may bear."""
    if name not in factors:
        return [{name}]
    return [{each, f"{name}.{each}", f"{name}_{each}"} for each in factors[name].categories]


def _order(names: list[Any], wanted: list[set[Any]]) -> list[int]:
    """Where each wanted column is: by name if the names tell, and otherwise in order."""
    places: dict[Any, list[int]] = {}
    for place, name in enumerate(names):
        places.setdefault(name, []).append(place)
    order = []
    for spellings in wanted:
        free = [places[each] for each in spellings if places.get(each)]
        if not free:
            return list(range(len(wanted)))
        order.append(min(free).pop(0))
    return order


def by_variable(
    tab_disj: Any,
    frame: pd.DataFrame,
    factors: Factors,
    active: pd.Index,
    argument: str = "tab_disj",
) -> dict[Hashable, Floats]:
    """The columns of `tab_disj` for each variable of `frame`, or for the `active` ones.

    It has a column for each level of `factors`, and one for each other variable. `argument` is
    the user's name for it.
    """
    values, names = _values(tab_disj, frame.index, argument)
    spellings = {name: _spellings(name, factors) for name in frame.columns}
    widths = [sum(len(spellings[name]) for name in each) for each in (frame.columns, active)]
    given = values.shape[1]
    if given not in widths:  # the columns of unused levels are empty
        used = values.any(axis=0)
        values, names = values[:, used], [name for name, u in zip(names, used, strict=False) if u]
    if values.shape[1] not in widths:
        raise ValueError(
            f"{argument} has {counted(given, 'column')}, and needs {widths[0]:,}: one for each "
            "level and each numeric column, in the order of the table, as tab_disjonctif gives."
        )
    covered = frame.columns if values.shape[1] == widths[0] else active
    values = values[:, _order(names, [each for name in covered for each in spellings[name]])]
    ends = np.cumsum([len(spellings[name]) for name in covered])
    parts = dict(zip(covered, np.split(values, ends[:-1], axis=1), strict=True))
    for name in (name for name in factors if name in parts):
        sums = parts[name].sum(axis=1)
        for row in np.flatnonzero(np.abs(sums - 1) > _SUM_TOLERANCE)[:1]:
            raise ValueError(
                f"{argument}: the columns of {quoted(name)} add up to {sums[row]:g} in row "
                f"{quoted(frame.index[row])}, not to 1. Are its columns in the table's order?"
            )
    return parts


def own_copy(tab_disj: Any, index: pd.Index) -> pd.DataFrame | None:
    """`tab_disj` as a result's `call` keeps it."""
    if tab_disj is None:
        return None
    if isinstance(tab_disj, pd.DataFrame):
        return snapshot(tab_disj)
    return as_frame(tab_disj, "tab_disj").set_axis(index)


def with_imputed_numbers(frame: pd.DataFrame, parts: dict[Hashable, Floats], names: Any) -> Any:
    """A copy of `frame` in which the numeric columns `names` are those of `tab_disj`."""
    return with_columns(frame, {name: parts[name][:, 0] for name in names if name in parts})
