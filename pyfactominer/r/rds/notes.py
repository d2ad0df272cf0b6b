"""Notes say what R's object can't: the Python type of a value, its labels and its columns.

A note is a dict of text, integers, truths, lists and dicts, which R sees as nested lists. Under
the key "value" it holds an R object. Every word in a note is part of the file format.
"""

import datetime
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.io.r_data import array_of, column_of
from pyfactominer.io.r_format import NA_INTEGER, NA_REAL, RObject, named_list, strings, vector
from pyfactominer.tables.levels import factor, is_numeric, level_names

Note: TypeAlias = dict[str, Any]

# Single values, each as its type's name and its exact text. A subclass comes before its parent.
_SCALARS: dict[str, tuple[Any, Callable[[Any], str], Callable[[str], Any]]] = {
    "none": (type(None), str, lambda _: None),
    "missing": (type(pd.NA), str, lambda _: pd.NA),
    "no time": (type(pd.NaT), str, lambda _: pd.NaT),
    "truth": (bool | np.bool_, str, lambda text: text == "True"),
    "integer": (int | np.integer, lambda value: str(int(value)), int),
    "real": (float | np.floating, lambda value: repr(float(value)), float),
    "decimal": (Decimal, str, Decimal),
    "timestamp": (pd.Timestamp, str, pd.Timestamp),
    "datetime": (datetime.datetime, str, datetime.datetime.fromisoformat),
    "date": (datetime.date, str, datetime.date.fromisoformat),
    "time": (datetime.time, str, datetime.time.fromisoformat),
    "duration": (datetime.timedelta, lambda value: str(pd.Timedelta(value)), pd.Timedelta),
    "text": (object, str, str),
}


def scalar_note(value: Any) -> Note:
    """A label or an option. One of a type that isn't listed is kept as its text."""
    if isinstance(value, tuple):
        return {"type": "tuple", "items": [scalar_note(item) for item in value]}
    name = next(name for name, (kind, _, _) in _SCALARS.items() if isinstance(value, kind))
    return {"type": name, "text": _SCALARS[name][1](value)}


def scalar_of(note: Note) -> Any:
    """The reverse of `scalar_note`."""
    if note["type"] == "tuple":
        return tuple(map(scalar_of, note["items"]))
    return _SCALARS[note["type"]][2](note["text"])


def as_r(note: Any) -> RObject:
    """A note as R's lists. Keys whose value is None are left out."""
    if isinstance(note, dict):
        return named_list({key: as_r(item) for key, item in note.items() if item is not None})
    if isinstance(note, list):
        return RObject("list", [as_r(item) for item in note])
    if isinstance(note, RObject):
        return note
    return strings([note]) if isinstance(note, str) else vector(note)


def from_r(value: RObject) -> Any:
    """The reverse of `as_r`."""
    if value.kind != "list":
        return array_of(value).tolist()[0]
    if value.side(0) is None:
        return [from_r(item) for item in value.data]
    return {key: item if key == "value" else from_r(item) for key, item in value.items().items()}


def _typed(values: Any, dtype: str) -> Any:
    """`values` under a dtype's name, or as they are if this pandas lacks that dtype."""
    try:
        wanted = pd.api.types.pandas_dtype(dtype)
    except (ImportError, NotImplementedError, TypeError):
        return values
    return (
        values if wanted.kind in "USV" and isinstance(wanted, np.dtype) else values.astype(wanted)
    )


def _dtype_name(dtype: Any) -> str:
    if isinstance(dtype, pd.StringDtype) and dtype.na_value is pd.NA:
        return f"string[{dtype.storage}]"
    return "utf8[pyarrow]" if str(dtype) == "string[pyarrow]" else str(dtype)


