import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st

import pyfactominer as fm
from pyfactominer import CA, R
from pyfactominer.tables.frame import flat_names
from tests.laws.harness import assert_equal

seeds = st.integers(0, 2**32 - 1)


def n_table():
    return pd.DataFrame(
        {"x": [10, 2, 3, 5], "y": [4, 8, 1, 6], "z": [1, 3, 9, 2]}, index=list("abcd")
    )


def counts_table(seed, rows, columns, mean=8.0):
    """Poisson counts around three hidden gradients, with no empty row or column."""
    rng = np.random.default_rng(seed)
    tilt = rng.normal(size=(rows, 3)) @ rng.normal(size=(3, columns)) * 0.4
    cells = rng.poisson(mean * np.exp(tilt) * rng.uniform(0.3, 2, columns))
    steps = np.arange(max(rows, columns))
    cells[steps % rows, steps % columns] += 1
    return pd.DataFrame(
        cells, [f"r{i + 1}" for i in range(rows)], [f"c{j + 1}" for j in range(columns)]
    )


@settings(max_examples=15)
@given(seed=seeds, rows=st.integers(2, 12), columns=st.integers(2, 12))
def test_the_identities_of_a_ca(seed, rows, columns):
    table = counts_table(seed, rows, columns, mean=300)
    res, cells = CA(table, ncp=np.inf), table.to_numpy()
    test = scipy.stats.chi2_contingency(cells, correction=False)
    np.testing.assert_allclose(res.chi_square(), [test.statistic, test.dof, test.pvalue], 1e-8)
    np.testing.assert_allclose(res.reconst(), cells, atol=1e-8)
    np.testing.assert_allclose(res.reconst(0), test.expected_freq)
    barycentres = cells.T @ res.row.coord / cells.sum(axis=0)[:, None]
    np.testing.assert_allclose(
        barycentres, res.col.coord * res.eig.iloc[:, 0].values ** 0.5, atol=1e-10
    )
    turned = CA(table.T, ncp=np.inf)
    np.testing.assert_allclose(turned.row.contrib, res.col.contrib, atol=1e-7)
    np.testing.assert_allclose(turned.row.inertia, res.col.inertia, atol=1e-14)


@settings(max_examples=10)
@given(seed=seeds)
def test_merging_proportional_rows_moves_no_column(seed):
    table = counts_table(seed, 7, 5).astype(float)
    parts = pd.concat([table.iloc[1:], table.iloc[:1] * 0.3, table.iloc[:1] * 0.7])
    assert_equal(CA(parts).col, CA(table).col)


@settings(max_examples=10)
@given(seed=seeds, excl=st.sampled_from([None, "c2"]))
def test_copies_of_active_elements_lie_on_them(seed, excl):
    table = counts_table(seed, 8, 5)
    table["copy"] = table["c2"] * 3
    table.loc["twin"] = table.loc["r3"] * 2
    table["level"] = ["alone" if row == "r4" else "rest" for row in table.index]
    weights = np.random.default_rng(seed).uniform(1, 3, 8)
    res = CA(table, row_sup="twin", col_sup="copy", quali_sup="level", row_w=weights, excl=excl)
    for name in ("coord", "cos2"):
        for found, wanted in [
            (res.col_sup[name].loc["copy"], res.col[name].loc["c2"]),
            (res.row_sup[name].loc["twin"], res.row[name].loc["r3"]),
            (res.quali_sup[name].loc["level.alone"], res.row[name].loc["r4"]),
            (res.predict(table.loc["r5"])[name].iloc[0], res.row[name].loc["r5"]),
        ]:
            np.testing.assert_allclose(found, wanted, atol=1e-10)


@pytest.mark.parametrize("power", [-100, 100])
def test_the_unit_of_the_counts_changes_nothing(power):
    assert_equal(CA(n_table() * 10.0**power), CA(n_table()))


def test_crosstabs_of_every_kind_of_label():
    tea = fm.load_dataset("tea")
    ages = pd.cut(tea["age"], [0, 25, 40, 100])
    for table in (
        pd.crosstab(tea["SPC"], tea["Tea"]),
        pd.crosstab(ages, tea["age"] % 4),
        pd.crosstab([tea["sex"], ages], [tea["Tea"], tea["age"] % 2 == 0]),
    ):
        res = CA(table, row_sup=R[2], col_sup=R[1])
        plain = CA(table.to_numpy(), row_sup=R[2], col_sup=R[1])
        pd.testing.assert_index_equal(res.col.coord.index, flat_names(table.columns)[1:])
        np.testing.assert_allclose(res.row.coord, plain.row.coord)
        np.testing.assert_allclose(res.predict(table.iloc[1:2, ::-1]).coord, res.row_sup.coord)
        assert "Supplementary row\n" in str(res.summary())
        assert len(fm.dimdesc(res).Dim_1.row) == len(table)
        assert "$`Dim 1`$col" in str(fm.dimdesc(res))


def test_polars_and_lists():
    wanted = CA(n_table()).row.coord
    for table in (pl.from_pandas(n_table()), n_table().to_numpy().tolist()):
        np.testing.assert_allclose(CA(table).row.coord, wanted)


