"""Text cut into rows and cells."""

import contextlib
import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from pyfactominer.io.numerals import UNITS, is_number
from pyfactominer.io.source import composed
from pyfactominer.tables.messages import listed, warn

_SEPARATORS = "\t;|,"  # the first is the least likely to be part of a cell
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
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
    return any(is_number(cell.strip()) for line in lines for cell in line.split(sep, 100))


def _sniffed(text: str, skip: int) -> str:
    """The separator of the first few lines that agree on one. A space stands for runs of them."""
    sample = re.sub(r'"[^"]*"', "x", "".join(islice(_lines(text), skip, skip + 100)))
    lines = [line for line in sample.replace('"', "").split("\n") if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines
    common = [sep for sep in _SEPARATORS if 2 * sum(sep in line for line in lines) > len(lines)]
    common = [sep for sep in common if _parts_numbers(lines, sep)] or common
    if common == [","] and lines and (" " in lines[0].strip() or "," not in lines[0]):
        below = "\n".join(lines[len(lines) > 2 and " " in lines[0] and "," not in lines[1] :])
        if all(is_number(word) for word in below.split() if "," in word):
            return " "  # every comma is a decimal mark
    sniffer = csv.Sniffer()
    sniffer.preferred = common
    for size in (5, 2) if common else ():
        for start in range(len(lines)):
            shape = re.sub(f"[^{_SEPARATORS}\n]+", "x", "\n".join(lines[start : start + size]))
            with contextlib.suppress(csv.Error):
                return sniffer.sniff(shape, "".join(common)).delimiter
    return " "


def _blanked(text: str, sep: str) -> str:
    """The text with nothing on the lines that hold only separators or a comment."""
    escaped = re.escape(sep)
    comment = "# .*" if sep == " " else f"#[^{escaped}\n]*"
    idle = rf'\n(?:(?:[{escaped} \t\xa0]|" *")++|{comment})(?=\n)'
    if "#" in text and '"' in text and "\n#" in text:  # such a line may be inside a quoted cell
        cell = rf'(?<![^{escaped} \n])(?:"[^"]*+")++'
        return re.sub(f"({cell})|{idle}", lambda found: found[1] or "\n", text)
    return re.sub(idle, "\n", text)


def _without_notes(text: str, sep: str, whole: bool) -> str:
    """The text without the notes below the table: lone cells of words, set apart or marked."""
    cut = text.rfind("\n", 0, max(len(text) - 20_000, 0)) + 1
    lines = text[cut:].rstrip("\n").split("\n")
    cells = [line.strip(f'{sep} "') for line in lines]
    end = len(lines)
    for position in range(len(lines) - 1, 0, -1):
        line, note = lines[position], _NOTE.match(lines[position])
        several = sep in re.sub(r'"[^"]*"', "x", line).strip(sep) and not (note and sep == " ")
        if several or is_number(cells[position].strip(f"{UNITS} ")):
            break
        if note or not line:
            end = position
    else:
        return text
    ends_cell = "".join(lines[end:]).count('"') % 2 and text.count('"') % 2 == 0
    if end == len(lines) or ends_cell or sep not in "".join(lines[:end]):
        return text
    labels = [cell for cell in cells[end:] if 0 < len(cell.split()) < 3 and not _NOTE.match(cell)]
    if labels and whole:
        warn(
            f"Left out as notes below the table: {listed(labels)}. If these are rows, remove the "
            "empty row above them. If not, pass nrows=."
        )
    return text[:cut] + "\n".join([*lines[:end], ""])


@dataclass(frozen=True)
class Delimited:
    """Text, in the UTF-8 that pandas parses, and its separator. Lines keep their numbers."""

    content: bytes
    sep: str

    @classmethod
    def of(cls, text: str, sep: str | None, skip: int, whole: bool) -> "Delimited":
        """Find the separator, and take out empty rows, comments and the notes below the table.

        whole: whether every row will be read, so that a doubtful note is worth a warning.
        """
        if not text.endswith("\n"):
            text += "\n"
        if stated := _SEP_LINE.match(text):
            sep, text = sep or stated[1], text[stated.end() - 1 :]
        sep = sep or _sniffed(text, skip)
        if sep == " ":
            text = "\n".join(map(str.strip, text.replace("\t", " ").split("\n")))
        else:
            text = text.replace("\xa0", " ")
        return cls(_without_notes(_blanked(text, sep), sep, whole).encode(), sep)

    def below(self, skip: int) -> io.BytesIO:
        """The content as a file, wound past its first `skip` lines. Nothing is copied."""
        file = io.BytesIO(self.content)
        file.seek(sum(map(len, islice(file, skip))))
        return file

    def rows(self, skip: int) -> Iterator[Row]:
        """The rows that aren't blank lines, below the first `skip` lines."""
        lines = (composed(line.decode()) for line in self.below(skip))
        reader, done = csv.reader(lines, delimiter=self.sep, skipinitialspace=True), skip
        try:
            for cells in reader:
                if cells:
                    yield Row(list(map(str.strip, cells)), done + 1, skip + reader.line_num)
                done = skip + reader.line_num
        except csv.Error:
            raise ValueError(
                f"A cell on line {done + 1} is over the limit of {csv.field_size_limit():,} "
                'characters. Shorten it, or close its quote (") if that was left open.'
            ) from None

    def ends_in_quotes(self, row: Row) -> bool:
        """Whether `row` runs to the end of the text, inside a quote."""
        return row.last_line == self.content.count(b"\n") and self.content.count(b'"') % 2 == 1


def open_quote(line: int) -> ValueError:
    """The error for a quoted cell that swallows the lines below."""
    return ValueError(f'A quote (") on line {line} is never closed. Close it or remove it.')
