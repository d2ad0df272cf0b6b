"""Choosing rows and columns: by label, by mask, by Python position, or by R position.

Calls are often pasted from R, which counts from 1. So bare numbers that R could read are refused.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.core.types import Ints
from pyfactominer.pickles import Stored
from pyfactominer.tables.frame import flat_name
from pyfactominer.tables.messages import check_integer, counted, listed, quoted, suggest_name
from pyfactominer.tables.wording import Argument


@dataclass(frozen=True)
class Positions(Stored):
    """Positions as R counts them: from 1, with both ends of a range. Made by `R[...]`."""

    parts: tuple[range, ...]

    def numbers(self) -> list[int]:
        """Every position, in the order written."""
        return [number for part in self.parts for number in part]

    def __len__(self) -> int:
        return sum(map(len, self.parts))

    def __iter__(self) -> Iterator[int]:
        """The positions from 0, which is how pandas and numpy read `X.iloc[:, R[1:4]]`."""
        if any(min(part[0], part[-1]) < 1 for part in self.parts):
            raise IndexError(
                f"{self} can't index a table: only positions from 1 can. For R's X[, -5], write "
                "X.drop(columns=X.columns[R[5]])."
            )
        return (number - 1 for part in self.parts for number in part)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Ints:
        return np.fromiter(self, dtype or np.intp)

    def __repr__(self) -> str:
        words = (f"{part[0]}" if len(part) == 1 else f"{part[0]}:{part[-1]}" for part in self.parts)
        return f"R[{', '.join(words)}]"


class _RIndexer:
    """R's positions, pasted: `R[11:12]` is columns 11 and 12, and `R[1, 3:5]` is `c(1, 3:5)`.

    As in R, negative positions mean all the others. Positive ones also index a table, as in
    `X.iloc[:, R[1:4]]`.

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


@dataclass(frozen=True)
class Offsets(Stored):
    """Positions as Python counts them: whole numbers and slices. Made by `iloc[...]`."""

    parts: tuple[int | slice, ...]

    def __repr__(self) -> str:
        def spelled(part: int | slice) -> str:
            if not isinstance(part, slice):
                return f"{part}"
            ends = (part.start, part.stop, part.step)[: 2 if part.step is None else 3]
            return ":".join("" if end is None else f"{end}" for end in ends)

        return f"iloc[{', '.join(map(spelled, self.parts))}]"


class _PythonIndexer:
    """Python's positions, from 0: `iloc[10, 11]` and `iloc[10:12]` are R's columns 11 and 12.

    As in pandas, negative positions count from the end.

    >>> from pyfactominer import PCA, load_dataset
    >>> PCA(load_dataset("iris"), quali_sup=iloc[4]).quali_sup.eta2.index.tolist()
    ['Species']
    """

    def __getitem__(self, key: Any) -> Offsets:
        items = key if isinstance(key, tuple | list | range | np.ndarray) else [key]
        return Offsets(tuple(map(self._part, items)))

    @staticmethod
    def _part(item: Any) -> int | slice:
        ends = (item.start, item.stop, item.step) if isinstance(item, slice) else ()
        if not (_is_int(item) or (ends and all(end is None or _is_int(end) for end in ends))):
            raise TypeError(
                "iloc[...] takes whole numbers and slices, such as iloc[0, 2:5]. Give names "
                "without iloc[...]."
            )
        return item if ends else int(item)

    def __repr__(self) -> str:
        return "iloc"


R = _RIndexer()
iloc = _PythonIndexer()
Selector: TypeAlias = Positions | Offsets | slice | Hashable | Iterable[Any] | None
_SPANS = Positions | Offsets | range
_AS_LABELS, _FROM_1, _FROM_0 = "As labels", "From 1, as in R", "From 0, as in Python"


