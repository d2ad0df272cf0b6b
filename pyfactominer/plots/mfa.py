"""The pictures of a multiple factor analysis."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from pyfactominer.plots import colours, mfa_groups
from pyfactominer.plots.habillage import keyword
from pyfactominer.plots.mfa_rows import rows_scene
from pyfactominer.plots.request import Request, draw, with_selection
from pyfactominer.plots.scene import Scene
from pyfactominer.tables.messages import flag, fraction, one_of, whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PICTURES = ("ind", "var", "group", "axes", "freq")
_CROWD = 200  # individuals, past which they are paler, so as not to drown the categories
_COLOURS = {
    "ind": colours.INK,
    "ind.sup": colours.BLUE,
    "quali": colours.RUST,
    "quali.sup": colours.GREEN,
    "quanti": colours.INK,
    "quanti.sup": colours.BLUE,
    "col": colours.RUST,
    "col.sup": colours.GREEN,
    "group": colours.INK,
    "group.sup": colours.BLUE,
    "axes": colours.INK,
    "axes.sup": colours.BLUE,
    "row": colours.INK,  # R's other name for the individuals
    "row.sup": colours.BLUE,
}
_LABELS = {
    "lab_ind": ("ind",),
    "lab_var": ("quali", "quanti", "axes"),
    "lab_col": ("col",),
    "lab_grpe": ("group",),
}


def _request(res: Any, axes: Any, quiet: list[str], style: dict[str, Any]) -> Request:
    """The options. The `quiet` kinds are in ink, since colours stand for something else."""
    named = [
        k for name, kinds in _LABELS.items() if flag(name, style.pop(name, True)) for k in kinds
    ]
    defaults = _COLOURS | dict.fromkeys(quiet, colours.INK)
    if len(res.ind.coord) > _CROWD:
        defaults["ind"] = colours.SLATE
    label = [kind + suffix for kind in named for suffix in ("", ".sup")]
    ask = Request.of(res, axes, defaults, **{"label": label} | style)
    return replace(ask, hidden={kind.replace("row", "ind") for kind in ask.hidden})


def mfa_scene(
    res: Any,
    axes: Any = (1, 2),
    choix: str = "ind",
    *,
    ellipse: Any = None,
    ellipse_par: Any = None,
    ellipse_level: float = 0.95,
    lab_par: bool = False,
    ncp: int = 2,
    habillage: Any = "group",
    partial: Any = None,
    lim_cos2_var: float = 0.0,
    chrono: bool = False,
    select: Any = None,
    **style: Any,
) -> Scene:
    """What `plot_mfa` draws, as data. `style` is its other options that aren't `render`'s."""
    choix, least_cos2 = one_of("choix", choix, _PICTURES), fraction("lim_cos2_var", lim_cos2_var)
    word = "group" if mfa_groups.by_groups(habillage) else keyword(habillage, res.call.X)
    busy = word not in ("none", "group") or (
        word == "group" and (partial is not None or choix == "freq")
    )
    quiet = ["ind.sup", "quali", "quali.sup", "col", "col.sup"] if busy else []
    ask, group = _request(res, axes, quiet, style), res.group
    aside = [] if group.coord_sup is None else group.coord_sup.index
    groups = mfa_groups.group_colours(ask, [*group.coord.index, *aside])
    if choix == "var":
        blocks = {"quanti": res.quanti_var, "quanti.sup": res.quanti_var_sup}
        owners = res.call.group_of.to_dict()
        scene = mfa_groups.variables_scene(
            ask, blocks, owners, groups, habillage, select, least_cos2
        )
    elif choix == "group":
        scene = mfa_groups.groups_scene(res, ask, groups, habillage, select)
    elif choix == "axes":
        ncp = whole("ncp", ncp)
        scene = mfa_groups.axes_scene(res, ask, groups, habillage, select, least_cos2, ncp)
    else:
        scene = rows_scene(
            res,
            ask,
            groups,
            habillage,
            select,
            frequencies=choix == "freq",
            partial=partial,
            lab_par=flag("lab_par", lab_par),
            chrono=flag("chrono", chrono),
            ellipse=ellipse,
            ellipse_level=ellipse_level,
            ellipse_par=ellipse_par,
        )
    return with_selection(scene, select)


def plot_mfa(
    res: Any,
    axes: Any = (1, 2),
    choix: str = "ind",
    ellipse: Any = None,
    ellipse_par: Any = None,
    lab_grpe: bool = True,
    lab_var: bool = True,
    lab_ind: bool = True,
    lab_par: bool = False,
    lab_col: bool = True,
    ncp: int = 2,
    habillage: Any = "group",
    col_hab: Any = None,
    invisible: Any = "none",
    partial: Any = None,
    lim_cos2_var: float = 0.0,
    chrono: bool = False,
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
    ellipse_level: float = 0.95,
    interactive: bool = False,
) -> Any:
    """Draw an MFA, with the options of R's `plot.MFA`, and return the matplotlib Axes.

    choix: 'ind' (individuals and categories), 'var' (the correlation circle), 'group', 'axes'
        (the first `ncp` axes of each group alone), 'freq' (rows and columns of counts), 'scree'.
    partial: the individuals and categories whose partial points are drawn, or 'all'.
    chrono: join an element's partial points in the groups' order, and not to their mean.
    habillage: 'group', 'none', 'cos2', 'contrib', and for individuals 'ind', a column, or
        'quali' for a colour per categorical variable.
    lab_grpe, lab_var, lab_ind, lab_par, lab_col: whether groups, variables and categories,
        individuals, partial points and columns of counts get labels.
    ellipse: as for a PCA. ellipse_par: a `coord_ellipse` of groups named as partial points are.
    select: 'cos2 0.6', 'cos2 5', 'contrib 5', 'coord 5', 'dist 8', names or positions.
    invisible: among 'ind' (or 'row'), 'quali', 'quanti', 'col', 'group', 'axes', and each of
        them with '.sup'.
    interactive: return a plotly Figure, with hover and zoom.

    >>> from pyfactominer import MFA, load_dataset
    >>> res = MFA(load_dataset("iris"), [2, 2, 1], ["s", "s", "n"])
    >>> plot_mfa(res, invisible="ind", partial="all").get_title()
    'Individual factor map'
    """
    return draw(mfa_scene, _PICTURES, locals())


def plotMFApartial(
    x: Any,
    axes: Any = (1, 2),
    lab_ind: bool = True,
    lab_par: bool = False,
    habillage: Any = "group",
    chrono: bool = False,
    col_hab: Any = None,
    invisible: Any = None,
    draw_partial: Any = "all",
    **options: Any,
) -> Any:
    """Draw an MFA's individuals, with the partial points of those in `draw_partial`.

    R has the user click on them. `draw_partial` is the `partial` of `plot`, or R's table of one
    column of booleans by name. The other options are those of `plot`.

    >>> from pyfactominer import MFA, load_dataset
    >>> res = MFA(load_dataset("iris"), [2, 2, 1], ["s", "s", "n"])
    >>> len(plotMFApartial(res, draw_partial="setosa").get_legend().get_texts())
    3
    """
    if not hasattr(x, "partial_axes"):
        raise TypeError(f"plotMFApartial needs the result of MFA, not a {type(x).__name__}.")
    if isinstance(draw_partial, pd.DataFrame):
        draw_partial = draw_partial.index[draw_partial.iloc[:, 0].to_numpy(dtype=bool)]
    return plot_mfa(
        x,
        axes,
        lab_ind=lab_ind,
        lab_par=lab_par,
        habillage=habillage,
        chrono=chrono,
        col_hab=col_hab,
        invisible=invisible,
        partial=draw_partial,
        **options,
    )
