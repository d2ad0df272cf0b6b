"""Correspondence analysis."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.factorial import profiles as sparse_spectrum
from pyfactominer.core.factorial.axes import Axes, Metric, Projection
from pyfactominer.core.factorial.profiles import (
    NO_DISTANCE,
    Counts,
    chi_square_metric,
    place_profiles,
    profile_axes,
    profiles_of,
    row_totals,
    scale_rows,
)
from pyfactominer.core.moments import ratio
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods import factorial
from pyfactominer.methods.ca_result import (
    AXIS,
    CACall,
    CAResult,
    Margin,
    SupLevels,
    SupPoints,
    sup_points,
)
from pyfactominer.methods.ca_table import CountTable, read_only, warn_of_totals, without_empty
from pyfactominer.methods.supplementary import sup_levels, sup_numbers
from pyfactominer.results.blocks import by_axis, eig_table, named
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.tables import not_data, roles
from pyfactominer.tables.cloud import warn_of_gaps
from pyfactominer.tables.levels import factor, level_names, renamed
from pyfactominer.tables.messages import check_flag, check_integer
from pyfactominer.tables.selectors import Selector, select
from pyfactominer.tables.weights import WeightedTable

_MEND = (
    "A CA takes counts. Correct it, make it the index, put it in quali_sup, or count two "
    "categorical columns with pd.crosstab."
)


@as_in_r("FactoMineR")
def CA(
    X: Any,
    ncp: int | float = 5,
    row_sup: Selector = None,
    col_sup: Selector = None,
    quanti_sup: Selector = None,
    quali_sup: Selector = None,
    graph: bool = False,
    axes: Sequence[int] = (1, 2),
    row_w: Any = None,
    excl: Selector = None,
) -> CAResult:
    """Correspondence analysis of a table of counts, as FactoMineR's `CA`.

    Parameters
    ----------
    X
        A pandas, Polars or Arrow table, a 2-D array, or a sparse table from scipy or pandas,
        which is never made dense. Empty rows and columns are left out, with a warning.
    ncp
        How many axes to keep, at most. `eig` lists them all, except for a sparse table with
        over 2,000 rows and over 2,000 columns, where it lists the kept ones.
    row_sup, col_sup, quanti_sup, quali_sup
        Rows and columns of counts, numeric columns and categorical columns that are placed on
        the axes without shaping them: labels, a mask, or positions as `R[6:8]` or `iloc[5:8]`.
    graph, axes
        Whether to draw the map, and on which two axes.
    row_w
        Weights of the active rows, which multiply their counts, or the column that holds them.
        For tests, `count_weights` or `survey_weights` says which kind they are.
    excl
        Active columns that count in the row totals but in no distance. As in R, positions are
        among the active columns.

    Examples
    --------
    >>> from pyfactominer import R, load_dataset
    >>> res = CA(load_dataset("children"), row_sup=R[15:18], col_sup=R[6:8])
    >>> res.row.coord.loc["money"].round(3).tolist()[:2]
    [-0.115, 0.02]
    """
    call = Call(CA, locals())
    table, ncp, graph = CountTable.of(X), check_integer("ncp", ncp), check_flag("graph", graph)
    weighted_table = WeightedTable.of(_header(table), row_w)
    if weighted_table.column is not None:
        table = CountTable.of(weighted_table.frame)
    rows, sup_rows = roles.split(table.index, "row", row_sup=row_sup)
    columns, sup_columns, quanti, quali = weighted_table.split(
        ("active", "col_sup", "quanti_sup"),
        col_sup=col_sup,
        quanti_sup=quanti_sup,
        quali_sup=quali_sup,
    )
    excluded = select(excl, table.columns[columns], "excl", "active column")
    cells, chosen, counted = table.counts(columns, _MEND), rows, columns
    total_rows, total_columns = _totals(table, cells, rows, columns, sup_columns)
    rows, sup_rows = not_data.set_aside(rows, sup_rows, total_rows)
    if len(total_columns):
        columns, sup_columns = not_data.set_aside(columns, sup_columns, total_columns)
        excluded = np.searchsorted(columns, counted[excluded][np.isin(counted[excluded], columns)])
        cells = table.counts(columns, _MEND)
    given = weighted_table.weights(rows, chosen, table.index)
    aside = dict(row_sup=sup_rows, col_sup=sup_columns, quanti_sup=quanti, quali_sup=quali)
    recipe = call.recipe(X=table.whole, **aside, row_w=given, excl=excluded)
    weights = np.ones(len(rows)) if given is None else given.values
    counts = table.checked(cells, rows, columns)
    sup_counts = table.checked(cells, sup_rows, columns)
    counts, full_rows, full_columns = without_empty(table, counts, rows, columns, weights)
    rows, columns, weights = rows[full_rows], columns[full_columns], weights[full_rows]
    excluded = np.searchsorted(full_columns, excluded[np.isin(excluded, full_columns)])
    index, names = table.index[rows], table.columns[columns]
    warn_of_totals(counts, index, names)

    weighted = counts if given is None else scale_rows(counts, weights)
    total = float(weighted.sum())
    masses = row_totals(weighted) / total
    metric = chi_square_metric(row_totals(weighted.T) / total, excluded)
    found, rank = _axes(counts, masses, metric, ncp)
    points = place_profiles(counts, metric, found.vectors)
    # The columns are profiles too, over the rows, on the axes that the rows' positions give.
    across, standard = chi_square_metric(masses), ratio(points.coord, found.kept, 0.0)
    column_points = place_profiles(weighted.T, across, standard)
    found.vectors[excluded] = ratio(column_points.coord[excluded], found.kept, 0.0)
    column_points = replace(column_points, coord=found.column_coord)

    blocks: dict[str, Any] = {}
    active = Rows(len(rows), subset=rows, weights=masses)
    if len(sup_rows):
        sup_counts, labels = sup_counts[:, full_columns], table.index[sup_rows]
        blocks["row_sup"] = sup_points(sup_counts, metric, found.vectors, labels, "rows of row_sup")
    if len(sup_columns):
        cells = table.counts(sup_columns, _MEND)
        sup_counts = scale_rows(table.checked(cells, rows, sup_columns), weights).T
        labels = table.columns[sup_columns]
        blocks["col_sup"] = sup_points(sup_counts, across, standard, labels, "columns of col_sup")
    if len(quanti):
        blocks["quanti_sup"] = _numbers(table.numbers(quanti), active, points.coord)
    if len(quali):
        individuals = total * (replace(given, values=weights).unit if given else 1)
        blocks["quali_sup"] = _levels(
            table.frame(quali), active, weighted, individuals, found, points.coord
        )

    dense = isinstance(counts, np.ndarray)
    result = CAResult(
        eig=eig_table(found.values[:rank] ** 2, "dim ", float(masses @ points.dist2)),
        row=_margin(points, masses, found, index),
        col=_margin(column_points, metric.weights, found, names),
        svd=factorial.svd_block(points, found, index, names, AXIS),
        **blocks,
        call=CACall(
            X=table.whole.iloc[rows, columns] if dense else read_only(counts),
            marge_col=named(metric.weights, names),
            marge_row=named(masses, index),
            ncp=len(found.kept),
            row_w=named(weights, index),
            excl=roles.r_positions(excluded),
            call=call.text,
            Xtot=table.with_factors(quali) if len(quali) else table.whole,
            N=total,
            row_sup=roles.r_positions(sup_rows),
            col_sup=roles.r_positions(sup_columns),
            quanti_sup=roles.r_positions(quanti),
            quali_sup=roles.r_positions(quali),
            active_rows=tuple((rows + 1).tolist()),
            row_w_kind=given and given.kind,
        ),
        _recipe=recipe,
    )
    if graph and len(found.kept) == 1:
        result.plot(choix="scree")
    elif graph:
        for choix in ("CA", "quanti.sup") if len(quanti) else ("CA",):
            result.plot(axes=axes, choix=choix)
    return result


def _totals(
    table: CountTable, cells: Counts, rows: Ints, columns: Ints, sup_columns: Ints
) -> tuple[Ints, Ints]:
    """The active rows and columns that are totals. `cells` are those of the active columns."""
    across = np.union1d(columns, sup_columns)
    labelled = not_data.labelled_totals(table.columns[across])
    active = np.searchsorted(across, columns)
    found = across[not_data.totals(labelled, active, lambda: table.counts(across, _MEND).T)]
    summing = not_data.totals(not_data.labelled_totals(table.index), rows, lambda: cells)
    not_data.warn_of_totals(table.index[summing], "row")
    not_data.warn_of_totals(table.columns[found], "column")
    return summing, found


def _header(table: CountTable) -> pd.DataFrame:
    """A DataFrame with the table's columns. That of a scipy table has no row."""
    whole = table.whole
    return (
        whole
        if isinstance(whole, pd.DataFrame)
        else pd.DataFrame(np.empty((0, whole.shape[1])), columns=table.columns)
    )


