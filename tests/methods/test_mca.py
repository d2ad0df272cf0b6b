import itertools
import pickle
import tracemalloc
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyfactominer as fm
from pyfactominer import MCA, R
from tests.laws.harness import assert_equal, figures
from tests.methods.mca_tables import q_table, survey, with_gaps
from tests.samples import random_table

approx = pytest.approx
seeds = st.integers(0, 2**32 - 1)


def answers():
    return survey()[["p", "q", "r"]]


FIRST_ROW = [0.9632572, -0.3746763]


@pytest.mark.parametrize(
    "new",
    [
        answers().iloc[:1],
        answers().iloc[0],
        answers().iloc[:2],
        survey().iloc[:3, ::-1],
        {"r": "A", "q": "no", "p": "no"},
        {"r": "A", "q": "q_no", "p": "p_no"},
        ["no", "no", "A"],
        answers()
        .astype("category")
        .apply(lambda c: c.cat.set_categories(["Z", *c.unique()[::-1]])),
    ],
    ids=range(8),
)
def test_predict_matches_columns_and_levels_by_name(new):
    assert MCA(answers()).predict(new).coord.iloc[0, :2].tolist() == approx(FIRST_ROW, abs=1e-7)


def test_a_gap_is_a_category():
    table = with_gaps(answers(), r=[1])
    res = MCA(table)
    assert "r.NA" in res.var.coord.index
    assert res.eig.iloc[0, 0] == approx(0.7124543, abs=1e-7)
    for new in (table.iloc[[1]], {"p": "no", "q": "yes", "r": np.nan}):
        assert np.allclose(res.predict(new).coord, res.ind.coord.iloc[[1]])


def test_a_gap_that_the_fit_never_saw_is_the_average_of_the_levels():
    res = MCA(answers())
    with pytest.warns(UserWarning, match="'r', for which the fit has no category"):
        found = res.predict({"p": "no", "q": "no", "r": None}).coord
    each = res.predict(pd.DataFrame({"p": "no", "q": "no", "r": list("AAABBCCC")})).coord
    assert np.allclose(found, each.mean())


def test_a_new_level_is_named_with_its_column_and_row():
    with pytest.raises(ValueError, match=r"column 'q' .* level 'Yes' in row '2'.* mean 'yes'\?"):
        MCA(answers()).predict(answers().replace({"q": {"yes": "Yes"}}))


def test_predict_with_codes_booleans_and_y_n():
    table = pd.DataFrame(
        {"k": [1, 2, 3, 1, 2, 2], "b": [True, False, True, True, False, True], "g": list("ynnyyn")}
    )
    res = MCA(table)
    assert list(res.var.coord.index) == ["k.1", "k.2", "k.3", "FALSE", "TRUE", "g.n", "g.y"]
    for new in (table, table.astype({"k": float, "b": "boolean"}), res.call.X):
        assert np.allclose(res.predict(new).coord, res.ind.coord)
    assert np.allclose(res.predict(table.iloc[2]).coord, res.ind.coord.iloc[2])


def test_excl_takes_a_level_as_the_table_spells_it():
    table = answers().assign(g=list("ynnyyynn"))
    assert list(MCA(table, excl="y").excl.coord.index) == ["g.y"]
    assert list(MCA(table, excl=["no"]).excl.coord.index) == ["p_no", "q_no"]
    assert list(MCA(table, excl=["q_no"]).excl.coord.index) == ["q_no"]
    assert list(MCA(table, excl=[0]).excl.coord.index) == ["p_no"]


def chi2_inertia(first, second):
    shares = pd.crosstab(first, second, normalize=True)
    expected = np.outer(shares.sum(axis=1), shares.sum(axis=0))
    return (shares - expected) ** 2 / expected


@given(seeds, st.sampled_from([[], ["a1"], ["b2", "c2", "a4"]]))
def test_corrected_rates_against_the_two_way_tables(seed, excl):
    table = random_table(seed, 50, 0, 4)
    res = MCA(table, excl=excl)
    values = res.eig["eigenvalue"][res.eig["eigenvalue"] > 1 / 4]
    corrected = (4 / 3 * (values - 1 / 4)) ** 2
    pairs = [chi2_inertia(table[a], table[b]) for a, b in itertools.combinations(table, 2)]
    mean = np.mean([t.drop(index=excl, columns=excl, errors="ignore").sum().sum() for t in pairs])
    rates = res.corrected_rates()
    assert list(rates.index) == list(values.index)
    assert np.allclose(rates["eigenvalue"], corrected)
    assert np.allclose(rates["Benzecri"], 100 * corrected / corrected.sum())
    assert np.allclose(rates["Greenacre"], 100 * corrected / mean)
    assert np.allclose(MCA(table, excl=excl, method="Burt").corrected_rates(), rates)


