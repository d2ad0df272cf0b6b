"""An R object as the bytes of R's `serialize`: format 3 of "R Internals", section 1.8."""

import struct
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from pyfactominer.io import r_objects as r
from pyfactominer.io.r_objects import RObject

_PACK_PAIR = struct.Struct(">ii").pack
_HEADER = b"X\n" + struct.pack(">iiii", 3, 0x040500, 0x030500, 5) + b"UTF-8"


def _int(number: int) -> bytes:
    return number.to_bytes(4, "big", signed=True)


def _text(text: str | None) -> bytes:
    if text is None:
        return _PACK_PAIR(r.CHARACTERS, -1)
    if "\0" in text:
        raise ValueError(f"R's text can't hold the null character, as in {text!r}. Remove it.")
    raw = text.encode()
    return _PACK_PAIR(r.CHARACTERS | (r.ASCII if len(raw) == len(text) else r.UTF8), len(raw)) + raw


def _chain(pairs: Iterable[tuple[str, Any]], first: tuple[int, list[Any]] = (2, [])) -> list[Any]:
    """The cells of a pairlist. `first` is the flags and the attributes of the first one."""
    parts: list[Any] = []
    for name, value in pairs:
        flags, attributes = (r.CODES["pairlist"], []) if parts else first
        tag = [r.symbol(name)] if name else []
        parts += [_int(flags | r.HAS_TAG * bool(name)), *attributes, *tag, value]
    return [*parts, None]


def _parts(value: RObject, known: dict[int, bytes], seen: dict[Any, int]) -> list[Any]:
    """What stands for `value`, in order: bytes, and the objects within it."""
    kind, data = value.kind, value.data
    if kind == "environment" and data is None:
        return [_int(r.GLOBAL)]
    if kind == "other":  # in a call, the empty argument of x[, 1]
        return [_int(251)]
    if kind in ("symbol", "environment"):
        if (key := data if kind == "symbol" else value) in seen:
            return [_int(r.REFERENCE | seen[key] << 8)]
        seen[key] = len(seen) + 1
        if kind == "symbol":
            return [_int(r.CODES[kind]), _text(data)]
        return [_PACK_PAIR(r.CODES[kind], 0), _int(r.GLOBAL), *_chain(data), None, None]
    attributes = _chain(value.attributes.items()) if value.attributes else []
    flags = r.CODES[kind] | r.HAS_ATTRIBUTES * bool(attributes)
    flags |= r.IS_OBJECT * ("class" in value.attributes)
    if kind in ("call", "pairlist"):
        return _chain(data, (flags, attributes))
    if kind == "character":
        if id(data) not in known:  # a result repeats its row names in every table
            known[id(data)] = b"".join(map(_text, data))
        data = [known[id(data)]]
    elif kind != "list":
        data = [np.ascontiguousarray(data, dtype=r.NUMBERS[kind]).tobytes()]
    return [_PACK_PAIR(flags, len(value.data)), *data, *attributes]


def serialized(root: RObject | None) -> Iterator[bytes]:
    """The bytes of `root`, piece by piece. A formula nests once per term, so nothing recurses."""
    pending: list[Any] = [root, _HEADER]
    known: dict[int, bytes] = {}
    seen: dict[Any, int] = {}
    while pending:
        part = pending.pop()
        if isinstance(part, RObject):
            pending += reversed(_parts(part, known, seen))
        else:
            yield _int(r.NULL) if part is None else part
