"""The report of a factorial analysis, with its clusters."""

from collections.abc import Iterator, Sequence

from pyfactominer.methods.ca import CAResult
from pyfactominer.methods.choose_ncp import RULES
from pyfactominer.methods.cluster.hcpc import HCPCResult
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.methods.mca import MCAResult
from pyfactominer.methods.multitable.cagalt import CaGaltResult
from pyfactominer.methods.rotate import Rotated
from pyfactominer.reports import findings, pictures
from pyfactominer.reports.clusters import (
    cluster_sections,
    clusters_in_brief,
    find_clusters,
    too_large_to_cluster,
)
from pyfactominer.reports.dimension import LIKELY, MOST_AXES, Dimension, Verdict, dimension
from pyfactominer.reports.elements import Elements, PointSet
from pyfactominer.reports.page import Html, Language, figure, name, paragraph, table, tag
from pyfactominer.reports.planes import in_brief, plane_sections


def factorial_sections(
    say: Language, res: Factorial, clusters: HCPCResult | bool, ncp: int | None, seed: int
) -> tuple[list[Html], Factorial | HCPCResult]:
    """The sections, and the last result that they show, whose code repeats them all."""
    elements = Elements(res)
    if ncp is not None and ncp > elements.kept:
        raise ValueError(
            f"ncp={ncp:,} is more than the {elements.kept} that the result kept. Ask for fewer, "
            "or fit with a larger ncp."
        )
    found, outliers = dimension(elements, seed), findings.outliers(elements)
    rotated = res.dim if isinstance(res, Rotated) and found.count else 0
    count = ncp or min(max(min(found.count, MOST_AXES), rotated), elements.kept)
    firm = max(found.firm, rotated)  # rotated axes get their one warning with the eigenvalues
    axes = findings.axes(elements, count)
    tree = clusters if isinstance(clusters, HCPCResult) else None
    if clusters is True and found.count and not too_large_to_cluster(elements):
        tree = find_clusters(elements)

    brief = [_data_in_brief(say, elements), _verdict_in_brief(say, found)]
    brief += [in_brief(say, elements, axis) for axis in axes]
    if outliers:
        names = say.listed([name(one.label) for one in outliers[:3]], len(outliers[3:]), "column")
        brief.append(say(f"brief.outlying_{elements.rows.kind}", n=len(outliers), names=names))
    if tree is not None and count:
        brief.append(clusters_in_brief(say, tree))
    sections = [
        brief_section(say, brief),
        *_number_of_axes(say, elements, found, count, ncp, rotated),
    ]
    sections += _outliers(say, elements, outliers)
    if count:
        sections += plane_sections(say, elements, axes, firm if found.tested else count)
    if tree is not None:
        sections += cluster_sections(say, elements, tree, interpreted=count > 0)
    elif clusters and found.count:
        key = "clusters.too_large" if too_large_to_cluster(elements) else "clusters.too_few"
        why = say(key, rows=len(elements.rows.position), n=elements.kept)
        sections += [tag("h2", say("clusters.heading")), paragraph(why)]
    return sections, res if tree is None else tree


def brief_section(say: Language, lines: Sequence[Html]) -> Html:
    """The box that opens a report."""
    items = (tag("li", line) for line in lines if line)
    return tag("section", tag("h2", say("brief.heading")), tag("ul", *items), class_="brief")


def _data_in_brief(say: Language, elements: Elements) -> Html:
    def counted(block: PointSet) -> Html:
        kind = "number" if block.kind == "variable" else block.kind
        size = int(elements.repeats.sum()) if block is elements.rows else len(block.position)
        count = say(f"count.{kind}", n=size)
        eta2 = block.table("eta2")
        factors = len(elements.variables(block) if eta2 is None else eta2)
        if block.kind != "category" or not factors:
            return count
        return say("count.factor", n=factors, categories=count)

    columns = say.listed([counted(block) for block in elements.columns if block.kind != "group"])
    if (last := elements.active[-1]).kind == "group":
        columns = say("count.group", columns=columns, n=len(last.position))
    told = say(f"brief.data_{elements.rows.kind}", rows=counted(elements.rows), columns=columns)
    extra = say.listed(list(map(counted, elements.supplementary)))
    return say("brief.data_sup", data=told, extra=extra) if extra else told


def _verdict_in_brief(say: Language, found: Dimension) -> Html:
    if not found.tested:
        return say("brief.untested")
    if not found.count:
        return tag("strong", say("brief.noise"))
    share = say.percent(found.choice.eig.iloc[: found.count, 1].sum())
    told = say("brief.axes", n=found.count, share=share)
    if not found.tentative:
        return told
    return say("brief.axes_tentative", axes=told, n=found.tentative)


def _stability(say: Language, share: float) -> str:
    return say.percent(100 * share, 1 if round(1000 * share) % 10 else 0)


