"""Principal component analysis."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.axes import Axes, Metric
from pyfactominer.core.moments import Moments, level_means, ratio
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods import factorial
from pyfactominer.methods.analysis import Analysis
from pyfactominer.methods.dispatch import also_on_dask
from pyfactominer.methods.pca_result import PCACall, PCAResult, QualiSupCall
from pyfactominer.methods.supplementary import SupNumbers, categories_block, sup_levels, sup_numbers
from pyfactominer.tables import roles
from pyfactominer.tables.blocks import SupCategories, SupVariables, Variables, by_axis, named
from pyfactominer.tables.calls import Call
from pyfactominer.tables.categories import factors_of, with_columns, with_yes_no_named
from pyfactominer.tables.cloud import Cloud, require_numeric, warn_of_gaps, with_gaps_filled
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.messages import flag, report_constant, whole
from pyfactominer.tables.selectors import Selector, position_hint

IMPUTE_FIRST = " Estimating them first, as imputePCA does, is better."


@also_on_dask
def PCA(
    X: Any,
    scale_unit: bool = True,
    ncp: int | float = 5,
    ind_sup: Selector = None,
    quanti_sup: Selector = None,
    quali_sup: Selector = None,
    row_w: Any = None,
    col_w: Any = None,
    graph: bool = False,
    axes: Sequence[int] = (1, 2),
) -> PCAResult:
    """Principal component analysis, as FactoMineR's `PCA`.

    Parameters
    ----------
    X
        A pandas, Polars, Arrow or Dask table, or a 2-D array. Gaps take their column's mean.
    scale_unit
        Whether each column is scaled to unit variance.
    ncp
        How many axes to keep, at most. `eig` lists them all.
    ind_sup, quanti_sup, quali_sup
        Rows, numeric columns and categorical columns that are placed on the axes without
        shaping them: labels, a mask, positions from 0, or R's positions as `R[11:12]`.
    row_w, col_w
        Weights of the active rows and columns. Whole row weights act as repeated rows.
    graph, axes
        Whether to draw the individuals and the variables, and on which two axes.

    Examples
    --------
    >>> from pyfactominer import R, load_dataset
    >>> res = PCA(load_dataset("decathlon"), quanti_sup=R[11:12], quali_sup="Competition")
    >>> res.ind.coord.loc["SEBRLE"].round(3).tolist()[:2]
    [0.792, 0.772]
    """
    call = Call(PCA, locals())
    frame, scale_unit, ncp = as_frame(X), flag("scale_unit", scale_unit), whole("ncp", ncp)
    rows, sup_rows = roles.split(frame.index, "row", ind_sup=ind_sup)
    columns, quanti, quali = roles.split(
        frame.columns, "column", quanti_sup=quanti_sup, quali_sup=quali_sup
    )
    hint = position_hint(quali_sup) or position_hint(quanti_sup)
    require_numeric(frame, columns, "X", f"Correct it, drop it, or put it in quali_sup.{hint}")
    given = roles.weights(row_w, frame.index, rows, "row_w", "row")
    table = Cloud.of(frame, columns)
    active = table.take(rows if len(sup_rows) else None, roles.as_counts(given))
    factorial.require_rows(active.rows)

    active, stats, gaps = active.measured()
    weights = roles.column_weights(col_w, frame.columns, columns, "Use quanti_sup instead.")
    recipe = call.recipe(
        X=frame, ind_sup=sup_rows, quanti_sup=quanti, quali_sup=quali, row_w=given, col_w=weights
    )
    metric = metric_for(stats, active.names, scale_unit, weights)
    found = Analysis.of(active, stats, metric, ncp, min(active.rows.weighing - 1, len(columns)))
    scores = found.points.coord

    blocks: dict[str, Any] = {}
    extras: dict[str, Any] = {}
    names, means = active.names, stats.mean
    if len(sup_rows):
        others = table.take(sup_rows).filled(stats.mean)
        gaps = gaps + others.gaps()
        blocks["ind_sup"] = found.place(others)
    if len(quanti):
        sup = sup_numbers(frame, quanti, quanti_sup, active.rows, scores)
        blocks["quanti_sup"] = sup_variables(sup, scale_unit)
        names, means = names.append(sup.names), np.append(means, sup.means)
        gaps = np.append(gaps, sup.gaps)
    if gaps.any():
        warn_of_gaps(names, gaps, IMPUTE_FIRST)
        frame = with_gaps_filled(frame, names[gaps > 0], means[gaps > 0])
    if len(quanti):
        extras["quanti_sup"] = frame.take(quanti, axis=1).take(rows)
    if len(quali):
        frame, blocks["quali_sup"], extras["quali_sup"] = _categories(
            frame, quali, rows, active, metric, scores
        )

    result = PCAResult(
        eig=found.eig(),
        var=variables(found.axes, stats, active.names),
        ind=found.individuals(),
        svd=found.svd(),
        **blocks,
        call=PCACall(
            **found.call_fields(given),
            col_w=named(metric.weights, active.names),
            scale_unit=scale_unit,
            centre=named(metric.centre, active.names),
            ecart_type=named(metric.scale, active.names),
            X=frame,
            call=call.text,
            ind_sup=roles.r_positions(sup_rows),
            **extras,
        ),
        _recipe=recipe,
    )
    if flag("graph", graph):
        draw(result, axes)
    return result


def draw(result: PCAResult, axes: Sequence[int]) -> None:
    """R's default pictures: the individuals and the variables."""
    for choix in ("ind", "var") if result.call.ncp > 1 else ("scree",):
        result.plot(axes=axes, choix=choix)


