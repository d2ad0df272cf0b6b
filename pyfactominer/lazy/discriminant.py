"""lda and AFD from the statistics of the groups of a Dask table."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from pyfactominer.core.groups import GroupStatistics
from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats
from pyfactominer.lazy.groups import Grouper, Groups, read_groups
from pyfactominer.lazy.results import (
    SAMPLE,
    UNFLIPPED,
    Absent,
    Fit,
    OnDask,
    lazily,
    noted,
)
from pyfactominer.lazy.source import ACTIVE, WEIGHT, call_of, columns_of, unsupported
from pyfactominer.methods.discriminant import afd
from pyfactominer.methods.discriminant import lda as ordinary
from pyfactominer.methods.discriminant.classifier import check_estimator
from pyfactominer.methods.discriminant.lda import LDAResult
from pyfactominer.results.blocks import by_axis
from pyfactominer.results.recipe import Call, Recipe
from pyfactominer.tables.grouped import FRENCH, MASS, one_form
from pyfactominer.tables.messages import check_flag, check_integer, check_option
from pyfactominer.tables.weights import Kind, Weights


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


def lda(**given: Any) -> DaskLDAResult:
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
    options, call = (method, None, given["tol"]), call_of(ordinary.lda, given | form)
    figures = ordinary.fitted(grouped, cloud, stats, prior, options, call.text, UNFLIPPED)
    return DaskLDAResult.of(_fit(groups, stats, figures, call))


def AFD(**given: Any) -> DaskAFDResult:
    """Three passes."""
    form = one_form(given["X"], given["groups"], given["formula"], given["data"], FRENCH)
    groups = read_groups(form, None, given["row_w"], FRENCH)
    call = call_of(afd.AFD, given | form | {"X": form["x"], "groups": form["grouping"]})
    cloud, stats = groups.measured()
    figures = afd.fitted_afd(groups.grouper.grouped, cloud, stats, call.text, UNFLIPPED)
    return DaskAFDResult.of(_fit(groups, stats, figures, call))
