"""Multiple correspondence analysis."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyfactominer.core.factorial.axes import Metric
from pyfactominer.core.random import RRandom
from pyfactominer.core.types import Ints
from pyfactominer.methods import mca_blocks, mca_table
from pyfactominer.methods.active import Active
from pyfactominer.methods.dispatch import study_of
from pyfactominer.methods.mca_result import AXIS, MCACall, MCAResult, metric_of
from pyfactominer.methods.mca_ventilation import check_level_ventil
from pyfactominer.methods.supplementary import QUANTI_MEND
from pyfactominer.results.blocks import named
from pyfactominer.results.recipe import as_in_r
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.indicators import own_copy, refuse_identifiers
from pyfactominer.tables.messages import check_flag, check_integer, check_option, report_constant
from pyfactominer.tables.roles import r_positions
from pyfactominer.tables.selectors import Selector


@as_in_r("FactoMineR", random="level_ventil")
def MCA(
    X: Any,
    ncp: int | float = 5,
    ind_sup: Selector = None,
    quanti_sup: Selector = None,
    quali_sup: Selector = None,
    excl: Selector = None,
    graph: bool = False,
    level_ventil: float = 0,
    axes: Sequence[int] = (1, 2),
    row_w: Any = None,
    method: str = "Indicator",
    na_method: str = "NA",
    tab_disj: Any = None,
    seed: int = 0,
) -> MCAResult:
    """Multiple correspondence analysis, as FactoMineR's `MCA`.

    Parameters
    ----------
    X
        A table of categories: text, booleans, Categoricals, or whole numbers used as codes.
    ncp
        How many axes to keep, at most. `eig` lists them all.
    ind_sup, quanti_sup, quali_sup
        Rows, numeric columns and categorical columns that are placed on the axes without
        shaping them: labels, a mask, R's positions as `R[20:36]`, or Python's as `iloc[...]`.
    excl
        Categories to leave out of the distances (specific MCA): their labels, or their
        positions among the active categories.
    graph, axes
        Whether to draw R's default pictures, and on which two axes.
    level_ventil, seed
        The rows of a level with a smaller share are dealt at random among the other
        levels, as R does after `set.seed(seed)`. In an ordered factor it joins a neighbour.
    row_w
        Weights of the active rows, or the column that holds them. `count_weights` or
        `survey_weights` says which kind they are.
    method
        "Indicator", or "Burt" for the eigenvalues and categories of the Burt table.
    na_method
        "NA" makes gaps a level. "Average" gives a gap the share of each level.
    tab_disj
        The disjunctive table of `X` with its gaps estimated, to analyse in its place.

    Examples
    --------
    >>> from pyfactominer import R, load_dataset
    >>> res = MCA(load_dataset("tea"), quanti_sup="age", quali_sup=R[20:36])
    >>> res.var.coord.loc["tea shop"].round(3).tolist()[:2]
    [-0.06, 2.286]
    """
    study = study_of(MCA, locals(), "X")
    ncp, least = check_integer("ncp", ncp), check_level_ventil(level_ventil)
    method = check_option("method", method, ("Indicator", "Burt"))
    na_method = check_option("na_method", na_method, ("NA", "Average"))
    if least and tab_disj is not None:
        raise ValueError("level_ventil can't change the levels of tab_disj. Give one or the other.")
    columns, quanti, quali = study.table.split(
        ["quanti_sup"], quanti_sup=quanti_sup, quali_sup=quali_sup
    )
    study.require_numeric(quanti, "quanti_sup", QUANTI_MEND)
    study.read_rows(columns, factors := np.append(columns, quali))
    refuse_identifiers(study.frame, factors)
    mca_table.require_categories(study.frame, factors)
    average, burt = na_method == "Average", method == "Burt"
    ready = mca_table.read_mca_table(
        study.frame, (columns, quali), study.bare, average, least, RRandom(seed), tab_disj
    )
    left_out, levels = mca_table.excluded(excl, ready.own, ready.recoded), ready.own.levels

    active = study.measured(Cloud.of(study.frame, np.arange(0)), ready.own)
    metric, rank = _metric(active, left_out), min(active.weighing - 1, len(levels))
    count = min(rank, len(levels) - len(columns))  # the levels of a variable have one tie
    found = active.analysed(metric, min(ncp, count), rank, AXIS)
    if len(levels) - len(columns) == 1:
        found = found.signed_by_first_row()

    frame, correlations = ready.frame, None
    if len(quanti):
        frame, correlations = mca_blocks._sup_numbers_block(active, found, ready, quanti)
    result = MCAResult(
        eig=mca_blocks._eig_block(found.axes.values[:count] ** 2, len(columns), left_out, burt),
        ind=mca_blocks.mca_individuals(found),
        **mca_blocks._own_categories(active, found, left_out, burt),
        ind_sup=mca_blocks.mca_sup_individuals(found, active.aside) if active.aside else None,
        quali_sup=mca_blocks._sup_categories_block(active, found, ready, burt)
        if len(quali)
        else None,
        quanti_sup=correlations,
        call=MCACall(
            **mca_blocks.row_fields(found, study.given, study.sup_rows),
            X=frame,
            marge_col=named(metric.weights, levels),
            excl=r_positions(left_out),
            call=study.call.text,
            N=study.weight * len(columns),
            col_sup=r_positions(len(levels) + np.arange(ready.others.sizes.sum())),
            quali=tuple((columns + 1).tolist()),
            quali_sup=r_positions(quali),
            quanti_sup=r_positions(quanti),
            method=method,
            na_method=na_method,
            level_ventil=least,
            seed=seed,
            variable=ready.own.owners,
            recoded=ready.recoded,
            tab_disj=own_copy(tab_disj, frame.index),
            _estimated=None if tab_disj is None else ready.disjunctive(),
        ),
        _recipe=study.recipe(
            quanti_sup=quanti, quali_sup=quali, excl=left_out, method=method, na_method=na_method
        ),
    )
    result = study.finished(result, active)
    if check_flag("graph", graph):
        _draw(result, axes)
    return result


def _metric(active: Active, left_out: Ints) -> Metric:
    """The chi-square metric, in which the levels `left_out` have no weight."""
    sizes = active.table.sizes
    margin = active.stats.mean / len(sizes)
    margin[left_out] = 0
    if not margin[np.repeat(sizes, sizes) > 1].any():
        report_constant((), every=not len(left_out))
        raise ValueError("excl leaves out every category, so there is nothing to analyse.")
    return metric_of(margin, len(sizes))


def _draw(result: MCAResult, axes: Sequence[int]) -> None:
    """R's default pictures: the categories, the individuals, the variables, the numbers."""
    if result.call.ncp < 2:
        result.plot(choix="scree")
        return
    result.plot(axes=axes, choix="ind", invisible="ind")
    result.plot(axes=axes, choix="ind", invisible=["var", "quali.sup", "quanti.sup"])
    result.plot(axes=axes, choix="var")
    if result.quanti_sup:
        result.plot(axes=axes, choix="quanti.sup")
