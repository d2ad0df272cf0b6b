"""Bootstrap means, group by group."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.groups import positions_by_group
from pyfactominer.core.random import RRandom
from pyfactominer.core.types import Floats
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.result import Result
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.levels import factor, is_numeric
from pyfactominer.tables.measurements import why_not_numeric
from pyfactominer.tables.messages import check_integer, counted, listed, progress, warn

_MOST_DRAWS, _MOST_CELLS = 10**10, 10**8
_BLOCK = 2**18  # rows drawn at a time


class SimuleResult(Result):
    """The result of `simule`. Each table has the group, then the numeric columns.

    mean: each group's mean. simul: its bootstrap means. simul_mean: the mean of those.
    """

    mean: pd.DataFrame
    simul: pd.DataFrame
    simul_mean: pd.DataFrame


@as_in_r("FactoMineR")
def simule(data: Any, nb_simul: int, seed: int = 1) -> SimuleResult:
    """Bootstrap the mean of each group, as FactoMineR's `simule` does after `set.seed(seed)`.

    `coord_ellipse(res.simul)` then gives the groups' confidence ellipses.

    Parameters
    ----------
    data
        A column of groups, then numeric columns. Rows with a gap are left out, with a warning.
    nb_simul
        How many samples to draw from each group, with replacement, each of the group's size.
    seed
        Fixes the draws.

    Returns
    -------
    SimuleResult
        Each group's `mean`, its bootstrap means in `simul`, and their mean in `simul_mean`.

    Examples
    --------
    >>> res = simule({"g": list("aabb"), "x": [1, 3, 10, 20]}, 3)
    >>> res.mean["x"].tolist(), res.simul["x"].tolist()
    ([2.0, 15.0], [2.0, 1.0, 2.0, 10.0, 20.0, 10.0])
    """
    call = Call.of(simule, data, nb_simul, seed)
    frame = as_frame(data, "data")
    samples, draws, values = (
        check_integer("nb_simul", nb_simul),
        RRandom(seed),
        _read_numbers(frame),
    )
    gaps = frame.isna().any(axis=1).to_numpy()
    if gaps.all():
        raise ValueError("data: every row has a gap, so there is nothing to draw from.")
    if gaps.any():
        warn(f"Left out {counted(int(gaps.sum()), 'row')} with a gap: {listed(frame.index[gaps])}.")
    groups, values = factor(frame.iloc[~gaps, 0]), values[~gaps]
    levels, width = groups.categories, values.shape[1]
    if samples > (most := min(_MOST_DRAWS // len(values), _MOST_CELLS // (len(levels) * width))):
        raise ValueError(f"nb_simul is at most {most:,} for a table of this size, not {samples:,}.")
    members = [values[rows] for rows in positions_by_group(groups.codes, len(levels))]
    simul = np.empty((len(levels), samples, width))
    with progress(len(levels) * samples, "Resampling") as advance:
        for own, means in zip(members, simul, strict=True):
            step = max(_BLOCK // len(own), 1)
            for block in np.split(means, range(step, samples, step)):
                block[:] = _bootstrap_means(own, len(block), draws)
                advance(len(block))
    parts = np.array([own.mean(axis=0) for own in members]), simul.reshape(-1, width), simul.mean(1)
    tables = (_table_by_group(part, levels, frame.columns) for part in parts)
    return SimuleResult(*tables, _recipe=call.recipe(data=frame))


def _read_numbers(frame: pd.DataFrame) -> Floats:
    if frame.shape[1] < 2:
        raise ValueError("data needs a column of groups, then one or more of numbers.")
    for _, column in frame.iloc[:, 1:].items():
        if not is_numeric(column.dtype):
            raise ValueError(f"data: {why_not_numeric(column)}. Only the first holds groups.")
    values = frame.iloc[:, 1:].to_numpy(dtype=float, na_value=np.nan)
    if (infinite := np.isinf(values).any(axis=0)).any():
        raise ValueError(f"data has infinite values in {listed(frame.columns[1:][infinite])}.")
    return values


def _bootstrap_means(values: Floats, samples: int, draws: RRandom) -> Floats:
    """The means of `samples` bootstrap samples of the rows."""
    size = len(values)
    rows = draws.sample(size, size * samples, replace=True).reshape(samples, size)
    rows = rows + size * np.arange(samples)[:, None]
    counts = np.bincount(rows.ravel(), minlength=rows.size).reshape(samples, size)
    return counts.astype(float) @ values / size


def _table_by_group(values: Floats, levels: pd.Index, columns: pd.Index) -> pd.DataFrame:
    table = pd.DataFrame(values, pd.RangeIndex(1, len(values) + 1), columns[1:], copy=False)
    codes = np.arange(len(levels)).repeat(len(values) // len(levels))
    table.insert(0, columns[0], pd.Series(pd.Categorical.from_codes(codes, levels), table.index))
    return table
