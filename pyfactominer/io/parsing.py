"""The rows below the header as columns, by pandas' parser."""

import functools
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.io.columns import Cells, all_whole
from pyfactominer.io.delimited import Delimited, Row, open_quote
from pyfactominer.io.layout import Layout
from pyfactominer.io.numerals import is_number
from pyfactominer.tables.levels import is_numeric
from pyfactominer.tables.messages import counted

# Before 3.1, pandas' quick parser drops the digits after the 17th, leading zeros included.
_DROPS_DIGITS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_WIDE = 200  # from this many columns on, pandas' work for each column outweighs that for the cells
_PIECE = 2**18  # bytes that fit the cache


@dataclass(frozen=True)
class Body:
    """The rows of data: at most `nrows` of them, where `layout` says that they start."""

    source: Delimited
    layout: Layout
    nrows: int | None

    def columns(self, numeric: set[int], mark: str | None, gaps: Collection[str]) -> list[Any]:
        """Each column: an array if its place is in `numeric` and parses, or else `Cells`."""
        width = self._checked_width(min(self.nrows or 5, 5))[0]
        try:
            columns = self._parsed(width, numeric, mark, gaps)
        except pd.errors.ParserError:
            width, line = self._checked_width(self.nrows)
            try:
                columns = self._parsed(width, numeric, mark, gaps)
            except pd.errors.ParserError:
                raise open_quote(line) from None
        kept, surplus = columns[: len(self.layout.names)], columns[len(self.layout.names) :]
        if not self._is_even(columns) or any(any(cells.distinct) for cells in surplus):
            self._checked_width(self.nrows)
        return [column.trimmed() if isinstance(column, Cells) else column for column in kept]

    def line_of(self, row: int) -> int:
        """The line of the file on which a row starts."""
        lines, unread = self._lines
        lines.extend(each.line for each in islice(unread, max(row + 1 - len(lines), 0)))
        return lines[row]

    @functools.cached_property
    def _lines(self) -> tuple[list[int], Iterator[Row]]:
        """The lines of the rows that were asked for so far, and the rows after those."""
        return [], self.source.rows(self.layout.skip)

    def _checked_width(self, nrows: int | None) -> tuple[int, int]:
        """The longest row's length and the last row's line, if no row is short or overfull."""
        source, least, most = self.source, self.layout.least, len(self.layout.names)
        width, line = most, self.layout.skip
        for row in islice(source.rows(self.layout.skip), nrows):
            size, line = len(row.cells), row.line
            if size < least or (size > most and row.span > most):
                if any("\n" in cell for cell in row.cells) or source.ends_in_quotes(row):
                    raise open_quote(line)
                sep = "spaces" if source.sep == " " else repr(source.sep)
                raise ValueError(
                    f"Line {line} has {counted(size, 'cell')} where the table has {least}, when "
                    f"cut at {sep}. Write NA for a missing cell, and quote a cell that holds the "
                    "separator. Or pass sep=, or skip= or nrows= for lines around the table."
                )
            width = max(width, size)
        return width, line

    def _is_even(self, columns: list[Any]) -> bool:
        """Whether the count of separators shows that pandas padded no short row in silence."""
        content, sep = self.source.content, self.source.sep
        start = self.source.below(self.layout.skip).tell()
        if self.nrows is not None or (sep == " " and content.find(b"  ", start) >= 0):
            return False
        octets = np.frombuffer(content, np.uint8, offset=start)
        pieces = np.split(octets, range(_PIECE, len(octets), _PIECE))
        cuts = sum(int(np.count_nonzero(piece == ord(sep))) for piece in pieces)
        if content.find(b'"', start) >= 0:
            cuts -= sum(column.count(sep) for column in columns if isinstance(column, Cells))
        return cuts == len(columns[0]) * (len(columns) - 1)

    def _is_padded(self) -> bool:
        """Whether cells may start with spaces. pandas is slower when told to skip them.

        Those far down matter only before a quote, since numbers and text are trimmed anyway.
        """
        content, sep = self.source.content, self.source.sep
        early = content.find(f"{sep} ".encode(), 0, _PIECE) >= 0
        return sep == " " or early or b'"' in content

    def _parsed(
        self, width: int, numeric: set[int], mark: str | None, gaps: Collection[str]
    ) -> list[Any]:
        """Arrays of numbers, and `Cells` as they were typed.

        pandas is quickest when it works out the types itself, with one list of gaps. It is left
        to, and the file is read again only if that changed some text, such as 007 or None.
        """
        sample = dict(enumerate(self.layout.sample))
        texts = set(range(width)) - numeric
        codes = {place for place in texts if _could_be_parsed(sample.get(place, ()), gaps)}
        missing = gaps if width >= _WIDE else dict.fromkeys(numeric, gaps)
        columns = self._read(width, mark, codes, missing)
        numbers = {place for place in numeric if is_numeric(columns[place].dtype)}
        texts = set(range(width)) - numbers
        if not all(_is_text(columns[place]) for place in texts):
            columns.clear()
            columns = self._read(width, mark, texts, dict.fromkeys(numbers, gaps))
        found: list[Any] = [
            Cells.of(column) if place in texts else column.to_numpy()
            for place, column in enumerate(columns)
        ]
        whole = {place for place in numbers if all_whole(found[place])}
        if whole and self._lost_zeros([found[place] for place in texts]):
            return self._parsed(width, numbers - whole, mark, gaps)
        return found

    def _lost_zeros(self, texts: list[Cells]) -> bool:
        """Whether the rows have more leading zeros than their columns of text account for."""
        sep, start = self.source.sep, self.source.below(self.layout.skip).tell()
        found = _leading_zeros(self.source.content, sep, start)
        for cells in texts if found else ():
            if _leading_zeros("\n".join(["", *cells.distinct]).encode(), sep):
                column = np.array(cells.distinct, dtype=object)[cells.codes]
                found -= _leading_zeros("\n".join(["", *column]).encode(), sep)
        return found > 0

    def _read(
        self, width: int, mark: str | None, texts: set[int], missing: Any
    ) -> list["pd.Series[Any]"]:
        content, sep = self.source.content, self.source.sep
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                self.source.below(self.layout.skip),
                sep=sep,
                header=None,
                names=range(width),
                nrows=self.nrows,
                skipinitialspace=self._is_padded(),
                decimal=mark if mark and mark != sep else "\x01",
                dtype=dict.fromkeys(texts, np.dtype(object)) or None,
                keep_default_na=False,
                na_values=missing,
                low_memory=width < _WIDE,
                float_precision="round_trip" if _loses_digits(content, mark) else None,
            )
        return [column for _, column in frame.items()]


def _could_be_parsed(sample: Collection[str], gaps: Collection[str]) -> bool:
    """Whether pandas could take a column for numbers or truths, judged from its first cells."""
    return all(
        is_number(cell) or cell in gaps or cell.lower() in ("true", "false") for cell in sample
    )


def _leading_zeros(content: bytes, sep: str, start: int = 0) -> int:
    """How often a zero and a digit follow a separator, a line's end, a space or a quote."""
    octets, count = np.frombuffer(content, np.uint8), 0
    for at in range(max(start - 1, 0), len(octets), _PIECE):
        piece = octets[at : at + _PIECE + 2]
        before, zero, digit = piece[:-2], piece[1:-1] == ord("0"), piece[2:] - ord("0") < 10
        count += int(np.count_nonzero(((before == ord(sep)) | (before <= ord('"'))) & zero & digit))
    return count


def _is_text(column: "pd.Series[Any]") -> bool:
    return pd.api.types.is_string_dtype(column) and not column.hasnans


def _loses_digits(content: bytes, mark: str | None) -> bool:
    as_zeros = bytes.maketrans(f"123456789{mark or '.'}".encode(), b"0" * 10)
    return _DROPS_DIGITS and b"0" * 18 in content.translate(as_zeros)
