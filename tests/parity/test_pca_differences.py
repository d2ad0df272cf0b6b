"""Where R is wrong or stops: what live R does, and the right answer."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import pyfactominer as fm
from pyfactominer import PCA, R
from pyfactominer.r.live import session
from tests.parity.check import assert_same
from tests.samples import x_table, x_with_g

filled = pytest.mark.filterwarnings("ignore:Filled 1 missing value")


def in_r(table, **options):
    return session.to_python(session.call("PCA", table, **options, graph=False))


def first_eigenvalues(table, **options):
    """R's, then ours."""
    return in_r(table, **options)["eig"].iloc[0, 0], PCA(table, **options).eig.iloc[0, 0]


def test_a_constant_column_adds_no_axis():
    table = fm.load_dataset("decathlon").iloc[:, :10].assign(year=2004)
    assert in_r(table)["eig"].iloc[0, 1] == approx(29.74, abs=0.005)
    with pytest.warns(UserWarning, match="Constant .* 'year'"):
        assert PCA(table).eig.iloc[0, 1] == approx(32.72, abs=0.005)


def test_a_constant_column_has_no_correlation():
    table, options = fm.load_dataset("JO"), dict(ind_sup=R[7, 2:3])
    assert np.isinf(in_r(table, **options)["var"]["cor"].to_numpy()).any()
    with pytest.warns(UserWarning, match="Constant .* 'bar', 'chn'"):
        assert PCA(table, **options).var.cor.loc[["bar", "chn"]].isna().all(axis=None)


def test_one_axis_keeps_its_sign_and_its_label():
    table = session.run("cbind(USArrests, region = state.region)")
    one, five = (in_r(table, ncp=ncp, quali_sup=5) for ncp in (1, 5))
    assert one["var"]["coord"].to_numpy() == approx(-five["var"]["coord"].iloc[:, :1].to_numpy())
    assert list(one["quali.sup"]["eta2"].columns) == ["Dim 1"]
    ours = PCA(table, ncp=1, quali_sup="region")
    assert_same(ours.var.coord, five["var"]["coord"].iloc[:, :1])
    assert_same(ours.quali_sup.eta2, five["quali.sup"]["eta2"].iloc[:, :1])


def test_a_tiny_unit_is_not_a_constant():
    table = x_table().assign(a=lambda x: x["a"] * 1e-18)
    assert first_eigenvalues(table) == approx((1.398, 2.125), abs=5e-4)


@filled
def test_a_supplementary_row_takes_no_part_in_filling_gaps():
    table = x_table().assign(a=[np.nan, 2, 3, 4, 5, 900])
    assert first_eigenvalues(table, ind_sup=R[6]) == approx((1.941, 2.095), abs=5e-4)


@filled
def test_gaps_take_the_weighted_mean():
    table = x_table().assign(a=[np.nan, 2, 3, 4, 5, 9])
    assert first_eigenvalues(table, row_w=[1, 1, 1, 1, 1, 5]) == approx((2.039, 1.887), abs=5e-4)


def test_predict_fills_gaps_as_the_fit_does():
    table = x_table().assign(a=[np.nan, 2, 3, 4, 5, 9])
    theirs = session.call("predict", session.call("PCA", table, graph=False), table)
    assert session.to_python(theirs)["coord"].iloc[0].isna().all()
    with pytest.warns(UserWarning, match="Filled 1 missing value"):
        result = PCA(table)
        assert result.predict(table).coord.to_numpy() == approx(result.ind.coord.to_numpy())


def test_a_row_of_weight_zero_has_a_place():
    weights = [0, 1, 1, 1, 1, 1]
    assert not np.isfinite(in_r(x_table(), row_w=weights)["ind"]["coord"].iloc[0]).all()
    ours = PCA(x_table(), row_w=weights).ind
    assert ours.coord.iloc[0].tolist() == approx([-2.782, 1.379, 0.280], abs=5e-4)
    assert not ours.contrib.iloc[0].any()


def test_eta2_of_a_factor_with_a_gap():
    table = x_table().assign(g=[None, *"uvvww"])
    assert np.isnan(in_r(table, quali_sup=4)["quali.sup"]["eta2"].iloc[0, 0])
    assert PCA(table, quali_sup="g").quali_sup.eta2.iloc[0, 0] == approx(0.8978, abs=5e-5)