def _axes(counts: Counts, masses: Floats, metric: Metric, ncp: int) -> tuple[Axes, int]:
    """The axes, and how many a table of this shape has. R's `vs` may list one null value more."""
    if not metric.weights.any():
        raise ValueError("excl holds every active column. Leave at least one out of it.")
    rows, columns = int(np.count_nonzero(masses)), len(metric.centre)
    rank, dense = min(rows, columns) - 1, isinstance(counts, np.ndarray)
    side, most = sparse_spectrum.EXACT_SIDE, sparse_spectrum.MOST_AXES
    if not dense and min(counts.shape) > side and min(ncp, rank) > most:
        raise ValueError(
            f"ncp can be at most {most} for a sparse table with over {side:,} rows and columns."
        )
    found = profile_axes(counts, masses, metric, min(ncp, rank), min(rows - 1, columns))
    if found.values[0] ** 2 < NO_DISTANCE:
        raise ValueError(
            "The active rows of X are all proportional to each other, so there is nothing to "
            "analyse."
        )
    if columns == 2:
        profiles = profiles_of(counts if dense else counts.toarray())
        found = found.signed_by_first_row(Rows.of(profiles, masses))
    return found, rank


def _margin(points: Projection, masses: Floats, found: Axes, labels: pd.Index) -> Margin:
    parts = points.coord, points.contrib(masses, found.kept), points.cos2()
    coord, contrib, cos2 = (by_axis(part, labels, AXIS) for part in parts)
    return Margin(coord, contrib, cos2, named(masses * points.dist2, labels))


