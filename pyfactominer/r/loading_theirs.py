"""An object that R made, as a result, by the annotations of its fields."""

import dataclasses
import sys
import typing
from typing import Any

import pandas as pd

from pyfactominer.io.r_data import array_of, column_of, frame_of, labels_of, shape_of
from pyfactominer.io.r_format import RObject
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.r.eigenvalues import with_all_eigenvalues
from pyfactominer.r.fields import built, stored_fields
from pyfactominer.r.form import Form
from pyfactominer.r.forms import (
    BY_CLASS,
    BY_R_CLASS,
)
from pyfactominer.r.language import deparsed
from pyfactominer.results.blocks import NamedList, numbered
from pyfactominer.results.record import Record


class _Draft(dict[str, Any]):
    """The fields of a block of class `cls`, which its result's form may still complete."""

    cls: type

    def __or__(self, more: Any) -> Any:
        self.update(more)
        return self

    def built(self) -> Any:
        values = {k: item.built() if isinstance(item, _Draft) else item for k, item in self.items()}
        return built(self.cls, values)


@dataclasses.dataclass(frozen=True)
class Theirs:
    """Reads the parts of `top`, an object that R made, of this `form`."""

    top: RObject
    form: Form

    def _labels(self, source: str, count: int) -> pd.Index:
        if source.startswith("#"):
            return numbered(source[1:], count) if source[1:] else pd.RangeIndex(1, count + 1)
        found: Any = (labels_of(self.top.at(path), 0) for path in source.split(" + "))
        first, *others = found
        return numbered("", count) if first is None else first.append(others)

    def read(self, value: RObject | None, hint: Any, path: str) -> Any:
        kind, source = typing.get_origin(hint) or hint, self.form.bare.get(path)
        if value is None:
            return None
        if value.kind in ("call", "symbol"):
            return deparsed(value)
        if isinstance(kind, type) and issubclass(kind, Record | NamedList):
            if form := by_r_class(value) or BY_CLASS.get(kind):
                return Theirs(value, form).whole()
            return self._parts(value, kind, f"{path}$")
        if isinstance(source, tuple):  # R may have dropped a lone column to a vector
            array = array_of(value).reshape(shape_of(value)[0], -1)
            rows, columns = map(self._labels, source, array.shape)
            return pd.DataFrame(array, rows, columns)
        if kind is pd.DataFrame and value.side(1) is None and "svd$vs" in self.form.bare:
            array = array_of(value).reshape(shape_of(value)[0], -1)  # a lone axis has no name
            axes = self._labels(str(self.form.bare["svd$vs"]), array.shape[1])
            return pd.DataFrame(array, labels_of(value, 0), axes)
        if kind in (pd.DataFrame, Any) and len(shape := shape_of(value)) == 2:
            return None if 0 in shape else frame_of(value)
        if kind in (pd.Series, Any):
            column = column_of(value)
            index = self._labels(source, len(column)) if source else labels_of(value, 0)
            return pd.Series(column, numbered("", len(column)) if index is None else index)
        if value.kind == "list" and isinstance(kind, type) and issubclass(kind, tuple):
            inner = next(iter(typing.get_args(hint)), Any)
            return tuple(
                self.read(v, Any if isinstance(inner, str) else inner, "") for v in value.data
            )
        array = array_of(value)
        if kind is tuple:
            return tuple(map(typing.get_args(hint)[0], array.tolist())) or None
        if kind in (bool, int, float, str):
            return kind(min(array.item(), sys.maxsize) if kind is int else array.item())
        return pd.Index(array) if kind is pd.Index else array

    def _parts(self, value: RObject, cls: Any, start: str) -> Any:
        parts = value.items()
        if issubclass(cls, NamedList):
            kind = self.form.item if self.form.item and not start else lambda _: Any
            return cls({k: self.read(item, kind(k), start + k) for k, item in parts.items()})
        draft = _Draft()
        draft.cls = cls
        for name, (attribute, hint) in stored_fields(cls).items():
            if (item := self.read(parts.get(name), hint, start + name)) is not None:
                draft[attribute] = item
        return draft

    def whole(self) -> Any:
        found = self._parts(self.top, self.form.cls, "")
        for complete in filter(None, (self.form.adopted, self.form.rebuilt)):
            found |= complete(found, self.top)
        result = found.built() if isinstance(found, _Draft) else found
        return with_all_eigenvalues(result) if isinstance(result, Factorial) else result


def by_r_class(value: RObject) -> Form | None:
    return BY_R_CLASS.get([*value.texts("class"), ""][0])
