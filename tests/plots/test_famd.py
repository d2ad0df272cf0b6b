import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pyfactominer import FAMD, load_dataset
from pyfactominer.plots.ellipses import ellipse_scenes
from pyfactominer.plots.engine.colours import INK, colour
from pyfactominer.plots.famd import famd_scene
from tests.plots.fits import fit
from tests.plots.reading import drawn_faults, key, labels, names, points, tints


@pytest.fixture
def res():
    return fit("wine")


@pytest.mark.parametrize(
    ("choix", "count"), [("ind", 28), ("var", 10), ("quanti", 8), ("quali", 7)]
)
def test_every_picture_is_legible(res, choix, count):
    ax = res.plot(choix)
    assert (drawn_faults(ax), len(names(ax))) == ([], count)


def test_variables_are_told_apart_by_kind(res):
    ax = res.plot("var")
    assert key(ax) == ["Numeric", "Categorical", "Sup. numeric", "Sup. categorical"]
    assert_allclose(points(ax, "quali"), res.var.coord.loc[["Soil"]].iloc[:, :2])
    assert names(res.plot("var", invisible=["quanti", "quanti.sup"])) == ["Label", "Soil"]
    assert names(res.plot("var", lab_var=False)) == []


def test_categories_can_be_selected(res):
    tests = pd.concat([res.quali_var.v_test, res.quali_sup.v_test]).iloc[:, :2].abs().max(axis=1)
    assert names(res.plot("quali", select="v.test 2")) == sorted(tests.index[tests > 2])


def test_the_cos2_limit(res):
    cos2 = pd.concat([res.quanti_var.cos2, res.quanti_sup.cos2]).iloc[:, :2].sum(axis=1)
    assert names(res.plot("quanti", lim_cos2_var=0.66)) == sorted(cos2.index[cos2 >= 0.66])


@pytest.mark.parametrize("column", ["Soil", "Label"])
def test_individuals_and_categories_wear_the_same_colours(res, column):
    hues = ["red", "green", "blue", "gold"]
    worn = tints(famd_scene(res, habillage=column, col_hab=hues))
    levels = load_dataset("wine")[column]
    expected = [colour(hues[code]) for code in levels.cat.codes]
    assert [worn[name] for name in levels.index] == [worn[one] for one in levels] == expected
    alone = tints(famd_scene(res, "quali", habillage=column, col_hab=hues))
    assert [alone[level] for level in levels] == expected


def test_a_colour_for_each_variable(res):
    for choix in ("ind", "quali"):
        worn = tints(famd_scene(res, choix, habillage="quali"))
        assert worn["Env1"] == worn["Reference"] != worn["Saumur"] == worn["Chinon"]


def test_labels_in_ink(res):
    def inks(**options):
        return {text.get_color() for text in labels(res.plot(habillage="Soil", **options))}

    assert inks(col_lab=False) == {colour(INK)[:3]}
    assert len(inks()) > 3


def test_plotellipses_chooses_variables(res):
    assert [scene.title for scene in ellipse_scenes(res)] == ["Soil", "Label"]
    assert [len(ellipse_scenes(res, one)[0].lines) for one in ("quali", "quali.sup")] == [4, 3]


def test_a_table_of_one_kind():
    numbers = FAMD(load_dataset("iris").iloc[:, :4])
    assert [one.name for one in famd_scene(numbers).layers] == ["ind"]
    assert [one.name for one in famd_scene(numbers, "var").layers] == ["quanti"]
    with pytest.raises(ValueError, match="no categorical variable"):
        numbers.plot("quali")


def test_axes_in_the_place_of_choix(res):
    with pytest.raises(ValueError, match="choix"):
        res.plot((1, 2))
    assert len(res.plot("scree").patches) == len(res.eig)
