"""A scene's marks, lines and keys as plotly traces, in plain dictionaries."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

from pyfactominer.core.ranking import falling
from pyfactominer.core.types import Floats, Ints
from pyfactominer.plots.canvas import short
from pyfactominer.plots.plotly_text import PIXELS, css, literal
from pyfactominer.plots.scene import Layer, Legend, Scale, Scene, segments
from pyfactominer.plots.view import (
    FEW_RINGS,
    MOST_ARROWS,
    MOST_ENTRIES,
    View,
    mark_weight,
    ring_opacity,
    rings,
)

Trace: TypeAlias = dict[str, Any]

_SYMBOLS = (
    *("circle", "triangle-up", "diamond", "triangle-down", "cross", "x", "star"),
    *("triangle-left", "triangle-right", "pentagon"),
)
_MOST_HOVERED = 200_000  # in a layer: the rest are drawn with no name or measure
_HOVER = {"cos2": "cos2: %{{customdata[{}]:.3f}}", "contrib": "contrib: %{{customdata[{}]:.3~r}}%"}


def _symbol(shape: int, hollow: bool) -> str:
    return ("square" if shape < 0 else _SYMBOLS[shape % len(_SYMBOLS)]) + "-open" * hollow


def _at(xy: Floats) -> Trace:
    """Single precision halves the page, and is finer than any screen."""
    return {"x": xy[:, 0].astype(np.float32), "y": xy[:, 1].astype(np.float32)}


def _painted(tints: Floats, opacity: float) -> Trace:
    """Marker colours: one, or a small number for each point in a table of the distinct ones."""
    packed = np.rint(tints * 255).astype(np.uint8, order="C").view(np.uint32).ravel()
    _, firsts, codes = np.unique(packed, return_index=True, return_inverse=True)
    if (last := len(firsts) - 1) == 0:
        return {"color": css(tints[0], opacity)}
    table = [(code / last, css(tints[row], opacity)) for code, row in enumerate(firsts)]
    codes = codes.astype(np.min_scalar_type(last))
    return {"color": codes, "colorscale": table, "cmin": 0, "cmax": last}


def _entries(scene: Scene, layer: Layer) -> Ints:
    """The entry of the legend that each element falls under, or -1 where it isn't just one."""
    found, symbols = np.full(len(layer.xy), -1), layer.symbols()
    if (legend := scene.legend) is None or layer.kind == "arrow":
        return found
    if len(legend.names) > MOST_ENTRIES:
        return found
    matches = np.zeros(len(found), dtype=int)
    for at, (tint, shape) in enumerate(zip(legend.colours, legend.shapes, strict=True)):
        own = np.full(len(found), not legend.hollow or legend.hollow[at] == layer.hollow)
        if scene.scale is None:
            own &= (layer.colours[:, :3] == tint[:3]).all(axis=1)
        if layer.kind != "centre" or scene.scale or legend.hollow:
            own &= symbols == shape
        found[own] = at
        matches += own
    return np.where(matches == 1, found, -1)


def _hover(scene: Scene, layer: Layer, rows: Ints) -> Trace:
    names: Any = layer.names[rows]
    names = map(layer.text, rows) if names.nlevels > 1 else names.tolist()
    columns = [values[rows] for values in layer.measures.values()]
    where = ["x", "y"]
    if layer.stretch != 1:
        where = [f"customdata[{len(columns) + at}]" for at in range(2)]
        columns += list(layer.xy[rows].T / layer.stretch)
    lines = ["<b>%{text}</b>" + " (supplementary)" * layer.supplementary]
    for title, field in zip((scene.xlabel, scene.ylabel), where, strict=True):
        lines.append(f"{literal(title.split(' (')[0])}: %{{{field}:.4~g}}")
    lines += [_HOVER[name].format(at) for at, name in enumerate(layer.measures)]
    data = {"customdata": np.column_stack(columns).astype(np.float32)} if columns else {}
    text = np.array(list(map(literal, names)), dtype=object)
    return {"text": text, "hovertemplate": "<br>".join(lines) + "<extra></extra>", **data}


