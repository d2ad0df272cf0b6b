"""Factor analysis of mixed data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.axes import Axes, Metric, principal_axes
from pyfactominer.core.moments import Moments
from pyfactominer.core.projection import project
from pyfactominer.core.types import Floats, Ints, Mask
from pyfactominer.methods import factorial, famd_blocks
from pyfactominer.methods.dispatch import also_on_dask
from pyfactominer.methods.famd_result import (
    FAMDCall,
    FAMDFactors,
    FAMDResult,
    metric_of,
)
from pyfactominer.methods.famd_table import checked_factors, with_distinct_labels
from pyfactominer.methods.supplementary import sup_numbers
from pyfactominer.tables import categories, imputed, roles
from pyfactominer.tables.blocks import SupVariables, by_axis, eig_table, named
from pyfactominer.tables.calls import Call
from pyfactominer.tables.cloud import Cloud, warn_of_gaps, weighing_rows, with_gaps_filled
from pyfactominer.tables.frame import as_frame, numeric_mask
from pyfactominer.tables.indicators import Indicators, at_means, warn_of_identifiers, warn_of_unheld
from pyfactominer.tables.messages import flag, listed, warn, whole
from pyfactominer.tables.new_levels import recoding
from pyfactominer.tables.selectors import Selector


@also_on_dask
def FAMD(
    base: Any,
    ncp: int | float = 5,
    graph: bool = False,
    sup_var: Selector = None,
    ind_sup: Selector = None,
    axes: Sequence[int] = (1, 2),
    row_w: Any = None,
    tab_disj: Any = None,
) -> FAMDResult:
    """Factor analysis of mixed data, as FactoMineR's `FAMD`.

    Parameters
    ----------
    base
        A table of numeric and categorical columns. A gap takes the mean of a numeric column,
        and is the level `variable.NA` of an active categorical one.
    ncp
        How many axes to keep, at most. `eig` lists only those.
    graph, axes
        Whether to draw R's default pictures, and on which two axes.
    sup_var, ind_sup
        Columns of either kind and rows that are placed on the axes without shaping them:
        labels, a mask, positions from 0, or R's positions as `R[11:12]`.
    row_w
        Weights of the active rows. Whole weights act as repeated rows.
    tab_disj
        The disjunctive table of `base` with its gaps estimated, to analyse in its place.

    Examples
    --------
    >>> from pyfactominer import load_dataset
    >>> res = FAMD(load_dataset("geomorphology"))
    >>> res.var.coord.loc["Drift"].round(3).tolist()[:2]
    [0.461, 0.547]
    """
    call = Call(FAMD, locals())
    frame, ncp = as_frame(base, "base"), whole("ncp", ncp)
    rows, sup_rows = roles.split(frame.index, "row", ind_sup=ind_sup)
    columns, aside = roles.split(frame.columns, "column", sup_var=sup_var)
    numeric = numeric_mask(frame)
    quanti, quali = columns[numeric[columns]], columns[~numeric[columns]]
    sup_quanti, sup_quali = aside[numeric[aside]], aside[~numeric[aside]]
    given = roles.weights(row_w, frame.index, rows, "row_w", "row")

    recipe = call.recipe(base=frame, sup_var=aside, ind_sup=sup_rows, row_w=given)
    plain = checked_factors(frame, np.append(quali, sup_quali))
    parts = {}
    if tab_disj is not None:
        parts = imputed.by_variable(tab_disj, frame, plain, frame.columns[columns])
    own = {name: plain[name] for name in frame.columns[quali]}
    others = {name: plain[name] for name in frame.columns[sup_quali]}
    if tab_disj is None:
        own = {n: categories.with_gap_level(f, categories.gap_label(n)) for n, f in own.items()}
    completed = imputed.with_imputed_numbers(frame, parts, frame.columns[numeric])
    frame = categories.with_columns(frame, own | others)
    everyone = Cloud.of(completed, quanti)
    numbers = everyone.take(rows if len(sup_rows) else None, roles.as_counts(given))
    factorial.require_rows(numbers.rows)
    labelled, weighing = with_distinct_labels(own), weighing_rows(numbers.rows)
    table = Indicators(labelled, parts).held(weighing)
    warn_of_identifiers(own)
    warn_of_unheld(labelled, table.factors)

    active, stats, gaps = table.beside(numbers).measured()
    first, names, levels = len(quanti), numbers.names, table.levels
    metric, count, most = space(stats, active.rows.weighing, names, table.sizes)
    found = principal_axes(active.rows, stats, metric, min(ncp, count), most)
    points = project(active.rows, found.metric, found.vectors)
    shares, labels = factorial.shares_of(active.rows), names.append(levels)
    blocks = famd_blocks.own_blocks(active.rows, stats, found, names, table)

    gaps, means, standardised = gaps[:first], stats.mean[:first], None
    if len(sup_rows):
        placed = at_means(table.beside(everyone.take(sup_rows)), stats.mean)
        gaps = gaps + placed.gaps()[:first]
        blocks["ind_sup"] = factorial.placed(
            project(placed.rows, found.metric, found.vectors), placed.index
        )
    links, freedom = [], []
    if len(sup_quanti):
        sup = sup_numbers(completed, sup_quanti, sup_var, active.rows, points.coord)
        cor = by_axis(sup.cor, sup.names)
        blocks["quanti_sup"] = SupVariables(cor.fillna(0), cor, cor**2)
        links, freedom = [cor**2], [1] * len(cor)
        standardised = famd_blocks.standardised(
            Cloud.of(completed, sup_quanti).take(rows), sup, shares
        )
        names, means = names.append(sup.names), np.append(means, sup.means)
        gaps = np.append(gaps, sup.gaps)
    if gaps.any():
        warn_of_gaps(names, gaps, " Estimating them first, for tab_disj, is better.")
        frame = with_gaps_filled(frame, names[gaps > 0], means[gaps > 0])
    factors = FAMDFactors(frame.take(np.append(quali, sup_quali), axis=1)) if plain else None
    if others and factors:
        clear = categories.with_clear_levels(others, frame, range(1, len(frame) + 1))
        sup_table = Indicators(categories.with_yes_no_named(clear), parts).held(weighing)
        blocks["quali_sup"], weights, centres = famd_blocks.sup_categories(
            sup_table, active, found, points
        )
        links, freedom = [*links, blocks["quali_sup"].eta2], [*freedom, *(sup_table.sizes - 1)]
        factors = factors_call(
            factors.quali_sup, sup_table, weights, centres, labels, len(sup_quanti)
        )
    if links:
        blocks["var"] = famd_blocks.with_sup_links(blocks["var"], links, freedom)

    result = FAMDResult(
        eig=eig_table(found.kept**2, total=(found.values**2).sum()),
        ind=factorial.individuals(points, shares, found, active.index),
        svd=factorial.svd_block(points, found, active.index, labels),
        **blocks,
        call=FAMDCall(
            **column_fields(stats, found, numbers.names, table, numeric, aside),
            row_w=named(shares, active.index),
            X=frame,
            row_w_init=named(np.ones(len(rows)) if given is None else given, active.index),
            call=call.text,
            ind_sup=roles.r_positions(sup_rows),
            quanti_sup=standardised,
            quali_sup=factors,
            recoded=recoding(own, labelled),
            tab_disj=imputed.own_copy(tab_disj, frame.index),
        ),
        _recipe=recipe,
    )
    if flag("graph", graph):
        draw(result, axes)
    return result


def space(stats: Moments, rows: int, numbers: pd.Index, sizes: Ints) -> tuple[Metric, int, int]:
    """The metric, and the numbers of eigenvalues and of singular values: levels have one tie."""
    deviations = stats.deviation[: len(numbers)]
    if not deviations.any() and not (sizes > 1).any():
        raise ValueError("Every active column is constant, so there is nothing to analyse.")
    if not deviations.all():
        constant = listed(numbers[deviations == 0])
        warn(f"Constant over the active rows, so with no part in the axes: {constant}.")
    width = len(stats.mean)
    return metric_of(stats.mean, deviations), width - len(sizes), min(rows - 1, width)


def column_fields(
    stats: Moments, found: Axes, numbers: pd.Index, table: Indicators, numeric: Mask, aside: Ints
) -> dict[str, Any]:
    """The fields of `call` that are about the columns."""
    first, levels, labels = len(numbers), table.levels, numbers.append(table.levels)
    kinds = np.where(numeric, "quanti", "quali").astype(object)
    kinds[aside] += ".sup"
    return dict(
        col_w=named(found.metric.weights, labels),
        scale_unit=False,
        ncp=len(found.kept),
        centre=named(stats.mean, labels),
        ecart_type=named(np.append(stats.deviation[:first], np.zeros(len(levels))), labels),
        type=tuple(np.where(numeric, "s", "n").tolist()),
        nature_var=tuple(kinds),
        prop=named(stats.mean[first:], levels),
        sup_var=roles.r_positions(aside),
        variable=table.owners,
    )


def factors_call(
    frame: pd.DataFrame,
    sup: Indicators,
    weights: Floats,
    centres: Floats,
    labels: pd.Index,
    numbers: int,
) -> FAMDFactors:
    """The part of `call` for the factors `sup`, which follow `numbers` supplementary columns."""
    start = len(labels) + numbers + 1
    return FAMDFactors(
        frame,
        modalite=pd.Series(sup.sizes, sup.names),
        nombre=named(weights, sup.levels),
        barycentre=pd.DataFrame(centres, sup.levels, labels),
        numero=tuple(range(start, start + len(sup.names))),
    )


def draw(result: FAMDResult, axes: Sequence[int]) -> None:
    """R's default pictures: the individuals, the variables, the categories, the numbers."""
    if result.call.ncp < 2:
        result.plot(choix="scree")
        return
    result.plot(axes=axes, choix="ind")
    if result.quali_var or result.quali_sup:
        result.plot(axes=axes, choix="ind", invisible=["quali", "quali.sup"])
    shown = {"var": result.var, "quali": result.quali_var, "quanti": result.quanti_var}
    for choix, block in shown.items():
        if block:
            result.plot(axes=axes, choix=choix)
