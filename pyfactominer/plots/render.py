"""Draws a scene with matplotlib. Import this module late, as it loads matplotlib."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from pyfactominer.core.types import Ints
from pyfactominer.plots.canvas import DASHES, MOST_VECTORS, furnish, panels, wants_plotly
from pyfactominer.plots.colours import RULE
from pyfactominer.plots.keys import draw_keys, marker
from pyfactominer.plots.labels import Labels
from pyfactominer.plots.scene import Layer, Scene
from pyfactominer.plots.view import (
    FEW_RINGS,
    MOST_ARROWS,
    Look,
    View,
    mark_weight,
    ring_opacity,
    rings,
)
from pyfactominer.tables.messages import require_known

_HEAD = Path([(0.05, 0), (-1, 0.36), (-0.8, 0), (-1, -0.36), (0.05, 0)], closed=True)


def _points(ax: Axes, layer: Layer, cex: float, named: Ints) -> None:
    count, centre = len(layer.xy), layer.kind == "centre"
    area, opacity = mark_weight(layer)
    rimmed = layer.kind != "point" and area > 20  # so that they stand out of a dense cloud
    tints = layer.colours * [1, 1, 1, opacity]
    shapes, places = np.unique(layer.symbols(), return_inverse=True)
    hollow, markers = layer.hollow, np.array(list(map(marker, shapes)))[places]
    for symbol in np.unique(markers):
        rows = np.flatnonzero(markers == symbol)
        if count > MOST_VECTORS:  # so that the group that comes last in the table hides no other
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
            rasterized=count > MOST_VECTORS,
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


def _lines(ax: Axes, scene: Scene) -> None:
    count = rings(scene)
    for line in scene.lines:
        faint, opacity = line.filled and count > FEW_RINGS, line.colour[3]
        if line.filled:
            tint = ring_opacity(count) * opacity
            ax.fill(*line.xy.T, color=line.colour, alpha=tint, linewidth=0, zorder=1)
        (drawn,) = ax.plot(*line.xy.T, color=line.colour, marker="", linewidth=1.1 * line.width)
        drawn.set_zorder(4.5 if line.over or (line.filled and not faint) else 1)
        if faint:
            drawn.set(linewidth=0.7, alpha=0.65 * opacity)


def render(
    scene: Scene, ax: Axes | None = None, *, interactive: bool = False, **look: Unpack[Look]
) -> Any:
    """Draw a map on `ax` or a new figure. Return the Axes or, if `interactive`, a plotly Figure.

    look: xlim, ylim, title, autoLab, shadowtext, legend and cex, as in `plot`.
    """
    require_known(look, Look.__annotations__)
    if wants_plotly(interactive, ax):
        from pyfactominer.plots.interactive import figure

        return figure(scene, **look)
    view = View.of(scene, **look)
    scene, cex, (width, height) = view.scene, view.cex, view.inches()
    (ax,) = panels(ax, 1, (width + 0.8 + view.keys_width(), height + 0.9))

    furnish(ax, scene.title, scene.xlabel, scene.ylabel)
    for rule in (ax.axhline, ax.axvline):
        rule(0, color=RULE, linewidth=0.7, linestyle=DASHES, zorder=1)
    _lines(ax, scene)
    marks = cex * float(np.clip(min(ax.bbox.size) / ax.figure.dpi / 3.5, 0.65, 1))  # small panels
    for layer in scene.layers:
        if layer.kind == "arrow" and 0 < len(layer.xy) <= MOST_ARROWS:
            _arrows(ax, layer, marks)
        elif len(layer.xy):
            _points(ax, layer, marks, layer.telling(scene.most_labels))
    ax.set(xlim=view.xlim, ylim=view.ylim)
    ax.set_aspect("equal", adjustable="box")
    ax.add_artist(Labels(ax, view))
    if view.keys is not None:
        draw_keys(ax, scene, view.keys)
    return ax


def render_several(
    scenes: Sequence[Scene], size: tuple[float, float], ax: Any = None, **look: Any
) -> Any:
    """Draw maps in panels of `size` inches, as an array of Axes or a list of plotly Figures.

    A single map is drawn as `render` draws it.
    """
    if (count := len(scenes)) == 1:
        return render(scenes[0], ax, **look)
    if wants_plotly(look.get("interactive", False), ax):
        return [render(scene, **look) for scene in scenes]
    frames = panels(ax, count, size, int(np.ceil(count**0.5)) if count > 3 else count)
    return np.array([render(*panel, **look) for panel in zip(scenes, frames, strict=True)])
