"""Text cut into rows and cells."""

import contextlib
import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyfactominer.io.numerals import marks
from pyfactominer.tables.messages import counted

_SEPARATORS = "\t;|,"  # the first is the least likely to be part of a cell
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
# Before 3.1, pandas' quick parser drops the digits after the 17th, leading zeros included.
_DROPS_DIGITS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_WIDE = 200  # from this many columns on, pandas is quicker on the whole file than by pieces
_NOTE = re.compile(r'"?(#\s|```|(sources?|notes?|champ|lecture)\s*:)', re.IGNORECASE)


class Row(NamedTuple):
    """A row's trimmed cells, and its first and last lines in the file, from 1."""

    cells: list[str]
    line: int
    last_line: int

    @property
    def span(self) -> int:
        """The number of cells, up to the last that holds something."""
        return next((size for size in range(len(self.cells), 0, -1) if self.cells[size - 1]), 0)


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r".*\n", text))


def _parts_numbers(lines: list[str], sep: str) -> bool:
    return any(marks(cell.strip()) for line in lines for cell in line.split(sep, 100))


def _sniffed(text: str, skip: int) -> str:
    """The separator of the first few lines that agree on one. A space stands for runs of them."""
    sample = re.sub(r'"[^"]*"', "x", "".join(islice(_lines(text), skip, skip + 100)))
    lines = [line for line in sample.replace('"', "").split("\n") if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines
    common = [sep for sep in _SEPARATORS if 2 * sum(sep in line for line in lines) > len(lines)]
    common = [sep for sep in common if _parts_numbers(lines, sep)] or common
    if common == [","] and lines and (" " in lines[0].strip() or "," not in lines[0]):
        below = "\n".join(lines[len(lines) > 2 and " " in lines[0] and "," not in lines[1] :])
        if all(marks(word) for word in below.split() if "," in word):
            return " "  # every comma is a decimal mark
    sniffer = csv.Sniffer()
    sniffer.preferred = common
    shapes = [re.sub(f"[^{_SEPARATORS}]+", "x", line) for line in lines] if common else []
    for size in (5, 2):
        for start in range(len(shapes)):
            with contextlib.suppress(csv.Error):
                window = "\n".join(shapes[start : start + size])
                return sniffer.sniff(window, "".join(common)).delimiter
    return " "


def _without_notes(text: str, sep: str) -> str:
    """The text without the notes below the table: lone cells, set apart or marked as notes."""
    cut = text.rfind("\n", 0, max(len(text) - 20_000, 0)) + 1
    lines = text[cut:].rstrip("\n").split("\n")
    end = len(lines)
    for position in range(len(lines) - 1, 1, -1):
        line = lines[position]
        note = _NOTE.match(line)
        if sep in re.sub(r'"[^"]*"', "x", line).strip(sep) and not (note and sep == " "):
            return text if end == len(lines) else text[:cut] + "\n".join([*lines[:end], ""])
        if note or not line:
            end = position
    return text


@dataclass(frozen=True)
class Delimited:
    """Text and its separator. Lines keep the numbers that they have in the file."""

    text: str
    sep: str

    @classmethod
    def of(cls, text: str, sep: str | None, skip: int) -> "Delimited":
        """Find the separator, and blank the lines that hold nothing else or only a comment."""
        if not text.endswith("\n"):
            text += "\n"
        if stated := _SEP_LINE.match(text):
            sep, text = sep or stated[1], text[stated.end() - 1 :]
        sep = sep or _sniffed(text, skip)
        if sep == " ":
            text = "\n".join(map(str.strip, text.replace("\t", " ").split("\n")))
        else:
            text = text.replace("\xa0", " ")
        text = unicodedata.normalize("NFC", text)  # macOS may store an accent apart from its letter
        text = re.sub(rf'\n(?:[{re.escape(sep)} \t\xa0]|"")++(?=\n)', "\n", text)
        comment = "# .*" if sep == " " else f"#[^{re.escape(sep)}\n]*"
        text = re.sub(rf"\n{comment}(?=\n)", "\n", text)
        return cls(_without_notes(text, sep), sep)

    def rows(self, skip: int) -> Iterator[Row]:
        """The rows that aren't blank lines, below the first `skip` lines."""
        lines = islice(_lines(self.text), skip, None)
        reader, done = csv.reader(lines, delimiter=self.sep, skipinitialspace=True), skip
        try:
            for cells in reader:
                if cells:
                    yield Row(list(map(str.strip, cells)), done + 1, skip + reader.line_num)
                done = skip + reader.line_num
        except csv.Error:
            raise _open_quote(done + 1) from None

    def line_of(self, row: int, skip: int) -> int:
        """The line on which a row of `frame` starts."""
        return next(islice(self.rows(skip), row, None)).line

    def checked_width(self, skip: int, least: int, most: int, nrows: int | None) -> tuple[int, int]:
        """The longest row's length and the last row's line, if no row is short or overfull."""
        width, line = most, skip
        for row in islice(self.rows(skip), nrows):
            size, line = len(row.cells), row.line
            if size < least or (size > most and row.span > most):
                if any("\n" in cell for cell in row.cells) or self._ends_in_quotes(row):
                    raise _open_quote(line)
                sep = "spaces" if self.sep == " " else repr(self.sep)
                raise ValueError(
                    f"Line {line} has {counted(size, 'cell')} where the table has {least}, when "
                    f"cut at {sep}. Write NA for a missing cell, and quote a cell that holds the "
                    "separator. Or pass sep=, or skip= or nrows= for lines around the table."
                )
            width = max(width, size)
        return width, line

    def _ends_in_quotes(self, row: Row) -> bool:
        return row.last_line == self.text.count("\n") and self.text.count('"') % 2 == 1

    def frame(
        self,
        skip: int,
        least: int,
        most: int,
        nrows: int | None,
        decimal: str | None,
        gaps: Mapping[int, Collection[str]],
    ) -> pd.DataFrame:
        """The rows below `skip` lines, each of `least` to `most` cells.

        The columns in `gaps` are numbers if pandas can parse them, and the others are text.
        """
        body = self.text[sum(map(len, islice(_lines(self.text), skip))) :].encode()
        width = self.checked_width(skip, least, most, min(nrows or 5, 5))[0]
        try:
            frame = _parsed(body, self.sep, width, nrows, decimal, gaps)
        except pd.errors.ParserError:
            width, line = self.checked_width(skip, least, most, nrows)
            try:
                frame = _parsed(body, self.sep, width, nrows, decimal, gaps)
            except pd.errors.ParserError:
                raise _open_quote(line) from None
        # pandas pads a short row in silence. Counting the separators shows that none is short.
        cuts = body.count(self.sep.encode())
        if b'"' in body:
            texts = (cells for _, cells in frame.select_dtypes(exclude="number").items())
            cuts -= sum("".join(map(str, cells.tolist())).count(self.sep) for cells in texts)
        even = cuts == len(frame) * (width - 1) and nrows is None and self.sep != " "
        if not even or frame.iloc[:, most:].ne("").any(axis=None):
            self.checked_width(skip, least, most, nrows)
        return frame.iloc[:, :most]


def _parsed(
    body: bytes,
    sep: str,
    width: int,
    nrows: int | None,
    decimal: str | None,
    gaps: Mapping[int, Collection[str]],
) -> pd.DataFrame:
    options: dict[str, Any] = {
        "sep": sep,
        "header": None,
        "names": range(width),
        "nrows": nrows,
        "skipinitialspace": True,
        "decimal": decimal if decimal and decimal != sep else "\x01",
        "keep_default_na": False,
        "na_values": {column: gaps.get(column, ()) for column in range(width)},
    }
    if _DROPS_DIGITS:
        as_zeros = bytes.maketrans(f"123456789{decimal or '.'}".encode(), b"0" * 10)
        options["float_precision"] = "round_trip" if b"0" * 18 in body.translate(as_zeros) else None
    texts = {column: np.dtype(object) for column in range(width) if column not in gaps}
    try:
        kinds = texts | dict.fromkeys(gaps, np.dtype(float))
        return pd.read_csv(io.BytesIO(body), dtype=kinds, low_memory=width < _WIDE, **options)
    except pd.errors.ParserError:
        raise
    except ValueError:  # some column isn't plain numbers: let pandas find which, at more cost
        return pd.read_csv(io.BytesIO(body), dtype=texts, low_memory=False, **options)


def _open_quote(line: int) -> ValueError:
    return ValueError(f'A quote (") on line {line} is never closed. Close it or remove it.')
