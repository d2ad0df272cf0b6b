"""Reading a Dask table, so that its partitions carry each row's weight and role."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import islice, pairwise
from typing import Any, TypeVar

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.delayed import delayed

from pyfactominer.core.types import Floats, Ints, Mask
from pyfactominer.results.recipe import Call, abbreviate
from pyfactominer.tables import roles
from pyfactominer.tables.cloud import require_numeric
from pyfactominer.tables.frame import (
    as_floats,
    as_frame,
    booleans_to_numbers,
    drop_rounding,
    dtype_kinds,
    flat_names,
    float32_constants,
    float32_positions,
    holds_number_objects,
    is_dask,
    numeric_mask,
)
from pyfactominer.tables.messages import counted, quoted
from pyfactominer.tables.selectors import align_to_rows, select, select_sample
from pyfactominer.tables.weights import WeightedTable
from pyfactominer.tables.wording import Argument

Outcome = TypeVar("Outcome")
WEIGHT, ROLE, GROUP = "__weight__", "__role__", "__group__"
ACTIVE, ASIDE, DROPPED = range(3)  # a row's role: fitted, supplementary or left out, or with a gap
_FAN_IN = 8  # how many outcomes one task merges
_SAME_TABLE = "Take it from the same Dask DataFrame."


def unsupported(what: str, mend: str = "") -> ValueError:
    """The error for an option that needs every row at once."""
    mend = mend or "Leave it out, or bring the table into memory with .compute()."
    return ValueError(f"{what} is not available on a Dask table. {mend}")


class _Shown(str):
    """Text that a call shows without quotes."""

    def __repr__(self) -> str:
        return str(self)


def without_dask(call: Call) -> Call:
    """The call, with a word in place of each Dask argument."""
    words = {name: _Shown(abbreviate(v)) for name, v in call.arguments.items() if is_dask(v)}
    return call.changed(**words)


def columns_of(part: pd.DataFrame) -> pd.DataFrame:
    """The user's columns of a partition."""
    table = part.iloc[:, :-2]
    if table.columns.inferred_type == "integer":  # WEIGHT and ROLE made them objects
        table.columns = table.columns.astype(int)
    return table


def is_active(part: pd.DataFrame) -> Mask:
    """Whether each row of a partition is active."""
    return part[ROLE].to_numpy() == ACTIVE


def weights_of(part: pd.DataFrame) -> Floats:
    """The weight of each row of a partition, 0 for one that isn't active."""
    return np.where(is_active(part), part[WEIGHT].to_numpy(), 0.0)


def roles_of(part: pd.DataFrame) -> tuple[Ints, Ints, Floats]:
    """The positions of the active rows and of the others, and the weights of the former."""
    active = is_active(part)
    return np.flatnonzero(active), np.flatnonzero(~active), part[WEIGHT].to_numpy()[active]


def with_column(part: pd.DataFrame, name: str, values: Any) -> pd.DataFrame:
    """`part` with a column added or replaced, and the others not copied."""
    part = part.copy(deep=False)
    part[name] = values
    return part


def with_role(part: pd.DataFrame, rows: Ints | Mask, role: int) -> pd.DataFrame:
    """`part` with another role for some of its rows."""
    changed = part[ROLE].to_numpy().copy()
    changed[rows] = role
    return with_column(part, ROLE, changed)


def _merge_all(
    merge: Callable[[Outcome, Outcome], Outcome], *parts: Outcome | None
) -> Outcome | None:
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

    def map(self, work: Callable[[pd.DataFrame], pd.DataFrame]) -> "Source":
        """With each partition through `work`, which keeps its columns."""
        table = self.table.map_partitions(work, meta=self.table._meta, enforce_metadata=False)
        return replace(self, table=table)

    def reduce(
        self,
        work: Callable[..., Outcome | None],
        merge: Callable[[Outcome, Outcome], Outcome],
        each: Sequence[Any] | None = None,
    ) -> Outcome:
        """One pass: `work` on each partition, merged in a tree, in row order.

        `work` returns None for a partition that adds nothing.
        `each` has a second argument for each partition, or None to leave that one unread.
        """
        parts, task = self.table.to_delayed(), delayed(work, pure=False)
        if each is None:
            level = [task(part) for part in parts]
        else:
            level = [task(p, own) for p, own in zip(parts, each, strict=True) if own is not None]
        join = delayed(_merge_all, pure=False)
        while len(level) > 1:
            level = [join(merge, *level[at : at + _FAN_IN]) for at in range(0, len(level), _FAN_IN)]
        return level[0].compute()


def _parts_with_rows(table: Any) -> Iterator[pd.DataFrame]:
    """The partitions that aren't empty, each read only once it is asked for."""
    return filter(len, (part.compute() for part in table.to_delayed()))


