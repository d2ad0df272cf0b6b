"""Numbers, names and tables, as R's console writes them.

`matrix_table` and `vector_table` describe a table for a `Printout`, which shows
it as text or as HTML. `format_vector` gives the text alone, with no final newline.
"""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyfactominer.pickles import Stored
from pyfactominer.tables.levels import is_numeric

WIDTH = 80
_EXACT_DIGITS = 15  # the decimal digits that a double always holds
_ESCAPES = dict(zip("\\\a\b\t\n\v\f\r", (f"\\{letter}" for letter in "\\abtnvfr"), strict=True))
_UNPRINTABLE = {"Cc", "Cn", "Cs", "Zl", "Zp"}  # controls, unassigned code points, line breaks


def _floats(values: Any) -> NDArray[np.float64]:
    """A flat array, with NaN for every kind of gap."""
    array = np.asarray(values).ravel()
    return (np.where(pd.isna(array), np.nan, array) if array.dtype == object else array).astype(
        float
    )


def _measure(size: float, digits: int) -> tuple[int, int, int]:
    """Of a size cut to `digits`: its power of ten, its digits, and those left of the point."""
    mantissa, _, exponent = f"{size:.{digits - 1}e}".partition("e")
    power = int(exponent)
    significant = len(mantissa.replace(".", "").rstrip("0")) or 1
    # 9996 is 1e+04 to three digits, yet has four places when it is written out.
    shorter = 0 < power <= 27 and size < 10**power - 0.5 / 10 ** max(digits - power, 0)
    return power, significant, max(power + 1 - shorter, 1)


def _notation(finite: NDArray[np.float64], digits: int) -> tuple[str, int]:
    """The format and the width that suit all the numbers: fixed, unless scientific is narrower."""
    if not finite.size:
        return "", 0
    distinct = np.unique(finite)
    power, significant, left = np.array([_measure(abs(x), digits) for x in distinct.tolist()]).T
    minus = distinct < 0
    decimals = max(int((significant - power - 1).max()), 0)
    fixed = int((left + minus).max()) + (decimals and decimals + 1)
    places = int(significant.max()) - 1
    exponent = 5 if max(left.max() - 1, -power.min()) >= 100 else 4
    scientific = int(minus.any()) + 1 + (places and places + 1) + exponent
    return (f".{decimals}f", fixed) if fixed <= scientific else (f".{places}e", scientific)


def format_numbers(values: Any, digits: int = 7, *, missing: str = "NA") -> list[str]:
    """The numbers in one notation and one width, as R's `format` gives them.

    Each shows at least the digits it needs, up to `digits` significant ones. Python has one
    NaN where R has NA and NaN, so `missing` says which to write.

    >>> format_numbers([1.5, -20, float("nan")])
    ['  1.5', '-20.0', '   NA']
    >>> format_numbers([1e-10, 1234.5], digits=3)
    ['1.00e-10', '1.23e+03']
    """
    numbers = _floats(values) + 0.0  # adding zero takes the sign off -0.0
    spec, width = _notation(numbers[np.isfinite(numbers)], digits)
    words = {math.inf: "Inf", -math.inf: "-Inf"}
    texts = [
        format(x, spec) if math.isfinite(x) else words.get(x, missing) for x in numbers.tolist()
    ]
    width = max([width, *map(len, texts)])
    return [text.rjust(width) for text in texts]


def format_number(value: float, digits: int = 7, *, missing: str = "NA") -> str:
    """One number, as R's `cat` writes it.

    >>> format_number(2 / 3), format_number(100000)
    ('0.6666667', '1e+05')
    """
    return format_numbers([value], digits, missing=missing)[0].lstrip()


def rounded(values: Any, decimals: int = 0) -> NDArray[np.float64]:
    """R's `round`: the nearer of the two neighbours as doubles, and the even one in a tie.

    >>> rounded([0.15, 0.25, 0.35], 1).tolist()
    [0.1, 0.2, 0.3]
    """
    numbers = _floats(values).reshape(np.shape(values))
    if decimals == 0:
        return np.rint(numbers)
    size = np.abs(numbers)
    with np.errstate(over="ignore", invalid="ignore"):
        scale = np.float64(10) ** decimals
        floor = np.floor(size * scale)
        below, above = floor / scale, np.ceil(size * scale) / scale
        down, up = size - below, above - size
        nearer = np.where((down < up) | ((down == up) & (floor % 2 == 0)), below, above)
    spent = decimals + (np.frexp(size)[1] - 0.5) * math.log10(2) > _EXACT_DIGITS
    return np.where(spent | ~np.isfinite(nearer), numbers, np.copysign(nearer, numbers))


def labels_of(index: "pd.Index[Any]") -> list[str]:
    """An index as text: days without their midnight, and the levels of a MultiIndex joined.

    >>> labels_of(pd.MultiIndex.from_product([["Paris"], pd.date_range("2024-05-01", periods=2)]))
    ['Paris, 2024-05-01', 'Paris, 2024-05-02']
    """
    if isinstance(index, pd.MultiIndex):
        levels = [labels_of(index.get_level_values(level)) for level in range(index.nlevels)]
        return [", ".join(parts) for parts in zip(*levels, strict=True)]
    if isinstance(index, pd.DatetimeIndex) and index.is_normalized:
        return [str(day) for day in index.date]
    return [str(label) for label in index.tolist()]


def _escape(character: str) -> str:
    code = ord(character)
    if character in _ESCAPES or unicodedata.category(character) not in _UNPRINTABLE:
        return _ESCAPES.get(character, character)
    if code < 0x80:
        return f"\\{code:03o}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{{{code:06x}}}"


