"""The findings, on tables whose truth is known."""

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer.reports.clusters import find_clusters, traits
from pyfactominer.reports.dimension import dimension
from pyfactominer.reports.discriminant import axis_ends, separation
from pyfactominer.reports.elements import Elements
from pyfactominer.reports.findings import axes, outliers
from tests.reports.tables import blobs, noise, planted


def poles(found):
    """The two ends, whichever way the axis points."""
    return {frozenset(found.positive.labels), frozenset(found.negative.labels)}


def pair(first, second=""):
    return {frozenset(first.split()), frozenset(second.split())}


@pytest.mark.parametrize("seed", range(4))
def test_planted_factors_are_found_with_their_variables(seed):
    elements = Elements(fm.PCA(planted(seed)))
    assert dimension(elements).firm == 2
    first, second = axes(elements, 2)
    assert poles(first.active[0]) == pair("a1 a2 a3", "a4 a5")
    assert poles(second.active[0]) == pair("b1 b2 b3")
    assert not first.active[0].size
    assert outliers(elements) == []


def test_marks_carry_the_figures_of_the_result():
    res = fm.PCA(planted(), scale_unit=False)
    variables, rows = axes(Elements(res), 1)[0].active
    for mark in variables.marks:
        assert mark.position == res.var.cor.loc[mark.label, "Dim.1"]
    for mark in rows.marks:
        assert mark.contrib == res.ind.contrib.loc[mark.label, "Dim.1"]
    assert res.ind.contrib["Dim.1"].idxmax() in [mark.label for mark in rows.marks]


def test_a_flip_swaps_the_ends():
    res = fm.PCA(planted())
    before, after = (axes(Elements(one), 1)[0].active[0] for one in (res, res.flip(1)))
    assert before.positive.labels == after.negative.labels != []


def test_a_size_effect_names_every_strong_variable():
    found = axes(Elements(fm.PCA(planted()[["a1", "a2", "a3"]])), 1)[0].active[0]
    assert found.size
    assert poles(found) == pair("a1 a2 a3")


def test_only_linked_supplementary_elements_are_named():
    table = planted()
    table = table.assign(side=np.where(table.a1 > 0, "high", "low"), coin=["heads", "tails"] * 60)
    res = fm.PCA(table, quanti_sup=["a3", "n1"], quali_sup=["side", "coin"])
    numbers, levels = axes(Elements(res), 1)[0].supplementary
    assert poles(numbers) == pair("a3")
    assert poles(levels) == pair("high", "low")


def test_categories_of_an_mca_and_of_a_famd():
    table = planted()
    coded = pd.DataFrame({c: np.where(table[c] > 0, f"{c}+", f"{c}-") for c in table}, table.index)
    elements = Elements(fm.MCA(coded))
    assert dimension(elements).firm == 2
    found = axes(elements, 1)[0].active[0]
    assert poles(found) == pair("a1+ a2+ a3+ a4- a5-", "a1- a2- a3- a4+ a5+")
    numbers, levels, _ = axes(Elements(fm.FAMD(table.assign(a5=coded.a5))), 1)[0].active
    assert poles(numbers) == pair("a1 a2 a3", "a4")
    assert poles(levels) == pair("a5+", "a5-")


def test_blocks_of_a_contingency_table():
    pull = np.outer([1, 1, 0, 0, -1, -1], [1, 1, 0, -1, -1])
    counts = np.random.default_rng(0).poisson(60 + 40 * pull)
    elements = Elements(fm.CA(pd.DataFrame(counts, list("abcdef"), list("VWXYZ"))))
    assert dimension(elements).count == 1
    columns, rows = axes(elements, 1)[0].active
    assert (poles(columns), poles(rows)) == (pair("V W", "Y Z"), pair("a b", "e f"))


def test_a_method_that_the_bootstrap_cannot_refit_is_judged_on_its_columns():
    found = dimension(Elements(fm.MFA(planted(), group=[4, 6])))
    assert (found.basis, found.firm) == ("stand_in", 2)
    counts = np.random.default_rng(0).poisson(40 + 20 * np.outer([1, -1] * 6, [0, 0, 0, 1, 0, -1]))
    res = fm.MFA(pd.DataFrame(counts).add_prefix("c"), [3, 3], ["f", "f"])
    assert dimension(Elements(res)).count == 1


def test_words_that_follow_a_variable_are_a_structure():
    table = planted()[["a1", "b1"]]
    counts = np.random.default_rng(0).poisson(2 * np.exp(np.outer(table.a1, [0.4, -0.4, 0, 0])))
    words = pd.DataFrame(counts + 1, table.index, list("wxyz"))
    assert dimension(Elements(fm.CaGalt(words, table))).firm == 1


