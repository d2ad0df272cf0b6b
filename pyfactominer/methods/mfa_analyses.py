"""The fields of an MFA that are worked out when read: its PCA, its groups' own, summaries."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.covariances import columns_of
from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats
from pyfactominer.methods import factorial
from pyfactominer.methods.famd import FAMD
from pyfactominer.methods.mca import MCA
from pyfactominer.methods.mfa_fit import Fit
from pyfactominer.methods.mfa_table import GroupedTable
from pyfactominer.methods.pca import PCA
from pyfactominer.methods.pca_result import PCACall, PCAResult, QualiSupCall
from pyfactominer.tables import categories, roles
from pyfactominer.tables.blocks import (
    NamedList,
    SupCategories,
    SupVariables,
    Variables,
    by_axis,
    eig_table,
    named,
)
from pyfactominer.tables.levels import level_names
from pyfactominer.tables.selectors import compact
from pyfactominer.text.numbers import rounded


def separate_analyses(fit: Fit, weights: Floats, ncp: int) -> NamedList[Any]:
    """The PCA, MCA or FAMD of each group, whose columns have these `weights`."""
    found: dict[str, Any] = {}
    table, frame, excluded = fit.table, fit.table.completed(), fit.excluded
    shared: dict[str, Any] = {
        "ncp": ncp,
        "row_w": None if (table.weights == 1).all() else table.weights,
        "ind_sup": compact(table.aside + 1) if len(table.aside) else None,
    }
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # the fit gave them
        for group, at in zip(table.groups, table.spans, strict=True):
            part, options = frame[group.columns], dict(shared)
            if table.indicators.imputed and len(group.factors):
                values = columns_of(table.everyone, at).whole().numbers
                order = np.argsort(group.columns.get_indexer(table.variables[at]), kind="stable")
                options["tab_disj"] = values[:, order]
            if group.type == "n":
                excl = compact(np.flatnonzero(excluded[at]) + 1) if excluded[at].any() else None
                found[group.name] = MCA(part, excl=excl, **options)
            elif group.type == "m":
                found[group.name] = FAMD(part, **options)
            else:  # an empty column of frequencies is constant, whatever it weighs
                col_w = np.where(weights[at] > 0, weights[at], 1.0)
                found[group.name] = PCA(part, group.type == "s", col_w=col_w, **options)
    return NamedList(found)


def pca_call(fit: Fit) -> dict[str, Any]:
    """The light fields that the `call` of an MFA shares with that of its PCA."""
    table, at = fit.table, fit.table.active
    labels, centre = table.labels[at], (table.metric.centre - table.origin)[at]
    return {
        "row_w": named(factorial.shares_of(table.spread.rows), table.index),
        "col_w": named(fit.weights[at], labels),
        "scale_unit": False,
        "ncp": fit.vectors.shape[1],
        "centre": named(centre, labels),
        "ecart_type": named(np.ones(len(labels)), labels),
        "row_w_init": named(table.weights, table.index),
        "ind_sup": roles.r_positions(table.aside),
    }


def sup_columns(table: GroupedTable) -> pd.DataFrame:
    """The scaled columns of the supplementary groups, in the active rows."""
    return table.scaled(slice(table.active.stop, None)).iloc[: len(table.weights)]


def _factors(table: GroupedTable) -> pd.DataFrame:
    frame = table.frame[table.indicators.names]
    reserved = range(1, len(frame) + 1)
    return categories.with_columns(
        frame, categories.factors_of(frame, np.arange(frame.shape[1]), reserved)
    )


def factors_call(fit: Fit) -> QualiSupCall:
    """Every factor, as a supplementary one of the PCA."""
    table, labels = fit.table, pd.Index(fit.level_labels().tolist())
    levels, at, first = table.where("quali"), table.active, len(table.labels) + 1
    means = fit.level_gaps(levels) + (table.metric.centre - table.origin)[at]
    return QualiSupCall(
        quali_sup=_factors(table).iloc[: len(table.weights)],
        modalite=pd.Series(table.indicators.sizes, table.indicators.names),
        nombre=named(table.metric.centre[levels] * table.spread.stats.weight, labels),
        barycentre=pd.DataFrame(means, labels, table.labels[at]),
        numero=tuple(range(first, first + len(table.indicators.factors))),
    )


def global_pca(fit: Fit, call: str) -> PCAResult:
    """The MFA as one weighted PCA of the scaled columns, with the factors as supplementary."""
    table, axes, at = fit.table, fit.axes, fit.table.active
    points, coord = fit.place(table.spread.rows), fit.column_coord()
    cor, labels = fit.correlations(coord), table.labels
    blocks: dict[str, Any] = {}
    extras: dict[str, Any] = {}
    frame = table.scaled(slice(None))
    if len(table.aside):
        aside = fit.place(table.everyone.take(table.aside))
        blocks["ind_sup"] = factorial.placed(aside, frame.index[table.aside])
    if at.stop < len(labels):
        parts = (by_axis(part[at.stop :], labels[at.stop :]) for part in (coord, cor, cor**2))
        blocks["quanti_sup"] = SupVariables(*parts)
        extras["quanti_sup"] = frame.iloc[: len(table.weights), at.stop :]
    if table.indicators.factors:
        centres, scores = fit.level_scores(table.where("quali"))
        extras["quali_sup"] = factors_call(fit)
        levels = extras["quali_sup"].nombre.index
        blocks["quali_sup"] = SupCategories(
            v_test=by_axis(scores.v_test(), levels),
            eta2=by_axis(scores.eta2(), table.indicators.names),
            **vars(factorial.placed(centres, levels)),
        )
        frame = pd.concat([frame, _factors(table)], axis=1)
    figures = (coord[at], cor[at], cor[at] ** 2, axes.column_contrib)
    vectors = np.where(fit.excluded[at, None], ratio(coord[at], axes.kept, 0.0), axes.vectors)
    return PCAResult(
        eig=eig_table(fit.values**2),
        var=Variables(*(by_axis(part, labels[at]) for part in figures)),
        ind=fit.individuals(points),
        svd=factorial.svd_block(points, replace(axes, vectors=vectors), table.index, labels[at]),
        **blocks,
        call=PCACall(X=frame, call=call, **pca_call(fit), **extras),
    )


def _summary(table: GroupedTable, at: Any, **columns: Any) -> pd.DataFrame:
    numbers = table.by_column(np.arange(1, len(table.groups) + 1))
    cells = {"group": numbers[at], "variable": level_names(table.variables[at]), **columns}
    return pd.DataFrame(cells, pd.RangeIndex(1, len(at) + 1))


def summary_quanti(table: GroupedTable) -> pd.DataFrame:
    """Each numeric column's mean, what it is divided by, and its range, to two decimals."""
    at = np.concatenate([np.arange(span.start, span.stop) for span in table.spans])
    at = at[table.kinds[at] != "quali"]
    weighing = table.completed()[table.variables[at]].iloc[np.flatnonzero(table.weights)]
    figures = {
        "moyenne": table.metric.centre[at],
        "ecart.type": table.metric.scale[at],
        "minimum": weighing.min().to_numpy(dtype=float),
        "maximum": weighing.max().to_numpy(dtype=float),
    }
    return _summary(table, at, **{name: rounded(part, 2) + 0.0 for name, part in figures.items()})


def summary_quali(fit: Fit) -> pd.DataFrame:
    """The count of each category that wasn't left out."""
    table, stats = fit.table, fit.table.spread.stats
    kept = ~fit.excluded[at := table.where("quali")]
    counts = np.round(stats.mean[at[kept]] * stats.weight, 8)
    levels = table.indicators.levels[kept].tolist()
    return _summary(table, at[kept], modalite=levels, effectif=counts)
