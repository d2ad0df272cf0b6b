"""General factor analysis and `svd_triplet`: the axes of a table about the origin."""

from typing import Any, Self

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import Metric, Projection
from pyfactominer.core.moments import Moments
from pyfactominer.core.types import Floats
from pyfactominer.methods.engine.factorial import Linear, flipped, require_rows
from pyfactominer.methods.engine.study import Analysis
from pyfactominer.results.blocks import SVD, Individuals, by_axis, named
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.record import Record, field
from pyfactominer.results.result import Result
from pyfactominer.tables import roles
from pyfactominer.tables.cloud import Cloud, require_numeric
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.messages import check_integer
from pyfactominer.tables.weights import Kind, WeightedTable, Weights


class Columns(Record):
    """The cloud of the columns: position, quality, and contribution in percent."""

    coord: pd.DataFrame = field(signed=True)
    cos2: pd.DataFrame = field()
    contrib: pd.DataFrame = field()


class GFACall(Record):
    """What went into a GFA. `row_w` sums to 1, and `row_w_init` is as given."""

    row_w: "pd.Series[float]"
    col_w: "pd.Series[float]"
    ncp: int
    means: "pd.Series[float]"
    X: pd.DataFrame
    row_w_init: "pd.Series[float]"
    call: str
    row_w_kind: Kind | None = field(default=None, kw_only=True, in_r=False)


class GFAResult(Linear):
    """The result of `GFA`. Distances, qualities and inertia are measured from the origin."""

    title = "General factor analysis"
    acronym = "GFA"

    var: Columns
    ind: Individuals
    svd: SVD
    call: GFACall

    def _metric(self) -> Metric:
        return _uncentred_metric(np.asarray(self.call.col_w))

    def _means(self) -> Floats:
        return np.asarray(self.call.means)


class Triplet(SVD, Result):
    """The result of `svd_triplet`."""

    def flip(self, *axes: Any) -> Self:
        """The same result with some axes reversed in `U` and `V`.

        Parameters
        ----------
        *axes
            The axes to reverse, numbered from 1.

        Returns
        -------
        Triplet
            A new result. This one is unchanged.
        """
        return flipped(self, axes, self.V.shape[1])


def GFA(X: Any, row_w: Any = None, col_w: Any = None, ncp: int | float = 5) -> GFAResult:
    """General factor analysis: the best-fitting axes through the origin, for rows and columns.

    X is neither centred nor scaled. PCA is the GFA of the centred or standardised table.

    Parameters
    ----------
    X
        A numeric table with no gap.
    row_w
        Weights of the rows, or their column, scaled to a sum of 1. By default each has 1/n.
    col_w
        The diagonal of the metric: a weight for each column, by default 1.
    ncp
        How many axes to keep, at most. `eig` lists them all.

    Returns
    -------
    GFAResult
        The eigenvalues in `eig`, the rows in `ind` and the columns in `var`.

    Examples
    --------
    >>> res = GFA([[1, 2, 3], [2, 4, 7]])
    >>> res.eig["eigenvalue"].round(2).tolist()
    [41.47, 0.03]
    >>> res.reconst(2).round(9).to_numpy(float).tolist()
    [[1.0, 2.0, 3.0], [2.0, 4.0, 7.0]]
    """
    call = Call.of(GFA, X, row_w, col_w, ncp)
    table = WeightedTable.of(as_frame(X), row_w)
    frame, given = table.frame, table.weights()
    cloud, stats = complete_cloud(frame, given)
    squares = stats.variance + stats.mean**2
    if not squares.any():
        raise ValueError("X is 0 throughout, so there is nothing to analyse.")
    analysis = _decompose(cloud, stats, col_w, ncp, cloud.rows.weighing)
    columns, weights = Projection(analysis.axes.column_coord, squares), analysis.axes.metric.weights
    parts = (columns.coord, columns.cos2(), analysis.axes.column_contrib)
    return GFAResult(
        eig=analysis.eig(),
        var=Columns(*(by_axis(part, cloud.names) for part in parts)),
        ind=analysis.individuals(),
        svd=analysis.svd(),
        call=GFACall(
            **analysis.call_fields(given),
            col_w=named(weights, cloud.names),
            means=named(stats.mean, cloud.names),
            X=frame,
            call=call.text,
        ),
        _recipe=call.recipe(X=frame, row_w=given, col_w=weights),
    )


@as_in_r("FactoMineR", "svd.triplet")
def svd_triplet(X: Any, row_w: Any = None, col_w: Any = None, ncp: int | float = np.inf) -> Triplet:
    """FactoMineR's `svd.triplet`: X = U diag(vs) V', with U and V orthonormal under the weights.

    X is neither centred nor scaled. As in R, there are at most rows - 1 axes: `GFA` has them all.

    Parameters
    ----------
    X
        A numeric table with no gap.
    row_w, col_w
        Weights of the rows, which are scaled to a sum of 1, and of the columns.
    ncp
        How many vectors to keep, at most.

    Returns
    -------
    Triplet
        The singular values `vs`, and the vectors `U` and `V`.

    Examples
    --------
    >>> svd_triplet([[3, 0], [0, 1], [0, 1], [0, 0]]).vs.round(3).tolist()
    [1.5, 0.707]
    """
    call = Call.of(svd_triplet, X, row_w, col_w, ncp)
    table = WeightedTable.of(as_frame(X), row_w)
    frame, given = table.frame, table.weights()
    cloud, stats = complete_cloud(frame, given)
    require_rows(cloud.rows)
    analysis = _decompose(cloud, stats, col_w, ncp, cloud.rows.weighing - 1)
    recipe = call.recipe(X=frame, row_w=given, col_w=analysis.axes.metric.weights)
    return Triplet(**vars(analysis.svd()), _recipe=recipe)


def complete_cloud(frame: pd.DataFrame, weights: Weights | None = None) -> tuple[Cloud, Moments]:
    """The weighted rows of a table that must be numeric and have no gap, and their moments."""
    require_numeric(frame, np.arange(frame.shape[1]), "X", "Correct it or drop it.")
    cloud = Cloud.of(frame).take(None, weights and weights.for_axes)
    cloud.require_complete("X")
    return cloud.measured()[:2]


def _decompose(cloud: Cloud, stats: Moments, col_w: Any, ncp: Any, most: int) -> Analysis:
    """The axes of a cloud about the origin, among `most` or fewer, and its rows on them."""
    columns = np.arange(len(cloud.names))
    weights = roles.column_weights(col_w, cloud.names, columns, "Drop such a column instead.")
    return Analysis.of(
        cloud, stats, _uncentred_metric(weights), check_integer("ncp", ncp), min(most, len(columns))
    )


def _uncentred_metric(weights: Floats) -> Metric:
    """Columns as they stand, with these weights."""
    return Metric(np.zeros(len(weights)), np.ones(len(weights)), weights)
