"""The maps of CA, MCA and FAMD: which elements R labels, and where, against ours."""

import functools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pyfactominer as fm
from pyfactominer import R
from pyfactominer.plots.ca import ca_scene
from pyfactominer.plots.ellipse_ca import ellipse_ca_scene
from pyfactominer.plots.ellipses import ellipse_scenes
from pyfactominer.plots.famd import famd_scene
from pyfactominer.plots.mca import mca_scene
from pyfactominer.r.live import session
from tests.parity.test_plots import layers
from tests.plots.fits import FITS

SCENES = {"CA": ca_scene, "MCA": mca_scene, "FAMD": famd_scene}
CATEGORIES = {"invisible": ["ind", "ind.sup"]}


@functools.cache
def both(name):
    method, table, options = FITS[name]()
    return getattr(fm, method)(table, **options), session.call(
        method, table, graph=False, **options
    )


CASES = {
    "children": [
        {},
        {"choix": "quanti.sup", "axes": (2, 3)},
        {"selectRow": "cos2 0.8", "selectCol": ["fifty", "university"]},
        {"selectRow": "contrib 4", "selectCol": "contrib 2", "axes": (1, 3)},
        {"selectRow": "coord 3", "selectCol": R[1:2]},
        {"selectRow": R[2:3], "selectCol": "cos2 2", "axes": (3, 2)},
        {"invisible": ["row", "col.sup", "quali.sup"]},
        {"label": ["col", "row.sup", "quali.sup"]},
        {"habillage": "g"},
    ],
    "poison": [
        {},
        {"choix": "var"},
        {"choix": "var", "select": "coord 8", "axes": (2, 3)},
        {"choix": "var", "select": ["Sex", "Age", "Nausea"]},
        {"choix": "var", "invisible": "quanti.sup", "label": "var"},
        {"choix": "quanti.sup"},
        {"choix": "quanti.sup", "select": "coord 1"},
        {"habillage": "quali", "label": ["quali.sup", "ind.sup"]},
        {"select": "contrib 2", "invisible": "var"},
        {"select": "coord 2", "selectMod": "contrib 5", "axes": (2, 4)},
        *(
            {"selectMod": rule, **CATEGORIES}
            for rule in ["cos2 0.3", "cos2 4", "coord 2", "v.test 2", R[1:2], ["F", "Nausea_n"]]
        ),
        {"selectMod": "v.test 3.5", "axes": (2, 3), **CATEGORIES},
    ],
    "specific": [{"invisible": "ind", "habillage": "quali"}],
    "burt": [{"selectMod": "contrib 4", "axes": (1, 3)}, {"choix": "var"}],
    "wine": [
        *({"choix": choix} for choix in ["ind", "var", "quanti", "quali"]),
        *(
            {"choix": choix, "select": rule}
            for choix in ["ind", "var", "quanti"]
            for rule in ["cos2 2", "contrib 3", "coord 2", R[1:2]]
        ),
        {"select": "dist 3", "axes": (2, 3)},
        {"lab_ind": False, "invisible": "quali"},
        {"choix": "quanti", "lab_var": False},
        {"choix": "quali", "invisible": "quali.sup", "axes": (3, 1)},
    ],
}


@pytest.mark.parametrize(
    ("name", "options"), [(name, one) for name, cases in CASES.items() for one in cases], ids=str
)
def test_the_same_elements_are_labelled(name, options):
    ours, theirs = both(name)
    scene = SCENES[FITS[name]()[0]](ours, **options)
    picture = session.call("plot", theirs, **options)
    drawn = layers(picture, "Text", "label", "x", "y")
    drawn = [] if drawn is None else drawn.dropna().query("label != ''").to_numpy().tolist()
    mine = [[one.text(at), *one.xy[at]] for one in scene.layers for at in one.labelled]
    mine, drawn = sorted(mine), sorted(drawn)
    assert [row[0] for row in mine] == [row[0] for row in drawn]
    assert_allclose([row[1:] for row in mine], [row[1:] for row in drawn], atol=1e-8)
    titles = session.run("c(p$labels$title, p$labels$x, p$labels$y)", p=picture)
    assert [scene.title, scene.xlabel, scene.ylabel] == list(titles)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("poison", {"keepvar": "Sex"}),
        ("poison", {"keepvar": R[5], "means": False, "level": 0.8, "axes": (2, 3)}),
        ("wine", {"keepvar": "Soil"}),
        ("wine", {"keepvar": "Label", "means": False}),
    ],
    ids=str,
)
def test_plotellipses(name, options):
    ours, theirs = both(name)
    drawn = layers(session.call("plotellipses", theirs, **options), "Path", "x", "y")
    (scene,) = ellipse_scenes(ours, **options)
    assert_allclose(np.vstack([line.xy for line in scene.lines]), drawn, atol=1e-7)


@pytest.mark.parametrize("options", [{}, {"method": "boot", "axes": (3, 1)}], ids=str)
def test_ellipse_ca_agrees_with_r_in_distribution(options):
    table, samples = fm.load_dataset("children").iloc[[0, 1, 2, 4, 5, 10], :4], 600
    session.evaluate("set.seed(1)")
    theirs = session.call("CA", table, graph=False)
    picture = session.call("ellipseCA", theirs, nbsample=samples, **options)
    drawn = layers(picture, "Path", "x", "y").to_numpy().reshape(-1, 100, 2)[:, 1:]
    scene = ellipse_ca_scene(fm.CA(table), nbsample=samples, **options)
    mine = np.array([line.xy[1:] for line in scene.lines])
    assert mine.shape == drawn.shape == (10, 99, 2)
    # An outline's standard deviation is 1.73 times that of the drawn points. Each bound is four
    # standard errors of the difference between two runs.
    error = 4 * np.sqrt(2 / samples)
    assert (np.abs(mine.mean(1) - drawn.mean(1)) < error * drawn.std(1) / 1.73).all()
    assert_allclose(mine.std(1), drawn.std(1), rtol=error / np.sqrt(2))
    tilts = [[pd.DataFrame(ring).corr().iloc[0, 1] for ring in rings] for rings in (mine, drawn)]
    assert_allclose(*tilts, atol=error)
