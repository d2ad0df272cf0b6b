"""The pictures of a multiple factor analysis."""

from dataclasses import replace
from typing import Any, Unpack

import pandas as pd

from pyfactominer.plots import colours, mfa_groups, parts
from pyfactominer.plots.habillage import keyword
from pyfactominer.plots.mfa_rows import rows_scene
from pyfactominer.plots.options import Options, draw, takes
from pyfactominer.plots.request import Request, with_selection
from pyfactominer.plots.scene import Scene
from pyfactominer.tables.messages import (
    by_name,
    check_flag,
    check_fraction,
    check_integer,
    check_option,
)

_PICTURES = ("ind", "var", "group", "axes", "freq")
_COLOURS = {
    "col": colours.RUST,
    "col.sup": colours.GREEN,
    "group": colours.INK,
    "group.sup": colours.BLUE,
    "axes": colours.INK,
    "axes.sup": colours.BLUE,
    "row": colours.INK,  # R's other name for the individuals
    "row.sup": colours.BLUE,
}


def mfa_scene(
    res: Any,
    axes: Any = (1, 2),
    choix: str = "ind",
    *,
    ellipse: Any = None,
    ellipse_par: Any = None,
    ellipse_level: float = 0.95,
    lab_grpe: bool = True,
    lab_var: bool = True,
    lab_ind: bool = True,
    lab_par: bool = False,
    lab_col: bool = True,
    ncp: int = 2,
    habillage: Any = "group",
    partial: Any = None,
    lim_cos2_var: float = 0.0,
    chrono: bool = False,
    select: Any = None,
    **style: Any,
) -> Scene:
    """What `plot_mfa` draws, as data. `style` is its other options that aren't `render`'s."""
    choix, least_cos2 = (
        check_option("choix", choix, _PICTURES),
        check_fraction("lim_cos2_var", lim_cos2_var),
    )
    word = "group" if mfa_groups.by_groups(habillage) else keyword(habillage, res.call.X)
    busy = word not in ("none", "group") or (
        word == "group" and (partial is not None or choix == "freq")
    )
    quiet = ["ind.sup", "quali", "quali.sup", "col", "col.sup"] if busy else []
    lab_ind, lab_var = check_flag("lab_ind", lab_ind), check_flag("lab_var", lab_var)
    named = dict(ind=lab_ind, quali=lab_var, quanti=lab_var, axes=lab_var)
    named |= dict(col=check_flag("lab_col", lab_col), group=check_flag("lab_grpe", lab_grpe))
    label = [kind + suffix for kind in named if named[kind] for suffix in ("", ".sup")]
    defaults = parts.mixed_colours(res) | _COLOURS | dict.fromkeys(quiet, colours.INK)
    ask, group = Request.of(res, axes, defaults, **{"label": label} | style), res.group
    ask = replace(ask, hidden={kind.replace("row", "ind") for kind in ask.hidden})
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
        ncp = check_integer("ncp", ncp)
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
            lab_par=check_flag("lab_par", lab_par),
            chrono=check_flag("chrono", chrono),
            ellipse=ellipse,
            ellipse_level=ellipse_level,
            ellipse_par=ellipse_par,
        )
    return with_selection(scene, select)


@takes(
    mfa_scene,
    "axes choix ellipse ellipse_par lab_grpe lab_var lab_ind lab_par lab_col ncp habillage "
    "col_hab invisible partial lim_cos2_var chrono xlim ylim title palette autoLab select "
    "unselect shadowtext legend cex ax ellipse_level interactive",
)
def plot_mfa(res: Any, *arguments: Any, **options: Unpack[Options]) -> Any:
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
    return draw(mfa_scene, _PICTURES, by_name(plot_mfa, (res, *arguments), options))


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