def points(view: View, layer: Layer) -> Iterator[Trace]:
    """A trace for each symbol and entry of the legend, so that a click on an entry hides it."""
    scene, (area, opacity) = view.scene, mark_weight(layer)
    hovered = np.ones(len(layer.xy), dtype=bool)
    if len(hovered) > _MOST_HOVERED:
        hovered[falling((layer.xy**2).sum(axis=1))[_MOST_HOVERED:]] = False
    entries, symbols = _entries(scene, layer), layer.symbols()
    keys = ((entries + 1) * (symbols.max() + 2) + symbols + 1) * 2 + hovered
    for key in np.unique(keys):
        rows = np.flatnonzero(keys == key)
        rows = rows[np.argsort(layer.colours[rows, 3], kind="stable")]  # the faded go underneath
        first, marker = rows[0], _painted(layer.colours[rows], opacity)
        rimmed = layer.kind != "point" and area > 20
        marker |= {
            "symbol": _symbol(symbols[first], layer.hollow),
            "size": max(area**0.5 * PIXELS, 2.2) * view.cex,
            "line": {"width": 1.3} if layer.hollow else {"width": 0.7 * rimmed, "color": "white"},
        }
        trace = {"mode": "markers", "name": layer.name, "marker": marker, **_at(layer.xy[rows])}
        trace |= _hover(scene, layer, rows) if hovered[first] else {"hoverinfo": "skip"}
        yield trace | ({"legendgroup": str(entries[first])} if entries[first] >= 0 else {})


def arrows(view: View, layer: Layer) -> Iterator[Trace]:
    """Shafts from the origin, a trace for each colour, then the heads."""
    if len(layer.xy) > MOST_ARROWS:
        yield from points(view, layer)
        return
    xy = layer.xy
    line = {"width": 1.6 if len(xy) < 40 else 0.9, "dash": "dash" if layer.hollow else "solid"}
    for shafts in segments(np.zeros_like(xy), xy * 0.99, layer.colours):
        stroke = line | {"color": css(shafts.colour)}
        yield {"mode": "lines", "line": stroke, "hoverinfo": "skip", **_at(shafts.xy)}
    right, up = (xy * np.sign(np.diff([view.xlim, view.ylim]).ravel())).T
    marker = {"symbol": "arrow", "size": 11 * view.cex, "angle": np.degrees(np.arctan2(right, up))}
    marker |= _painted(layer.colours, 1) | {"line": {"width": 0}}
    hover = _hover(view.scene, layer, np.arange(len(xy)))
    yield {"mode": "markers", "name": layer.name, "marker": marker, **_at(xy), **hover}


def lines(scene: Scene) -> Iterator[Trace]:
    """Ellipses, hulls and circles. One in a group's colour is hidden with that group."""
    count, tints = rings(scene), scene.legend.colours if scene.legend else ()
    for line in scene.lines:
        faint = line.filled and count > FEW_RINGS
        width = 0.9 if faint else 1.4 * line.width
        stroke = {"color": css(line.colour, 0.65 if faint else 1), "width": width}
        trace = {"mode": "lines", "line": stroke, "hoverinfo": "skip", **_at(line.xy)}
        if line.filled:
            trace |= {"fill": "toself", "fillcolor": css(line.colour, ring_opacity(count))}
        if tints.count(line.colour) == 1:
            trace["legendgroup"] = str(tints.index(line.colour))
        yield trace


def _key(marker: Trace) -> Trace:
    return {"x": [None], "y": [None], "mode": "markers", "marker": marker, "hoverinfo": "skip"}


def legend_entries(legend: Legend) -> Iterator[Trace]:
    """An empty trace for each entry."""
    for at, name in enumerate(legend.names[:MOST_ENTRIES]):
        symbol = _symbol(legend.shapes[at], bool(legend.hollow and legend.hollow[at]))
        marker = {"color": css(legend.colours[at]), "symbol": symbol, "size": 8}
        entry = {"name": literal(short(name)) or " ", "legendgroup": str(at), "showlegend": True}
        yield _key(marker) | entry
    if (more := len(legend.names) - MOST_ENTRIES) > 0:
        yield _key({"opacity": 0}) | {"name": f"and {more:,} more", "showlegend": True}


def colour_bar(scale: Scale, title: Any) -> Trace:
    """An empty trace that brings the colour bar."""
    stops = [(at / (len(scale.colours) - 1), css(one)) for at, one in enumerate(scale.colours)]
    bar = {"title": {"text": literal(short(str(title))), "font": {"weight": "bold", "size": 12}}}
    place = {"len": 0.45, "y": 0, "yanchor": "bottom", "thickness": 14, "outlinewidth": 0}
    low, high = scale.limits
    marker = {"color": [low], "cmin": low, "cmax": high, "colorscale": stops, "showscale": True}
    return _key(marker | {"colorbar": bar | place})
