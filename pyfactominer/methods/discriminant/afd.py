"""Factorial discriminant analysis (AFD), as French courses define it."""

from typing import Any, Self

import numpy as np
import pandas as pd
import scipy

from pyfactominer.core.discriminant.linear import Sphere, discriminants, sphere
from pyfactominer.core.groups import GroupStatistics, as_one_group
from pyfactominer.core.moments import ratio
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats
from pyfactominer.methods.discriminant.classifier import (
    SAME_MEANS,
    also_on_dask,
    grouped_recipe,
    overview_facts,
    scores_of,
    warn_of_perfect_axes,
    warn_of_unclassed,
)
from pyfactominer.methods.engine.factorial import flipped
from pyfactominer.results import seam
from pyfactominer.results.blocks import by_axis, named, numbered
from pyfactominer.results.printout import Overviewed
from pyfactominer.results.recipe import Call, Recipe
from pyfactominer.results.record import Record, field
from pyfactominer.results.result import Result
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.grouped import FRENCH, Grouped, one_form, read_grouped
from pyfactominer.tables.messages import counted, listed, report_constant, warn
from pyfactominer.tables.selectors import is_one_column
from pyfactominer.tables.weights import WeightedTable, Weights, names_a_column

TOLERANCE = 1e-4  # lda's default
_PERFECT = 1e-20  # a smaller share of variance within groups is rounding noise
_MOST_COLUMNS = 5_000


class AFDPrediction(Record):
    """For each row: its nearest group, its scores, and its squared distance to each centre."""

    class_: "pd.Series[Any]"
    scores: pd.DataFrame = field(signed=True)
    dist2: pd.DataFrame = field()


class AFDResult(Overviewed, Result):
    """The result of `AFD`. Covariances have the total weight as divisor, and V = B + W.

    V, B, W: the covariance matrices in total, between groups and within groups.
    mean, centres, weights: the general mean, and each group's mean and share of the weight.
    u: the axes, unit eigenvectors of V^-1 B. The first group is on their positive side.
    power, ratio: their eigenvalues l, from 0 to 1, and those of W^-1 B, l / (1 - l).
    scores, centre_scores: the centred rows and group centres, times u.
    cor: the correlations of the columns with the scores.
    """

    title = "Factorial discriminant analysis"

    V: pd.DataFrame
    B: pd.DataFrame
    W: pd.DataFrame
    mean: "pd.Series[float]"
    centres: pd.DataFrame
    weights: "pd.Series[float]"
    u: pd.DataFrame = field(signed=True)
    power: "pd.Series[float]" = field()
    ratio: "pd.Series[float]" = field()
    scores: pd.DataFrame = field(signed=True)
    centre_scores: pd.DataFrame = field(signed=True)
    cor: pd.DataFrame = field(signed=True)
    call: str = field()
    _grouped: Grouped = field()
    _row_w: Floats | None = field()

    summary = seam.summary_afd
    plot = seam.plot_afd

    def _weights(self) -> Weights:
        """Those of the fitted rows. Survey weights have a mean of 1."""
        given = self._recipe and self._recipe.arguments.get("row_w")
        values = np.ones(len(self.scores)) if self._row_w is None else self._row_w
        return Weights(values, given.kind if given else "count")

    def flip(self, *axes: Any) -> Self:
        """The same result with these axes, numbered from 1, reversed throughout.

        Parameters
        ----------
        *axes
            The axes to reverse.

        Returns
        -------
        AFDResult
            A new result. This one is left as it is.
        """
        return flipped(self, axes, len(self.power))

    def predict(self, newdata: Any = None) -> AFDPrediction:
        """Score new rows, or else the fitted ones, and give each the group of the nearest centre.

        Distances are Mahalanobis's, in the metric W^-1, on the discriminant axes: the classes
        are those of `lda` with equal priors. An axis of power 1 has no variance within groups,
        and is given 1e-12 of its variance between them, so that it decides first.

        Parameters
        ----------
        newdata
            Columns and levels are matched by name. A row with a gap gets missing values.

        Returns
        -------
        AFDPrediction
            Each row's group, its scores, and its squared distance to each centre.
        """
        grouped, centres = self._grouped, self.centre_scores.to_numpy()
        cloud = grouped.new_cloud(newdata)
        scores = scores_of(cloud.rows, np.asarray(self.mean), self.u.to_numpy())
        if not np.isfinite(scores).all():
            warn_of_unclassed(cloud, scores)
        between = np.asarray(self.weights) @ centres**2
        unit = np.sqrt(np.minimum(np.asarray(self.ratio), 1e12) / between)
        dist2 = scipy.spatial.distance.cdist(scores * unit, centres * unit, "sqeuclidean")
        return AFDPrediction(
            class_=grouped.likeliest(-dist2, cloud.index),
            scores=by_axis(scores, cloud.index, "D"),
            dist2=pd.DataFrame(dist2, cloud.index.view(), grouped.levels.view(), copy=False),
        )

    def _facts(self) -> dict[str, str]:
        powers = ", ".join(f"{power:.4f}" for power in self.power.iloc[:5])
        more = {"powers": f"{powers}{'...' * (len(self.power) > 5)}"}
        return overview_facts(self, len(self.scores), self.centres, more)


