"""The sign of an axis that is a table's only one, which R takes from the first row."""

import numpy as np
import pandas as pd
import pytest
import scipy

import pyfactominer as fm
from pyfactominer.r import compare
from pyfactominer.r.live import session


def first_axis(function, table, block, **options):
    theirs = session.call(function, table, graph=False, **options)
    return np.ravel(session.run(f"res${block}$coord", res=theirs))


def answers(random, rows):
    return pd.DataFrame({"q": random.permutation([*"uv", *random.choice([*"uv"], rows - 2)])})


def test_the_first_row_is_negative():
    table = pd.DataFrame([[2, 8], [10, 4], [3, 1], [5, 6]], columns=["x", "y"])
    assert fm.CA(table).row.coord.iloc[0, 0] == pytest.approx(-0.626, abs=5e-4)


def test_random_tables_of_two_columns():
    random = np.random.default_rng(0)
    for rows in [2, 3, 4, 5, 12, 300] * 30:
        table = pd.DataFrame(random.integers(1, 900, (rows, 2)), columns=["x", "y"])
        options = {"row_w": random.uniform(1, 3, rows)} if random.random() < 0.3 else {}
        theirs = first_axis("CA", table, "row", **options)
        for each in (table, scipy.sparse.csr_array(table)):
            ours = fm.CA(each, **options).row.coord.iloc[:, 0]
            np.testing.assert_allclose(ours, theirs, atol=1e-10)


def test_a_first_row_at_the_centre():
    for rest in ([[1, 3], [3, 1]], [[3, 1], [1, 3]]):
        table = pd.DataFrame([[8, 8], *rest, [8, 8]], columns=["x", "y"])
        np.testing.assert_allclose(
            fm.CA(table).col.coord.iloc[:, 0], first_axis("CA", table, "col")
        )


@pytest.mark.parametrize("function", ["MCA", "FAMD"])
def test_random_yes_no_variables(function):
    random = np.random.default_rng(0)
    for rows in [3, 4, 5, 12, 300] * 20:
        table = answers(random, rows)
        options = {"row_w": random.integers(1, 4, rows) * 1.0} if random.random() < 0.3 else {}
        ours = getattr(fm, function)(table, **options).ind.coord.iloc[:, 0]
        np.testing.assert_allclose(ours, first_axis(function, table, "ind", **options))


@pytest.mark.parametrize("seed", range(8))
def test_a_group_of_one_yes_no_factor(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(20, 7)), columns=[*"abcdefg"]).join(
        answers(random, 20)
    )
    aside = {"num_group_sup": fm.R[4]} if seed % 2 else {}
    assert compare(fm.MFA(table, [3, 3, 1, 1], [*"sssn"], **aside)).findings == ()


@pytest.mark.parametrize("first", "uv")
def test_rows_set_aside_or_of_weight_zero_do_not_count(first):
    table = pd.DataFrame({"q": [first, *"uvvuv"]}, index=[*"abcdef"])
    wanted = first_axis("MCA", table.iloc[1:], "ind")
    np.testing.assert_allclose(fm.MCA(table, ind_sup="a").ind.coord.iloc[:, 0], wanted)
    np.testing.assert_allclose(fm.MCA(table, row_w=[0] + [1] * 5).ind.coord.iloc[1:, 0], wanted)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("parts", [1, 4])
def test_on_dask(seed, parts):
    dask = pytest.importorskip("dask.dataframe")
    table = answers(np.random.default_rng(seed), 200).assign(w=[0.0] * 70 + [1.0] * 130)
    for first, options in ((0, {}), (70, {"row_w": "w"})):
        rows = dask.from_pandas(table if options else table[["q"]], parts)
        wanted = first_axis("MCA", table[["q"]].iloc[first:], "var")
        np.testing.assert_allclose(fm.MCA(rows, **options).var.coord.iloc[:, 0], wanted)
        assert fm.MCA(rows, **options).ind.coord.compute().iloc[first, 0] < 0