def test_v_tests_under_weights_that_are_shares():
    options = dict(quali_sup=R[4], row_w=[1 / 6] * 6)
    assert in_r(x_with_g(), **options)["quali.sup"]["v.test"].iloc[0, 0] == approx(-0.670, abs=5e-4)
    assert PCA(x_with_g(), **options).quali_sup.v_test.iloc[0, 0] == approx(-1.835, abs=5e-4)


def test_a_level_of_supplementary_rows_only_has_no_point():
    options = dict(quali_sup=R[4], ind_sup=R[5:6])
    assert list(in_r(x_with_g(), **options)["quali.sup"]["coord"].index) == ["u", "v", "w"]
    assert_same(
        PCA(x_with_g(), **options).quali_sup, in_r(x_with_g().iloc[:4], quali_sup=4)["quali.sup"]
    )


def test_numeric_codes_in_quali_sup_are_categories():
    table = x_table().assign(n=[10, 2, 2, 2, 10, 1])
    assert in_r(table, quali_sup=4)["quali.sup"]["eta2"].iloc[0, 1] == approx(1.052, abs=5e-4)
    named = table.assign(n=pd.Categorical(table["n"]).rename_categories(lambda code: f"n.{code}"))
    assert_same(PCA(table, quali_sup="n"), in_r(named, quali_sup=4))


def test_an_unused_level_renames_nothing():
    table = x_table().assign(g=pd.Categorical(list("uuvvww"), list("uvwz")), h=list("zzzxxx"))
    assert in_r(table, quali_sup=[4, 5])["quali.sup"]["coord"].index[0] == "g_u"
    assert_same(
        PCA(table, quali_sup=R[4:5]), in_r(table.assign(g=list("uuvvww")), quali_sup=[4, 5])
    )


def test_a_misspelt_name_is_an_error():
    table, names = fm.load_dataset("decathlon").iloc[:, :12], ["Rank", "points"]
    assert "Points" in in_r(table, quanti_sup=names)["var"]["coord"].index
    with pytest.raises(ValueError, match="Did you mean 'Points'"):
        PCA(table, quanti_sup=names)


def test_supplementary_rows_by_name():
    table = x_table().set_axis(list("ABCDEF"))
    with pytest.raises(session.RError):
        in_r(table, ind_sup=["B"])
    assert_same(PCA(table, ind_sup=["B"]), in_r(table, ind_sup=2))


def test_condes_keeps_a_perfect_correlation():
    def lost_by_r(table):
        found = session.run("condes(x, 1)$quanti", x=table)
        return found is None or "z" not in found.index

    columns = np.random.default_rng(0).normal(size=(30, 2, 10))
    tables = [pd.DataFrame({"y": y, "z": 3 * y + 1, "w": w}) for y, w in columns]
    assert any(map(lost_by_r, tables))
    for table in tables:
        assert fm.condes(table, "y").quanti.loc["z"].tolist() == approx([1, 0], abs=1e-14)


def test_condes_by_name_and_beside_constant_columns():
    table = x_with_g()
    wider = table.assign(one="same", k=1.0)
    for arguments in [(table, "a"), (wider, 1)]:
        with pytest.raises(session.RError):
            session.call("condes", *arguments)
    theirs, ours = session.run("condes(x, 1, proba = 1)", x=table), fm.condes(wider, "a", proba=1)
    for name in ("quanti", "quali", "category"):
        assert_same(ours[name], theirs[name])


def test_dimdesc_of_two_axes_and_beside_an_identifier():
    table = x_with_g()
    named = table.assign(id=list("ABCDEF"))
    for source, options in [(table, dict(ncp=2, quali_sup=4)), (named, dict(quali_sup=[4, 5]))]:
        with pytest.raises(session.RError):
            session.call("dimdesc", session.call("PCA", source, **options, graph=False))
    theirs = session.run("dimdesc(PCA(x, quali.sup = 4, graph = FALSE), 1:2, 0.9)", x=table)
    ours = fm.dimdesc(PCA(named, ncp=2, quali_sup=["g", "id"]), proba=0.9)
    assert list(ours) == list(theirs)
    for axis in ("Dim.1", "Dim.2"):
        assert_same(ours[axis], theirs[axis])