def _numbers(values: Any) -> tuple[RObject, Note]:
    note: Note = {"type": "numbers", "dtype": str(values.dtype)}
    gaps = np.asarray(pd.isna(values))
    if values.dtype.kind == "f":
        plain = values.to_numpy(dtype=float, na_value=np.nan)
        return vector(np.where(gaps, NA_REAL, plain) if gaps.any() else plain), note
    whole = values.to_numpy(dtype=f"{values.dtype.kind}8", na_value=0)
    found = vector(whole)
    if np.abs(found.data).max(initial=0) >= 2**53:  # beyond what a double holds
        note["digits"] = {"value": strings(map(str, whole.tolist()))}
    if gaps.any():
        gap = NA_REAL if found.kind == "double" else np.int64(NA_INTEGER)
        found.data = np.where(gaps, gap, found.data.astype(np.asarray(gap).dtype))
    return found, note


def _restored_numbers(value: RObject, note: Note) -> "pd.Series[Any]":
    column = pd.Series(column_of(value))
    if "digits" in note:
        exact = pd.Series(list(map(int, note["digits"]["value"].data)), dtype=object)
        column = exact.where(column.notna(), None)
    return _typed(column, note["dtype"])


class LabelWriter:
    """Keeps each distinct set of labels once, in `notes`, where a note gives its position."""

    def __init__(self) -> None:
        self.notes: list[Note] = []
        self._known: defaultdict[Any, list[tuple[pd.Index, int, RObject]]] = defaultdict(list)

    def add(self, index: pd.Index) -> tuple[int, RObject]:
        """The position of these labels, from 1, and their text for R."""
        key = (
            type(index),
            len(index),
            str(index.dtype),
            repr([*index.names, *index[:1], *index[-1:], getattr(index, "freq", None)]),
        )
        for other, number, texts in self._known[key]:
            if index.is_(other) or (index.equals(other) and index.dtype == other.dtype):
                return number, texts
        texts = strings(level_names(index.tolist()))
        self.notes.append(self._note(index, texts) | {"name": scalar_note(index.name)})
        self._known[key].append((index, len(self.notes), texts))
        return len(self.notes), texts

    def _note(self, index: Any, texts: RObject) -> Note:
        dtype = _dtype_name(index.dtype)
        if isinstance(index, pd.RangeIndex):
            return {"type": "range", "ends": scalar_note((index.start, index.stop, index.step))}
        if isinstance(index, pd.MultiIndex):
            parts = [self.add(level)[0] for level in index.levels]
            return {"type": "levels", "parts": parts, "value": vector(np.transpose(index.codes))}
        if isinstance(index, pd.IntervalIndex):
            parts = [self.add(index.left)[0], self.add(index.right)[0]]
            return {"type": "intervals", "parts": parts, "closed": index.closed}
        if isinstance(index, pd.PeriodIndex | pd.DatetimeIndex | pd.TimedeltaIndex):
            ticks = strings(map(str, index.asi8.tolist()))
            if isinstance(index, pd.PeriodIndex):
                return {"type": "periods", "value": ticks, "dtype": dtype}
            zone = getattr(index, "tz", None)
            plain = str(index.dtype if zone is None else index.tz_localize(None).dtype)  # type: ignore
            note = {"type": "times", "value": ticks, "dtype": plain, "freq": index.freqstr}
            return note | {"zone": None if zone is None else str(zone)}
        if is_numeric(index.dtype) or isinstance(index, pd.CategoricalIndex):
            value, note = self.column(pd.Series(index))
            return {"type": "column", "value": value, "column": note}
        if index.inferred_type == "string" and not index.hasnans:
            return {"type": "text", "value": texts, "dtype": dtype}
        return {"type": "objects", "items": [scalar_note(item) for item in index], "dtype": dtype}

    def column(self, column: "pd.Series[Any]", shown: bool = True) -> tuple[RObject, Note]:
        """Numbers as they are, and all else as a factor, with our level order if R is to use it."""
        dtype = column.dtype
        if isinstance(dtype, pd.SparseDtype):
            value, note = self.column(pd.Series(np.asarray(column)), shown)
            return value, note | {"fill": scalar_note(dtype.fill_value)}
        if is_numeric(dtype):
            return _numbers(column)
        if isinstance(dtype, pd.CategoricalDtype):
            codes, levels = column.cat.codes.to_numpy(), dtype.categories
        elif shown and dtype.kind not in "bMm" and pd.api.types.infer_dtype(column) != "boolean":
            values = factor(column)
            codes, levels = values.codes, values.categories
        else:
            codes, levels = pd.factorize(column, sort=shown)
        number, texts = self.add(levels)
        if levels.inferred_type == "boolean":
            texts = strings("TRUE" if level else "FALSE" for level in levels)
        classes = strings(["ordered"] * bool(getattr(dtype, "ordered", False)) + ["factor"])
        value = RObject("integer", np.where(codes < 0, NA_INTEGER, codes.astype(np.int32) + 1))
        note = {"type": "factor", "levels": number, "dtype": _dtype_name(dtype)}
        return value.having(levels=texts, class_=classes), note


