"""Where R's CA is wrong or stops. Live R shows the fault, and gives the right value another way."""

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import CA, R
from pyfactominer.r.live import session
from pyfactominer.r.live.session import RError
from tests.methods.test_ca import counts_table, n_table
from tests.parity.check import assert_same, differences
from tests.parity.test_ca import both
from tests.parity.test_summary import below_call, r_summary

WEIGHTS = [1, 5, 1, 1]


def r_ca(table, **options):
    return session.call("CA", table, **options, graph=False)


def in_r(table, **options):
    return session.to_python(r_ca(table, **options))


def repeated(table):
    return table.loc[table.index.repeat(WEIGHTS)].reset_index(drop=True)


def near(found, wanted):
    np.testing.assert_allclose(found, wanted, atol=6e-4)


def test_levels_use_the_row_weights():
    table = n_table().assign(g=list("uuvv"))
    near(in_r(table, quali_sup=4, row_w=WEIGHTS)["quali.sup"]["coord"].iloc[0], [0.396, 0.015])
    ours = CA(table, quali_sup="g", row_w=WEIGHTS).quali_sup
    near(ours.coord.loc["g.u"], [0.025, -0.147])
    assert_same(ours, in_r(repeated(table), quali_sup=4)["quali.sup"])


def test_the_chi_square_uses_the_row_weights():
    ours, theirs = both(n_table(), row_w=WEIGHTS)
    right = session.run("chisq.test(x)[c('statistic', 'p.value')]", x=repeated(n_table()))
    test = ours.chi_square()
    np.testing.assert_allclose(
        [test.statistic, test.p_value], [*right["statistic"], *right["p.value"]]
    )
    assert below_call(ours.summary())[1] == r_summary(r_ca(repeated(n_table())))[1]
    assert below_call(ours.summary())[1] != r_summary(theirs)[1]
    assert below_call(ours.summary())[2:] == r_summary(theirs)[2:]


def test_all_the_axes_of_a_weighted_ca_rebuild_the_table():
    ours, theirs = both(n_table(), row_w=WEIGHTS)
    assert differences(n_table(), session.call("FactoMineR::reconst", theirs))
    np.testing.assert_allclose(ours.reconst(), n_table())
    right = session.run("FactoMineR::reconst(res, 1)", res=r_ca(repeated(n_table())))
    np.testing.assert_allclose(repeated(ours.reconst(1)), right)


def test_a_row_of_weight_zero_is_placed():
    with pytest.raises(RError):
        r_ca(n_table(), row_w=[0, 1, 1, 1])
    ours, right = CA(n_table(), row_w=[0, 1, 1, 1]), in_r(n_table(), row_sup=1)
    assert_same(ours.row.coord.iloc[:1], right["row.sup"]["coord"])
    assert_same(ours.col, right["col"])


def test_a_negative_cell_is_refused():
    table = n_table().replace(10, -4)
    assert in_r(table)["eig"].iloc[0, 0] > 1
    with pytest.raises(ValueError, match="-4 in row 'a', column 'x'"):
        CA(table)


def test_a_missing_cell_is_named():
    table = n_table().replace(8, np.nan)
    with pytest.raises(RError):
        r_ca(table)
    with pytest.raises(ValueError, match="missing value in row 'b', column 'y'"):
        CA(table)


def test_with_excl_predicted_rows_and_levels_lie_where_the_rows_do():
    table = n_table().assign(g=list("uvvv"))
    ours, theirs = both(table, quali_sup=R[4], excl=R[2])
    fitted = session.run("res$row$coord[1, ]", res=theirs)
    for wrong, right in [
        ("predict(res, x)$coord[1, ]", ours.predict(table).coord),
        ("res$quali.sup$coord[1, ]", ours.quali_sup.coord),
    ]:
        assert abs(session.run(wrong, res=theirs, x=n_table()) - fitted).max() > 0.01
        np.testing.assert_allclose(right.iloc[0], fitted)


def test_excl_is_not_shifted_by_an_empty_column():
    table = counts_table(0, 8, 6).assign(c1=0)
    assert in_r(table, excl=3)["col"]["contrib"].iloc[:, 0].idxmin() == "c4"
    with pytest.warns(UserWarning, match="'c1'"):
        assert_same(CA(table, excl=R[3]).col, in_r(table.iloc[:, 1:], excl=2)["col"])


def test_an_axis_that_excl_leaves_null_is_zero():
    ours, theirs = both(counts_table(0, 8, 5), excl=R[2, 4])
    theirs = session.to_python(theirs)
    assert theirs["eig"].iloc[3, 0] < 1e-15 < theirs["col"]["coord"].iloc[:, 3].abs().max()
    assert not ours.col.coord["Dim 4"].any()
    assert_same(ours.eig, theirs["eig"])
    for side in ("row", "col"):
        for name in ("coord", "contrib", "cos2"):
            assert_same(ours[side][name].iloc[:, :3], theirs[side][name].iloc[:, :3])


