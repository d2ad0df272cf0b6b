"""Multiple correspondence analysis."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.association import LevelScores
from pyfactominer.core.axes import Axes, Metric, principal_axes
from pyfactominer.core.moments import Moments, moments, ratio
from pyfactominer.core.projection import Projection, project
from pyfactominer.core.random import RRandom
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods import factorial, mca_table
from pyfactominer.methods.dispatch import also_on_dask
from pyfactominer.methods.mca_levels import axis_scores, on_axes, other_levels, own_levels
from pyfactominer.methods.mca_rates import with_modified_rates
from pyfactominer.methods.mca_result import (
    AXIS,
    MCACall,
    MCACategories,
    MCACorrelations,
    MCAExcluded,
    MCAIndividuals,
    MCAResult,
    MCASupCategories,
    metric_of,
    placed,
)
from pyfactominer.methods.mca_ventilation import threshold
from pyfactominer.methods.supplementary import sup_levels, sup_numbers
from pyfactominer.tables import roles
from pyfactominer.tables.blocks import by_axis, eig_table, named
from pyfactominer.tables.calls import Call
from pyfactominer.tables.cloud import Cloud, warn_of_gaps, with_gaps_filled
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.imputed import own_copy, with_imputed_numbers
from pyfactominer.tables.indicators import Indicators, at_means, refuse_identifiers
from pyfactominer.tables.messages import flag, one_of, whole
from pyfactominer.tables.selectors import Selector, position_hint


@also_on_dask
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
        shaping them: labels, a mask, positions from 0, or R's positions as `R[20:36]`.
    excl
        Categories to leave out of the distances (specific MCA): their labels, or their
        positions among the active categories.
    graph, axes
        Whether to draw R's default pictures, and on which two axes.
    level_ventil, seed
        The rows of a level with a smaller share are dealt at random among the other
        levels, as R does after `set.seed(seed)`. In an ordered factor it joins a neighbour.
    row_w
        Weights of the active rows. Whole weights act as repeated rows.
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
    call = Call(MCA, locals())
    frame, ncp, least = as_frame(X), whole("ncp", ncp), threshold(level_ventil)
    method = one_of("method", method, ("Indicator", "Burt"))
    na_method = one_of("na_method", na_method, ("NA", "Average"))
    if least and tab_disj is not None:
        raise ValueError("level_ventil can't change the levels of tab_disj. Give one or the other.")
    rows, sup_rows = roles.split(frame.index, "row", ind_sup=ind_sup)
    columns, quanti, quali = roles.split(
        frame.columns, "column", quanti_sup=quanti_sup, quali_sup=quali_sup
    )
    given = roles.weights(row_w, frame.index, rows, "row_w", "row")
    everyone = Cloud(Rows(len(frame)), frame.index, pd.Index([]))
    bare = everyone.take(rows if len(sup_rows) else None, roles.as_counts(given))
    factorial.require_rows(bare.rows)

    both = np.append(columns, quali)
    refuse_identifiers(frame, both)
    mca_table.require_categories(frame, both, position_hint(quanti_sup) or position_hint(quali_sup))
    ready = mca_table.prepared(
        frame, (columns, quali), bare.rows, na_method == "Average", least, RRandom(seed), tab_disj
    )
    given_table, frame, table, names = frame, ready.frame, ready.own, ready.own.names

    active, stats, _ = table.beside(bare).measured()
    levels, left_out = table.levels, mca_table.excluded(excl, table, ready.recoded)
    metric, count, most = space(stats, active.rows.weighing, table.sizes, left_out)
    found = principal_axes(active.rows, stats, metric, min(ncp, count), most)
    points, shares = (
        project(active.rows, found.metric, found.vectors),
        factorial.shares_of(bare.rows),
    )
    burt = method == "Burt"
    blocks, vectors = own_blocks(active.rows, stats, found, count, table, left_out, burt)
    if len(sup_rows):
        aside = at_means(table.beside(everyone.take(sup_rows)), stats.mean)
        blocks["ind_sup"] = placed(project(aside.rows, found.metric, found.vectors), aside.index)
    if len(quali):
        blocks["quali_sup"] = _sup_categories(
            ready, bare, active.rows if burt else None, points.coord, found
        )
    if len(quanti):
        sup = sup_numbers(frame, quanti, quanti_sup, bare.rows, points.coord)
        cor = sup.cor
        if sup.names[0] in ready.estimated:
            completed = with_imputed_numbers(frame, ready.estimated, sup.names)
            cor = sup_numbers(completed, quanti, quanti_sup, bare.rows, points.coord).cor
        else:
            warn_of_gaps(sup.names, sup.gaps)
        blocks["quanti_sup"] = MCACorrelations(by_axis(cor, sup.names, AXIS))
        if sup.gaps.any():
            frame = with_gaps_filled(frame, sup.names[sup.gaps > 0], sup.means[sup.gaps > 0])

    weights = np.ones(len(rows)) if given is None else given
    result = MCAResult(
        ind=MCAIndividuals(
            contrib=by_axis(points.contrib(shares, found.kept), bare.index, AXIS),
            **vars(placed(points, bare.index)),
        ),
        svd=factorial.svd_block(points, replace(found, vectors=vectors), bare.index, levels, AXIS),
        **blocks,
        call=MCACall(
            X=frame,
            marge_col=named(found.metric.weights, levels),
            marge_row=named(shares, bare.index),
            ncp=len(found.kept),
            row_w=named(weights, bare.index),
            excl=roles.r_positions(left_out),
            call=call.text,
            N=float(weights.sum() * len(names)),
            row_sup=roles.r_positions(sup_rows),
            col_sup=roles.r_positions(len(levels) + np.arange(ready.others.sizes.sum())),
            ind_sup=roles.r_positions(sup_rows),
            quali=tuple((columns + 1).tolist()),
            quali_sup=roles.r_positions(quali),
            quanti_sup=roles.r_positions(quanti),
            method=method,
            na_method=na_method,
            level_ventil=least,
            seed=seed,
            variable=table.owners,
            recoded=ready.recoded,
            tab_disj=own_copy(tab_disj, frame.index),
            _estimated=None if tab_disj is None else ready.disjunctive(),
        ),
        _recipe=call.recipe(
            X=given_table,
            ind_sup=sup_rows,
            quanti_sup=quanti,
            quali_sup=quali,
            excl=left_out,
            row_w=given,
            method=method,
            na_method=na_method,
        ),
    )
    if flag("graph", graph):
        draw(result, axes)
    return result


def space(stats: Moments, rows: int, sizes: Ints, left_out: Ints) -> tuple[Metric, int, int]:
    """The metric, and the numbers of eigenvalues and of singular values: levels have one tie."""
    margin = stats.mean / len(sizes)
    margin[left_out] = 0
    if not margin[np.repeat(sizes, sizes) > 1].any():
        cause = (
            "excl leaves out every category" if len(left_out) else "Every active column is constant"
        )
        raise ValueError(f"{cause}, so there is nothing to analyse.")
    most = min(rows - 1, len(margin))
    return metric_of(margin, len(sizes)), min(most, len(margin) - len(sizes)), most


def own_blocks(
    rows: Rows,
    stats: Moments,
    found: Axes,
    count: int,
    table: Indicators,
    left_out: Ints,
    burt: bool,
) -> tuple[dict[str, Any], Floats]:
    """`eig`, `var` and `excl`, which follow from the axes and the moments, and R's `svd$V`."""
    levels, names = table.levels, table.names
    centres = own_levels(rows, stats, found) if burt or len(left_out) else None
    vectors = found.vectors.copy()
    if centres is not None:
        vectors[left_out] = ratio(centres.coord[left_out], found.kept**2, 0.0)
    means = vectors * found.kept**2
    scores = axis_scores(table.sizes, stats.mean * stats.weight, means, found, stats.weight)
    figures = _figures(scores, stats, centres if burt else None)
    kept = np.delete(np.arange(len(levels)), left_out)
    counted_weights = np.where(found.metric.weights > 0, scores.weights, 0)
    eigenvalues = found.values[:count] ** 2
    eig = eig_table(eigenvalues**2 if burt else eigenvalues, "dim ")
    blocks: dict[str, Any] = {
        "eig": with_modified_rates(eig, eigenvalues, len(names)) if len(left_out) else eig,
        "var": MCACategories(
            **_labelled(figures | {"contrib": found.column_contrib}, levels, kept),
            eta2=by_axis(replace(scores, weights=counted_weights).eta2(), names, AXIS),
        ),
    }
    if len(left_out):
        blocks["excl"] = MCAExcluded(**_labelled(figures, levels, left_out))
    return blocks, vectors


