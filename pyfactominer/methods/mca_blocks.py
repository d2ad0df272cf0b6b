"""The individuals and categories of an MCA, active and supplementary."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.association import LevelScores
from pyfactominer.core.factorial.axes import Projection, project
from pyfactominer.core.moments import Moments, ratio
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.active import Active
from pyfactominer.methods.analysis import Analysis
from pyfactominer.methods.level_points import axis_scores, on_axes, own_levels
from pyfactominer.methods.mca_rates import with_modified_rates
from pyfactominer.methods.mca_result import (
    AXIS,
    MCACategories,
    MCACorrelations,
    MCAExcluded,
    MCAIndividuals,
    MCAPlaced,
    MCASupCategories,
    placed,
)
from pyfactominer.methods.mca_table import MCATable
from pyfactominer.methods.supplementary import sup_levels
from pyfactominer.results.blocks import by_axis, eig_table
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.indicators import at_means, with_imputed_numbers
from pyfactominer.tables.roles import r_positions
from pyfactominer.tables.weights import Weights


def _eig_block(eigenvalues: Floats, variables: int, left_out: Ints, burt: bool) -> pd.DataFrame:
    """R's `eig`, from the eigenvalues of the indicator table."""
    table = eig_table(eigenvalues**2 if burt else eigenvalues, "dim ")
    return with_modified_rates(table, eigenvalues, variables) if len(left_out) else table


def mca_individuals(found: Analysis) -> MCAIndividuals:
    """The block of active rows."""
    contrib, index = found.points.contrib(found.shares, found.axes.kept), found.cloud.index
    return MCAIndividuals(
        contrib=by_axis(contrib, index, AXIS), **vars(placed(found.points, index))
    )


def mca_sup_individuals(found: Analysis, aside: Cloud) -> MCAPlaced:
    """The block of supplementary rows."""
    metric = found.axes.metric  # its own centre puts a blank row exactly at the origin
    return placed(
        project(at_means(aside, metric.centre).rows, metric, found.axes.vectors), aside.index
    )


def row_fields(found: Analysis, given: Weights | None, sup_rows: Ints) -> dict[str, Any]:
    """`Analysis.call_fields` under the names that MCA gives them, with the rows of `ind_sup`."""
    fields, aside = found.call_fields(given), r_positions(sup_rows)
    return {
        "marge_row": fields["row_w"],
        "row_w": fields["row_w_init"],
        "row_w_kind": fields["row_w_kind"],
        "ncp": fields["ncp"],
        "row_sup": aside,
        "ind_sup": aside,
    }


def _own_categories(active: Active, found: Analysis, left_out: Ints, burt: bool) -> dict[str, Any]:
    """`var` and `excl`, and `svd`, in which the levels `left_out` are where their rows put them."""
    table, stats, axes, levels = active.table, active.stats, found.axes, active.table.levels
    centres = own_levels(active.cloud.rows, stats, axes) if burt or len(left_out) else None
    vectors = axes.vectors.copy()
    if centres is not None:
        vectors[left_out] = ratio(centres.coord[left_out], axes.kept**2, 0.0)
    means = vectors * axes.kept**2
    scores = axis_scores(table.sizes, stats.mean * stats.weight, means, axes, stats.weight)
    figures = _figures(scores, stats, centres if burt else None)
    kept = np.delete(np.arange(len(levels)), left_out)
    counted = replace(scores, weights=np.where(axes.metric.weights > 0, scores.weights, 0))
    return {
        "var": MCACategories(
            **_labelled(figures | {"contrib": axes.column_contrib}, levels, kept),
            eta2=by_axis(counted.eta2(), table.names, AXIS),
        ),
        "excl": MCAExcluded(**_labelled(figures, levels, left_out)) if len(left_out) else None,
        "svd": replace(found, axes=replace(axes, vectors=vectors)).svd(levels),
    }


def _sup_categories_block(
    active: Active, found: Analysis, ready: MCATable, burt: bool
) -> MCASupCategories:
    """The levels of the supplementary factors."""
    table, centres = ready.others, None
    if burt:
        weights, gaps = active.level_gaps(table, average=True)
        centres = on_axes(gaps, found.axes)
        means = centres.coord
    else:
        weights, means = active.level_coord(found, table)
    scores = axis_scores(table.sizes, weights, means, found.axes, active.stats.weight)
    figures, eta2 = _figures(scores, active.level_moments(table), centres), scores.eta2()
    if table.imputed:  # as in R, the ratios are of the answers given, with the gaps as a level
        answers = {name: pd.Categorical(ready.frame[name]) for name in table.names}
        eta2 = sup_levels(answers, active.bare, found.points.coord).eta2
    return MCASupCategories(
        **_labelled(figures, table.levels, slice(None)), eta2=by_axis(eta2, table.names, AXIS)
    )


def _sup_numbers_block(
    active: Active, found: Analysis, ready: MCATable, quanti: Ints
) -> tuple[pd.DataFrame, MCACorrelations]:
    """The table with the gaps of the columns at `quanti` at their means, and their block."""
    sup = active.sup_numbers(found, ready.frame, quanti)
    frame = sup.filled(ready.frame)
    if sup.names[0] in ready.estimated:
        completed = with_imputed_numbers(frame, ready.estimated, sup.names)
        sup = active.sup_numbers(found, completed, quanti)
    sup.warn()
    return frame, MCACorrelations(by_axis(sup.cor, sup.names, AXIS))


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
    index = levels[chosen]
    return {name: by_axis(part[chosen], index, AXIS) for name, part in figures.items()}
