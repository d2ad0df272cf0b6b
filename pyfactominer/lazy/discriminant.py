"""lda and AFD from the statistics of the groups of a Dask table."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, Self

import numpy as np
import pandas as pd

from pyfactominer.core.groups import GroupStatistics, group_statistics
from pyfactominer.core.moments import ratio
from pyfactominer.core.rows import RowBlock, Rows
from pyfactominer.core.spectrum import triangle
from pyfactominer.core.types import Floats
from pyfactominer.lazy.joint import require_narrow, triangle_of
from pyfactominer.lazy.results import (
    SAMPLE,
    UNFLIPPED,
    Absent,
    Fit,
    OnDask,
    lazily,
    noted,
)
from pyfactominer.lazy.source import (
    ACTIVE,
    DROPPED,
    GROUP,
    ROLE,
    WEIGHT,
    Source,
    columns_of,
    dask_frame,
    read,
    require_numbers,
    unsupported,
    with_column,
    without_dask,
)
from pyfactominer.lazy.survey import Keys, Survey, survey
from pyfactominer.methods.discriminant import afd
from pyfactominer.methods.discriminant import lda as ordinary
from pyfactominer.methods.discriminant.classifier import check_estimator
from pyfactominer.methods.discriminant.lda import LDAResult
from pyfactominer.results.blocks import by_axis
from pyfactominer.results.recipe import Call, Recipe
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.formulas.evaluation import Evaluator, is_quantity
from pyfactominer.tables.formulas.syntax import Node, expand, parse
from pyfactominer.tables.frame import is_dask
from pyfactominer.tables.grouped import FRENCH, MASS, Grouped, Spelling, one_form, read_grouped
from pyfactominer.tables.levels import factor, level_names
from pyfactominer.tables.messages import (
    check_flag,
    check_integer,
    check_option,
    counted,
    too_large,
    warn,
)
from pyfactominer.tables.selectors import is_one_column, select_one
from pyfactominer.tables.weights import Kind, Weights

_FACTORS = ("factor", "as.factor", "ordered", "relevel")
_OF_ALL_ROWS = ("as.numeric", "max", "mean", "median", "min", "poly", "scale", "sd", *_FACTORS)


def _row_by_row(node: Node) -> Node:
    """What decides a variable's value in a row, and can be worked out on that row alone."""
    inner = node
    while inner.kind == "call" and inner.value in _FACTORS and inner.parts:
        if "levels" in inner.marks or (inner.value != "relevel" and inner.marks[1:2] == ("",)):
            _require_own_row(inner.parts, node)
            return inner
        inner = inner.parts[0]
    _require_own_row((inner,), node)
    return inner


def _require_own_row(nodes: tuple[Node, ...], variable: Node) -> None:
    for node in nodes:
        if node.kind == "call" and node.value in _OF_ALL_ROWS:
            raise unsupported(
                f"formula: {node.value}(), in {variable.text[:200]}, depends on other rows, so it",
                "Make this column beforehand.",
            )
        _require_own_row(node.parts, variable)


@dataclass(frozen=True, eq=False)
class _Variables:
    """Those of a formula, the response first."""

    nodes: list[Node]

    def _values(self, frame: pd.DataFrame) -> Iterator[tuple[Node, Any]]:
        evaluator = Evaluator({str(name): frame[name] for name in frame.columns}, {})
        return ((node, evaluator.variable(_row_by_row(node))) for node in self.nodes)

    def keys(self, frame: pd.DataFrame) -> dict[str, Any]:
        return {
            node.text: value
            for node, value in self._values(frame)
            if node is self.nodes[0] or node.value in _FACTORS or not is_quantity(value)
        }

    def with_dropped(self, part: pd.DataFrame) -> pd.DataFrame:
        """The partition, in which the active rows with a gap are dropped."""
        if not len(part):
            return part
        gaps = [np.asarray(pd.isna(value)) for _, value in self._values(columns_of(part))]
        role = part[ROLE].to_numpy().copy()
        role[np.any(gaps, axis=0) & (role == ACTIVE)] = DROPPED
        return with_column(part, ROLE, role)