def test_corrected_rates_of_two_variables_are_those_of_their_ca():
    table = random_table(1, 80, 0, 2, levels=4)
    ca = fm.CA(pd.crosstab(table["f1"], table["f2"])).eig.to_numpy()
    assert np.allclose(MCA(table).corrected_rates(), ca[:, [0, 1, 1]])


def test_greenacres_rates_are_missing_for_estimated_gaps():
    rates = MCA(with_gaps(answers(), r=[1]), na_method="Average").corrected_rates()
    assert rates["Greenacre"].isna().all()
    assert rates["Benzecri"].sum() == approx(100)


@given(seeds)
def test_burt_is_the_ca_of_the_burt_table(seed):
    table = random_table(seed, 40, 0, 4)
    coded = fm.tab_disjonctif(table)
    res, ca = MCA(table, method="Burt"), fm.CA(coded.T @ coded)
    assert np.allclose(res.eig.iloc[:, 0], ca.eig.iloc[:8, 0])
    for name in ("coord", "cos2", "contrib"):
        assert np.allclose(res.var[name], ca.col[name])


@pytest.mark.parametrize("seed", range(4))
def test_average_is_the_table_of_shares(seed):
    table = with_gaps(random_table(seed, 30, 0, 4), f1=[0, 3], f4=[3])
    options = dict(row_w=np.arange(30) % 3 + 1, quali_sup="f4")
    shares = fm.tab_disjonctif_prop(table, row_w=options["row_w"])
    res = MCA(table, na_method="Average", **options)
    wanted = MCA(table, tab_disj=shares, **options)
    assert_equal(replace(res, quali_sup=replace(res.quali_sup, eta2=wanted.quali_sup.eta2)), wanted)
    inertia = res.quali_sup.coord.T**2 @ np.average(shares.iloc[:, 9:], 0, options["row_w"])
    assert np.allclose(res.quali_sup.eta2, inertia)
    assert np.allclose(res.call.Xtot, shares)
    with pytest.warns(UserWarning, match="average"):
        assert np.allclose(res.predict(table).coord, res.ind.coord)


def test_tab_disj_is_matched_by_its_labels():
    table = with_gaps(answers(), r=[1]).assign(k=pd.Categorical(list("uvuvuuvv"), list("uwv")))
    shares = fm.tab_disjonctif_prop(table)
    wanted = MCA(table, na_method="Average")
    for given_table in (shares, shares.to_numpy(), shares.iloc[::-1, [6, 5, 4, 0, 1, 2, 3, 9, 7]]):
        assert_equal(MCA(table, tab_disj=given_table), wanted)
    assert_equal(
        MCA(table, tab_disj=shares.iloc[:, :7], quali_sup="k").var,
        MCA(table.iloc[:, :3], na_method="Average").var,
    )


def test_ventilation_is_seeded_and_leaves_no_rare_level():
    table = fm.load_dataset("tea").iloc[:, 12:18]
    res = MCA(table, level_ventil=0.06)
    assert (res.call.marge_col * 6 >= 0.06).all()
    assert_equal(res, MCA(table, level_ventil=0.06))
    assert res.eig.iloc[0, 0] != MCA(table, level_ventil=0.06, seed=1).eig.iloc[0, 0]
    unmoved = (table.astype(str) == res.call.X.astype(str)).all(axis=1)
    with pytest.warns(UserWarning, match="ventilated"):
        assert np.allclose(res.predict(table).coord[unmoved], res.ind.coord[unmoved])


def test_flip_reverses_every_signed_block_and_predict():
    table = random_table(1, 30, 1, 4)
    res = MCA(table, ind_sup="r1", quanti_sup="x1", quali_sup="f4", excl="a2")
    flipped = pickle.loads(pickle.dumps(res.flip(2)))
    after = figures(flipped)
    for path, before in figures(res).items():
        signed = path.endswith(("coord", "v.test", "$U", "$V"))
        assert np.array_equal(after[path], before * [1, -1, 1, 1, 1] if signed else before), path
    assert np.allclose(flipped.predict(table).coord.iloc[1:], flipped.ind.coord)


