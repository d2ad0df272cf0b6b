"""The singular value decomposition of a table with row and column weights."""

from typing import Any

import numpy as np

from pyfactominer.core.axes import Metric, moments_for_axes, principal_axes
from pyfactominer.core.projection import project
from pyfactominer.methods.factorial import require_rows, svd_block
from pyfactominer.tables import roles
from pyfactominer.tables.blocks import SVD
from pyfactominer.tables.cloud import Cloud, require_numeric
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.messages import whole


def svd_triplet(X: Any, row_w: Any = None, col_w: Any = None, ncp: int | float = np.inf) -> SVD:
    """FactoMineR's `svd.triplet`: X = U diag(vs) V', with U and V orthonormal under the weights.

    X is neither centred nor scaled. As in R, there are at most rows - 1 axes.

    >>> svd_triplet([[3, 0], [0, 1], [0, 1], [0, 0]]).vs.round(3).tolist()
    [1.5, 0.707]
    """
    frame = as_frame(X, keep=False)
    rows, columns = map(np.arange, frame.shape)
    require_numeric(frame, columns, "X", "Correct it or drop it.")
    cloud = Cloud.of(frame).take(None, roles.weights(row_w, frame.index, rows, "row_w", "row"))
    require_rows(cloud.rows)
    cloud.require_complete("X")
    weights = roles.column_weights(col_w, frame.columns, columns, "Drop such a column instead.")
    metric = Metric(np.zeros(len(columns)), np.ones(len(columns)), weights)
    rank = min(cloud.rows.weighing - 1, len(columns))
    found = principal_axes(
        cloud.rows, moments_for_axes(cloud.rows), metric, whole("ncp", ncp), rank
    )
    return svd_block(project(cloud.rows, metric, found.vectors), found, cloud.index, cloud.names)
