"""Labels that find their places each time the figure is drawn. Loads matplotlib."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.text import Annotation

from pyfactominer.core.types import Floats
from pyfactominer.plots import view as views
from pyfactominer.plots.canvas import LITERAL
from pyfactominer.plots.colours import INK
from pyfactominer.plots.placement import place
from pyfactominer.plots.scene import Layer


class Labels(Artist):
    """Writes a scene's labels as annotations of the Axes, and keeps them apart.

    Room is only known once the layout is, so places are worked out at drawing time, and again
    after a resize, a zoom or a change of resolution.
    """

    zorder = 3.5  # drawn over the points, and before the labels that it moves

    def __init__(self, ax: Axes, view: views.View) -> None:
        super().__init__()
        scene = view.scene
        self._ax, self._size, self._auto, self._ink = ax, 9 * view.cex, view.auto, views.ink(scene)
        self._coloured = scene.coloured_labels
        self._texts: list[Annotation] = []
        self._leanings: list[Any] = []
        self._pulls: list[float] = []
        self._leaders = LineCollection([], linewidths=0.6, alpha=0.8, transform=ax.transData)
        self._placed_for: Any = None
        self._asked = sum(len(layer.labelled) for layer in scene.layers)
        for layer, at in view.labels():
            self._write(layer, at, view.backed(layer))
        self._rivals = views.rivals(scene)
        self._note = ax.annotate(
            "", (1, 0), (-3, 3), "axes fraction", "offset points", ha="right", va="bottom"
        )
        self._note.set(fontsize=7, alpha=0.7, in_layout=False, visible=False, zorder=6)
        self.set_in_layout(False)

    def _write(self, layer: Layer, at: int, halo: bool) -> None:
        xy, tint = layer.xy[at], layer.colours[at, :3] if self._coloured else to_rgba(INK)[:3]
        paper = to_rgba(self._ax.get_facecolor())
        backing = {"boxstyle": "round,pad=0.08", "fc": (*paper[:3], 0.75 * paper[3]), "lw": 0}
        text = self._ax.annotate(
            layer.text(at),
            (xy[0], xy[1]),
            (0, self._size),
            textcoords="offset points",
            ha="center",
            va="center",
            color=views.legible(tint) if sum(paper[:3]) > 1.5 else tuple(tint),
            fontsize=self._size,
            fontweight="bold" if layer.kind == "centre" else "normal",
            fontstyle="italic" if layer.hollow else "normal",
            bbox=backing if halo else None,
            in_layout=False,
            gid=layer.name,
            zorder=6,
            **LITERAL,
        )
        self._texts.append(text)
        self._leanings.append(views.leaning(layer, at))
        self._pulls.append(views.pull(layer))

    def _measure(self, texts: list[Annotation], size: float, renderer: Any) -> Floats:
        for text in texts:
            text.set(fontsize=size, visible=True)
        return np.array([text.get_window_extent(renderer).size for text in texts])

    def _tell(self, shown: int) -> None:
        self._note.set(text=f"{shown:,} of {self._asked:,} labels", visible=shown < self._asked)

    def _arrange(self, renderer: Any) -> None:
        ax, unit = self._ax, renderer.points_to_pixels(1.0)
        corner, frame = ax.bbox.p0, ax.bbox.size / unit

        def on_paper(xy: Any) -> Floats:
            return (ax.transData.transform(xy) - corner) / unit

        anchors = on_paper([text.xy for text in self._texts])
        inside = ((anchors >= 0) & (anchors <= frame)).all(axis=1)
        inside &= [text.axes is not None for text in self._texts]  # the user may remove some
        texts = [text for text, within in zip(self._texts, inside, strict=True) if within]
        self._leaders.set_segments([])
        for text in self._texts:
            text.set_visible(False)
        if not texts:
            return
        sizes = self._measure(texts, self._size, renderer) / unit
        if (room := views.shrinkage(sizes, frame)) < 1:
            sizes = self._measure(texts, self._size * room, renderer) / unit
        ink = np.column_stack([on_paper(self._ink[:, :2]), self._ink[:, 2]])
        taken = [[frame[0] - 12 - 4 * len(f"{self._asked:,} of 999 labels"), 0, frame[0], 11]]
        if legend := ax.get_legend():
            taken.append(
                ((legend.get_window_extent(renderer).get_points() - corner) / unit).ravel()
            )
        anchors, leanings = anchors[inside], np.array(self._leanings)[inside]
        pulls, rivals = np.array(self._pulls)[inside], on_paper(self._rivals)
        found = place(anchors, sizes, leanings, pulls, rivals, ink, frame, np.array(taken))
        for text, offset, shown in zip(texts, found.centres - anchors, found.shown, strict=True):
            text.set(position=tuple(offset), visible=bool(shown))
        ends = ax.transData.inverted().transform(found.leaders.reshape(-1, 2) * unit + corner)
        self._leaders.set_segments(list(ends.reshape(-1, 2, 2)[found.led]))
        self._leaders.set_color([texts[at].get_color() for at in np.flatnonzero(found.led)])
        self._tell(int(found.shown.sum() + (~inside).sum()))

    def draw(self, renderer: Any) -> None:
        """Place the labels if the view has changed, then draw their leader lines."""
        ax = self._ax
        state = (
            *np.round(ax.bbox.size, 1),
            *ax.viewLim.bounds,
            type(renderer).__name__,
            renderer.points_to_pixels(1.0),
            *(text.get_text() for text in self._texts),
        )
        if state != self._placed_for:
            self._placed_for = state
            self._tell(len(self._texts))
            if self._auto and self._texts:
                self._arrange(renderer)
        self._leaders.set_figure(ax.figure)
        self._leaders.draw(renderer)
