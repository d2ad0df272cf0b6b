"""Which sections a result's report has."""

from collections.abc import Iterator
from typing import Any

from pyfactominer.cluster.hcpc_result import HCPCResult
from pyfactominer.methods.afd import AFDResult
from pyfactominer.methods.classifier import Classifier
from pyfactominer.methods.discrimin_result import DiscriminResult
from pyfactominer.methods.factorial import Factorial
from pyfactominer.reports.discriminant import discriminant_sections
from pyfactominer.reports.factorial import factorial_sections
from pyfactominer.reports.language import LANGUAGES, Language
from pyfactominer.reports.page import Html, page, tag
from pyfactominer.tables.messages import flag, one_of, quoted, whole


def assembled(
    res: Any, language: Any, title: Any, clusters: Any, ncp: Any, data: Any, seed: Any
) -> str:
    """The whole page, from the arguments of `report_html`."""
    say = Language(one_of("language", language, LANGUAGES))
    clusters, seed = flag("clusters", clusters), whole("seed", seed, 0)
    ncp = None if ncp is None else whole("ncp", ncp)
    if not isinstance(data, str) or not data.isidentifier():
        raise ValueError(f"data must be a variable's name, such as 'survey', not {quoted(data)}.")
    if isinstance(res, HCPCResult | Factorial):
        analysis = res.call.analysis if isinstance(res, HCPCResult) else res
        given = res if isinstance(res, HCPCResult) and clusters else clusters
        sections, last = factorial_sections(say, analysis, given, ncp, seed)
    elif isinstance(res, Classifier | AFDResult | DiscriminResult):
        analysis, last = res, res
        sections = list(discriminant_sections(say, res, ncp))
    else:
        raise TypeError(
            "res must be the result of a factorial analysis such as PCA(X), of HCPC, or of lda, "
            f"qda, AFD or discrimin (without CV=True), not a {type(res).__name__}."
        )
    method = _method(say, analysis)
    heading = [tag("h1", method if title is None else str(title))]
    heading.append(tag("p", say("subtitle" if title is None else "subtitle_method", method=method)))
    body = [tag("header", *heading), *sections, *_code(say, last, data)]
    return page(say.code, method if title is None else str(title), body)


def _method(say: Language, res: Any) -> Html:
    plain = getattr(res, "unrotated", res)
    key = f"method.{type(plain).__name__.removesuffix('Result')}"
    name = say(key) if key in say else say("method.other", name=getattr(plain, "title", ""))
    return name if plain is res else say("method.rotated", name=name)


def _code(say: Language, res: Any, data: str) -> Iterator[Html]:
    yield tag("h2", say("code.heading"))
    if getattr(res, "_recipe", None) is None:
        yield tag("p", say("code.none"))
        return
    yield tag("p", say("code.intro", name=tag("code", data)))
    for name, write in (("Python", res.python_code), ("R", res.r_code)):
        try:
            shown = tag("pre", write(data=data), lang="en")
        except (ValueError, ImportError):
            shown = tag("p", say("code.unavailable", name=name))
        yield tag("section", tag("h3", name), shown, class_="whole")
