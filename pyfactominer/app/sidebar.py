"""The controls of the data and of the analysis."""

from typing import Any

from htmltools import Tag, TagChild, TagList, tags

from pyfactominer.app.analysis import Outcome, gaps_in
from pyfactominer.app.attempts import Attempt
from pyfactominer.app.settings import METHODS, ROLES, ROTATED, Settings, proposed_method
from pyfactominer.app.widgets import button, choice, labelled, messages, pager, ticked, typed
from pyfactominer.app.workspace import COLUMNS_PER_PAGE, Workspace
from pyfactominer.io.datasets import CREDITS
from pyfactominer.tables.messages import counted
from pyfactominer.tables.typed import as_typed

_READING = {
    "sep": "; or , or \\t",
    "decimal": ". or ,",
    "na_values": "?; n.d.",
    "categories": "column; column",
    "row_names": "yes, no or a column",
    "header": "yes or no",
    "skip": "lines above the table",
    "nrows": "rows to read",
    "sheet": "a sheet's name",
    "name": "a table in an .rda",
    "encoding": "cp1250",
}
_FEW_COLUMNS = 15  # that need no search


def data_choice(space: Workspace) -> Tag:
    """The bundled data sets."""
    name = space.source.name if space.source else ""
    options = {key: key for key in CREDITS}
    if space.file or name not in options:
        options, name = {"": name or "Choose a data set…"} | options, ""
    return choice("dataset", options, name, aria_label="Data set")


def reading(space: Workspace) -> TagList:
    """What the reading had to say, and the options that its messages name."""
    said = messages("file dataset reading", space.refusal, Attempt(notes=space.notes))
    given = dict(space.reading)
    fields = (
        labelled(name, typed(f"reading-{name}", given.get(name, ""), placeholder=hint), "row-field")
        for name, hint in _READING.items()
    )
    return TagList(
        said, tags.details(tags.summary("Reading options"), *fields) if space.file else None
    )


def _counts(most: int, chosen: int, unit: str, units: str) -> dict[int, str]:
    """From 2 to `most`, and the number that is chosen."""
    return {k: counted(k, unit, units) for k in sorted({*range(2, most + 1), chosen}) if k > 0}


def _options(space: Workspace, outcome: Outcome, clusters: Attempt[Any]) -> list[TagChild]:
    assert space.source is not None
    settings, said, refusal = outcome.settings, outcome.said, space.refusal
    parts: list[TagChild] = []

    def add(control: str, title: str, widget: Tag, *more: Attempt[Any] | None) -> None:
        parts.extend([labelled(title, widget, "row-field"), messages(control, refusal, *more)])

    if settings.method == "lda":
        factors = {at: c.name for at, c in enumerate(settings.columns) if c.kind == "category"}
        chosen = next((at for at, name in factors.items() if name == settings.response), None)
        add("response", "Groups", choice("response", factors, chosen))
    else:
        add("ncp", "Axes kept", typed("ncp", settings.ncp, refusal, type="number", min=2))
    if settings.method in ("PCA", "MFA"):
        add("scale", "Scaling", ticked("scale", "Unit variance", settings.scale))
    if gaps := gaps_in(space.source.table, settings):
        plain = {"PCA": "Column means", "MCA": "A level of their own"}
        ways = {0: plain.get(settings.method, "Means, or a level")}
        ways |= {k: f"Impute on {counted(k, 'axis', 'axes')}" for k in range(1, 6)}
        add(
            "impute",
            counted(gaps, "gap"),
            choice("impute", ways, settings.impute),
            said.get("impute"),
        )
    if settings.method in ROTATED:
        most = min(outcome.axes if outcome.result is not None else settings.ncp, 20)
        ways = {0: "None"} | _counts(most, settings.rotate, "axis", "axes")
        add("rotate", "Rotation", choice("rotate", ways, settings.rotate), said.get("rotate"))
    if settings.method != "lda":
        count = space.clustering.count
        ways = {0: "None", -1: "Suggested number"} | _counts(12, count, "cluster", "clusters")
        add("clusters", "Clustering", choice("clusters", ways, count), clusters)
    rows = as_typed(settings.sup_rows, space.source.table.index)
    hint = "Names or positions of supplementary rows, such as Nool, 5, 10:20"
    add("rows", "Sup. rows", typed("rows", rows, refusal, placeholder="name, 5, 10:20", title=hint))
    kept = [*dict(settings.kept + space.clustering.kept), *["flip"] * bool(settings.flips)]
    if kept:
        drop = button("kept", "", "Drop", class_="link")
        parts += [tags.p(f"From your result: {', '.join(kept)}. ", drop, class_="hint")]
        parts += [messages("kept", said.get("kept"))]
    return parts


def _column(settings: Settings, at: int) -> Tag:
    column = settings.columns[at]
    role, roles = settings.role_of(column), {key: ROLES[key] for key in settings.roles_for(column)}
    if role == "response":
        roles = {role: "The groups"}
    elif settings.method == "MFA":
        roles["sup"] = "Sup."
    mark = tags.span("123" if column.kind == "number" else "abc", class_="kind", aria_hidden="true")
    return tags.li(
        mark,
        tags.span(column.name, class_="name", title=column.name),
        typed(f"group-{at}", column.group, aria_label=f"Group of {column.name}")
        if settings.method == "MFA"
        else None,
        choice(
            f"role-{at}", roles, role, aria_label=f"Role of {column.name}", disabled=len(roles) < 2
        ),
        class_=role,
    )


def _columns(space: Workspace, settings: Settings) -> Tag:
    found, tools = len(space.matching()), []
    if len(settings.columns) > _FEW_COLUMNS or settings.method == "MFA":
        roles = {key: ROLES[key] for key in ("active", "sup", "out")}
        tools = [
            typed(
                "search",
                space.search,
                type="search",
                placeholder="Find…",
                aria_label="Find columns",
            ),
            choice("role-all", {"": f"Set all {found:,}…"} | roles, "", aria_label="Role of all"),
        ]
        if settings.method == "MFA":
            tools.append(
                typed(
                    "group-all",
                    "",
                    placeholder=f"A group for all {found:,}",
                    aria_label="Group of all",
                )
            )
    active, aside = len(settings.named("active")), len(settings.named("sup", "measure"))
    return tags.section(
        tags.h2("Columns", tags.small(f"{active:,} active" + f", {aside:,} sup." * bool(aside))),
        tags.div(*tools, class_="tools"),
        messages("role group", space.refusal),
        tags.ul(
            *(_column(settings, at) for at in space.listed()), class_=f"columns {settings.method}"
        ),
        pager("page", space.page, COLUMNS_PER_PAGE, found, "Columns"),
    )


def analysis_controls(space: Workspace, outcome: Outcome, clusters: Attempt[Any]) -> TagList:
    """The method, its options, and the role of each column."""
    assert space.source is not None
    settings = outcome.settings
    fitting = proposed_method(space.source.table, settings.columns)
    methods = {name: f"{name}: {about}" for name, about in METHODS.items()}
    return TagList(
        tags.section(
            tags.h2("Analysis", tags.small(f"{fitting} is proposed", id="proposed")),
            choice("method", methods, settings.method, aria_label="Method"),
            messages("method", space.refusal, outcome.said.get("method")),
            *_options(space, outcome, clusters),
        ),
        _columns(space, settings),
    )