def _one_key(label: Any, name: Any, frame: pd.DataFrame) -> dict[Any, Any]:
    return {name: frame[label]}


@dataclass(frozen=True, eq=False)
class Grouper:
    """Reads a partition as `grouped` reads the survey's rows. `label` is the groups' column."""

    grouped: Grouped
    label: Any

    def __call__(self, part: pd.DataFrame) -> tuple[Grouped, Floats] | None:
        """The rows to fit and their weights, if it has any."""
        is_active, grouped = part[ROLE].to_numpy() == ACTIVE, self.grouped
        if not is_active.any():
            return None
        part = part if is_active.all() else part[is_active]
        if grouped.design is None:
            table, response = part[grouped.table.columns], part[self.label]
        else:
            table, response = grouped.design.matrix(part), grouped.design.response(part)
        values = factor(response)
        codes = grouped.levels.get_indexer(pd.Index(level_names(values.categories)))[values.codes]
        groups = pd.Categorical.from_codes(codes, dtype=grouped.groups.dtype)
        return replace(grouped, table=table, rows=None, groups=groups), part[WEIGHT].to_numpy()

    def rows(self, part: pd.DataFrame) -> Cloud | None:
        """The same for the core."""
        if (found := self(part)) is None:
            return None
        return found[0].cloud(None if (found[1] == 1).all() else found[1])


def _statistics(grouper: Grouper, part: pd.DataFrame) -> GroupStatistics | None:
    if (cloud := grouper.rows(part)) is None:
        return None
    stats = group_statistics(cloud.rows, full=True)
    if not np.isfinite(stats.within).all():
        cloud.require_complete(grouper.grouped.spelling.x)
    return stats


def _residuals(grouper: Grouper, stats: GroupStatistics, part: pd.DataFrame) -> Floats | None:
    if (cloud := grouper.rows(part)) is None:
        return None
    return triangle_of(replace(block, levels=0) for block in stats.residuals(cloud.rows))


@dataclass(frozen=True)
class _Statistics(GroupStatistics):
    """Their residuals are a few rows with the same cross-product, which take a pass if read."""

    fetch: Callable[[], Floats]

    def residuals(self, rows: Rows) -> Iterator[RowBlock]:
        return Rows.of(self.fetch()).blocks()

    def pooled(self) -> GroupStatistics:
        between = np.sqrt(self.counts)[:, None] * self.gaps(self.counts / self.counts.sum())
        return _Statistics(**vars(super().pooled()), fetch=lambda: triangle(self.fetch(), between))


@dataclass(frozen=True, eq=False)
class Groups:
    """A Dask table after the first pass."""

    source: Source
    survey: Survey
    grouper: Grouper

    def measured(self) -> tuple[Cloud, GroupStatistics]:
        """A cloud with the columns' names and the number of rows, and the statistics: one pass."""
        grouped, found = self.grouper.grouped, self.survey
        names, scale = grouped.table.columns, found.total / found.weight
        require_narrow(len(names))
        stats = self.source.reduced(partial(_statistics, self.grouper), operator.add)
        for name in names[~np.isfinite(stats.within.diagonal())][:1]:
            raise too_large(name)

        @cache
        def fetch() -> Floats:
            rows = self.source.reduced(partial(_residuals, self.grouper, stats), triangle)
            return rows * np.sqrt(scale)

        rows = Rows(found.weighing, codes=[np.empty(0, dtype=np.intp)], sizes=[len(stats.counts)])
        counts, within = stats.counts * scale, stats.within * scale
        scaled = _Statistics(counts, stats.origins, stats.shifts, within, fetch)
        return Cloud(rows, pd.Index([]), names), grouped.without_rounding(scaled)


