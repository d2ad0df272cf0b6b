"""What R's pictures hold, read from their ggplot layers, against what ours hold."""

import numpy as np
import pandas as pd
import pytest
import scipy
from numpy.testing import assert_allclose

from pyfactominer import PCA, R, coord_ellipse, ldahist, load_dataset, plotellipses
from pyfactominer.plots.engine.colours import colour
from pyfactominer.r.live import session
from tests.parity.check import assert_same
from tests.plots.reading import labels, rings

LAYERS = """
built <- ggplot2::ggplot_build(picture)$data
kept <- vapply(picture$layers, function(layer) grepl(geom, class(layer$geom)[1]), TRUE)
do.call(rbind, lapply(built[kept], function(data) data[columns]))
"""


def layers(picture, geom, *columns):
    return session.run(LAYERS, picture=picture, geom=geom, columns=columns)


def both(table, **options):
    return PCA(table, **options), session.call("PCA", table, graph=False, **options)


@pytest.fixture(scope="module")
def fits():
    roles = {"ind_sup": R[2, 5, 20, 35, 41], "quanti_sup": R[11:12], "quali_sup": R[13]}
    table = load_dataset("decathlon")
    return {scaled: both(table, scale_unit=scaled, **roles) for scaled in (True, False)}


RULES = ["cos2 0.6", "cos2 3", "cos2 1", "contrib 3", "coord 3", R[1:2]]


@pytest.mark.parametrize(
    ("scaled", "options"),
    [
        *((True, {"select": rule}) for rule in [*RULES, "dist 3", "coord 8", "contrib 0.5"]),
        *((True, {"select": rule, "choix": "var"}) for rule in [*RULES, ["Rank", "100m"]]),
        (True, {"select": ["CLAY", "Zsivoczky"]}),
        (True, {"select": "contrib 6", "axes": (1, 4)}),
        (True, {"select": "cos2 0.4", "axes": (3, 2)}),
        (True, {"invisible": ["ind", "quali"]}),
        (True, {"label": "ind.sup"}),
        (True, {"choix": "var", "invisible": "quanti.sup"}),
        (False, {"choix": "var", "select": "coord 3"}),
        (False, {"choix": "varcor", "select": "coord 3"}),
    ],
    ids=str,
)
def test_the_same_elements_are_labelled(fits, scaled, options):
    ours, theirs = fits[scaled]
    ax, picture = ours.plot(**options), session.call("plot", theirs, **options)
    drawn = layers(picture, "Text", "label", "x", "y").dropna()
    drawn = drawn[drawn["label"] != ""].set_index("label")
    mine = pd.DataFrame({text.get_text(): text.xy for text in labels(ax)}).T
    assert sorted(mine.index) == sorted(drawn.index)
    assert_allclose(mine.loc[list(drawn.index)], drawn, atol=1e-8)
    titles = session.run("c(p$labels$title, p$labels$x, p$labels$y)", p=picture)
    assert [ax.get_title(), ax.get_xlabel(), ax.get_ylabel()] == list(titles)


@pytest.mark.parametrize(
    "options",
    [{}, {"bary": True}, {"axes": (3, 1), "npoint": 7}, {"level_conf": 0.5, "bary": True}],
    ids=str,
)
@pytest.mark.parametrize("centred", [False, True])
def test_coord_ellipse(options, centred):
    table = load_dataset("iris").iloc[:, [4, 0, 1, 2, 3]]
    if centred:
        options = {**options, "centre": table.iloc[[3, 60, 120]]}
    assert_same(coord_ellipse(table, **options), session.call("coord.ellipse", table, **options))


@pytest.mark.parametrize("options", [{}, {"means": False, "level": 0.8, "axes": (2, 3)}], ids=str)
def test_plotellipses(options):
    ours, theirs = both(load_dataset("decathlon"), quanti_sup=R[11:12], quali_sup=R[13])
    drawn = layers(session.call("plotellipses", theirs, **options), "Path", "x", "y")
    assert_allclose(np.vstack(rings(plotellipses(ours, **options))), drawn, atol=1e-8)


def test_every_colour_name_of_r():
    names = session.run("c(colors(), 1:8)")
    theirs = session.run("unname(t(col2rgb(names)))", names=names)
    errors = np.abs(np.array([colour(name)[:3] for name in names]) * 255 - theirs).max(axis=1)
    shade = np.array([name[-1] in "234" and name[-2:-1].isalpha() for name in names])
    assert errors[~shade].max() < 1e-9
    assert errors[shade].max() < 8  # worked out from the brightest shade, not listed


@pytest.mark.parametrize(
    "options", [{}, {"nbins": 8}, {"h": 0.3}, {"h": 0.25, "x0": 0.01}], ids=str
)
@pytest.mark.parametrize("column", [0, 2])
def test_ldahist_draws_the_bars_of_mass(options, column):
    iris = load_dataset("iris")
    data, g = iris.iloc[:, column], iris["Species"]
    theirs = session.run(
        """
        bars <- NULL
        watched <- MASS::ldahist
        environment(watched) <- list2env(parent = asNamespace("MASS"), list(
            rect = function(left, bottom, right, top, ...) bars <<- rbind(bars, cbind(left, top))))
        do.call(watched, c(list(data, g), options))
        unname(bars[bars[, 2] > 0, ])
        """,
        data=data,
        g=g,
        options=options,
    )
    bars = [bar for ax in ldahist(data, g, **options) for bar in ax.patches if bar.get_height()]
    assert_allclose([(bar.get_x(), bar.get_height()) for bar in bars], theirs, atol=1e-9)


@pytest.mark.parametrize("column", range(3))
def test_ldahist_smooths_as_mass_does(column):
    iris = load_dataset("iris")
    data, g = iris.iloc[:, column], iris["Species"]
    widths = session.run(
        """
        widths <- NULL
        watched <- MASS::ldahist
        environment(watched) <- list2env(parent = asNamespace("MASS"), list(
            density = function(x, width, ...) {widths <<- c(widths, width); stats::density(x)}))
        watched(data, g, type = "density")
        widths
        """,
        data=data,
        g=g,
    )
    for line, width, level in zip(
        ldahist(data, g, type="density").lines, widths, g.cat.categories, strict=True
    ):
        own, (grid, curve) = data[g == level].to_numpy(), line.get_xydata().T
        sigma = (own.min() - grid[0]) / 4
        # MASS stops its search for the root within a hundredth of the oversmoothed bandwidth.
        slack = 0.01 * 1.144 * data[g == g.cat.categories[0]].std() * 50**-0.2
        assert sigma == pytest.approx(width / 4, abs=slack)
        exact = scipy.stats.norm.pdf(grid[:, None], own, sigma).mean(axis=1)
        assert_allclose(curve, exact, atol=0.01 * exact.max())


def test_ldahist_draws_densities_where_mass_finds_no_bandwidth():
    table = load_dataset("iris").iloc[:50]
    data, g = table["Petal.Width"], table["Species"].astype(str)
    with pytest.raises(session.RError, match="no solution"):
        session.call("ldahist", data, g, type="density")
    grid, curve = ldahist(data, g, type="density").lines[0].get_xydata().T
    assert scipy.integrate.trapezoid(curve, grid) == pytest.approx(1, abs=1e-3)