def test_totals_under_another_name_are_pointed_out():
    tea = fm.load_dataset("tea")
    table = pd.crosstab(tea["SPC"], tea["Tea"], margins=True, margins_name="Both")
    with pytest.warns(UserWarning, match="'Both' is the sum of the others") as caught:
        halved = CA(table)
    assert ["row_sup" in str(each.message) for each in caught] == [True, False]
    res = CA(table, row_sup="Both", col_sup="Both")
    np.testing.assert_allclose(halved.eig.iloc[0, 0] * 4, res.eig.iloc[0, 0])
    assert not res.row_sup.coord.to_numpy().any()
    assert res.row_sup.cos2.isna().all(axis=None)


def test_flip_reverses_every_coordinate_and_nothing_else():
    table = fm.load_dataset("children").assign(q=np.arange(18), g=list("uvw") * 6)
    res = CA(table, row_sup=R[15:18], col_sup=R[6:8], quanti_sup="q", quali_sup="g")
    flipped, signs = res.flip(2), [1, -1, 1, 1]
    for name in ("row", "col", "row_sup", "col_sup", "quanti_sup", "quali_sup"):
        pd.testing.assert_frame_equal(flipped[name].coord, res[name].coord * signs)
        pd.testing.assert_frame_equal(flipped[name].cos2, res[name].cos2)
    pd.testing.assert_frame_equal(flipped.quali_sup.v_test, res.quali_sup.v_test * signs)
    np.testing.assert_allclose(flipped.predict(table.iloc[14:]).coord, flipped.row_sup.coord)
    np.testing.assert_allclose(flipped.reconst(2), res.reconst(2))


def test_the_active_rows_as_other_analyses_see_them():
    table = n_table().assign(g=list("uuvv"))
    table.loc["empty"], table.loc["extra"] = [0, 0, 0, "u"], [1, 2, 3, "v"]
    with pytest.warns(UserWarning, match="rows that sum to 0: 'empty'"):
        res = CA(table, row_sup="extra", quali_sup="g", row_w=[1, 2, 1, 1, 1])
    assert list(res.active_table().index) == list(res._scores().index) == list("abcd")
    assert list(res.active_table().columns) == list("xyzg")
    np.testing.assert_allclose(res._weights().values, [15, 26, 13, 13])
    assert "row_sup 1: 'extra'" in " ".join(repr(res).split())


def test_a_column_held_only_by_rows_of_no_weight_is_empty():
    table = n_table().assign(only=[7, 0, 0, 0])
    with pytest.warns(UserWarning, match="columns that sum to 0: 'only'"):
        assert_equal(CA(table, row_w=[0, 1, 1, 1]), CA(n_table(), row_w=[0, 1, 1, 1]))


def test_gaps_in_a_supplementary_number_take_the_mean():
    table = n_table().assign(q=[1, np.nan, 4, 4])
    with pytest.warns(UserWarning, match="Filled 1 missing value .* 'q'"):
        res = CA(table, quanti_sup="q")
    assert_equal(res, CA(table.fillna((15 + 4 * 26) / 41), quanti_sup="q"))


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (n_table().assign(g=list("uuvv")), {}, "column 'g' holds text.*quali_sup.*crosstab"),
        (n_table().assign(g=list("uuvv")), dict(col_sup="g"), "column 'g' holds text"),
        (n_table().assign(g=list("uuvv")), dict(quanti_sup="g"), "quanti_sup: column 'g'"),
        (n_table().replace(9, np.inf), {}, "inf in row 'c', column 'z'"),
        (n_table().replace(9, -1), dict(row_sup="c"), "-1 in row 'c', column 'z'"),
        (n_table().replace(9, np.nan), dict(col_sup="z"), "missing value in row 'c', column 'z'"),
        (n_table().iloc[:1], {}, "at least two active rows.* 1 by 3"),
        (n_table()[["x"]], {}, "4 by 1"),
        (n_table() * 0, {}, "0 by 0"),
        (n_table(), dict(row_w=[0, 0, 0, 1]), "1 by 3"),
        (np.outer([1, 2, 7], [3, 5, 11, 2]), {}, "all proportional"),
        (n_table(), dict(excl=["x", "y", "z"]), "excl holds every active column"),
        (n_table(), dict(excl="z", col_sup="z"), "no active column 'z'"),
        (n_table(), dict(col_sup="z", quanti_sup="z"), "two roles"),
        (n_table(), dict(row_w=[1, 2]), "one weight for each of the 4"),
        (n_table(), dict(ncp=0), "ncp must be"),
    ],
)
def test_refusals(table, options, message):
    with pytest.raises(ValueError, match=message):
        CA(table, **options)


def test_predict_checks_its_rows():
    res = CA(n_table())
    with pytest.raises(ValueError, match="newdata has -2 in row 0, column 'y'"):
        res.predict({"x": 1, "y": -2, "z": 3})
    with pytest.raises(ValueError, match="lacks the column 'z'"):
        res.predict(n_table()[["x", "y"]])
    with pytest.warns(UserWarning, match="No position for the new rows that sum to 0: 0"):
        assert res.predict([0, 0, 0]).coord.isna().all(axis=None)


@pytest.mark.parametrize(
    ("options", "pictures"), [({}, 1), (dict(quanti_sup="c1"), 2), (dict(ncp=1), 1)]
)
def test_graph_draws_rs_pictures(options, pictures):
    import matplotlib.pyplot as plt

    plt.close("all")
    CA(counts_table(0, 6, 5), graph=True, axes=(1, 3), **options)
    labels = [plt.figure(number).axes[0].get_ylabel() for number in plt.get_fignums()]
    plt.close("all")
    assert len(labels) == pictures
    assert all(label.startswith("Dim 3") for label in labels) == ("ncp" not in options)
