"""Plotly figures hold what the scene holds."""

import html
import sys
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox
from numpy.testing import assert_allclose

import pyfactominer as fm
from pyfactominer.plots import interactive
from pyfactominer.plots.interactive import css, figure
from pyfactominer.plots.pca import pca_scene
from tests.plots.fits import FITS


def hovered(drawn, name):
    """What hovering shows of a layer: a row per name, with x, y and the custom data."""
    traces = [trace for trace in drawn.data if trace.name == name and trace.text is not None]
    return pd.concat(
        pd.DataFrame(np.column_stack([one.x, one.y, one.customdata]), list(one.text))
        for one in traces
    )


def test_hover_gives_coordinates_cos2_and_contribution(res):
    drawn = res.plot((2, 3), "biplot", habillage="Competition", interactive=True)
    plane = res.plane(2, 3)
    for name, columns in {"ind": [0, 1, 2, 3], "var": [4, 5, 2, 3]}.items():  # arrows unstretched
        known = pd.concat([res[name].coord.iloc[:, 1:3], *dict(plane[name]).values()], axis=1)
        assert_allclose(hovered(drawn, name).loc[known.index, columns], known, rtol=1e-6)
    assert drawn.layout.yaxis.scaleanchor == "x"
    assert "sendChartToCloud" in drawn.layout.modebar.remove


def test_a_legend_entry_holds_its_rows_centre_and_ellipse(res, decathlon):
    drawn = res.plot(habillage="Competition", ellipse="convex", interactive=True)
    (key,) = [trace for trace in drawn.data if trace.name == "Decastar"]
    ring, rows, centre, _ = (one for one in drawn.data if one.legendgroup == key.legendgroup)
    assert set(rows.text) == set(decathlon.index[decathlon["Competition"] == "Decastar"])
    assert (ring.fill, ring.line.color, *centre.text) == ("toself", key.marker.color, "Decastar")


def test_each_point_has_its_colour(res):
    scene = pca_scene(res, habillage="cos2", select="contrib 9")
    drawn, layer = figure(scene), scene.layers[0]
    marker = drawn.data[0].marker
    worn = dict(zip(drawn.data[0].text, marker.color, strict=True))
    assert [marker.colorscale[worn[name]][1] for name in layer.names] == [*map(css, layer.colours)]
    assert (drawn.data[-1].marker.cmin, drawn.data[-1].marker.cmax) == scene.scale.limits


@pytest.mark.parametrize("name", FITS)
def test_every_map(name):
    method, table, options = FITS[name]()
    res = getattr(fm, method)(table, **options)
    drawn, block = res.plot(interactive=True), "row" if method == "CA" else "ind"
    assert len(hovered(drawn, block)) == len(res[block].coord)
    bars, sums, _ = res.plot(choix="scree", interactive=True).data
    assert_allclose(np.column_stack([bars.y, sums.y]), res.eig.iloc[:, 1:3])
    assert not plt.get_fignums()


def test_ellipse_maps():
    panels = fm.plotellipses(fm.MCA(fm.load_dataset("tea").iloc[:, :2]), interactive=True)
    assert [one.layout.title.text for one in panels] == ["breakfast", "tea.time"]
    ca = fm.CA(fm.load_dataset("children").iloc[:14, :5])
    assert sum(one.fill == "toself" for one in fm.ellipseCA(ca, "col", interactive=True).data) == 5


@pytest.mark.parametrize("size", [{}, {"width": 900, "height": 520}])
def test_labels_do_not_overlap(res, size):
    layout, boxes = figure(pca_scene(res), **size).layout, []
    unit = (layout.width - layout.margin.l - layout.margin.r) / np.ptp(layout.xaxis.range)
    tall = layout.height - layout.margin.t - layout.margin.b
    assert tall / np.ptp(layout.yaxis.range) == pytest.approx(unit)
    for note in layout.annotations:
        font = FontProperties(size=note.font.size * 0.86)  # DejaVu Sans, scaled to Arial's width
        extent = np.array(
            [text_to_path.get_text_width_height_descent(note.text, font, False)[0], 11]
        )
        shift = (note.ax, -note.ay) if note.showarrow else (note.xshift, note.yshift)
        centre = np.array([note.x, note.y]) * unit + shift
        boxes.append(Bbox([centre - extent / 2, centre + extent / 2]))
    assert len(boxes) == 43
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_users_text_stays_text():
    odd = ["<a href='x'>a</a>", "$x_^$", "&lt;", "%{x}"]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(4, 4)), odd, odd)
    res = fm.PCA(table.assign(**{"<i>": odd}), quali_sup="<i>")
    drawn = res.plot(choix="biplot", habillage="<i>", title=odd[0], interactive=True)
    texts = [note.text for note in drawn.layout.annotations]
    texts += [drawn.layout.title.text, drawn.layout.legend.title.text, *hovered(drawn, "ind").index]
    texts += [trace.name for trace in drawn.data if trace.showlegend]
    assert not set("<>$%") & set("".join(texts))
    assert set(map(html.unescape, texts)) == {*odd, "<i>"}


def test_a_large_cloud_is_compact_and_whole(monkeypatch):
    res = fm.PCA(np.random.default_rng(0).normal(size=(20_000, 3)))
    drawn = res.plot(habillage="cos2", interactive=True)
    assert drawn.data[0].type == "scattergl"
    assert len(drawn.to_json()) < 45 * 20_000
    monkeypatch.setattr(interactive, "_MOST_HOVERED", 100)
    silent, named = res.plot(interactive=True).data
    assert (len(silent.x), silent.hoverinfo, len(named.text)) == (19_900, "skip", 100)


def test_options(res):
    options = {"habillage": "Competition", "interactive": True}
    layout = res.plot(xlim=(-1, 2), legend="bottomleft", **options).layout
    assert (layout.xaxis.range, layout.legend.yanchor) == ((-1, 2), "bottom")
    bare = res.plot(legend=False, label="none", **options).layout
    assert not bare.showlegend and not bare.annotations
    with pytest.raises(ValueError, match="takes no ax"):
        res.plot(ax=plt.gca(), interactive=True)


def test_without_plotly(res, monkeypatch):
    monkeypatch.delitem(sys.modules, "pyfactominer.plots.interactive")
    monkeypatch.setitem(sys.modules, "plotly.graph_objects", None)
    with pytest.raises(ImportError, match="pip install plotly"):
        res.plot(interactive=True)
