"""The pictures of a factor analysis of mixed data."""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any, Unpack

import pandas as pd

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
from pyfactominer.tables.messages import by_name, check_flag, check_fraction, check_option

_PICTURES = ("ind", "var", "quanti", "quali")
_VARIABLES = {
    "quanti": "Numeric",
    "quali": "Categorical",
    "quanti.sup": "Sup. numeric",
    "quali.sup": "Sup. categorical",
}


def _members(res: Any) -> dict[str, tuple[Kind, Any]]:
    """The mark and the variables of each kind."""
    numeric = pd.Index([]) if res.quanti_var is None else res.quanti_var.coord.index
    extra = pd.Index([]) if res.quanti_sup is None else res.quanti_sup.coord.index
    return {
        "quanti": ("point", numeric),
        "quali": ("category", res.var.coord.index.difference(numeric, sort=False)),
        "quanti.sup": ("point", extra),
        "quali.sup": ("category", parts.factor_names(res.quali_sup)),
    }


def _rows_and_levels(
    res: Any, ask: Request, habillage: Any
) -> tuple[list[MapPoints], list[MapPoints], list[Dress]]:
    """The clouds of the individuals, those of the categories, and the colours of all."""
    members, rows = _members(res), parts.individuals(res, ask)
    factors = [*members["quali"][1], *members["quali.sup"][1]]
    levels = parts.clouds_of(ask, "category", {"quali": res.quali_var, "quali.sup": res.quali_sup})
    return rows, levels, parts.map_dresses(ask, rows, levels, habillage, res.call.X, factors)


def _individuals(res: Any, ask: Request, habillage: Any, select: Any, *outline: Any) -> Scene:
    rows, levels, dresses = _rows_and_levels(res, ask, habillage)
    clouds = [*rows, *parts.among_rows(levels, dresses[0])]
    chosen = [*selected(select, rows), *selected(None, levels)]
    lines = group_outlines(res, ask.plane, rows[0], dresses[0], *outline)
    return with_key(ask.scene("Individual factor map", clouds, dresses, chosen, lines=lines))


def _categories(res: Any, ask: Request, habillage: Any, select: Any) -> Scene:
    if res.quali_var is None and res.quali_sup is None:
        raise ValueError("choix: the result has no categorical variable to draw.")
    rows, levels, dresses = _rows_and_levels(res, ask, habillage)
    word = keyword(habillage, res.call.X)
    dresses = ask.by_measure(levels, word) if word in MEASURES else dresses[len(rows) :]
    scene = ask.scene("Graph of the categories", levels, dresses, selected(select, levels))
    return with_key(scene) if word == "none" else scene


def _variables(res: Any, ask: Request, habillage: Any, select: Any) -> Scene:
    var = res.var
    extra = (
        None if var.coord_sup is None else SimpleNamespace(coord=var.coord_sup, cos2=var.cos2_sup)
    )
    pools = parts.clouds_of(ask, "arrow", {"var": var, "var.sup": extra})
    scene = parts.links_scene(
        ask, "Graph of the variables", pools, _members(res), habillage, select
    )
    return with_key(scene, _VARIABLES)


def famd_scene(
    res: Any,
    choix: str = "ind",
    axes: Any = (1, 2),
    *,
    lab_var: bool = True,
    lab_ind: bool = True,
    habillage: Any = "none",
    col_lab: bool = True,
    lim_cos2_var: float = 0.0,
    select: Any = None,
    ellipse: Any = None,
    ellipse_level: float = 0.95,
    **style: Any,
) -> Scene:
    """What `plot_famd` draws, as data. `style` is its other options that aren't `render`'s."""
    choix = check_option("choix", choix, _PICTURES)
    least_cos2 = check_fraction("lim_cos2_var", lim_cos2_var)
    lab_ind, lab_var = check_flag("lab_ind", lab_ind), check_flag("lab_var", lab_var)
    defaults = parts.mixed_colours(res)
    label = [kind for kind in defaults if (lab_ind if kind.startswith("ind") else lab_var)]
    dressed = choix in ("ind", "quali") and keyword(habillage, res.call.X) != "none"
    quiet = dict.fromkeys(["quali", "quali.sup"] if dressed else [], colours.INK)
    ask = Request.of(res, axes, defaults | quiet, label=label, **style)
    if choix == "quanti":
        title = "Graph of the quantitative variables"
        blocks = {"quanti": res.quanti_var, "quanti.sup": res.quanti_sup}
        scene = parts.circle_scene(ask, title, blocks, habillage, select, least_cos2)
    elif choix == "ind":
        scene = _individuals(res, ask, habillage, select, ellipse, ellipse_level)
    else:
        recipe = {"quali": _categories, "var": _variables}[choix]
        scene = recipe(res, ask, habillage, select)
    return replace(with_selection(scene, select), coloured_labels=check_flag("col_lab", col_lab))


@takes(
    famd_scene,
    "choix axes lab_var lab_ind habillage col_lab col_hab invisible lim_cos2_var xlim ylim title "
    "palette autoLab select unselect shadowtext legend cex ax ellipse ellipse_level interactive",
    invisible=None,
)
def plot_famd(res: Any, *arguments: Any, **options: Unpack[Options]) -> Any:
    """Draw a FAMD, with the options of R's `plot.FAMD`, and return the matplotlib Axes.

    choix: 'ind' (individuals and categories), 'var' (each variable's link with the axes),
        'quanti' (the correlation circle), 'quali' (the categories) or 'scree'.
    lab_var, lab_ind: whether variables and categories, and individuals, get labels.
    habillage: a column, 'ind', 'cos2', 'contrib', or 'quali' for a colour per variable.
    col_lab: whether labels take the colour of their points.
    select: 'cos2 0.6', 'cos2 5', 'contrib 5', 'coord 5', 'dist 8', names or positions.
    invisible: among 'ind', 'ind.sup', 'quali', 'quali.sup', 'quanti' and 'quanti.sup'.
    ellipse, ellipse_level: 'convex', 'confidence' or 'norm' around the habillage groups.
    interactive: return a plotly Figure, with hover and zoom.

    >>> from pyfactominer import FAMD, load_dataset
    >>> FAMD(load_dataset("iris")).plot("quanti").get_title()
    'Graph of the quantitative variables'
    """
    return draw(famd_scene, _PICTURES, by_name(plot_famd, (res, *arguments), options))
