"""The rows of a table of counts as profiles, under the chi-square distance.

A table is a 2-D array or a scipy CSR or CSC array, which stays sparse.
"""

from typing import Any, TypeAlias

import numpy as np

from pyfactominer.core.axes import Axes, Metric, moments_for_axes, principal_axes
from pyfactominer.core.moments import ratio
from pyfactominer.core.projection import Projection, project
from pyfactominer.core.rows import Rows
from pyfactominer.core.sparse_spectrum import Centred, of_centred
from pyfactominer.core.types import Floats, Ints

Counts: TypeAlias = Any
NO_DISTANCE = 1e-26  # the squared distance that rounding leaves between equal profiles


def row_totals(table: Counts) -> Floats:
    """The sum of each row."""
    return table @ np.ones(table.shape[1])


def _by_row(table: Counts, values: Floats) -> Floats:
    """For each stored cell of a sparse table, by rows or by columns, the value of its row."""
    if table.format == "csr":
        return np.repeat(values, np.diff(table.indptr))
    return values.take(table.indices)


def scale_rows(table: Counts, by_row: Floats) -> Counts:
    """The table with each row multiplied by its number."""
    if isinstance(table, np.ndarray):
        return table * by_row[:, None]
    values = _by_row(table, by_row)
    values *= table.data
    return type(table)((values, table.indices, table.indptr), shape=table.shape)


def profiles_of(table: Counts) -> Counts:
    """Each row divided by its total. An empty row stays empty."""
    return scale_rows(table, ratio(np.ones(1), row_totals(table), 0.0))


def chi_square_metric(margin: Floats, excluded: Ints | None = None) -> Metric:
    """Profiles seen from the mean profile `margin`. Columns `excluded` count in no distance."""
    weights = margin.copy()
    if excluded is not None:
        weights[excluded] = 0
    return Metric(margin, np.where(margin > 0, margin, 1.0), weights)


def profile_axes(table: Counts, masses: Floats, metric: Metric, ncp: int, rank: int) -> Axes:
    """The principal axes of the row profiles, whose `masses` sum to 1."""
    if isinstance(table, np.ndarray):
        rows = Rows.of(profiles_of(table), masses)
        return principal_axes(rows, moments_for_axes(rows), metric, ncp, rank)
    roots, wanted = np.sqrt(masses), min(ncp, rank)
    euclidean = scale_rows(table, ratio(roots, row_totals(table), 0.0))
    euclidean.data *= _by_row(euclidean.T, metric.stretch)
    found = of_centred(Centred(euclidean, roots, metric.centre * metric.stretch), wanted)
    return Axes.of(found, metric, wanted, rank)


def place_profiles(table: Counts, metric: Metric, vectors: Floats) -> Projection:
    """The profiles of the rows on the axes `vectors`. An empty row has no profile: NaN."""
    profiles = profiles_of(table)
    if isinstance(table, np.ndarray):
        points = project(Rows.of(profiles), metric, vectors)
    else:
        points = _project_sparse(profiles, metric, vectors)
    for rows, value in ((points.dist2 < NO_DISTANCE, 0.0), (row_totals(table) == 0, np.nan)):
        points.coord[rows], points.dist2[rows] = value, value
    return points


def _project_sparse(profiles: Counts, metric: Metric, vectors: Floats) -> Projection:
    """Overwrites `profiles`. The cells that a row lacks are all its cells less those it has."""
    loadings, spans = metric.loadings(vectors), metric.stretch**2
    coord = profiles @ loadings - metric.centre @ loadings
    profiles.data -= _by_row(profiles.T, metric.centre)
    profiles.data **= 2
    stored, of_zeros = profiles @ spans, spans * metric.centre**2
    profiles.data[:] = 1
    lacking = np.maximum(of_zeros.sum() - profiles @ of_zeros, 0)
    return Projection(coord, stored + lacking * (row_totals(profiles) < len(spans)))
