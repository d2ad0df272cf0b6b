"""Each group of an MFA on its own: its analysis, its axes on the common ones, its summaries."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import Axes
from pyfactominer.core.factorial.covariances import columns_of
from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.famd import FAMD
from pyfactominer.methods.mca import MCA
from pyfactominer.methods.mfa_blocks import PartialAxes
from pyfactominer.methods.mfa_fit import BalancedPCA, unit_loadings
from pyfactominer.methods.mfa_table import GroupedTable
from pyfactominer.methods.pca import PCA
from pyfactominer.results.blocks import NamedList, by_axis, numbered
from pyfactominer.results.layout import rounded
from pyfactominer.tables.levels import level_names
from pyfactominer.tables.selectors import as_r_positions
from pyfactominer.tables.variable_groups import Group
from pyfactominer.tables.weights import Weights


def separate_analyses(
    fit: BalancedPCA, row_w: Weights, weights: Floats, ncp: int
) -> NamedList[Any]:
    """The PCA, MCA or FAMD of each group, whose columns have these `weights`."""
    found: dict[str, Any] = {}
    table, frame, excluded = fit.table, fit.table.completed(), fit.excluded
    shared: dict[str, Any] = {
        "ncp": ncp,
        "row_w": None if (row_w.values == 1).all() else row_w,
        "ind_sup": as_r_positions(table.aside + 1) if len(table.aside) else None,
    }
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # the fit gave them
        for group, at in zip(table.groups, table.spans, strict=True):
            part, options = frame[group.columns], dict(shared)
            if table.indicators.imputed and len(group.factors):
                values = columns_of(table.everyone, at).whole().numbers
                order = np.argsort(group.columns.get_indexer(table.variables[at]), kind="stable")
                options["tab_disj"] = values[:, order]
            if group.type == "n":
                excl = (
                    as_r_positions(np.flatnonzero(excluded[at]) + 1) if excluded[at].any() else None
                )
                found[group.name] = MCA(part, excl=excl, **options)
            elif group.type == "m":
                found[group.name] = FAMD(part, **options)
            else:  # an empty column of frequencies is constant, whatever it weighs
                col_w = np.where(weights[at] > 0, weights[at], 1.0)
                found[group.name] = PCA(part, group.type == "s", col_w=col_w, **options)
    return NamedList(found)


def _own_labels(group: Group, at: slice, axes: Axes) -> list[str]:
    """As the group's own analysis spells its axes. R leaves that of a lone binary factor bare."""
    if group.type == "n" and at.stop - at.start == 2:
        return [f".{group.name}"]
    prefix = "Dim " if group.type == "n" else "Dim."
    return [f"{axis}.{group.name}" for axis in numbered(prefix, len(axes.kept))]


def partial_axes(table: GroupedTable, separate: Sequence[Axes], coord: Floats) -> PartialAxes:
    """From the axes of each group alone, and the coordinates of the columns in the MFA."""
    parts = list(zip(table.groups, table.spans, separate, strict=True))
    units = [(unit_loadings(axes), at) for _, at, axes in parts]
    with_columns = np.hstack([table.spread.times(unit, at) for unit, at in units])
    between = np.vstack([unit.T @ with_columns[at] for unit, at in units])
    cor = np.vstack([(unit.T * table.metric.scale[at]) @ coord[at] for unit, at in units])
    shares = np.concatenate([(a.kept / a.kept[0]) ** 2 * group.active for group, _, a in parts])
    inertia = shares[:, None] * cor**2
    labels = pd.Index([f"Dim{k + 1}.{g.name}" for g, _, a in parts for k in range(len(a.kept))])
    own = pd.Index([label for part in parts for label in _own_labels(*part)])
    return PartialAxes(
        coord=by_axis(cor, labels),
        cor=by_axis(cor.copy(), labels),
        contrib=by_axis(ratio(100 * inertia, inertia.sum(axis=0), 0.0), labels),
        cor_between=pd.DataFrame((between + between.T) / 2, own, own),
    )


def _summary(table: GroupedTable, at: Ints, **columns: Any) -> pd.DataFrame:
    numbers = table.by_column(np.arange(1, len(table.groups) + 1))
    cells = {"group": numbers[at], "variable": level_names(table.variables[at]), **columns}
    return pd.DataFrame(cells, pd.RangeIndex(1, len(at) + 1))


def summary_quanti(table: GroupedTable) -> pd.DataFrame:
    """Each numeric column's mean, what it is divided by, and its range, to two decimals."""
    at = table.where("quanti", "f")
    weighing = table.completed()[table.variables[at]].iloc[np.flatnonzero(table.weights)]
    figures = {
        "moyenne": table.metric.centre[at],
        "ecart.type": table.metric.scale[at],
        "minimum": weighing.min().to_numpy(dtype=float),
        "maximum": weighing.max().to_numpy(dtype=float),
    }
    return _summary(table, at, **{name: rounded(part, 2) + 0.0 for name, part in figures.items()})


def summary_quali(fit: BalancedPCA) -> pd.DataFrame:
    """The count of each category that wasn't left out."""
    table, stats = fit.table, fit.table.spread.stats
    kept = ~fit.excluded[at := table.where("quali")]
    counts = stats.mean[at[kept]] * stats.weight
    counts = np.where(np.isclose(counts, counts.round(), 1e-13, 0), counts.round(), counts)
    levels = table.indicators.levels[kept].tolist()
    return _summary(table, at[kept], modalite=levels, effectif=counts)
