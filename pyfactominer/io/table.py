"""The table in a text: its row names, and each column as numbers, text or categories."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import pandas as pd

from pyfactominer.io.columns import Cells, Gaps, narrowed, numbers_of, require_columns
from pyfactominer.io.doubts import (
    warn_of_dates,
    warn_of_identifiers,
    warn_of_one_column,
    warn_of_spellings,
    warn_of_total,
)
from pyfactominer.io.layout import Layout
from pyfactominer.io.numerals import NUMERIC_GAPS, ambiguity, decimal_mark, is_ambiguous, is_number
from pyfactominer.io.parsing import Body
from pyfactominer.io.row_names import all_distinct, has_fractions, is_identifier, row_index
from pyfactominer.tables.blocks import numbered

_TELLING_COLUMNS = 1000  # those whose first cells are asked for the decimal mark


def _holds_numbers(sample: Iterable[str], gaps: Gaps) -> bool:
    present = set(sample) - gaps.in_numbers
    return bool(present) and all(map(is_number, present))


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


def _settled_mark(body: Body, typed: dict[int, Cells], names: dict[int, str]) -> str:
    """The decimal mark, from all the cells of a file whose first rows don't tell."""
    if mark := decimal_mark(cell for cells in typed.values() for cell in cells.distinct):
        return mark
    for place, cells in typed.items():
        for code, cell in enumerate(cells.without_unit(NUMERIC_GAPS)):
            # Where points group thousands, neither commas nor spaces separate cells.
            if is_ambiguous(cell) and ("," in cell or body.source.sep not in ", "):
                line = body.line_of(int((cells.codes == code).argmax()))
                raise ambiguity(cell, f"in column {names[place]!r} on line {line}")
    return "."


def table_of(
    body: Body, decimal: str | None, gaps: Gaps, row_names: bool | str | None, categories: list[str]
) -> pd.DataFrame:
    """The table in `body`, under the options of `read_table`."""
    layout, headers = body.layout, body.layout.names
    sample = dict(enumerate(layout.sample))
    used = [place for place, name in enumerate(headers) if name or any(sample.get(place, ()))]
    first, unnamed = used[0], layout.has_header and not headers[used[0]]
    guessing, announced = row_names is None, unnamed or is_identifier(headers[first])
    asked = {*categories, row_names} if isinstance(row_names, str) else set(categories)

    # The first rows say which columns to parse as numbers. The others are kept as typed.
    numeric = [
        place
        for rank, place in enumerate(used)
        if (headers[place] or f"V{rank + 1}") not in asked
        and not (place == first and (row_names is True or (guessing and announced)))
        and _holds_numbers(sample.get(place, ()), gaps)
    ]
    telling = (cell for place in numeric[:_TELLING_COLUMNS] for cell in sample[place])
    mark = decimal or decimal_mark(telling)
    everything = body.columns(set(numeric), mark, gaps.in_numbers)
    count = len(everything[first])
    parsed = {
        place: column
        for place, column in enumerate(everything)
        if headers[place] or not isinstance(column, Cells) or any(column.distinct)
    }
    typed = {place: column for place, column in parsed.items() if isinstance(column, Cells)}
    names = _names(layout, list(parsed))
    places = {name: place for place, name in names.items()}
    require_columns(sorted(asked), places)

    # `naming` is the place of the row names. Without a header that announces them, the first
    # column gives them only if it turns out to be text.
    naming = places[row_names] if isinstance(row_names, str) else None
    may_name = guessing and len(names) > 1 and first in typed and names[first] not in asked
    may_name = may_name and all_distinct(typed[first])
    identifies = may_name and announced and not has_fractions(typed[first])
    if row_names is True or (guessing and unnamed) or identifies:
        naming = first
    variables = {
        place: cells
        for place, cells in typed.items()
        if place != naming and names[place] not in asked
    }
    mark = mark or _settled_mark(body, variables, names)

    columns: dict[str, Any] = {}
    for place, name in names.items():
        if place not in typed:
            columns[name] = narrowed(gaps.blanked(parsed[place]))
        elif place in variables:
            numbers = numbers_of(typed[place], name, mark, bool(decimal), gaps, body.line_of)
            if numbers is not None:
                columns[name] = numbers
            elif place == first and may_name and count > 1:
                naming = first
            else:
                columns[name] = typed[place].text(gaps.anywhere)
        elif place != naming:
            columns[name] = typed[place].categories(gaps.anywhere, mark)

    if guessing:
        warn_of_identifiers(columns)
    if naming is None:
        index = numbered("", count)
    else:
        index = row_index(typed[naming], headers[naming], body.line_of)
    texts = {names[p]: cells for p, cells in variables.items() if p != naming}
    warn_of_spellings(texts)
    warn_of_dates(texts)
    if len(names) == 1 and first in variables:
        warn_of_one_column(names[first], variables[first])
    if body.nrows is None and first in typed:
        warn_of_total(typed[first], columns)
    return pd.DataFrame(columns, index=index)
