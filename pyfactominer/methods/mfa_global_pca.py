"""An MFA as one weighted PCA of its scaled columns: `global_pca`, and their common `call`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.moments import ratio
from pyfactominer.methods.engine.factorial import placed
from pyfactominer.methods.engine.study import Analysis
from pyfactominer.methods.mfa_fit import BalancedPCA
from pyfactominer.methods.mfa_table import GroupedTable
from pyfactominer.methods.pca import PCACall, PCAResult, QualiSupCall
from pyfactominer.results.blocks import SupCategories, SupVariables, Variables, by_axis, named
from pyfactominer.tables import levels as categories
from pyfactominer.tables import roles
from pyfactominer.tables.weights import Kind, Weights


def pca_call(table: GroupedTable, found: Analysis, kind: Kind | None) -> dict[str, Any]:
    """The light fields that the `call` of an MFA shares with that of its PCA."""
    labels = found.cloud.names
    return {
        **found.call_fields(Weights.of_result(table.weights)),
        "row_w_kind": kind,
        "col_w": named(found.axes.metric.weights, labels),
        "scale_unit": False,
        "centre": named((table.metric.centre - table.origin)[table.active], labels),
        "ecart_type": named(np.ones(len(labels)), labels),
        "ind_sup": roles.r_positions(table.aside),
    }


def _factors(table: GroupedTable) -> pd.DataFrame:
    frame = table.frame[table.indicators.names]
    reserved = range(1, len(frame) + 1)
    return categories.with_columns(
        frame, categories.factors_of(frame, np.arange(frame.shape[1]), reserved)
    )


def factors_call(table: GroupedTable) -> QualiSupCall:
    """Every factor, as a supplementary one of the PCA."""
    labels, first = table.level_owners().index, len(table.labels) + 1
    levels, at = table.where("quali"), table.active
    means = (
        table.level_gaps(levels) / table.metric.scale[at] + (table.metric.centre - table.origin)[at]
    )
    return QualiSupCall(
        quali_sup=_factors(table).iloc[: len(table.weights)],
        modalite=pd.Series(table.indicators.sizes, table.indicators.names),
        nombre=named(table.metric.centre[levels] * table.spread.stats.weight, labels),
        barycentre=pd.DataFrame(means, labels, table.labels[at]),
        numero=tuple(range(first, first + len(table.indicators.factors))),
    )


def global_pca(fit: BalancedPCA, call: str, kind: Kind | None) -> PCAResult:
    """The PCA, with the factors as supplementary."""
    table, found, (coord, cor) = fit.table, fit.analysis(), fit.columns()
    axes, at, labels = found.axes, table.active, table.labels
    blocks: dict[str, Any] = {}
    extras: dict[str, Any] = {}
    frame = table.scaled(slice(None))
    if len(table.aside):
        blocks["ind_sup"] = found.place(table.sup_rows())
    if at.stop < len(labels):
        parts = (by_axis(part[at.stop :], labels[at.stop :]) for part in (coord, cor, cor**2))
        blocks["quanti_sup"] = SupVariables(*parts)
        extras["quanti_sup"] = frame.iloc[: len(table.weights), at.stop :]
    if table.indicators.factors:
        centres, scores = fit.level_scores(table.where("quali"))
        extras["quali_sup"] = factors_call(table)
        levels = extras["quali_sup"].nombre.index
        blocks["quali_sup"] = SupCategories(
            v_test=by_axis(scores.v_test(), levels),
            eta2=by_axis(scores.eta2(), table.indicators.names),
            **vars(placed(centres, levels)),
        )
        frame = pd.concat([frame, _factors(table)], axis=1)
    figures = (coord[at], cor[at], cor[at] ** 2, axes.column_contrib)
    vectors = np.where(fit.excluded[at, None], ratio(coord[at], axes.kept, 0.0), axes.vectors)
    return PCAResult(
        eig=found.eig(),
        var=Variables(*(by_axis(part, labels[at]) for part in figures)),
        ind=found.individuals(),
        svd=replace(found, axes=replace(axes, vectors=vectors)).svd(),
        **blocks,
        call=PCACall(X=frame, call=call, **pca_call(table, found, kind), **extras),
    )
