import pickle

import numpy as np
import pandas as pd
import pytest
import scipy
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from pyfactominer import CA, CaGalt, dimdesc
from tests.methods.multi_tables import answers

Y, X = answers(0, "s")
Q = answers(0, "n")[1]


def test_one_factor_gives_the_ca_of_the_summed_table():
    res, ca = CaGalt(Y, Q.f1, "n"), CA(Y.groupby(Q.f1, observed=True).sum())
    assert_allclose(res.eig, ca.eig)
    assert_allclose(res.freq.contrib, ca.col.contrib)


@pytest.mark.parametrize("kind", "sc")
def test_units_change_no_correlation(kind):
    res = CaGalt(Y, X.assign(x1=X.x1 * 1e-6, x2=X.x2 + 1e5), kind)
    assert_allclose(res.quanti_var.cos2, CaGalt(Y, X).quanti_var.cos2, atol=1e-7)


def test_sparse_counts_and_shuffled_rows():
    res, plain = (
        CaGalt(scipy.sparse.csr_array(Y.to_numpy()), X, nb_ellip=3),
        CaGalt(Y, X, nb_ellip=3),
    )
    assert_frame_equal(res.ind.coord, plain.ind.coord)
    assert_allclose(res.ellip.freq.iloc[:, :-1], plain.ellip.freq.iloc[:, :-1])
    assert_frame_equal(CaGalt(Y, X.iloc[::-1]).ind.coord, plain.ind.coord)


def test_empty_margins_are_left_out():
    counts = Y.assign(never=0)
    counts.iloc[0] = 0
    with pytest.warns(UserWarning, match="sum to 0") as caught:
        res = CaGalt(counts, X)
    assert len(caught) == 2
    assert_frame_equal(res.freq.coord, CaGalt(Y.iloc[1:], X.iloc[1:]).freq.coord)


def test_more_variables_than_words():
    res = CaGalt(Y.iloc[:, :3], X, nb_ellip=2)
    assert res.freq.coord.shape == (3, 2)
    assert res.ellip.var.shape == (8, 3)


def test_gaps_in_the_variables():
    with pytest.warns(UserWarning, match="Filled 1 missing value"):
        res = CaGalt(Y, X.mask(X.iloc[0, 0] == X))
    assert_frame_equal(res.freq.coord, CaGalt(Y, res.call.X).freq.coord)
    gaps = Q.assign(f1=Q.f1.mask(np.arange(40) < 5))
    named = gaps.assign(f1=gaps.f1.cat.add_categories("f1.NA").fillna("f1.NA"))
    assert_frame_equal(CaGalt(Y, gaps, "n").quali_var.cos2, CaGalt(Y, named, "n").quali_var.cos2)


def test_many_rare_words_do_not_stall_the_bootstrap():
    rare = pd.DataFrame(np.eye(40), Y.index).add_prefix("once")
    places = CaGalt(Y.join(rare), X, nb_ellip=20).ellip.freq
    absent = places["Dim.1"].isna().groupby(places.FREQ).mean()
    assert absent["w1"] == 0
    assert absent.filter(like="once").mean() == pytest.approx(1 / np.e, abs=0.05)


@pytest.mark.parametrize(("variables", "kind"), [(X, "s"), (Q, "n")])
def test_the_bootstrap_follows_seed_flip_and_pickle(variables, kind):
    res, other = (CaGalt(Y, variables, kind, nb_ellip=3, seed=seed) for seed in (1, 2))
    before, turned = res.ellip, pickle.loads(pickle.dumps(res.flip(2))).ellip
    for name in before:
        assert_allclose(turned[name].iloc[:, :2], before[name].iloc[:, :2] * [1, -1])
        assert not np.allclose(other.ellip[name]["Dim.1"], before[name]["Dim.1"])


def test_dimdesc_weighs_each_row_by_its_counts():
    res = CaGalt(Y, X)
    cov = np.cov(res.ind.coord["Dim.1"], X.x1, aweights=Y.sum(axis=1))
    found = dimdesc(res, proba=1)["Dim.1"]["quanti"].loc["x1", "correlation"]
    assert found == pytest.approx(cov[0, 1] / np.sqrt(cov[0, 0] * cov[1, 1]))


def test_summary_to_a_file(tmp_path):
    text = CaGalt(Y, X).summary(file=tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == f"{text}\n"
    assert "cor1" in str(text)


@pytest.mark.parametrize(
    ("counts", "variables", "options", "message"),
    [
        (Y, Q, {}, "give type='n'"),
        (Y, X, {"type": "n"}, "'x1' holds measurements"),
        (Y, X.iloc[1:], {}, "Y has 40 rows and X has 39"),
        (-Y, X, {}, "can't be negative"),
        (Y.iloc[:, :1], X, {}, "at least two rows and two columns"),
        (Y * 0 + 1, X, {}, "no axis"),
        (Y, X, {"level_ventil": 0.1}, "for categories"),
        (Y, X, {"sx": 0}, "sx must be"),
        (Y, X, {"nb_ellip": 10**6}, "at most 10,000"),
    ],
)
def test_bad_input(counts, variables, options, message):
    with pytest.raises(ValueError, match=message):
        CaGalt(counts, variables, **options)
