"""R's objects as plain data: a kind, values and attributes. R's NULL is None."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

NA_INTEGER = -(2**31)
NA_REAL = np.array([0x7FF00000000007A2], dtype=np.uint64).view(np.float64)
# The numbers under which R serialises them: "R Internals", section 1.1.1.
CODES = {
    "symbol": 1, "pairlist": 2, "environment": 4, "call": 6, "logical": 10, "integer": 13,
    "double": 14, "character": 16, "list": 19,
}  # fmt: skip
CHARACTERS, GLOBAL, NULL, REFERENCE = 9, 253, 254, 255
IS_OBJECT, HAS_ATTRIBUTES, HAS_TAG = 1 << 8, 1 << 9, 1 << 10
LATIN1, UTF8, ASCII = 1 << 14, 1 << 15, 1 << 18
NUMBERS = {"logical": ">i4", "integer": ">i4", "double": ">f8"}


@dataclass(eq=False, repr=False)
class RObject:
    """`kind` is a key of `CODES`, or "other" for what holds no data, such as a function.

    data: an array for a vector, with None for missing text; a list for a list; a symbol's name;
        and (name, value) pairs for a call, a pairlist or an environment (None for the global one).
    """

    kind: str
    data: Any = None
    attributes: dict[str, Any] = field(default_factory=dict)

    def texts(self, attribute: str) -> list[Any]:
        """The values of an attribute, or none."""
        found = self.attributes.get(attribute)
        return [] if found is None else list(found.data)

    def inherits(self, name: str) -> bool:
        """As R's `inherits`."""
        return name in self.texts("class")

    def side(self, number: int) -> "RObject | None":
        """The names of the rows (0) or columns (1), or of a vector's elements (0)."""
        if self.inherits("data.frame"):
            return self.attributes.get(("row.names", "names")[number])
        if sides := self.texts("dimnames"):
            return sides[number] if number < len(sides) else None
        return None if number else self.attributes.get("names")

    def items(self) -> dict[str, Any]:
        """The elements of a list or a call, by name."""
        if self.kind in ("call", "pairlist"):
            return dict(self.data)
        if self.kind != "list":
            raise ValueError(f"a list was expected, not an object of type {self.kind}")
        names = self.attributes.get("names") or self.side(0)
        return {} if names is None else dict(zip(names.data, self.data, strict=True))

    def at(self, path: str) -> Any:
        """The element at a path such as 'ind$coord', or None."""
        found: Any = self
        for name in path.split("$"):
            found = None if found is None else found.items().get(name)
        return found

    def having(self, **attributes: Any) -> "RObject":
        """A copy with more attributes, where None is left out and `row_names` is `row.names`."""
        more = {name.rstrip("_").replace("_", "."): value for name, value in attributes.items()}
        more = {name: value for name, value in more.items() if value is not None}
        return RObject(self.kind, self.data, self.attributes | more)


def strings(texts: Iterable[str | None]) -> RObject:
    """A character vector."""
    return RObject("character", np.array(list(texts), dtype=object))


def vector(values: Any) -> RObject:
    """Numbers, truths or text as a vector, column by column. Large integers become doubles."""
    array = np.asarray(values).ravel(order="F")
    if array.dtype.kind == "b":
        return RObject("logical", array)
    if array.dtype.kind not in "iuf":
        return strings(array.tolist())
    fits = array.dtype.kind != "f" and not ((array >= 2**31) | (array <= NA_INTEGER)).any()
    return RObject("integer", array) if fits else RObject("double", array.astype(float, copy=False))


def named_list(items: Mapping[str, Any]) -> RObject:
    """A list with names."""
    return RObject("list", list(items.values()), {"names": strings(items)})


def symbol(name: str) -> RObject:
    """A name in a call."""
    return RObject("symbol", name)


def call(function: str, /, *arguments: Any, **named: Any) -> RObject:
    """A call, made of values: nothing in it is ever parsed."""
    unnamed = [("", argument) for argument in (symbol(function), *arguments)]
    return RObject("call", [*unnamed, *named.items()])
