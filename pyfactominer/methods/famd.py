"""Factor analysis of mixed data."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.association import correlation_ratios
from pyfactominer.core.axes import Axes, principal_axes
from pyfactominer.core.moments import Moments, ratio
from pyfactominer.core.projection import Projection, project
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods import factorial
from pyfactominer.methods.famd_result import (
    FAMDCall,
    FAMDCategories,
    FAMDFactors,
    FAMDNumbers,
    FAMDResult,
    FAMDVariables,
    metric_of,
)
from pyfactominer.methods.famd_table import checked_factors, with_distinct_labels
from pyfactominer.methods.mca_levels import axis_scores, on_axes, other_levels, own_levels
from pyfactominer.methods.supplementary import sup_numbers
from pyfactominer.tables import categories, imputed, roles
from pyfactominer.tables.blocks import SupCategories, SupVariables, by_axis, eig_table, named
from pyfactominer.tables.calls import call_text
from pyfactominer.tables.cloud import Cloud, warn_of_gaps, weighing_rows, with_gaps_filled
from pyfactominer.tables.frame import as_frame, numeric_mask
from pyfactominer.tables.indicators import Indicators, at_means, warn_of_unheld
from pyfactominer.tables.messages import flag, listed, warn, whole
from pyfactominer.tables.new_levels import recoding
from pyfactominer.tables.selectors import Selector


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
    call = call_text(FAMD, locals())
    frame, ncp = as_frame(base, "base"), whole("ncp", ncp)
    rows, sup_rows = roles.split(frame.index, "row", ind_sup=ind_sup)
    columns, aside = roles.split(frame.columns, "column", sup_var=sup_var)
    numeric = numeric_mask(frame)
    quanti, quali = columns[numeric[columns]], columns[~numeric[columns]]
    sup_quanti, sup_quali = aside[numeric[aside]], aside[~numeric[aside]]
    given = roles.weights(row_w, frame.index, rows, "row_w", "row")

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
    warn_of_unheld(labelled, table.factors)

    active, stats, gaps = table.beside(numbers).measured()
    first, names, levels = len(quanti), numbers.names, table.levels
    found = _axes(active.rows, stats, names, table.sizes, ncp)
    points = project(active.rows, found.metric, found.vectors)
    shares, labels = factorial.shares_of(active.rows), names.append(levels)
    blocks = _own_blocks(active.rows, stats, found, names, table)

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
        values = Cloud.of(completed, sup_quanti).take(rows).filled(sup.means).rows.whole().numbers
        values = ratio(values - shares @ values, sup.deviation, 0.0)
        standardised = pd.DataFrame(values, active.index, sup.names)
        names, means = names.append(sup.names), np.append(means, sup.means)
        gaps = np.append(gaps, sup.gaps)
    if gaps.any():
        warn_of_gaps(names, gaps, " Estimating them first, for tab_disj, is better.")
        frame = with_gaps_filled(frame, names[gaps > 0], means[gaps > 0])
    factors = FAMDFactors(frame.take(np.append(quali, sup_quali), axis=1)) if plain else None
    if others and factors:
        clear = categories.with_clear_levels(others, frame, range(1, len(frame) + 1))
        sup_table = Indicators(categories.with_yes_no_named(clear), parts).held(weighing)
        blocks["quali_sup"], weights, centres = _sup_categories(sup_table, active, found, points)
        links, freedom = [*links, blocks["quali_sup"].eta2], [*freedom, *(sup_table.sizes - 1)]
        start = len(labels) + len(sup_quanti) + 1
        factors = replace(
            factors,
            modalite=pd.Series(sup_table.sizes, sup_table.names),
            nombre=named(weights, sup_table.levels),
            barycentre=pd.DataFrame(centres, sup_table.levels, labels),
            numero=tuple(range(start, start + len(others))),
        )
    if links:
        link = pd.concat(links)
        cos2 = by_axis(_link_cos2(link.to_numpy(), freedom), link.index)
        blocks["var"] = replace(blocks["var"], coord_sup=link, cos2_sup=cos2)

    kinds = np.where(numeric, "quanti", "quali").astype(object)
    kinds[aside] += ".sup"
    result = FAMDResult(
        eig=eig_table(found.kept**2, total=(found.values**2).sum()),
        ind=factorial.individuals(points, shares, found, active.index),
        svd=factorial.svd_block(points, found, active.index, labels),
        **blocks,
        call=FAMDCall(
            row_w=named(shares, active.index),
            col_w=named(found.metric.weights, labels),
            scale_unit=False,
            ncp=len(found.kept),
            centre=named(stats.mean, labels),
            ecart_type=named(np.append(stats.deviation[:first], np.zeros(len(levels))), labels),
            X=frame,
            row_w_init=named(np.ones(len(rows)) if given is None else given, active.index),
            call=call,
            ind_sup=roles.r_positions(sup_rows),
            quanti_sup=standardised,
            quali_sup=factors,
            type=tuple(np.where(numeric, "s", "n").tolist()),
            nature_var=tuple(kinds),
            prop=named(stats.mean[first:], levels),
            sup_var=roles.r_positions(aside),
            variable=table.owners,
            recoded=recoding(own, labelled),
            tab_disj=None if tab_disj is None else pd.DataFrame(tab_disj).copy(),
        ),
    )
    if flag("graph", graph):
        _draw(result, axes)
    return result


def _axes(rows: Rows, stats: Moments, numbers: pd.Index, sizes: Ints, ncp: int) -> Axes:
    deviations = stats.deviation[: len(numbers)]
    if not deviations.any() and not (sizes > 1).any():
        raise ValueError("Every active column is constant, so there is nothing to analyse.")
    if not deviations.all():
        constant = listed(numbers[deviations == 0])
        warn(f"Constant over the active rows, so with no part in the axes: {constant}.")
    kept, most = min(ncp, rows.width - len(sizes)), min(rows.weighing - 1, rows.width)
    return principal_axes(rows, stats, metric_of(stats.mean, deviations), kept, most)


def _link_cos2(links: Floats, freedom: Any) -> Floats:
    """The quality of variables as groups of columns, which have this many degrees of freedom."""
    return ratio(links**2, np.asarray(freedom, dtype=float)[:, None])


def _own_blocks(
    rows: Rows, stats: Moments, found: Axes, numbers: pd.Index, table: Indicators
) -> dict[str, Any]:
    """`quanti_var`, `quali_var` and `var`, which all follow from the axes and the moments."""
    first, coord, contrib = len(numbers), found.column_coord, found.column_contrib
    blocks: dict[str, Any] = {}
    if first:
        cor = by_axis(coord[:first], numbers)
        blocks["quanti_var"] = FAMDNumbers(cor, cor**2, by_axis(contrib[:first], numbers))
    if table.factors:
        shares, varies = stats.mean[first:], np.repeat(table.sizes, table.sizes) > 1
        means = coord[first:] * found.kept * (varies / np.sqrt(shares))[:, None]
        points = Projection(means, own_levels(rows, stats, found, first).dist2 * varies)
        scores = axis_scores(table.sizes, shares * stats.weight, means, found, stats.weight)
        parts, levels = (means, points.cos2(), contrib[first:], scores.v_test()), table.levels
        blocks["quali_var"] = FAMDCategories(*(by_axis(part, levels) for part in parts))
    sizes = np.append(np.ones(first, dtype=np.intp), table.sizes)
    starts, names = np.cumsum(sizes) - sizes, numbers.append(table.names)
    links, freedom = np.add.reduceat(coord**2, starts), np.append(sizes[:first], table.sizes - 1)
    grouped = (links, np.add.reduceat(contrib, starts), _link_cos2(links, freedom))
    return blocks | {"var": FAMDVariables(*(by_axis(part, names) for part in grouped))}


def _sup_categories(
    table: Indicators, active: Cloud, found: Axes, points: Projection
) -> tuple[SupCategories, Floats, Floats]:
    """Supplementary factors, with each level's weight and its mean in the scaled table."""
    members = replace(active.rows, numbers=(), codes=(), sizes=(), fill=None)
    codes, sizes = [values.codes for values in table.factors.values()], table.sizes.tolist()
    if table.imputed:
        members = replace(members, numbers=table.columns(), fill=np.zeros(sum(sizes)))
    else:
        members = replace(members, codes=codes, sizes=sizes)
    weights, gaps = other_levels(members, active.rows, found.metric.centre)
    total = members.count if members.weights is None else members.weights.sum()
    gaps[weights >= total * (1 - 1e-12)] = 0  # a level that every row has is the centre itself
    centres = on_axes(gaps, found)
    scores = axis_scores(table.sizes, weights, centres.coord, found, total)
    eta2 = scores.eta2()
    if not table.imputed:
        codes = [each if members.subset is None else each[members.subset] for each in codes]
        on_map = replace(Rows.of(points.coord, members.weights), codes=codes, sizes=sizes)
        eta2 = correlation_ratios(on_map, scores)
    block = SupCategories(
        v_test=by_axis(scores.v_test(), table.levels),
        eta2=by_axis(eta2, table.names),
        **vars(factorial.placed(centres, table.levels)),
    )
    return block, weights, gaps / found.metric.scale


def _draw(result: FAMDResult, axes: Sequence[int]) -> None:
    """R's default pictures: the individuals, the variables, the categories, the numbers."""
    if result.call.ncp < 2:
        result.plot(choix="scree")
        return
    for choix in (
        ["ind", "var"] + ["quali"] * bool(result.quali_var) + ["quanti"] * bool(result.quanti_var)
    ):
        result.plot(axes=axes, choix=choix)
