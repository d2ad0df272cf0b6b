"""The options of the `plot` methods, and their way to a scene and to the renderer.

Each option has its type in `Options`, and its default in the function that reads it. A method
only says which it takes, in R's order.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from pyfactominer.plots.engine.request import Request
from pyfactominer.plots.engine.scene import Scene
from pyfactominer.plots.engine.view import Look, View
from pyfactominer.plots.scree import screeplot
from pyfactominer.tables.messages import check_option

Plot = TypeVar("Plot", bound=Callable[..., Any])
_OF_SCREE = ("title", "xlim", "ylim", "cex", "ax", "interactive")


class Drawing(Look, total=False):
    """The options of the renderer."""

    ax: Any
    interactive: bool


class Options(Drawing, total=False):
    """Every option that some `plot` method takes."""

    # Which picture
    axes: Any
    choix: str
    level: int | None
    ncp: int
    # Which elements
    invisible: Any
    lim_cos2_var: float
    select: Any
    selectRow: Any
    selectCol: Any
    selectMod: Any
    unselect: Any
    # Their labels
    label: Any
    lab_ind: bool
    lab_ind_moy: bool
    lab_var: bool
    lab_col: bool
    lab_grpe: bool
    lab_par: bool
    col_lab: bool
    # Their colours
    habillage: Any
    palette: Any
    col_hab: Any
    col_ind: Any
    col_ind_sup: Any
    col_row: Any
    col_row_sup: Any
    col_col: Any
    col_col_sup: Any
    col_var: Any
    col_freq: Any
    col_quali: Any
    col_quali_sup: Any
    col_quanti: Any
    col_quanti_sup: Any
    # What is drawn around them
    partial: Any
    chrono: bool
    ellipse: Any
    ellipse_level: float
    ellipse_par: Any
    conf_ellip: bool
    contr_ellipse: float


def takes(recipe: Callable[..., Scene], names: str, **own: Any) -> Callable[[Plot], Plot]:
    """Give `plot(res, *arguments, **options)` the signature that `help` shows and `by_name` binds.

    names: the options in order. Those after a * go by keyword only.
    own: defaults in place of those of `recipe`, `Request.of` and `View.of`, or else of None.
    """
    defaults: dict[str, Any] = {"interactive": False}
    for reader in (View.of, Request.of, recipe):
        defaults |= {
            name: one.default for name, one in inspect.signature(reader).parameters.items()
        }
    defaults |= own
    kinds = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    types = Options.__annotations__
    options = [
        inspect.Parameter(name, kind, default=defaults.get(name), annotation=types[name])
        for kind, part in zip(kinds, names.split("*"), strict=False)
        for name in part.split()
    ]

    def decorate(plot: Plot) -> Plot:
        short = inspect.signature(plot)
        vars(plot)["__signature__"] = short.replace(parameters=[short.parameters["res"], *options])
        return plot

    return decorate


def apart(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options that make the scene, and those that are the renderer's."""
    look = {name: value for name, value in options.items() if name in Drawing.__annotations__}
    return {name: value for name, value in options.items() if name not in look}, look


def draw(recipe: Callable[..., Scene], pictures: Sequence[str], given: Mapping[str, Any]) -> Any:
    """Run a `plot` method: what it was `given` goes to `recipe`, less what is the renderer's."""
    from pyfactominer.plots.render import render

    options, look = apart(given)
    if isinstance(axes := options["axes"], str):
        raise TypeError(f"axes takes two numbers. To choose the picture, write choix={axes!r}.")
    if check_option("choix", options["choix"], [*pictures, "scree"]) == "scree":
        return screeplot(options["res"], **{name: look[name] for name in _OF_SCREE})
    return render(recipe(**options), **look)
