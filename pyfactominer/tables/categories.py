"""Factors of a table, with their levels named as FactoMineR names them."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.core.types import Ints
from pyfactominer.tables.levels import factor, is_numeric, level_names

Factors: TypeAlias = dict[Hashable, "pd.Categorical[Any]"]
_YES_NO = {"y", "n", "Y", "N"}


def renamed(values: "pd.Categorical[Any]", names: Sequence[str]) -> "pd.Categorical[Any]":
    """The same factor under other level names. Levels that get one name become one."""
    numbers, levels = pd.factorize(pd.Index(names))
    codes = values.codes
    if len(levels) < len(names):
        codes = np.append(numbers, -1)[codes]
    return pd.Categorical.from_codes(codes, levels, values.ordered, validate=False)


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


def factors_of(frame: pd.DataFrame, positions: Ints) -> Factors:
    """The columns at `positions` as factors, with no unused level, named for a map.

    A level's name must say which variable it belongs to. So a variable that shares a level
    with another has `variable_level` on all its levels. Otherwise numeric codes, and a
    variable with a level y or n, have `variable.level`.
    """
    columns = [frame.iloc[:, position] for position in positions]
    found = [factor(column) for column in columns]
    names = [
        [f"{column.name}.{level}" for level in level_names(values.categories)]
        if is_numeric(column.dtype)
        else level_names(values.categories)
        for column, values in zip(columns, found, strict=True)
    ]
    uses = Counter(name for levels in names for name in set(levels))
    factors = {}
    for column, values, levels in zip(columns, found, names, strict=True):
        if any(uses[level] > 1 for level in levels):
            levels = [f"{column.name}_{level}" for level in levels]
        elif _YES_NO.intersection(levels):
            levels = [f"{column.name}.{level}" for level in levels]
        factors[column.name] = renamed(values, levels)
    return factors


def all_levels(factors: Factors) -> pd.Index:
    """The names of the indicator columns of `factors`."""
    return pd.Index([level for values in factors.values() for level in values.categories])


def with_columns(frame: pd.DataFrame, columns: Mapping[Hashable, Any]) -> pd.DataFrame:
    """A copy of `frame` in which the named columns are replaced."""
    frame = frame.copy(deep=False)
    for name, values in columns.items():
        frame[name] = values
    return frame