def sup_block(
    table: Indicators, scores: LevelScores, stats: Moments, burt: Projection | None
) -> MCASupCategories:
    """Supplementary levels, from the means of their rows and the moments of their indicators."""
    figures = _labelled(_figures(scores, stats, burt), table.levels, slice(None))
    return MCASupCategories(**figures, eta2=by_axis(scores.eta2(), table.names, AXIS))


def _figures(scores: LevelScores, stats: Moments, burt: Projection | None) -> dict[str, Floats]:
    """Categories, from the means of their rows. `burt` has those means in the whole space."""
    varies = np.repeat(scores.sizes, scores.sizes) > 1
    means = np.where(varies[:, None], scores.gaps, 0.0)
    if burt is None:
        points = Projection(ratio(means, scores.deviation, 0.0), stats.variance / stats.mean**2)
    else:
        points = Projection(means, burt.dist2)
    return {
        "coord": points.coord,
        "cos2": Projection(points.coord, points.dist2 * varies).cos2(),
        "v_test": scores.v_test() * (1 if burt is None else scores.deviation),
    }


def _labelled(figures: dict[str, Floats], levels: pd.Index, chosen: Any) -> dict[str, Any]:
    return {name: by_axis(part[chosen], levels[chosen], AXIS) for name, part in figures.items()}


