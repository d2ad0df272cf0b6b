"""Controls, messages and tables as HTML. Tags escape all the text that they are given.

A control's id is its name in `workspace.changed`, to which the page sends its value.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from htmltools import Tag, TagAttrs, TagChild, TagList, tags

from pyfactominer.app.attempts import Attempt
from pyfactominer.app.workspace import Leaf, Refusal
from pyfactominer.tables.levels import is_numeric

ROWS_PER_PAGE = 50
_MOST_COLUMNS, _LONGEST_CELL = 60, 200
_SENDS: TagAttrs = {"data-control": ""}


def choice(control: str, options: Mapping[Any, str], chosen: Any, **more: Any) -> Tag:
    """A drop-down list."""
    lines = (
        tags.option(text, value=str(key), selected=key == chosen) for key, text in options.items()
    )
    return tags.select(_SENDS, *lines, id=control, **more)


def typed(control: str, value: Any, refusal: Refusal | None = None, **more: Any) -> Tag:
    """A field of text, which keeps a value that was refused."""
    if refusal and refusal.control == control:
        value, more = refusal.typed, more | {"aria_invalid": "true"}
    more = {"type": "text", "autocomplete": "off", "spellcheck": "false", **more}
    return tags.input(_SENDS, id=control, value=str(value), **more)


def ticked(control: str, title: str, on: bool, **more: Any) -> Tag:
    """A check box."""
    box = tags.input(_SENDS, id=control, type="checkbox", checked=on, **more)
    return tags.label(box, title, class_="tick")


def button(control: str, value: Any, *content: TagChild, **more: Any) -> Tag:
    """A button that sends a value."""
    return tags.button(*content, type="button", name=control, value=str(value), **more)


def labelled(title: str, control: Tag, class_: str = "field") -> Tag:
    """A control with its title."""
    return tags.label(tags.span(title), control, class_=class_)


def messages(control: str, *said: Attempt[Any] | Refusal | None) -> Tag:
    """The place, beside a control, for what was refused of it and what it has to warn of."""
    lines = []
    for one in said:
        if isinstance(one, Refusal) and one.control.partition("-")[0] in control.split():
            lines.append(tags.p(one.message, class_="error", role="alert"))
        elif isinstance(one, Attempt):
            lines += [tags.p(one.error, class_="error", role="alert")] if one.error else []
            lines += [tags.p(note, class_="note", role="status") for note in one.notes]
    return tags.div(*lines, class_="messages", id=f"about-{control.split()[0]}")


def pager(control: str, page: int, size: int, count: int, noun: str) -> TagChild:
    """Previous and next, if there are several pages."""
    if count <= size:
        return None
    last = (count - 1) // size
    return tags.div(
        tags.span(f"{noun} {page * size + 1:,}–{min((page + 1) * size, count):,} of {count:,}"),
        button(control, page - 1, "‹", aria_label=f"Previous {noun.lower()}", disabled=page == 0),
        button(control, page + 1, "›", aria_label=f"Next {noun.lower()}", disabled=page >= last),
        class_="pager",
    )


def _figure_cell(value: float) -> str:
    return f"{value:.2e}" if value and not 5e-4 <= abs(value) < 1e9 else f"{value:.4f}"


def _cells(column: "pd.Series[Any]", as_read: bool) -> Iterable[Tag]:
    numeric = is_numeric(column.dtype)
    written = [f"{value:.12g}" for value in column.dropna()] if numeric and as_read else []
    decimals = max((len(text.partition(".")[2]) for text in written), default=0)
    plain = decimals < 7 and not any("e" in text for text in written)
    for value, gap in zip(column.tolist(), column.isna(), strict=True):
        if gap:
            text = "NA"
        elif isinstance(value, float):
            text = f"{value:.{decimals}f}" if plain else f"{value:.10g}"
            text = text if as_read else _figure_cell(value)
        else:
            text = str(value)[:_LONGEST_CELL]
        yield tags.td(text, class_=" ".join(["text"] * (not numeric) + ["gap"] * gap) or None)


def grid(rows: pd.DataFrame, heads: Iterable[Tag], as_read: bool = False) -> Tag:
    """Some rows, under the given column heads."""
    columns = [_cells(column, as_read) for _, column in rows.items()]
    lines = (
        tags.tr(tags.th(str(name)[:_LONGEST_CELL], scope="row"), *cells)
        for name, *cells in zip(rows.index, *columns, strict=True)
    )
    table = tags.table(tags.thead(tags.tr(tags.td(), *heads)), tags.tbody(*lines))
    return tags.div(table, class_="cells", tabindex="0")


def paged(tab: str, table: pd.DataFrame, leaf: Leaf) -> TagList:
    """A page of a table of results. A click on a column's head sorts by it."""
    width, table = table.shape[1], table.iloc[:, :_MOST_COLUMNS]
    by = leaf.by if leaf.by is not None and leaf.by < table.shape[1] else None
    order: Any = np.arange(len(table))
    if by is not None:
        column = table.iloc[:, by].reset_index(drop=True)
        order = column.sort_values(ascending=not leaf.falling, kind="stable").index
    page = min(leaf.page, max(len(table) - 1, 0) // ROWS_PER_PAGE)
    way = "descending" if leaf.falling else "ascending"
    heads = (
        tags.th(
            button(f"sort-{tab}", at, str(name), title="Sort by this column"),
            scope="col",
            aria_sort=way if at == by else None,
            class_=None if is_numeric(dtype) else "text",
        )
        for at, (name, dtype) in enumerate(table.dtypes.items())
    )
    cut = f"The first {_MOST_COLUMNS} of {width:,} columns. The workbook has them all."
    return TagList(
        grid(table.iloc[order[page * ROWS_PER_PAGE :][:ROWS_PER_PAGE]], heads),
        pager(f"turn-{tab}", page, ROWS_PER_PAGE, len(table), "Rows"),
        tags.p(cut, class_="hint") if width > _MOST_COLUMNS else None,
    )
