"""A file's content as text, or the reason why it holds no table that we read."""

import functools
import os
import re
import unicodedata
from pathlib import Path
from typing import Any

MOST_BYTES = 2 * 2**30
_SAVE_AS = "Save it as .xlsx or .csv."
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
# macOS may store an accent apart from its letter.
composed = functools.partial(unicodedata.normalize, "NFC")


def file_path(path: Any) -> Path:
    """The `path` argument, checked, with `~` spelled out."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be the name of a file, not a {type(path).__name__}.")
    return Path(path).expanduser()


def file_bytes(path: Path) -> bytes:
    """The content of a file that is within the size limit."""
    size = path.stat().st_size
    with path.open("rb") as file:
        raw = file.read(size or MOST_BYTES + 1) if size <= MOST_BYTES else b""  # a pipe has no size
    if max(size, len(raw)) > MOST_BYTES:
        raise ValueError(
            f"The file is over the limit of {MOST_BYTES / 2**30:g} GiB. Read it with pandas or "
            "Polars, and pass the table."
        )
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(f"This is an old .xls workbook, or one with a password. {_SAVE_AS}")
    if raw.startswith(b"PK") and b"opendocument" in raw[:100]:
        raise ValueError(f"This is an OpenDocument (.ods) file. {_SAVE_AS}")
    return raw


def decoded(raw: bytes, encoding: str | None) -> str:
    """The text of a file, with plain line ends."""
    from bs4 import UnicodeDammit

    if not raw:
        return ""
    if encoding is None:
        text = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    else:
        try:
            text = raw.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise ValueError(f"encoding={encoding!r} doesn't read this file: {error}.") from None
    if "\0" in text or _CONTROL.search(text, 0, 4096):
        raise ValueError(
            f"This is a binary file, not a table in text. {_SAVE_AS} If it is text, name its "
            "encoding, such as encoding='utf-16-le'."
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff").removesuffix("\x1a")
