"""Which sections a result's report has."""

from collections.abc import Iterator
from typing import TypeAlias

from pyfactominer.methods.cluster.hcpc import HCPCResult
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.methods.rotate import Rotated
from pyfactominer.reports.discriminant import Discriminant, discriminant_sections
from pyfactominer.reports.factorial import factorial_sections
from pyfactominer.reports.page import LANGUAGES, Html, Language, page, paragraph, tag
from pyfactominer.tables.messages import check_flag, check_integer, check_option
from pyfactominer.text.script import PythonScript
from pyfactominer.text.script_r import RScript

Reported: TypeAlias = Factorial | HCPCResult | Discriminant


def assemble_page(
    res: Reported,
    language: str,
    title: str | None,
    clusters: bool,
    ncp: int | None,
    data: str,
    seed: int,
) -> str:
    """The page, from the arguments of `report_html`."""
    say = Language(check_option("language", language, LANGUAGES))
    clusters, seed = check_flag("clusters", clusters), check_integer("seed", seed, 0)
    ncp = None if ncp is None else check_integer("ncp", ncp)
    if PythonScript(data).data is None:  # which refuses what can't name a table
        raise ValueError("data must be a variable's name, such as 'survey', not None.")
    analysis: Factorial | Discriminant
    last: Reported
    if isinstance(res, HCPCResult | Factorial):
        analysis = res.call.analysis if isinstance(res, HCPCResult) else res
        given = res if isinstance(res, HCPCResult) and clusters else clusters
        sections, last = factorial_sections(say, analysis, given, ncp, seed)
    elif isinstance(res, Discriminant):
        analysis = last = res
        sections = list(discriminant_sections(say, res, ncp))
    else:
        raise TypeError(
            "res must be the result of a factorial analysis such as PCA(X), of HCPC, or of lda, "
            f"qda, AFD or discrimin (without CV=True), not a {type(res).__name__}."
        )
    method = _method_name(say, analysis)
    heading = [tag("h1", method if title is None else str(title))]
    heading.append(tag("p", say("subtitle" if title is None else "subtitle_method", method=method)))
    body = [tag("header", *heading), *sections, *_code_section(say, last, analysis, data)]
    return page(say.code, method if title is None else str(title), body)


def _method_name(say: Language, res: Factorial | Discriminant) -> Html:
    plain = res.unrotated if isinstance(res, Rotated) else res
    key = f"method.{type(plain).__name__.removesuffix('Result')}"
    name = say(key) if key in say else say("method.other", name=getattr(plain, "title", ""))
    return name if plain is res else say("method.rotated", name=name)


def _code_section(
    say: Language, res: Reported, analysis: Factorial | Discriminant, data: str
) -> Iterator[Html]:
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
    in_r = analysis.unrotated if isinstance(analysis, Rotated) else res
    note = "" if in_r is res else paragraph(say("code.unrotated"))
    try:
        shown = tag("pre", RScript(data, withheld).of(in_r))
    except ValueError:
        shown = paragraph(say("code.no_r"))
    yield tag("section", tag("h3", "R"), note, shown, class_="whole")
