"""How a scene is framed and how heavy its marks are, whichever renderer draws it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyfactominer.core.types import Floats
from pyfactominer.plots.canvas import limits
from pyfactominer.plots.scene import Layer, Scene
from pyfactominer.tables.messages import flag, one_of, positive

MOST_ARROWS = 300  # more are drawn as their tips
FEW_RINGS = 8  # more ellipses are drawn lighter, and under the points
DENSE = 500  # points in a layer, past which labels need a backing
_MOST_LABELS = {"yes": 300, "no": 2000}
_LETTER = 0.015  # about the width of a letter, as a share of the map
_FULL = 0.2  # the share of the frame that labels may cover before they shrink
_ROOMY = 230  # points across the frame, below which labels shrink too
_SMALLEST = 0.68  # of their size


@dataclass(frozen=True, eq=False)
class View:
    """A scene with the options that all maps share, checked.

    auto: labels are kept apart. halo: they all get a backing.
    """

    scene: Scene
    xlim: tuple[float, float]
    ylim: tuple[float, float]
    cex: float
    auto: bool
    halo: bool

    @classmethod
    def of(
        cls, scene: Scene, xlim: Any, ylim: Any, title: Any, autoLab: Any, shadowtext: Any, cex: Any
    ) -> "View":
        """Read the options."""
        cex, halo = positive("cex", cex), flag("shadowtext", shadowtext)
        spelled = {"True": "yes", "False": "no", "y": "yes", "n": "no"}.get(str(autoLab), autoLab)
        mode = one_of("autoLab", spelled, ["auto", "yes", "no"])
        scene = replace(scene, most_labels=_MOST_LABELS.get(mode, scene.most_labels))
        scene = scene if title is None else replace(scene, title=str(title))
        corners = _corners(scene, cex)
        xlim = limits("xlim", corners[:, 0] if xlim is None else xlim)
        ylim = limits("ylim", corners[:, 1] if ylim is None else ylim)
        return cls(scene, xlim, ylim, cex, mode != "no", halo or rings(scene) > FEW_RINGS)

    def inches(self) -> tuple[float, float]:
        """The frame's width and height: larger for many labels."""
        shape = float(np.clip(np.ptp(self.xlim) / np.ptp(self.ylim), 0.8, 1.6))
        asked = sum(len(layer.telling(self.scene.most_labels)) for layer in self.scene.layers)
        side = 5.6 * float(np.clip(asked / 50, 1, 2) / shape) ** 0.5
        return side * shape, side


def _corners(scene: Scene, cex: float) -> Floats:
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


def rings(scene: Scene) -> int:
    """How many ellipses and hulls there are."""
    return sum(line.filled for line in scene.lines)


def mark_weight(layer: Layer) -> tuple[float, float]:
    """The area of a layer's marks, in square points, and their opacity. Both fall in a crowd."""
    count = len(layer.xy)
    area = 42 if layer.kind == "centre" else float(np.clip(22 * (150 / count) ** 0.45, 1.5, 22))
    area *= (1.4 if layer.hollow else 2) if layer.kind == "category" else 1
    return area * layer.size, float(np.clip((1000 / count) ** 0.2, 0.4, 1))


def legible(colour: Any) -> tuple[float, float, float]:
    """A colour dark enough to be read as text on white."""
    red, green, blue = colour[:3]
    shade = min(1, 0.45 / (0.3 * red + 0.59 * green + 0.11 * blue or 1))
    return red * shade, green * shade, blue * shade


def leaning(layer: Layer, at: int) -> Any:
    """Where a label would rather go: past an arrow's tip, or above a point."""
    xy = layer.xy[at]
    return 2 * xy / (np.hypot(*xy) or 1) if layer.kind == "arrow" else (0, 0.5)


def shrinkage(sizes: Floats, frame: Floats) -> float:
    """The factor by which labels of `sizes` shrink to fit in `frame`."""
    room = np.sqrt(_FULL * frame.prod() / (sizes.prod(axis=1).sum() or 1))
    return float(np.clip(min(room, frame.min() / _ROOMY), _SMALLEST, 1))


def rivals(scene: Scene) -> Floats:
    """The points that a reader could take a label to be for."""
    solid = [one.xy[one.colours[:, 3] > 0.5] for one in scene.layers if len(one.xy) <= DENSE]
    return np.unique(np.vstack([np.empty((0, 2)), *solid]), axis=0)


def ink(scene: Scene) -> Floats:
    """What labels should keep off, as rows of x, y and the cost of hiding it."""
    parts, steps = [np.empty((0, 3))], np.linspace(0, 1, 60)[:, None, None]

    def add(xy: Floats, cost: Any) -> None:
        parts.append(np.column_stack([xy, np.broadcast_to(cost, len(xy))]))

    for layer in scene.layers:
        add(layer.xy, layer.colours[:, 3] * 60 * min(1, 150 / max(len(layer.xy), 1)) ** 1.4)
        if layer.kind == "arrow":
            add((steps * layer.xy[layer.labelled[:100]]).reshape(-1, 2), 3)
    for line in scene.lines:
        add(line.xy[np.isfinite(line.xy[:, 0])], 0.6)
    return np.concatenate(parts)
