import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pyfactominer as fm
from pyfactominer import R
from pyfactominer.plots.bars import even_share
from pyfactominer.plots.engine.colours import colour
from pyfactominer.plots.hmfa import hmfa_scene
from pyfactominer.plots.mfa import mfa_scene
from tests.methods.mfa_tables import grouped
from tests.plots.mfa_fits import FITS, fit, hierarchy, segments
from tests.plots.reading import drawn_faults, key, names, points, tints


@pytest.mark.parametrize("choix", ["ind", "var", "group", "axes", "scree"])
def test_every_picture_is_drawn_cleanly(choix):
    assert drawn_faults(fit("wine").plot(choix=choix, partial=["1VAU", "u"], cex=0.9)) == []
    assert fit("wine").plot(choix=choix, partial="all", interactive=True).data


def test_a_group_keeps_its_colour():
    res, options = fit("wine"), {"col_hab": ["red", "blue", "cyan", "black", "gold"]}
    for choix, name in dict(ind="1VAU.vis", var="Nuance", group="vis", axes="Dim2.vis").items():
        assert tints(mfa_scene(res, choix=choix, partial="1VAU", **options))[name] == colour("cyan")
    scene = mfa_scene(fit("counts"), choix="freq", partial=R[1], **options)
    assert tints(scene)["55-64 (06)"] == colour("blue")
    assert len(scene.legend.names) == 4


@pytest.mark.parametrize("habillage", ["Label", "ind", "none", "cos2", "Nuance", "quali"])
def test_partial_points_otherwise_take_their_element_s_colour(habillage):
    scene = mfa_scene(fit("wine"), partial=["1VAU", "Saumur"], habillage=habillage)
    worn = tints(scene)
    assert (worn["1VAU.olf"], worn["Saumur.vis"]) == (worn["1VAU"], worn["Saumur"])
    assert scene.legend.names[-3:] == ("orig", "olf", "vis")
    assert scene.legend.shapes[-3:] == tuple(scene.layers[0].shapes) == (2, 3, 4)


def test_partial_points_surround_their_mean_after_a_flip():
    res = fit("wine").flip(2)
    ends = segments(mfa_scene(res, partial="Env4"))
    assert_allclose(ends[:, 2:].mean(axis=0), res.quali_var.coord.loc["Env4"].iloc[:2])
    res = hierarchy("three").flip(1)
    ends = segments(hmfa_scene(res, level=3, partial=R[2]))
    assert_allclose(ends[:, 2:].mean(axis=0), res.ind.coord.iloc[1, :2])


def test_ways_to_name_partial_points():
    table, options = grouped("ssn", rows=12)
    res = fm.MFA(table.set_axis(range(101, 113)), **options, ind_sup=[112])
    for partial in ([102], 102, R[2], np.arange(11) == 1, pd.Index([102]), slice(1, 2)):
        assert mfa_scene(res, partial=partial).layers[0].names[0].startswith("102.")
    assert mfa_scene(res, partial=[112]).layers[0].name == "ind.sup.partial"


def test_options_that_r_ignores_apply():
    res = fit("wine")
    assert names(res.plot(choix="axes", lab_var=False)) == []
    assert names(res.plot(choix="group", lab_grpe=False)) == []
    assert names(fit("counts").plot(choix="freq", lab_col=False), "col") == []
    kept = (res.partial_axes.coord.iloc[:, :2] ** 2).sum(axis=1).filter(regex="Dim[12]") >= 0.5
    assert names(res.plot(choix="axes", lim_cos2_var=0.5)) == sorted(kept.index[kept])
    assert len(names(res.plot(choix="var", lim_cos2_var=0.6, habillage="none"))) == 7
    assert len(names(res.plot(partial="u", lab_par=True), "quali.sup.partial")) == 3


def test_plot_mfa_partial():
    res = fit("wine")
    clicked = pd.DataFrame({"on": res.ind.coord.index == "1VAU"}, res.ind.coord.index)
    for chosen in (clicked, "1VAU"):
        ax = fm.plotMFApartial(res, draw_partial=chosen)
        assert_allclose(
            points(ax, "ind.partial"), res.ind.coord_partiel.filter(like="1VAU", axis=0).iloc[:, :2]
        )
    assert len(points(fm.plotMFApartial(res), "ind.partial")) == 57
    with pytest.raises(TypeError, match="result of MFA"):
        fm.plotMFApartial(hierarchy("two"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"partial": "1VAX"}, "Did you mean '1VAU'"),
        ({"choix": "freq"}, "type 'f'"),
        ({"choix": "axes", "ncp": 0}, "ncp"),
        ({"ellipse_par": True}, "coord_ellipse"),
        ({"invisible": "qualy"}, "Did you mean 'quali'"),
        ({"lab_ind": "no"}, "True or False"),
    ],
    ids=str,
)
def test_bad_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fit("wine").plot(**options)


def test_many_individuals():
    table, options = grouped("ssn", rows=6000)
    res = fm.MFA(table, **options)
    with pytest.raises(ValueError, match="5,000 elements"):
        mfa_scene(res, partial="all")
    assert len(mfa_scene(res, partial="all", select="contrib 4").layers[0].xy) == 12
    res = fm.HMFA(table, [options["group"], [2, 1]], options["type"])
    assert len(hmfa_scene(res, level=2).layers[0].xy) == 10


def test_hmfa_has_a_panel_for_each_level():
    res = hierarchy("two")
    alone, top, whole = res.plot()
    assert [key(alone), key(top)] == [["Individuals", "Categories"], ["L2.G1", "L2.G2"]]
    assert len(key(whole)) == 6
    assert len(res.plot(interactive=True)) == 3
    assert drawn_faults(res.plot(choix="group")) == []
    with pytest.raises(ValueError, match="has 2 levels"):
        res.plot(level=3)


def test_hmfa_tells_apart_groups_of_one_name():
    res = fm.HMFA(
        fm.load_dataset("iris"),
        [[2, 2, 1], [2, 1]],
        list("ssn"),
        name_group=[list("abc"), list("xc")],
    )
    assert hmfa_scene(res, level=1).legend.names == (
        "x (L2)",
        "c (L2)",
        "a (L1)",
        "b (L1)",
        "c (L1)",
    )


@pytest.mark.parametrize("types", ["snm", "ffs"])
def test_even_shares_add_up(types):
    table, options = grouped(types)
    res = fm.MFA(table, **options)
    blocks = [name for name in ("quanti.var", "quali.var", "freq") if name in list(res)]
    assert sum(even_share(res, n) * len(res[n].contrib) for n in blocks) == pytest.approx(100)
    heights = [bar.get_height() for bar in fm.plot_cos2(res, sort_val="none").patches]
    assert_allclose(heights, res.group.cos2["Dim.1"])


def test_a_column_colours_the_right_rows_even_if_it_is_named_group():
    table, options = FITS["wine"]()
    res = fm.MFA(table.rename(columns={"Soil": "group"}), **options)
    assert mfa_scene(res, partial="1VAU").legend.names == ("orig", "olf", "vis")
    worn = tints(mfa_scene(res, habillage=["group"]))
    assert [worn[name] for name in table.index] == [worn[soil] for soil in table["Soil"]]
    assert len({worn[name] for name in table.index}) == 4
