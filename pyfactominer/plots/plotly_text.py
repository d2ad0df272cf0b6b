"""Text and colours as plotly reads them, and a scene's labels as its annotations."""

from typing import Any

import numpy as np
from wcwidth import wcwidth

from pyfactominer.core.types import Floats
from pyfactominer.plots import view as views
from pyfactominer.plots.colours import INK
from pyfactominer.plots.placement import place
from pyfactominer.plots.scene import Layer

PIXELS = 4 / 3  # in a typographic point
FONT = "Arial, Helvetica, Liberation Sans, sans-serif"
# plotly reads tags, entities, $formulas$ and %{fields} in any text, and decodes these entities.
_ENTITIES = str.maketrans({sign: f"&#{ord(sign)};" for sign in "&<>$%"})
_EMS = {
    letter: width
    for letters, width in {"ijlI.,:;'|! ft/": 0.28, "r()-": 0.34, "mwMW%@": 0.9}.items()
    for letter in letters
}


def literal(text: Any) -> str:
    """Text that plotly shows as it is.

    >>> literal("<b>")
    '&#60;b&#62;'
    """
    return str(text).translate(_ENTITIES)


def css(colour: Any, opacity: float = 1.0) -> str:
    """An RGB or RGBA colour, made more transparent by `opacity`."""
    red, green, blue = (round(255 * float(part)) for part in colour[:3])
    return f"rgba({red},{green},{blue},{opacity * (colour[3] if len(colour) > 3 else 1):.3f})"


def _ems(layer: Layer, at: int) -> float:
    """About the width of a label in `FONT`, as a multiple of its size."""
    widths = (
        _EMS.get(letter, (0.72 if letter.isupper() else 0.56) * max(wcwidth(letter), 0))
        for letter in layer.text(at)
    )
    return sum(widths) * (1.1 if layer.kind == "centre" else 1)


def annotations(view: views.View, frame: Floats) -> list[dict[str, Any]]:
    """The labels, kept apart in a frame of `frame` points that shows the view's limits.

    Each keeps its distance in pixels from its point during a zoom.
    """
    scene, size, labels = view.scene, 9 * view.cex, view.labels()
    if not labels:
        return []
    start, end = np.transpose([view.xlim, view.ylim])

    def on_paper(xy: Any) -> Floats:
        return (xy - start) / (end - start) * frame

    anchors = on_paper(np.array([layer.xy[at] for layer, at in labels]))
    inside = ((anchors >= 0) & (anchors <= frame)).all(axis=1)
    offsets = np.tile([0.0, size], (len(labels), 1))
    shown, led = np.ones(len(labels), dtype=bool), np.zeros(len(labels), dtype=bool)
    if view.auto and inside.any():
        sizes = size * np.array([(_ems(*label), 1.15) for label in labels])[inside]
        room = views.shrinkage(sizes, frame)
        size, ink = size * room, views.ink(scene)
        ink[:, :2] = on_paper(ink[:, :2])
        leanings = np.array([views.leaning(*label) for label in labels])[inside]
        pulls = np.array([views.pull(layer) for layer, _ in labels])[inside]
        rivals, note_box = on_paper(views.rivals(scene)), [frame[0] - 90, 0, frame[0], 11]
        found = place(
            anchors[inside], sizes * room, leanings, pulls, rivals, ink, frame, np.array([note_box])
        )
        offsets[inside] = found.centres - anchors[inside]
        shown[inside], led[inside] = found.shown, found.led
    notes = []
    for number in np.flatnonzero(shown):
        (layer, at), (right, up) = labels[number], offsets[number] * PIXELS
        tint = css(views.legible(layer.colours[at])) if scene.coloured_labels else INK
        font = {
            "size": max(size * PIXELS, 1),
            "color": tint,
            "weight": "bold" if layer.kind == "centre" else "normal",
            "style": "italic" if layer.hollow else "normal",
        }
        note = {"x": layer.xy[at, 0], "y": layer.xy[at, 1], "text": literal(layer.text(at))}
        note |= {"font": font, "borderpad": 0, "borderwidth": 0, "showarrow": bool(led[number])}
        if led[number]:
            note |= {"ax": right, "ay": -up, "arrowcolor": tint, "arrowwidth": 0.7, "standoff": 2}
        else:
            note |= {"xshift": right, "yshift": up}
        if view.backed(layer):
            note["bgcolor"] = "rgba(255,255,255,0.75)"
        notes.append(note | {"xanchor": "center", "yanchor": "middle"})
    if len(notes) < (asked := sum(len(layer.labelled) for layer in scene.layers)):
        corner = {"xref": "x domain", "yref": "y domain", "x": 1, "y": 0, "showarrow": False}
        words = f"{len(notes):,} of {asked:,} labels"
        notes.append(corner | {"text": words, "font": {"size": 10}, "opacity": 0.7})
    return notes
