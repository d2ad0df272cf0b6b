"""Counts and survey weights. The laws hold each method to both kinds."""

import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import R, count_weights, sklearn, survey_weights
from pyfactominer.cli import main
from pyfactominer.plots.ellipse_ca import ellipse_ca_scene
from tests.laws.harness import arrays, assert_equal
from tests.r.results import assert_identical

TEA = fm.load_dataset("tea").iloc[:, [*range(18), 19]]
W = 100 * (1 + np.arange(300) % 7)
IRIS = fm.load_dataset("iris")
NUMBERS, V = IRIS.iloc[:, :4], 20 * (1 + np.arange(150) % 3)
COUNTS = fm.load_dataset("children").iloc[:14, :5]
GAPS = NUMBERS.mask(np.arange(600).reshape(150, 4) % 17 == 0)
ASKS = r"could be counts or survey weights.*=count_weights\(w\).*=survey_weights\(w\)"


def v_test(row_w, table=TEA):
    return fm.MCA(table, quali_sup="sex", row_w=row_w).quali_sup.v_test.loc["F", "Dim 1"]


def test_the_kind_decides_the_test():
    assert v_test(W + 0.5) == pytest.approx(v_test((W + 0.5) / (W + 0.5).mean()))
    assert v_test(W + 0.5) == pytest.approx(2.77, abs=0.005)
    assert v_test(survey_weights(W)) == pytest.approx(2.769176, abs=1e-6)
    assert v_test(count_weights(W)) == pytest.approx(55.41, abs=0.005)
    assert v_test(count_weights(W + 0.5)) == pytest.approx(55.45, abs=0.005)
    with pytest.raises(ValueError, match=ASKS):
        v_test(W)


@pytest.mark.parametrize(
    ("weights", "kind"),
    [
        ([10] * 150, "count"),
        ([10] * 149 + [11], "unknown"),
        ([0] * 100 + [11] * 50, "unknown"),
        (np.full(150, 0.1) * 3 / 0.1, "count"),
        ([1] * 149 + [1.5], "survey"),
        ([True, False] * 75, "count"),
    ],
)
def test_the_kind_of_plain_weights(weights, kind):
    assert fm.PCA(NUMBERS, row_w=weights).call.row_w_kind == kind


def ellipses(res, kind):
    return res.plot(habillage=IRIS["Species"], ellipse=kind)


FIGURES = {
    "PCA with a factor": lambda w: fm.PCA(IRIS, quali_sup="Species", row_w=w),
    "FAMD": lambda w: fm.FAMD(IRIS, row_w=w),
    "MFA with a factor": lambda w: fm.MFA(IRIS, [2, 2, 1], list("ssn"), row_w=w),
    "dimdesc": lambda w: fm.dimdesc(fm.PCA(NUMBERS, row_w=w)),
    "dimdesc of a GFA": lambda w: fm.dimdesc(fm.GFA(NUMBERS, w)),
    "dimdesc of a rotation": lambda w: fm.dimdesc(fm.rotate(fm.PCA(NUMBERS, row_w=w))),
    "dimdesc of global_pca": lambda w: fm.dimdesc(fm.MFA(NUMBERS, [2, 2], row_w=w).global_pca),
    "dimdesc of a group": lambda w: fm.dimdesc(
        fm.MFA(NUMBERS, [2, 2], row_w=w).separate_analyses["Gr1"]
    ),
    "HCPC": lambda w: fm.HCPC(fm.PCA(NUMBERS, row_w=w)).desc_var,
    "HCPC of a CA": lambda w: fm.HCPC(fm.CA(NUMBERS * 10, row_w=w)).desc_axes,
    "catdes": lambda w: fm.catdes(IRIS, "Species", row_w=w),
    "condes": lambda w: fm.condes(IRIS, "Sepal.Width", w),
    "CA with a factor": lambda w: fm.CA(IRIS, quali_sup="Species", row_w=w).quali_sup,
    "chi-square": lambda w: {"test": np.array(fm.CA(NUMBERS, row_w=w).chi_square())},
    "imputePCA": lambda w: fm.imputePCA(GAPS, row_w=w),
    "confusion": lambda w: fm.confusion(fm.AFD(IRIS, "Species", w)),
    "randtest": lambda w: fm.randtest(fm.discrimin(fm.PCA(NUMBERS, row_w=w), IRIS["Species"]), 9),
    "ellipses": lambda w: {
        "ring": ellipses(fm.PCA(NUMBERS, row_w=w), "confidence").patches[0].get_path().vertices
    },
    "ellipseCA": lambda w: {
        "ring": ellipse_ca_scene(fm.CA((NUMBERS * 10).round(), row_w=w), "col").lines[0].xy
    },
}


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_that_depends_on_the_kind_asks_for_it(name):
    figure = FIGURES[name]
    with pytest.raises(ValueError, match=ASKS):
        figure(V)
    assert_equal(figure(survey_weights(V)), figure(V * 1e-7))
    surveyed, counted = (arrays(figure(kind(V))) for kind in (survey_weights, count_weights))
    pairs = [(surveyed[path].values, counted[path].values) for path in surveyed]
    assert any(a.shape != b.shape or not np.allclose(a, b, 1e-3, 0) for a, b in pairs)


