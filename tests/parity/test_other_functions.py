"""textual, simule, prefpls and graph_var against R."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pyfactominer as fm
from pyfactominer import R
from pyfactominer.plots.graph_var import graph_var_scene
from pyfactominer.r.live import session
from tests.parity.base_graphics import drawn_by
from tests.parity.check import assert_same
from tests.parity.test_plots_mfa import both, their_hierarchy
from tests.plots.mfa_fits import hierarchy
from tests.plots.reading import labels, rings

TEXTS = [
    "Le chat, le CHIEN; l'été",
    " zèbre  a-b (x) y.z! le",
    "",
    'b a\nd? e:f/g "q" 12 [k] {m} n_o+p*r=s&t%u',
    "le le",
    "le b, œuf",
]
NOTES = pd.DataFrame(
    {
        "g": ["u", "v", "u", "v", "w", None] * 2,
        "h": list("ppuupu") * 2,
        "text": TEXTS + TEXTS[::-1],
        "n": [10, 2, 2.5] * 4,
    },
    index=[str(number) for number in range(1, 13)],
)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({}, ""),
        ({"contingence_by": "g"}, ", 1"),
        ({"contingence_by": R[2, 1]}, ", c(2, 1)"),
        ({"contingence_by": "text"}, ", 3"),
        ({"contingence_by": [R[1:2]]}, ", list(1:2)"),
        ({"contingence_by": ["h", ["n", "g"], "text"]}, ", list(2, c(4, 1), 3)"),
        ({"contingence_by": 0, "maj_in_min": False}, ", 1, FALSE"),
        ({"contingence_by": 0, "sep_word": ",;"}, ", 1, sep.word = ',;'"),
        ({"contingence_by": 0, "sep_word": " ]^"}, ", 1, sep.word = ' ]^'"),
    ],
    ids=str,
)
def test_textual(ours, theirs):
    expected = session.evaluate(f"textual(tab, 3{theirs})", tab=NOTES)
    assert_same(fm.textual(NOTES, "text", **ours), expected)


def test_textual_of_the_poisoning():
    table = fm.load_dataset("poison.text")
    expected = session.evaluate("textual(tab, 3, list(1, 2, c(1, 2)))", tab=table)
    assert_same(fm.textual(table, R[3], ["Sick", "Sex", ["Sick", "Sex"]]), expected)


def test_textual_lowers_accented_capitals_and_reads_typography_unlike_r():
    table = pd.DataFrame({"g": ["a", "b"], "t": ["Été l\u2019été", "x\ty"]})
    theirs = session.run("colnames(textual(tab, 2, 1)$cont.table)", tab=table)
    assert list(theirs) == ["Été", "l\u2019été", "x\ty"]
    assert fm.textual(table, "t", "g").nb_words["words"].to_dict() == dict(été=2, y=1, x=1, l=1)


@pytest.mark.parametrize(("texts", "error"), [(["a b", None], "missing"), (["a a", "a"], "dim")])
def test_textual_where_r_stops(texts, error):
    table = pd.DataFrame({"g": ["u", "v"], "t": texts})
    with pytest.raises(session.RError, match=error):
        session.call("textual", table, 2, 1)
    assert fm.textual(table, "t", "g").cont_table.loc["u"].sum() == 2


@pytest.mark.parametrize(("rows", "samples", "seed"), [(150, 20, 1), (101, 3, 42), (60, 1, 7)])
def test_simule(rows, samples, seed):
    table = fm.load_dataset("iris").iloc[:rows, [4, 0, 1, 2]].sample(frac=1, random_state=0)
    table["Species"] = table["Species"].cat.remove_unused_categories()
    theirs = session.evaluate("set.seed(seed); simule(x, n)", seed=seed, x=table, n=samples)
    assert_same(fm.simule(table, samples, seed), theirs)


def test_simule_leaves_out_the_rows_that_spoil_rs_samples():
    table = fm.load_dataset("iris").iloc[::10, [4, 0, 1]].copy()
    table.iloc[1, 1] = np.nan
    code = "set.seed(1); simule(x, 9)"
    assert session.run(code, x=table)["simul"].isna().any(axis=None)
    with pytest.warns(UserWarning, match="1 row with a gap: '11'"):
        assert_same(fm.simule(table, 9), session.evaluate(code, x=table.dropna()))


@pytest.mark.parametrize(
    "options",
    [{}, dict(var1=R[4], var2=R[5], firstvar=R[6], lastvar=R[8], nbchar=3, levels=[0.3, 0.85])],
    ids=str,
)
def test_prefpls(options):
    table = fm.load_dataset("decathlon").iloc[:, [10, 11, *range(10)]]
    ax, (page,) = fm.prefpls(table, **options), drawn_by("prefpls", table, **options)
    mine = pd.DataFrame({text.get_text(): text.xy for text in labels(ax)}).T
    assert sorted(mine.index) == sorted(page["text"].index)
    assert_allclose(mine.loc[page["text"].index], page["text"], atol=1e-10)
    edge, *contours = rings(ax)
    curves = [(edge, page["lines"][:402])]
    for level, curve in zip(
        options.get("levels", [0.2, 0.4, 0.6, 0.7, 0.8, 0.9]), contours, strict=False
    ):
        curves.append((curve, page["contour"][page["contour"][:, 0] == level, 1:]))
    for curve, theirs in curves:
        gaps = np.linalg.norm(curve[np.isfinite(curve[:, 0]), None] - theirs, axis=2)
        assert gaps.min(axis=0).max() < 0.01  # the step of R's grid
        assert np.median(gaps.min(axis=1)) < 0.01


def test_prefpls_of_individuals():
    table = fm.load_dataset("decathlon").iloc[:, :4]
    (page,) = drawn_by("prefpls", table, choix="ind", var2=R[4])
    ax = fm.prefpls(table, choix="ind", var2=R[4])
    mine = pd.DataFrame({text.get_text(): text.xy for text in labels(ax)}).T
    assert_allclose(mine.loc[page["text"].index], page["text"])


def pcas(**options):
    table = fm.load_dataset("decathlon")
    options |= {"quanti_sup": R[11:12], "quali_sup": R[13]}
    return fm.PCA(table, **options), session.call("PCA", table, graph=False, **options)


@pytest.mark.parametrize(
    ("fits", "options"),
    [
        (pcas, {}),
        (pcas, {"draw": ["var", "Points"], "label": ["Long.jump", "Points"]}),
        (pcas, {"draw": ["quanti.sup", "100m"], "lim_cos2_var": 0}),
        (pcas, {"label": "var", "axes": (3, 2), "lim_cos2_var": 0.3}),
        (lambda: pcas(scale_unit=False), {}),
        (lambda: both("wine"), {"lim_cos2_var": 0.6}),
        (lambda: both("counts"), {"lim_cos2_var": 0}),
        (lambda: (hierarchy("two"), their_hierarchy("two")), {}),
    ],
)
def test_graph_var(fits, options):
    ours, theirs = fits()
    scene, (page,) = graph_var_scene(ours, **options), drawn_by("graph.var", theirs, **options)
    assert_allclose(np.vstack([one.xy for one in scene.layers]), page["arrows"], atol=1e-8)
    named = [one.text(at) for one in scene.layers for at in one.labelled]
    assert sorted(named) == sorted(page["text"].index)
    assert bool(scene.lines) == ("lines" in page)


def test_graph_var_of_an_mca_on_which_r_stops():
    table = fm.load_dataset("poison")
    theirs = session.call("MCA", table, quanti_sup=R[1:2], graph=False)
    with pytest.raises(session.RError, match="not found"):
        drawn_by("graph.var", theirs)
    (layer,) = graph_var_scene(fm.MCA(table, quanti_sup=R[1:2]), lim_cos2_var=0).layers
    assert_allclose(layer.xy, session.run("res$quanti.sup$coord[, 1:2]", res=theirs), atol=1e-8)
