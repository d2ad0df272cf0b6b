"""The table in a text: its row names, and each column as numbers, text or categories."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import pandas as pd

from pyfactominer.io.columns import (
    Cells,
    Gaps,
    Notation,
    narrowed,
    numbers_of,
    require_columns,
    told_apart,
)
from pyfactominer.io.doubts import (
    warn_of_dates,
    warn_of_identifiers,
    warn_of_one_column,
    warn_of_spellings,
    warn_of_spoiled,
)
from pyfactominer.io.layout import Layout
from pyfactominer.io.numerals import OTHER_MARK, decimal_mark, is_code, is_number
from pyfactominer.io.parsing import Body
from pyfactominer.io.row_names import all_distinct, has_fractions, is_identifier, row_index
from pyfactominer.results.blocks import numbered
from pyfactominer.tables.messages import warn

_TELLING_COLUMNS = 1000  # those whose first cells are asked for the decimal mark


def _holds_numbers(sample: Iterable[str], gaps: Gaps) -> bool:
    present = set(sample) - gaps.in_numbers
    return bool(present) and all(map(is_number, present)) and not any(map(is_code, present))


def _headers(layout: Layout) -> list[str]:
    """A distinct name for each column that has one. A name that comes in two groups is A.x, B.x."""
    names = layout.names
    if layout.groups:
        pairs = list(zip(layout.groups, names, strict=True))
        uses = Counter(name for _, name in set(pairs))
        names = [f"{group}.{name}" if group and uses[name] > 1 else name for group, name in pairs]
    distinct = iter(told_apart([name for name in names if name]))
    return [name and next(distinct) for name in names]


def _label(layout: Layout, place: int, header: str) -> tuple[str, str]:
    """A column's title and name. One that is in no group is its own title."""
    group, name = layout.groups[place], layout.names[place]
    return group or header, header if header == name else header.removeprefix(f"{group}.")


def _doubtful_marks(mark: str | None, sep: str, numbers: list[Cells]) -> str:
    """The marks that may or may not group thousands in 1.234, where other cells told `mark`."""
    if mark is None:  # where points group thousands, neither commas nor spaces separate cells
        return "," if sep in ", " else ".,"
    cells = (cell for column in numbers for cell in column.distinct if OTHER_MARK[mark] in cell)
    grouped = any(decimal_mark([cell]) == mark for cell in cells)  # as in 1.234,5
    return "" if grouped or (mark, sep) == (".", ",") else OTHER_MARK[mark]


def table_of(
    body: Body,
    decimal: str | None,
    sheet_mark: str | None,
    gaps: Gaps,
    row_names: bool | str | None,
    categories: list[str],
) -> pd.DataFrame:
    """The table in `body`, under the options of `read_table`. A workbook gives `sheet_mark`."""
    layout, headers = body.layout, _headers(body.layout)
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
    mark = decimal or sheet_mark or decimal_mark(telling)
    everything = body.columns(set(numeric), mark, gaps.in_numbers)
    count = len(everything[first])
    parsed = {
        place: column
        for place, column in enumerate(everything)
        if headers[place] or not isinstance(column, Cells) or any(column.distinct)
    }
    typed = {place: column for place, column in parsed.items() if isinstance(column, Cells)}
    titles = told_apart([headers[place] or f"V{rank + 1}" for rank, place in enumerate(parsed)])
    names = dict(zip(parsed, titles, strict=True))
    places = {name: place for place, name in names.items()}
    require_columns(sorted(asked), places)

    # `naming` is the place of the row names. Without a header that announces them, the first
    # column gives them only if it turns out to be text.
    naming = places[row_names] if isinstance(row_names, str) else None
    may_name = guessing and len(names) > 1 and first in typed and names[first] not in asked
    may_name = may_name and all_distinct(typed[first])
    identifies = may_name and announced and not has_fractions(typed[first])
    if row_names is True or identifies or (guessing and unnamed and all_distinct(typed[first])):
        naming = first
    elif guessing and unnamed:
        asked.add(names[first])
        warn(
            f"The first column has no name, but repeats a cell or lacks one, so it can't name the "
            f"rows. It is kept as the categories {names[first]!r}."
        )
    variables = {
        place: cells
        for place, cells in typed.items()
        if place != naming and names[place] not in asked
    }
    mark = mark or decimal_mark(cell for cells in variables.values() for cell in cells.distinct)
    unparsed = [variables[place] for place in numeric if place in variables]
    doubtful = "" if decimal else _doubtful_marks(mark, body.source.sep, unparsed)
    notation = Notation(mark or ".", doubtful, mark is None, sheet_mark is not None)

    columns: dict[str, Any] = {}
    spoiled: dict[str, str] = {}
    for place, name in names.items():
        if place not in typed:
            columns[name] = narrowed(gaps.blanked(parsed[place]))
        elif place in variables:
            numbers, doubt = numbers_of(typed[place], name, notation, gaps, body.line_of)
            if doubt:
                spoiled[name] = doubt
            if numbers is not None:
                columns[name] = numbers
            elif place == first and may_name and count > 1 and not doubt:
                naming = first
            else:
                columns[name] = typed[place].text(gaps.anywhere)
        elif place != naming:
            columns[name] = typed[place].categories(gaps.anywhere, notation.mark)

    warn_of_spoiled(spoiled)
    if guessing:
        warn_of_identifiers(columns)
    if naming is None:
        index = numbered("", count)
    else:
        index = row_index(typed[naming], headers[naming], body.line_of)
    texts = {
        names[p]: cells for p, cells in variables.items() if p != naming and names[p] not in spoiled
    }
    warn_of_spellings(texts)
    warn_of_dates(texts)
    if len(names) == 1 and first in variables:
        warn_of_one_column(names[first], variables[first])
    table = pd.DataFrame(columns, index=index)
    if layout.groups:
        labels = [_label(layout, places[name], name) for name in columns]
        if len({group for group, _ in labels}) > 1:  # a title over every column is the table's
            table.columns = pd.MultiIndex.from_tuples(labels)
    return table
