"""Groups of columns, given as R's sizes in order or as a dict from name to columns."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.tables.frame import booleans_to_numbers, numeric_mask, titles_of
from pyfactominer.tables.measurements import refuse_spoilt, why_not_numeric
from pyfactominer.tables.messages import check_integer, counted, listed, quoted, suggest_name
from pyfactominer.tables.selectors import Positions, select
from pyfactominer.tables.wording import Argument

TYPES = {"s": "scaled", "c": "centred", "n": "categorical", "m": "mixed", "f": "frequencies"}


@dataclass(frozen=True)
class Group:
    """Columns that are weighed together. `type` is one of `TYPES`."""

    name: str
    numbers: pd.Index
    factors: pd.Index
    columns: pd.Index
    type: str
    active: bool = True


def names_in(groups: Sequence[Group], part: str) -> pd.Index:
    """The `columns`, `numbers` or `factors` of these groups."""
    return pd.Index([name for group in groups for name in getattr(group, part).tolist()])


def with_groups_in_order(frame: pd.DataFrame, groups: Sequence[Group]) -> pd.DataFrame:
    """The columns of `groups`, one group after the other."""
    names = names_in(groups, "columns")
    return frame if names.equals(frame.columns) else frame[names]


def as_list(value: Any) -> list[Any]:
    """One value or several, as a list."""
    if isinstance(value, Positions):
        return value.numbers()
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def group_names(given: Any, default: list[str]) -> list[str]:
    """`name_group`, with a name of its own for each group."""
    names = default if given is None else [str(name) for name in as_list(given)]
    if len(names) != len(default):
        raise ValueError(
            Argument("name_group")
            + f" has {counted(len(names), 'name')} for {counted(len(default), 'group')}."
        )
    if (repeated := pd.Index(names).duplicated()).any():
        raise ValueError(f"Two groups are named {quoted(names[repeated.argmax()])}. Rename one.")
    return names


def by_group(value: Any, names: list[str], argument: str, default: Any) -> list[Any]:
    """An entry for each group, from a list in order, or from a dict that may leave some out."""
    if value is None or isinstance(value, Mapping):
        entries = {str(name): entry for name, entry in (value or {}).items()}
        for name in (name for name in entries if name not in names):
            raise ValueError(
                Argument(argument)
                + f": there is no group {quoted(name)}. {suggest_name(name, names)}"
            )
        return [entries.get(name, default) for name in names]
    if len(found := as_list(value)) != len(names):
        raise ValueError(
            Argument(argument)
            + f" has {counted(len(found), 'entry', 'entries')}, and needs one for each of the "
            f"{counted(len(names), 'group')}: {listed(names)}."
        )
    return found


def spans_of(sizes: list[Any], names: list[str], total: int, argument: str, noun: str) -> Any:
    """The slices of `total` things that consecutive groups of these `sizes` take."""
    if not sizes:
        raise ValueError(Argument(argument) + " is empty. Give the size of each group.")
    sizes = [
        check_integer(Argument(argument) + f": the size of group {quoted(name)}", size)
        for name, size in zip(names, sizes, strict=True)
    ]
    ends = np.cumsum(sizes, dtype=object).tolist()
    if ends[-1] != total:
        last = next((at for at, end in enumerate(ends) if end > total), len(ends) - 1)
        room = total - ends[last] + sizes[last]
        raise ValueError(
            Argument(argument)
            + f": the sizes add up to {ends[-1]:,}, and there are {counted(total, noun)}. Group "
            f"{quoted(names[last])} takes {sizes[last]:,}, with {room:,} left for it."
        )
    return [slice(end - size, end) for size, end in zip(sizes, ends, strict=True)]


def top_titles(table: Any, but: int | None = None) -> list[str]:
    """The top title of each column, `but` for one. Empty if the names are on a single level."""
    return [title for top in titles_of(table)[:1] for at, title in enumerate(top) if at != but]


def titled_groups(titles: Sequence[str], columns: pd.Index, group: Any, argument: str) -> Any:
    """`group`, or a dict from each of the columns' `titles` to its columns if that says as much.

    It does where `group` is None, or has the sizes of the runs of columns under one title.
    """
    runs = [(title, len(list(run))) for title, run in groupby(titles)]
    if group is not None:
        sizes = [] if isinstance(group, Mapping) else as_list(group)
        same = sizes and np.array_equal(np.array(sizes, dtype=object), [size for _, size in runs])
        if not (same and all(titles) and len(runs) == len(set(titles))):
            return group
    if not titles:
        raise TypeError(
            Argument(argument)
            + " is needed: the number of columns in each group, as [2, 2, 3], or a dict from "
            "name to columns. Only a table with two levels of column names gives its own."
        )
    if not all(titles):
        raise ValueError(
            f"Column {quoted(columns[titles.index('')])} has no title above it to tell its "
            "group. Give it one, drop it, or give " + Argument(argument) + "."
        )
    return {title: columns[np.equal(titles, title)] for title, _ in runs}


def _chosen(group: Mapping[Any, Any], names: list[str], columns: pd.Index) -> list[Any]:
    owner: dict[Hashable, str] = {}
    chosen = []
    for name, selector in zip(names, group.values(), strict=True):
        if isinstance(selector, int | np.integer):
            raise TypeError(
                f"Group {quoted(name)} is the number {selector}. A dict lists each group's "
                "columns. Give sizes as a list, with the names in name_group."
            )
        chosen.append(select(selector, columns, f"Group {quoted(name)}", "column", from_r=False))
        if not len(chosen[-1]):
            raise ValueError(f"Group {quoted(name)} has no column.")
        for column in columns[chosen[-1]]:
            if owner.setdefault(column, name) != name:
                raise ValueError(
                    f"Column {quoted(column)} is in group {quoted(owner[column])} and in group "
                    f"{quoted(name)}. Keep it in one, or copy it under another name."
                )
    return chosen


def _typed(frame: pd.DataFrame, name: str, columns: pd.Index, numeric: Any, kind: Any) -> Group:
    group = Group(name, columns[numeric], columns[~numeric], columns, str(kind).casefold())
    opening = f"Group {quoted(name)} has the type {quoted(kind)}"
    if group.type not in TYPES:
        choices = ", ".join(f"{letter!r} ({meaning})" for letter, meaning in TYPES.items())
        raise ValueError(f"{opening}. The types are {choices}.")
    if group.type in "scf" and len(group.factors):
        refuse_spoilt(frame[group.factors[0]], argument=f"Group {quoted(name)}", declared=True)
        raise ValueError(
            f"{opening}, for numbers, and {why_not_numeric(frame[group.factors[0]])}. Correct it, "
            f"or give the group the type {'m' if len(group.numbers) else 'n'!r}."
        )
    if group.type == "n" and len(group.numbers):
        raise ValueError(
            f"{opening}, for categories, and column {quoted(group.numbers[0])} is numeric. If it "
            "holds codes, convert it with astype('category'). Otherwise give the group the type "
            f"{'m' if len(group.factors) else 's'!r}."
        )
    return group


def groups_of(
    frame: pd.DataFrame,
    group: Any,
    types: Any,
    name_group: Any,
    aside: Any = None,
    argument: str = "group",
    prefix: str = "Gr",
) -> list[Group]:
    """The groups of `frame`'s columns. `aside` chooses the supplementary ones.

    In a group of numbers, booleans become 0 and 1 in `frame` itself.
    """
    sizes = as_list(group)
    if isinstance(group, Mapping) and group:
        names = group_names(name_group, [str(name) for name in group])
        places = _chosen(group, names, frame.columns)
    else:
        names = group_names(name_group, [f"{prefix}{at + 1}" for at in range(len(sizes))])
        places = spans_of(sizes, names, frame.shape[1], argument, "column")
    kinds = by_group([types] * len(names) if isinstance(types, str) else types, names, "type", "s")
    for at, kind in zip(places, kinds, strict=True):
        if str(kind).casefold() in ("s", "c", "f"):
            booleans_to_numbers(frame, np.arange(frame.shape[1])[at])
    numeric = numeric_mask(frame)
    groups = [
        _typed(frame, name, frame.columns[at], numeric[at], kind)
        for name, at, kind in zip(names, places, kinds, strict=True)
    ]
    for at in select(aside, pd.Index(names), "num_group_sup", "group"):
        groups[at] = replace(groups[at], active=False)
    if not any(each.active for each in groups):
        raise ValueError(
            "No active group is left: every one is in " + Argument("num_group_sup") + "."
        )
    return groups
