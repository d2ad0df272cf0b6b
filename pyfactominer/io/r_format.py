"""R's objects as plain data, and the bytes of `serialize` ("R Internals", section 1.8)."""

import bz2
import gzip
import io
import lzma
import re
import struct
import zlib
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from pyfactominer.tables.formulas.syntax import number_text
from pyfactominer.tables.wording import Argument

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
_PACK_PAIR = struct.Struct(">ii").pack
_HEADER = b"X\n" + struct.pack(">iiii", 3, 0x040500, 0x030500, 5) + b"UTF-8"

MOST_EXPANDED = 8 * 2**30
_FREE, _RATIO = 64 * 2**20, 300  # a file may expand to this much, plus this many times its size
_DEEPEST = 20_000
_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ\0": lzma.open}
_ZSTD = b"\x28\xb5\x2f\xfd"
_START = re.compile(rb"(RD[XAB][23]\r?\n)?(X\n\0\0\0|A\r?\n[23]\r?\n\d{6}|B\n[\2\3]\0\0\0)")
_KINDS = {code: kind for kind, code in CODES.items()} | {20: "list"}
_UNPACK_PAIR = struct.Struct(">ii").unpack_from
_DAMAGED = "The file is cut short or damaged. Copy it or save it again."
_TOO_LARGE = (
    f"The file expands beyond the limit of {_RATIO} times its size, or of "
    f"{MOST_EXPANDED // 2**30} GiB. If it is sound, save it again in R with compress=FALSE."
)
# Each `yield` asks for the next object in the file, so that depth costs no Python stack.
Reading: TypeAlias = Generator[None, Any, Any]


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


def _int(number: int) -> bytes:
    return number.to_bytes(4, "big", signed=True)


def _text(text: str | None) -> bytes:
    if text is None:
        return _PACK_PAIR(CHARACTERS, -1)
    if "\0" in text:
        raise ValueError(f"R's text can't hold the null character, as in {text!r}. Remove it.")
    raw = text.encode()
    return _PACK_PAIR(CHARACTERS | (ASCII if len(raw) == len(text) else UTF8), len(raw)) + raw


def _chain(pairs: Iterable[tuple[str, Any]], first: tuple[int, list[Any]] = (2, [])) -> list[Any]:
    """The cells of a pairlist. `first` is the flags and the attributes of the first one."""
    parts: list[Any] = []
    for name, value in pairs:
        flags, attributes = (CODES["pairlist"], []) if parts else first
        tag = [symbol(name)] if name else []
        parts += [_int(flags | HAS_TAG * bool(name)), *attributes, *tag, value]
    return [*parts, None]


def _parts(value: RObject, known: dict[int, bytes], seen: dict[Any, int]) -> list[Any]:
    """What stands for `value`, in order: bytes, and the objects within it."""
    kind, data = value.kind, value.data
    if kind == "environment" and data is None:
        return [_int(GLOBAL)]
    if kind == "other":  # in a call, the empty argument of x[, 1]
        return [_int(251)]
    if kind in ("symbol", "environment"):
        if (key := data if kind == "symbol" else value) in seen:
            return [_int(REFERENCE | seen[key] << 8)]
        seen[key] = len(seen) + 1
        if kind == "symbol":
            return [_int(CODES[kind]), _text(data)]
        return [_PACK_PAIR(CODES[kind], 0), _int(GLOBAL), *_chain(data), None, None]
    attributes = _chain(value.attributes.items()) if value.attributes else []
    flags = CODES[kind] | HAS_ATTRIBUTES * bool(attributes)
    flags |= IS_OBJECT * ("class" in value.attributes)
    if kind in ("call", "pairlist"):
        return _chain(data, (flags, attributes))
    if kind == "character":
        if id(data) not in known:  # a result repeats its row names in every table
            known[id(data)] = b"".join(map(_text, data))
        data = [known[id(data)]]
    elif kind != "list":
        data = [np.ascontiguousarray(data, dtype=NUMBERS[kind]).tobytes()]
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
            yield _int(NULL) if part is None else part


def _opened(raw: bytes) -> Any:
    openers = [opener for start, opener in _OPENERS.items() if raw.startswith(start)]
    return openers[0](io.BytesIO(raw)) if openers else io.BytesIO(raw)


