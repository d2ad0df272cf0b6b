"""Reads a drawn figure back."""

from itertools import combinations

import numpy as np
from matplotlib.text import Text


def labels(ax, kind=None):
    """The visible labels of the elements, once the figure is drawn."""
    return [
        text
        for text in ax.texts
        if text.get_visible() and text.get_gid() and kind in (None, text.get_gid())
    ]


def names(ax, kind=None):
    return sorted(text.get_text() for text in labels(ax, kind))


def marks(ax, kind):
    return [drawn for drawn in ax.collections if drawn.get_gid() == kind]


def points(ax, kind):
    return np.vstack([np.empty((0, 2)), *(drawn.get_offsets() for drawn in marks(ax, kind))])


def colour_at(ax, kind, xy):
    """The colour of the mark at `xy`."""
    for drawn in marks(ax, kind):
        tints = drawn.get_facecolors() if len(drawn.get_facecolors()) else drawn.get_edgecolors()
        for at in np.flatnonzero(np.isclose(drawn.get_offsets(), np.asarray(xy)).all(axis=1)):
            return tuple(tints[at % len(tints)])
    raise AssertionError(f"no mark at {xy}")


def rings(ax):
    return [line.get_xydata() for line in ax.lines if len(line.get_xydata()) > 2]


def faults(ax, renderer):
    """Labels that overlap, leave the frame or stray from their points, as `renderer` has them."""
    boxes = [(text, Text.get_window_extent(text, renderer)) for text in labels(ax)]
    found = [
        ("overlap", first.get_text(), second.get_text())
        for (first, one), (second, other) in combinations(boxes, 2)
        if one.overlaps(other)
    ]
    for text, box in boxes:
        point = ax.transData.transform(text.xy)
        if not (ax.bbox.contains(*box.p0) and ax.bbox.contains(*box.p1)):
            found.append(("outside", text.get_text()))
        if np.hypot(*(point - np.clip(point, box.p0, box.p1))) > ax.bbox.size.min() / 4:
            found.append(("astray", text.get_text()))
    return found


def drawn_faults(ax):
    """The `faults` of a figure once drawn, and whether anything is cut off by its edge."""
    ax.figure.canvas.draw()
    box, sheet = ax.get_tightbbox(), ax.figure.bbox.padded(1)
    cut = [] if sheet.contains(*box.p0) and sheet.contains(*box.p1) else ["cut off"]
    return cut + faults(ax, ax.figure.canvas.get_renderer())


def key(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def tints(scene):
    """The colour of each element of a scene, by name."""
    return {
        one.text(at): tuple(one.colours[at]) for one in scene.layers for at in range(len(one.xy))
    }
