"""The fields of a result's class, for the readers that build one."""

import dataclasses
import functools
import types
import typing
from typing import Any

import pandas as pd

from pyfactominer.r.form import Fields
from pyfactominer.r.forms import (
    AWAITING,
)


@functools.cache
def stored_fields(cls: Any) -> dict[str, tuple[str, Any]]:
    """For each public field that is stored, by R's name: its attribute, and its type."""
    found = {}
    for name, entry in cls._fields(cls).items():
        if entry.name in cls._computed:
            continue
        hint = entry.type
        if isinstance(hint, str):  # "pd.Series[float] | None", which pandas can't evaluate
            hint = getattr(pd, hint.removeprefix("pd.").partition("[")[0], Any)
        union = typing.get_origin(hint) in (typing.Union, types.UnionType)
        found[name] = entry.name, typing.get_args(hint)[0] if union else hint
    return found


def built(cls: Any, values: Fields) -> Any:
    """A result from its fields. One that may be None is so where it is absent."""
    for entry in dataclasses.fields(cls):
        if entry.name not in values and entry.default is dataclasses.MISSING:
            if "None" not in str(entry.type) and entry.name not in AWAITING.get(cls, ()):
                raise ValueError(f"it has no {entry.name.replace('_', '.')!r}")
            values[entry.name] = None
    return cls(**values)
