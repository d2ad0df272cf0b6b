"""The closing section: the scripts that repeat the analysis, without the user's data."""

from collections.abc import Iterator
from typing import Any

from pyfactominer.reports.language import Language
from pyfactominer.reports.page import Html, paragraph, tag
from pyfactominer.text.script import PythonScript
from pyfactominer.text.script_r import RScript


def code_section(say: Language, res: Any, analysis: Any, data: str) -> Iterator[Html]:
    """The scripts of `res`, which is `analysis` or its clusters."""

    def withheld(variable: str) -> str:
        return say.plain("code.set", name=variable)

    yield tag("h2", say("code.heading"))
    try:
        python = PythonScript(data, withheld).of(res)
    except ValueError:  # it was made in R, or is part of another result
        yield paragraph(say("code.none"))
        return
    yield paragraph(say("code.intro", name=tag("code", data)))
    yield tag("section", tag("h3", "Python"), tag("pre", python), class_="whole")
    in_r = getattr(analysis, "unrotated", res)
    note = "" if in_r is res else paragraph(say("code.unrotated"))
    try:
        shown = tag("pre", RScript(data, withheld).of(in_r))
    except ValueError:
        shown = paragraph(say("code.no_r"))
    yield tag("section", tag("h3", "R"), note, shown, class_="whole")