class LabelReader:
    """The labels that a `LabelWriter` kept."""

    def __init__(self, notes: list[Note]) -> None:
        self.indexes: list[pd.Index] = []
        self._agreed: dict[tuple[int, int], bool] = {}
        for note in notes:
            index = self._index(note)
            named = index if note["type"] == "levels" else index.rename(scalar_of(note["name"]))
            self.indexes.append(named)

    def get(self, number: int, texts: RObject | None) -> pd.Index | None:
        """The labels at this position, unless R's `texts` have since been changed."""
        index = self.indexes[number - 1]
        if texts is not None and len(texts.data) != len(index):
            return None
        if texts is not None and (key := (number, id(texts.data))) not in self._agreed:
            ours = level_names(index.tolist())
            truths = index.inferred_type == "boolean" and [text.upper() for text in ours]
            self._agreed[key] = texts.data.tolist() in (ours, truths)
        return index.view() if texts is None or self._agreed[key] else None

    def _index(self, note: Note) -> Any:
        kind, parts = note["type"], [self.indexes[number - 1] for number in note.get("parts", ())]
        if kind == "range":
            return pd.RangeIndex(*scalar_of(note["ends"]))
        if kind == "levels":
            codes = array_of(note["value"]).reshape(len(parts), -1)
            return pd.MultiIndex(parts, list(codes), names=[part.name for part in parts])
        if kind == "intervals":
            return pd.IntervalIndex.from_arrays(parts[0], parts[1], note["closed"])
        if kind == "column":
            return pd.Index(self.column(note["value"], note["column"]))
        if kind in ("text", "objects"):
            items = array_of(note["value"]) if kind == "text" else map(scalar_of, note["items"])
            return _typed(pd.Index(list(items), dtype=object, tupleize_cols=False), note["dtype"])
        ticks = np.array(list(map(int, note["value"].data)), dtype=np.int64)
        if kind == "periods":
            dtype: Any = pd.api.types.pandas_dtype(note["dtype"])
            return pd.PeriodIndex(pd.arrays.PeriodArray(ticks, dtype))
        return _times(ticks, note)

    def column(self, value: RObject, note: Note) -> "pd.Series[Any]":
        """The reverse of `LabelWriter.column`."""
        if note["type"] == "numbers":
            column = _restored_numbers(value, note)
        elif (levels := self.get(note["levels"], value.attributes.get("levels"))) is None:
            return pd.Series(column_of(value))
        else:
            codes, ordered = np.maximum(value.data, 0) - 1, value.inherits("ordered")
            column = pd.Series(pd.Categorical.from_codes(codes, levels, ordered))
            if note["dtype"] != "category":
                plain = levels.array.take(codes, allow_fill=True)
                column = _typed(pd.Series(plain), note["dtype"])
        if "fill" in note:
            return column.astype(pd.SparseDtype(column.dtype, scalar_of(note["fill"])))
        return column


def _times(ticks: Any, note: Note) -> Any:
    """A zone or a calendar that has no name leaves the same instants, in UTC or without `freq`."""
    index: Any = pd.Index(ticks.view(note["dtype"]))
    try:
        if "zone" in note:
            index = index.tz_localize("UTC")
            index = index.tz_convert(note["zone"])
        return type(index)(index, freq=note.get("freq"))
    except (LookupError, ValueError):
        return index
