"""The frame of the page, which the server fills."""

from pathlib import Path

import plotly
from htmltools import HTMLDependency, Tag, tags
from shiny import ui

from pyfactominer.app import sources

FOLDER = Path(__file__).parent / "www"
_ACCEPTED = [".csv", ".tsv", ".txt", ".dat", ".data", ".rds", ".rda", ".RData"]
_ACCEPTED += [".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"]


def _html(name: str, class_: str = "") -> Tag:
    return tags.div(id=name, class_=f"fm-html {class_}")


def _figure(name: str) -> Tag:
    return tags.div(id=name, class_="fm-figure shiny-report-size")


def _code(name: str, title: str) -> Tag:
    copy = tags.button("Copy", type="button", data_copy=name, aria_label=f"Copy the {title} code")
    return tags.section(
        tags.h2(title, copy), tags.pre(id=name, class_="shiny-text-output", tabindex="0")
    )


def page(tab: str) -> Tag:
    """The page, open on a tab. All that it loads comes from installed packages."""
    plotly_js = HTMLDependency(
        "plotly",
        plotly.__version__,
        source={"package": "plotly", "subdir": "package_data"},
        script={"src": "plotly.min.js"},
    )
    tabs = ui.navset_underline(
        ui.nav_panel("Data", _html("preview"), value="data"),
        ui.nav_panel("Map", _html("map_controls", "above"), _figure("map"), value="map"),
        ui.nav_panel("Eigenvalues", _figure("scree"), _html("eig", "below"), value="eig"),
        ui.nav_panel("Tables", _html("tables"), value="tables"),
        ui.nav_panel("Dimensions", _html("described"), value="described"),
        ui.nav_panel("Clusters", _figure("tree"), _html("groups", "below"), value="groups"),
        id="tab",
        selected=tab,
    )
    upload = ui.input_file("upload", None, accept=_ACCEPTED, button_label="Upload…")
    limit = sources.MOST_MEGABYTES
    saving = tags.details(
        tags.summary("Download"),
        tags.div(_html("downloads"), tags.p(id="saving", role="status"), class_="sheet"),
        id="menu",
    )
    return ui.page_bootstrap(
        plotly_js,
        ui.head_content(
            tags.link(rel="icon", href="data:,"),
            tags.link(rel="stylesheet", href="app.css"),
            tags.script(src="app.js", defer=True),
        ),
        tags.div(
            tags.aside(
                tags.header("pyfactominer"),
                tags.div(
                    tags.section(
                        tags.h2("Data", tags.small(f"Files up to {limit} MB")),
                        tags.div(
                            _html("data_choice"), upload, id="source", data_limit=str(limit * 10**6)
                        ),
                        _html("reading"),
                    ),
                    _html("controls"),
                    class_="scroll",
                ),
                id="settings",
            ),
            tags.main(tabs),
            tags.aside(
                tags.header(tags.span("The code of this view"), saving),
                _code("python_code", "Python"),
                _code("r_code", "R"),
                id="code",
            ),
            id="frame",
        ),
        tags.p(
            "The app has stopped. Start it again, or reload this page.", id="stopped", hidden=True
        ),
        title="pyfactominer",
        lang="en",
    )