def test_graph_draws_rs_pictures():
    MCA(random_table(1, 12, 1, 3), quanti_sup="x1", graph=True, axes=(1, 3))
    assert len(plt.get_fignums()) == 4
    assert all("Dim 3" in plt.figure(n).axes[0].get_ylabel() for n in plt.get_fignums())
    MCA(q_table(), ncp=1, graph=True)
    assert len(plt.get_fignums()) == 5


def test_the_indicator_table_is_built_only_when_read():
    codes = np.random.default_rng(0).integers(0, 20, (10, 60_000))
    table = pd.DataFrame({f"v{j}": pd.Categorical(each) for j, each in enumerate(codes)})
    MCA(table.iloc[:500])
    tracemalloc.start()
    res = MCA(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60_000 * 200 * 8 / 2
    assert "Xtot" in res.call
    assert res.call["Xtot"].shape == (60_000, 200)


def test_repr_names_the_elements():
    text = repr(MCA(survey(), quanti_sup=R[1:3], quali_sup="r", excl="p_no", ind_sup=R[8]))
    for words in ("2: 'p', 'q'", "3: 'x', 'y', 'z'", "1: 'r'", "1: 'p_no'", "1: '8'"):
        assert words in text


@pytest.mark.parametrize("fit", [MCA, fm.FAMD, fm.tab_disjonctif, fm.tab_disjonctif_prop])
@pytest.mark.parametrize("kind", [object, "category"])
def test_an_identifier_is_refused_by_name(fit, kind):
    table = pd.DataFrame({"a": ["u", "v"] * 10_000, "who": [f"id{n}" for n in range(20_000)]})
    with pytest.raises(ValueError, match="'who' looks like an identifier: it has 20,000"):
        fit(table.astype(kind))


@pytest.mark.parametrize("fit", [MCA, fm.FAMD])
def test_a_short_identifier_is_analysed_with_a_warning(fit):
    with pytest.warns(UserWarning, match="Each row has its own level of 'who'"):
        fit(random_table(1, 12, 0, 2).assign(who=list("ABCDEFGHIJKL")))


def test_the_call_has_what_repeats_the_analysis():
    table = with_gaps(survey(), r=[1]).set_axis([7, 6, 5, 4, 3, 2, 1, 0])
    coded = fm.tab_disjonctif(table).fillna(1 / 3).to_numpy()
    res = MCA(table, quanti_sup=R[1:3], tab_disj=coded)
    assert_equal(
        MCA(res.call.X, quanti_sup=R[res.call.quanti_sup], tab_disj=res.call.tab_disj), res
    )


def test_the_limit_on_categories():
    table = pd.DataFrame({f"v{j}": pd.Categorical(np.arange(9000) % (900 + j)) for j in range(6)})
    with pytest.raises(ValueError, match=r"5,415 categories.* is 5,000\. Column 'v5'"):
        MCA(table)


def disjunctive(**changes):
    return fm.tab_disjonctif(q_table()).assign(**changes)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (q_table().assign(x=np.arange(8) / 3), {}, "'x' holds quantities.* quanti_sup"),
        (fm.load_dataset("tea"), dict(quanti_sup=[]), "'age' holds quantities"),
        (q_table(), dict(quanti_sup="A"), "quanti_sup: column 'A' holds text"),
        (q_table(), dict(excl="tt"), "no active level 'tt'. Did you mean 't'"),
        (q_table(), dict(excl=R[8]), "out of range, as there are 7 active levels"),
        (q_table(), dict(excl=R[1:7]), "every category"),
        (q_table(), dict(method="Bert"), "Did you mean 'Burt'"),
        (q_table(), dict(na_method="mean"), "na_method"),
        (q_table(), dict(level_ventil=5), "share from 0 to below 1"),
        (q_table(), dict(level_ventil=0.1, tab_disj=disjunctive()), "one or the other"),
        (q_table().iloc[:1], {}, "only one active row"),
        (q_table().assign(A="a", B="b", C="c"), {}, "constant"),
        (q_table().assign(A=None), dict(na_method="Average"), "'A' has only missing values"),
        (
            q_table(),
            dict(tab_disj=disjunctive().iloc[1:]),
            "7 rows, and needs one for each of the 8",
        ),
        (q_table(), dict(tab_disj=disjunctive().iloc[:, 1:]), "6 columns, and needs 7"),
        (q_table(), dict(tab_disj=disjunctive(p=0.5)), "'B' add up to 0.5 in row '1'"),
        (q_table(), dict(tab_disj=disjunctive(p=np.nan)), "missing value in column 'p', row '1'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(table, options, message):
    with pytest.raises(ValueError, match=message):
        MCA(table, **options)
