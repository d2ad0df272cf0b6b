"""The pictures of a factor analysis of mixed data."""

from dataclasses import replace
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import pandas as pd

from pyfactominer.plots import colours, parts
from pyfactominer.plots.clouds import selected
from pyfactominer.plots.habillage import MEASURES, keyword
from pyfactominer.plots.outlines import group_outlines
from pyfactominer.plots.request import Request, draw, with_key, with_selection
from pyfactominer.plots.scene import Kind, Scene
from pyfactominer.tables.messages import flag, fraction, one_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PICTURES = ("ind", "var", "quanti", "quali")
_CROWD = 200  # individuals, past which they are paler, so as not to drown the categories
_COLOURS = {
    "ind": colours.INK,
    "ind.sup": colours.BLUE,
    "quali": colours.RUST,
    "quali.sup": colours.GREEN,
    "quanti": colours.INK,
    "quanti.sup": colours.BLUE,
}
_ELEMENTS = {
    "ind": "Individuals",
    "ind.sup": "Sup. individuals",
    "quali": "Categories",
    "quali.sup": "Sup. categories",
}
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


def _factors(res: Any) -> list[Any]:
    members = _members(res)
    return [*members["quali"][1], *members["quali.sup"][1]]


def _individuals(res: Any, ask: Request, habillage: Any, select: Any, *outline: Any) -> Scene:
    table, factors = res.call.X, _factors(res)
    rows = parts.row_clouds(ask, {"ind": res.ind, "ind.sup": res.ind_sup}, res.call.ind_sup)
    levels = parts.clouds_of(ask, "category", {"quali": res.quali_var, "quali.sup": res.quali_sup})
    if levels and keyword(habillage, table, "quali") == "quali":
        dresses = [*map(ask.plain, rows), *parts.by_variable(ask, levels, table, factors)]
    else:
        dresses = parts.row_dresses(ask, rows, habillage, table, factors)
        dresses += parts.category_dresses(ask, levels, dresses[0], table, factors)
        if dresses[0].legend:  # bold, or they would be lost among rows of the same colour
            levels = [replace(cloud, kind="centre") for cloud in levels]
    chosen = [*selected(select, rows), *selected(None, levels)]
    layers = ask.layers([*rows, *levels], dresses, chosen)
    lines = group_outlines(res, ask.plane, rows[0], dresses[0], *outline)
    scene = with_key(ask.scene("Individual factor map", layers, dresses), _ELEMENTS)
    return replace(scene, lines=lines)


def _categories(res: Any, ask: Request, habillage: Any, select: Any) -> Scene:
    table, factors = res.call.X, _factors(res)
    levels = parts.clouds_of(ask, "category", {"quali": res.quali_var, "quali.sup": res.quali_sup})
    if not levels:
        raise ValueError("choix: the result has no categorical variable to draw.")
    if (word := keyword(habillage, table, "quali")) in MEASURES:
        dresses = ask.by_measure(levels, word)
    elif word == "quali":
        dresses = parts.by_variable(ask, levels, table, factors)
    else:
        rows = parts.row_clouds(ask, {"ind": res.ind, "ind.sup": res.ind_sup}, res.call.ind_sup)
        worn = parts.row_dresses(ask, rows, habillage, table, factors)[0]
        dresses = parts.category_dresses(ask, levels, worn, table, factors)
    layers = ask.layers(levels, dresses, selected(select, levels))
    scene = ask.scene("Graph of the categories", layers, dresses)
    return with_key(scene, _ELEMENTS) if word == "none" else scene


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
    choix, least_cos2 = one_of("choix", choix, _PICTURES), fraction("lim_cos2_var", lim_cos2_var)
    lab_ind, lab_var = flag("lab_ind", lab_ind), flag("lab_var", lab_var)
    label = [kind for kind in _COLOURS if (lab_ind if kind.startswith("ind") else lab_var)]
    dressed = choix in ("ind", "quali") and keyword(habillage, res.call.X) != "none"
    quiet = dict.fromkeys(["quali", "quali.sup"] if dressed else [], colours.INK)
    if len(res.ind.coord) > _CROWD:
        quiet["ind"] = colours.SLATE
    ask = Request.of(res, axes, _COLOURS | quiet, label=label, **style)
    if choix == "quanti":
        title = "Graph of the quantitative variables"
        blocks = {"quanti": res.quanti_var, "quanti.sup": res.quanti_sup}
        scene = parts.circle_scene(ask, title, blocks, habillage, select, least_cos2)
    elif choix == "ind":
        scene = _individuals(res, ask, habillage, select, ellipse, ellipse_level)
    else:
        recipe = {"quali": _categories, "var": _variables}[choix]
        scene = recipe(res, ask, habillage, select)
    return replace(with_selection(scene, select), coloured_labels=flag("col_lab", col_lab))


def plot_famd(
    res: Any,
    choix: str = "ind",
    axes: Any = (1, 2),
    lab_var: bool = True,
    lab_ind: bool = True,
    habillage: Any = "none",
    col_lab: bool = True,
    col_hab: Any = None,
    invisible: Any = None,
    lim_cos2_var: float = 0.0,
    xlim: Any = None,
    ylim: Any = None,
    title: str | None = None,
    palette: Any = None,
    autoLab: str | bool = "auto",
    select: Any = None,
    unselect: Any = 0.7,
    shadowtext: bool = False,
    legend: Any = None,
    cex: float = 1.0,
    ax: "Axes | None" = None,
    ellipse: Any = None,
    ellipse_level: float = 0.95,
    interactive: bool = False,
) -> Any:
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
    return draw(famd_scene, _PICTURES, locals())