def is_serialized(raw: bytes) -> bool:
    """Whether these bytes, compressed or not, start as R's files do."""
    try:
        return _START.match(_opened(raw).read(32)) is not None
    except (EOFError, OSError, zlib.error, lzma.LZMAError):
        return False


class _ObjectReader:
    """Reads objects from `raw`, starting `at` a byte. They may take `room` bytes of memory."""

    def __init__(self, raw: bytes, at: int, room: int, encoding: str | None) -> None:
        self.raw, self.at, self.room = raw, at, room
        self.seen: list[RObject] = []
        self.known: dict[int, tuple[memoryview, Any]] = {}
        version, _, _ = (self.number() for _ in range(3))
        if version not in (2, 3):
            raise ValueError(f"This is version {version} of R's format. Save it with version=3.")
        native = bytes(self.take(self.number())).decode() if version == 3 else "utf-8"
        self.native = encoding or ("utf-8" if native == "ANSI_X3.4-1968" else native)

    def take(self, size: int) -> memoryview:
        if not 0 <= size <= len(self.raw) - self.at:
            raise EOFError
        self.at += size
        return memoryview(self.raw)[self.at - size : self.at]

    def number(self) -> int:
        return int.from_bytes(self.take(4), "big", signed=True)

    def spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise ValueError(_TOO_LARGE)

    def strings(self, count: int) -> Any:
        raw, at, found = self.raw, self.at, list[str | None]()
        if count in self.known and raw.startswith(self.known[count][0], at):
            self.at += len(self.known[count][0])  # a result repeats its row names in every table
            return self.known[count][1]
        for _ in range(count):
            flags, size = _UNPACK_PAIR(raw, at)
            at += 8
            if flags & 255 != CHARACTERS:
                raise EOFError
            if size < 0:
                found.append(None)
                continue
            text, at = raw[at : at + size], at + size
            if flags & (ASCII | UTF8):
                found.append(text.decode())
            else:
                found.append(text.decode("cp1252" if flags & LATIN1 else self.native))
        self.known[count] = self.take(at - self.at), np.array(found, dtype=object)
        return self.known[count][1]

    def read_all(self) -> Any:
        pending, value = [self.item()], None
        while pending:
            try:
                pending[-1].send(value)
            except StopIteration as done:
                value = done.value
                pending.pop()
                continue
            if len(pending) > _DEEPEST:
                raise ValueError(f"The file's objects nest more than {_DEEPEST:,} deep.")
            self.spend(64)
            pending.append(self.item())
            value = None
        return value

    def item(self) -> Reading:
        flags = self.number()
        code, kind = flags & 255, _KINDS.get(flags & 255, "other")
        found = RObject(kind)
        if code == NULL:
            return None
        if code == GLOBAL:
            return RObject("environment")
        if code == REFERENCE:
            return self.seen[(flags >> 8 or self.number()) - 1]
        if code in (2, 3, 5, 6, 17):  # pairlist, function, promise, call, dots
            return (yield from self.chain(found, flags))
        if code == 238:
            return self.expanded((yield), (yield), (yield))
        if kind in ("symbol", "environment") or code in (22, 23, 247, 248, 249):
            self.seen.append(found)
        if kind == "symbol":
            found.data = self.strings(1)[0]
        elif kind in NUMBERS:
            dtype = np.dtype(NUMBERS[kind])
            values = np.frombuffer(self.take(self.number() * dtype.itemsize), dtype)
            found.data = values.astype(dtype.newbyteorder("="))
        elif kind == "character":
            found.data = self.strings(self.number())
        elif kind == "list":
            found.data = yield from self.several(self.number())
        else:
            yield from self.step_over(code)
        if flags & HAS_ATTRIBUTES:
            found.attributes = (yield).items()
        return found

    def several(self, count: int) -> Reading:
        if count * 64 > self.room:
            raise ValueError(_TOO_LARGE if count * 4 <= len(self.raw) else _DAMAGED)
        items = []
        for _ in range(count):
            items.append((yield))
        return items

    def chain(self, found: RObject, flags: int) -> Reading:
        found.data = []
        while True:
            if flags & HAS_ATTRIBUTES:
                found.attributes = (yield).items() | found.attributes
            tag = (yield) if flags & HAS_TAG else None
            found.data.append((tag.data if tag and tag.kind == "symbol" else "", (yield)))
            if (flags := self.number()) & 255 != CODES["pairlist"]:
                self.at -= 4
                yield
                return found

    def step_over(self, code: int) -> Reading:
        if code == CODES["environment"]:
            self.number()
            yield from self.several(4)
        elif code in (7, 8, 15, 24):  # two kinds of primitive, complex numbers, raw bytes
            self.take(self.number() * (16 if code == 15 else 1))
        elif code in (247, 248, 249):  # what R finds again by name, such as a namespace
            self.number()
            self.strings(self.number())
        elif code == 22:  # an external pointer
            yield from self.several(2)
        elif code == 21:
            self.number()
            yield from self.byte_code()
        elif code not in (23, 25, 241, 242, 250, 251, 252):
            raise EOFError

    def byte_code(self) -> Reading:
        yield
        left = self.number()
        while left > 0:
            left, code = left - 1, self.number()
            if code == 244:  # a cell that is used again, by 243
                _, code = self.number(), self.number()
            if code == 243:
                self.number()
            elif code == 21:
                yield
                left += self.number()
            elif code in (2, 6, 239, 240):
                yield from self.several(2 if code > 6 else 1)
                left += 2
            else:
                yield

    def expanded(self, form: RObject, state: RObject, attributes: RObject | None) -> RObject:
        """A vector that R keeps in a short form, such as 1:n."""
        name = form.data[0][1].data
        if name in ("compact_intseq", "compact_realseq"):
            count, start, step = state.data
            self.spend(8 * abs(int(count)))
            values = start + step * np.arange(int(count))
            found = vector(values.astype(np.int32) if name == "compact_intseq" else values)
        elif name == "deferred_string" or name.startswith("wrap_"):
            inner = state.data[0] if state.kind == "list" else state.data[0][1]
            found = RObject(inner.kind, inner.data)
            if name == "deferred_string":
                self.spend(32 * len(inner.data))
                found = strings(map(_number_as_text, inner.data.tolist()))
        else:
            raise ValueError(f"The file holds a vector that only R can read ({name}).")
        found.attributes = attributes.items() if attributes else {}
        return found


