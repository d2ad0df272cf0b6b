"""Factors of a table, with their levels named as FactoMineR names them."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.core.types import Ints
from pyfactominer.tables.levels import factor, is_numeric, level_names

Factors: TypeAlias = dict[Hashable, "pd.Categorical[Any]"]
YES_NO = {"y", "n", "Y", "N"}
_NUMBER = re.compile(r"[1-9][0-9]{0,17}")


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


def factors_of(frame: pd.DataFrame, positions: Ints, reserved: range = range(0)) -> Factors:
    """The columns at `positions` as factors, with no unused level, named for a map.

    A level's name must say which variable it belongs to. So numeric codes read
    `variable.level`, and a variable that shares a level with another, or has one that is a
    `reserved` number, has `variable_level` on all its levels.
    """
    columns = [frame.iloc[:, position] for position in positions]
    found = [factor(column) for column in columns]
    names = [level_names(values.categories) for values in found]
    uses = Counter(name for levels in names for name in set(levels))

    def unclear(level: str) -> bool:
        return uses[level] > 1 or (bool(_NUMBER.fullmatch(level)) and int(level) in reserved)

    factors = {}
    for column, values, levels in zip(columns, found, names, strict=True):
        mark = "." if is_numeric(column.dtype) else "_" if any(map(unclear, levels)) else ""
        prefix = f"{column.name}{mark}" if mark else ""
        factors[column.name] = renamed(values, [prefix + level for level in levels])
    return factors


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
    return pd.Index([level for values in factors.values() for level in values.categories])


def with_columns(frame: pd.DataFrame, columns: Mapping[Hashable, Any]) -> pd.DataFrame:
    """A copy of `frame` in which the named columns are replaced."""
    frame = frame.copy(deep=False)
    for name, values in columns.items():
        frame[name] = values
    return frame
