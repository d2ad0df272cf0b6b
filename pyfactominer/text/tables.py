"""Matrices, data frames and vectors, laid out as R's `print` does.

`matrix_table` and `vector_table` describe a table for a `Printout`, which shows
it as text or as HTML. `format_vector` gives the text alone, with no final newline.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pyfactominer.tables.levels import is_numeric
from pyfactominer.text.labels import cells_of, escaped, labels_of, padded
from pyfactominer.text.numbers import format_numbers

WIDTH = 80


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
class Table:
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