@pytest.mark.parametrize("table", [planted(rows=8), planted()[["a1"]]])
def test_what_cannot_be_tested_is_said_to_be_so(table):
    assert not dimension(Elements(fm.PCA(table))).tested


@pytest.mark.parametrize("seed", range(4))
def test_planted_outliers_and_no_others_are_flagged(seed):
    table = planted(seed)
    table.loc["row7"] = 12 * np.array([1, 1, 1, -1, -1, 0, 0, 0, 0, 0])
    table.loc["row50", "n1"] = 60  # a slip in one cell
    assert {one.label for one in outliers(Elements(fm.PCA(table)))} == {"row7", "row50"}
    assert outliers(Elements(fm.PCA(table, ind_sup=["row7", "row50"]))) == []
    weights = np.where(table.index.isin(["row7", "row50"]), 0, 1)
    assert outliers(Elements(fm.PCA(table, row_w=weights))) == []


def test_a_heavy_row_is_no_outlier_and_an_odd_profile_is():
    assert outliers(Elements(fm.PCA(planted(), row_w=[80] + [1] * 119))) == []
    counts = np.random.default_rng(0).poisson(30, (25, 5))
    counts[3] = [150, 0, 0, 0, 0]
    assert [one.label for one in outliers(Elements(fm.CA(pd.DataFrame(counts))))] == [3]


def test_an_axis_that_rests_on_two_individuals_is_marked():
    first, second, third = axes(Elements(res := fm.FAMD(fm.load_dataset("wine"))), 3)
    assert second.narrow == pytest.approx(res.ind.contrib.iloc[-2:, 1].sum())
    assert first.narrow
    assert third.narrow is None


def test_one_outlier_does_not_make_a_structure():
    table = np.random.default_rng(0).normal(size=(60, 6))
    table[4] = 15
    elements = Elements(fm.PCA(table))
    assert (dimension(elements).count, len(outliers(elements))) == (0, 1)


@pytest.mark.parametrize("count", [2, 3, 4])
def test_planted_clusters_are_found_and_portrayed(count):
    table, group = blobs(count)
    tree = find_clusters(Elements(fm.PCA(table)))
    cluster = tree.data_clust["clust"].to_numpy()
    assert len(set(zip(cluster, group, strict=True))) == len(set(cluster)) == count
    for k in range(count):
        high = traits(tree.desc_var, str(cluster[group == k][0]))[0]
        assert high.above
        assert {trait.label for trait in high.named} == {f"x{k}", f"y{k}"}


@pytest.mark.parametrize("method", [fm.lda, fm.qda, fm.AFD, fm.discrimin])
def test_the_one_direction_that_parts_groups_is_found(method):
    group = np.repeat(["low", "mid", "high"], 40)
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 4)), columns=list("wxyz"))
    table["x"] += np.repeat([-3, 0, 3], 40)
    found = separation(method(table, group))
    assert found.count == 1
    groups, variables = ([end.labels for end in both] for both in axis_ends(found, 0).values())
    assert sorted(zip(groups, variables, strict=True)) == [(["high"], ["x"]), (["low"], [])]


def test_a_prior_does_not_change_whether_groups_differ():
    table = np.random.default_rng(0).normal(size=(63, 3))
    group = np.repeat(["a", "b", "c"], [30, 30, 3])
    plain, other = (separation(fm.lda(table, group, prior)) for prior in (None, [0.1, 0.1, 0.8]))
    np.testing.assert_allclose(other.p_values, plain.p_values)


def test_qda_sees_groups_that_differ_by_spread_alone():
    table = np.random.default_rng(0).normal(size=(100, 3)) * np.repeat([1, 5], 50)[:, None]
    group = np.repeat(["tight", "wide"], 50)
    assert separation(fm.qda(table, group)).differ
    assert not separation(fm.lda(table, group)).differ


@pytest.mark.parametrize(
    "method",
    ["PCA", "unscaled", "GFA", "CA", "MCA", "FAMD", "MFA", "frequencies", "HMFA", "DMFA", "CaGalt"],
)
def test_noise_has_no_axis(method):
    assert [dimension(Elements(noise(method, seed))).count for seed in range(6)] == [0] * 6


@pytest.mark.parametrize("method", ["lda", "qda", "AFD", "discrimin"])
def test_random_groups_do_not_differ(method):
    assert not any(separation(noise(method, seed)).differ for seed in range(25))
