"""Which sections a result's report has."""

from collections.abc import Iterator
from typing import Any

from pyfactominer.methods.cluster.hcpc import HCPCResult
from pyfactominer.methods.discriminant.afd import AFDResult
from pyfactominer.methods.discriminant.classifier import Classifier
from pyfactominer.methods.discriminant.discrimin import DiscriminResult
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.reports.discriminant import discriminant_sections
from pyfactominer.reports.factorial import factorial_sections
from pyfactominer.reports.page import LANGUAGES, Html, Language, page, paragraph, tag
from pyfactominer.tables.messages import check_flag, check_integer, check_option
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


def assembled(
    res: Any, language: Any, title: Any, clusters: Any, ncp: Any, data: Any, seed: Any
) -> str:
    """The whole page, from the arguments of `report_html`."""
    say = Language(check_option("language", language, LANGUAGES))
    clusters, seed = check_flag("clusters", clusters), check_integer("seed", seed, 0)
    ncp = None if ncp is None else check_integer("ncp", ncp)
    if PythonScript(data).data is None:  # which refuses what can't name a table
        raise ValueError("data must be a variable's name, such as 'survey', not None.")
    analysis: Any
    if isinstance(res, HCPCResult | Factorial):
        analysis = res.call.analysis if isinstance(res, HCPCResult) else res
        given = res if isinstance(res, HCPCResult) and clusters else clusters
        sections, last = factorial_sections(say, analysis, given, ncp, seed)
    elif isinstance(res, Classifier | AFDResult | DiscriminResult):
        analysis = last = res
        sections = list(discriminant_sections(say, res, ncp))
    else:
        raise TypeError(
            "res must be the result of a factorial analysis such as PCA(X), of HCPC, or of lda, "
            f"qda, AFD or discrimin (without CV=True), not a {type(res).__name__}."
        )
    method = _method(say, analysis)
    heading = [tag("h1", method if title is None else str(title))]
    heading.append(tag("p", say("subtitle" if title is None else "subtitle_method", method=method)))
    body = [tag("header", *heading), *sections, *code_section(say, last, analysis, data)]
    return page(say.code, method if title is None else str(title), body)


def _method(say: Language, res: Any) -> Html:
    plain = getattr(res, "unrotated", res)
    key = f"method.{type(plain).__name__.removesuffix('Result')}"
    name = say(key) if key in say else say("method.other", name=getattr(plain, "title", ""))
    return name if plain is res else say("method.rotated", name=name)
