"""A mixed table, ways to cut it, and the comparison of a result on Dask with that of pandas."""

import warnings
from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from pyfactominer.results.record import Record

dask = pytest.importorskip("dask")
dd = pytest.importorskip("dask.dataframe")

ROWS = 120
NUMBERS, FACTORS = ["a", "b", "c", "d"], ["f", "g", "h"]
CUTS = [0, 0, 1, 40, 40, 47, 90, 100, 101, 102, 103, 120, 120]  # empty parts, and a two-level tree
NOT_KEPT = {"call.call", "call.ind.sup", "call.row.sup", "call.Xtot"}


def mixed(gaps=False, rows=ROWS):
    draws = np.random.default_rng(3)
    hidden = draws.normal(size=rows)

    def levels(names):
        noisy = hidden + draws.normal(size=rows)
        return np.array(names, dtype=object)[pd.qcut(noisy, len(names), labels=False)]

    table = pd.DataFrame(
        {
            "a": 1e4 + hidden + draws.normal(size=rows),
            "f": levels(["z", "B", "é"]),
            "b": np.rint(10 * hidden + 5 * draws.normal(size=rows)).astype(int),
            "c": draws.normal(size=rows) - hidden,
            "g": pd.Categorical(levels(["low", "mid", "top"]), ["top", "unused", "low", "mid"]),
            "d": draws.exponential(size=rows),
            "h": levels(["y", "n"]),
        },
        index=[f"row{number}" for number in range(rows)],
    )
    table.iloc[42:45, 1] = "A"  # in one partition only
    if gaps:
        table.loc[table.index[[0, 5, 41, 100]], "c"] = np.nan
        table.loc[table.index[40:47], "d"] = np.nan
        table.loc[table.index[[7, 60, 101]], "f"] = None
        table.loc[table.index[[2, 95]], "g"] = np.nan
    return table


def weights(rows=ROWS):
    values = np.random.default_rng(5).integers(0, 4, rows).astype(float)
    values[0], values[42] = 0, 2
    return values


def from_parts(parts):
    with dask.config.set({"dataframe.convert-string": False}):
        return dd.from_map(
            lambda at: parts[at], range(len(parts)), meta=parts[0].iloc[:0], enforce_metadata=False
        )


def cut(table, cuts=CUTS):
    return from_parts([table.iloc[start:stop] for start, stop in pairwise(cuts)])


def with_warnings(function, /, *arguments, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return function(*arguments, **options), [str(each.message) for each in caught]


def assert_same(ours, theirs, path="", skip=NOT_KEPT):
    if isinstance(theirs, Record | Mapping):
        names = [[n for n in each if f"{path}{n}" not in skip] for each in (ours, theirs)]
        assert names[0] == names[1], path
        for name in names[1]:
            assert_same(ours[name], theirs[name], f"{path}{name}.", skip)
    elif isinstance(theirs, pd.DataFrame | pd.Series):
        ours = ours.compute() if dask.is_dask_collection(ours) else ours
        check = (
            pd.testing.assert_frame_equal if theirs.ndim == 2 else pd.testing.assert_series_equal
        )
        check(
            ours, theirs, rtol=1e-9, atol=1e-9, check_exact=False, check_index_type=False, obj=path
        )
    elif isinstance(theirs, float):
        assert ours == pytest.approx(theirs, rel=1e-9), path
    else:
        assert ours == theirs, path
