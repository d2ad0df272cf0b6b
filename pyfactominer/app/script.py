"""The two scripts that repeat what is on screen."""

from typing import Any

from pyfactominer.app.analysis import Outcome
from pyfactominer.app.maps import Map
from pyfactominer.app.sheets import Sheet
from pyfactominer.app.sources import TableSource
from pyfactominer.app.steps import AppStep, Code, Variable, joined
from pyfactominer.text.script import IMPORT

_MOST_BARS = 30


def picture_of(tab: str, outcome: Outcome, clusters: Any, drawn: Map | None) -> AppStep | None:
    """The call that draws a tab's picture. A tab that has none stands for the map."""
    res = outcome.result
    if tab == "eig" and res is not None and outcome.settings.method != "lda":
        most = _MOST_BARS if len(res.eig) > _MOST_BARS else None
        return AppStep("", "screeplot", Variable("res", res), {"ncp": most})
    if tab == "groups" and clusters is not None:
        return AppStep("", "plot", Variable("clusters", clusters), {"choice": "tree"})
    return drawn.step if drawn and (drawn.axes > 1 or drawn.method == "lda") else None


def script_of(
    source: TableSource,
    outcome: Outcome,
    clustering: tuple[Any, Code] | None = None,
    drawn: Map | None = None,
    tab: str = "map",
    sheet: Sheet | None = None,
) -> Code:
    """Reading, corrections, analysis and clusters, then the picture and the table of a tab."""
    clusters, clustered = clustering or (None, Code())
    step, picture = picture_of(tab, outcome, clusters, drawn), Code()
    if drawn and step is drawn.step:
        picture = drawn.code()
    elif step and step.function == "screeplot":
        picture = Code(step.python(), "barplot(res$eig[, 2])")
    elif step:
        picture = step.drawing()
    table = sheet.code if sheet else Code()
    body = joined([source.code, joined([outcome.code, clustered]), picture, table], "\n\n")
    imports = Code(IMPORT, "\n".join(f"library({name})" for name in body.packages))
    return joined([imports, body], "\n\n")
