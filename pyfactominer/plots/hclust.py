"""Dendrograms. A large tree is drawn down to its top branches only."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyfactominer.core.cluster.tree import children, tops
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.cluster.hclust import Tree
from pyfactominer.plots.engine.canvas import DASHES, LITERAL, furnish, panels, short
from pyfactominer.plots.engine.colours import INK, RULE, colour, for_levels
from pyfactominer.plots.engine.options import Palette, documents_options
from pyfactominer.results.layout import labels_of
from pyfactominer.tables.messages import (
    check_flag,
    check_integer,
    check_positive,
    checks_names,
    counted,
    quoted,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LEAVES, _TOP_BRANCHES = 200, 50  # a tree with more leaves than the first shows the second
_MOST_LETTERS = 28


@dataclass(frozen=True, eq=False)
class Crown:
    """The top of a tree. Its nodes are its tips, from left to right, and then its joins.

    tip: the tip that each row lies under.
    joins: the two nodes under each join, lowest join first.
    """

    tip: Ints
    joins: Ints
    heights: Floats

    @classmethod
    def of(cls, tree: Tree, tips: int | None = None, least: int = 2) -> Crown:
        """The top `tips` branches: by default all, or a few if that is too many to read."""
        rows = len(tree.order)
        if tips is None:
            tips = rows if rows <= _MOST_LEAVES else max(_TOP_BRANCHES, least)
        tips = min(tips, rows)
        under = tops(tree.merge, tips)
        node = np.arange(2 * rows - 1) - 2 * (rows - tips)
        node[pd.unique(under[tree.order - 1])] = np.arange(tips)
        joins = node[children(tree.merge)[rows - tips :]]
        return cls(node[under], joins, tree.height[rows - tips :])

    @property
    def tips(self) -> int:
        return len(self.joins) + 1

    def totals(self, values: Any) -> Floats:
        """For each node, the sum of its rows' values."""
        sums = np.zeros((2 * self.tips - 1, *np.shape(values)[1:]))
        np.add.at(sums, self.tip, values)
        for node, pair in enumerate(self.joins, self.tips):
            sums[node] = sums[pair].sum(axis=0)
        return sums

    def groups(self, of_rows: Ints) -> Ints:
        """The group of each node's rows, or -1 where they differ."""
        low, high = np.full(2 * self.tips - 1, of_rows.max()), np.zeros(2 * self.tips - 1, int)
        np.minimum.at(low, self.tip, of_rows)
        np.maximum.at(high, self.tip, of_rows)
        for node, pair in enumerate(self.joins, self.tips):
            low[node], high[node] = low[pair].min(), high[pair].max()
        return np.where(low == high, low, -1)


def tip_names(crown: Crown, labels: Any) -> list[str]:
    """A row's own name, and for a branch of several rows their number."""
    sizes = np.bincount(crown.tip)
    first = np.unique(crown.tip, return_index=True)[1]
    names = list(map(str, first + 1)) if labels is None else labels_of(labels[first])
    names = [short(name, _MOST_LETTERS) for name in names]
    return [name if size == 1 else f"({size:,})" for name, size in zip(names, sizes, strict=True)]


def tree_size(crown: Crown, named: bool) -> tuple[float, float]:
    """The inches that a dendrogram needs: fewer if its leaves have no names."""
    return float(np.clip(1.5 + (0.14 if named else 0.035) * crown.tips, 6.4, 14)), 5.2


