"""Read a table from a file, in whichever form it was saved."""

import functools
import os
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.io.columns import Cells, Gaps, converted, narrowed
from pyfactominer.io.delimited import Delimited
from pyfactominer.io.doubts import warn_of_identifiers, warn_of_spellings, warn_of_total
from pyfactominer.io.layout import Layout, find_layout
from pyfactominer.io.numerals import (
    GAPS,
    NUMERIC_GAPS,
    ambiguity,
    decimal_mark,
    is_ambiguous,
    marks,
)
from pyfactominer.io.r_data import arranged, r_table
from pyfactominer.io.r_unserialize import is_serialized
from pyfactominer.io.row_names import all_distinct, has_fractions, is_identifier, row_index
from pyfactominer.io.source import decoded, file_bytes, file_path
from pyfactominer.io.workbook import sheet_text
from pyfactominer.tables.levels import is_numeric
from pyfactominer.tables.messages import flag, offer, one_of, quoted, whole


def read_table(
    path: str | os.PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    nrows: int | None = None,
    row_names: bool | str | None = None,
    sheet: str | int | None = None,
    na_values: str | float | Iterable[str | float] = (),
    keep_default_na: bool = True,
    categories: str | Iterable[str] = (),
    name: str | None = None,
) -> pd.DataFrame:
    """Read text, an .xlsx workbook, or R's .rds or .rda. What is left as None is worked out.

    sep: the character between cells. " " or R's "" stands for runs of spaces and tabs.
    decimal: "." or ",". The other one, or a space, may group thousands.
    encoding: needed only for text that isn't UTF-8, UTF-16 or cp1252 (Latin-1).
    header: whether the table's first line names the columns.
    skip: the number of lines above the table. nrows: the most rows to read.
    row_names: a column's name, True for the first column, or False for "1", "2"... The guess
        takes the first column if it has no header, or if its cells are all distinct and are
        either text or under a header such as "id".
    sheet: a sheet's name, or its position from 0.
    na_values: more cells that mean missing. keep_default_na=False leaves only these and "".
    categories: the names of columns to read as categories, whatever they hold.
    name: the table to read, from an .rda or .RData file that holds several.

    >>> import tempfile
    >>> from pathlib import Path
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "t.csv").write_text("Weather\\n;Jan;Jul\\nBrest;6,1;15,6\\n")
    ...     read_table(Path(folder, "t.csv"))
           Jan   Jul
    Brest  6.1  15.6
    """
    file = file_path(path)
    sep = " " if sep in ("", r"\s+") else "\t" if sep == r"\t" else sep
    if sep is not None and not (
        isinstance(sep, str) and len(sep.encode()) == 1 and sep not in '"\r\n'
    ):
        raise ValueError(f"sep must be one character, such as ';', not {quoted(sep)}.")
    if not isinstance(row_names, bool | str | None):
        raise TypeError(
            f"row_names must be a column's name, True for the first column (R's row.names=1) "
            f"or False, not {quoted(row_names)}."
        )
    decimal = None if decimal is None else one_of("decimal", decimal, [".", ","])
    header = None if header is None else flag("header", header)
    above = 0 if skip is None else whole("skip", skip, 0)
    nrows = None if nrows is None else whole("nrows", nrows)
    given = frozenset(["", *_texts(na_values)])
    usual = flag("keep_default_na", keep_default_na)
    gaps = Gaps(given | GAPS, given | NUMERIC_GAPS) if usual else Gaps(given, given)

    try:
        raw = file_bytes(file)
        if is_serialized(raw) or file.suffix.lower() in (".rds", ".rda", ".rdata"):
            layouts = {"sep": sep, "decimal": decimal, "header": header, "skip": skip}
            layouts |= {"sheet": sheet, "na_values": (given != {""}) or None}
            layouts["keep_default_na"] = not usual or None
            for option in (option for option, value in layouts.items() if value is not None):
                raise ValueError(f"This is an R file, to which {option}= doesn't apply.")
            table = r_table(raw, name, encoding).iloc[:nrows].copy()
            return arranged(table, row_names, _texts(categories))
        if name is not None:
            raise ValueError("This is not an .rda or .RData file, so name= doesn't apply.")
        if raw.startswith(b"PK\x03\x04"):
            if sep or encoding:
                raise ValueError("This is a workbook, to which sep= and encoding= don't apply.")
            (text, decimal), sep = sheet_text(raw, sheet, decimal), ","
        elif sheet is not None:
            raise ValueError("This is not a workbook, so sheet= doesn't apply.")
        else:
            text = decoded(raw, encoding)
        source = Delimited.of(text, sep, above)
        del raw, text
        layout = find_layout(source.rows(above), header, skip is None, gaps.in_numbers)
        return _table(source, layout, nrows, decimal, gaps, row_names, _texts(categories))
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from error.__cause__


