"""The pictures of a PCA, and of any other analysis of a numeric table, such as a GFA."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pyfactominer.plots import colours, parts
from pyfactominer.plots.clouds import selected
from pyfactominer.plots.habillage import keyword
from pyfactominer.plots.outlines import group_outlines
from pyfactominer.plots.request import Request, draw, with_selection
from pyfactominer.plots.scene import Scene
from pyfactominer.tables.messages import fraction, one_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyfactominer.methods.pca_result import PCAResult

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
    extra, levels = getattr(res, "ind_sup", None), getattr(res, "quali_sup", None)
    table, factors = res.call.X, parts.factor_names(levels)
    rows = parts.row_clouds(ask, {"ind": res.ind, "ind.sup": extra}, extra and res.call.ind_sup)
    centres = parts.clouds_of(ask, "centre", {"quali": levels})
    dresses = parts.row_dresses(ask, rows, habillage, table, factors)
    dresses += parts.category_dresses(ask, centres, dresses[0], table, factors)
    lines = group_outlines(res, ask.plane, rows[0], dresses[0], ellipse, level)
    chosen = [*selected(select, rows), *selected(None, centres)]
    layers = ask.layers([*rows, *centres], dresses, chosen)
    return replace(ask.scene(f"{res.acronym} graph of individuals", layers, dresses), lines=lines)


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
    choix, least_cos2 = one_of("choix", choix, _PICTURES), fraction("lim_cos2_var", lim_cos2_var)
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


def plot_pca(
    res: "PCAResult",
    axes: Any = (1, 2),
    choix: str = "ind",
    ellipse: Any = None,
    xlim: Any = None,
    ylim: Any = None,
    habillage: Any = "none",
    col_hab: Any = None,
    col_ind: Any = None,
    col_ind_sup: Any = None,
    col_quali: Any = None,
    col_quanti_sup: Any = None,
    col_var: Any = None,
    label: Any = "all",
    invisible: Any = "none",
    lim_cos2_var: float = 0.0,
    title: str | None = None,
    palette: Any = None,
    autoLab: str | bool = "auto",
    select: Any = None,
    unselect: Any = 0.7,
    shadowtext: bool = False,
    legend: Any = None,
    cex: float = 1.0,
    ax: "Axes | None" = None,
    ellipse_level: float = 0.95,
    interactive: bool = False,
) -> Any:
    """Draw a PCA, with the options of R's `plot.PCA`, and return the matplotlib Axes.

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
    return draw(pca_scene, _PICTURES, locals())


def biplot(res: Any, axes: Any = (1, 2), **options: Any) -> Any:
    """Draw the individuals and the variables together. Takes the options of `plot`."""
    return plot_pca(res, axes, "biplot", **options)
