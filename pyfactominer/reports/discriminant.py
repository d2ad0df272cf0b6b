"""The report of `lda`, `qda`, `AFD` or `discrimin`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.core.association import agreement_p, wilks_p
from pyfactominer.core.factorial.noise import LEVEL
from pyfactominer.core.factorial.resampling import count_leading
from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats
from pyfactominer.methods.choose_ncp import repeats_of
from pyfactominer.methods.describe.catdes import catdes
from pyfactominer.methods.discriminant.afd import AFD, AFDResult
from pyfactominer.methods.discriminant.confusion import Confusion, confusion
from pyfactominer.methods.discriminant.discrimin import DiscriminResult
from pyfactominer.methods.discriminant.lda import LDAResult
from pyfactominer.methods.discriminant.qda import QDAResult
from pyfactominer.reports import pictures
from pyfactominer.reports.clusters import MOST_PORTRAITS, portrait, traits
from pyfactominer.reports.dimension import MOST_AXES
from pyfactominer.reports.factorial import brief_section
from pyfactominer.reports.findings import End, ends
from pyfactominer.reports.page import Html, Language, figure, name, paragraph, table, tag
from pyfactominer.reports.planes import planes, sides
from pyfactominer.tables.weights import Weights

_Classifying: TypeAlias = LDAResult | QDAResult | AFDResult  # a fit that can class rows
Discriminant: TypeAlias = _Classifying | DiscriminResult
_RULE_P = 0.001  # stricter than LEVEL: rows left out in turn vary more than independent guesses
_LEAST_R = 0.3
_LEAST_SHIFT = 0.25  # of the furthest centre's


@dataclass(frozen=True, eq=False)
class Separation:
    """The four discriminant results, in one shape.

    scores, cor, power: those of the axes. A qda has none, and takes those of an AFD for its map.
    p_values: for each axis, Wilks's test that the groups differ neither on it nor on a later one.
        NaN where the rows are too few.
    fitted, left_out: how the rule classes its own rows, and each one when it is left out.
        None where there is no rule, or no sense in the figures.
    """

    groups: "pd.Series[Any]"
    weights: Weights
    columns: int
    scores: pd.DataFrame
    cor: pd.DataFrame
    power: Floats
    p_values: Floats
    fitted: Confusion | None
    left_out: Confusion | None
    quadratic: bool

    @property
    def sizes(self) -> "pd.Series[float]":
        """The weight of each group."""
        return pd.Series(self.weights.counts).groupby(self.groups.array, observed=True).sum()

    @property
    def members(self) -> "pd.Series[int]":
        """How many individuals each group has, where a count is so many individuals."""
        repeats = repeats_of(self.weights)[0]
        return pd.Series(repeats).groupby(self.groups.array, observed=True).sum()

    @property
    def centres(self) -> pd.DataFrame:
        """The mean of each group on each axis."""
        weighted = self.scores.mul(self.weights.counts, axis=0)
        return weighted.groupby(self.groups.array, observed=True).sum().div(self.sizes, axis=0)

    @property
    def baseline(self) -> float:
        """The error of putting every row in the largest group."""
        return float(1 - self.sizes.max() / self.sizes.sum())

    @property
    def rule_p(self) -> float:
        """The chance of agreeing so well with the groups, for a rule that guesses."""
        return np.nan if self.left_out is None else agreement_p(self.left_out.table.to_numpy())

    @property
    def count(self) -> int:
        """How many axes part the groups more than chance would."""
        return count_leading(self.p_values < LEVEL)

    @property
    def differ(self) -> bool:
        """Whether there is anything to interpret. Groups may differ by their spreads alone."""
        return bool(self.count or (self.quadratic and self.rule_p < _RULE_P))


def separation(fit: Discriminant) -> Separation:
    """Read the result of `lda`, `qda`, `AFD` or `discrimin`."""
    power: Floats
    fitted = left_out = tested = None
    if isinstance(fit, DiscriminResult):
        groups, columns = fit._groups, len(fit.cp)
        scores, cor, power = fit.li, fit.va, np.asarray(fit.eig)
    else:
        groups, columns = fit._grouped.fitted_series(), fit._grouped.table.shape[1]
        if len(groups) - groups.nunique() >= columns:
            fitted, left_out = confusion(fit), _left_out_confusion(fit)
        if isinstance(fit, LDAResult):
            scores, cor, power = fit.predict().x, fit.cor, np.asarray(fit.power)
            usual = np.allclose(fit.prior, fit.counts / fit.N) and fit.method != "t"
            tested = None if usual else _fit_afd(fit)
        elif afd := fit if isinstance(fit, AFDResult) else _fit_afd(fit):
            scores, cor, power = afd.scores, afd.cor, np.asarray(afd.power)
        else:
            scores, cor, power = pd.DataFrame(index=groups.index), pd.DataFrame(), np.zeros(1)
    weights = Weights(np.ones(len(groups)), "count")
    if isinstance(fit, DiscriminResult | AFDResult):
        weights = fit._weights()
    p_values = wilks_p(
        np.asarray(power if tested is None else tested.power, dtype=np.float64),
        _effective_rows(weights, groups),
        columns,
        groups.nunique(),
    )
    quadratic = isinstance(fit, QDAResult)
    return Separation(
        groups, weights, columns, scores, cor, power, p_values, fitted, left_out, quadratic
    )


def _fitted_table(fit: _Classifying) -> pd.DataFrame:
    """The rows that an `lda`, a `qda` or an `AFD` was fitted on."""
    grouped = fit._grouped
    table: pd.DataFrame = grouped.table
    return table if grouped.rows is None else table.take(grouped.rows)


def _fit_afd(fit: _Classifying) -> AFDResult | None:
    """The AFD of a fit's rows, whose powers don't depend on a prior or an estimator."""
    try:
        return AFD(_fitted_table(fit), fit._grouped.fitted_groups())
    except ValueError:  # the groups have the same means, or the columns are too many
        return None


def _left_out_confusion(fit: _Classifying) -> Confusion | None:
    try:
        return confusion(fit, CV=True)
    except ValueError:  # unequal weights, method="t", or a group that can't spare a row
        return None


def _effective_rows(weights: Weights, groups: "pd.Series[Any]") -> float:
    """How many rows of equal weight would leave as much variance between groups by chance.

    With counts that is their sum. Unequal survey weights make the means less sure.
    """
    (repeats, each), codes = repeats_of(weights), pd.factorize(groups)[0]
    sums, squares = (np.bincount(codes, repeats * each**power) for power in (1, 2))
    by_chance = ratio(squares, sums, 0.0) @ (1 - sums / sums.sum()) / sums.sum()
    return round(float((np.count_nonzero(sums) - 1) / by_chance), 6)


def discriminant_sections(say: Language, fit: Discriminant, ncp: int | None) -> Iterator[Html]:
    """Whether the groups differ, on which axes and variables, and how well rows are classed."""
    found = separation(fit)
    kept = found.scores.shape[1]
    if ncp is not None and ncp > kept:
        raise ValueError(f"ncp={ncp:,} is more than the {kept} that the result has. Ask for fewer.")
    count = ncp or min(found.count, MOST_AXES, kept)
    yield brief_section(say, list(_brief(say, found)))
    yield from _test_section(say, found, ncp)
    for plane, described in planes(count, kept) if count else ():
        yield from _plane_section(say, found, plane, described)
    if count:
        yield paragraph(say("parting.key"), class_="note")
    if found.fitted is not None and isinstance(fit, _Classifying):
        if found.differ or count:
            yield from _portraits_section(say, fit, found)
        yield from _rule_section(say, found)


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


def _test_section(say: Language, found: Separation, ncp: int | None) -> Iterator[Html]:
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


def _plane_section(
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


def axis_ends(found: Separation, axis: int) -> dict[str, tuple[End, End]]:
    """The groups and the variables at the positive and the negative end of an axis, from 0."""
    centres = pd.DataFrame({"position": found.centres.iloc[:, axis]})
    r, shift = pd.DataFrame({"position": found.cor.iloc[:, axis]}), centres["position"].abs()
    furthest = shift.groupby(centres["position"] > 0).transform("max")
    apart = (shift >= _LEAST_SHIFT * shift.max()) | (shift == furthest)
    return {
        "group": ends(centres[apart], "position"),
        "variable": ends(r[r["position"].abs() >= _LEAST_R], "position"),
    }


def _listed(say: Language, end: End, kind: str) -> Html:
    key = "figures.r" if kind == "variable" else "figures.bare"
    named = [say.figured(one.label, say(key, r=say.number(one.position))) for one in end.named]
    return say.listed(named, end.more, kind)


def _portraits_section(say: Language, fit: _Classifying, found: Separation) -> Iterator[Html]:
    data = _fitted_table(fit)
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


def _rule_section(say: Language, found: Separation) -> Iterator[Html]:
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
    if found.left_out is not None and not found.rule_p < _RULE_P:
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