def test_a_figure_that_does_not_runs():
    res = fm.PCA(NUMBERS, row_w=V)
    assert_equal(res, fm.PCA(NUMBERS, row_w=survey_weights(V)))
    assert "Dim.1" in str(res.summary())
    assert len(ellipses(res, "convex").patches) == 3
    assert fm.HCPC(res, description=False).data_clust["clust"].nunique() == 3
    assert_equal(fm.AFD(IRIS, "Species", V), fm.AFD(IRIS, "Species", count_weights(V)))
    assert_equal(fm.CA(NUMBERS, row_w=V).row, fm.CA(NUMBERS, row_w=V / 7).row)
    heights = (fm.hclust(fm.dist(NUMBERS), "average", w).height for w in (V, count_weights(V)))
    assert np.array_equal(*heights)


def test_randtest_deals_out_the_individuals_that_are_counted():
    table, counts = IRIS.iloc[::5], 1 + np.arange(30) % 3
    fits = (
        fm.discrimin(fm.PCA(table, quali_sup="Species", row_w=counts), "Species"),
        fm.discrimin(table.loc[table.index.repeat(counts)], "Species"),
    )
    np.testing.assert_allclose(*(fm.randtest(fit, 20, output="full").sim for fit in fits))


def test_a_columns_ellipse_narrows_as_with_repeated_rows():
    def width(res, kind):
        return np.ptp(ellipse_ca_scene(res, kind, nbsample=2000).lines[0].xy[:, 0])

    plain, counted = fm.CA(COUNTS), fm.CA(COUNTS, row_w=[4] * 14)
    assert width(counted, "col") == pytest.approx(width(plain, "col") / 2, rel=0.1)
    assert width(counted, "row") == pytest.approx(width(plain, "row"))


BY_NAME = {
    "PCA": lambda X, w, at: fm.PCA(X, quali_sup=at, row_w=w),
    "CA": lambda X, w, at: fm.CA(X, quali_sup=at, row_w=w),
    "FAMD": lambda X, w, at: fm.FAMD(X, sup_var=at, row_w=w),
    "MFA": lambda X, w, _: fm.MFA(X, [2, 2, 1], list("ssn"), row_w=w),
    "MFA of a dict": lambda X, w, at: fm.MFA(
        X, {"a": ["Petal.Width"], "b": at}, ["s", "n"], row_w=w
    ),
    "GFA": lambda X, w, _: fm.GFA(X.drop(columns="Species"), w),
    "svd_triplet": lambda X, w, _: fm.svd_triplet(X.drop(columns="Species"), w),
    "AFD": lambda X, w, at: fm.AFD(X, at, w),
    "AFD of a formula": lambda X, w, _: fm.AFD("Species ~ .", X, w),
    "catdes": lambda X, w, at: fm.catdes(X, at, row_w=w),
    "condes": lambda X, w, _: fm.condes(X, "Petal.Width", w),
    "imputePCA": lambda X, w, at: fm.imputePCA(X, quali_sup=at, row_w=w),
    "imputeFAMD": lambda X, w, at: fm.imputeFAMD(X, sup_var=at, row_w=w),
}


@pytest.mark.parametrize("name", BY_NAME)
def test_a_column_of_weights_is_not_analysed_and_counts_in_positions(name):
    table = IRIS.copy()
    table.insert(1, "weight", V / 20)
    wanted = BY_NAME[name](IRIS, V / 20, R[5])
    for column in ("weight", R[2], count_weights("weight")):
        found = BY_NAME[name](table, column, R[6])
        assert_equal(found, wanted)
        assert found.python_code() == wanted.python_code()


