"""The results of PCA, MCA and FAMD on Dask."""

from dataclasses import dataclass, replace
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import Axes
from pyfactominer.core.moments import Moments
from pyfactominer.lazy.joint import Joint
from pyfactominer.lazy.results import SAMPLE, Fit, OnDask, in_memory, noted, recast, with_fields
from pyfactominer.lazy.scores import Scores
from pyfactominer.lazy.source import ACTIVE, ASIDE, ROLE, unsupported
from pyfactominer.lazy.survey import HEAD, stacked
from pyfactominer.methods.describe.condes import Condes, describe_links, labelled_factors
from pyfactominer.methods.engine.factorial import PlaneView
from pyfactominer.methods.famd import FAMDResult
from pyfactominer.methods.mca import MCACall, MCAResult
from pyfactominer.methods.pca import PCAResult
from pyfactominer.plots.engine.request import kinds
from pyfactominer.results.printout import Printout
from pyfactominer.results.record import computed
from pyfactominer.tables.levels import held_by
from pyfactominer.tables.messages import by_name, check_integer, check_option
from pyfactominer.tables.selectors import axis_positions

_BLOCKS = ("ind", "ind_sup", "svd.U", "call.X", "call.row_w")
_COLUMNS = ("call.row_w_init", "call.quanti_sup", "call.quali_sup.quali_sup")
_KINDS = ("ind", "ind.sup", "var", "quali", "quali.sup", "quanti", "quanti.sup")


@dataclass(frozen=True, eq=False, kw_only=True)
class FactorialFit(Fit):
    """With the moments of the table, and its `active` columns among them."""

    joint: Joint
    active: Any


class FactorialOnDask(OnDask):
    """Summaries, maps and descriptions that hold few rows, if any."""

    def _without_examples(self) -> Self:
        return with_fields(self, {"call.ind_sup": None})

    def _scores(self) -> NoReturn:
        raise in_memory("This step")

    _weights = active_table = _metric = _scores

    def _facts(self) -> dict[str, str]:
        facts, survey = self._fit.figures._facts(), self._fit.survey
        counts = {"individuals": survey.count(ACTIVE), "ind_sup": survey.count(ASIDE)}
        return facts | {kind: f"{count:,}, on Dask" for kind, count in counts.items() if count}

    def predict(self, newdata: Any) -> Any:
        """Place new rows on the axes. Those of a Dask table give lazy tables."""
        return self._predicted(newdata)

    def plane(self, first: int = 1, second: int = 2) -> PlaneView:
        """The `cos2` and `contrib` on a plane, of all but the individuals."""
        figures = self._fit.figures
        figures.plane(first, second)
        positions = [first - 1, second - 1]
        columns = replace(figures, ind=None, ind_sup=None)
        return PlaneView(columns, positions, figures.eig.to_numpy()[positions, 0])

    def summary(self, *arguments: Any, **options: Any) -> Printout:
        """The ordinary summary, with its options. Up to ten individuals, it reads no row."""
        fit = self._fit
        given = by_name(fit.figures.summary, arguments, options)
        argument = "nbelements" if given["nbind"] is None else "nbind"
        most = check_integer(argument, given[argument], least=0)
        if most < HEAD:
            return fit.figures.summary(**given)
        rows = fit.chosen(lambda count: np.arange(min(most + 1, count)))
        full = [role for role in fit.roles if fit.survey.count(role) > most]
        others = fit.survey.rows[fit.survey.rows[ROLE].isin(full).to_numpy()]  # the longest label
        return fit.on(stacked(rows, others)).summary(**given)

    def plot(self, *arguments: Any, sample: int = SAMPLE, seed: int = 0, **options: Any) -> Any:
        """The ordinary pictures, with their options. Maps of individuals draw a stated sample.

        sample, seed: the most active rows to draw, as many supplementary ones, and which.
        """
        fit = self._fit
        given = by_name(fit.figures.plot, arguments, options)
        choix = check_option("choix", given["choix"], (*_KINDS, "varcor", "biplot", "scree"))
        if choix not in ("ind", "biplot"):
            return fit.figures.plot(**given)
        note = fit.note(check_integer("sample", sample), seed)
        if note and given.get("ellipse") not in (None, False, "norm", "convex"):
            raise unsupported(
                "A confidence ellipse",
                "A sample would make it too wide. Give ellipse='norm' or ellipse='convex'.",
            )
        if {"ind", "ind.sup"} <= kinds("invisible", given["invisible"], _KINDS):
            note = note * bool(given.get("ellipse"))
        drawn = fit.on(fit.sample(sample, seed))
        # Rows past the drawn ones aren't shown, and give the levels that the sample lacks a colour.
        table = pd.concat([drawn.call.X, fit.figures.call.X]) if note else drawn.call.X
        return noted(replace(drawn, call=replace(drawn.call, X=table)).plot(**given), note)

    def _dimdesc(self, axes: Any, proba: float) -> dict[str, Condes]:
        fit: Any = self._fit
        joint, figures = fit.joint, fit.figures
        fit.survey.require_kind()
        vectors = figures.svd.V
        chosen = slice(3) if axes is None else axis_positions(axes, vectors.shape[1])
        values, vectors = figures.svd.vs.iloc[: vectors.shape[1]], vectors.iloc[:, chosen]
        found = Axes(figures._metric(), values.to_numpy()[chosen], vectors.to_numpy())
        scores, names = Scores(joint, fit.active, found), joint.coder.names
        weighing = np.flatnonzero(joint.rows.weights)
        table = fit.on(fit.survey.skeleton()).call.X
        factors = {name: held_by(each, weighing) for name, each in labelled_factors(table).items()}
        numbers = scores.correlations(names) if len(names) else None
        levels = scores.levels(factors) if factors else None
        each = describe_links(vectors.shape[1], numbers, names, levels, factors, proba)
        return dict(zip(vectors.columns, each, strict=True))


class DaskPCAResult(FactorialOnDask, PCAResult):
    """The result of `PCA` on a Dask table."""

    rowwise = (*_BLOCKS, *_COLUMNS)

    def _moments(self, full: bool) -> Moments:
        fit: Any = self._fit
        return fit.joint.moments(fit.active)


class DaskFAMDResult(FactorialOnDask, FAMDResult):
    """The result of `FAMD` on a Dask table."""

    rowwise = (*_BLOCKS, *_COLUMNS)


class DaskMCACall(MCACall):
    """What went into an MCA on Dask. `X` and the weights are lazy, and there is no `Xtot`."""

    @computed(present=lambda _: False)
    def Xtot(self) -> pd.DataFrame:
        """None: the disjunctive table is never built."""
        raise in_memory("Xtot")


class DaskMCAResult(FactorialOnDask, MCAResult):
    """The result of `MCA` on a Dask table."""

    rowwise = (*_BLOCKS, "call.marge_row")

    def _without_examples(self) -> Self:
        return replace(self, call=recast(self.call, DaskMCACall, ind_sup=None, row_sup=None))

    def corrected_rates(self) -> pd.DataFrame:
        """Benzécri's corrected eigenvalues, with his and Greenacre's percentages of inertia."""
        return self._fit.figures.corrected_rates()


ON_DASK: dict[type, type[FactorialOnDask]] = {
    PCAResult: DaskPCAResult,
    MCAResult: DaskMCAResult,
    FAMDResult: DaskFAMDResult,
}