@also_on_dask
def AFD(
    X: Any = None,
    groups: Any = None,
    row_w: Any = None,
    *,
    formula: str | None = None,
    data: Any = None,
) -> AFDResult:
    """The axes that best part known groups: `AFD(X, groups)` or `AFD(formula, data)`.

    Parameters
    ----------
    X, groups
        A numeric table, and the group of each row: the values, or the column of `X` with them.
    row_w
        The weight of each row, or the column that holds them. `count_weights` or
        `survey_weights` says which kind they are.
    formula, data
        R's formula as text, and the table that it reads. Rows with gaps are dropped.

    Returns
    -------
    AFDResult
        The covariance matrices, the axes with their powers, and the scores.

    Examples
    --------
    >>> res = AFD([[1, 5], [3, 6], [2, 4], [3, 3], [6, 2]], list("MMMFF"))
    >>> res.power.round(2).tolist(), res.u["D1"].round(4).tolist()
    ([0.79], [0.3162, -0.9487])
    """
    form, weighted = _split_off_weights(one_form(X, groups, formula, data, FRENCH), row_w)
    call = Call(AFD, {**form, "X": form["x"], "groups": form["grouping"], "row_w": row_w})
    grouped = read_grouped(**form, subset=None, spelling=FRENCH)
    index, width = grouped.table.index, grouped.table.shape[1]
    if width > _MOST_COLUMNS:
        raise ValueError(
            f"AFD forms V, B and W, and takes up to {_MOST_COLUMNS:,} columns, not {width:,}. "
            "Use discrimin or lda, or the first components of a PCA."
        )
    given = weighted.weights(grouped.rows, index=index)
    grouped.require_weighed(given and given.values)
    cloud, stats = grouped.measured(given and given.for_axes, full=True)
    return fitted_afd(grouped, cloud, stats, call.text, grouped_recipe(call, grouped, row_w=given))


def fitted_afd(
    grouped: Grouped, cloud: Cloud, stats: GroupStatistics, call: str, recipe: Recipe | None
) -> AFDResult:
    """The result, from the statistics of the groups."""
    pooled, total = stats.pooled(), stats.counts.sum()
    shares, names, levels = stats.counts / total, cloud.names, grouped.levels
    gaps = stats.gaps(shares)
    if (np.abs(gaps) <= stats.rounding).all():
        raise ValueError(SAME_MEANS)

    axes, spread = discriminants(stats, _total_sphere(cloud, pooled), shares, TOLERANCE)
    sides = gaps @ axes / spread
    axes *= np.sign(sides[(np.abs(sides) > 1e-6).argmax(axis=0), np.arange(len(spread))])
    within = _variance_within(cloud.rows, stats, axes)
    odds = ratio(spread**2, np.where(within > _PERFECT, within, 0), np.inf)
    power = 1 / (1 + 1 / odds)
    warn_of_perfect_axes(int(np.isinf(odds).sum()), cloud.rows.weighing, len(levels), len(names))
    covariances = pooled.within / total
    deviation = np.where(pooled.constant, 0, np.sqrt(covariances.diagonal()))
    u, labels = axes / np.linalg.norm(axes, axis=0), numbered("D", len(power))
    V, B, W = (
        pd.DataFrame(matrix, names.view(), names.view(), copy=False)
        for matrix in (covariances, stats.between() / total, stats.within / total)
    )
    return AFDResult(
        V=V,
        B=B,
        W=W,
        mean=named(pooled.means[0], names),
        centres=pd.DataFrame(stats.means, levels.view(), names.view()),
        weights=named(shares, levels),
        u=by_axis(u, names, "D"),
        power=named(power, labels),
        ratio=named(odds, labels),
        scores=fitted_scores(grouped, pooled.means[0], u),
        centre_scores=by_axis(gaps @ u, levels, "D"),
        cor=by_axis(np.clip(ratio(covariances @ axes, deviation[:, None]), -1, 1), names, "D"),
        call=call,
        _grouped=grouped,
        _recipe=recipe,
        _row_w=cloud.rows.weights,
    )


def fitted_scores(grouped: Grouped, mean: Floats, u: Floats) -> pd.DataFrame:
    """The scores of the fitted rows."""
    cloud = grouped.new_cloud(None)
    return by_axis(scores_of(cloud.rows, mean, u), cloud.index, "D")


def _split_off_weights(form: dict[str, Any], row_w: Any) -> tuple[dict[str, Any], WeightedTable]:
    """The arguments of `one_form`, whose table has lost its column of weights if it had one."""
    name, argument = ("x", "X") if form["formula"] is None else ("data", "data")
    if not names_a_column(row_w):
        return form, WeightedTable.of(pd.DataFrame(), row_w)
    weighted, groups = WeightedTable.of(as_frame(form[name], argument), row_w), form["grouping"]
    if groups is not None and is_one_column(groups):  # a position counts that column too
        groups = weighted.frame.columns[[weighted.one_column(groups, "groups", from_r=False)]]
    return form | {name: weighted.frame, "grouping": groups}, weighted


def _total_sphere(cloud: Cloud, pooled: GroupStatistics) -> Sphere:
    found = sphere(as_one_group(cloud.rows), pooled, pooled.counts[0], TOLERANCE)
    (width, rank), constant = found.matrix.shape, pooled.constant
    report_constant(cloud.names[constant])
    if (collinear := found.collinear & ~constant).any() and rank < cloud.rows.weighing - 1:
        warn(
            f"V is singular, as these columns are collinear: {listed(cloud.names[collinear])}. "
            f"The fit has {counted(rank, 'dimension')} for {width:,} columns."
        )
    return found


def _variance_within(rows: Rows, stats: GroupStatistics, axes: Floats) -> Floats:
    """On each axis. Taken from the rows, since 1 - l loses its digits as l nears 1."""
    sums = np.zeros(axes.shape[1])
    for block in stats.residuals(rows):
        squares = np.square(axes.T @ block.numbers.T)
        sums += squares.sum(axis=1) if block.weights is None else squares @ block.weights
    return sums / stats.counts.sum()
