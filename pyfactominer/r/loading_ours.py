"""An R object that we made, as the result that its notes describe."""

import typing
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd
import scipy

from pyfactominer.io.r_data import array_of, labels_of
from pyfactominer.io.r_format import RObject
from pyfactominer.methods.ca import read_only
from pyfactominer.r.fields import built, stored_fields
from pyfactominer.r.forms import (
    PRIVATE,
    form_named,
)
from pyfactominer.r.labels import LabelReader
from pyfactominer.r.notes import Note, scalar_of
from pyfactominer.r.version_1 import as_meant
from pyfactominer.results.blocks import NamedList
from pyfactominer.results.recipe import Recipe
from pyfactominer.tables.selectors import Positions
from pyfactominer.tables.weights import Weights


class Ours:
    """Reads an object that we made. Values come from R's fields, and their types from notes."""

    def __init__(self, labels: list[Note], version: int) -> None:
        self.labels, self.version = LabelReader(labels), version
        self.earlier: dict[tuple[str, ...], Any] = {}

    def read(self, value: Any, note: Note, hint: Any, path: tuple[str, ...]) -> Any:
        self.earlier[path] = found = self._read(note.get("value", value), note, hint, path)
        return found

    def _read(self, value: Any, note: Note, hint: Any, path: tuple[str, ...]) -> Any:
        match note["type"]:
            case "same":
                return self.earlier[tuple(note["as"])]
            case "scalar":
                return scalar_of(note["scalar"])
            case "result":
                return self._result(value, note, hint, path)
            case "matrix" | "table" | "sparse table":
                return self._table(value, note)
            case "series":
                column = self.labels.column(value, note["column"])
                column.name = scalar_of(note["name"]) if "name" in note else None
                return column.set_axis(self._side(value, 0, note["rows"]))
            case "index":
                return self.labels.get(note["rows"], None)
            case "array":
                return array_of(value).astype(note["dtype"])
            case "positions":
                runs = array_of(value).reshape(-1, 3).tolist()
                return Positions(
                    tuple(range(a, b + (1 if by > 0 else -1), by) for a, b, by in runs)
                )
            case "weights":
                values = array_of(value).astype(float)
                return Weights(values, note["kind"], note["argument"], note["column"])
            case "recipe":
                arguments = self.read(None, note["arguments"], Any, path)
                recipe = Recipe(note["function"], arguments, tuple(note["flips"]))
                return as_meant(recipe) if self.version == 1 else recipe
            case "vector":
                return (tuple if note["of"] == "tuple" else list)(array_of(value).tolist())
            case "sparse":
                table = scipy.sparse.csr_array((*map(array_of, value.data),), tuple(note["shape"]))
                table.check_format()
                return read_only(table)
        pairs = zip(value.data if value else repeat(None), note["items"], strict=False)
        items = [self.read(*pair, Any, (*path, f"{k}")) for k, pair in enumerate(pairs)]
        if note["type"] == "dict":
            return dict(zip(self.labels.indexes[note["keys"] - 1], items, strict=True))
        return tuple(items) if note["of"] == "tuple" else items

    def _side(self, value: Any, side: int, number: int) -> Any:
        kept = self.labels.get(number, None if value is None else value.side(side))
        return labels_of(value, side) if kept is None else kept

    def _table(self, value: Any, note: Note) -> pd.DataFrame:
        index, names = self._side(value, 0, note["rows"]), self._side(value, 1, note["columns"])
        if note["type"] == "matrix":
            table, dtypes = pd.DataFrame(array_of(value), copy=False), note["dtypes"]
            table = table.astype(dtypes[0] if len(dtypes) == 1 else dict(enumerate(dtypes)))
        else:
            if note["type"] == "table":
                pairs = zip(value.data, note["items"], strict=True)
                columns = [self.labels.column(*pair) for pair in pairs]
            else:
                columns = [self._sparse_column(item, len(index)) for item in note["items"]]
            table = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(len(index)))
        table.index, table.columns = index, names
        return table

    def _sparse_column(self, note: Note, length: int) -> "pd.Series[Any]":
        column = self.labels.column(note["value"], note)
        if "at" not in note:
            return column
        others = scalar_of(note["others"])
        dense = np.full(length, others, dtype=column.to_numpy().dtype)
        dense[note["at"]["value"].data] = column
        return pd.Series(pd.arrays.SparseArray(dense, fill_value=others))

    def _result(self, value: RObject, note: Note, hint: Any, path: tuple[str, ...]) -> Any:
        form = form_named(note["name"]) if "name" in note else None
        if "name" in note and not form:
            raise ValueError(f"this release doesn't know {note['name']!r}. Upgrade pyfactominer")
        cls, parts = form.cls if form else typing.get_origin(hint) or hint, value.items()
        kept = dict(zip(note["names"], note["items"], strict=True))
        if issubclass(cls, NamedList):
            items = {k: self.read(parts[k], n, Any, (*path, k)) for k, n in kept.items()}
            if "recipe" not in note:
                return cls(items)
            return cls(items, self.read(None, note["recipe"], Any, (*path, "recipe")))
        private = {name: (own, Any) for name, own in PRIVATE.get(cls, {}).items()}
        known, values = stored_fields(cls) | private, {}
        for name, item in kept.items():
            if name not in known:
                raise ValueError(f"this release doesn't know {name!r}. Upgrade pyfactominer")
            attribute, kind = known[name]
            values[attribute] = self.read(parts.get(name), item, kind, (*path, name))
        if "recipe" in note:
            values["_recipe"] = self.read(None, note["recipe"], Any, (*path, "recipe"))
        return built(cls, values | form.rebuilt(values, value) if form and form.rebuilt else values)
