"""The number of axes of a PCA, by approximations to leave-one-out cross-validation.

The criteria are those of Josse and Husson (2012), as FactoMineR computes them.
"""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import Axes, Metric, principal_axes
from pyfactominer.core.moments import ratio
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats
from pyfactominer.methods.svd_triplet import complete_cloud
from pyfactominer.results.layout import format_vector
from pyfactominer.results.printout import Printable, Printout, Section
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.result import Result
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.messages import (
    check_flag,
    check_integer,
    check_option,
    counted,
    progress,
    report_constant,
)

_SPENT = 1e-10  # a row or column with less than this left outside the axes can't be left out


class EstimatedNcp(Printable, Result):
    """The best number of axes, and the mean error of each number tried, indexed by that number."""

    ncp: int
    criterion: "pd.Series[float]"

    def _printout(self) -> Printout:
        return Printout(
            [
                Section("$ncp", f"[1] {self.ncp}\n"),
                Section("$criterion", format_vector(self.criterion.to_numpy()) + "\n"),
            ]
        )


def _generalised(eigenvalues: Floats, rows: int, columns: int, most: int) -> Floats:
    """The mean squared residual from 1 to `most` axes, inflated by the parameters spent."""
    axes, left = np.arange(1, most + 1), eigenvalues[::-1].cumsum()[::-1]
    freedom = (rows - 1 - axes) * (columns - axes) / (rows * columns)
    return left[axes] / columns / freedom**2


def _smoothed(rows: Rows, found: Axes) -> Floats:
    """The same, with each residual inflated by the leverages of its own row and column.

    `found` has one axis more than the most that is tried.
    """
    vectors, inverse = found.vectors, ratio(np.ones(1), found.kept**2 * rows.count, 0.0)
    real = np.count_nonzero(found.kept)
    by_column = _inflation(vectors**2, 1, spanned=real == rows.width)
    errors, counted_rows = np.zeros((2, vectors.shape[1] - 1))
    with progress(rows.count, "Smoothing", "row") as advance:
        for block in rows.blocks():
            rest = (block.numbers - found.metric.centre) / found.metric.scale
            scores = rest @ vectors
            by_row = _inflation(scores**2 * inverse, 1 - 1 / rows.count, real == rows.count - 1)
            counted_rows += np.count_nonzero(by_row, axis=0)
            for axis in range(len(errors)):
                rest -= np.outer(vectors[:, axis], scores[:, axis]).T
                errors[axis] += by_row[:, axis] @ np.square(rest) @ by_column[:, axis]
            advance(len(rest))
    return ratio(errors, counted_rows * np.count_nonzero(by_column, axis=0), np.inf)


def _inflation(leverages: Floats, total: float, spanned: bool) -> Floats:
    """From each axis's leverage: 1 over the square of what the first axes leave of `total`.

    Where the axes span all of it, that is the sum over the later ones, which loses no digit.
    """
    if spanned:
        outside = np.cumsum(leverages[:, :0:-1], axis=1)[:, ::-1]
    else:
        outside = total - np.cumsum(leverages[:, :-1], axis=1)
    return ratio(np.ones(1), np.where(outside > _SPENT, outside, 0) ** 2, 0.0)


def numbers_to_try(ncp_min: Any, ncp_max: Any, allowed: int) -> range:
    """The numbers of axes from `ncp_min` to `ncp_max`, of which the table allows `allowed`."""
    least = check_integer("ncp_min", ncp_min, least=0)
    most = min(check_integer("ncp_max", ncp_max, least=0), allowed)
    if least > most:
        limit = "this table allows" if most == allowed else "of ncp_max"
        raise ValueError(f"ncp_min={least} is above the {counted(most, 'axis', 'axes')} {limit}.")
    return range(least, most + 1)


@as_in_r("FactoMineR")
def estim_ncp(
    X: Any,
    ncp_min: int = 0,
    ncp_max: int | None = None,
    scale: bool = True,
    method: str = "GCV",
) -> EstimatedNcp:
    """Estimate the number of axes of a PCA, as FactoMineR's `estim_ncp`.

    The answer is the first local minimum of the criterion, from `ncp_min` to `ncp_max` axes.

    Parameters
    ----------
    X
        A numeric table with no gap.
    ncp_max
        At most, and by default, the smaller of rows - 2 and columns - 1.
    scale
        Whether each column is scaled to unit variance.
    method
        'GCV', generalised cross-validation, or 'Smooth', which is closer to leave-one-out.

    Examples
    --------
    >>> from pyfactominer import load_dataset
    >>> estim_ncp(load_dataset("decathlon").iloc[:, :10]).ncp
    3
    """
    call, frame = Call(estim_ncp, locals()), as_frame(X)
    method, scale = check_option("method", method, ["GCV", "Smooth"]), check_flag("scale", scale)
    cloud, stats = complete_cloud(frame)
    if stats.constant.any():
        report_constant(cloud.names[stats.constant], every=bool(stats.constant.all()))
        cloud, stats = complete_cloud(frame.loc[:, ~stats.constant])
    rows, columns = cloud.rows.count, cloud.rows.width
    rank = min(rows - 1, columns)
    tried = numbers_to_try(ncp_min, np.inf if ncp_max is None else ncp_max, rank - 1)
    least, most = tried[0], tried[-1]

    unbiased = stats.deviation * np.sqrt(rows / (rows - 1))
    metric = Metric(stats.mean, unbiased if scale else np.ones(columns), np.ones(columns))
    errors = np.array([np.mean((unbiased / metric.scale) ** 2)])
    if most:
        found = principal_axes(cloud.rows, stats, metric, most + (method == "Smooth"), rank)
        if method == "GCV":
            errors = np.append(errors, _generalised(found.values**2, rows, columns, most))
        else:
            errors = np.append(errors, _smoothed(cloud.rows, found))
        errors[1:][found.values[1 : most + 1] == 0] = 0  # an exact fit leaves only rounding
    criterion = pd.Series(errors, name="criterion").rename_axis("ncp").iloc[least:]
    stops = np.append(errors[least + 1 :] >= errors[least:-1], True)
    recipe = call.recipe(X=frame, method=method)
    return EstimatedNcp(least + int(stops.argmax()), criterion, _recipe=recipe)
