"""The `tab_disj` argument: a disjunctive table with its gaps estimated, cut up by variable."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats
from pyfactominer.tables.categories import Factors, with_columns
from pyfactominer.tables.cloud import Cloud, require_numeric
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.messages import counted, quoted
from pyfactominer.tables.record import snapshot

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
