"""The names of options: binding them, and answering one that we don't have."""

import functools
import inspect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, TypeVar, cast

from pyfactominer.tables.messages import suggest_name

Function = TypeVar("Function", bound=Callable[..., Any])

# For arguments of R and of factoextra, the options that do their job where a function has one.
_RENAMED = {
    "data new_data x X": "newdata",
    "main": "title",
    "title": "main",
    "choice element": "choix",
    "choix": "choice",
    "col color colour barfill": "col fill col_ind palette",
    "fill_ind": "col_ind",
    "fill_var": "col_var",
    "gradient_cols": "palette",
    "level_conf": "level ellipse_level",
    "ellipse_level": "level",
    "num": "level",
}
# For others, what to do instead.
_INSTEAD = {
    "graph_type": "Leave it out: matplotlib draws the picture, or plotly with interactive=True.",
    "new_plot": "Leave it out: each call opens a new figure, unless it is given Axes as ax.",
    "repel": "Leave it out: labels are kept apart, unless autoLab='no'.",
    "pointsize labelsize magnify cex_lab cex_axis cex_main": (
        "Use cex, which scales the marks and the text together."
    ),
    "addEllipses ellipse_type": (
        "Use ellipse='norm', 'confidence' or 'convex', with the groups as habillage."
    ),
    "select_ind select_var select_row select_col": (
        "Use select='cos2 0.6', 'contrib 5' or names. A CA has selectRow and selectCol, and an "
        "MCA's categories selectMod."
    ),
    "geom geom_ind geom_var geom_row geom_col": (
        "On a map, label='none' leaves out the names, and invisible a kind of element."
    ),
    "alpha alpha_ind alpha_var alpha_row alpha_col": (
        "Show a measure with habillage='cos2' or 'contrib', or fade elements with select."
    ),
    "mean_point": "The groups' means are the categories of the map: invisible hides them.",
    "addlabels": "Leave it out: the bars bear their percentages.",
    "parallel": "choose_ncp(res).plot() draws where parallel analysis stops.",
    "xlab ylab": "Set it on the Axes that is returned: ax.set(xlabel=..., ylabel=...).",
    "ggoptions ggtheme font_family pch pch_means pointshape shape_ind shape_var shape_row "
    "shape_col lwd lty bty arrowsize circlesize col_circle axes_linetype ellipse_alpha barcolor "
    "linecolor hjust xtickslab_rt": (
        "Leave it out, and style the matplotlib Axes that is returned."
    ),
    "keepnames namescat": "Rename the levels in the table, before the analysis.",
    "na_action": "Leave it out: a formula drops the rows with gaps, as does X.dropna().",
}


def _mend(name: str, known: Collection[str]) -> str:
    spelt = name.replace(".", "_")
    for theirs, ours in _RENAMED.items():
        if spelt in theirs.split() and (found := [one for one in ours.split() if one in known]):
            return f"Use {found[0]}."
    advice = (words for theirs, words in _INSTEAD.items() if spelt in theirs.split())
    return next(advice, None) or suggest_name(name, known)


def require_known(names: Iterable[str], known: Collection[str]) -> None:
    """Refuse the name of an option that isn't `known`, and say what to write instead."""
    for name in names:
        if name not in known:
            raise TypeError(f"There is no option {name!r}. {_mend(name, known)}")


def checks_names(function: Function) -> Function:
    """Have `require_known` answer an unknown keyword, unless `function` takes any."""
    known = inspect.signature(function).parameters
    if any(one.kind is one.VAR_KEYWORD for one in known.values()):
        return function

    @functools.wraps(function)
    def checked(*arguments: Any, **options: Any) -> Any:
        require_known(options, [name for name in known if name != "self"])
        return function(*arguments, **options)

    return cast(Function, checked)


def by_name(
    function: Callable[..., Any], arguments: Sequence[Any], options: Mapping[str, Any]
) -> dict[str, Any]:
    """The value of each parameter of `function` in this call, given or by default.

    >>> by_name(lambda x, axes=(1, 2), title=None: None, [3], {"title": "Map"})
    {'x': 3, 'axes': (1, 2), 'title': 'Map'}
    """
    signature = inspect.signature(function)
    require_known(options, signature.parameters)
    bound = signature.bind(*arguments, **options)
    bound.apply_defaults()
    return bound.arguments
