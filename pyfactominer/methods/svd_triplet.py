"""The singular value decomposition of a table with row and column weights."""

from typing import Any, Self

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import Metric
from pyfactominer.core.moments import Moments
from pyfactominer.core.types import Floats
from pyfactominer.methods.analysis import Analysis
from pyfactominer.methods.factorial import flipped, require_rows
from pyfactominer.results.blocks import SVD
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.result import Result
from pyfactominer.tables import roles
from pyfactominer.tables.cloud import Cloud, require_numeric
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.messages import check_integer
from pyfactominer.tables.weights import WeightedTable, Weights


class Triplet(SVD, Result):
    """The result of `svd_triplet`."""

    def flip(self, *axes: Any) -> Self:
        """The same result with these axes, numbered from 1, reversed."""
        return flipped(self, axes, self.V.shape[1])


def uncentred(weights: Floats) -> Metric:
    """Columns as they stand, with these weights."""
    return Metric(np.zeros(len(weights)), np.ones(len(weights)), weights)


def complete_cloud(frame: pd.DataFrame, weights: Weights | None = None) -> tuple[Cloud, Moments]:
    """The weighted rows of a table that must be numeric and have no gap, and their moments."""
    require_numeric(frame, np.arange(frame.shape[1]), "X", "Correct it or drop it.")
    cloud = Cloud.of(frame).take(None, weights and weights.for_axes)
    cloud.require_complete("X")
    return cloud.measured()[:2]


def decompose(cloud: Cloud, stats: Moments, col_w: Any, ncp: Any, most: int) -> Analysis:
    """The axes of a cloud about the origin, among `most` or fewer, and its rows on them."""
    columns = np.arange(len(cloud.names))
    weights = roles.column_weights(col_w, cloud.names, columns, "Drop such a column instead.")
    return Analysis.of(
        cloud, stats, uncentred(weights), check_integer("ncp", ncp), min(most, len(columns))
    )


@as_in_r("FactoMineR", "svd.triplet")
def svd_triplet(X: Any, row_w: Any = None, col_w: Any = None, ncp: int | float = np.inf) -> Triplet:
    """FactoMineR's `svd.triplet`: X = U diag(vs) V', with U and V orthonormal under the weights.

    X is neither centred nor scaled. As in R, there are at most rows - 1 axes: `GFA` has them all.

    >>> svd_triplet([[3, 0], [0, 1], [0, 1], [0, 0]]).vs.round(3).tolist()
    [1.5, 0.707]
    """
    call, table = Call(svd_triplet, locals()), WeightedTable.of(as_frame(X), row_w)
    frame, given = table.frame, table.weights()
    cloud, stats = complete_cloud(frame, given)
    require_rows(cloud.rows)
    found = decompose(cloud, stats, col_w, ncp, cloud.rows.weighing - 1)
    recipe = call.recipe(X=frame, row_w=given, col_w=found.axes.metric.weights)
    return Triplet(**vars(found.svd()), _recipe=recipe)
