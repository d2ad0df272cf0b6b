"""The pictures of a CaGalt."""

from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from pyfactominer.core.types import Mask
from pyfactominer.plots.engine import colours, parts
from pyfactominer.plots.engine.parts import sample_ellipses
from pyfactominer.plots.engine.request import (
    Dress,
    MapPoints,
    Plane,
    Request,
    selected,
    with_selection,
)
from pyfactominer.plots.engine.scene import Layer, Line, Scene
from pyfactominer.plots.options import Options, draw, takes
from pyfactominer.results.layout import labels_of
from pyfactominer.tables.messages import (
    by_name,
    check_flag,
    check_fraction,
    check_not_negative,
    check_option,
)

_NOUNS = {
    "ind": "Individuals",
    "freq": "Frequencies",
    "quali.var": "Categories",
    "quanti.var": "Variables",
}
_COLOURS = {"ind": colours.INK, "freq": colours.RUST, "quali": colours.BLUE, "quanti": colours.BLUE}


def _ellipses(samples: pd.DataFrame, plane: Plane, drawn: Layer, wanted: Mask) -> list[Line]:
    """Around the `wanted` elements that are drawn, the ellipse that holds 95% of their samples."""
    rings = sample_ellipses(plane.part(samples).reshape(-1, len(wanted), 2))
    assert drawn.places is not None
    return [
        Line(rings[at], tuple(tint), True)
        for at, tint in zip(drawn.places, drawn.colours, strict=True)
        if wanted[at] and np.isfinite(rings[at]).all()
    ]


def _dress(res: Any, ask: Request, cloud: MapPoints, ringed: Mask) -> Dress:
    """A colour for each variable's categories, or for each frequency that has an ellipse."""
    if cloud.name == "quali" and (table := res.call.X) is not None:  # R's result keeps no table
        return parts.by_variable(ask, [cloud], table, list(table.columns))[0]
    if cloud.name != "freq" or not ringed.any():
        return ask.plain(cloud)
    tints = np.tile(colours.colour(colours.SLATE), (len(ringed), 1))
    tints[ringed] = colours.for_levels(labels_of(cloud.names[ringed]), ask.palette)[0]
    return Dress(tints, np.zeros(len(ringed), dtype=int))


def cagalt_scene(
    res: Any,
    axes: Any = (1, 2),
    choix: str = "ind",
    conf_ellip: bool = False,
    contr_ellipse: float = 3,
    *,
    lim_cos2_var: float = 0.0,
    select: Any = None,
    **style: Any,
) -> Scene:
    """What `plot_cagalt` draws, as data. `style` is its other options that aren't `render`'s."""
    choix = check_option("choix", choix, [*_NOUNS])
    least_cos2 = check_fraction("lim_cos2_var", lim_cos2_var)
    times = check_not_negative("contr_ellipse", contr_ellipse)
    if (block := res[choix]) is None:
        other = "quali.var" if choix == "quanti.var" else "quanti.var"
        raise ValueError(f"The result has no {choix}. Its variables are in choix={other!r}.")
    ask, kind = Request.of(res, axes, _COLOURS, **style), choix.removesuffix(".var")
    title = f"{_NOUNS[choix]} factor map (CaGalt)"
    cloud = ask.plane.cloud(kind, "category" if kind == "quali" else "point", block)
    chosen = selected(select, [cloud])
    (wanted,) = chosen
    if kind == "freq":
        contrib = ask.plane.part(block.contrib)
        wanted = wanted & (contrib > times * 100 / len(contrib)).any(axis=1)
    if (ringed := check_flag("conf_ellip", conf_ellip)) and kind == "ind":
        raise ValueError("conf_ellip: the frequencies and the variables have ellipses, not ind.")
    if kind == "quanti":
        scene = parts.circle_scene(ask, title, {kind: block}, "none", select, least_cos2, "cor")
    else:
        own = style.get(f"col_{kind}") is not None
        dress = ask.plain(cloud) if own else _dress(res, ask, cloud, wanted & ringed)
        scene = ask.scene(title, [cloud], [dress], chosen, least_cos2 * (kind == "quali"))
    layers, lines = [replace(one, supplementary=False) for one in scene.layers], []
    if ringed:
        samples = res.ellip.freq if kind == "freq" else res.ellip.var
        lines = _ellipses(samples, ask.plane, layers[0], wanted)
    scene = replace(scene, layers=tuple(layers), lines=(*scene.lines, *lines))
    return with_selection(scene, select)


@takes(
    cagalt_scene,
    "axes choix conf_ellip contr_ellipse xlim ylim col_ind col_freq col_quali col_quanti label "
    "lim_cos2_var title palette autoLab select unselect shadowtext cex ax interactive legend",
    label=True,
)
def plot_cagalt(res: Any, *arguments: Any, **options: Unpack[Options]) -> Any:
    """Draw a CaGalt, with the options of R's `plot.CaGalt`, and return the matplotlib Axes.

    choix: 'ind', 'freq', 'quali.var', 'quanti.var' or 'scree'.
    conf_ellip: add 95% bootstrap ellipses to the selected frequencies or variables.
    contr_ellipse: a frequency gets one only if it contributes this many times the mean to
        one of the two axes.
    palette: the colours of the variables on the map of categories, and of the frequencies that
        have an ellipse. `col_quali` and `col_freq` replace them.
    select: 'cos2 0.6', 'cos2 5', 'contrib 5', 'coord 5', names or positions.
    interactive: return a plotly Figure, with hover and zoom.

    >>> from pyfactominer import CaGalt, load_dataset
    >>> health = load_dataset("health")
    >>> res = CaGalt(health.iloc[:, :115], health.iloc[:, 115:], "n")
    >>> len(res.plot(choix="quali.var", conf_ellip=True).patches)
    10
    """
    return draw(cagalt_scene, [*_NOUNS], by_name(plot_cagalt, (res, *arguments), options))