def metric_for(stats: Moments, names: pd.Index, scale_unit: bool, weights: Floats) -> Metric:
    """The metric of the columns `names`, of which the constant ones are reported."""
    constant = stats.constant
    report_constant(names[constant], every=bool(constant.all()))
    scale = np.where(constant | (not scale_unit), 1.0, stats.deviation)
    return Metric(stats.mean, scale, weights)


def variables(found: Axes, stats: Moments, names: pd.Index) -> Variables:
    """The block of active columns."""
    coord = found.column_coord
    cor = ratio(coord, (stats.deviation / found.metric.scale)[:, None])
    return Variables(*(by_axis(part, names) for part in (coord, cor, cor**2, found.column_contrib)))


def sup_variables(sup: SupNumbers, scale_unit: bool) -> SupVariables:
    """The block of supplementary numeric columns."""
    cor = by_axis(sup.cor, sup.names)
    spread = np.sign(sup.deviation) if scale_unit else sup.deviation
    return SupVariables(by_axis(np.nan_to_num(sup.cor) * spread[:, None], sup.names), cor, cor**2)


def _categories(
    frame: pd.DataFrame, quali: Ints, rows: Ints, active: Cloud, metric: Metric, scores: Floats
) -> tuple[pd.DataFrame, SupCategories, QualiSupCall]:
    """The table with its factors named for the map, their block, and their part of `call`."""
    factors = factors_of(frame, quali, reserved=range(1, len(frame) + 1))
    sup = sup_levels(with_yes_no_named(factors), active.rows, scores)
    weights, gaps = level_means(sup.members, metric.centre)
    gaps[np.isnan(sup.scores.r()[:, 0])] = 0  # a level that every row has is the centre itself
    dist2 = gaps**2 @ metric.stretch**2
    block = categories_block(sup.names, sup.levels, sup.scores, sup.eta2, dist2)
    frame = with_columns(frame, factors)
    kept, centres = frame.take(quali, axis=1).take(rows), gaps + metric.centre
    sizes = pd.Series(sup.members.sizes, sup.names)
    return (
        frame,
        block,
        categories_call(kept, quali, sizes, named(weights, sup.levels), centres, active.names),
    )


def categories_call(
    table: pd.DataFrame, quali: Ints, sizes: Any, weights: Any, centres: Floats, names: pd.Index
) -> QualiSupCall:
    """The part of `call` for the factors at `quali`, whose levels have `centres` on `names`."""
    barycentre = pd.DataFrame(centres, weights.index, names)
    return QualiSupCall(table, sizes, weights, barycentre, tuple((quali + 1).tolist()))
