"""Shiny's part: one Workspace for each tab, and what is redone when a part of it changes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from htmltools import TagChild, TagList
from shiny import App, Inputs, Outputs, Session, reactive, render, ui
from shiny.render.renderer import Jsonifiable, Renderer
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from pyfactominer.app import maps, page, sheets, workspace
from pyfactominer.app.analysis import Outcome, analysed, clustered
from pyfactominer.app.downloads import Download, downloads_of
from pyfactominer.app.maps import Map, map_of
from pyfactominer.app.opening import Opening
from pyfactominer.app.sheets import picture_of, script_of
from pyfactominer.app.sources import File
from pyfactominer.app.steps import Attempt, Code, attempt
from pyfactominer.methods.cluster.hcpc import HCPCResult

_NO_DATA = "Choose a data set, or upload a file."
_NO_RESULT = "There is no result yet. The message under Analysis says why."


class _Html(Renderer[TagChild]):
    """HTML that the page merges into what it has, so that focus and scrolling stay."""

    async def render(self) -> Jsonifiable:
        return str(TagList(await self.fn()))


class _Figure(Renderer[dict[str, str]]):
    """A plotly figure, an image, or a text that says why there is none."""

    async def transform(self, value: dict[str, str]) -> Jsonifiable:
        return dict(value)


def _serve_tab(opening: Opening, input: Inputs, session: Session) -> None:
    first = workspace.opened(opening)
    space = reactive.value(first)
    # These change only when their part does, so that a new colour doesn't rerun the analysis.
    parts = ("source", "settings", "clustering", "view", "axis")
    part = {name: reactive.value(getattr(first, name)) for name in parts}

    def become(new: workspace.Workspace) -> None:
        old = space()
        space.set(new)
        for name, value in part.items():
            if getattr(new, name) != value():
                value.set(getattr(new, name))
        if (
            new.source
            and old.source
            and not new.source.table.columns.equals(old.source.table.columns)
        ):
            ui.update_navset("tab", "data")
        elif new.clustering.count and not old.clustering.count and input.tab() == "data":
            ui.update_navset("tab", "groups")

    @reactive.effect(priority=1)
    @reactive.event(input.change)
    def _change() -> None:
        become(workspace.changed(space(), *input.change()))

    @reactive.effect(priority=1)
    @reactive.event(input.upload)
    def _upload() -> None:
        sent = input.upload()[0]
        become(workspace.with_file(space(), File(Path(sent["datapath"]), sent["name"])))

    @reactive.calc
    def outcome() -> Outcome | None:
        source = part["source"]()
        return source and analysed(source.table, part["settings"]())

    @reactive.calc
    def fitted() -> Outcome | None:
        found = outcome()
        return found if found and found.result is not None else None

    @reactive.calc
    def clustering() -> Attempt[tuple[Any, Code]]:
        return clustered(found, part["clustering"]()) if (found := fitted()) else Attempt()

    def clusters() -> HCPCResult | None:
        return done[0] if (done := clustering().found) else None

    def why_not() -> str:
        return _NO_RESULT if outcome() else _NO_DATA

    @reactive.calc
    def drawn() -> Map | None:
        return map_of(found, part["view"](), clusters()) if (found := fitted()) else None

    def size(name: str) -> maps.Size:
        data = session.clientdata
        return max(data.output_width(name) or 0, 320), max(data.output_height(name) or 0, 240)

    def shown(draw: Callable[[], dict[str, str]]) -> dict[str, str]:
        done = attempt(draw)
        return {"text": done.error} if done.error else done.found or {}

    @reactive.calc
    def map_drawing() -> Attempt[dict[str, str]]:
        found = drawn()
        return attempt(
            lambda: maps.map_figure(found, size("map")) if found else {"text": why_not()}
        )

    def axis(found: Outcome) -> int:
        return min(part["axis"](), found.axes)

    def sheets_in(tab: str) -> Callable[[], Attempt[dict[str, sheets.Sheet]]]:
        @reactive.calc
        def found() -> Attempt[dict[str, sheets.Sheet]]:
            if (done := fitted()) is None:
                return Attempt(error=why_not())
            at = axis(done) if tab == "described" else 1
            grouped = clusters() if tab == "groups" else None
            return attempt(lambda: sheets.sheets_of(tab, done, at, grouped))

        return found

    sheets_by_tab = {tab: sheets_in(tab) for tab in ("eig", "tables", "described", "groups")}

    def table(tab: str, *before: Any) -> TagChild:
        done = sheets_by_tab[tab]()
        if done.found is None:
            return page.empty(str(done.error))
        return page.sheet_view(space(), tab, done.found, *before)

    @reactive.calc
    def code() -> Code:
        if (found := outcome()) is None:
            return Code("# The code appears here, ready to copy.", "# And the same in R.")
        tab, sheet = input.tab(), None
        if tab in sheets_by_tab and (offered := sheets_by_tab[tab]().found):
            sheet = offered[str(page.open_sheet(space(), tab, offered))]
        return script_of(part["source"](), found, clustering().found, drawn(), tab, sheet)

    def files() -> dict[str, Download]:
        if (found := outcome()) is None:
            return {}
        picture = picture_of(input.tab(), found, clusters(), drawn())
        return downloads_of(part["source"](), found.result, clusters(), picture, code())

    def save(request: Request) -> Response:
        if (file := files().get(request.query_params.get("file", ""))) is None:
            return PlainTextResponse("This file is no longer on offer.", 404)
        if (done := attempt(file.content)).found is None:
            return PlainTextResponse(done.error, 422)
        headers = {"content-disposition": "attachment", "cache-control": "no-store"}
        return Response(done.found, 200, headers, "application/octet-stream")

    address = session.dynamic_route("save", save)

    @session.output(suspend_when_hidden=False)
    @_Html
    def downloads() -> TagChild:
        return page.menu(files(), address) if outcome() else page.empty(_NO_DATA)

    @_Html
    def data_choice() -> TagChild:
        return page.data_choice(space())

    @_Html
    def reading() -> TagChild:
        return page.reading(space())

    @_Html
    def controls() -> TagChild:
        return (
            page.analysis_controls(space(), found, clustering()) if (found := outcome()) else None
        )

    @_Html
    def preview() -> TagChild:
        return page.preview(space())

    @_Html
    def map_controls() -> TagChild:
        return page.map_controls(space(), found, map_drawing()) if (found := drawn()) else None

    @_Figure
    def map() -> dict[str, str]:
        return map_drawing().found or {"text": ""}

    @_Figure
    def scree() -> dict[str, str]:
        if (found := fitted()) is None or found.settings.method == "lda":
            return {}
        step = picture_of("eig", found, None, None)
        return shown(lambda: maps.filling(step.run(interactive=True)) if step else {})

    @_Figure
    def tree() -> dict[str, str]:
        found = fitted()
        step = found and picture_of("groups", found, clusters(), None)
        return shown(lambda: maps.still(step, size("tree"))) if step else {}

    @_Html
    def eig() -> TagChild:
        return table("eig")

    @_Html
    def tables() -> TagChild:
        return table("tables")

    @_Html
    def described() -> TagChild:
        found = fitted()
        return table("described", *[page.axis_choice(found.axes, axis(found))] if found else [])

    @_Html
    def groups() -> TagChild:
        return table("groups")

    @render.code
    def python_code() -> str:
        return code().python

    @render.code
    def r_code() -> str:
        return code().r


def shiny_app(opening: Opening) -> App:
    """The app. Tabs share `opening`, which nothing changes, and nothing else."""

    def server(input: Inputs, output: Outputs, session: Session) -> None:
        _serve_tab(opening, input, session)

    tab = "map" if opening.source else "data"
    return App(page.page(tab), server, static_assets=page.FOLDER)
