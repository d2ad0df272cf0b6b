"""What `lda` returns, and what its `predict` returns."""

from typing import Any, Self

import numpy as np
import pandas as pd

from pyfactominer.core.association import correlations
from pyfactominer.core.discriminant import linear
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats
from pyfactominer.methods.classifier import (
    Classifier,
    Prediction,
    XLevels,
    classed,
    scores_of,
    warn_of_unclassed,
)
from pyfactominer.methods.engine.factorial import flipped
from pyfactominer.plots.scores import plot_scores
from pyfactominer.results.blocks import by_axis
from pyfactominer.results.layout import matrix_table, rounded, vector_table
from pyfactominer.results.printout import Section
from pyfactominer.results.record import field
from pyfactominer.tables.messages import check_integer, check_option, checks_names

_RULES = {
    "plug-in": linear.plug_in,
    "predictive": linear.predictive,
    "debiased": linear.debiased,
}


class LDAPrediction(Prediction):
    """For each row, its likeliest group, the probability of every group, and its scores."""

    x: pd.DataFrame = field(signed=True)


class LDAResult(Classifier):
    """The result of `lda`, with R's fields. `print` it for R's text.

    `scaling` turns centred rows into scores of variance 1 within groups, and `svd` is the ratio
    of the standard deviations between and within groups on each axis. `lev` includes any level
    without rows. For a formula, `terms` is its text multiplied out, and `na_action` holds the
    positions, from 1, of the rows that it dropped.
    """

    title = "Linear discriminant analysis"

    scaling: pd.DataFrame = field(signed=True)
    lev: tuple[str, ...] = field()
    svd: "pd.Series[float]" = field()
    N: int = field()
    call: str = field()
    terms: str | None = None
    xlevels: XLevels | None = None
    na_action: "pd.Series[int] | None" = None
    method: str = field(default="moment", in_r=False)
    nu: float | None = field(default=None, in_r=False)
    tol: float = field(default=1e-4, in_r=False)

    def coef(self) -> pd.DataFrame:
        """R's `coef`: the same table as `scaling`."""
        return self.scaling

    def flip(self, *axes: Any) -> Self:
        """The same fit with these axes, numbered from 1, reversed in `scaling` and in scores."""
        return flipped(self, axes, len(self.svd))

    @property
    def power(self) -> "pd.Series[float]":
        """The discriminant power of each axis: the share of its variance that is between groups.

        Groups weigh as in `prior`. With the default one, these are the eigenvalues of V^-1 B.
        """
        groups = len(self.prior)
        between = self.svd**2 * (groups - (self.method != "mle"))
        return between / (between + self.N - groups * (self.method == "moment"))

    @property
    def cor(self) -> pd.DataFrame:
        """The correlation of each column with each axis, over the fitted rows."""
        rows = self._grouped.new_cloud(None).rows
        found = correlations(self._placed(rows, np.asarray(self.prior)), rows)
        return by_axis(found.r, self.scaling.index, "LD")

    @checks_names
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
        method, grouped = check_option("method", method, tuple(_RULES)), self._grouped
        shown = slice(None if dimen is None else check_integer("dimen", dimen))
        used = slice(None) if method == "predictive" else shown
        shares: Floats = np.asarray(self.prior) if prior is None else grouped.prior(prior)
        cloud = grouped.new_cloud(newdata)
        means, counts = self.means.to_numpy(), np.asarray(self.counts, dtype=np.float64)
        scores, centres = (self._placed(rows, shares) for rows in (cloud.rows, Rows.of(means)))
        if not np.isfinite(scores).all():
            warn_of_unclassed(cloud, scores)
        divisor = self.N - len(counts) * (self.method != "mle")
        found = linear.posteriors(
            scores[:, used],
            centres[:, used],
            counts,
            means.shape[1],
            divisor,
            shares,
            _RULES[method],
        )
        return LDAPrediction(
            **classed(grouped, found, cloud.index),
            x=by_axis(scores[:, shown], cloud.index, "LD"),
        )

    def _placed(self, rows: Rows, prior: Floats) -> Floats:
        centre = np.average(self.means.to_numpy(), axis=0, weights=prior)
        return scores_of(rows, centre, self.scaling.to_numpy())

    def plot(self, axes: Any = None, dimen: int | None = None, **options: Any) -> Any:
        """Draw the fitted rows by group, and return the Axes, or an array of them.

        One axis gives histograms, two a map, and more a map for each pair. The options are
        those of `pyfactominer.plots.scores.plot_scores`.
        """
        groups = self._grouped.fitted_series()
        return plot_scores(self.predict().x, groups, self._trace(), axes, dimen, **options)

    def _trace(self) -> "pd.Series[float]":
        return self.svd**2 / (self.svd**2).sum()

    def _sections(self) -> list[Section]:
        sections = [Section("\nCoefficients of linear discriminants:", matrix_table(self.scaling))]
        if len(self.svd) > 1:
            trace = pd.Series(rounded(self._trace(), 4), self.svd.index)
            sections.append(Section("\nProportion of trace:", vector_table(trace)))
        return sections

    def _facts(self) -> dict[str, str]:
        shares = ", ".join(f"{share:.2%}" for share in self._trace().iloc[:5])
        return {"axes": f"{len(self.svd):,}: {shares}{'...' * (len(self.svd) > 5)}"}
