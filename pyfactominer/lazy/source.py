"""A Dask table whose partitions carry each row's weight and role, and passes over it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from dask.delayed import delayed

from pyfactominer.core.types import Floats, Ints
from pyfactominer.tables.calls import Call
from pyfactominer.tables.cloud import require_numeric
from pyfactominer.tables.frame import is_dask, numeric_mask
from pyfactominer.tables.weights import WeightedTable

Outcome = TypeVar("Outcome")
WEIGHT, ROLE, GROUP = "__weight__", "__role__", "__group__"
ACTIVE, ASIDE, DROPPED = range(3)
_FAN_IN = 8


def unsupported(what: str, mend: str = "") -> ValueError:
    """The error for an option that needs every row at once."""
    mend = mend or "Leave it out, or bring the table into memory with .compute()."
    return ValueError(f"{what} is not available on a Dask table. {mend}")


class _Shown(str):
    def __repr__(self) -> str:
        return str(self)


def call_of(function: Callable[..., Any], arguments: Mapping[str, Any]) -> Call:
    """The call, with a word in place of each Dask argument."""
    shown = {n: _Shown(f"<Dask {type(v).__name__}>") for n, v in arguments.items() if is_dask(v)}
    return Call(function, {**arguments, **shown})


def columns_of(part: pd.DataFrame) -> pd.DataFrame:
    """The user's columns of a partition."""
    table = part.iloc[:, :-2]
    if table.columns.inferred_type == "integer":  # the two names above made them objects
        table.columns = table.columns.astype(int)
    return table


def weights_of(part: pd.DataFrame) -> Floats:
    """The weight of each row of a partition, 0 for one that isn't active."""
    return np.where(part[ROLE].to_numpy() == ACTIVE, part[WEIGHT].to_numpy(), 0.0)


def roles_of(part: pd.DataFrame) -> tuple[Ints, Ints, Floats]:
    """The positions of the active rows and of the others, and the weights of the former."""
    is_active = part[ROLE].to_numpy() == ACTIVE
    return np.flatnonzero(is_active), np.flatnonzero(~is_active), part[WEIGHT].to_numpy()[is_active]


def with_column(part: pd.DataFrame, name: str, values: Any) -> pd.DataFrame:
    """`part` with a column added or replaced, and the others not copied."""
    part = part.copy(deep=False)
    part[name] = values
    return part


def _merged(merge: Callable[[Outcome, Outcome], Outcome], *parts: Outcome | None) -> Outcome | None:
    found = [part for part in parts if part is not None]
    with np.errstate(invalid="ignore", over="ignore"):
        return reduce(merge, found) if found else None


@dataclass(frozen=True, eq=False)
class Source:
    """`table` has the columns of `empty`, then each row's weight and its role.

    header: the user's table with no row, and its argument `row_w`.
    """

    table: Any
    empty: pd.DataFrame
    header: WeightedTable

    def mapped(self, work: Callable[[pd.DataFrame], pd.DataFrame]) -> "Source":
        """With each partition through `work`, which keeps its columns."""
        table = self.table.map_partitions(work, meta=self.table._meta, enforce_metadata=False)
        return replace(self, table=table)

    def reduced(
        self,
        work: Callable[..., Outcome | None],
        merge: Callable[[Outcome, Outcome], Outcome],
        each: Sequence[Any] | None = None,
    ) -> Outcome:
        """One pass: `work` on each partition, merged in a tree, in row order. None is nothing.

        `each` has a second argument for each partition, or None to leave that one unread.
        """
        parts, task = self.table.to_delayed(), delayed(work, pure=False)
        if each is None:
            level = [task(part) for part in parts]
        else:
            level = [task(p, own) for p, own in zip(parts, each, strict=True) if own is not None]
        join = delayed(_merged, pure=False)
        while len(level) > 1:
            level = [join(merge, *level[at : at + _FAN_IN]) for at in range(0, len(level), _FAN_IN)]
        return level[0].compute()


def require_numbers(source: Source, positions: Ints, argument: str, mend: str) -> None:
    """Refuse text before any pass, with a cell of the first partition that has rows."""
    if not numeric_mask(source.empty)[positions].all():
        parts = (part.compute() for part in source.table.to_delayed())
        first = next((columns_of(part) for part in parts if len(part)), source.empty)
        for frame in (first, source.empty):
            require_numeric(frame, positions, argument, mend)
