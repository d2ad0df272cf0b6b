"""What `lda` returns, and what its `predict` returns."""

from typing import Any, Self

import numpy as np
import pandas as pd

from pyfactominer.core import posterior
from pyfactominer.core.axes import Metric
from pyfactominer.core.projection import project
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats
from pyfactominer.plots.scores import plot_scores
from pyfactominer.tables.blocks import NamedList, by_axis
from pyfactominer.tables.grouped import Grouped
from pyfactominer.tables.messages import counted, listed, one_of, warn, whole
from pyfactominer.tables.record import Record, field
from pyfactominer.tables.selectors import axis_positions
from pyfactominer.text.numbers import rounded
from pyfactominer.text.overview import overview_text
from pyfactominer.text.printout import Printout, Section
from pyfactominer.text.tables import matrix_table, vector_table

_RULES = {
    "plug-in": posterior.plug_in,
    "predictive": posterior.predictive,
    "debiased": posterior.debiased,
}


class XLevels(NamedList[tuple[str, ...]]):
    """The levels of each factor on the right side of a formula."""


class LDAPrediction(Record):
    """For each row, its likeliest group, the probability of every group, and its scores."""

    class_: "pd.Series[Any]"
    posterior: pd.DataFrame
    x: pd.DataFrame = field(signed=True)


class LDACrossValidation(Record):
    """Each row's likeliest group and probabilities, from a fit to all the other rows."""

    class_: "pd.Series[Any]"
    posterior: pd.DataFrame
    terms: str | None = None
    call: str = field(kw_only=True)
    xlevels: XLevels | None = None
    na_action: "pd.Series[int] | None" = None


class LDAResult(Record):
    """The result of `lda`, with R's fields. `print` it for R's text.

    `scaling` turns centred rows into scores of variance 1 within groups, and `svd` is the ratio
    of the standard deviations between and within groups on each axis. `lev` includes any level
    without rows. For a formula, `terms` is its text multiplied out, and `na_action` holds the
    positions, from 1, of the rows that it dropped.
    """

    prior: "pd.Series[float]"
    counts: "pd.Series[int]"
    means: pd.DataFrame
    scaling: pd.DataFrame = field(signed=True)
    lev: tuple[str, ...] = field()
    svd: "pd.Series[float]" = field()
    N: int = field()
    call: str = field()
    terms: str | None = None
    xlevels: XLevels | None = None
    na_action: "pd.Series[int] | None" = None
    _grouped: Grouped = field(kw_only=True)

    def coef(self) -> pd.DataFrame:
        """R's `coef`: the same table as `scaling`."""
        return self.scaling

    def flip(self, *axes: Any) -> Self:
        """The same fit with these axes, numbered from 1, reversed in `scaling` and in scores."""
        result = self
        for group in axes:
            for position in axis_positions(group, len(self.svd), "flip"):
                result = result._reversed(position)
        return result

    def predict(
        self,
        newdata: Any = None,
        prior: Any = None,
        dimen: int | None = None,
        method: str = "plug-in",
    ) -> LDAPrediction:
        """Classify new rows, or else the fitted ones, as MASS's `predict.lda`.

        Parameters
        ----------
        newdata
            Columns and levels are matched by name. A row with a gap gets missing values.
        prior
            In place of the fit's. Scores are centred on the group means weighted by it.
        dimen
            How many axes to use and to return. "predictive" always classifies on all of them.
        method
            "plug-in" takes the estimates as true, "debiased" corrects their logarithms, and
            "predictive" integrates them out.
        """
        method, grouped = one_of("method", method, tuple(_RULES)), self._grouped
        shown = slice(None if dimen is None else whole("dimen", dimen))
        used = slice(None) if method == "predictive" else shown
        shares: Floats = np.asarray(self.prior) if prior is None else grouped.prior(prior)
        cloud = grouped.new_cloud(newdata)
        means, counts = self.means.to_numpy(), np.asarray(self.counts, dtype=np.float64)
        scores, centres = (self._placed(rows, shares) for rows in (cloud.rows, Rows.of(means)))
        if not np.isfinite(scores).all():
            gaps, lost = cloud.gaps() > 0, int(np.isnan(scores[:, 0]).sum())
            warn(f"No class for {counted(lost, 'row')}, with gaps in {listed(cloud.names[gaps])}.")
        found = posterior.posteriors(
            scores[:, used], centres[:, used], counts, means.shape[1], shares, _RULES[method]
        )
        return LDAPrediction(
            class_=grouped.likeliest(found, cloud.index),
            posterior=pd.DataFrame(found, cloud.index.view(), grouped.levels.view(), copy=False),
            x=by_axis(scores[:, shown], cloud.index, "LD"),
        )

    def _placed(self, rows: Rows, prior: Floats) -> Floats:
        centre = np.average(self.means.to_numpy(), axis=0, weights=prior)
        metric = Metric(centre, np.ones_like(centre), np.ones_like(centre))
        with np.errstate(invalid="ignore", over="ignore"):
            return project(rows, metric, self.scaling.to_numpy()).coord

    def plot(self, axes: Any = None, dimen: int | None = None, **options: Any) -> Any:
        """Draw the fitted rows by group, and return the Axes, or an array of them.

        One axis gives histograms, two a map, and more a map for each pair. The options are
        those of `pyfactominer.plots.scores.plot_scores`.
        """
        grouped, design = self._grouped, self._grouped.design
        name = None if design is None else design.terms.variables[0].text
        groups = pd.Series(grouped.fitted_groups(), name=name)
        return plot_scores(self.predict().x, groups, self._trace(), axes, dimen, **options)

    def _trace(self) -> "pd.Series[float]":
        return self.svd**2 / (self.svd**2).sum()

    def summary(self) -> Printout:
        """What R prints for the fit."""
        sections = [
            Section("Call:", self.call),
            Section("\nPrior probabilities of groups:", vector_table(self.prior)),
            Section("\nGroup means:", matrix_table(self.means)),
            Section("\nCoefficients of linear discriminants:", matrix_table(self.scaling)),
        ]
        if len(self.svd) > 1:
            trace = pd.Series(rounded(self._trace(), 4), self.svd.index)
            sections.append(Section("\nProportion of trace:", vector_table(trace)))
        return Printout(sections)

    def __str__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def __repr__(self) -> str:
        names = {"groups": self.means.index, "variables": self.means.columns}
        shares = ", ".join(f"{share:.2%}" for share in self._trace().iloc[:5])
        facts = {
            "individuals": f"{self.N:,}",
            **{kind: f"{len(labels):,}: {listed(labels, 4)}" for kind, labels in names.items()},
            "axes": f"{len(self.svd):,}: {shares}{'...' * (len(self.svd) > 5)}",
            "fields": ", ".join(name.replace(".", "_") for name in self),
        }
        return overview_text("Linear discriminant analysis", facts)
