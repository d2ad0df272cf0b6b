"""Choosing rows and columns: by label, by mask, by Python position, or by R position."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.core.types import Ints
from pyfactominer.tables.messages import counted, listed, offer, quoted, whole


@dataclass(frozen=True)
class Positions:
    """Positions as R counts them: from 1, with both ends of a range. Made by `R[...]`."""

    parts: tuple[range, ...]

    def numbers(self) -> list[int]:
        """Every position, in the order written."""
        return [number for part in self.parts for number in part]

    def __repr__(self) -> str:
        words = (f"{part[0]}" if len(part) == 1 else f"{part[0]}:{part[-1]}" for part in self.parts)
        return f"R[{', '.join(words)}]"


class _RIndexer:
    """R's positions, pasted: `R[11:12]` is columns 11 and 12, and `R[1, 3:5]` is `c(1, 3:5)`.

    As in R, negative positions mean all the others.

    >>> R[1, 3:5].numbers()
    [1, 3, 4, 5]
    """

    def __getitem__(self, key: Any) -> Positions:
        items = key if isinstance(key, tuple | list | range | np.ndarray) else [key]
        return Positions(tuple(map(self._part, items)))

    @staticmethod
    def _part(item: Any) -> range:
        first, last = (item.start, item.stop) if isinstance(item, slice) else (item, item)
        if not (_is_int(first) and _is_int(last)) or getattr(item, "step", None) is not None:
            raise TypeError(
                "R[...] takes whole numbers and ranges with both ends, such as R[1, 3:5]. "
                "Give names without R[...]."
            )
        step = 1 if last >= first else -1
        return range(first, last + step, step)

    def __repr__(self) -> str:
        return "R"


R = _RIndexer()
Selector: TypeAlias = Positions | slice | Hashable | Iterable[Any] | None


def _is_int(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def compact(numbers: Iterable[int]) -> Positions:
    """R's positions, with runs shortened to ranges."""
    values = np.asarray(numbers if isinstance(numbers, np.ndarray) else list(numbers), dtype=int)
    if not len(values):
        return Positions(())
    ends = np.flatnonzero(np.diff(values) != 1)
    firsts, lasts = values[np.append(0, ends + 1)], values[np.append(ends, -1)]
    return Positions(tuple(map(range, firsts.tolist(), (lasts + 1).tolist())))


def r_spelling(numbers: Iterable[int]) -> str:
    """The numbers as `R[...]`, for a message."""
    positions = compact(numbers)
    return repr(positions) if len(positions.parts) <= 8 else "R[...]"


def _items(selector: Any) -> Any:
    if isinstance(selector, pd.Index | pd.Series | np.ndarray):
        return np.atleast_1d(np.asarray(selector))
    if isinstance(selector, str | bytes) or not isinstance(selector, Iterable):
        return [selector]
    return selector if isinstance(selector, range) else list(selector)


def position_hint(selector: Selector) -> str:
    """For a selector of bare ints, a sentence that shows how R's positions are spelled."""
    if isinstance(selector, slice) and _is_int(selector.start) and _is_int(selector.stop):
        selector = range(selector.start, selector.stop + 1)
    items = [] if isinstance(selector, pd.Index) else _items(selector)[:1000]
    if not (0 < len(items) < 1000 and all(map(_is_int, items)) and min(items) > 0):
        return ""
    spelling = r_spelling(items)
    return f" Bare numbers count from 0; for R's positions, from 1, write {spelling}."