def _retype(
    part: pd.DataFrame, names: pd.Index, numbers: Ints, constants: Mapping[int, float]
) -> pd.DataFrame:
    """`part` under `names`, with numbers at the positions `numbers`, and no float32 rounding."""
    part = part.copy(deep=False)
    part.columns = names
    for position in numbers[dtype_kinds(part)[numbers] == "O"].tolist():
        part.isetitem(position, as_floats(part.iloc[:, position]))
    booleans_to_numbers(part, numbers)
    drop_rounding(part, constants)
    return part


def _with_types(table: Any, numbers: Ints, constants: Mapping[int, float]) -> Any:
    work = partial(_retype, names=flat_names(table.columns), numbers=numbers, constants=constants)
    return table.map_partitions(work, meta=work(table._meta), enforce_metadata=False)


def _steps(table: Any, kind: str) -> list[Any]:
    """The steps of one kind among those that make a Dask table."""
    return [step for step in table.expr.walk() if type(step).__name__ == kind]


def _numbers_made_text(table: Any) -> list[int]:
    """Where the columns are that held Python's numbers until `from_pandas` made objects text."""
    given = [step.frame._data for step in _steps(table, "FromPandas") if step.ndim == 2]
    return [
        at
        for at, (name, dtype) in enumerate(table.dtypes.items())
        if isinstance(dtype, pd.StringDtype)
        and any(name in frame and holds_number_objects(frame[name]) for frame in given)
        and not _steps(table[name].simplify(), "AsType")
    ]


def _typed_as_in_memory(table: Any) -> Any:
    """A Dask table with its columns as `as_frame` reads them. Its first rows tell their kinds."""
    meta, constants = table._meta, {}
    objects = [at for at, dtype in enumerate(meta.dtypes) if dtype == np.dtype(object)]
    numbers = _numbers_made_text(table)
    if len(objects) or float32_positions(meta):
        for first in islice(_parts_with_rows(table), 1):
            numbers += [at for at in objects if holds_number_objects(first.iloc[:, at])]
            constants = float32_constants(first)
    if numbers or constants or meta.columns.nlevels > 1:
        return _with_types(table, np.array(numbers, dtype=np.intp), constants)
    return table


def require_numbers(source: Source, positions: Ints, argument: str, mend: str) -> Source:
    """`source`, with booleans at `positions` as 0 and 1. Text is refused before any pass."""
    wrong = positions[~numeric_mask(source.empty)[positions]]
    if not len(wrong):
        return source
    if len(others := wrong[dtype_kinds(source.empty)[wrong] != "b"]):
        rows = source.empty
        for rows in _parts_with_rows(source.table):  # up to the first with a stray cell to name
            cells = rows.iloc[:, others[0]].dropna().astype(str)
            if pd.to_numeric(cells, errors="coerce").isna().any():
                break
        require_numeric(rows.copy(deep=False), others, argument, mend)
    table = _with_types(source.table, wrong, {})
    return replace(source, table=table, empty=columns_of(table._meta))


def _map_partitions(table: Any, work: Callable[..., Any], meta: pd.DataFrame, *more: Any) -> Any:
    options = {"meta": meta, "enforce_metadata": False, "align_dataframes": False}
    return table.map_partitions(work, *more, **options)


def _with_aligned_column(
    part: pd.DataFrame, values: "pd.Series[Any]", name: str, argument: str
) -> pd.DataFrame:
    if not values.index.equals(part.index):
        raise ValueError(
            f"{argument} doesn't have the rows of the table, partition by partition. {_SAME_TABLE}"
        )
    return with_column(part, name, values.array)


def _with_series(table: Any, name: str, values: Any, argument: str) -> Any:
    if not isinstance(values, dd.Series):
        raise TypeError(f"{argument} must be one column, not a Dask {type(values).__name__}.")
    if name == ROLE and values.dtype.kind != "b":
        raise TypeError(f"{argument}: a choice of rows on Dask must be a Series of booleans.")
    if values.npartitions != table.npartitions:
        raise ValueError(
            f"{argument} has {counted(values.npartitions, 'partition')}, and the table has "
            f"{table.npartitions:,}. {_SAME_TABLE}"
        )
    meta = with_column(table._meta, name, values._meta.array)
    return _map_partitions(table, _with_aligned_column, meta, values, name, argument)


def _index_of(part: pd.DataFrame) -> pd.Index:
    return part.index


def _with_piece(part: pd.DataFrame, piece: pd.DataFrame) -> pd.DataFrame:
    """`part` with the columns of `piece`, which has its rows, some repeated, by their positions."""
    if len(piece) > len(part):
        part = part.take(piece.index - piece.index[0])
    for name in piece.columns:
        part = with_column(part, name, piece[name].array)
    return part


