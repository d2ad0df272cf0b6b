import numpy as np
import pytest
from numpy.testing import assert_allclose

import pyfactominer as fm
from tests.samples import random_table

FITS = {
    "PCA": lambda: fm.PCA(random_table(0, 30, 4)),
    "GFA": lambda: fm.GFA(random_table(0, 30, 4)),
    "CA": lambda: fm.CA(fm.load_dataset("children").iloc[:14, :5]),
    "MCA": lambda: fm.MCA(random_table(0, 30, 0, 4)),
    "FAMD": lambda: fm.FAMD(random_table(0, 30, 2, 2)),
    "rotated PCA": lambda: fm.rotate(fm.PCA(random_table(0, 30, 4)), 2),
}


@pytest.mark.parametrize("name", FITS)
def test_contribution_is_the_share_of_the_plane_inertia(name):
    res = FITS[name]()
    plane = res.plane(3, 1)
    rows, columns = ("row", "col") if name == "CA" else ("ind", "var")
    inertia = res._weights().values * (res[rows].coord.iloc[:, [0, 2]] ** 2).sum(axis=1)
    assert_allclose(plane[rows].contrib, 100 * inertia / inertia.sum())
    assert plane[columns].contrib.sum() == pytest.approx(100)
    assert plane[columns].cos2.index.equals(res[columns].cos2.index)


def test_quality_is_the_share_of_the_squared_distance():
    res = fm.PCA(random_table(0, 30, 5, 1), ind_sup=["r1"], quanti_sup="x5", quali_sup="f1")
    plane = res.flip(2).plane()
    for name in ("ind", "ind.sup", "quali.sup"):
        shown = (res[name].coord.iloc[:, :2] ** 2).sum(axis=1)
        assert_allclose(plane[name].cos2, shown / res[name].dist ** 2)
    assert_allclose(plane.var.cos2, np.square(res.var.cor.iloc[:, :2]).sum(axis=1))
    assert plane.quanti_sup.contrib is None
    assert repr(plane).startswith("Plane of axes 1 and 2\n  var         cos2, contrib")


@pytest.mark.parametrize(
    ("axes", "message"), [((0, 1), "from 1"), ((1, 9), "no axis 9"), ((2, 2), "two different")]
)
def test_refusals(axes, message):
    with pytest.raises(ValueError, match=message):
        FITS["PCA"]().plane(*axes)