def _sup_categories(
    ready: mca_table.Prepared, bare: Cloud, burt: Rows | None, coord: Floats, found: Axes
) -> MCASupCategories:
    """Supplementary factors. For the Burt method, `burt` is the active table."""
    table = ready.others
    members = table.beside(bare)
    rows = (members.filled(members.means()) if len(members.names) else members).rows
    stats, centres = moments(rows, full=False), None
    if burt is None:
        weights, means = other_levels(rows, Rows.of(coord, rows.weights), np.zeros(coord.shape[1]))
    else:
        weights, gaps = other_levels(rows, burt, found.metric.centre)
        centres = on_axes(gaps, found)
        means = centres.coord
    scores = axis_scores(table.sizes, weights, means, found, stats.weight)
    block = sup_block(table, scores, stats, centres)
    if not table.imputed:
        return block
    # As in R, the ratios are of the answers given, with the gaps as a level.
    answers = {name: pd.Categorical(ready.frame[name]) for name in table.names}
    eta2 = sup_levels(answers, bare.rows, coord).eta2
    return replace(block, eta2=by_axis(eta2, table.names, AXIS))


def draw(result: MCAResult, axes: Sequence[int]) -> None:
    """R's default pictures: the categories, the individuals, the variables, the numbers."""
    if result.call.ncp < 2:
        result.plot(choix="scree")
        return
    result.plot(axes=axes, choix="ind", invisible="ind")
    result.plot(axes=axes, choix="ind", invisible=["var", "quali.sup", "quanti.sup"])
    result.plot(axes=axes, choix="var")
    if result.quanti_sup:
        result.plot(axes=axes, choix="quanti.sup")