def _number_as_text(number: float) -> str | None:
    if isinstance(number, int):
        return None if number == NA_INTEGER else str(number)
    if np.isfinite(number):
        return number_text(number)
    return None if np.isnan(number) else "Inf" if number > 0 else "-Inf"


def unserialized(raw: bytes, encoding: str | None = None) -> tuple[Any, bool]:
    """The object, and whether it is an .rda's pairlist of named objects.

    encoding: that of text which R didn't mark, in place of the one that the file names.
    """
    room = min(_FREE + _RATIO * len(raw), MOST_EXPANDED)
    try:
        stream = _opened(raw)
        pieces = [stream.read(32)]
        if raw.startswith(_ZSTD):
            raise ValueError('This file is compressed by zstd. Save it in R with compress="gzip".')
        if not (start := _START.match(pieces[0])):
            raise ValueError("This is not a file that R's saveRDS or save wrote.")
        if not start[2].startswith(b"X"):
            raise ValueError(
                "This R file is not in the usual binary form. Save it with ascii=FALSE."
            )
        left = room
        while piece := stream.read(2**22):
            pieces.append(piece)
            if (left := left - len(piece)) < 0:
                raise ValueError(_TOO_LARGE)
        reader = _ObjectReader(b"".join(pieces), start.start(2) + 2, room, encoding)
        pieces.clear()
        return reader.read_all(), bool(start[1])
    except (EOFError, OSError, zlib.error, lzma.LZMAError, struct.error):
        raise ValueError(_DAMAGED) from None
    except (AttributeError, IndexError, OverflowError, TypeError) as error:
        raise ValueError(_DAMAGED) from error
    except (LookupError, UnicodeError) as error:
        raise ValueError(
            f"The file's text can't be read ({error}). For a table, name its encoding, such as "
            + Argument("encoding", "'latin-1'")
            + ". Otherwise convert the text in R with enc2utf8."
        ) from None
