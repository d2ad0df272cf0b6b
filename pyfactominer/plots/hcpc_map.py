"""The clusters on a plane, with the tree seen from above or standing over them."""

from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats
from pyfactominer.plots.canvas import LITERAL
from pyfactominer.plots.clouds import MapPoints, Plane, layer
from pyfactominer.plots.colours import GREY, INK, colour
from pyfactominer.plots.habillage import Dress
from pyfactominer.plots.scene import Line, Scene
from pyfactominer.plots.tree import Crown
from pyfactominer.tables.messages import quoted

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Oblique:
    """A view of a floor from the front and above. Heights stay upright, and so readable."""

    def __init__(self, xy: Floats, top: float, angle: Any) -> None:
        from matplotlib.ticker import MaxNLocator

        if not isinstance(angle, Real) or not 10 <= float(angle) <= 170:
            raise ValueError(f"angle must be from 10 to 170 degrees, not {quoted(angle)}.")
        spans = [*zip(xy.min(axis=0), xy.max(axis=0), strict=True), (0, top)]
        self.ticks = [np.asarray(MaxNLocator(6).tick_values(*span)) for span in spans]
        self.low, self.high = np.array([ticks[[0, -1]] for ticks in self.ticks]).T
        turn = np.radians(float(angle))
        self.edges = np.array([[1, 0], [0.62 * np.cos(turn), 0.62 * np.sin(turn)], [0, 0.62]])

    def __call__(self, xyz: Any) -> Floats:
        """Where points are on the page."""
        return (np.asarray(xyz) - self.low) / (self.high - self.low) @ self.edges

    def floor(self) -> Line:
        """The grid of the floor."""
        (x0, y0, _), (x1, y1, _), gap = self.low, self.high, [np.nan] * 3
        rules = [[(x, y0, 0), (x, y1, 0), gap] for x in self.ticks[0]]
        rules += [[(x0, y, 0), (x1, y, 0), gap] for y in self.ticks[1]]
        return Line(self(rules).reshape(-1, 2), (*colour(GREY)[:3], 0.25))

    def graduate(self, ax: "Axes", titles: list[str], cex: float) -> None:
        """Draw the three axes, in place of the frame."""
        ax.set_axis_off()
        across, depth, up = self.edges
        side = 1 if depth[0] >= 0 else -1  # of the page, on which the floor's depth is read
        starts = np.array([0 * across, across * (side > 0), across * (side < 0)])
        aways = np.array([[0, -1], [side, -0.3], [-side, 0]])
        turns = [0, np.degrees(np.arctan2(side * depth[1], side * depth[0])), 90]
        look = {"textcoords": "offset points", "ha": "center", "va": "center", **LITERAL}
        parts = zip(starts, (across, depth, up), aways, self.ticks, titles, turns, strict=True)
        for start, edge, away, ticks, title, turn in parts:
            ax.plot(*np.transpose([start, start + edge]), color=GREY, linewidth=0.9, zorder=1)
            for share, tick in zip(np.linspace(0, 1, len(ticks)), ticks, strict=True):
                shift = away * (17, 9) * cex
                ax.annotate(f"{tick:.3g}", start + share * edge, shift, size=8 * cex, **look)
            shift = away * (46, 26) * cex
            ax.annotate(title, start + edge / 2, shift, rotation=turn, size=10 * cex, **look)


def _branches(crown: Crown, xy: Floats, weights: Floats) -> Floats:
    """Each branch as three points in space: its node, the height of its join, and that join."""
    centres = crown.totals(xy * weights[:, None]) / crown.totals(weights)[:, None]
    nodes = np.column_stack([centres, np.append(np.zeros(crown.tips), crown.heights)])
    below, above = nodes[crown.joins.ravel()], np.repeat(nodes[crown.tips :], 2, axis=0)
    return np.stack([below, np.column_stack([below[:, :2], above[:, 2]]), above], axis=1)


def draw_map(
    call: Any,
    crown: Crown | None,
    dress: Dress,
    axes: Any,
    *,
    raised: tuple[Any, str] | None,
    named: bool,
    centres: bool,
    title: str,
    cex: float,
    ax: "Axes | None",
) -> "Axes":
    """Draw the map. `raised` is the angle of a 3D view, and the title of its heights."""
    from matplotlib.collections import LineCollection

    from pyfactominer.plots.render import render

    table, weights = call.X, call.row_w.to_numpy()
    plane = Plane.of(call.t.res.eig, axes, table.shape[1] - 1)
    xy, cluster = plane.part(table), table["clust"].array.codes
    branches = None if crown is None else _branches(crown, xy, weights)
    view = None
    if raised and crown:
        view = Oblique(xy, float(crown.heights.max()), raised[0])
        xy = view(np.column_stack([xy, np.zeros(len(xy))]))
    layers = [layer(MapPoints("ind", "point", xy, table.index), dress, labelled=named)]
    if centres:
        means, firsts = pd.DataFrame(xy).groupby(cluster).mean(), np.unique(cluster, True)[1]
        names = pd.Index([f"cluster {number + 1}" for number in means.index])
        cloud = MapPoints("centres", "centre", means.to_numpy(), names)
        layers.append(layer(cloud, dress.take(firsts), labelled=True))
    scene = Scene(
        tuple(layers), title, *plane.titles, (view.floor(),) if view else (), dress.legend
    )
    frame: dict[str, Any] = {}
    if view and branches is not None:
        branches = view(branches)
        corners = np.vstack([np.indices((2, 2)).reshape(2, -1).T @ view.edges[:2], view.edges[2]])
        low = corners.min(axis=0) - (0.14, 0.12)
        high = np.maximum(corners.max(axis=0), branches.max(axis=(0, 1))) + np.array([0.14, 0.03])
        frame = {"xlim": (low[0], high[0]), "ylim": (low[1], high[1])}
    drawn = len(getattr(ax, "lines", ()))
    ax = render(scene, ax, cex=cex, **frame)
    if view and raised:
        for rule in ax.lines[drawn : drawn + 2]:  # through the origin of the page, not of the map
            rule.remove()
        view.graduate(ax, [*plane.titles, raised[1]], cex)
    if crown and branches is not None:
        groups = np.repeat(crown.groups(cluster.astype(np.intp))[crown.tips :], 2)
        inks = np.array([*(dress.legend.colours if dress.legend else ()), colour(INK)])[groups]
        rise = np.repeat(np.sqrt(crown.heights / crown.heights.max()), 2)
        inks[:, 3] = 0.3 + 0.55 * rise
        lines = LineCollection(list(branches[..., :2]), colors=inks, linewidths=0.5 + 1.3 * rise)
        ax.add_collection(lines, autolim=False).set(zorder=3.2, gid="tree")
    return ax
