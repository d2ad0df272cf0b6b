"""Draws a scene with plotly, for hover and zoom. Import this module late, as it loads plotly."""

from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from pyfactominer.core.types import Floats
from pyfactominer.plots import plotly_traces as traces
from pyfactominer.plots.canvas import short
from pyfactominer.plots.colours import FRAME, INK, RULE, RUST
from pyfactominer.plots.plotly_text import FONT, PIXELS, annotations, css, literal
from pyfactominer.plots.scene import Limits, Rgba, Scene
from pyfactominer.plots.view import Look, View
from pyfactominer.tables.messages import check_positive, require_known

try:
    from plotly.graph_objects import Figure
except ImportError as error:
    raise ImportError(
        "Interactive pictures need plotly. Install it with: pip install plotly"
    ) from error

_MOST_VECTORS = 5000  # more points than this are drawn by WebGL
_MOST_FIGURES = 15  # bars that bear their heights
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 20, 48, 54  # margins, in pixels
_DASHED = {"color": RULE, "width": 1, "dash": "5px,4px"}


def _axis(title: str, ends: Limits) -> dict[str, Any]:
    return {
        "title": {"text": literal(title), "standoff": 8, "font": {"size": 13}},
        "type": "linear",
        "range": list(ends),
        "zeroline": False,
        "gridcolor": "#f1f1f1",
        "showline": True,
        "mirror": True,
        "linecolor": FRAME,
        "ticks": "outside",
        "tickcolor": FRAME,
        "ticklen": 4,
        "tickfont": {"size": 11},
        "exponentformat": "e",
    }


def _layout(title: Any, across: dict[str, Any], up: dict[str, Any]) -> dict[str, Any]:
    heading = {"text": literal(title), "font": {"size": 16, "weight": "bold"}}
    return {
        "template": {"layout": {"hovermode": "closest"}},  # in place of plotly's own look
        "title": heading | {"x": 0, "xref": "paper"},
        "font": {"family": FONT, "size": 13, "color": INK},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "hoverlabel": {"bgcolor": "white", "bordercolor": FRAME, "font": {"color": INK}},
        # The last button would upload the figure, with its data, to plotly's site.
        "modebar": {"remove": ["select", "lasso", "autoscale", "sendChartToCloud"]},
        "margin": {"l": _LEFT, "r": _RIGHT, "t": _TOP, "b": _BOTTOM},
        "xaxis": across,
        "yaxis": up,
    }


def _legend(title: Any, options: dict[str, Any]) -> dict[str, Any]:
    heading = {"text": literal(short(str(title))), "font": {"weight": "bold", "size": 12}}
    look = {"title": heading, "font": {"size": 12}, "tracegroupgap": 0, "bordercolor": FRAME}
    look["borderwidth"] = int(options.get("bty", "o" if "x" in options else "n") != "n")
    if "x" not in options:
        return look
    words = options["x"].split()
    x, across = (0.01, "left") if "left" in words else (0.5, "center")
    x, across = (0.99, "right") if "right" in words else (x, across)
    y, up = {"upper": (0.99, "top"), "lower": (0.01, "bottom")}.get(words[0], (0.5, "middle"))
    return look | {"x": x, "xanchor": across, "y": y, "yanchor": up}


def _fitted(view: View, room: Floats, *, fill: bool) -> tuple[View, Floats]:
    """The view and its frame with equal units: wider limits if `fill`, or else a smaller frame."""
    ends = np.array([view.xlim, view.ylim])
    spans = np.ptp(ends, axis=1)
    unit = (room / spans).min()
    if not fill:
        return view, spans * unit
    spare = room / unit - spans
    ends += np.outer(spare, [0, 1] if view.scene.quadrant else [-0.5, 0.5])
    return replace(view, xlim=tuple(ends[0]), ylim=tuple(ends[1])), room


