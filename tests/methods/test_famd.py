import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyfactominer as fm
from pyfactominer import FAMD, R
from tests.laws.harness import assert_equal, figures
from tests.methods.mca_tables import d_table, survey, with_gaps
from tests.samples import random_table

approx = pytest.approx
seeds = st.integers(0, 2**32 - 1)


def test_the_survey():
    res = FAMD(survey())
    assert res.eig.iloc[:3, 0].tolist() == approx([4.2319092, 1.6078001, 0.5358403], abs=1e-7)
    assert list(res.quali_var.coord.index) == ["p_no", "p_yes", "q_no", "q_yes", "A", "B", "C"]


@pytest.mark.parametrize(
    "new",
    [
        survey().iloc[:1],
        survey().iloc[0],
        survey().iloc[:3, ::-1].assign(other=1),
        survey().iloc[0].to_dict(),
        [1, 3, 9, "no", "no", "A"],
    ],
    ids=range(5),
)
def test_predict_matches_columns_and_levels_by_name(new):
    found = FAMD(survey()).predict(new).coord.iloc[0, :2]
    assert found.tolist() == approx([-2.6963336, 0.3975218], abs=1e-7)


def test_predict_names_a_new_level_and_a_spoilt_number():
    res = FAMD(survey())
    with pytest.raises(ValueError, match="column 'r' has the level 'D' in row '1'"):
        res.predict(survey().assign(r="D"))
    with pytest.raises(ValueError, match="column 'x' holds text"):
        res.predict(survey().assign(x="many"))


def test_predict_treats_gaps_as_the_fit_does():
    table = with_gaps(survey(), x=[0], p=[0, 4])
    with pytest.warns(UserWarning, match="Filled 1 missing value"):
        res = FAMD(table)
    assert "p.NA" in res.quali_var.coord.index
    with pytest.warns(UserWarning, match="Filled 1 missing value"):
        found = res.predict(table.iloc[:1])
    assert np.allclose(found.coord, res.ind.coord.iloc[:1])
    assert np.allclose(found.dist2, res.ind.dist.iloc[:1])


def test_a_level_only_in_a_supplementary_row_is_the_average_of_the_others():
    table = survey().assign(r=list("AABBCACZ"))
    with pytest.warns(UserWarning, match="No active row has 'Z' in column 'r'"):
        res = FAMD(table, ind_sup=R[8])
    assert_equal(res.quali_var, FAMD(table.iloc[:7]).quali_var)
    each = res.predict(table.iloc[[7] * 7].assign(r=list("AABBCAC"))).coord
    assert np.allclose(res.ind_sup.coord, each.mean())


@given(seeds)
def test_factors_alone_give_the_mca(seed):
    table = random_table(seed, 30, 0, 4)
    res, mca = FAMD(table), fm.MCA(table)
    assert np.allclose(res.ind.coord, mca.ind.coord * 2)
    assert np.allclose(res.var.coord, mca.var.eta2)
    assert np.allclose(res.quali_var.v_test, mca.var.v_test)
    assert np.allclose(res.predict(table).coord, res.ind.coord)


@given(seeds)
def test_a_copy_of_an_active_column_lands_on_it(seed):
    table = random_table(seed, 30, 2, 3)
    res = FAMD(table.assign(x=table["x1"], f=table["f1"]), sup_var=["x", "f"])
    assert np.allclose(res.var.coord_sup, res.var.coord.loc[["x1", "f1"]])
    assert np.allclose(res.var.cos2_sup, res.var.cos2.loc[["x1", "f1"]])
    for name in ("coord", "cos2", "v_test"):
        assert np.allclose(res.quali_sup[name], res.quali_var[name].iloc[:3])


def test_its_own_disjunctive_table_changes_nothing():
    table = random_table(1, 30, 3, 3).iloc[:, [3, 0, 4, 1, 5, 2]]
    options = dict(sup_var=["x3", "f2"], ind_sup="r4")
    coded = fm.tab_disjonctif(table)
    for tab_disj in (coded, coded.iloc[:, ::-1], coded.to_numpy()):
        assert_equal(FAMD(table, tab_disj=tab_disj, **options), FAMD(table, **options))


def test_constant_columns_have_no_part():
    with pytest.warns(UserWarning, match="Constant .* 'year'"):
        res = FAMD(d_table().assign(year=2004, K="k"))
    assert_equal(res.ind, FAMD(d_table()).ind)
    assert (res.var.coord.loc[["year", "K"]] < 1e-20).all().all()


def test_flip_reverses_every_signed_block_and_predict():
    table = random_table(1, 30, 3, 3)
    res = FAMD(table, ncp=3, ind_sup="r1", sup_var=["x1", "f1"])
    flipped = res.flip(2)
    after = figures(flipped)
    for path, before in figures(res).items():
        signed = path.endswith(("coord", "cor", "v.test", "$U", "$V")) and path != "$var$coord"
        assert np.array_equal(after[path], before * [1, -1, 1] if signed else before), path
    assert np.allclose(flipped.predict(table).coord.iloc[1:], flipped.ind.coord)


def test_graph_draws_rs_pictures():
    FAMD(d_table(), graph=True, axes=(1, 3))
    assert len(plt.get_fignums()) == 5
    assert all("Dim 3" in plt.figure(n).axes[0].get_ylabel() for n in plt.get_fignums())
    FAMD(d_table(), ncp=1, graph=True)
    assert len(plt.get_fignums()) == 6


def numbers_as_text(last):
    return random_table(1, 20, 1, 1).assign(size=[f"{n},5" for n in range(19)] + [last])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (numbers_as_text("3,5"), "'size' holds numbers as text"),
        (numbers_as_text("n/a"), "'size' is numeric but for 'n/a' in row 'r20'"),
        (d_table().assign(day=pd.date_range("2024-01-01", periods=8)), "'day' has the type"),
        (d_table().assign(x=np.inf), "'x' has an infinite value"),
        (d_table().assign(x=np.nan), "'x' has only missing values"),
        (d_table().assign(A="a", B="b", x=1, y=2), "constant"),
        (d_table().iloc[:1], "only one active row"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(table, message):
    with pytest.raises(ValueError, match=message):
        FAMD(table)