@dataclass(frozen=True)
class _Choice:
    """One argument being read against the labels of the rows or of the columns."""

    selector: Any
    labels: pd.Index
    argument: str
    noun: str
    repeats: bool = False

    def refuse(self, problem: str) -> ValueError:
        return ValueError(f"{self.argument}: {problem}")

    def out_of_range(self, position: int) -> ValueError:
        size, hint = len(self.labels), position_hint(self.selector)
        if position > size and str(position) in self.labels:
            hint = f" For the {self.noun} of that name, write '{position}', in quotes."
        return self.refuse(
            f"position {position} is out of range, as there are {counted(size, self.noun)}: "
            f"0 to {size - 1}, or R[1:{size}].{hint}"
        )

    def by_r_position(self, positions: Positions) -> Ints:
        size = len(self.labels)
        ends = [end for part in positions.parts for end in (part[0], part[-1])]
        if any(abs(end) > size or end == 0 for end in ends):
            raise self.refuse(
                f"{positions} is out of range, as there are {counted(size, self.noun)}: "
                f"R[1:{size}]."
            )
        numbers = np.array(positions.numbers(), dtype=np.intp)
        if all(end > 0 for end in ends):
            return numbers - 1
        if all(end < 0 for end in ends):
            return np.setdiff1d(np.arange(size), -numbers - 1)
        raise self.refuse(f"{positions} mixes positive and negative positions.")

    def by_slice(self, span: slice) -> Ints:
        size, ends = len(self.labels), [end for end in (span.start, span.stop) if end is not None]
        if not all(map(_is_int, ends)):
            self.by_label(ends)
            return np.arange(size)[self.labels.slice_indexer(span.start, span.stop, span.step)]
        if beyond := [end for end in ends if abs(end) > size]:
            raise self.out_of_range(beyond[0])
        return np.arange(size)[span]

    def by_mask(self, mask: Any) -> Ints:
        if len(mask) != len(self.labels):
            raise self.refuse(
                f"the mask has {counted(len(mask), 'value')} for "
                f"{counted(len(self.labels), self.noun)}."
            )
        return np.flatnonzero(aligned(self.selector, mask, self.labels, self.argument))

    def by_label(self, names: Any) -> Ints:
        wanted = pd.Index(list(names), dtype=object, tupleize_cols=False)
        labels = self.labels.to_flat_index().astype(object)
        if isinstance(self.labels, pd.DatetimeIndex):
            wanted = pd.Index([pd.to_datetime(name, errors="coerce") for name in wanted])
            labels = self.labels
        if (unknown := ~wanted.isin(labels)).any():
            name = list(names)[unknown.argmax()]
            raise self.refuse(f"there is no {self.noun} {quoted(name)}. {offer(name, self.labels)}")
        found = np.flatnonzero(labels.isin(wanted))
        if self.repeats and not wanted.is_unique:
            return np.repeat(found, wanted.value_counts().reindex(labels[found]).to_numpy())
        return found

    def by_int(self, items: Any) -> Ints:
        size = len(self.labels)
        numbers = np.asarray(items[: size + 1] if isinstance(items, range) else items)
        beyond = numbers[(numbers >= size) | (numbers < -size)]
        if self.labels.inferred_type != "string" and pd.Index(numbers).isin(self.labels).all():
            named = self.by_label(numbers)
            if len(beyond):
                return named
            if not np.array_equal(np.unique(named), np.unique(numbers % size)):
                raise self.refuse(
                    f"the {self.noun} labels are numbers too, so {listed(numbers)} could mean "
                    f"labels or positions. For labels write pd.Index([{listed(numbers)}]); "
                    f"for positions from 0 write {r_spelling(numbers % size + 1)}, "
                    "which counts from 1 as R does."
                )
        if len(beyond):
            raise self.out_of_range(beyond[0])
        return (numbers % size).astype(np.intp)

    def positions(self) -> Ints:
        if isinstance(self.selector, Positions):
            return self.by_r_position(self.selector)
        if isinstance(self.selector, slice):
            return self.by_slice(self.selector)
        items = [] if self.selector is None else _items(self.selector)
        if len(items) == 0:
            return np.empty(0, dtype=np.intp)
        kind = "integer" if isinstance(items, range) else pd.api.types.infer_dtype(items)
        if kind == "boolean":
            return self.by_mask(items)
        if isinstance(self.selector, pd.Index):
            return self.by_label(items)
        if kind == "integer":
            return self.by_int(items)
        if kind.startswith("mixed") and any(isinstance(item, Positions | range) for item in items):
            parts = [replace(self, selector=item).positions() for item in items]
            return np.concatenate(parts)
        return self.by_label(items)


def _are_places(index: pd.Index) -> bool:
    """Whether the labels only count the rows, from 0 or from 1."""
    return any(index.equals(pd.RangeIndex(first, first + len(index))) for first in (0, 1))


def aligned(given: Any, values: Any, labels: pd.Index, argument: str) -> Any:
    """The `values` of a per-row argument in the order of `labels`.

    A Series that carries those labels is matched by label, and one that carries only some of
    them is refused. Anything else is taken in order.
    """
    values = np.asarray(values)
    if pd.isna(values).any():
        raise ValueError(
            f"{argument} has a missing value, at place {pd.isna(values).argmax() + 1}."
        )
    if isinstance(given, pd.Series) and given.index.is_unique and not given.index.equals(labels):
        order = given.index.get_indexer(labels)
        if (order >= 0).all():
            return values[order]
        if (order >= 0).any() and not (_are_places(labels) or _are_places(given.index)):
            raise ValueError(
                f"{argument} is labelled as the table is, but lacks {listed(labels[order < 0], 3)}"
                ". Take the same rows from both, or to pair them in order, give its to_numpy()."
            )
    return values


def select(selector: Selector, labels: pd.Index, argument: str, noun: str) -> Ints:
    """The positions, from 0, that `selector` chooses among `labels`.

    As in R, names come back in table order and numbers in the order given. `argument` and
    `noun` ('row', 'column') word the errors.
    """
    positions = _Choice(selector, labels, argument, noun).positions()
    if len(positions) > 1 and (repeated := pd.Index(positions).duplicated()).any():
        name = quoted(labels[positions[repeated][0]])
        raise ValueError(f"{argument}: the {noun} {name} is chosen twice.")
    return positions


def select_sample(selector: Selector, labels: pd.Index, argument: str) -> Ints:
    """As `select` for rows, which may come several times, as in a bootstrap sample."""
    return _Choice(selector, labels, argument, "row", repeats=True).positions()


def select_one(selector: Selector, labels: pd.Index, argument: str, noun: str) -> int:
    """The position of the single row or column that `selector` must choose."""
    positions = select(selector, labels, argument, noun)
    if len(positions) != 1:
        raise ValueError(f"{argument} must choose one {noun}, not {len(positions)}.")
    return int(positions[0])


def axis_positions(axes: Any, kept: int, argument: str = "axes") -> list[int]:
    """The positions, from 0, of axes named by their numbers, from 1, among `kept` axes."""
    numbers = axes.numbers() if isinstance(axes, Positions) else list(_items(axes))
    if not numbers:
        raise ValueError(f"{argument} names no axis.")
    for number in numbers:
        if not _is_int(number) or number < 1:
            raise ValueError(f"{argument}: axes are numbered from 1, so not {quoted(number)}.")
        if number > kept:
            raise ValueError(
                f"{argument}: there is no axis {number}, as the result has "
                f"{counted(kept, 'axis', 'axes')}. Where ncp limits them, fit with a larger one."
            )
    return [int(number) - 1 for number in numbers]


def leading_axes(ncp: Any, kept: int) -> slice:
    """The first `ncp` of `kept` axes, or all of them for None."""
    count = kept if ncp is None else whole("ncp", ncp, least=0)
    if count:
        axis_positions(count, kept, "ncp")
    return slice(count)
