"""The two scripts that repeat what is on screen."""

from typing import Any

from pyfactominer.app.analysis import Outcome
from pyfactominer.app.maps import Map
from pyfactominer.app.sheets import Sheet
from pyfactominer.app.sources import Source
from pyfactominer.app.steps import Code, Step, joined, variable

_MOST_BARS = 30


def picture_of(tab: str, outcome: Outcome, clusters: Any, drawn: Map | None) -> Step | None:
    """The call that draws a tab's picture. A tab that has none stands for the map."""
    res = outcome.result
    if tab == "eig" and res is not None and outcome.settings.method != "lda":
        most = _MOST_BARS if len(res.eig) > _MOST_BARS else None
        return Step("", "screeplot", variable("res", res), {"ncp": most})
    if tab == "groups" and clusters is not None:
        return Step("", "plot", variable("clusters", clusters), {"choice": "tree"})
    return drawn.step if drawn and (drawn.axes > 1 or drawn.method == "lda") else None


def script_of(
    source: Source,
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
    elif step:
        picture = step.code()
        if step.function == "screeplot":
            picture = Code(picture.python, "barplot(res$eig[, 2])")
    parts = [
        source.code,
        joined([outcome.code, clustered]),
        picture,
        sheet.code if sheet else Code(),
    ]
    body = joined(parts, "\n\n")
    python = ["import pyfactominer as fm", *["from pyfactominer import R"] * ("R[" in body.python)]
    packages = ["MASS" if outcome.settings.method == "lda" else "FactoMineR"]
    packages += ["missMDA"] * ("impute" in outcome.said)
    imports = Code("\n".join(python), "\n".join(f"library({name})" for name in packages))
    return joined([imports, body], "\n\n")