def escaped(label: Any) -> str:
    r"""A label as text on one line, which no terminal takes for a command.

    >>> print(escaped("a\tb\x1b"))
    a\tb\033
    """
    text = str(label)
    return text if text.isprintable() and "\\" not in text else "".join(map(_escape, text))


def cells_of(text: str) -> int:
    """The console cells that escaped text takes.

    >>> cells_of("日本"), cells_of("été")
    (4, 3)
    """
    if text.isascii():
        return len(text)
    from wcwidth import wcwidth  # slow to load, and seldom needed

    return sum(map(wcwidth, text))


def padded(text: str, width: int, *, right: bool = False) -> str:
    """Escaped text, with spaces that bring it to `width` cells."""
    spaces = " " * (width - cells_of(text))
    return spaces + text if right else text + spaces


def _widest(texts: Sequence[str]) -> int:
    return max(map(cells_of, texts), default=0)


def _aligned(values: Sequence[Any], *, right: bool) -> list[str]:
    texts = [escaped(value) for value in values]
    width = _widest(texts)
    return [padded(text, width, right=right) for text in texts]


def _runs(widths: Sequence[int], room: int) -> Iterator[slice]:
    """Runs of columns that fit in `room`. A column that is too wide gets a run to itself."""
    start, used = 0, 0
    for position, width in enumerate(widths):
        if position > start and used + width > room:
            yield slice(start, position)
            start, used = position, 0
        used += width
    yield slice(start, None)


@dataclass(frozen=True)
class Table(Stored):
    """Ready-made text cells, with their labels. Labels may be of any type, and are escaped here.

    rows: None for a named vector, which has one line of cells, all of one width.
    cells: one sequence of texts per column.
    right: R's `right=`, which aligns the cells and the column labels.

    >>> print(Table(["a", "b"], ["n", "word"], [["1", "20"], ["yes", "no"]]).text())
       n word
    a  1  yes
    b 20   no
    """

    rows: Sequence[Any] | None
    columns: Sequence[Any]
    cells: Sequence[Sequence[str]]
    right: bool = True

    def text(self, width: int = WIDTH) -> str:
        """The table, cut between columns so that its lines fit in `width` where they can."""
        if self.rows is None:
            return self._vector_text(width)
        if not len(self.rows) and not len(self.columns):
            return "<0 x 0 matrix>"
        margin = _aligned(["", *self.rows], right=False) if len(self.rows) else [" " * len("[0,]")]
        columns = [
            _aligned([name, *cells], right=self.right)
            for name, cells in zip(self.columns, self.cells, strict=True)
        ]
        widths = [cells_of(column[0]) + 1 for column in columns]
        return "\n".join(
            " ".join(line)
            for run in _runs(widths, width - len(margin[0]) - 1)
            for line in zip(margin, *columns[run], strict=True)
        )

    def _vector_text(self, width: int) -> str:
        count = len(self.columns)
        if not count:
            return "named numeric(0)"
        texts = _aligned([*self.columns, *(cell for (cell,) in self.cells)], right=True)
        return "\n".join(
            " ".join(line[run]) + " "
            for run in _runs([cells_of(texts[0]) + 1] * count, width)
            for line in (texts[:count], texts[count:])
        )


def _texts(column: "pd.Series[Any]", digits: int, missing: str = "NA") -> list[str]:
    """The cells of a column of any type. Integers are never scientific, as R's aren't."""
    if pd.api.types.is_bool_dtype(column.dtype) and column.dtype != "category":
        return [missing if pd.isna(value) else str(value).upper() for value in column]
    if pd.api.types.is_integer_dtype(column.dtype):
        return [missing if pd.isna(value) else str(value) for value in column]
    if is_numeric(column.dtype):
        return format_numbers(column, digits, missing=missing)
    return ["<NA>" if gap else str(value) for value, gap in zip(column, column.isna(), strict=True)]


def matrix_table(frame: pd.DataFrame, digits: int = 7, *, missing: str = "NA") -> Table:
    """A matrix with names, or a data frame. Each column has its own notation.

    >>> print(matrix_table(pd.DataFrame({"x": [1.5, 20], "p": [1e-9, 0.5]}, ["a", "b"])).text())
         x     p
    a  1.5 1e-09
    b 20.0 5e-01
    """
    cells = [_texts(column, digits, missing) for _, column in frame.items()]
    return Table(labels_of(frame.index), labels_of(frame.columns), cells)


def vector_table(values: "pd.Series[Any]", digits: int = 7, *, missing: str = "NA") -> Table:
    """A named vector: names above, values below."""
    return Table(
        None, labels_of(values.index), [[text] for text in _texts(values, digits, missing)]
    )


def _numbered(texts: Sequence[str], width: int) -> str:
    """Texts of one width, on lines that each start with the position of their first."""
    margin = len(f"[{len(texts)}]")
    return "\n".join(
        " ".join([f"[{run.start + 1}]".rjust(margin), *texts[run]])
        for run in _runs([cells_of(texts[0]) + 1] * len(texts), width - margin)
    )


def format_vector(values: Any, digits: int = 7, width: int = WIDTH, *, missing: str = "NA") -> str:
    """R's print of a vector of numbers: named if it is a Series, and otherwise numbered.

    >>> print(format_vector([48.642644, 4.579983]))
    [1] 48.642644  4.579983
    """
    if isinstance(values, pd.Series):
        return vector_table(values, digits, missing=missing).text(width)
    if not len(values):
        return "numeric(0)"
    return _numbered(_aligned(_texts(pd.Series(values), digits, missing), right=True), width)
