"""The closing section: the scripts that repeat the analysis, without the user's data."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from pyfactominer.reports.language import Language
from pyfactominer.reports.page import Html, paragraph, tag
from pyfactominer.tables.calls import Recipe
from pyfactominer.text.script import is_step, recipe_of, shape_of

_BY_ROW = ("row_w", "weights", "groups", "grouping")


def _arguments(step: Any) -> Iterator[tuple[str, Any]]:
    for name, value in (step if isinstance(step, Recipe) else recipe_of(step)).arguments.items():
        yield from _arguments(value) if is_step(value) else [(name, value)]


def _is_data(name: str, value: Any) -> bool:
    by_row = name in _BY_ROW and hasattr(value, "shape")
    return by_row or isinstance(value, pd.Series) or len(shape_of(value)) > 1


def without_data(say: Language, res: Any, script: str) -> str:
    """A script in which a comment stands for any other table, and for any value given by row."""
    names = {name for name, value in _arguments(res) if _is_data(name, value)}
    if not names:
        return script
    # A long literal goes on in lines that are indented, or that close a bracket.
    setting = re.compile(rf"^((?:{'|'.join(names)})_*) (?:=|<-) .*(?:\n[ )\]].*)*", re.MULTILINE)
    values, gap, calls = script.rpartition("\n\n")
    return setting.sub(lambda found: say.plain("code.set", name=found[1]), values) + gap + calls


def code_section(say: Language, res: Any, analysis: Any, data: str) -> Iterator[Html]:
    """The scripts of `res`, which is `analysis` or its clusters."""
    yield tag("h2", say("code.heading"))
    try:
        list(_arguments(res))
    except ValueError:  # it was made in R, or is part of another result
        yield paragraph(say("code.none"))
        return
    yield paragraph(say("code.intro", name=tag("code", data)))
    python = without_data(say, res, res.python_code(data=data))
    yield tag("section", tag("h3", "Python"), tag("pre", python), class_="whole")
    in_r, note = getattr(analysis, "unrotated", res), ""
    if in_r is not res:
        note = paragraph(say("code.unrotated"))
    try:
        shown = tag("pre", without_data(say, in_r, in_r.r_code(data=data)))
    except ValueError:
        shown = paragraph(say("code.no_r"))
    yield tag("section", tag("h3", "R"), note, shown, class_="whole")
