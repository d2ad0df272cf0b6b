"""The pictures of a PCA, and of any other analysis of a numeric table, such as a GFA."""

from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from pyfactominer.plots.ellipses import group_outlines
from pyfactominer.plots.engine import colours, parts
from pyfactominer.plots.engine.request import Request, keyword, selected, with_selection
from pyfactominer.plots.engine.scene import Scene
from pyfactominer.plots.options import Options, draw, takes
from pyfactominer.tables.messages import by_name, check_fraction, check_option

_PICTURES = ("ind", "var", "varcor", "biplot")
_COLOURS = {
    "ind": colours.INK,
    "ind.sup": colours.BLUE,
    "quali": colours.PLUM,
    "var": colours.INK,
    "quanti.sup": colours.BLUE,
}


def _individuals(
    res: Any, ask: Request, habillage: Any, select: Any, ellipse: Any, level: Any
) -> Scene:
    levels, rows = getattr(res, "quali_sup", None), parts.individuals(res, ask)
    centres, factors = parts.clouds_of(ask, "centre", {"quali": levels}), parts.factor_names(levels)
    dresses = parts.map_dresses(ask, rows, centres, habillage, res.call.X, factors)
    lines = group_outlines(res, ask.plane, rows[0], dresses[0], ellipse, level)
    chosen = [*selected(select, rows), *selected(None, centres)]
    title = f"{res.acronym} graph of individuals"
    return ask.scene(title, [*rows, *centres], dresses, chosen, lines=lines)


def _overlaid(res: Any, ask: Request, individuals: Scene, variables: Scene) -> Scene:
    """Both maps in one, with the arrows stretched to the size of the cloud."""
    reach = np.quantile(np.hypot(*ask.plane.part(res.ind.coord).T), 0.99)
    longest = max((np.hypot(*one.xy.T).max(initial=0) for one in variables.layers), default=0)
    stretch = float(f"{0.85 * reach / longest:.2g}") if longest else 1
    arrows = (replace(one, xy=one.xy * stretch, stretch=stretch) for one in variables.layers)
    title = f"{res.acronym} biplot (arrows × {stretch:g})"
    return replace(individuals, layers=(*individuals.layers, *arrows), title=title)


def pca_scene(
    res: Any,
    axes: Any = (1, 2),
    choix: str = "ind",
    *,
    ellipse: Any = None,
    ellipse_level: float = 0.95,
    habillage: Any = "none",
    lim_cos2_var: float = 0.0,
    select: Any = None,
    **style: Any,
) -> Scene:
    """What `plot_pca` draws, as data. `style` is its other options that aren't `render`'s."""
    choix = check_option("choix", choix, _PICTURES)
    least_cos2 = check_fraction("lim_cos2_var", lim_cos2_var)
    bright = choix == "biplot" and keyword(habillage, res.call.X) == "none"
    ask = Request.of(res, axes, _COLOURS | ({"var": colours.RUST} if bright else {}), **style)
    title = f"{res.acronym} graph of variables"
    blocks = {"var": res.var, "quanti.sup": getattr(res, "quanti_sup", None)}
    if choix == "varcor" and not hasattr(res.var, "cor"):
        raise ValueError(
            f"choix='varcor' draws correlations, and a {res.acronym} has none. Use choix='var'."
        )
    if choix in ("var", "varcor"):
        field = "coord" if choix == "var" else "cor"
        scene = parts.circle_scene(ask, title, blocks, habillage, select, least_cos2, field)
        if choix == "var" and not getattr(res.call, "scale_unit", False):
            scene = replace(scene, lines=())
    else:
        scene = _individuals(res, ask, habillage, select, ellipse, ellipse_level)
    if choix == "biplot":
        arrows = parts.circle_scene(ask, title, blocks, least_cos2=least_cos2)
        scene = _overlaid(res, ask, scene, arrows)
    return with_selection(scene, select)


@takes(
    pca_scene,
    "axes choix ellipse xlim ylim habillage col_hab col_ind col_ind_sup col_quali col_quanti_sup "
    "col_var label invisible lim_cos2_var title palette autoLab select unselect shadowtext legend "
    "cex ax ellipse_level interactive",
)
def plot_pca(res: Any, *arguments: Any, **options: Unpack[Options]) -> Any:
    """Draw the result, with the options of R's `plot.PCA`, and return the matplotlib Axes.

    choix: 'ind', 'var', 'varcor' (correlations, when unscaled), 'biplot' or 'scree'.
    habillage: what colours the points: a column, a (category, number) pair of columns, 'cos2',
        'contrib', 'ind', or a Series with a value for each row, such as clusters.
        R's `habillage = 13` is `R[13]`.
    ellipse: around the habillage groups, 'convex' hulls, 'confidence' (or True) ellipses of the
        means or 'norm' ellipses of the individuals, at `ellipse_level`. Or a `coord_ellipse`.
    select: 'cos2 0.6', 'cos2 5', 'contrib 5', 'coord 5', 'dist 8', names or positions.
    unselect: how transparent the other elements are, from 0 to 1, or their colour.
    label, invisible: among 'ind', 'ind.sup', 'quali', 'var', 'quanti.sup', 'all' and 'none'.
    interactive: return a plotly Figure, with hover and zoom.

    >>> from pyfactominer import PCA, load_dataset
    >>> res = PCA(load_dataset("iris"), quali_sup="Species")
    >>> res.plot(habillage="Species", select="contrib 5").get_xlabel()
    'Dim 1 (72.96%)'
    """
    return draw(pca_scene, _PICTURES, by_name(plot_pca, (res, *arguments), options))


def biplot(res: Any, axes: Any = (1, 2), **options: Any) -> Any:
    """Draw the individuals and the variables together. Takes the options of `plot`."""
    if not hasattr(res, "acronym"):
        raise TypeError(f"biplot needs the result of PCA or GFA, not a {type(res).__name__}.")
    return res.plot(axes, "biplot", **options)
