"""Legends and colour bars, set beside the map so that they hide nothing. Loads matplotlib."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.lines import Line2D

from pyfactominer.plots.canvas import LITERAL, short
from pyfactominer.plots.scene import Legend, Scale, Scene
from pyfactominer.plots.view import LEGEND_ROWS, MOST_ENTRIES

_MARKERS = "o^DvPX*<>p"


def marker(shape: int) -> str:
    """matplotlib's marker for a shape's number."""
    return "s" if shape < 0 else _MARKERS[shape % len(_MARKERS)]


def _legend(ax: Axes, legend: Legend, options: dict[str, Any]) -> None:
    names = list(map(short, legend.names[:MOST_ENTRIES]))
    handles = [
        Line2D([], [], color=colour, marker=marker(shape), linestyle="", markersize=5.5)
        for colour, shape, _ in zip(legend.colours, legend.shapes, names, strict=False)
    ]
    for handle, hollow in zip(handles, legend.hollow, strict=False):
        handle.set_fillstyle("none" if hollow else "full")
    if len(legend.names) > len(names):
        names[-1] = f"and {len(legend.names) - len(names) + 1:,} more"
        handles[-1] = Line2D([], [], linestyle="")
    beside = {
        "loc": "upper left",
        "bbox_to_anchor": (1.02, 1),
        "borderaxespad": 0,
        "borderpad": 0.1,
    }
    place: dict[str, Any] = {"loc": options["x"]} if "x" in options else beside
    drawn = ax.legend(
        handles,
        ["-"] * len(names),  # matplotlib drops names that start with an underscore
        title=short(str(options.get("title", legend.title))),
        frameon=options.get("bty", "o" if "x" in options else "n") != "n",
        ncols=-(-len(names) // LEGEND_ROWS),
        alignment="left",
        fontsize="small",
        title_fontproperties={"weight": "bold", "size": "small"},
        handletextpad=0.3,
        handlelength=1.2,
        labelspacing=0.35,
        columnspacing=0.8,
        **place,
    )
    drawn.get_title().set(**LITERAL)
    for text, name in zip(drawn.get_texts(), names, strict=True):
        text.set(text=name, **LITERAL)


def _colour_bar(ax: Axes, scale: Scale, title: Any) -> None:
    bar = ax.inset_axes((1.03, 0, 0.03, 0.42))
    colormap = LinearSegmentedColormap.from_list("scale", list(scale.colours))
    Colorbar(bar, ScalarMappable(Normalize(*scale.limits), colormap)).outline.set_visible(False)
    bar.set_title(short(str(title)), loc="left", fontsize="small", fontweight="bold", **LITERAL)
    bar.tick_params(labelsize="small", length=2)
    bar.yaxis.set_major_formatter("{x:.10g}")  # no common factor, which would sit on the title


def _make_room(ax: Axes) -> None:
    """Narrow the Axes so that its keys fit in the place it was given."""
    slot = ax.get_position(original=True)
    ax.apply_aspect()
    keys = [key for key in (ax.get_legend(), *ax.child_axes) if key is not None]
    extra = max(box.x1 for key in keys if (box := key.get_tightbbox())) - ax.bbox.x1
    width = max(slot.width - max(extra, 0) / ax.figure.bbox.width, slot.width / 2)
    ax.set_position((slot.x0, slot.y0, width, slot.height))
    ax.set_in_layout(True)


def draw_keys(ax: Axes, scene: Scene, options: dict[str, Any]) -> None:
    """Draw the scene's legend and its colour bar."""
    if scene.legend:
        _legend(ax, scene.legend, options)
    if scene.scale:
        title = scene.scale.title if scene.legend else options.get("title", scene.scale.title)
        _colour_bar(ax, scene.scale, title)
    if (scene.legend or scene.scale) and not ax.figure.figure.get_constrained_layout():
        _make_room(ax)