@pytest.mark.parametrize(
    "options", [dict(row_sup=["r8"], col_sup=["c6"]), dict(row_w=np.arange(1, 9))], ids=str
)
def test_empty_margins_with_supplementary_elements_or_weights(options):
    table = counts_table(1, 8, 6)
    table.loc["r2"], table["c3"] = 0, 0
    with pytest.raises(RError):
        r_ca(table, **options)
    with pytest.warns(UserWarning, match="Left out"):
        ours = CA(table, **options)
    if "row_w" in options:
        options = dict(row_w=np.delete(options["row_w"], 1))
    right = in_r(table.drop(index="r2", columns="c3"), **options)
    assert_same({**ours, "call": None}, right | {"call": None})


def test_two_columns():
    table = n_table()[["x", "y"]]
    ours, theirs = both(table)
    for code in ("summary(res)", "dimdesc(res, 1)", "FactoMineR::reconst(res)", "predict(res, x)"):
        with pytest.raises(RError):
            session.printed(code, res=theirs, x=table)
    assert list(fm.dimdesc(ours).Dim_1.row.index) == list(
        ours.row.coord["Dim 1"].sort_values().index
    )
    assert "% of var.            100.000" in str(ours.summary())
    np.testing.assert_allclose(ours.reconst(), table)
    np.testing.assert_allclose(ours.predict(table).coord, ours.row.coord)


def test_one_axis_kept():
    table = fm.load_dataset("children").iloc[:14].assign(g=list("uv") * 7)
    with pytest.raises(RError):
        r_ca(table, ncp=1, quali_sup=9)
    ours = CA(table, ncp=1, quali_sup="g")
    assert below_call(ours.summary()) == r_summary(r_ca(table, quali_sup=9), ncp=1)


@pytest.mark.parametrize("options", [dict(row_sup=R[1:3]), dict(col_sup=R[1:2])], ids=str)
def test_dimdesc_lists_the_supplementary_elements_too(options):
    ours, theirs = both(counts_table(4, 9, 7), **options)
    with pytest.raises(RError):
        session.call("dimdesc", theirs)
    for side in ("row", "col"):
        code = f"sort(rbind(res[['{side}']]$coord, res${side}.sup$coord)[, 2])"
        assert_same(fm.dimdesc(ours)["Dim 2"][side]["coord"], session.run(code, res=theirs))


def test_dimdesc_counts_whole_weights_as_repeated_rows():
    table = n_table().assign(q=[1, 5, 9, 2], g=list("uuvv"))
    options, asked = dict(quanti_sup=R[4], quali_sup=R[5]), dict(axes=1, proba=0.99)
    ours, theirs = both(table, row_w=WEIGHTS, **options)
    right = session.to_python(session.call("dimdesc", r_ca(repeated(table), **options), **asked))
    wrong = session.to_python(session.call("dimdesc", theirs, **asked))
    for name in ("quanti", "quali", "category"):
        assert differences(wrong["Dim 1"][name], right["Dim 1"][name])
        assert_same(fm.dimdesc(ours, **asked)["Dim 1"][name], right["Dim 1"][name])


def test_dimdesc_prints_the_last_axis_too():
    ours, theirs = both(counts_table(4, 9, 7))
    text = session.printed("print(dimdesc(res))", res=theirs)
    assert text == str(fm.dimdesc(ours, axes=[1, 2]))
    assert str(fm.dimdesc(ours)).startswith(f"{text}\n$`Dim 3`")


def test_a_supplementary_factor_with_a_gap_or_with_codes():
    table = counts_table(5, 8, 4).assign(g=pd.Categorical([None, *"uvuvuvv"]))
    ours, theirs = CA(table, quali_sup="g").quali_sup, in_r(table, quali_sup=5)["quali.sup"]
    assert theirs["v.test"].isna().all(axis=None)
    whole = in_r(table.assign(g=list("wuvuvuvv")), quali_sup=5)["quali.sup"]
    for name in ("coord", "cos2", "v.test"):
        assert_same(ours[name], whole[name].iloc[:2])
    assert ours.eta2.notna().all(axis=None)

    coded = table.assign(g=[1, 2] * 4)
    with pytest.raises(RError):
        r_ca(coded, quali_sup=5)
    right = in_r(coded.astype({"g": "category"}), quali_sup=5)["quali.sup"]
    assert_same(CA(coded, quali_sup="g").quali_sup, right)
    described = fm.dimdesc(CA(coded, quali_sup="g"), proba=1).Dim_1
    assert sorted(described.category.index) == ["g=1", "g=2"]