def _noise_test(say: Language, verdict: Verdict, stand_in: bool) -> Iterator[Html]:
    """How the noise tables were made, and how the table stands among them."""
    analysis, test = verdict.analysis, verdict.test
    kind = {CAResult: "counts", CaGaltResult: "aggregate"}.get(type(analysis), "rows")

    def shown(value: float) -> str:
        return (
            say.percent(value)
            if kind == "rows"
            else say.number(value, 1 if kind == "counts" else 3)
        )

    yield say(f"noise.{kind}", n=len(test.noise))
    if stand_in:
        yield say(f"noise.stand_in_{kind}")
    if test.partial:
        yield say("noise.partial")
    yield say(f"noise.figure_{kind}", value=shown(test.statistic), usual=shown(test.noise.mean()))
    if test.outlier:
        yield say("noise.outlier")
    figures = {
        "p": say.number(test.p_value, 3),
        "level": say.number(100 * test.level, 2).rstrip("0").rstrip(".,"),
    }
    yield say("noise.reached" if test.reached else "noise.unreached", n=test.reached, **figures)
    yield say("noise.passed" if test.passed else "noise.failed", **figures)


def _evidence(say: Language, found: Dimension) -> Iterator[Html]:
    if found.verdict is None:
        yield paragraph(say(f"axes.{found.basis}", n=found.count))
        return
    yield paragraph(*_noise_test(say, found.verdict, found.basis == "stand_in"))
    if found.count:
        yield paragraph(*_later_axes(say, found))


def _later_axes(say: Language, found: Dimension) -> Iterator[Html]:
    if found.basis == "stand_in":
        yield say("axes.stand_in_count", n=found.count)
    elif len(found.stability) < 2:
        yield say("axes.by_mean", n=found.count) if len(found.choice.eig) > 1 else Html()
    else:
        yield say("axes.bootstrap")
        shares = [_stability(say, share) for share in found.stability]
        if found.firm > 1:
            least = min(found.stability[1 : found.firm])
            key = "axes.always" if least == 1 else "axes.firm"
            yield say(key, n=found.firm - 1, k=found.firm, share=_stability(say, least))
        if found.tentative:
            numbers = say.listed(range(found.firm + 1, found.count + 1))
            theirs = say.listed(shares[found.firm : found.count])
            yield say("axes.tentative", n=found.tentative, axes=numbers, shares=theirs)
        if found.count < len(shares):
            weak = found.stability[found.count] < LIKELY
            key = "axes.next_fails" if weak else "axes.next_small"
            yield say(key, k=found.count + 1, share=shares[found.count])


def _number_of_axes(
    say: Language, elements: Elements, found: Dimension, count: int, ncp: int | None, rotated: int
) -> Iterator[Html]:
    yield tag("h2", say("axes.heading"))
    yield from _evidence(say, found)
    notes = [] if found.count else [tag("strong", say("axes.noise")), say("axes.noise_meaning")]
    if ncp is not None:
        notes.append(say("axes.asked", n=ncp))
    elif not count:
        notes.append(say("axes.nothing"))
    elif count < found.count:
        notes.append(say("axes.refit" if count == elements.kept else "axes.first", n=count))
    if rotated:
        notes.append(say("axes.rotated", n=rotated))
    if rotated > found.firm and found.tested:
        notes.append(say("axes.rotated_noise"))
    if isinstance(elements.res, MCAResult) and count:
        notes.append(say("axes.mca"))
    yield paragraph(*notes)
    eig = found.choice.eig.to_numpy()
    drawn = pictures.scree(say, eig[:, 1], found.count, found.firm)
    key = "axes.caption" if found.tentative and found.firm else "axes.caption_plain"
    chart = figure([drawn], say(key if found.count else "axes.caption_noise"))
    own = found.stability if found.basis == "own" else ()
    header = ["axis", "eigenvalue", "inertia", "cumulative", "stability"][: 4 + bool(own)]
    rows = [
        [
            at + 1,
            say.measure(value, eig[0, 0] / 10),
            say.percent(share),
            say.percent(total),
            _stability(say, own[at]) if at < len(own) else "–",
        ][: len(header)]
        for at, (value, share, total) in enumerate(eig[: min(max(found.count + 2, 5), 12)])
    ]
    figures = table(say("axes.table"), [say(f"column.{key}") for key in header], rows)
    yield tag("div", chart, figures, class_="pair")
    others = {rule: found.choice[rule] for rule in RULES if found.count and rule != "bootstrap"}
    if answers := [say(f"rule.{rule}", n=n) for rule, n in others.items() if n is not None]:
        yield paragraph(say("axes.others", rules=say.listed(answers)), class_="note")


def _outliers(
    say: Language, elements: Elements, outliers: Sequence[findings.Outlier]
) -> Iterator[Html]:
    kind = elements.rows.kind
    yield tag("h2", say("outliers.heading"))
    if not outliers:
        yield paragraph(say(f"outliers.no_{kind}"))
        return
    lines = []
    for one in outliers[:10]:
        figures = {"times": say.number(one.times, 1), "share": say.percent(one.contrib)}
        key = "outliers.far" if one.axis is None else "outliers.on_axis"
        lines.append(tag("li", say(key, name=name(one.label), k=one.axis or 0, **figures)))
    if len(outliers) > len(lines):
        lines.append(tag("li", say("outliers.more", n=len(outliers) - len(lines))))
    yield tag("ul", *lines)
    yield paragraph(say(f"outliers.advice_{kind}", n=len(outliers)))
