"""Factors of a table, with their levels named as FactoMineR names them."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.core.types import Ints
from pyfactominer.tables.levels import factor, is_numeric, level_names
from pyfactominer.tables.measurements import refuse_spoilt

Factors: TypeAlias = dict[Hashable, "pd.Categorical[Any]"]
YES_NO = {"y", "n", "Y", "N"}
_NUMBER = re.compile(r"[1-9][0-9]{0,17}")


def renamed(values: "pd.Categorical[Any]", names: Sequence[str]) -> "pd.Categorical[Any]":
    """The same factor under other level names. Levels that get one name become one."""
    if list(names) == values.categories.tolist():
        return values
    codes, levels = values.codes, pd.Index(list(dict.fromkeys(names)))
    if len(levels) < len(names):
        codes = np.append(levels.get_indexer(pd.Index(names)), -1)[codes]
    return pd.Categorical.from_codes(codes, levels, values.ordered, validate=False)


def named_factor(column: "pd.Series[Any]") -> "pd.Categorical[Any]":
    """A column as a factor whose levels are text, as R's are. A spoilt measurement is refused."""
    values = factor(column)
    refuse_spoilt(column, values.categories)
    return renamed(values, level_names(values.categories))


def with_gap_level(values: "pd.Categorical[Any]", name: str) -> "pd.Categorical[Any]":
    """The factor with its gaps, if it has any, as a last level called `name`."""
    if values.codes.min() >= 0:
        return values
    return (values if name in values.categories else values.add_categories([name])).fillna(name)


def held_by(values: "pd.Categorical[Any]", rows: Ints | None) -> "pd.Categorical[Any]":
    """The factor with only the levels that occur in `rows`. The others become gaps."""
    if rows is None:
        return values
    return values.set_categories(factor(pd.Series(values[rows])).categories)


def factors_of(frame: pd.DataFrame, positions: Ints, reserved: range = range(0)) -> Factors:
    """The columns at `positions` as factors, with no unused level, named for a map.

    A level's name must say which variable it belongs to. So numeric codes read
    `variable.level`, and a variable that shares a level with another, or has one that is a
    `reserved` number, has `variable_level` on all its levels.
    """
    return with_clear_levels(plain_factors(frame, positions), frame, reserved)


def plain_factors(frame: pd.DataFrame, positions: Ints) -> Factors:
    """The columns at `positions` as factors, with no unused level, and levels as R's text.

    A spoilt measurement is refused.
    """
    found: Factors = {}
    for position in positions:
        column = frame.iloc[:, position]
        name, values = frame.columns[position], factor(column)
        refuse_spoilt(column, values.categories, declared=True)
        if values.categories.inferred_type != "string":
            values = renamed(values, level_names(values.categories.tolist()))
        found[name] = values
    return found


def factors_at(factors: Factors, frame: pd.DataFrame, positions: Ints) -> Factors:
    """Those of `factors` that are the columns of `frame` at `positions`."""
    return {name: factors[name] for name in frame.columns[positions]}


def sharing_levels(factors: Factors) -> set[Hashable]:
    """The names of the factors that have a level in common with another."""
    levels = {name: values.categories.tolist() for name, values in factors.items()}
    uses = Counter(chain.from_iterable(levels.values()))
    return {name for name, own in levels.items() if any(uses[level] > 1 for level in own)}


def with_clear_levels(found: Factors, frame: pd.DataFrame, reserved: range = range(0)) -> Factors:
    """The `plain_factors` of `frame`, under the names that `factors_of` gives."""
    shared, dtypes = sharing_levels(found), dict(frame.dtypes.items())

    def is_reserved(level: str) -> bool:
        return bool(_NUMBER.fullmatch(level)) and int(level) in reserved

    def clear(name: Hashable, values: "pd.Categorical[Any]") -> "pd.Categorical[Any]":
        levels = values.categories.tolist()
        unclear = name in shared or any(map(is_reserved, levels))
        mark = "." if is_numeric(dtypes[name]) else "_" if unclear else ""
        return renamed(values, [f"{name}{mark}{level}" for level in levels]) if mark else values

    return {name: clear(name, values) for name, values in found.items()}


def with_yes_no_labels(factors: Factors, among: int = 0) -> Factors:
    """MCA's rule: y and n read `variable.y` and `variable.n`, unless the factor stands alone.

    `among` is the number of columns that they are coded with, if there are others.
    """

    def labels(name: Hashable, levels: pd.Index) -> list[str]:
        return [f"{name}.{level}" if level in YES_NO else level for level in levels]

    return {
        name: renamed(values, labels(name, values.categories))
        if max(len(factors), among) > 1 and YES_NO.intersection(values.categories.tolist())
        else values
        for name, values in factors.items()
    }


def gap_label(name: Hashable) -> str:
    """The level that stands for the missing values of a variable."""
    return f"{name}.NA"


def has_gaps(values: "pd.Categorical[Any]", rows: Ints | None = None) -> bool:
    """Whether the factor has a missing value among `rows`, by default all."""
    codes = values.codes
    return bool(codes.min() < 0 and (rows is None or codes[rows].min() < 0))


def with_yes_no_named(factors: Factors) -> Factors:
    """PCA's rule: a variable whose first level is y or n has `variable.level` on all of them."""
    return {
        name: renamed(values, [f"{name}.{level}" for level in values.categories])
        if YES_NO.intersection(values.categories[:1])
        else values
        for name, values in factors.items()
    }


def all_levels(factors: Factors) -> pd.Index:
    """The names of the indicator columns of `factors`."""
    return pd.Index([level for values in factors.values() for level in values.categories.tolist()])


def with_columns(frame: pd.DataFrame, columns: Mapping[Hashable, Any]) -> pd.DataFrame:
    """A copy of `frame` in which the named columns are replaced."""
    frame = frame.copy(deep=False)
    for name, values in columns.items():
        frame[name] = values
    return frame


def bear_name(levels: Sequence[str], name: Hashable) -> bool:
    """Whether the levels of a variable all read `variable_level`, but for its gaps."""
    return all(level.startswith(f"{name}_") or level == gap_label(name) for level in levels)
