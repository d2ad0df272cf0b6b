"""Text cut into rows and cells."""

import contextlib
import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import pandas as pd

from pyfactominer.io.numerals import marks
from pyfactominer.tables.messages import counted

_SEPARATORS = "\t;|,"  # the first is the least likely to be part of a cell
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789.", b"0" * 10)
_NOTE = re.compile(r'"?(#|(sources?|notes?|champ|lecture)\s*:)', re.IGNORECASE)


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


def _sniffed(text: str, skip: int) -> str:
    """The separator of the first few lines that agree on one. A space stands for runs of them."""
    sample = re.sub(r'"[^"]*"', "x", "".join(islice(_lines(text), skip, skip + 100)))
    lines = [line for line in sample.replace('"', "").split("\n") if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines
    common = [sep for sep in _SEPARATORS if 2 * sum(sep in line for line in lines) >= len(lines)]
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
    lines = text.rstrip("\n").rsplit("\n", 20)
    end = len(lines)
    for position in range(len(lines) - 1, 1, -1):
        line = lines[position]
        lone = sep not in re.sub(r'"[^"]*"', "x", line).strip(sep)
        if not (lone or _NOTE.match(line)):
            return text if end == len(lines) else "\n".join([*lines[:end], ""])
        if not line or (_NOTE.match(line) and (lone or not line.lstrip('"')[1:2].isalnum())):
            end = position
    return text


@dataclass(frozen=True)
class Delimited:
    """Text and its separator. Lines keep the numbers that they have in the file."""

    text: str
    sep: str

    @classmethod
    def of(cls, text: str, sep: str | None, skip: int) -> "Delimited":
        """Find the separator, and blank the lines that hold nothing else."""
        if not text.endswith("\n"):
            text += "\n"
        if stated := _SEP_LINE.match(text):
            sep, text = sep or stated[1], text[stated.end() - 1 :]
        sep = sep or _sniffed(text, skip)
        if sep == " ":
            text = "\n".join(map(str.strip, text.replace("\t", " ").split("\n")))
        text = re.sub(rf'\n(?:[{re.escape(sep)} \t\xa0]|"")++(?=\n)', "\n", text)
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
        start = sum(map(len, islice(_lines(self.text), skip)))
        body = self.text[start:].encode()
        # pandas' quick parser drops the digits after the 17th, leading zeros included.
        digits = _DIGITS_AS_ZEROS if decimal != "," else bytes.maketrans(b"123456789,", b"0" * 10)
        long = b"0" * 18 in body.translate(digits)

        def parse(width: int) -> pd.DataFrame:
            return pd.read_csv(  # type: ignore[call-overload]
                io.BytesIO(body),
                sep=self.sep,
                header=None,
                names=range(width),
                nrows=nrows,
                skipinitialspace=True,
                decimal=decimal if decimal and decimal != self.sep else "\x01",
                dtype={column: object for column in range(width) if column not in gaps},
                keep_default_na=False,
                na_values={column: gaps.get(column, []) for column in range(width)},
                float_precision="round_trip" if long else None,
                low_memory=False,
            )

        width = self.checked_width(skip, least, most, min(nrows or 5, 5))[0]
        try:
            frame = parse(width)
        except pd.errors.ParserError:
            width, line = self.checked_width(skip, least, most, nrows)
            try:
                frame = parse(width)
            except pd.errors.ParserError:
                raise _open_quote(line) from None
        # pandas pads a short row with gaps, so a gap in the last column calls for a count.
        last, beyond = frame[least - 1], frame.iloc[:, most:]
        if (last.isna() | last.eq("")).any() or beyond.fillna("").ne("").any(axis=None):
            self.checked_width(skip, least, most, nrows)
        return frame.iloc[:, :most]


def _open_quote(line: int) -> ValueError:
    return ValueError(f'A quote (") on line {line} is never closed. Close it or remove it.')
