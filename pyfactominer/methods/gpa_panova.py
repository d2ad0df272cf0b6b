"""The Procrustes analysis of variance: what the consensus renders, and what it leaves."""

import numpy as np
import pandas as pd

from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats, Mask
from pyfactominer.results.blocks import numbered
from pyfactominer.results.record import Record

_PARTS = ["SSfit", "SSresidual", "SStotal"]


class Panova(Record):
    """Sums of squares by individual (`objet`), by configuration (`config`) and by axis.

    Without gaps they are percentages, the axes are in `dimension`, and three tables cross them:
    individuals by axis (`contribindivdim`), individuals by configuration (`contibis`), and
    configurations by axis (`contribconfigdim`). With gaps, as in R, they are plain sums, and
    the axes are in `dim`.
    """

    objet: pd.DataFrame
    contribindivdim: pd.DataFrame | None
    contibis: pd.DataFrame | None
    config: pd.DataFrame
    contribconfigdim: pd.DataFrame | None
    dimension: pd.DataFrame | None
    dim: pd.DataFrame | None


def _summed(
    parts: list[Floats], rows: pd.Index, columns: list[str], last: str = "sum"
) -> pd.DataFrame:
    values = np.column_stack(parts)
    labels = rows.to_flat_index().append(pd.Index([last]))
    return pd.DataFrame(np.vstack([values, np.nansum(values, axis=0)]), labels, columns, copy=False)


def _squares(values: Floats, unit: float) -> Floats:
    """The squares in this unit, with 0 for a gap."""
    squares = np.square(values)
    squares *= unit
    return np.fmax(squares, 0, out=squares)


def panova(
    consensus: Floats, placed: Floats, present: Mask, index: pd.Index, names: pd.Index
) -> Panova:
    """From the configurations in place: rows by axes by configurations, NaN where absent."""
    count, axes = len(names), range(1, consensus.shape[1] + 1)
    unit = 100 / count if present.all() else 1
    fit = unit * consensus**2 * present.sum(axis=1, keepdims=True)
    left, total = _squares(placed - consensus[..., None], unit), _squares(placed, unit)
    by_row = [fit, left.sum(axis=2), total.sum(axis=2)]
    objet = _summed([part.sum(axis=1) for part in by_row], index, _PARTS)
    own_left, own_total = left.sum(axis=0).T, total.sum(axis=0).T
    if not present.all():  # a configuration's fit is then its product with the consensus
        centred = placed - np.nanmean(placed, axis=0)
        own_total = own_left + np.nansum(centred * consensus[..., None], axis=0).T

    def margins(axis: int) -> list[Floats]:
        return [part.sum(axis=axis) for part in (own_total - own_left, own_left, own_total)]

    if not present.all():
        config = _summed(margins(1), names, _PARTS)
        dim = _summed(margins(0), numbered("", len(axes)), _PARTS)
        return Panova(objet, None, None, config, None, None, dim)

    def headed(*patterns: str, by: "range | pd.Index" = axes) -> list[str]:
        return [pattern.format(name) for pattern in patterns for name in by]

    apart = left.sum(axis=1)
    shares = 100 * ratio(apart, apart.sum(axis=1, keepdims=True))
    row_columns = headed("SSfit{}", "SSresidual{}", "SStotal {}")
    apart_columns = headed("SSresidual ratio {}", "SSresidual raw {}", by=names)
    own_columns = headed("SSresidual {} ", "SStotal{}")
    dims = numbered("dim ", len(axes))
    return Panova(
        objet=objet,
        contribindivdim=pd.DataFrame(np.hstack(by_row), index, row_columns, copy=False),
        contibis=_summed([apart, shares], index, apart_columns),
        config=_summed([np.zeros(count), *margins(1)[1:]], names, _PARTS),
        contribconfigdim=_summed([own_left, own_total], names, own_columns),
        dimension=_summed(margins(0), dims, ["Consensus", "residus", "Total"], "Total"),
        dim=None,
    )
