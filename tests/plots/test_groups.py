import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import chi2

from pyfactominer import PCA, R, coord_ellipse, ldahist, load_dataset, plotellipses
from pyfactominer.plots.discriminant import plot_scores
from tests.plots.reading import names, points, rings


@given(st.integers(0, 10_000), st.floats(0.01, 0.999), st.booleans())
def test_an_ellipse_is_a_contour_of_mahalanobis_distance(seed, level, bary):
    xy = np.random.default_rng(seed).normal(size=(9, 2)) @ [[2, 1], [0, 1]] + 1000
    table = pd.DataFrame({"g": "a", "x": xy[:, 0], "y": xy[:, 1]})
    gaps = coord_ellipse(table, level_conf=level, bary=bary).res[["x", "y"]].to_numpy() - xy.mean(0)
    inverse = np.linalg.inv(np.cov(xy.T) / (9 if bary else 1))
    assert_allclose((gaps @ inverse * gaps).sum(axis=1), chi2.ppf(level, 2), rtol=1e-7)


def test_one_point_gives_itself_and_two_a_segment():
    table = pd.DataFrame({"g": list("abb"), "x": [1.0, 0, 2], "y": [5.0, 0, 4]})
    one, two = coord_ellipse(table).res[["x", "y"]].to_numpy().reshape(2, 100, 2)
    assert_allclose(one, [[1, 5]] * 100)
    assert_allclose(two[:, 1], 2 * two[:, 0], atol=1e-6)
    assert np.ptp(two[:, 0]) > 2


def test_the_three_ways_to_ellipses_agree(res, decathlon):
    table = pd.concat([decathlon["Competition"], res.ind.coord], axis=1)
    made = coord_ellipse(table, bary=True)
    expected = made.res.iloc[:, 1:].to_numpy().reshape(2, 100, 2)
    assert_allclose(rings(res.plot(ellipse=made)), expected)
    assert_allclose(rings(res.plot(ellipse=True, habillage="Competition")), expected)
    assert_allclose(rings(plotellipses(res)), expected)
    with pytest.raises(ValueError, match="same axes"):
        res.plot(ellipse=made, axes=(3, 4))


@pytest.mark.parametrize("means", [True, False])
def test_weights_act_as_repeated_rows(decathlon, means):
    weights = np.arange(41) % 3
    weighted = PCA(decathlon, quali_sup="Competition", row_w=weights)
    repeated = PCA(decathlon.iloc[np.repeat(np.arange(41), weights)], quali_sup="Competition")
    ours, theirs = (rings(plotellipses(fit, means=means)) for fit in (weighted, repeated))
    assert_allclose(ours, theirs, atol=1e-9)


def test_a_panel_per_variable():
    res = PCA(load_dataset("wine"), quali_sup=R[1:2])
    label, soil = plotellipses(res)
    assert [(ax.get_title(), len(rings(ax))) for ax in (label, soil)] == [("Label", 3), ("Soil", 4)]
    centres = np.vstack([points(label, "quali"), points(soil, "quali")])
    assert_allclose(centres, res.quali_sup.coord.iloc[:, :2])
    assert len(rings(plotellipses(res, "Soil"))) == 4
    with pytest.raises(ValueError, match="not a categorical"):
        plotellipses(res, R[3])


@pytest.fixture(scope="module")
def iris():
    table = load_dataset("iris")
    return table.iloc[:, :3].set_axis(["LD1", "LD2", "LD3"], axis=1), table["Species"]


def test_scores_on_a_plane_and_in_pairs(iris):
    scores, species = iris
    ax = plot_scores(scores, species, [0.7, 0.2, 0.1], axes=(1, 3))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("LD1 (70.00%)", "LD3 (10.00%)")
    assert_allclose(points(ax, "quali"), scores.groupby(species.array.codes).mean().iloc[:, [0, 2]])
    assert (names(ax), len(rings(ax))) == (["setosa", "versicolor", "virginica"], 3)
    assert rings(plot_scores(scores, species, dimen=2, ellipse=False)) == []
    pairs = [(ax.get_xlabel(), ax.get_ylabel()) for ax in plot_scores(scores, species)]
    assert pairs == [("LD1", "LD2"), ("LD1", "LD3"), ("LD2", "LD3")]


def test_one_axis_gives_densities_on_common_scales(iris):
    scores, species = iris
    frames = plot_scores(scores, species, dimen=1, type="both")
    assert len({(ax.get_xlim(), ax.get_ylim()) for ax in frames}) == 1
    for code, ax in enumerate(frames):
        x, y = ax.lines[0].get_data()
        assert sum(bar.get_width() * bar.get_height() for bar in ax.patches) == pytest.approx(1)
        mean = scores["LD1"][species.array.codes == code].mean()
        assert np.trapezoid(x * y, x) == pytest.approx(mean, abs=0.01)


def test_ldahist_options():
    data, g = [1, 2, 2, np.nan, 9], list("aaabb")
    first, second = ldahist(data, g, breaks=[0, 1.5, 10], ymax=3, xlim=(0, 20), col="red", xlab="x")
    assert_allclose([bar.get_height() for bar in first.patches], [1 / 4.5, 2 / 25.5])
    assert (second.get_xlim(), second.get_ylim(), second.get_xlabel()) == ((0, 20), (0, 3), "x")
    assert [bar.get_x() for bar in ldahist(data, g, h=4, x0=0.5)[0].patches] == [0.5, 4.5, 8.5]
    x, y = ldahist(data, g, type="density", width=2).lines[1].get_data()
    assert np.trapezoid((x - 9) ** 2 * y, x) ** 0.5 == pytest.approx(0.5, abs=0.01)
    for options, message in [({"breaks": [2, 3]}, "cover the data"), ({"h": 1e-9}, "bins")]:
        with pytest.raises(ValueError, match=message):
            ldahist(data, g, **options)
