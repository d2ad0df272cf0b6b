"""The pictures of an HCPC: its tree, the gains of inertia, and the clusters on a map."""

from __future__ import annotations

from numbers import Real
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
import scipy

from pyfactominer.core.cluster.tree import cut
from pyfactominer.core.types import Floats
from pyfactominer.methods.cluster.hcpc import HCPCCall, HCPCResult
from pyfactominer.plots.engine.canvas import LITERAL, furnish, panels
from pyfactominer.plots.engine.colours import GREY, INK, colour
from pyfactominer.plots.engine.options import AxisNumbers, Palette, documents_options
from pyfactominer.plots.engine.request import Dress, MapPoints, Plane, by_group, layer
from pyfactominer.plots.engine.scene import Line, Scene
from pyfactominer.plots.hclust import (
    Crown,
    draw_tree,
    tip_names,
    top_note,
    tree_size,
    write_caption,
)
from pyfactominer.tables.messages import (
    check_flag,
    check_integer,
    check_option,
    check_positive,
    checks_names,
    quoted,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TITLES = {
    "tree": "Hierarchical clustering",
    "bar": "Inter-cluster inertia gains",
    "map": "Factor map",
    "3D.map": "Hierarchical clustering on the factor map",
}


class _ObliqueView:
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

    def graduate(self, ax: Axes, titles: list[str], cex: float) -> None:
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


def _draw_map(
    call: HCPCCall,
    crown: Crown | None,
    dress: Dress,
    axes: Any,
    *,
    raised: tuple[Any, str] | None,
    named: bool,
    centres: bool,
    title: str,
    cex: float,
    ax: Axes | None,
) -> Axes:
    """Draw the map. `raised` is the angle of a 3D view, and the title of its heights."""
    from matplotlib.collections import LineCollection

    from pyfactominer.plots.render import render

    table, weights = call.X, np.asarray(call.row_w, dtype=float)
    plane = Plane.of(call.t.res.eig, axes, table.shape[1] - 1)
    xy, cluster = plane.part(table), table["clust"].cat.codes.to_numpy()
    branches = None if crown is None else _branches(crown, xy, weights)
    view = None
    if raised and crown:
        view = _ObliqueView(xy, float(crown.heights.max()), raised[0])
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


@checks_names
@documents_options
def plot_hcpc(
    res: HCPCResult,
    axes: AxisNumbers = (1, 2),
    choice: Literal["tree", "bar", "map", "3D.map"] = "3D.map",
    rect: bool = True,
    draw_tree: bool = True,
    ind_names: bool = True,
    t_level: int | str = "all",
    title: str | None = None,
    *,
    max_plot: int = 15,
    tree_barplot: bool = True,
    centers_plot: bool = False,
    angle: float = 40,
    palette: Palette = None,
    cex: float = 1.0,
    ax: Axes | None = None,
) -> Axes:
    """Draw the clusters, with the options of R's `plot.HCPC`.

    Parameters
    ----------
    choice
        The picture: the 'tree', the 'bar' chart of the gains of inertia, the 'map', or the
        '3D.map', where the tree stands on the map.
    rect
        Whether the tree has boxes around its clusters.
    draw_tree
        Whether the map has the tree, as seen from above.
    ind_names
        Whether rows are named.
    t_level
        How many branches of the tree to draw, from the top: a number, 'centers' for one per
        cluster, or 'all', which is the top 50 of a tree with over 200 leaves.
    max_plot
        How many gains to draw.
    tree_barplot
        Whether the tree has the gains beside it.
    centers_plot
        Whether maps have the clusters' centres.
    angle
        The degrees between the two axes of the 3D map's floor.

    Returns
    -------
    Axes
        The picture.
    """
    choice = check_option("choice", choice, ("tree", "bar", "map", "3D.map"))
    title, cex = _TITLES[choice] if title is None else title, check_positive("cex", cex)
    named, bars = check_flag("ind_names", ind_names), check_integer("max_plot", max_plot)
    call, clusters = res.call, pd.Categorical(res.call.X["clust"])
    dress, count = by_group(clusters, "cluster", palette), len(clusters.categories)
    gains = call.t.inert_gain.to_numpy()[: min(bars, len(call.X) - 1)]
    if choice == "bar":
        (ax,) = panels(ax, 1, (6.4, 4.2))
        furnish(ax, title, "Level of cutting", "Inertia")
        _draw_gains(ax, gains, count, 8 * cex)
        return ax
    if isinstance(t_level, str):
        tips = None if check_option("t_level", t_level, ("all", "centers")) == "all" else count
    else:
        tips = check_integer("t_level", t_level, 2)
    crown, rooted = Crown.of(call.t.tree, tips, count), call.graph_scale == "sqrt-inertia"
    crown = Crown(crown.tip, crown.joins, np.sqrt(crown.heights)) if rooted else crown
    height = "Root of the inertia gain" if rooted else "Inertia gain"
    if choice != "tree":
        return _draw_map(
            call,
            crown if check_flag("draw_tree", draw_tree) or choice == "3D.map" else None,
            dress,
            axes,
            raised=(angle, height) if choice == "3D.map" else None,
            named=named,
            centres=check_flag("centers_plot", centers_plot),
            title=title,
            cex=cex,
            ax=ax,
        )
    rect, inset = check_flag("rect", rect), check_flag("tree_barplot", tree_barplot)
    width, tall = tree_size(crown, named)
    (ax,) = panels(ax, 1, (width + 1.6 * inset, tall))
    furnish(ax, title, "", height)
    _draw_cluster_tree(ax, res, crown, dress, named, rect, cex)
    if inset:
        side = ax.inset_axes((1.07, 0.62, 0.22, 0.33))
        furnish(side, "", "", "")
        side.set_title("Inertia gains", fontsize="small", fontweight="normal")
        _draw_gains(side, gains, count, None)
    return ax


def _draw_cluster_tree(
    ax: Axes, res: HCPCResult, crown: Crown, dress: Dress, named: bool, rect: bool, cex: float
) -> None:
    """Each branch of the cut has one cluster's colour, so that most rows end in their branch's."""
    tree, final = res.call.t.tree, np.asarray(res.call.X["clust"].cat.codes, dtype=np.intp)
    count = int(final.max()) + 1
    groups = cut(tree.merge, count)
    shared = np.bincount(groups * count + final, minlength=count**2).reshape(count, count)
    tints = np.array(dress.legend.colours if dress.legend else ())
    names = tip_names(crown, tree.labels) if named else None
    _, owners = scipy.optimize.linear_sum_assignment(shared, maximize=True)
    draw_tree(ax, crown, names, groups=groups, tints=tints[owners], rect=rect, cex=cex)
    texts = [text for text in ax.texts if text.get_gid() == "leaf"][-crown.tips :] if named else []
    for text, cluster in zip(texts, crown.groups(final), strict=False):
        if cluster >= 0:  # a row that consolidation moved shows where it went
            text.set_color(tints[cluster])
    write_caption(ax, top_note(crown))


def _draw_gains(ax: Axes, gains: Any, count: int, size: float | None) -> None:
    levels = np.arange(1, len(gains) + 1)
    ax.bar(levels, gains, 0.75, color=[INK if level < count else GREY for level in levels])
    ax.grid(False, axis="x")
    ax.spines[["top", "right"]].set_visible(False)
    if size is None:
        ax.set_xticks([])
        ax.tick_params(labelsize="x-small")
    else:
        shown = levels[:: -(-len(levels) // 15)]
        ax.set_xticks(shown, [f"{level}-{level + 1}" for level in shown], fontsize=size)
        ax.tick_params(axis="x", labelrotation=45 * (len(levels) > 9))
