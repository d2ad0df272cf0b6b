"""The pictures of AFD, discrimin and randtest show the figures of their results."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pyfactominer import AFD, discrimin, load_dataset, randtest
from tests.plots.reading import marks, points, rings

IRIS = load_dataset("iris")


def test_afd_on_a_plane():
    res = AFD(IRIS, "Species")
    ax = res.plot()
    assert_allclose(points(ax, "ind"), res.scores)
    assert_allclose(points(ax, "quali"), res.centre_scores)
    assert (ax.get_xlabel(), len(ax.patches)) == ("D1 (power 0.970)", 3)
    assert_allclose(points(res.plot((2, 1), "var"), "var"), res.cor.iloc[:, ::-1])


def test_centres_follow_the_row_weights():
    res = AFD(IRIS, "Species", row_w=np.arange(1, 151) % 7 + 1)
    assert_allclose(points(res.plot(), "quali"), res.centre_scores)


def test_afd_on_one_axis():
    res = AFD(IRIS.iloc[:, 2:].assign(Species=IRIS.Species == "setosa"), "Species")
    assert len(res.plot()) == 2
    assert_allclose([bar.get_width() for bar in res.plot(choix="var").patches], res.cor.D1)


def test_the_six_panels():
    res = discrimin(IRIS, "Species")
    frames = res.plot(2, 1)
    for name in ("fa", "va", "cp", "gc", "li"):
        assert_allclose(
            points(frames[name], "ind" if name == "li" else "var"), res[name].iloc[:, ::-1]
        )
    assert_allclose([bar.get_width() for bar in frames["eig"].patches], res.eig)
    assert res.plot(choix="va", title="Mine").get_title() == "Mine"
    with pytest.raises(ValueError, match="xax and yax"):
        res.plot(1, 3)


def test_the_six_panels_of_one_axis_keep_names_as_text():
    res = discrimin(IRIS.rename(columns={"Sepal.Width": r"$\broken{$"}), "Species", nf=1)
    frames = res.plot()
    frames["gc"].figure.canvas.draw()
    assert_allclose([bar.get_width() for bar in frames["gc"].patches], res.gc.DS1)


def test_randtest():
    test = randtest(discrimin(IRIS, "Species"), 99)
    ax = test.plot()
    assert sum(bar.get_height() for bar in ax.patches) == 99
    assert ax.lines[0].get_xdata()[0] == test.obs


def test_the_ellipses_of_many_groups_are_outlines():
    ax = discrimin(IRIS.iloc[:, :4], np.repeat(list("abcdef"), 25)).plot(choix="li")
    assert (len(rings(ax)), len(ax.patches)) == (6, 0)
    crowd = discrimin(np.tile(IRIS.iloc[:, :4], (8, 1)), np.tile(list("abcdef"), 200))
    ax = crowd.plot(choix="li")
    outlines = [line for line in ax.lines if len(line.get_xydata()) > 2]
    assert min(line.zorder for line in outlines) > marks(ax, "ind")[0].zorder


def test_the_six_panels_refuse_the_options_of_one():
    with pytest.raises(TypeError, match=r"not 'ax'.*choix='li'"):
        discrimin(IRIS, "Species").plot(ax=None)