def _is_int(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def as_r_positions(numbers: Iterable[int]) -> Positions:
    """R's positions, with runs shortened to ranges."""
    values = np.asarray(numbers if isinstance(numbers, np.ndarray) else list(numbers), dtype=int)
    if not len(values):
        return Positions(())
    ends = np.flatnonzero(np.diff(values) != 1)
    firsts, lasts = values[np.append(0, ends + 1)], values[np.append(ends, -1)]
    return Positions(tuple(map(range, firsts.tolist(), (lasts + 1).tolist())))


def r_spelling(numbers: Iterable[int]) -> str:
    """The numbers as `R[...]`, for a message."""
    positions = as_r_positions(numbers)
    return repr(positions) if len(positions.parts) <= 8 else "R[...]"


def _items(selector: Any) -> Any:
    if isinstance(selector, pd.Index | pd.Series | np.ndarray):
        return np.atleast_1d(np.asarray(selector))
    if isinstance(selector, str | bytes) or not isinstance(selector, Iterable):
        return [selector]
    return selector if isinstance(selector, range) else list(selector)


def bare_numbers(selector: Any) -> list[int]:
    """The numbers of a selector that is typed as it would be in R: one, or a list of them."""
    items = selector if isinstance(selector, list | tuple | set) else [selector]
    return list(items) if all(type(item) is int for item in items) else []


def could_be_r(*selectors: Any) -> bool:
    """Whether R could read all the bare numbers among `selectors`, at any depth.

    It has no position 0, and reads negative ones as all the others, which a lone -1 never means.
    """
    for selector in selectors:
        if numbers := bare_numbers(selector):
            if min(numbers) < 1 and (max(numbers) > -1 or len(numbers) == 1):
                return False
        elif isinstance(selector, list | tuple) and not could_be_r(*selector):
            return False
    return True


def _r_hint(selector: Selector) -> str:
    """For a range or an array that is out of range, how R's positions are spelled."""
    if isinstance(selector, slice) and _is_int(selector.start) and _is_int(selector.stop):
        selector = range(selector.start, selector.stop + 1)
    items = _items(selector)[:1000]
    if not (0 < len(items) < 1000 and all(map(_is_int, items)) and min(items) > 0):
        return ""
    return f" These numbers count from 0; for R's positions, from 1, write {r_spelling(items)}."


@dataclass(frozen=True)
class _Choice:
    """One argument being read against the labels of the rows or of the columns.

    from_r: R's call has this argument, and nothing else shows that the call is Python's.
    """

    selector: Any
    labels: pd.Index
    argument: str
    noun: str
    from_r: bool = True
    repeats: bool = False

    def refuse(self, problem: str) -> ValueError:
        return ValueError(Argument(self.argument) + ": " + problem)

    def out_of_range(self, position: int) -> ValueError:
        size, hint = len(self.labels), _r_hint(self.selector)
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
        return np.flatnonzero(align_to_rows(self.selector, mask, self.labels, self.argument))

    def by_label(self, names: Any) -> Ints:
        if self.noun.endswith("column"):  # whose names on several levels were made flat
            names = [flat_name(name, self.labels) for name in names]
        wanted = pd.Index(list(names), dtype=object, tupleize_cols=False)
        labels = self.labels.to_flat_index().astype(object)
        if isinstance(self.labels, pd.DatetimeIndex):
            wanted = pd.Index([pd.to_datetime(name, errors="coerce") for name in wanted])
            labels = self.labels
        if (unknown := ~wanted.isin(labels)).any():
            name = list(names)[unknown.argmax()]
            raise self.refuse(
                f"there is no {self.noun} {quoted(name)}. {suggest_name(name, self.labels)}"
            )
        found = np.flatnonzero(labels.isin(wanted))
        if self.repeats and not wanted.is_unique:
            return np.repeat(found, wanted.value_counts().reindex(labels[found]).to_numpy())
        return found

    def by_offsets(self, offsets: Offsets) -> Ints:
        size, found = len(self.labels), [np.empty(0, dtype=np.intp)]
        for part in offsets.parts:
            if not isinstance(part, slice) and not -size <= part < size:
                raise self.out_of_range(part)
            found.append(
                self.by_slice(part) if isinstance(part, slice) else np.array([part % size])
            )
        return np.concatenate(found)

    def by_int(self, items: Any) -> Ints:
        """Whole numbers, which may be labels, Python's positions or R's. One reading must fit."""
        size, bare = len(self.labels), bare_numbers(self.selector)
        numbers = np.asarray(items[: size + 1] if isinstance(items, range) else items)
        beyond = numbers[(numbers >= size) | (numbers < -size)]
        readings: dict[str, Ints] = {}
        if self.labels.inferred_type != "string":
            if (named := pd.Index(numbers).isin(self.labels)).all():
                readings[_AS_LABELS] = self.by_label(numbers)
            elif bare and named.any() and not self.labels.equals(pd.RangeIndex(size)):
                for number in numbers[~named & (numbers > 0)][:1]:
                    raise self.refuse(
                        f"there is no {self.noun} {number}. The labels are numbers: for positions, "
                        "write R[...], which counts from 1, or iloc[...], from 0."
                    )
        is_r = could_be_r(bare) or (self.repeats and max(bare) < 0)  # R's subset = -1
        if bare and self.from_r and is_r and np.abs(numbers).max() <= size:
            readings[_FROM_1] = self.by_r_position(as_r_positions(bare))
        if not len(beyond):
            readings[_FROM_0] = (numbers % size).astype(np.intp)
        if not readings:
            raise self.out_of_range(beyond[0])
        first, *others = map(np.unique, readings.values())
        if list(readings) == [_FROM_1] or not all(np.array_equal(first, each) for each in others):
            raise self.unclear(numbers, readings)
        return list(readings.values())[-1]

    def unclear(self, numbers: Ints, readings: dict[str, Ints]) -> ValueError:
        """The error that shows what each reading chooses, and how to ask for it."""
        typed = ", ".join(map(str, numbers)) if len(numbers) <= 30 else "..."
        spellings = {
            _AS_LABELS: f"pd.Index([{typed}])",
            _FROM_1: r_spelling(numbers),
            _FROM_0: f"iloc[{typed}]",
        }
        lines = [
            f"{way}, that is {listed(self.labels[found], 4)}: write {spellings[way]}."
            for way, found in readings.items()
        ]
        if _FROM_0 not in readings:
            lines.append(f"{_FROM_0}, it is out of range.")
        return self.refuse(
            f"say how to read the number{'s' * (len(numbers) > 1)} {listed(numbers)}, or give "
            f"names. {' '.join(lines)}"
        )

    def positions(self) -> Ints:
        if isinstance(self.selector, Positions):
            return self.by_r_position(self.selector)
        if isinstance(self.selector, Offsets):
            return self.by_offsets(self.selector)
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
        if kind.startswith("mixed") and any(isinstance(item, _SPANS) for item in items):
            parts = [replace(self, selector=item).positions() for item in items]
            return np.concatenate(parts)
        return self.by_label(items)


def _are_places(index: pd.Index) -> bool:
    """Whether the labels only count the rows, from 0 or from 1."""
    return any(index.equals(pd.RangeIndex(first, first + len(index))) for first in (0, 1))


def align_to_rows(given: Any, values: Any, labels: pd.Index, argument: str) -> Any:
    """The `values` of a per-row argument in the order of `labels`.

    A Series that carries those labels is matched by label, and one that carries only some of
    them is refused. Anything else is taken in order.
    """
    values = np.asarray(values)
    if pd.isna(values).any():
        raise ValueError(
            f"{argument} has a missing value, at place {pd.isna(values).argmax() + 1}."
        )
    if isinstance(given, pd.Series) and given.index.nlevels > labels.nlevels:
        given = given.set_axis([flat_name(label, labels) for label in given.index])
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


def select(
    selector: Selector, labels: pd.Index, argument: str, noun: str, *, from_r: bool = True
) -> Ints:
    """The positions, from 0, that `selector` chooses among `labels`.

    As in R, names come back in table order and numbers in the order given. `argument` and
    `noun` ('row', 'column') word the errors. `from_r` is False where the call can't be R's, so
    that bare numbers count from 0.
    """
    positions = _Choice(selector, labels, argument, noun, from_r).positions()
    if len(positions) > 1 and (repeated := pd.Index(positions).duplicated()).any():
        name = quoted(labels[positions[repeated][0]])
        raise ValueError(Argument(argument) + f": the {noun} {name} is chosen twice.")
    return positions


def select_sample(selector: Selector, labels: pd.Index, argument: str) -> Ints:
    """As `select` for rows, which may come several times, as in a bootstrap sample."""
    return _Choice(selector, labels, argument, "row", repeats=True).positions()


def select_one(
    selector: Selector, labels: pd.Index, argument: str, noun: str, *, from_r: bool = True
) -> int:
    """The position of the single row or column that `selector` must choose."""
    positions = select(selector, labels, argument, noun, from_r=from_r)
    if len(positions) != 1:
        raise ValueError(Argument(argument) + f" must choose one {noun}, not {len(positions)}.")
    return int(positions[0])


def is_one_column(grouping: Any) -> bool:
    """Whether an argument that takes a value for each row names a column instead."""
    return isinstance(grouping, Positions | Offsets | slice) or np.size(grouping) == 1


def axis_positions(axes: Any, kept: int, argument: str = "axes") -> list[int]:
    """The positions, from 0, of axes named by their numbers, from 1, among `kept` axes."""
    numbers = axes.numbers() if isinstance(axes, Positions) else list(_items(axes))
    if not numbers:
        raise ValueError(Argument(argument) + " names no axis.")
    for number in numbers:
        if not _is_int(number) or number < 1:
            raise ValueError(
                Argument(argument) + f": axes are numbered from 1, so not {quoted(number)}."
            )
        if number > kept:
            raise ValueError(
                Argument(argument) + f": there is no axis {number}, as the result has "
                f"{counted(kept, 'axis', 'axes')}. Where ncp limits them, fit with a larger "
                "one."
            )
    return [int(number) - 1 for number in numbers]


def leading_axes(ncp: Any, kept: int) -> slice:
    """The first `ncp` of `kept` axes, or all of them for None."""
    count = kept if ncp is None else check_integer("ncp", ncp, least=0)
    if count:
        axis_positions(count, kept, "ncp")
    return slice(count)
