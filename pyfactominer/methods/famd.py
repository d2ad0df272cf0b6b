"""Factor analysis of mixed data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import Metric
from pyfactominer.core.types import Ints, Mask
from pyfactominer.methods import famd_blocks, famd_table
from pyfactominer.methods.active import Active
from pyfactominer.methods.dispatch import study_of
from pyfactominer.methods.famd_result import FAMDCall, FAMDResult, metric_of
from pyfactominer.results.blocks import eig_table, named
from pyfactominer.results.recipe import as_in_r
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.frame import numeric_mask
from pyfactominer.tables.indicators import own_copy
from pyfactominer.tables.messages import check_flag, check_integer, report_constant
from pyfactominer.tables.roles import r_positions
from pyfactominer.tables.selectors import Selector


@as_in_r("FactoMineR")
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
        labels, a mask, R's positions as `R[11:12]`, or Python's as `iloc[...]`.
    row_w
        Weights of the active rows, or the column that holds them. `count_weights` or
        `survey_weights` says which kind they are.
    tab_disj
        The disjunctive table of `base` with its gaps estimated, to analyse in its place.

    Examples
    --------
    >>> from pyfactominer import load_dataset
    >>> res = FAMD(load_dataset("geomorphology"))
    >>> res.var.coord.loc["Drift"].round(3).tolist()[:2]
    [0.461, 0.547]
    """
    study, ncp = study_of(FAMD, locals(), "base"), check_integer("ncp", ncp)
    columns, aside = study.without_totals(*study.table.split(sup_var=sup_var))
    numeric = numeric_mask(study.frame)
    quanti, quali = columns[numeric[columns]], columns[~numeric[columns]]
    sup_quanti, sup_quali = aside[numeric[aside]], aside[~numeric[aside]]
    study.read_rows(columns, factors := np.append(quali, sup_quali))
    ready = famd_table.read_famd_table(study, columns, (quali, sup_quali), tab_disj)

    active = study.measured(Cloud.of(ready.completed, quanti), ready.own)
    numbers, labels = active.numbers, active.numbers.names.append(ready.own.levels)
    count = len(labels) - len(quali)  # the levels of a variable have one tie
    found = active.analysed(_metric(active), min(ncp, count), min(active.weighing - 1, len(labels)))
    if count == 1 < len(labels):
        found = found.signed_by_first_row()

    sup = active.sup_numbers(found, ready.completed, sup_quanti) if len(sup_quanti) else None
    others = active.sup_factors(found, ready.others) if len(sup_quali) else None
    numbers = numbers + sup if sup else numbers
    numbers.warn(" Estimating them first, for tab_disj, is better.")
    frame, standardised = numbers.filled(ready.frame), None
    if sup:
        table = study.active_rows(ready.completed, sup_quanti)
        standardised = famd_blocks.standardise(table, sup.means, sup.deviation)

    result = FAMDResult(
        eig=eig_table(found.axes.kept**2, total=(found.axes.values**2).sum()),
        ind=found.individuals(),
        ind_sup=found.place(active.aside) if active.aside else None,
        var=famd_blocks._variables_block(active, found.axes, sup, others),
        quali_var=famd_blocks._categories_block(active, found.axes) if len(quali) else None,
        quanti_var=famd_blocks._numbers_block(active, found.axes) if len(quanti) else None,
        quanti_sup=sup.block() if sup else None,
        quali_sup=others.block if others else None,
        svd=found.svd(labels),
        call=FAMDCall(
            **found.call_fields(study.given),
            **_column_fields(active, labels, numeric, aside),
            X=frame,
            call=study.call.text,
            ind_sup=r_positions(study.sup_rows),
            quanti_sup=standardised,
            quali_sup=famd_blocks._factors_call(
                frame.take(factors, axis=1), others, found.axes, labels, len(sup_quanti)
            ),
            recoded=ready.recoded,
            tab_disj=own_copy(tab_disj, frame.index),
        ),
        _recipe=study.recipe(sup_var=aside),
    )
    result = study.finished(result, active)
    if check_flag("graph", graph):
        _draw(result, axes)
    return result


def _metric(active: Active) -> Metric:
    """The metric of the active columns, of which the constant numbers are reported."""
    names = active.numbers.names
    deviations = active.stats.deviation[: len(names)]
    varies = deviations.any() or (active.table.sizes > 1).any()
    report_constant(names[deviations == 0], every=not varies)
    return metric_of(active.stats.mean, deviations)


def _column_fields(active: Active, labels: pd.Index, numeric: Mask, aside: Ints) -> dict[str, Any]:
    """The fields of `call` that are about the columns."""
    stats, first, owners = active.stats, len(active.numbers.names), active.table.owners
    kinds = np.where(numeric, "quanti", "quali").astype(object)
    kinds[aside] += ".sup"
    return dict(
        col_w=named(np.ones(len(labels)), labels),
        scale_unit=False,
        centre=named(stats.mean, labels),
        ecart_type=named(np.append(stats.deviation[:first], np.zeros(len(owners))), labels),
        type=tuple(np.where(numeric, "s", "n").tolist()),
        nature_var=tuple(kinds),
        prop=named(stats.mean[first:], owners.index),
        sup_var=r_positions(aside),
        variable=owners,
    )


def _draw(result: FAMDResult, axes: Sequence[int]) -> None:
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