def draw_tree(
    ax: Axes,
    crown: Crown,
    names: list[str] | None,
    *,
    groups: Ints | None = None,
    tints: Any = None,
    rect: bool = True,
    hang: float = -1,
    cex: float = 1.0,
) -> None:
    """Draw the branches, in the colour `tints[g]` under the cut that gives the rows' `groups`."""
    from matplotlib.collections import LineCollection
    from matplotlib.patches import Rectangle

    tips, top = crown.tips, float(crown.heights.max()) or 1.0
    x, y = np.arange(2.0 * tips - 1), np.append(np.zeros(tips), crown.heights)
    for node, pair in enumerate(crown.joins, tips):
        x[node] = x[pair].mean()
        if hang >= 0:
            y[pair[pair < tips]] = y[node] - hang * top
    of_node = np.full(len(x), -1) if groups is None else crown.groups(groups)
    inks = np.array([*([] if tints is None else tints), colour(INK)])[of_node]
    below, above = crown.joins.ravel(), np.repeat(np.arange(tips, len(x)), 2)
    elbows = np.array([[x[below], y[below]], [x[below], y[above]], [x[above], y[above]]])
    width = 1.3 if tips <= 80 else 0.9
    branches = LineCollection(list(elbows.transpose(2, 0, 1)), colors=inks[above], lw=width)
    ax.add_collection(branches).set(gid="tree", capstyle="projecting")
    floor = min(y.min(), 0)
    if groups is not None and 1 < (k := int(groups.max()) + 1) <= tips:
        level = np.append(0, crown.heights)[tips - k :][:2].mean()
        ax.axhline(level, color=RULE, linewidth=0.8, linestyle=DASHES, gid="cut")
        for group in range(k if rect else 0):
            own = np.flatnonzero(of_node[:tips] == group)
            box = Rectangle((own[0] - 0.42, floor), len(own) - 0.16, level - floor, lw=0)
            ax.add_patch(box).set(color=tints[group], alpha=0.1, gid="cluster")
    ax.set(xlim=(-0.8, tips - 0.2), ylim=(floor, 1.04 * top), xticks=[])
    ax.spines[["top", "right", "bottom"]].set_visible(False)
    ax.set_yticks([tick for tick in ax.get_yticks() if 0 <= tick <= 1.04 * top])
    size = cex * float(np.clip(0.85 * ax.bbox.width / ax.figure.dpi * 72 / tips, 4, 9))
    for at, name in enumerate(names or ()):
        text = ax.annotate(name, (at, y[at]), (0, -3), textcoords="offset points", **LITERAL)
        text.set(rotation=90, ha="center", va="top", size=size, color=inks[at], gid="leaf")


def top_note(crown: Crown) -> str:
    """What to say under a tree that isn't drawn whole."""
    whole_tree = crown.tips == len(crown.tip)
    return "" if whole_tree else f"The top {crown.tips:,} branches, with their numbers of leaves"


def _check_hang(value: object) -> float:
    if not isinstance(value, Real) or not np.isfinite(float(value)):
        raise ValueError(f"hang must be a number, such as 0.1 or -1, not {quoted(value)}.")
    return float(value)


@checks_names
@documents_options
def plot_tree(
    tree: Tree,
    labels: Any = None,
    hang: float = -1,
    *,
    k: int | None = None,
    h: float | None = None,
    rect: bool = True,
    leaves: int | None = None,
    palette: Palette = None,
    main: str = "Cluster Dendrogram",
    xlab: str | None = None,
    ylab: str = "Height",
    cex: float = 1.0,
    ax: Axes | None = None,
) -> Axes:
    """Draw the dendrogram.

    Parameters
    ----------
    tree
        The result of `hclust`. Leave it out where this is called as the result's method.
    labels
        A name for each row, or False for none.
    hang
        How far a leaf hangs under its join, as a share of the height. Below 0, down to 0.
    k, h
        Colour the clusters of the cut into `k` clusters, or at the height `h`.
    rect
        Whether those clusters are boxed, as by R's `rect.hclust`.
    leaves
        How many branches to draw, from the top. By default all of 200 or fewer, or else 50.
    main, xlab, ylab
        The title, the caption under the leaves, and the title of the heights.

    Returns
    -------
    Axes
        The picture.
    """
    rows, cex, rect = len(tree.order), check_positive("cex", cex), check_flag("rect", rect)
    hang, own = _check_hang(hang), labels is None or isinstance(labels, bool)
    if not own and (np.ndim(labels) != 1 or len(labels) != rows):
        raise ValueError(
            f"labels must be False, or hold a name for each of {counted(rows, 'row')}."
        )
    k = tree._clusters_at(h) if k is None and h is not None else k
    groups = None if k is None else tree._clusters(k)
    count = 0 if groups is None else int(groups.max()) + 1
    crown = Crown.of(
        tree, None if leaves is None else check_integer("leaves", leaves, max(count, 2)), count
    )
    tints = for_levels([str(group + 1) for group in range(count)], palette)[0]
    names = None if labels is False else tip_names(crown, tree.labels if own else pd.Index(labels))
    (ax,) = panels(ax, 1, tree_size(crown, names is not None))
    furnish(ax, main, "", ylab)
    draw_tree(ax, crown, names, groups=groups, tints=tints, rect=rect, hang=hang, cex=cex)
    write_caption(ax, top_note(crown) if xlab is None else xlab)
    return ax


def write_caption(ax: Axes, words: str) -> None:
    """Write under the names of the leaves, wherever they end."""
    from matplotlib.transforms import Bbox

    leaves = [text for text in ax.texts if text.get_gid() == "leaf"]

    def under(renderer: Any) -> Bbox:
        return Bbox.union([ax.bbox, *(leaf.get_window_extent(renderer) for leaf in leaves)])

    if words:
        ax.annotate(words, (0.5, 0), (0, -6), under, "offset points", **LITERAL).set(
            ha="center", va="top", gid="caption"
        )
