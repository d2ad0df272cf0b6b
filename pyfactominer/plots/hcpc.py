"""The pictures of an HCPC: its tree, the gains of inertia, and the clusters on a map."""

from typing import TYPE_CHECKING, Any

import numpy as np
import scipy

from pyfactominer.core.cluster.tree import cut
from pyfactominer.plots.canvas import furnish, panels
from pyfactominer.plots.colours import GREY, INK
from pyfactominer.plots.habillage import Dress, by_group
from pyfactominer.plots.hcpc_map import draw_map
from pyfactominer.plots.tree import Crown, caption, draw_tree, tip_names, top_note, tree_size
from pyfactominer.tables.messages import (
    check_flag,
    check_integer,
    check_option,
    check_positive,
    checks_names,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TITLES = {
    "tree": "Hierarchical clustering",
    "bar": "Inter-cluster inertia gains",
    "map": "Factor map",
    "3D.map": "Hierarchical clustering on the factor map",
}


@checks_names
def plot_hcpc(
    res: Any,
    axes: Any = (1, 2),
    choice: str = "3D.map",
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
    palette: Any = None,
    cex: float = 1.0,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the "tree", the "bar" chart of gains, the "map" or the "3D.map". Return its Axes.

    rect, tree_barplot: whether the tree has boxes around its clusters, and the gains beside it.
    draw_tree: whether the map has the tree, as seen from above.
    ind_names, centers_plot: whether rows are named, and whether maps have the clusters' centres.
    t_level: how many branches of the tree to draw, from the top: a number, "centers" for one per
        cluster, or "all", which is the top 50 of a tree with over 200 leaves.
    max_plot: how many gains to draw.
    angle: the degrees between the two axes of the 3D map's floor.
    """
    choice = check_option("choice", choice, list(_TITLES))
    title, cex = _TITLES[choice] if title is None else title, check_positive("cex", cex)
    named, bars = check_flag("ind_names", ind_names), check_integer("max_plot", max_plot)
    call, clusters = res.call, res.call.X["clust"].array
    dress, count = by_group(clusters, "cluster", palette), len(clusters.categories)
    gains = call.t.inert_gain.to_numpy()[: min(bars, len(call.X) - 1)]
    if choice == "bar":
        (ax,) = panels(ax, 1, (6.4, 4.2))
        furnish(ax, title, "Level of cutting", "Inertia")
        _gains(ax, gains, count, 8 * cex)
        return ax
    if isinstance(t_level, str):
        tips = None if check_option("t_level", t_level, ("all", "centers")) == "all" else count
    else:
        tips = check_integer("t_level", t_level, 2)
    crown, rooted = Crown.of(call.t.tree, tips, count), call.graph_scale == "sqrt-inertia"
    crown = Crown(crown.tip, crown.joins, np.sqrt(crown.heights)) if rooted else crown
    height = "Root of the inertia gain" if rooted else "Inertia gain"
    if choice != "tree":
        return draw_map(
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
    _tree(ax, res, crown, dress, named, rect, cex)
    if inset:
        side = ax.inset_axes((1.07, 0.62, 0.22, 0.33))
        furnish(side, "", "", "")
        side.set_title("Inertia gains", fontsize="small", fontweight="normal")
        _gains(side, gains, count, None)
    return ax


def _tree(
    ax: "Axes", res: Any, crown: Crown, dress: Dress, named: bool, rect: bool, cex: float
) -> None:
    """Each branch of the cut has one cluster's colour, so that most rows end in their branch's."""
    tree, final = res.call.t.tree, res.call.X["clust"].array.codes.astype(np.intp)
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
    caption(ax, top_note(crown))


def _gains(ax: "Axes", gains: Any, count: int, size: float | None) -> None:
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