def _texts(values: Any) -> list[str]:
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return [str(value).strip() for value in (values if several else [values])]


def _holds_numbers(sample: Iterable[str], gaps: Gaps) -> bool:
    present = set(sample) - gaps.in_numbers
    return bool(present) and all(map(marks, present))


def _names(layout: Layout, kept: list[int]) -> dict[int, str]:
    """The name of each column, by its place in the file. One without a header is V1, V2..."""
    names = {place: layout.names[place] or f"V{rank + 1}" for rank, place in enumerate(kept)}
    for name, count in Counter(names.values()).items():
        if count > 1:
            first, second, *_ = (place + 1 for place in names if names[place] == name)
            raise ValueError(
                f"Columns {first} and {second} are both named {name!r} on line {layout.skip}. "
                "Rename one, or pass skip= or header=False if that line isn't the header."
            )
    return names


def _settled_mark(
    typed: dict[int, Cells], names: dict[int, str], sep: str, line_of: Callable[[int], int]
) -> str:
    """The decimal mark, from all the cells of a file whose first rows don't tell."""
    if mark := decimal_mark(cell for cells in typed.values() for cell in cells.distinct):
        return mark
    for place, cells in typed.items():
        for code, cell in enumerate(cells.without_unit(NUMERIC_GAPS)):
            # Where points group thousands, neither commas nor spaces separate cells.
            if is_ambiguous(cell) and ("," in cell or sep not in ", "):
                line = line_of(int((cells.codes == code).argmax()))
                raise ambiguity(cell, f"in column {names[place]!r} on line {line}")
    return "."


def _table(
    source: Delimited,
    layout: Layout,
    nrows: int | None,
    decimal: str | None,
    gaps: Gaps,
    row_names: bool | str | None,
    categories: list[str],
) -> pd.DataFrame:
    headers, line_of = layout.names, functools.partial(source.line_of, skip=layout.skip)
    sample = dict(enumerate(layout.sample[: len(headers)]))
    used = [place for place, name in enumerate(headers) if name or any(sample.get(place, ()))]
    first, unnamed = used[0], layout.has_header and not headers[used[0]]
    guessing, announced = row_names is None, unnamed or is_identifier(headers[first])
    asked = {*categories, row_names} if isinstance(row_names, str) else set(categories)
    numeric = [
        place
        for rank, place in enumerate(used)
        if (headers[place] or f"V{rank + 1}") not in asked
        and not (place == first and (row_names is True or (guessing and announced)))
        and _holds_numbers(sample.get(place, ()), gaps)
    ]
    telling = (cell for place in numeric[:1000] for cell in sample[place])
    mark = decimal or decimal_mark(telling)
    missing = dict.fromkeys(numeric, gaps.in_numbers)
    frame = source.frame(layout.skip, layout.least, len(headers), nrows, mark, missing)

    parsed = dict(enumerate(column for _, column in frame.items()))
    typed = {place: Cells.of(each) for place, each in parsed.items() if not is_numeric(each.dtype)}
    typed = {
        place: cells for place, cells in typed.items() if headers[place] or any(cells.distinct)
    }
    names = _names(layout, [place for place in parsed if place in typed or place in missing])
    places = {name: place for place, name in names.items()}
    for name in sorted(asked - places.keys()):
        raise ValueError(f"There is no column {name!r}. {offer(name, places)}")

    naming = places[row_names] if isinstance(row_names, str) else None
    if row_names is True or (guessing and unnamed):
        naming = first
    may_name = guessing and len(names) > 1 and first in typed and names[first] not in asked
    may_name = may_name and all_distinct(typed[first])
    if may_name and announced and not has_fractions(typed[first]):
        naming = first
    variables = {
        place: cells
        for place, cells in typed.items()
        if place != naming and names[place] not in asked
    }
    mark = mark or _settled_mark(variables, names, source.sep, line_of)

    columns: dict[str, Any] = {}
    for place, name in names.items():
        if place in variables:
            columns[name] = converted(typed[place], name, mark, bool(decimal), gaps, line_of)
        elif place not in typed:
            columns[name] = narrowed(parsed[place].to_numpy())
        elif place != naming:
            columns[name] = typed[place].categories(gaps.anywhere, mark)
    if naming is None and may_name and len(frame) > 1 and columns[names[first]].dtype == object:
        del columns[names[naming := first]]
    if guessing:
        warn_of_identifiers(columns)
    if naming is None:
        index = pd.Index(np.array(list(map(str, range(1, len(frame) + 1))), dtype=object))
    else:
        index = row_index(typed[naming], headers[naming], line_of)
    warn_of_spellings({names[p]: cells for p, cells in variables.items() if names[p] in columns})
    if nrows is None and first in typed:
        warn_of_total(typed[first], columns)
    return pd.DataFrame(columns, index=index)
