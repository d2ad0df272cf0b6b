"""The gaps of supplementary rows and columns, estimated from axes that they don't shape.

With the axes fixed, the point where the iteration would settle solves a small linear system.
"""

import numpy as np

from pyfactominer.core.imputation import ImputationModel
from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats, Ints

_BLOCK_CELLS = 2**21
_UNSEEN = 1e-10  # an axis with less than this on the observed cells can't be estimated from them


def _coordinates(points: Floats, basis: Floats, shrink: Floats) -> Floats:
    """The shrunken coordinates of `points` on an orthonormal basis, when gaps hold their fit."""
    root, found = np.sqrt(shrink), np.empty((len(points), len(shrink)))
    damped, size = basis * root, max(_BLOCK_CELLS // max(basis.size, 1), 1)
    for start in range(0, len(points) if len(shrink) else 0, size):
        block = points[start : start + size]
        gaps = np.isnan(block)
        seen = np.eye(len(root)) - (gaps[:, None, :] * damped.T) @ damped
        values, vectors = np.linalg.eigh(seen)
        along = np.einsum("nst,ns->nt", vectors, np.where(gaps, 0, block) @ damped)
        along = ratio(along, np.where(values > _UNSEEN, values, 0), 0.0)
        found[start : start + size] = np.einsum("nst,nt->ns", vectors, along) * root
    return found


def fitted_rows(model: ImputationModel, rows: Floats) -> Floats:
    """The fit of supplementary rows, which have NaN for their gaps."""
    coord = _coordinates((rows - model.centre) * model.stretch, model.vectors, model.shrink)
    return model.placed(coord)


def fitted_columns(
    model: ImputationModel, table: Floats, columns: Floats, active: Ints, shares: Floats
) -> Floats:
    """The fit of supplementary `columns`, beside the rows of the completed `table`.

    Only the rows at `active`, whose weights are `shares`, are learnt from.
    """
    scores = ratio((table - model.centre) * model.stretch @ model.vectors, model.values, 0.0)
    scores -= shares @ scores[active]
    design, root = np.column_stack([np.ones(len(table)), scores]), np.sqrt(shares)[:, None]
    origin = np.fmin.reduce(columns[active])
    known = (columns[active] - origin) * root
    slopes = _coordinates(known.T, design[active] * root, np.append(1.0, model.shrink))
    return design @ slopes.T + origin
