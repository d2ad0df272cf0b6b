"""What the user has chosen of an analysis, as a plain value, and what is proposed for a table."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from pyfactominer.tables.frame import numeric_mask
from pyfactominer.tables.messages import check_option, quoted

METHODS = {
    "PCA": "numeric variables",
    "CA": "a table of counts",
    "MCA": "categorical variables",
    "FAMD": "mixed variables",
    "MFA": "groups of variables",
    "lda": "telling groups apart",
}
KINDS = {"number": "Numeric", "category": "Categorical"}
ROLES = {"active": "Active", "sup": "Supplementary", "measure": "Sup. numeric", "out": "Left out"}
ROTATED = IMPUTED = ("PCA", "MCA", "FAMD")
_MOST_LEVELS = 100  # of a column that is taken in without being asked for
_COUNTS = {"ncp": 2, "impute": 0, "rotate": 0}  # and the least of each
Kept = tuple[tuple[str, Any], ...]


@dataclass(frozen=True)
class Column:
    """One column. `group` is its group in an MFA."""

    name: str
    kind: str
    role: str = "active"
    group: str = ""


@dataclass(frozen=True)
class Settings:
    """An analysis of a table.

    response: the column of groups, for lda.
    sup_rows: positions, from 0.
    impute, rotate: on how many axes. With 0 there is no imputation, or no rotation.
    kept, flips: what a result that was passed to the app has, and no control sets.
    """

    method: str
    columns: tuple[Column, ...]
    response: str | None = None
    sup_rows: tuple[int, ...] = ()
    scale: bool = True
    ncp: int = 5
    impute: int = 0
    rotate: int = 0
    kept: Kept = ()
    flips: tuple[int, ...] = ()

    def roles_for(self, column: Column) -> tuple[str, ...]:
        """The roles that the method has for a column. The first is the nearest to active."""
        if self.method == "lda":
            return ("active", "out")
        if self.method == "CA" and column.kind == "number":
            return ("active", "sup", "measure", "out")
        unfit = {"PCA": "category", "CA": "category", "MCA": "number"}.get(self.method)
        return ("sup", "out") if column.kind == unfit else ("active", "sup", "out")

    def role_of(self, column: Column) -> str:
        """The role that a column has. The chosen one is kept for a method that allows it."""
        if self.method == "lda" and column.name == self.response:
            return "response"
        if column.role in self.roles_for(column):
            return column.role
        return "out" if self.method == "lda" else "sup"

    def named(self, *roles: str, kind: str | None = None) -> list[str]:
        """The names of the columns that have one of these roles, in the table's order."""
        found = (one for one in self.columns if kind in (None, one.kind))
        return [one.name for one in found if self.role_of(one) in roles]

    def with_columns(self, positions: Iterable[int], part: str, value: str) -> Self:
        """The settings with a new `kind`, `role` or `group` for some columns."""
        part = check_option("part", part, ("kind", "role", "group"))
        if part != "group":
            value = check_option(part, value, list(KINDS if part == "kind" else ROLES))
        chosen, change = set(positions), {part: value.strip()}
        columns = (replace(c, **change) if at in chosen else c for at, c in enumerate(self.columns))
        return replace(self, columns=tuple(columns))._with_response()

    def changed(self, name: str, value: Any) -> Self:
        """The settings after one control was given a value, as the page sends it."""
        if name == "method":
            method = check_option("method", value, list(METHODS))
            return replace(self, method=method, kept=(), flips=())._with_response()
        if name == "response":
            return replace(self, response=self.columns[int(value)].name)
        if name == "scale":
            return replace(self, scale=bool(value))
        if name == "kept":
            return replace(self, kept=(), flips=())
        counts: dict[str, Any] = {name: count_of(value, _COUNTS[name])}
        return replace(self, **counts)

    def _with_response(self) -> Self:
        factors = [one for one in self.columns if one.kind == "category"]
        if self.response in [one.name for one in factors]:
            return self
        factors.sort(key=lambda one: one.role != "out")
        return replace(self, response=factors[-1].name if factors else None)


def count_of(text: Any, least: int) -> int:
    """A whole number that was typed."""
    if not str(text).strip().isdecimal() or int(text) < least:
        raise ValueError(f"Type a whole number from {least}, not {quoted(text)}.")
    return int(text)


def columns_in(table: pd.DataFrame) -> tuple[Column, ...]:
    """The columns as they were read. Text that names rows, rather than groups, is left out."""
    columns = []
    for name, numeric in zip(table.columns, numeric_mask(table), strict=True):
        naming = not numeric and table[name].nunique() > min(_MOST_LEVELS, max(len(table) - 1, 2))
        kind, group = ("number", "numeric") if numeric else ("category", "categorical")
        columns.append(Column(name, kind, "out" if naming else "active", group))
    return tuple(columns)


def _holds_counts(numbers: pd.DataFrame) -> bool:
    """Whole numbers from 0, in named rows, that range as widely as counts do and scores don't."""
    values = numbers.to_numpy(dtype=float, na_value=np.nan)
    values = values[~np.isnan(values)]
    unnamed = all(str(name).isdecimal() and int(name) < 5 for name in numbers.index[:3])
    if unnamed or not values.size or values.min() < 0 or (values % 1).any():
        return False
    return bool(values.std() > 0.75 * values.mean())


def proposed_method(table: pd.DataFrame, columns: Iterable[Column]) -> str:
    """The method that fits the columns that aren't left out."""
    used = [one for one in columns if one.role != "out"]
    numbers = [one.name for one in used if one.kind == "number"]
    factors = len(used) - len(numbers)
    if factors > 1 and len(numbers) <= factors / 4:
        return "MCA"
    if factors > max(len(numbers) / 4, 1) or (factors and len(numbers) < 2):
        return "FAMD"
    as_read = table[numbers].select_dtypes("number")
    if len(numbers) > 2 and _holds_counts(as_read):
        return "CA"
    if factors == 1 and (last := used[-1]).kind == "category":
        sizes = table[last.name].value_counts()
        if len(sizes := sizes[sizes > 0]) > 2 and sizes.min() > 2 * len(numbers):
            return "lda"
    return "PCA"


def proposed(table: pd.DataFrame, method: str | None = None) -> Settings:
    """The settings that a table starts with.

    >>> from pyfactominer import load_dataset
    >>> [proposed(load_dataset(name)).method for name in ("decathlon", "children", "tea", "iris")]
    ['PCA', 'CA', 'MCA', 'lda']
    """
    columns = columns_in(table)
    settings = Settings("PCA", columns).changed("method", method or proposed_method(table, columns))
    return _with_empty_corner(table, settings) if settings.method == "CA" else settings


def _with_empty_corner(table: pd.DataFrame, settings: Settings) -> Settings:
    """Counts are left empty where supplementary rows cross supplementary columns."""
    gaps = table.isna().to_numpy() & numeric_mask(table)
    rows, columns = np.flatnonzero(gaps.any(axis=1)), np.flatnonzero(gaps.any(axis=0))
    if min(len(rows), len(columns)) < 2 or not gaps[np.ix_(rows, columns)].all():
        return settings
    aside = settings.with_columns(columns.tolist(), "role", "sup")
    return replace(aside, sup_rows=tuple(rows.tolist()))
