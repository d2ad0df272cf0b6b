import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pyfactominer import MCA, R, load_dataset, plotellipses
from pyfactominer.plots.ellipses import ellipse_scenes
from pyfactominer.plots.engine.colours import colour
from pyfactominer.plots.mca import mca_scene
from tests.plots.fits import fit
from tests.plots.reading import colour_at, drawn_faults, key, names, points, tints


@pytest.fixture
def res():
    return fit("poison")


def labelled(scene):
    return sorted(one.text(at) for one in scene.layers for at in one.labelled)


@pytest.mark.parametrize("options", [{}, {"invisible": "ind", "habillage": "quali"}], ids=str)
def test_all_of_teas_categories_are_legible(options):
    res = MCA(load_dataset("tea").iloc[:, :18])
    ax = res.plot(**options)
    assert drawn_faults(ax) == []
    assert names(ax, "var") == sorted(res.var.coord.index)
    assert not ax.get_legend().get_window_extent().overlaps(ax.bbox)


def test_the_variables_sit_at_their_links(res):
    ax = res.plot(choix="var", axes=(2, 1))
    assert_allclose(points(ax, "var"), res.var.eta2.iloc[:, [1, 0]])
    assert_allclose(points(ax, "quali.sup"), res.quali_sup.eta2.iloc[:, [1, 0]])
    assert_allclose(points(ax, "quanti.sup"), res.quanti_sup.coord.iloc[:, [1, 0]] ** 2)
    assert ax.get_xlim()[0] == ax.get_ylim()[0] < 0  # the view starts by the origin
    assert labelled(mca_scene(res, choix="var", select=R[1, 12])) == ["Nausea", "Sick"]


def test_each_kind_takes_its_colour(res):
    given = {"ind": 1, "var": 2, "ind.sup": 3, "quali.sup": "red3"}
    ax = res.plot(**{"col_" + kind.replace(".", "_"): one for kind, one in given.items()})
    for kind, one in given.items():
        assert colour_at(ax, kind, res[kind].coord.iloc[0, :2]) == colour(one)
    assert tints(mca_scene(res, choix="var", col_quanti_sup="gold"))["Age"] == colour("gold")


AWKWARD = pd.DataFrame(
    {
        "short": list("ynynynyy"),
        "shared": list("aabbccab"),
        "other": ["a", "a", "z", None, "z", "a", "z", "z"],
        "codes": [1, 2, 2, 1, 3, 3, 1, 2],
        "flag": [True, False, False, True, True, True, False, False],
    }
)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("options", [{}, {"excl": R[1, 4]}, {"quali_sup": "short"}], ids=str)
def test_a_colour_for_each_variable_however_its_levels_are_named(options):
    scene = mca_scene(MCA(AWKWARD, **options), habillage="quali", invisible="ind")
    legend = dict(zip(scene.legend.names, scene.legend.colours, strict=True))
    assert len(set(legend.values())) == 5
    bare = {"TRUE": "flag", "FALSE": "flag", "y": "short", "n": "short"}
    for name, tint in tints(scene).items():
        assert tint == legend[bare.get(name) or re.split("[._]", name)[0]]


def test_the_legend_has_the_visible_variables_only(res):
    assert key(res.plot(habillage="quali", invisible="var")) == ["Sick", "Sex"]


@pytest.mark.parametrize(("habillage", "column"), [("Sex", "Sex"), (R[5], "Nausea")])
def test_individuals_and_categories_wear_the_same_colours(res, habillage, column):
    worn = tints(mca_scene(res, habillage=habillage, palette=["red", "blue"]))
    levels = load_dataset("poison")[column]
    assert [worn[name] for name in levels.index] == [worn[level] for level in levels]
    assert {worn[level] for level in levels} == {colour("red"), colour("blue")}
    assert worn["Fish_y"] not in (colour("red"), colour("blue"))


def test_a_measure_colours_the_visible_elements(res):
    scene = mca_scene(res, habillage="cos2", invisible=["ind", "ind.sup", "quali.sup"])
    cos2 = res.var.cos2.iloc[:, :2].sum(axis=1)
    assert_allclose(scene.scale.limits, (cos2.min(), cos2.max()))


@pytest.mark.parametrize(
    ("keepvar", "count"), [("all", 13), ("quali", 11), ("quali.sup", 2), (R[3:5], 3)]
)
def test_plotellipses_chooses_variables(res, keepvar, count):
    assert len(ellipse_scenes(res, keepvar)) == count


def test_plotellipses_draws_a_panel_each(res):
    assert [ax.get_title() for ax in plotellipses(res, "quali.sup")] == ["Sick", "Sex"]
    with pytest.raises(ValueError, match="'Age' is not a categorical"):
        plotellipses(res, "Age")


def test_a_rule_that_does_not_apply_lists_those_that_do(res):
    with pytest.raises(ValueError, match=r"no cos2\. Choose them by 'coord', or by name"):
        res.plot(choix="var", select="cos2 3")


def test_many_rows_and_dollars():
    codes = np.random.default_rng(0).integers(0, 3, (100_000, 4))
    table = pd.DataFrame(
        {
            f"${at}^$": pd.Categorical.from_codes(column, [f"$\\{at}{end}$" for end in "abc"])
            for at, column in enumerate(codes.T)
        }
    )
    res = MCA(table)
    ax = res.plot(habillage="quali")
    assert drawn_faults(ax) == []
    assert (len(points(ax, "ind")), key(ax)) == (100_000, list(table))
    assert names(ax, "var") == sorted(res.var.coord.index)