def _numbers(frame: pd.DataFrame, active: Rows, scores: Floats) -> SupPoints:
    frame, weights = frame.take(np.asarray(active.subset)), active.weights
    everything, rows = np.arange(frame.shape[1]), Rows(len(frame), weights=weights)
    sup = sup_numbers(frame, everything, rows, scores)
    warn_of_gaps(sup.names, sup.gaps)
    return SupPoints(by_axis(sup.cor, sup.names), by_axis(sup.cor**2, sup.names))


def _levels(
    frame: pd.DataFrame, active: Rows, weighted: Counts, total: float, found: Axes, scores: Floats
) -> SupLevels:
    """Each level as the sum of its rows. `total` individuals were counted in all."""
    factors = {}
    for name, column in frame.items():
        values = factor(column)
        factors[name] = renamed(values, [f"{name}.{v}" for v in level_names(values.categories)])
    sup = sup_levels(factors, active, scores)
    sums = sup.members.whole().sparse_indicators().T @ weighted
    points = place_profiles(sums, found.metric, found.vectors)
    # A level is a draw of individuals, each at its column's standard position, of variance 1.
    v_test = sup.scores.r() * found.kept * np.sqrt(max(total - 1, 0))
    parts = points.coord, points.cos2(), v_test
    coord, cos2, tests = (by_axis(part, sup.levels, AXIS) for part in parts)
    return SupLevels(coord, cos2, tests, by_axis(sup.eta2, sup.names, AXIS))
