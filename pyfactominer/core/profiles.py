"""The rows of a table of counts as profiles, under the chi-square distance.

A table is a 2-D array or a scipy sparse array, which stays sparse.
"""

from typing import Any, TypeAlias

import numpy as np
import scipy

from pyfactominer.core.axes import Axes, Metric, moments_for_axes, principal_axes
from pyfactominer.core.moments import ratio
from pyfactominer.core.projection import Projection, project
from pyfactominer.core.rows import Rows
from pyfactominer.core.sparse_spectrum import Centred, of_centred
from pyfactominer.core.types import Floats, Ints

Counts: TypeAlias = Any
NO_DISTANCE = 1e-26  # the squared distance that rounding leaves between equal profiles


def totals(table: Counts) -> Floats:
    """The sum of each row."""
    return table @ np.ones(table.shape[1])


def scaled(table: Counts, by_row: Floats) -> Counts:
    """The table with each row multiplied by its number."""
    if isinstance(table, np.ndarray):
        return table * by_row[:, None]
    table = table.tocsr()
    values = table.data * np.repeat(by_row, np.diff(table.indptr))
    return scipy.sparse.csr_array((values, table.indices, table.indptr), shape=table.shape)


def profiles_of(table: Counts) -> Counts:
    """Each row divided by its total. An empty row stays empty."""
    return scaled(table, ratio(np.ones(1), totals(table), 0.0))


def chi_square_metric(margin: Floats, excluded: Ints | None = None) -> Metric:
    """Profiles seen from the mean profile `margin`. Columns `excluded` count in no distance."""
    weights = margin.copy()
    if excluded is not None:
        weights[excluded] = 0
    return Metric(margin, np.where(margin > 0, margin, 1.0), weights)


def profile_axes(table: Counts, masses: Floats, metric: Metric, ncp: int, rank: int) -> Axes:
    """The principal axes of the row profiles, whose `masses` sum to 1."""
    profiles = profiles_of(table)
    if isinstance(table, np.ndarray):
        rows = Rows.of(profiles, masses)
        return principal_axes(rows, moments_for_axes(rows), metric, ncp, rank)
    roots, wanted = np.sqrt(masses), min(ncp, rank)
    euclidean = scaled(profiles, roots)
    euclidean.data *= metric.stretch[euclidean.indices]
    found = of_centred(Centred(euclidean, roots, metric.centre * metric.stretch), wanted)
    return Axes.of(found, metric, wanted, rank)


def place(table: Counts, metric: Metric, vectors: Floats) -> Projection:
    """The profiles of the rows on the axes `vectors`. An empty row has no profile: NaN."""
    profiles = profiles_of(table)
    if isinstance(table, np.ndarray):
        points = project(Rows.of(profiles), metric, vectors)
    else:
        points = _project_sparse(profiles, metric, vectors)
    for rows, value in ((points.dist2 < NO_DISTANCE, 0.0), (totals(table) == 0, np.nan)):
        points.coord[rows], points.dist2[rows] = value, value
    return points


def _project_sparse(profiles: Counts, metric: Metric, vectors: Floats) -> Projection:
    """Overwrites `profiles`. The cells that a row lacks are all its cells less those it has."""
    loadings, spans = vectors * (metric.weights / metric.scale)[:, None], metric.stretch**2
    coord = profiles @ loadings - metric.centre @ loadings
    profiles.data = np.square(profiles.data - metric.centre[profiles.indices])
    stored, of_zeros = profiles @ spans, spans * metric.centre**2
    profiles.data[:] = 1
    lacking = np.maximum(of_zeros.sum() - profiles @ of_zeros, 0)
    return Projection(coord, stored + lacking * (np.diff(profiles.indptr) < len(spans)))
