"""A group's category is at the centre of its ellipse."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pyfactominer as fm
from pyfactominer import R
from pyfactominer.plots.famd import famd_scene
from pyfactominer.plots.mca import mca_scene
from pyfactominer.plots.mfa import mfa_scene

TEA = fm.load_dataset("tea")
ROLES = {"quanti_sup": "age", "quali_sup": R[20:36]}


def places(scene):
    layers = (one for one in scene.layers if one.kind != "point")
    return {name: xy for one in layers for name, xy in zip(one.names, one.xy, strict=True)}


def assert_centred(scene, column):
    centres = [ring.xy[:-1].mean(axis=0) for ring in scene.lines]
    assert_allclose([places(scene)[name] for name in column.cat.categories], centres, atol=1e-9)


@pytest.mark.parametrize("kind", ["confidence", "norm"])
@pytest.mark.parametrize("variable", ["age_Q", "Tea"])
@pytest.mark.parametrize(
    "options", [{}, {"method": "Burt"}, {"row_w": 1 + np.arange(300) % 3}, {"ind_sup": R[1:40]}]
)
def test_mca(variable, kind, options):
    res = fm.MCA(TEA, **ROLES, **options)
    assert_centred(mca_scene(res, (3, 1), habillage=variable, ellipse=kind), TEA[variable])


def test_only_the_outlined_groups_move():
    res = fm.MCA(TEA, **ROLES)
    plain = places(mca_scene(res, habillage="age_Q"))
    outlined = places(mca_scene(res, habillage="age_Q", ellipse="convex"))
    assert {name for name in plain if (plain[name] != outlined[name]).any()} == set(TEA.age_Q)
    assert (plain["15-24"][1], outlined["15-24"][1]) == pytest.approx((-0.39, -0.14), abs=0.005)


@pytest.mark.parametrize("variable", ["Label", "Soil"])
def test_famd_and_mfa(variable):
    wine = fm.load_dataset("wine")
    famd = fm.FAMD(wine.iloc[:, :8], sup_var="Soil")
    assert_centred(famd_scene(famd, habillage=variable, ellipse=True), wine[variable])
    mfa = fm.MFA(wine.iloc[:, :10], [1, 1, 5, 3], [*"nnss"], num_group_sup=R[2])
    assert_centred(mfa_scene(mfa, habillage=variable, ellipse=True), wine[variable])


def test_a_groups_label_stays_by_its_centre_in_a_crowd():
    ax = fm.MCA(TEA, **ROLES).plot(invisible="var", habillage="age_Q", ellipse="confidence")
    ax.figure.canvas.draw()
    (label,) = (text for text in ax.texts if text.get_text() == "15-24")
    assert label.get_visible() and label.get_fontweight() == "bold"
    assert label.get_window_extent().padded(20).contains(*ax.transData.transform(label.xy))
