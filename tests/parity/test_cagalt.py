"""`CaGalt` against live R, bootstrap included."""

import functools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pyfactominer import CaGalt, load_dataset
from pyfactominer.plots.cagalt import cagalt_scene
from pyfactominer.r.live import session
from tests.methods.multi_tables import answers
from tests.parity.check import assert_same


def both(counts, variables, seed=0, **options):
    options = {"nb_ellip": 4} | options
    session.run("set.seed(seed); NULL", seed=seed)
    theirs = session.call("CaGalt", counts, variables, graph=False, **options)
    return CaGalt(counts, variables, seed=seed, **options), theirs


@functools.cache
def fitted(name):
    if name == "health":
        health = load_dataset("health")
        return both(health.iloc[:, :115], health.iloc[:, 115:], type="n")
    return both(*answers(0, "s"), nb_ellip=10)


@pytest.mark.parametrize("name", ["health", "numbers"])
def test_whole(name):
    ours, theirs = fitted(name)
    assert_same(ours, theirs)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", "scn")
@pytest.mark.parametrize("sx", [None, 2])
def test_random_tables(seed, kind, sx):
    assert_same(*both(*answers(seed, kind), seed, type=kind, sx=sx))


def test_samples_that_lack_a_word_are_drawn_again():
    counts, variables = answers(1, "s")
    counts[["w1", "w2"]] = np.eye(len(counts))[:, :2]
    assert_same(*both(counts, variables, nb_ellip=8))


def test_yes_and_no():
    counts, variables = answers(2, "n")
    variables["f3"] = pd.Categorical(np.resize(["y", "n", "n"], len(counts)))
    assert_same(*both(counts, variables, type="n"))


def test_shared_levels_get_labels_of_their_own():
    counts, variables = answers(2, "n")
    variables["f2"] = variables.f2.cat.rename_categories(variables.f1.cat.categories)
    ours, theirs = both(counts, variables, type="n")
    coord = session.to_python(theirs)["quali.var"]["coord"]
    assert not coord.index.is_unique
    labels = [f"f{at // 3 + 1}_{level}" for at, level in enumerate(coord.index)]
    assert_same(ours.quali_var.coord, coord.set_axis(labels))


@pytest.mark.parametrize("seed", range(2))
def test_ventilation(seed):
    counts, variables = answers(seed, "n")
    variables["f1"] = variables.f1.cat.add_categories("rare")
    variables.iloc[:2, 0] = "rare"
    with pytest.raises(session.RError, match="undefined columns"):
        both(counts, variables, seed, type="n", level_ventil=0.1)
    ours, theirs = both(counts, variables, seed, type="n", level_ventil=0.1, sx=4)
    theirs = session.to_python(theirs)
    for name in ("eig", "ind", "freq"):
        assert_same(ours[name], theirs[name])
    assert_same(ours.ellip.freq, theirs["ellip"]["freq"])
    assert "rare" in theirs["quali.var"]["coord"].index
    dealt = session.to_python(both(counts, ours.call.X, type="n")[1])
    assert_same(ours.quali_var, dealt["quali.var"])


@pytest.mark.parametrize("kind", "sc")
def test_collinear_variables_add_no_component_of_noise(kind):
    counts, variables = answers(0, "s")
    redundant = variables.assign(sum=variables.x1 + variables.x2)
    ours, theirs = both(counts, redundant, type=kind)
    assert session.run("nrow(res$eig)", res=theirs) == 5
    assert_same(ours, both(counts, redundant, type=kind, sx=4)[1])
    assert_allclose(ours.eig, CaGalt(counts, variables).eig)


@pytest.mark.parametrize("name", ["health", "numbers"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"nbelements": np.inf, "nbind": 0, "ncp": 2},
        {"nbelements": 3, "nbind": 40, "nb_dec": 2, "ncp": 4},
        {"align_names": False, "ncp": 1},
    ],
)
def test_summary(name, options):
    ours, theirs = fitted(name)
    words = "".join(f", {name.replace('_', '.')} = {name}" for name in options)
    text = session.printed(f"summary(res{words})", res=theirs, **options)
    assert str(ours.summary(**options)).splitlines()[4:] == text.splitlines()


TRACED = """
seen <- list()
note <- function(x, y) seen[[length(seen) + 1]] <<- cbind(xy.coords(x, y)$x, xy.coords(x, y)$y)
trace("lines.default", bquote(.(note)(x, y)), where = asNamespace("graphics"), print = FALSE)
tryCatch(
    plot(res, axes, choix, TRUE, times, autoLab = "no"),
    finally = untrace("lines.default", where = asNamespace("graphics"))
)
Filter(function(path) nrow(path) == 100, seen)"""


@pytest.mark.parametrize(
    ("name", "choix", "axes", "times"),
    [
        ("health", "freq", (1, 2), 3),
        ("health", "freq", (3, 2), 4),
        ("health", "quali.var", (2, 3), 3),
        ("numbers", "quanti.var", (1, 2), 3),
    ],
)
def test_ellipses(name, choix, axes, times):
    ours, theirs = fitted(name)
    rings = session.run(TRACED, res=theirs, choix=choix, axes=axes, times=times)
    lines = [line.xy for line in cagalt_scene(ours, axes, choix, True, times).lines if line.filled]
    assert len(lines) == len(rings) > 0
    assert_allclose(*(sorted(map(np.ndarray.tolist, one)) for one in (lines, rings)), atol=1e-8)


def test_ellipses_follow_the_axes_drawn_where_r_always_reads_the_second():
    ours, theirs = fitted("health")
    strong = ours.freq.contrib > 5 * 100 / 115
    rings = session.run(TRACED, res=theirs, choix="freq", axes=(1, 4), times=5)
    assert len(rings) == strong.iloc[:, [0, 1]].any(axis=1).sum() == 3
    lines = cagalt_scene(ours, (1, 4), "freq", True, 5).lines
    assert len(lines) == strong.iloc[:, [0, 3]].any(axis=1).sum() == 6