def test_a_column_of_weights_in_a_table_of_categories():
    assert v_test(survey_weights("w"), TEA.assign(w=W)) == pytest.approx(2.769176, abs=1e-6)
    assert fm.tab_disjonctif_prop(TEA.assign(w=W), row_w="w").shape[1] == 47


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(row_w="Weight"), "row_w: there is no column 'Weight'. Did you mean 'weight'"),
        (dict(row_w="weight", quanti_sup="weight"), "'weight' has two roles"),
        (dict(row_w=count_weights(V / V.sum())), "add up to 1, so they don't count"),
        (dict(row_w=survey_weights(-V)), "row '1' is -20"),
        (dict(row_w=np.where(V > 20, V, np.nan)), "missing value, for row '1'"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        fm.PCA(NUMBERS.assign(weight=V), **options)


def test_a_supplementary_row_needs_no_weight():
    table = NUMBERS.assign(weight=[np.nan, *V[1:]])
    found = fm.PCA(table, ind_sup=R[1], row_w="weight")
    assert_equal(found, fm.PCA(NUMBERS, ind_sup=R[1], row_w=V[1:]))


@pytest.mark.parametrize("kind", [count_weights, survey_weights, np.asarray])
def test_scripts_and_files_carry_the_kind(kind, tmp_path):
    res, script = fm.PCA(NUMBERS, row_w=kind(V)), {}
    exec(res.python_code(), script)
    assert script["res"].call.row_w_kind == res.call.row_w_kind
    assert_identical(fm.read_rds(fm.write_rds(res, tmp_path / "res.rds")), res)
    assert_identical(pickle.loads(pickle.dumps(res)), res)
    assert ("row_w / mean(row_w)" in res.r_code()) == (kind is survey_weights)


@pytest.mark.parametrize("kind", [count_weights, survey_weights])
def test_on_dask(kind):
    table = dd.from_pandas(TEA.assign(w=W), 3, sort=False)
    wanted = fm.MCA(TEA, quali_sup="sex", row_w=kind(W))
    for weights, frame in [("w", table), (table["w"], table.drop(columns="w"))]:
        res = fm.MCA(frame, quali_sup="sex", row_w=kind(weights))
        assert_equal(res.compute(), wanted)
        assert_equal(fm.dimdesc(res)["Dim 1"], fm.dimdesc(wanted)["Dim 1"])
        assert_equal(fm.dimdesc(res.compute()), fm.dimdesc(wanted))
        assert f"fm.{kind.__name__}(row_w)" in res.compute().python_code()
    flowers = dd.from_pandas(IRIS.assign(w=V), 3, sort=False)
    fits = fm.AFD(flowers, "Species", kind("w")).compute(), fm.AFD(IRIS, "Species", kind(V))
    assert_equal(*map(fm.confusion, fits))


def test_dask_asks_too():
    table = dd.from_pandas(IRIS.assign(w=V), 3, sort=False)
    with pytest.raises(ValueError, match=ASKS):
        fm.PCA(table, quali_sup="Species", row_w="w")
    res = fm.PCA(table.drop(columns="Species"), row_w="w")
    with pytest.raises(ValueError, match=ASKS):
        fm.dimdesc(res)


def test_scikit_learn_takes_the_kind():
    fitted = sklearn.MCA().fit(TEA, sample_weight=survey_weights(W))
    assert_equal(fitted.result_, fm.MCA(TEA, row_w=survey_weights(W)))
    with pytest.raises(ValueError, match=r"sample_weight=survey_weights"):
        sklearn.MCA().fit(TEA, sample_weight=W)


def test_the_command_line_takes_the_kind(tmp_path, capsys):
    TEA.assign(w=W).to_csv(file := tmp_path / "tea.csv", index=False)
    command = ["mca", str(file), "--quali-sup", "sex"]
    for flag, figure in [("--survey-weights", "2.769"), ("--count-weights", "55.406")]:
        assert main([*command, flag, "w"]) == 0
        assert figure in capsys.readouterr().out
    assert main([*command, "--row-w", "w"]) == 2
    error = capsys.readouterr().err
    assert "pass --count-weights in place of --row-w" in error
    assert "pass --survey-weights in place of --row-w" in error


def test_weights_in_the_thousands_find_no_link_in_noise():
    rng = np.random.default_rng(1)
    noise = pd.DataFrame(rng.choice(list("abc"), (2000, 11))).add_prefix("q")
    res = fm.MCA(noise, quali_sup="q10", row_w=survey_weights(rng.integers(1000, 9000, 2000)))
    assert res.quali_sup.v_test.abs().max(axis=None) < 3.5
    assert fm.dimdesc(res, proba=1)["Dim 1"].quali.loc["q10", "p.value"] > 0.01
