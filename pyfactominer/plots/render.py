"""Draws a scene with matplotlib. Import this module late, as it loads matplotlib."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from pyfactominer.core.types import Floats, Ints
from pyfactominer.plots.canvas import furnish, limits, panels, positive
from pyfactominer.plots.keys import draw_keys, keys_width, legend_options, marker
from pyfactominer.plots.labels import Labels
from pyfactominer.plots.scene import Layer, Line, Scene
from pyfactominer.tables.messages import flag, one_of

_MOST_VECTORS = 3000  # more points than this go into a PDF or an SVG as one image
_MOST_ARROWS = 300  # more are drawn as their tips
_FEW_RINGS = 8
_MOST_LABELS = {"yes": 300, "no": 2000}
_LETTER = 0.015  # about the width of a letter, as a share of the map
_HEAD = Path([(0.05, 0), (-1, 0.36), (-0.8, 0), (-1, -0.36), (0.05, 0)], closed=True)


def _points(ax: Axes, layer: Layer, cex: float, named: Ints) -> None:
    count, centre = len(layer.xy), layer.kind == "centre"
    area = 42 if centre else float(np.clip(22 * (150 / count) ** 0.45, 1.5, 22))
    area *= (1.4 if layer.hollow else 2) if layer.kind == "category" else 1
    rimmed = layer.kind != "point" and area > 20  # so that they stand out of a dense cloud
    tints = layer.colours * [1, 1, 1, np.clip((1000 / count) ** 0.2, 0.4, 1)]
    shapes, places = np.unique(layer.symbols(), return_inverse=True)
    hollow, markers = layer.hollow, np.array(list(map(marker, shapes)))[places]
    for symbol in np.unique(markers):
        rows = np.flatnonzero(markers == symbol)
        if count > _MOST_VECTORS:  # so that the group that comes last in the table hides no other
            rows = np.random.default_rng(0).permutation(rows)
        rows = rows[np.argsort(tints[rows, 3], kind="stable")]
        tint = tints[rows[:1]] if (tints[rows] == tints[rows[0]]).all() else tints[rows]
        ax.scatter(
            layer.xy[rows, 0],
            layer.xy[rows, 1],
            s=area * cex**2,
            marker=str(symbol),
            facecolors="none" if hollow else tint,
            edgecolors=tint if hollow else [ax.get_facecolor()] if rimmed else "none",
            linewidths=1.0 if hollow or centre else 0.5 * rimmed,
            rasterized=count > _MOST_VECTORS,
            zorder=3 if layer.kind == "point" else 4,
            gid=layer.name,
        )
    if area < 12 and len(named) < count and not hollow:  # labelled specks must stand out
        for at in named:
            look = {"color": layer.colours[at], "marker": str(markers[at]), "markersize": 3.5 * cex}
            ax.plot(*layer.xy[at], zorder=3, **look)


def _arrows(ax: Axes, layer: Layer, cex: float) -> None:
    xy, tints = layer.xy, layer.colours
    shafts = LineCollection(
        list(np.stack([np.zeros_like(xy), xy * 0.99], axis=1)),
        colors=tints,
        linewidths=1.2 if len(xy) < 40 else 0.7,
        linestyles="--" if layer.supplementary else "-",
        zorder=3,
    )
    ax.add_collection(shafts)
    heads = ax.scatter(xy[:, 0], xy[:, 1], 60 * cex**2, tints, linewidths=0, zorder=3)
    turns = np.arctan2(xy[:, 1], xy[:, 0])
    heads.set(paths=[_HEAD.transformed(Affine2D().rotate(turn)) for turn in turns], gid=layer.name)


def _lines(ax: Axes, lines: tuple[Line, ...]) -> int:
    """Draw the lines, and count the ellipses. Many are drawn lighter, and under the points."""
    rings = sum(line.filled for line in lines)
    for line in lines:
        faint, opacity = line.filled and rings > _FEW_RINGS, line.colour[3]
        if line.filled:
            tint = min(0.12, 0.6 / rings) * opacity
            ax.fill(*line.xy.T, color=line.colour, alpha=tint, linewidth=0, zorder=1)
        (drawn,) = ax.plot(*line.xy.T, color=line.colour, marker="", linewidth=1.1)
        drawn.set_zorder(4.5 if line.filled and not faint else 1)
        if faint:
            drawn.set(linewidth=0.7, alpha=0.65 * opacity)
    return rings


def _view(scene: Scene, cex: float) -> Floats:
    """The lower and upper corners of a frame that holds everything and isn't a thin strip."""
    parts = [layer.xy for layer in scene.layers] + [line.xy for line in scene.lines]
    xy = np.concatenate([np.zeros((1, 2)), *parts])
    low, high = np.nanmin(xy, axis=0), np.nanmax(xy, axis=0)
    longest = (high - low).max() or 1
    for layer in scene.layers:
        if layer.kind == "arrow":  # room for the names, which go past the tips
            named = layer.telling(scene.most_labels)
            letters = np.array([min(len(layer.text(at)), 30) for at in named])
            x = layer.xy[named, 0]
            ends = x + np.sign(x) * (letters * _LETTER * cex - 0.05) * longest
            low[0], high[0] = ends.min(initial=low[0]), ends.max(initial=high[0])
    spans = np.maximum(high - low, longest * np.array([0.8, 0.55])) + longest * 0.17
    if scene.quadrant:
        return np.array([np.zeros(2), spans + 0.05 * longest]) - 0.13 * longest
    return (low + high) / 2 + np.outer([-0.5, 0.5], spans)


