import matplotlib.pyplot as plt
import numpy as np
import pytest

import pyfactominer as fm
from tests.methods.test_rotate import exact
from tests.plots.reading import points
from tests.samples import random_table


@pytest.fixture(scope="module")
def tea():
    return fm.rotate(fm.MCA(fm.load_dataset("tea").iloc[:, :19], quanti_sup="age"))


def ticks(ax):
    return [text.get_text() for text in ax.yaxis.get_ticklabels()]


def widths(ax):
    return np.transpose([[bar.get_width() for bar in bars] for bars in ax.containers])


def mark(ax, name):
    (line,) = (line for line in ax.lines if line.get_gid() == name)
    return line.get_xydata()[0]


def test_the_bars_are_the_ratios_before_and_after_grouped_by_axis(tea):
    before, after = tea.plot_rotation()
    names = ticks(before)
    assert sorted(names) == sorted(tea.var.eta2.index)
    np.testing.assert_allclose(widths(before), tea.unrotated.var.eta2.loc[names].iloc[:, :2])
    np.testing.assert_allclose(widths(after), tea.var.eta2.loc[names].iloc[:, :2])
    assert (np.diff(widths(after).argmax(axis=1)) >= 0).all()
    np.testing.assert_allclose([bar.get_x() for bar in after.containers[1]], widths(after)[:, 0])
    assert before.get_xlim() == pytest.approx(after.get_xlim())
    assert after.get_legend().get_texts()[0].get_text() == "Dim 1 (9.68%)"
    assert before.get_legend().get_texts()[0].get_text() == "Dim 1 (9.88%)"


def test_a_long_table_shows_its_best_variables_and_says_so():
    res = fm.rotate(fm.PCA(random_table(0, 80, 60), ncp=9), 9)
    before, after = res.plot_rotation(5)
    assert set(ticks(before)) == set(res.var.eta2.sum(axis=1).nlargest(5).index)
    assert "5 of 60 variables" in after.get_xlabel()
    assert len({bars[0].get_facecolor() for bars in after.containers}) == 9


def test_names_stay_text_on_the_users_axes():
    table = random_table(0, 30, 4).rename(columns={"x1": r"$\nope{$"})
    figure, given = plt.subplots(1, 2)
    drawn = fm.rotate(fm.PCA(table)).plot_rotation(ax=given, palette=["red", "blue"])
    figure.canvas.draw()
    assert drawn == list(given)
    assert r"$\nope{$" in ticks(given[0])
    assert given[0].containers[0][0].get_facecolor() == (1, 0, 0, 1)


def test_both_roots_are_marked_on_the_curve(tea):
    ax = tea.plot_criterion()
    curve = ax.lines[0].get_xydata()
    assert mark(ax, "maximum") == pytest.approx([np.degrees(-0.3431393), 0.06100874])
    assert mark(ax, "minimum")[0] == pytest.approx(np.degrees(-1.128537))
    assert mark(ax, "minimum")[1] == pytest.approx(curve[:, 1].min(), abs=1e-6)
    assert mark(ax, "unrotated") == pytest.approx([0, 0.05591597])
    assert curve[:, 1].max() == pytest.approx(0.06100874, abs=1e-6)


@pytest.mark.filterwarnings("ignore:The criterion is the same")
def test_a_flat_criterion_has_no_roots():
    star = exact([(np.cos(angle), np.sin(angle)) for angle in np.arange(3) * np.pi / 3])
    ax = fm.rotate(fm.PCA(star)).plot_criterion()
    assert np.ptp(ax.lines[0].get_ydata()) == 0
    assert [line.get_gid() for line in ax.lines] == [None, "unrotated"]


def test_the_curve_needs_a_plane(tea):
    with pytest.raises(ValueError, match="plane only, and 3 axes were rotated"):
        fm.rotate(tea, 3).plot_criterion()


@pytest.mark.parametrize(("kind", "shape"), [("PCA", (5, 1)), ("MCA", (0, 5)), ("FAMD", (3, 3))])
def test_the_usual_maps_show_the_rotated_axes(kind, shape):
    options = {"quali_sup": "f1"} if kind == "PCA" else {}
    res = fm.rotate(getattr(fm, kind)(random_table(0, 30, *shape), **options))
    ax = fm.plot(res, choix="ind")
    assert ax.get_xlabel() == f"Dim 1 ({res.eig.iloc[0, 1]:.2f}%)"
    np.testing.assert_allclose(points(ax, "ind"), res.ind.coord.iloc[:, :2])
    assert res.plot(choix="var").get_ylabel() == f"Dim 2 ({res.eig.iloc[1, 1]:.2f}%)"
    ax = np.ravel(fm.plotellipses(res, keepvar="f1"))[0]
    assert ax.get_xlabel() == f"Dim 1 ({res.eig.iloc[0, 1]:.2f}%)"