def read_groups(form: dict[str, Any], subset: Any, row_w: Any, spelling: Spelling) -> Groups:
    """The first pass, from arguments that have been through `one_form`."""
    grouping, formula = form["grouping"], form["formula"]
    argument = spelling.x if formula is None else "data"
    table = dask_frame(form["x"] if formula is None else form["data"], argument)
    label, name = GROUP, getattr(grouping, "name", None)
    keys: Keys
    if formula is None:
        if not is_dask(grouping) and is_one_column(grouping):
            columns = table.columns
            at = select_one(grouping, columns, spelling.grouping, "column", from_r=False)
            label = name = columns[at]
            grouping = None
        keys = partial(_one_key, label, spelling.grouping if name is None else name)
    source = read(table, row_w, (subset, "subset"), ACTIVE, (grouping, spelling.grouping))
    if formula is not None:
        terms = expand(*parse(formula), list(map(str, source.empty.columns)))
        variables = _Variables(list(terms.variables))
        for node in variables.nodes:
            _row_by_row(node)
        source, keys = source.mapped(variables.with_dropped), variables.keys
    else:
        mend = "Correct it, drop it, or use a formula, which codes categories."
        positions = np.flatnonzero(source.empty.columns != label)
        source = require_numbers(source, positions, argument, mend)
    found = survey(source, keys, np.empty(0, dtype=np.intp), False, argument)
    if dropped := found.count(DROPPED):
        chosen = counted(dropped + found.count(ACTIVE), "row")
        warn(f"Dropped {dropped:,} of {chosen}, for a missing or undefined value.")
    skeleton = found.skeleton()
    frame, fitted = columns_of(skeleton), skeleton[ROLE].to_numpy() == ACTIVE
    if formula is None:
        x, response = frame.drop(columns=[label]), frame[label].rename(name)
        grouped = read_grouped(x, response, None, None, fitted, spelling)
    else:
        grouped = read_grouped(None, None, formula, frame, fitted, spelling)
    grouped.require_weighed(skeleton[WEIGHT].to_numpy()[fitted])
    return Groups(source, found, Grouper(grouped, label))


def _placed(grouper: Grouper, unit: float, figures: Any, part: pd.DataFrame) -> Any:
    """`figures` with the rows of `part`, if any, as its fitted ones. `unit` scales weights."""
    if (found := grouper(part)) is None:
        return None
    grouped, weights = found
    if isinstance(figures, LDAResult):
        return replace(figures, _grouped=grouped)
    scores = afd.fitted_scores(grouped, np.asarray(figures.mean), figures.u.to_numpy())
    return replace(figures, _grouped=grouped, scores=scores, _row_w=weights * unit)


def _fitted_prediction(on: Any, arguments: Any, options: Any, part: pd.DataFrame) -> Any:
    result = on(part)
    return None if result is None else result.predict(None, *arguments, **options)


class DiscriminantOnDask(OnDask):
    """Predictions that stay lazy, and pictures of a sample."""

    def _without_examples(self) -> Self:
        return replace(self, _grouped=Absent())  # type: ignore[call-arg]

    def predict(self, newdata: Any = None, *arguments: Any, **options: Any) -> Any:
        """The ordinary `predict`. The fitted rows, or those of a Dask table, give lazy tables."""
        if newdata is not None:
            return self._predicted(newdata, *arguments, **options)
        fit = self._fit
        work = partial(_fitted_prediction, fit.on, arguments, options)
        return lazily(fit.source.table, work, work(fit.survey.rows))

    def plot(self, *arguments: Any, sample: int = SAMPLE, seed: int = 0, **options: Any) -> Any:
        """The ordinary pictures, with their options, of a stated sample of the rows."""
        drawn = self.sample(check_integer("sample", sample), seed)
        return noted(drawn.plot(*arguments, **options), self._fit.note(sample, seed))


