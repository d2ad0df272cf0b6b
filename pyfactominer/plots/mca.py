"""The pictures of a multiple correspondence analysis."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from pyfactominer.core.ellipse import group_spreads
from pyfactominer.core.types import Floats
from pyfactominer.plots.ellipses import group_outlines
from pyfactominer.plots.engine import colours, parts
from pyfactominer.plots.engine.request import (
    MEASURES,
    Dress,
    MapPoints,
    Request,
    keyword,
    selected,
    with_key,
    with_selection,
)
from pyfactominer.plots.engine.scene import Kind, Scene
from pyfactominer.plots.options import Options, draw, takes
from pyfactominer.tables.messages import by_name, check_option

_PICTURES = ("ind", "var", "quanti.sup")
_COLOURS = {
    "ind": colours.SLATE,
    "var": colours.RUST,
    "ind.sup": colours.BLUE,
    "quali.sup": colours.GREEN,
    "quanti.sup": colours.BLUE,
}
_VARIABLES = {"var": "Active", "quali.sup": "Sup. categorical", "quanti.sup": "Sup. numeric"}


def _group_centres(
    res: Any, levels: list[MapPoints], rows: MapPoints, dress: Dress, factors: list[Hashable]
) -> list[Floats]:
    """For each cloud, the means of the groups of `rows` that its categories name, or else NaN."""
    assert dress.groups is not None and dress.legend is not None
    codes, count = dress.groups.codes, len(dress.legend.names)
    weights = res._weights().values
    centres, _ = group_spreads(rows.xy, codes, count, weights, of_means=False)
    groups = parts.groups_named(levels, dress.legend, res.call.X, factors)
    xy = np.where(groups[:, None] >= 0, centres[groups], np.nan)
    return np.split(xy, np.cumsum([len(cloud.xy) for cloud in levels])[:-1])


def _factor_map(
    res: Any, ask: Request, habillage: Any, select: Any, selectMod: Any, *outline: Any
) -> Scene:
    table, factors = res.call.X, parts.factor_names(res.var, res.quali_sup)
    rows = parts.individuals(res, ask)
    levels = parts.clouds_of(ask, "category", {"var": res.var, "quali.sup": res.quali_sup})
    if (word := keyword(habillage, table)) in MEASURES:
        dresses = ask.by_measure([*rows, *levels], word)
    else:
        dresses = parts.map_dresses(ask, rows, levels, habillage, table, factors)
    chosen = [*selected(select, rows), *selected(selectMod, levels, "selectMod")]
    lines = group_outlines(res, ask.plane, rows[0], dresses[0], *outline)
    clouds = [*rows, *levels]
    if lines and dresses[0].groups is not None:
        # A category lies further out than its individuals' mean, often outside their ellipse.
        for at, xy in enumerate(
            _group_centres(res, levels, rows[0], dresses[0], factors), len(rows)
        ):
            if np.isfinite(xy).any():
                clouds.append(replace(clouds[at], kind="centre", xy=xy))
                clouds[at] = replace(clouds[at], xy=np.where(np.isnan(xy), clouds[at].xy, np.nan))
                dresses.append(dresses[at])
                chosen.append(chosen[at])
    return with_key(ask.scene("MCA factor map", clouds, dresses, chosen, lines=lines))


def _variables(res: Any, ask: Request, habillage: Any, select: Any) -> Scene:
    links = {"var": res.var.eta2}
    if res.quali_sup is not None:
        links["quali.sup"] = res.quali_sup.eta2
    if res.quanti_sup is not None:
        links["quanti.sup"] = res.quanti_sup.coord**2
    pool = ask.plane.points("var", "point", pd.concat(links.values()))
    members: dict[str, tuple[Kind, Any]] = {
        name: ("point" if name == "quanti.sup" else "category", one.index)
        for name, one in links.items()
    }
    scene = parts.links_scene(ask, "Variables representation", [pool], members, habillage, select)
    return with_key(scene, _VARIABLES)


def mca_scene(
    res: Any,
    axes: Any = (1, 2),
    choix: str = "ind",
    *,
    habillage: Any = "none",
    select: Any = None,
    selectMod: Any = None,
    ellipse: Any = None,
    ellipse_level: float = 0.95,
    **style: Any,
) -> Scene:
    """What `plot_mca` draws, as data. `style` is its other options that aren't `render`'s."""
    choix = check_option("choix", choix, _PICTURES)
    dressed = choix == "ind" and keyword(habillage, res.call.X, "quali") not in ("none", "quali")
    quiet = dict.fromkeys(["var", "quali.sup"] if dressed else [], colours.INK)
    ask = Request.of(res, axes, _COLOURS | quiet, **style)
    if choix == "ind":
        scene = _factor_map(res, ask, habillage, select, selectMod, ellipse, ellipse_level)
    elif choix == "var":
        scene = _variables(res, ask, habillage, select)
    else:
        title = "Supplementary quantitative variables"
        scene = parts.circle_scene(ask, title, {"quanti.sup": res.quanti_sup}, habillage, select)
    return with_selection(scene, select, selectMod)


@takes(
    mca_scene,
    "axes choix xlim ylim invisible col_ind col_var col_quali_sup col_ind_sup col_quanti_sup "
    "label title habillage palette autoLab select selectMod unselect shadowtext legend cex ax "
    "ellipse ellipse_level interactive",
)
def plot_mca(res: Any, *arguments: Any, **options: Unpack[Options]) -> Any:
    """Draw an MCA, with the options of R's `plot.MCA`, and return the matplotlib Axes.

    choix: 'ind' (individuals and categories), 'var' (each variable's link with the axes),
        'quanti.sup' or 'scree'.
    habillage: 'quali' for a colour per variable, a column to colour the individuals, 'cos2' or
        'contrib'.
    select, selectMod: choose individuals (or variables) and categories, by 'cos2 0.6', 'cos2 5',
        'contrib 5', 'coord 5', 'dist 8', names or positions. selectMod also takes 'v.test 2'.
    label, invisible: among 'ind', 'var', 'ind.sup', 'quali.sup', 'quanti.sup', 'all' and 'none'.
    ellipse, ellipse_level: 'convex', 'confidence' or 'norm' around the habillage groups, whose
        categories are then drawn at the means of their individuals.
    interactive: return a plotly Figure, with hover and zoom.

    >>> from pyfactominer import MCA, load_dataset
    >>> res = MCA(load_dataset("tea").iloc[:, :18])
    >>> res.plot(invisible="ind", selectMod="contrib 10").get_xlabel()
    'Dim 1 (9.88%)'
    """
    return draw(mca_scene, _PICTURES, by_name(plot_mca, (res, *arguments), options))