def _arguments_as_columns(
    given: dict[str, tuple[Any, str]], index: pd.Index, chosen_are: int
) -> pd.DataFrame:
    """The arguments as columns, read against the labels of the rows as they are for pandas.

    A row that `subset` chooses several times comes as many times.
    """
    found, active = pd.DataFrame(index=pd.RangeIndex(len(index))), np.arange(len(index))
    times = np.ones(len(index), dtype=np.intp)
    if ROLE in given:
        selector, argument = given[ROLE]
        if chosen_are == ACTIVE:
            rows = select_sample(selector, index, argument)
        else:
            rows = select(selector, index, argument, "row")
        times = np.bincount(rows, minlength=len(index))
        found[ROLE] = chosen = times > 0
        active = active[chosen == (chosen_are == ACTIVE)]
    if WEIGHT in given:
        weights = np.zeros(len(index))
        weights[active] = roles.weights(given[WEIGHT][0], index, active, "row_w", "row")
        found[WEIGHT] = weights
    if GROUP in given:
        values, argument = given[GROUP]
        if len(values) != len(index):
            raise ValueError(
                f"{argument} has {counted(len(values), 'value')} for {counted(len(index), 'row')}."
            )
        order = align_to_rows(values, np.arange(len(index)), index, argument)
        found[GROUP] = pd.Series(values).array[order]
    return found.take(np.repeat(np.arange(len(index)), np.maximum(times, 1)))


def _with_values(table: Any, given: dict[str, tuple[Any, str]], chosen_are: int) -> Any:
    """`table` with arguments held in memory as columns. It takes a pass, for the row labels."""
    table = table.optimize()  # now, since optimising later could regroup the partitions
    parts = table.to_delayed(optimize_graph=False)
    indexes = delayed(list)(list(map(delayed(_index_of), parts))).compute()
    values = _arguments_as_columns(given, indexes[0].append(indexes[1:]), chosen_are)
    ends = values.index.searchsorted(np.cumsum([0, *map(len, indexes)]))
    pieces = (values.iloc[start:stop] for start, stop in pairwise(ends))
    joined = list(map(delayed(_with_piece), parts, pieces))
    meta = _with_piece(table._meta, values.iloc[:0])
    with dask.config.set({"dataframe.convert-string": False}):
        return dd.from_delayed(joined, meta, table.divisions, verify_meta=False)


def _with_weight_and_role(
    part: pd.DataFrame, weight: Any, chosen_are: int, argument: str
) -> pd.DataFrame:
    """The partition with its weights and roles last, in that order."""
    weights, role = np.ones(len(part)), np.zeros(len(part), dtype=np.int8)
    if weight is not None:
        weights = part[weight].to_numpy(dtype=float, na_value=np.nan)
    if ROLE in part:
        for row in part.index[part[ROLE].isna().to_numpy()][:1]:
            raise ValueError(Argument(argument) + f" has a missing value, in row {quoted(row)}.")
        role[:] = np.where(part[ROLE].to_numpy(dtype=bool), chosen_are, 1 - chosen_are)
    if used := [name for name in (weight, ROLE) if name is not None and name in part]:
        part = part.drop(columns=used)
    return with_column(with_column(part, WEIGHT, weights), ROLE, role)


def dask_frame(table: Any, argument: str) -> Any:
    """`table`, read as in memory, if it is a Dask DataFrame whose columns have distinct names."""
    if not isinstance(table, dd.DataFrame):
        raise TypeError(
            f"{argument} must be a Dask DataFrame when an argument is on Dask, not a "
            f"{type(table).__module__.partition('.')[0]} {type(table).__name__}."
        )
    for name in as_frame(table._meta_nonempty, argument).columns:
        if name in (WEIGHT, ROLE, GROUP):
            raise ValueError(
                Argument(argument) + f": the column name {name!r} is reserved on Dask. Rename it."
            )
    return _typed_as_in_memory(table)


def read_source(
    table: Any,
    row_w: Any,
    choice: tuple[Any, str],
    chosen_are: int,
    groups: tuple[Any, str] = (None, ""),
) -> Source:
    """The table with its weights, and the role `chosen_are` for the rows that `choice` names.

    The other rows get the other of ACTIVE and ASIDE. `choice` and `groups` are each an argument's
    value and its name.
    """
    header = WeightedTable.of(table._meta, row_w)
    given = {ROLE: choice, WEIGHT: (header.given and header.given.values, "row_w"), GROUP: groups}
    given = {name: pair for name, pair in given.items() if pair[0] is not None}
    weight = WEIGHT if WEIGHT in given else None
    if header.column is not None:
        weight = given.pop(WEIGHT)[0].name
    for name in [name for name, pair in given.items() if is_dask(pair[0])]:
        table = _with_series(table, name, *given.pop(name))
    if given:
        table = _with_values(table, given, chosen_are)
    if weight is not None and (dtype := table._meta[weight].dtype).kind not in "iufb":
        raise TypeError(Argument("row_w") + f" must hold numbers, not {dtype}.")
    meta = _with_weight_and_role(table._meta, weight, chosen_are, choice[1])
    table = _map_partitions(table, _with_weight_and_role, meta, weight, chosen_are, choice[1])
    return Source(table, columns_of(meta), header)
