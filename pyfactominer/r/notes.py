"""Notes say what R's object can't: the Python type of a value, its labels and its dtypes.

A note is a dict of text, integers, truths, lists and dicts, which R sees as nested lists. Under
the key "value" it holds an R object. Every word in a note is part of the file format.
"""

import datetime
from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.io.r_data import array_of
from pyfactominer.io.r_format import RObject, named_list, strings, vector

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