class DaskLDAResult(DiscriminantOnDask, LDAResult):
    """The result of `lda` on a Dask table."""

    rowwise = ()

    @property
    def cor(self) -> pd.DataFrame:
        """The correlation of each column with each axis, over the fitted rows."""
        fit: Any = self._fit
        total, axes = fit.total, self.scaling.to_numpy()
        products = total @ axes
        lengths = np.sqrt(np.outer(total.diagonal(), np.sum(axes * products, axis=0)))
        return by_axis(np.clip(ratio(products, lengths), -1, 1), self.scaling.index, "LD")


class DaskAFDResult(DiscriminantOnDask, afd.AFDResult):
    """The result of `AFD` on a Dask table."""

    rowwise = ("scores",)

    def plot(self, axes: Any = None, choix: str = "ind", **options: Any) -> Any:  # type: ignore[override]
        """The ordinary pictures. That of the rows draws `sample` of them, chosen by `seed`."""
        if check_option("choix", choix, ("ind", "var")) == "var":
            return self._fit.figures.plot(axes, choix, **options)
        self._fit.survey.require_kind()
        return super().plot(axes, choix, **options)

    def _facts(self) -> dict[str, str]:
        count = self._fit.survey.count(ACTIVE)
        return self._fit.figures._facts() | {"individuals": f"{count:,}, on Dask"}


@dataclass(frozen=True, eq=False, kw_only=True)
class _Fit(Fit):
    """With the sums of products of deviations from the general mean."""

    total: Floats


def _recipe(call: Call, grouper: Grouper, kind: Kind, rows: pd.DataFrame) -> Recipe:
    """What repeats the fit on `rows`, which are the fitted ones."""
    table, (x, grouping) = columns_of(rows), grouper.grouped.spelling
    read = {"data": table, "subset": None, "row_w": Weights(rows[WEIGHT].to_numpy(), kind)}
    if grouper.grouped.design is None:
        read[x] = table.drop(columns=[grouper.label])
        read[grouping] = table[grouper.label].rename(grouper.grouped.name)
    else:
        read["data"] = grouper.grouped.design.needed(table)
    return call.recipe(**read)


def _fit(groups: Groups, stats: GroupStatistics, figures: Any, call: Call) -> Fit:
    found, total = groups.survey, stats.pooled().within
    place = partial(_placed, groups.grouper, found.total / found.weight)
    recipe = partial(_recipe, call, groups.grouper, found.kind)
    return _Fit(groups.source, groups.survey, figures, place, recipe, (ACTIVE,), total=total)


def lda_on_dask(**given: Any) -> DaskLDAResult:
    """Two passes, and a third for collinear columns."""
    form = one_form(given["x"], given["grouping"], given["formula"], given["data"])
    if check_flag("CV", given["CV"]):
        raise unsupported("CV=True", "Fit a subset, and predict the other rows.")
    method, freedom = check_estimator(given["method"], given["nu"], False)
    if freedom is not None:
        raise unsupported("method='t'", "Use 'moment' or 'mle'.")
    ordinary.check_tolerance(given["tol"])
    groups = read_groups(form, given["subset"], None, MASS)
    grouped = groups.grouper.grouped
    prior = None if given["prior"] is None else grouped.prior(given["prior"])
    cloud, stats = groups.measured()
    prior = stats.counts / cloud.rows.count if prior is None else prior
    options, call = (method, None, given["tol"]), without_dask(Call(ordinary.lda, given | form))
    figures = ordinary.fitted(grouped, cloud, stats, prior, options, call.text, UNFLIPPED)
    return DaskLDAResult.of(_fit(groups, stats, figures, call))


def AFD_on_dask(**given: Any) -> DaskAFDResult:
    """Three passes."""
    form = one_form(given["X"], given["groups"], given["formula"], given["data"], FRENCH)
    groups = read_groups(form, None, given["row_w"], FRENCH)
    call = without_dask(Call(afd.AFD, given | form | {"X": form["x"], "groups": form["grouping"]}))
    cloud, stats = groups.measured()
    figures = afd.fitted_afd(groups.grouper.grouped, cloud, stats, call.text, UNFLIPPED)
    return DaskAFDResult.of(_fit(groups, stats, figures, call))