def figure(
    scene: Scene,
    *,
    width: float | None = None,
    height: float | None = None,
    **look: Unpack[Look],
) -> Any:
    """A map as a plotly Figure.

    width, height: the figure's size in pixels, for which the labels are placed.
    look: xlim, ylim, title, autoLab, shadowtext, legend and cex, as in `plot`.

    >>> from pyfactominer import PCA, load_dataset
    >>> from pyfactominer.plots.pca import pca_scene
    >>> figure(pca_scene(PCA(load_dataset("iris"), quali_sup="Species"))).layout.title.text
    'PCA graph of individuals'
    """
    require_known(look, Look.__annotations__)
    view = View.of(scene, **look)
    scene, keys = view.scene, view.keys
    outside = keys is not None and (scene.scale or "x" not in keys)
    right = _RIGHT + (round(96 * view.keys_width()) if outside else 0)
    margins = np.array([_LEFT + right, _TOP + _BOTTOM])
    size = 96 * np.array(view.inches()) + margins
    for at, (name, given) in enumerate({"width": width, "height": height}.items()):
        size[at] = size[at] if given is None else check_positive(name, given)
    size = np.rint(np.maximum(size, margins + 50))
    fill = look.get("xlim") is None and look.get("ylim") is None
    view, frame = _fitted(view, (size - margins) / PIXELS, fill=fill)

    data = list(traces.lines(scene))
    for layer in sorted(scene.layers, key=lambda layer: layer.kind != "point"):
        if len(layer.xy):
            data += (traces.arrows if layer.kind == "arrow" else traces.points)(view, layer)
    # WebGL traces cover all others, so a map has one sort or the other.
    crowded = sum(len(layer.xy) for layer in scene.layers) > _MOST_VECTORS
    data = [{"type": "scattergl" if crowded else "scatter", **trace} for trace in data]

    equal = {"constrain": "range" if fill else "domain"}
    across, up = _axis(scene.xlabel, view.xlim), _axis(scene.ylabel, view.ylim)
    layout = _layout(scene.title, across | equal, up | equal | {"scaleanchor": "x"})
    layout["margin"]["r"] = right
    rule = {"type": "line", "layer": "below", "line": _DASHED, "x0": 0, "y0": 0}
    layout["shapes"] = [
        rule | {"xref": "x domain", "x1": 1, "y1": 0},
        rule | {"yref": "y domain", "x1": 0, "y1": 1},
    ]
    layout |= {"width": size[0], "height": size[1], "annotations": annotations(view, frame)}
    layout["showlegend"] = keys is not None and scene.legend is not None
    if keys is not None and scene.legend:
        data += traces.legend_entries(scene.legend)
        layout["legend"] = _legend(keys.get("title", scene.legend.title), keys)
    if keys is not None and scene.scale:
        name = scene.scale.title if scene.legend else keys.get("title", scene.scale.title)
        data.append(traces.colour_bar(scene.scale, name))
    return Figure([{"type": "scatter", "showlegend": False, **trace} for trace in data], layout)


def scree_figure(
    eig: Floats,
    cumulative: bool,
    rule: tuple[float, str] | None,
    tint: Rgba,
    title: str,
    xlim: Limits,
    ylim: Limits,
    size: float,
) -> Any:
    """What `screeplot(res, interactive=True)` returns. `rule` is a level and its name."""
    numbers, few = np.arange(1, len(eig) + 1), len(eig) <= _MOST_FIGURES
    hover = (
        "<b>Dim %{x}</b><br>Eigenvalue: %{customdata[0]:.4~g}<br>Variance: %{customdata[1]:.2f}%"
        "<br>Running sum: %{customdata[2]:.2f}%<extra></extra>"
    )
    table = np.column_stack([eig[:, :2], eig[:, 1].cumsum()])
    shared = {"x": numbers, "customdata": table, "hovertemplate": hover}
    bars = {"type": "bar", "name": "Each axis", "y": table[:, 1], "marker": {"color": css(tint)}}
    if few:
        first = "%{y:.1f}" + "&nbsp;" * 6 * cumulative  # clear of the running sum
        figures = [first, *["%{y:.1f}"] * (len(eig) - 1)]
        bars |= {"texttemplate": figures, "textposition": "outside", "constraintext": "none"}
        bars["textfont"] = {"size": max(size * PIXELS, 1)}
    data = [bars | shared]
    if cumulative:
        mode = "lines+markers" if len(eig) <= 40 else "lines"
        line = {"name": "Running sum", "y": table[:, 2], "mode": mode, "line": {"color": RUST}}
        data.append({"type": "scatter", **line, **shared})
    if rule:
        level = {"x": list(xlim), "y": [rule[0]] * 2, "name": rule[1], "line": _DASHED}
        data.append({"type": "scatter", "mode": "lines", "hoverinfo": "skip", **level})
    across = _axis("Dimension", xlim) | {"showgrid": False} | ({"dtick": 1} if few else {})
    layout = _layout(title, across, _axis("Percentage of variance", ylim) | {"ticksuffix": "%"})
    layout["legend"] = {"orientation": "h", "x": 0.5, "xanchor": "center", "y": -0.2}
    return Figure(data, layout | {"height": 420, "bargap": 0.25, "showlegend": cumulative})
