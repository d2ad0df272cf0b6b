"""Where a table starts, and what its columns are called, judged from its first rows."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby, islice, pairwise, takewhile, zip_longest
from statistics import multimode

from pyfactominer.io.delimited import Row
from pyfactominer.io.numerals import is_number, marks, number
from pyfactominer.tables.messages import listed, warn

_SAMPLE_ROWS = 200
_SAMPLE_CELLS = 20_000


@dataclass(frozen=True)
class Layout:
    """The start of a table."""

    names: list[str]  # one per column of the file, empty where the header gives none
    groups: list[str]  # the title above each name, if there is a row of those
    has_header: bool
    skip: int  # the lines above the first row of data
    least: int  # the cells that each row must have
    sample: list[tuple[str, ...]]  # the first cells of each column


def _first(rows: Iterator[Row]) -> list[Row]:
    sample, cells = [], 0
    for row in islice(rows, _SAMPLE_ROWS):
        if row.span:
            sample.append(row)
            cells += len(row.cells)
        if cells > _SAMPLE_CELLS and len(sample) >= 8:
            break
    return sample


def _columns(rows: list[Row]) -> list[tuple[str, ...]]:
    return list(zip_longest(*(row.cells for row in rows), fillvalue=""))


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _usual_length(rows: list[Row]) -> int:
    return min(multimode(len(row.cells) for row in rows))


def _mostly_numbers(column: tuple[str, ...], gaps: Collection[str]) -> bool:
    cells = [cell for cell in column if cell not in gaps]
    return 2 * sum(map(is_number, cells)) > len(cells)


def _is_title(row: Row, below: list[Row]) -> bool:
    """Whether a row is a title, a comment or a note, rather than the table's first."""
    table, after = below[len(below) // 2 :], below[0]
    width, length = max(map(_filled, table)), _usual_length(table)
    if _filled(row) == 1 and width > 2:
        return True
    if len(row.cells) < length - 1 or 2 * _filled(row) < width - 1:
        return True
    # What is left could be a header, unless it is set apart and a likelier one follows.
    comment = row.cells[0].startswith("#") and row.cells[0] != "#"
    worded = list(takewhile(lambda cell: not is_number(cell), filter(None, after.cells)))
    numeric = any(is_number(cell) for each in table for cell in each.cells)
    fresh = not {cell for each in below[1:] for cell in each.cells}.intersection(worded)
    if len(worded) < _filled(after) or _filled(after) < width - 1 or len(below) == 1:
        return comment and row.cells[0].startswith("# ") and _filled(row) < width
    sparse = _filled(row) < _filled(after) and not row.cells[-1 if len(row.cells) >= length else 0]
    odd = len(row.cells) > length or (len(row.cells) < length and len(after.cells) == length)
    apart = after.line > row.last_line + 1
    lone = _filled(row) == 1 < width and row.cells[0] != "" and len(after.cells) <= length
    if numeric:
        return fresh and worded != ["NA"] and (comment or sparse or odd or apart or lone)
    return comment or (sparse and lone) or (odd and apart)


def _are_years(numbers: list[float]) -> bool:
    steps = [after - before for before, after in pairwise(numbers)]
    return all(value in range(1800, 2101) for value in numbers) and bool(steps) and 0 not in steps


def _count_up(numbers: list[float]) -> bool:
    steps = {round(after - before, 6) for before, after in pairwise(numbers)}
    return len(numbers) > 2 and len(steps) == 1 and min(steps) > 0


def _holds_groups(row: Row, below: list[Row], merged: bool, gaps: Collection[str]) -> bool:
    """Whether a row holds titles, each repeated over the names of a group of columns.

    Words over numbers are names. Under merged cells, so are years, numbers that count up, and
    words that don't come again.
    """
    names, columns = below[0].cells, _columns(below[1:])
    runs = groupby(zip(row.cells, names, columns, strict=False), key=lambda each: each[0])
    groups = [group for title, run in runs if len(group := list(run)) > 1 and title]
    for group in groups:
        numbers = [number(name, marks(name)[0]) for _, name, _ in group if is_number(name)]
        if numbers and not (merged and (_are_years(numbers) or _count_up(numbers))):
            return False
        if not numbers and any(name in gaps or name in column for _, name, column in group):
            return False
    over_numbers = (_mostly_numbers(column, gaps) for group in groups for _, _, column in group)
    return bool(groups) and (merged or any(over_numbers))


def _is_header(row: Row, below: list[Row], gaps: Collection[str]) -> bool:
    """Whether a row names the columns, rather than being like the rows below."""
    if not below:
        return True
    numbers, recurring = [], []
    columns = [pair for pair in zip(row.cells, _columns(below), strict=False) if any(pair[1])]
    for top, column in columns:
        if not _mostly_numbers(column, gaps):
            recurring.append(top in column and top not in gaps)
        elif is_number(top):
            numbers.append(number(top, marks(top)[0]))
        elif top not in gaps:
            return True
    if not columns or not columns[0][0] or len(row.cells) < _usual_length(below):
        return True
    if not numbers:
        return not (len(recurring) > 1 and all(recurring))
    if _are_years(numbers) and recurring and not any(recurring):
        return True
    if _are_years(numbers) or _count_up(numbers):
        raise ValueError(
            f"Line {row.line} ({listed(row.cells, 4)}) could be the column names or the first "
            "row of data. Pass header=True or header=False."
        )
    return False


def find_layout(
    rows: Iterator[Row], header: bool | None, titles: bool, merged: bool, gaps: Collection[str]
) -> Layout:
    """The layout of `rows`. With `titles`, the lines above the table are passed over.

    merged: whether they come from a sheet with cells merged across the top of its table.
    """
    sample, passed, groups = _first(rows), [], []
    if not sample:
        raise ValueError("There is no table: the file is empty, or skip= passes its end.")
    while len(sample) > 1:
        if header is not False and _holds_groups(sample[0], sample[1:], merged, gaps):
            groups, header = sample.pop(0).cells, True
        elif titles and not groups and _is_title(sample[0], sample[1:]):
            passed.append(sample.pop(0))
        else:
            break
    top, below = sample[0], sample[1:]
    guessed = header is None
    if header is None:
        header = _is_header(top, below, gaps)
    while not header and passed and all(map(is_number, filter(None, passed[-1].cells))):
        sample.insert(0, top := passed.pop())  # a first row with gaps, and no title
    if (
        passed
        and not groups
        and _filled(passed[-1]) > 1
        and not passed[-1].cells[0].startswith("#")
    ):
        numeric = sum(is_number(cell) for cell in top.cells)
        if not header or (not guessed and 2 * numeric > len(top.cells)):
            raise ValueError(
                f"Line {passed[-1].line} has {_filled(passed[-1])} cells and line {top.line} has "
                f"{_filled(top)}. Name every column, or pass sep=, or skip={top.line - 1} if "
                f"the table starts on line {top.line}."
            )
    if not header:
        if guessed:
            warn(
                f"Line {top.line} looks like data, so the columns are named V1, V2... Pass "
                "header=False to confirm it, or header=True if that line holds their names."
            )
        length = _usual_length(sample)
        least = min(length, max(row.span for row in sample))
        return Layout([""] * length, [], False, top.line - 1, least, _columns(sample))
    if not below:
        raise ValueError(f"There is no row of data below the header on line {top.line}.")
    longer = len(top.cells) + 1
    short = all(len(row.cells) == longer for row in below[:5]) and any(
        row.span > top.span for row in below
    )
    names = [""] * short + top.cells
    if groups:  # a name may stand in either row
        groups = (groups + [""] * len(names))[: len(names)]
        names = [name or title for name, title in zip(names, groups, strict=True)]
    return Layout(names, groups, True, top.last_line, top.span + short, _columns(below))
