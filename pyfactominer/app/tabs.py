"""What the tabs hold, the code panel and the menu of downloads."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from htmltools import Tag, TagChild, TagList, tags

from pyfactominer.app import sources
from pyfactominer.app.attempts import Attempt, attempt
from pyfactominer.app.downloads import Download
from pyfactominer.app.maps import Map
from pyfactominer.app.settings import KINDS
from pyfactominer.app.sheets import Sheet
from pyfactominer.app.widgets import (
    ROWS_PER_PAGE,
    button,
    choice,
    grid,
    labelled,
    messages,
    paged,
    pager,
    ticked,
    typed,
)
from pyfactominer.app.workspace import COLUMNS_PER_PAGE, Workspace
from pyfactominer.io.datasets import list_datasets
from pyfactominer.tables.messages import counted


def empty(text: str) -> Tag:
    """What stands in a tab that has nothing to show."""
    return tags.p(text, class_="empty")


def welcome() -> Tag:
    """The first page."""
    cards = (
        button(
            "dataset",
            name,
            tags.strong(str(name)),
            tags.small(f"{facts['rows']:,} × {facts['columns']:,}"),
            tags.span(facts["about"]),
        )
        for name, facts in list_datasets().iterrows()
    )
    return tags.div(
        tags.h1("Start with a table"),
        tags.p(
            f"Upload a CSV, Excel or R file of up to {sources.MOST_MEGABYTES} MB, or try a "
            "bundled data set."
        ),
        tags.div(*cards, class_="cards"),
        class_="welcome",
    )


def preview(space: Workspace) -> TagChild:
    """The table as it was read, with a choice of type over each column."""
    if space.source is None or space.settings is None:
        return welcome()
    table, columns, shown = space.source.table, space.settings.columns, space.listed()
    page = min(space.leaf("data").page, (len(table) - 1) // ROWS_PER_PAGE)
    heads = (
        tags.th(
            tags.span(columns[at].name, title=columns[at].name),
            choice(f"kind-{at}", KINDS, columns[at].kind, aria_label=f"Type of {columns[at].name}"),
            scope="col",
            class_=None if table.iloc[:0, at].dtype.kind in "iuf" else "text",
        )
        for at in shown
    )
    gaps = int(table.isna().to_numpy().sum())
    facts = [counted(len(table), "row"), counted(len(columns), "column")]
    facts.append(counted(gaps, "gap") if gaps else "no gaps")
    return TagList(
        tags.div(
            tags.p(tags.strong(space.source.name), f" {', '.join(facts)}", id="facts"),
            pager("page", space.page, COLUMNS_PER_PAGE, len(space.matching()), "Columns"),
            class_="bar spread",
        ),
        messages("kind", space.refusal),
        grid(table.iloc[page * ROWS_PER_PAGE : (page + 1) * ROWS_PER_PAGE, shown], heads, True),
        pager("turn-data", page, ROWS_PER_PAGE, len(table), "Rows"),
    )


def _axes(count: int, chosen: int) -> dict[int, str]:
    return {axis: str(axis) for axis in sorted({*range(1, min(count, 100) + 1), chosen})}


def map_controls(space: Workspace, drawn: Map, said: Attempt[Any]) -> TagList:
    """The bar above the map."""
    view, flat = drawn.view, drawn.axes < 2
    plain = "Group" if drawn.method == "lda" or view.picture == "clusters" else "Nothing"
    across = choice("across", _axes(drawn.axes, view.across), view.across, disabled=flat)
    up = choice("up", _axes(drawn.axes, view.up), view.up, disabled=flat)
    colours = choice("colour", {"": plain} | drawn.colours, view.colour, disabled=not drawn.colours)
    cos2 = typed(
        "cos2", f"{view.cos2:g}", space.refusal, inputmode="decimal", disabled=not drawn.filters
    )
    why = None if drawn.ellipses else "Colour the individuals by a categorical column first"
    return TagList(
        tags.div(
            labelled("Map", choice("picture", drawn.pictures, view.picture), "field wide"),
            labelled("X axis", across),
            labelled("Y axis", up),
            labelled("Colour by", colours, "field wide"),
            labelled("Min. cos2", cos2),
            tags.div(
                ticked("labels", "Labels", view.labels, disabled=flat),
                tags.div(
                    ticked("ellipses", "Ellipses", view.ellipses, disabled=not drawn.ellipses),
                    title=why,
                ),
                class_="ticks",
            ),
            class_="bar",
        ),
        messages("cos2", space.refusal, said),
    )


def open_sheet(space: Workspace, tab: str, sheets: Mapping[str, Sheet]) -> str | None:
    """The title of the table that is open in a tab."""
    title = space.leaf(tab).title
    return title if title in sheets else next(iter(sheets), None)


def sheet_view(space: Workspace, tab: str, sheets: Mapping[str, Sheet], *before: Tag) -> TagList:
    """One of a tab's tables, under the choice of which."""
    if (title := open_sheet(space, tab, sheets)) is None:
        return TagList(tags.div(*before, class_="bar"), empty("No variable is significant at 5%."))
    done, titles = attempt(sheets[title].table), {key: key for key in sheets}
    which = labelled("Table", choice(f"sheet-{tab}", titles, title), "field long")
    return TagList(
        tags.div(*before, which, class_="bar") if before or len(sheets) > 1 else None,
        messages(tab, done),
        None if done.found is None else paged(tab, done.found, space.leaf(tab)),
    )


def axis_choice(count: int, axis: int) -> Tag:
    """Which axis to describe."""
    return labelled("Axis", choice("axis", _axes(count, axis), axis))


def menu(downloads: Mapping[str, Download], address: str) -> TagChild:
    """The files, under their headings."""
    groups = (
        tags.div(
            tags.h2(heading),
            *(
                tags.a(one.title, href=f"{address}&file={key}", download=one.name, id=f"save-{key}")
                for key, one in files
            ),
        )
        for heading, files in groupby(downloads.items(), lambda item: item[1].heading)
    )
    return TagList(*groups)
