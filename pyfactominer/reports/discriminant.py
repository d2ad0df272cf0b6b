"""The report of `lda`, `qda`, `AFD` or `discrimin`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.methods.describe.catdes import catdes
from pyfactominer.reports import pictures
from pyfactominer.reports.clusters import MOST_PORTRAITS, portrait
from pyfactominer.reports.dimension import MOST_AXES
from pyfactominer.reports.factorial import summary
from pyfactominer.reports.findings import End, ends
from pyfactominer.reports.language import Language, name
from pyfactominer.reports.page import Html, figure, paragraph, table, tag
from pyfactominer.reports.planes import planes, sides
from pyfactominer.reports.portraits import traits
from pyfactominer.reports.separation import RULE_P, Separation, fitted_table, separation

LEAST_R = 0.3
_LEAST_SHIFT = 0.25  # of the furthest centre's


def discriminant_sections(say: Language, fit: Any, ncp: int | None) -> Iterator[Html]:
    """Whether the groups differ, on which axes and variables, and how well rows are classed."""
    found = separation(fit)
    kept = found.scores.shape[1]
    if ncp is not None and ncp > kept:
        raise ValueError(f"ncp={ncp:,} is more than the {kept} that the result has. Ask for fewer.")
    count = ncp or min(found.count, MOST_AXES, kept)
    yield summary(say, list(_brief(say, found)))
    yield from _test(say, found, ncp)
    for plane, described in planes(count, kept) if count else ():
        yield from _plane(say, found, plane, described)
    if count:
        yield paragraph(say("parting.key"), class_="note")
    if found.fitted is not None:
        if found.differ or count:
            yield from _portraits(say, fit, found)
        yield from _rule(say, found)


def _brief(say: Language, found: Separation) -> Iterator[Html]:
    sizes = found.members
    shown = [say.figured(level, say.number(size, 0)) for level, size in sizes.head(8).items()]
    yield say(
        "parting.data",
        rows=say("count.individual", n=int(sizes.sum())),
        columns=say("count.variable", n=len(found.cor) or found.columns),
        n=len(sizes),
        names=say.listed(shown, len(sizes) - len(shown), "group"),
    )
    if np.isnan(found.p_values[0]):
        yield tag("strong", say("parting.brief_untestable"))
    elif not found.differ:
        yield tag("strong", say("parting.brief_noise"))
    elif found.count:
        yield say("parting.brief", n=found.count, share=say.percent(100 * found.power[0]))
    else:
        yield say("parting.spreads")
    if found.left_out is not None and found.differ:
        error, baseline = (say.percent(100 * x) for x in (found.left_out.error, found.baseline))
        yield say("parting.brief_error", error=error, baseline=baseline)


def _test(say: Language, found: Separation, ncp: int | None) -> Iterator[Html]:
    yield tag("h2", say("parting.heading"))
    asked, p = say("axes.asked", n=ncp) if ncp else "", found.p_values[0]
    if np.isnan(p):
        yield paragraph(say("parting.untestable"), asked or say("axes.nothing"))
        return
    if found.count:
        told = [say("parting.differ", p=say.p_value(p)), say("parting.count", n=found.count)]
    else:
        told = [say("parting.alike", p=say.p_value(p))]
        if found.differ:
            told.append(say("parting.spreads"))
        else:
            told += [tag("strong", say("axes.noise")), Html() if ncp else say("axes.nothing")]
    linear = say("parting.quadratic") if found.quadratic and (found.count or ncp) else ""
    yield paragraph(*told, linear, asked)
    rows = [
        [at + 1, say.number(power, 3), say.p_value(p)]
        for at, (power, p) in enumerate(zip(found.power[:12], found.p_values, strict=False))
    ]
    header = [say(f"column.{key}") for key in ("axis", "power", "wilks")]
    yield table(say("parting.table"), header, rows)


def _listed(say: Language, end: End, kind: str) -> Html:
    key = "figures.r" if kind == "variable" else "figures.bare"
    named = [say.figured(one.label, say(key, r=say.number(one.position))) for one in end.named]
    return say.listed(named, end.more, kind)


def axis_ends(found: Separation, axis: int) -> dict[str, tuple[End, End]]:
    """The groups and the variables at the positive and the negative end of an axis, from 0."""
    centres = pd.DataFrame({"position": found.centres.iloc[:, axis]})
    r, shift = pd.DataFrame({"position": found.cor.iloc[:, axis]}), centres["position"].abs()
    furthest = shift.groupby(centres["position"] > 0).transform("max")
    apart = (shift >= _LEAST_SHIFT * shift.max()) | (shift == furthest)
    return {
        "group": ends(centres[apart], "position"),
        "variable": ends(r[r["position"].abs() >= LEAST_R], "position"),
    }


def _plane(
    say: Language, found: Separation, plane: tuple[int, ...], described: tuple[int, ...]
) -> Iterator[Html]:
    marks, columns = {at: axis_ends(found, at) for at in described}, list(plane)
    titles = [say.plain("picture.power", k=at + 1, r=say.number(found.power[at])) for at in plane]
    scores, title = found.scores.iloc[:, columns], say.plain("picture.group")
    drawn = [
        pictures.group_map(say, title, scores, found.groups.array, found.weights.counts, titles)
    ]
    if len(plane) == 1:
        yield tag("h2", say("parting.single"))
        title, below = say.plain("picture.variable"), say.plain("picture.correlation")
        drawn.append(pictures.bars(say, title, found.cor.iloc[:, 0], below))
    else:
        yield tag("h2", say("parting.plane", a=plane[0] + 1, b=plane[1] + 1))
        named = [x for one in marks.values() for end in one["variable"] for x in end.labels]
        drawn.append(pictures.correlation_map(say, found.cor.iloc[:, columns], named, titles))
    yield figure(drawn, say("picture.ellipses") if len(plane) > 1 else "")
    for at, both in marks.items():
        where, (positive, negative) = sides(say, at != plane[0]), both["group"]
        yield tag("h3", say("parting.axis", k=at + 1, r=say.number(found.power[at])))
        told = [say("plane.tentative")] if at >= found.count else []
        lists = _listed(say, positive, "group"), _listed(say, negative, "group")
        told.append(say("parting.groups", positive=lists[0], negative=lists[1], **where))
        plus, minus = (_listed(say, end, "variable") for end in both["variable"])
        if plus and minus:
            told.append(say("active.variable_both", positive=plus, negative=minus, **where))
        elif plus or minus:
            side = where["plus" if plus else "minus"]
            told.append(say("active.variable_one", names=plus or minus, side=side, **where))
        else:
            told.append(say("parting.no_variable"))
        yield paragraph(*told)
    if max(plane) > max(described):
        yield paragraph(say("plane.support"))


def _portraits(say: Language, fit: Any, found: Separation) -> Iterator[Html]:
    data = fitted_table(fit)
    label = "group" + "_" * max(len(str(column)) for column in data.columns)  # no column's name
    described = catdes(data.assign(**{label: found.groups.array}), label, row_w=found.weights)
    yield tag("h2", say("parting.portraits"))
    sizes = found.members
    for level, size in sizes.head(MOST_PORTRAITS).items():
        members = say("count.individual", n=int(size))
        heading = tag("h3", say("parting.group", name=name(level), members=members))
        yield tag("section", heading, portrait(say, traits(described, str(level))), class_="whole")
    if len(sizes) > MOST_PORTRAITS:
        yield paragraph(say("parting.first", n=MOST_PORTRAITS))
    yield paragraph(say("trait.key"), class_="note")


def _rule(say: Language, found: Separation) -> Iterator[Html]:
    assert found.fitted is not None
    shown = found.left_out or found.fitted
    present = shown.errors.dropna().index
    yield tag("h2", say("classing.heading"))
    told = [say("classing.fitted", error=say.percent(100 * found.fitted.error))]
    if found.left_out is None:
        told.append(say("classing.no_left_out"))
    else:
        told.append(say("classing.left_out", error=say.percent(100 * shown.error)))
    told.append(say("classing.baseline", error=say.percent(100 * found.baseline)))
    counts = shown.table.loc[present, present].to_numpy(dtype=float)
    wrong = counts - np.diag(counts.diagonal())
    if found.left_out is not None and not found.rule_p < RULE_P:
        told.append(say("classing.guessing", p=say.p_value(found.rule_p)))
    elif found.differ and wrong.any():
        true, predicted = divmod(int(wrong.argmax()), len(counts))
        names = {"true": name(present[true]), "to": name(present[predicted])}
        share = say.percent(100 * wrong.max() / counts[true].sum())
        told.append(say("classing.commonest", share=share, **names))
    yield paragraph(*told)
    if len(counts) <= MOST_PORTRAITS:
        decimals = 0 if (counts == counts.round()).all() else 1
        rows = [
            [name(level), *(say.number(x, decimals) for x in line), say.percent(100 * error)]
            for (level, error), line in zip(shown.errors[present].items(), counts, strict=True)
        ]
        header = [say("column.true"), *map(name, present), say("column.error")]
        yield table(say("classing.table" if found.left_out else "classing.own"), header, rows)
