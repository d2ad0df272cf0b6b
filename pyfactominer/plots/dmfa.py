"""The pictures of a dual multiple factor analysis."""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from pyfactominer.plots.engine import colours, parts
from pyfactominer.plots.engine.request import Dress, MapPoints, Request, by_group, layer
from pyfactominer.plots.engine.scene import Line, Scene, parted
from pyfactominer.plots.options import Options, draw, takes
from pyfactominer.tables.messages import by_name, check_fraction, check_option

_PICTURES = ("ind", "var", "group", "quali")
_COLOURS = dict.fromkeys(["ind", "quali", "var", "group"], colours.INK) | {
    "quanti.sup": colours.SLATE
}


def _groups(res: Any, ask: Request, codes: Any) -> Dress:
    """The colours of the groups `codes`."""
    groups = pd.Categorical.from_codes(codes, res.group.coord.index)
    return by_group(groups, str(res.call.X.columns[0]), *ask.hues())


def _categories(res: Any, ask: Request) -> MapPoints:
    return ask.plane.cloud("quali", "centre", SimpleNamespace(coord=res.quali_sup.coord))


def _individuals(res: Any, ask: Request) -> Scene:
    clouds = [ask.plane.cloud("ind", "point", res.ind)]
    dresses = [_groups(res, ask, res.call.X.iloc[:, 0].cat.codes)]
    if res.quali_sup is not None:
        clouds.append(_categories(res, ask))
        dresses.append(ask.plain(clouds[1]))
    return ask.scene("Individuals factor map (PCA)", clouds, dresses)


def _variables(res: Any, ask: Request, least_cos2: float) -> Scene:
    """The variables over all the rows, and in each group's colour within that group."""
    blocks = {"var": res.var, "quanti.sup": res.quanti_sup}
    scene = parts.circle_scene(ask, "Variables factor map (PCA)", blocks, least_cos2=least_cos2)
    cor = pd.concat(res.var_partiel.values())
    cloud = ask.plane.cloud("partial", "arrow", SimpleNamespace(coord=cor, cos2=cor**2))
    count = len(res.var_partiel)
    dress = _groups(res, ask, np.arange(count).repeat(len(cor) // count))
    shown = cloud.measure("cos2") >= least_cos2
    own = layer(
        replace(cloud, supplementary=False), dress, labelled="var" in ask.labelled, shown=shown
    )
    return replace(scene, layers=(own, *scene.layers), legend=dress.legend)


def _group_map(res: Any, ask: Request) -> Scene:
    cloud = ask.plane.points("group", "category", res.group.coord_n)
    dress = _groups(res, ask, np.arange(len(cloud.xy)))
    scene = ask.scene("Projection of the groups", [cloud], [dress], quadrant=True)
    return replace(scene, legend=None)


def _crossed(res: Any, ask: Request) -> Scene:
    """Each category, tied to its place in each group."""
    if res.quali_sup is None:
        raise ValueError("choix='quali' needs a DMFA with quali_sup.")
    factors, categories = res.call.quali_sup.quali_sup, _categories(res, ask)
    count, scores = factors.shape[1] // 2, ask.plane.part(res.ind.coord)
    groups, owners = [], []
    for at in range(1, count + 1):
        own, crossed = (factors.iloc[:, j].cat.codes.to_numpy() for j in (at, at + count))
        first = np.unique(crossed, return_index=True)[1]
        sums = np.column_stack([np.bincount(own + 1, axis) for axis in scores.T])
        groups.append(factors.iloc[first, 0].cat.codes)
        owners.append(sums[own[first] + 1] / np.bincount(own + 1)[own[first] + 1, None])
    dress, ends = _groups(res, ask, np.concatenate(groups)), np.vstack(owners)
    split = len(categories.xy) - len(ends)
    means = MapPoints("quali", "centre", categories.xy[:split], categories.names[:split], {}, True)
    cells = MapPoints("quali", "point", categories.xy[split:], categories.names[split:])
    ties = Line(parted(ends, cells.xy), colours.colour(colours.GREY))
    dresses = [dress, ask.plain(means)]
    return ask.scene("Qualitative representation", [cells, means], dresses, lines=(ties,))


def dmfa_scene(
    res: Any, axes: Any = (1, 2), choix: str = "ind", *, lim_cos2_var: float = 0.0, **style: Any
) -> Scene:
    """What `plot_dmfa` draws, as data. `style` is its other options that aren't `render`'s."""
    choix = check_option("choix", choix, _PICTURES)
    least_cos2 = check_fraction("lim_cos2_var", lim_cos2_var)
    ask = Request.of(res, axes, _COLOURS, **style)
    if choix == "var":
        return _variables(res, ask, least_cos2)
    return {"ind": _individuals, "group": _group_map, "quali": _crossed}[choix](res, ask)


@takes(
    dmfa_scene,
    "axes choix label lim_cos2_var xlim ylim title palette autoLab legend cex ax interactive",
)
def plot_dmfa(res: Any, *arguments: Any, **options: Unpack[Options]) -> Any:
    """Draw a DMFA, with the options of R's `plot.DMFA`, and return the matplotlib Axes.

    choix: 'ind', 'var' (overall, and within each group), 'group', 'quali' (each category, and
        its place in each group) or 'scree'.
    label: among 'ind', 'quali', 'var', 'quanti.sup', 'group', 'all' and 'none'.
    palette: the colours of the groups.
    interactive: return a plotly Figure, with hover and zoom.

    >>> from pyfactominer import DMFA, load_dataset
    >>> DMFA(load_dataset("iris")).plot(choix="group").get_title()
    'Projection of the groups'
    """
    return draw(dmfa_scene, _PICTURES, by_name(plot_dmfa, (res, *arguments), options))