def render(
    scene: Scene,
    ax: Axes | None = None,
    *,
    xlim: Any = None,
    ylim: Any = None,
    title: Any = None,
    autoLab: Any = "auto",
    shadowtext: bool = False,
    legend: Any = None,
    cex: float = 1.0,
) -> Axes:
    """Draw a map on `ax`, or on a new figure, with the options that all maps share."""
    cex, halo, keys = positive("cex", cex), flag("shadowtext", shadowtext), legend_options(legend)
    spelled = {"True": "yes", "False": "no", "y": "yes", "n": "no"}.get(str(autoLab), autoLab)
    mode = one_of("autoLab", spelled, ["auto", "yes", "no"])
    scene = replace(scene, most_labels=_MOST_LABELS.get(mode, scene.most_labels))
    view = _view(scene, cex)
    xlim = limits("xlim", view[:, 0] if xlim is None else xlim)
    ylim = limits("ylim", view[:, 1] if ylim is None else ylim)
    shape = float(np.clip(np.ptp(xlim) / np.ptp(ylim), 0.8, 1.6))
    asked = sum(len(layer.telling(scene.most_labels)) for layer in scene.layers)
    side = 5.6 * float(np.clip(asked / 50, 1, 2) / shape) ** 0.5  # a larger sheet for many labels
    beside = 0 if keys is None else keys_width(scene)
    (ax,) = panels(ax, 1, (side * shape + 0.8 + beside, side + 0.9))

    furnish(ax, scene.title if title is None else title, scene.xlabel, scene.ylabel)
    for rule in (ax.axhline, ax.axvline):
        rule(0, color="#80868b", linewidth=0.7, linestyle=(0, (4, 3)), zorder=1)
    rings = _lines(ax, scene.lines)
    marks = cex * float(np.clip(min(ax.bbox.size) / ax.figure.dpi / 3.5, 0.65, 1))  # small panels
    for layer in scene.layers:
        if layer.kind == "arrow" and 0 < len(layer.xy) <= _MOST_ARROWS:
            _arrows(ax, layer, marks)
        elif len(layer.xy):
            _points(ax, layer, marks, layer.telling(scene.most_labels))
    ax.set(xlim=xlim, ylim=ylim)
    ax.set_aspect("equal", adjustable="box")
    ax.add_artist(Labels(ax, scene, 9 * cex, auto=mode != "no", halo=halo or rings > _FEW_RINGS))
    if keys is not None:
        draw_keys(ax, scene, keys)
    return ax
