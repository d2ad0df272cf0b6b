"""The map on screen: what can be drawn of a result, and its pictures for the page and for files."""

import base64
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pyfactominer.app.analysis import Outcome
from pyfactominer.app.settings import count_of
from pyfactominer.app.steps import AppStep, Code, Variable, literal
from pyfactominer.methods.cluster.hcpc import HCPCResult
from pyfactominer.plots.ca import ca_scene
from pyfactominer.plots.ellipse_ca import ellipse_ca_scene
from pyfactominer.plots.ellipses import ellipse_scenes
from pyfactominer.plots.engine.request import MapPoints, Plane, by_group, layer
from pyfactominer.plots.engine.scene import Scene
from pyfactominer.plots.famd import famd_scene
from pyfactominer.plots.mca import mca_scene
from pyfactominer.plots.mfa import mfa_scene
from pyfactominer.plots.pca import pca_scene
from pyfactominer.tables.frame import numeric_mask
from pyfactominer.tables.levels import is_numeric
from pyfactominer.tables.messages import quoted
from pyfactominer.tables.selectors import Positions, as_r_positions

COLUMN = "column:"  # before a column's name, among the colourings
_MOST_OFFERED = 300  # columns to colour by
_KEYWORDS = ("none", "ind", "cos2", "contrib", "quali", "all", "quali.sup", "quali_sup", "group")


@dataclass(frozen=True)
class MapChoice:
    """What the user asks of the map. What a result doesn't offer is passed over."""

    picture: str = ""
    across: int = 1
    up: int = 2
    colour: str = ""
    cos2: float = 0.0
    ellipses: bool = False
    labels: bool = True

    @property
    def column(self) -> str | None:
        """The column that colours the rows, if one does."""
        return self.colour.removeprefix(COLUMN) if self.colour.startswith(COLUMN) else None

    def changed(self, name: str, value: Any) -> Self:
        """The view after one control was given a value. Choosing the other axis swaps them."""
        if name in ("across", "up"):
            axis, other = count_of(value, 1), "up" if name == "across" else "across"
            change: dict[str, Any] = {name: axis}
            if axis == getattr(self, other):
                change[other] = getattr(self, name)
            return replace(self, **change)
        read = {"picture": str, "colour": str, "cos2": _cos2, "ellipses": bool, "labels": bool}
        change = {name: read[name](value)}  # type: ignore[operator]
        return replace(self, **change)


def _cos2(text: Any) -> float:
    try:
        number = float(str(text).replace(",", ".") or 0)
    except ValueError:
        number = -1
    if not 0 <= number < 1:
        raise ValueError(f"Type a cos2 from 0 to under 1, such as 0.6, not {quoted(text)}.")
    return number


@dataclass(frozen=True)
class Picture:
    """One of a method's maps.

    filters: the options that take the rule on cos2.
    colours: the keywords that habillage takes. With `rows`, it also takes a column.
    needs: a block that the result must have.
    """

    title: str
    options: Mapping[str, Any] = field(default_factory=dict)
    filters: tuple[str, ...] = ("select",)
    colours: tuple[str, ...] = ("cos2", "contrib")
    rows: bool = False
    needs: str | None = None


_COLOURS = {"cos2": "cos2", "contrib": "Contribution", "quali": "Variable"}
_BY_VARIABLE = ("quali", "cos2", "contrib")
_INDIVIDUALS = Picture("Individuals", {"choix": "ind"}, rows=True)
_LINKS = Picture("Variables", {"choix": "var"}, (), ())
_MEASURES = Picture("Sup. numeric variables", {"choix": "quanti.sup"}, (), (), needs="quanti.sup")
_CLUSTERS = Picture("Clusters", {"choice": "map", "draw_tree": False}, (), ())
_PICTURES = {
    "PCA": {
        "ind": _INDIVIDUALS,
        "var": Picture("Variables", {"choix": "var"}),
        "biplot": Picture("Biplot", {"choix": "biplot"}, rows=True),
    },
    "CA": {
        "both": Picture("Rows and columns", {}, ("selectRow", "selectCol"), rows=True),
        "row": Picture("Rows", {"invisible": ["col", "col.sup"]}, ("selectRow",), rows=True),
        "col": Picture("Columns", {"invisible": ["row", "row.sup"]}, ("selectCol",)),
        "quanti.sup": _MEASURES,
    },
    "MCA": {
        "quali": Picture(
            "Categories", {"invisible": ["ind", "ind.sup"]}, ("selectMod",), _BY_VARIABLE
        ),
        "ind": Picture("Individuals", {"invisible": ["var", "quali.sup"]}, rows=True),
        "both": Picture("Both", {}, ("select", "selectMod"), _BY_VARIABLE, rows=True),
        "var": _LINKS,
        "quanti.sup": _MEASURES,
    },
    "FAMD": {
        "ind": _INDIVIDUALS,
        "quanti": Picture("Numeric variables", {"choix": "quanti"}, needs="quanti.var"),
        "quali": Picture("Categories", {"choix": "quali"}, needs="quali.var"),
        "var": _LINKS,
    },
    "MFA": {
        "ind": _INDIVIDUALS,
        "var": Picture("Numeric variables", {"choix": "var"}, needs="quanti.var"),
        "group": Picture("Groups", {"choix": "group"}, (), ()),
        "axes": Picture("Partial axes", {"choix": "axes"}, (), ()),
    },
    "lda": {"ind": Picture("Scores", {}, (), ())},
}


@dataclass(frozen=True, eq=False)
class Map:
    """A view that fits a result, what its controls offer, and the call that draws it."""

    view: MapChoice
    method: str
    pictures: dict[str, str]
    colours: dict[str, str]
    axes: int
    filters: bool
    ellipses: bool
    step: AppStep

    def code(self) -> Code:
        """The call, or for R its nearest where FactoMineR or MASS have no such picture."""
        code, view = self.step.drawing(), self.view
        axes = literal((view.across, view.up)).r if self.axes > 1 else "1"
        if self.method == "lda":
            scores, groups = f"predict(res)$x[, {axes}]", "model.frame(res)[[1]]"
            draw = "ldahist(scores, groups)" if self.axes == 1 else "plot(scores, col = groups)"
            return Code(code.python, f"scores <- {scores}\ngroups <- {groups}\n{draw}")
        if view.picture == "biplot":
            return Code(code.python, f"factoextra::fviz_pca_biplot(res,\n    axes = {axes})")
        rotated = hasattr(self.step.subject.value, "rotation")
        if rotated and view.picture == "var" and self.method != "PCA":
            return Code(code.python, "# R has no rotated correlation ratios")
        return code


def _column(outcome: Outcome, name: str) -> Positions | str:
    """A column, by position where its name would be read as a keyword."""
    return (
        as_r_positions([list(outcome.table.columns).index(name) + 1]) if name in _KEYWORDS else name
    )


def _colourings(outcome: Outcome, picture: Picture) -> dict[str, str]:
    table = outcome.table
    offered = {word: _COLOURS[word] for word in picture.colours if word not in table.columns}
    if picture.rows:
        numeric = numeric_mask(table)
        names = [*table.columns[~numeric], *table.columns[numeric]][:_MOST_OFFERED]
        offered |= {COLUMN + name: name for name in names}
    return offered


def _without_labels(method: str, picture: str) -> dict[str, Any]:
    if picture == "clusters":
        return {"ind_names": False}
    if method == "FAMD":
        return {"lab_ind": False, "lab_var": False}
    if method == "MFA":
        return {"lab_ind": False, "lab_var": False, "lab_grpe": False}
    return {"label": "none"}


def _drawing(
    outcome: Outcome, view: MapChoice, picture: Picture, clusters: HCPCResult | None
) -> AppStep:
    """The call that draws a view that fits the result."""
    method, res, in_r = outcome.settings.method, Variable("res", outcome.result), True
    options: dict[str, Any] = {"axes": (view.across, view.up), **picture.options}
    if (column := view.column) is not None:
        options["habillage"] = _column(outcome, column)
        in_r = method == "PCA" or not is_numeric(outcome.table[column].dtype)
    elif view.colour:
        options["habillage"], in_r = view.colour, method not in ("FAMD", "MFA")
    if view.cos2:
        options |= dict.fromkeys(picture.filters, f"cos2 {view.cos2:.6f}".rstrip("0"))
    if not view.labels:
        options |= _without_labels(method, view.picture)
    not_in_r = () if in_r else ("habillage",)
    if view.picture == "clusters":
        return AppStep("", "plot", Variable("clusters", clusters), options)
    if method == "lda":
        options = {**options, "ellipse": view.ellipses} if outcome.axes > 1 else {"sep": False}
    elif view.ellipses and method == "CA":
        options["ellipse"] = None if view.picture == "both" else view.picture
        return AppStep("", "ellipseCA", res, options, not_in_r)
    elif view.ellipses:
        shared = {key: options.get(key) for key in ("axes", "select")}
        label = None if view.labels else "none"
        return AppStep(
            "", "plotellipses", res, {"keepvar": options["habillage"], **shared, "label": label}
        )
    return AppStep("", "plot", res, options, not_in_r)


def map_of(outcome: Outcome, view: MapChoice, clusters: HCPCResult | None = None) -> Map:
    """The map of a result. `clusters` adds the picture of an HCPC."""
    res, method, kept = outcome.fit, outcome.settings.method, outcome.axes
    pictures = {k: one for k, one in _PICTURES[method].items() if not one.needs or one.needs in res}
    pictures |= {} if clusters is None else {"clusters": _CLUSTERS}
    name = view.picture if view.picture in pictures else next(iter(pictures))
    picture, colours = pictures[name], _colourings(outcome, pictures[name])
    view = replace(view, picture=name, colour=view.colour if view.colour in colours else "")
    if max(view.across, view.up) > kept:
        view = replace(view, across=1, up=2)
    factors = outcome.settings.named("active", "sup", kind="category")
    grouped = name == "ind" and view.column in factors
    ellipses = grouped or method == "lda" or (method == "CA" and name in ("both", "row", "col"))
    ellipses &= kept > 1
    cos2 = view.cos2 if picture.filters else 0.0
    view = replace(view, ellipses=view.ellipses and ellipses, cos2=cos2)
    titles = {key: one.title for key, one in pictures.items()}
    step = _drawing(outcome, view, picture, clusters)
    return Map(view, method, titles, colours, kept, bool(picture.filters), ellipses, step)


Size = tuple[float, float]  # in pixels
_PER_INCH = 96


def _clusters_scene(res: HCPCResult, axes: Any, ind_names: bool = True, **_: Any) -> Scene:
    table = res.call.X
    plane = Plane.of(res.call.t.res.eig, axes, table.shape[1] - 1)
    dress = by_group(table["clust"].array, "cluster", None)
    cloud = MapPoints("ind", "point", plane.part(table), table.index)
    points = layer(cloud, dress, labelled=ind_names)
    return Scene((points,), "Factor map", *plane.titles, legend=dress.legend)


_SCENES: dict[str, Callable[..., Scene]] = {
    "PCA": pca_scene,
    "CA": ca_scene,
    "MCA": mca_scene,
    "FAMD": famd_scene,
    "MFA": mfa_scene,
    "clusters": _clusters_scene,
    "ellipseCA": ellipse_ca_scene,
    "plotellipses": lambda res, **options: ellipse_scenes(res, **options)[0],
}


def scene_of(drawn: Map) -> Scene:
    """What the call of a factorial map draws, as data."""
    step = drawn.step
    kind = "clusters" if drawn.view.picture == "clusters" else drawn.method
    return _SCENES[kind if step.function == "plot" else step.function](
        step.subject.value, **step.values()
    )


def picture_bytes(step: AppStep, form: str, size: Size = (768, 624), dpi: int = 200) -> bytes:
    """A picture as a PNG, SVG or PDF file. No window opens, whatever matplotlib's backend is."""
    from matplotlib.figure import Figure

    inches = (size[0] / _PER_INCH, size[1] / _PER_INCH)
    figure, file = Figure(inches, layout="constrained"), io.BytesIO()
    step.run(ax=figure.add_subplot())
    figure.savefig(file, format=form, dpi=dpi)
    return file.getvalue()


def still(step: AppStep, size: Size) -> dict[str, str]:
    """A picture without hover, for the page."""
    content = picture_bytes(step, "png", size, 2 * _PER_INCH)
    return {"image": f"data:image/png;base64,{base64.b64encode(content).decode()}"}


def filling(figure: Any) -> dict[str, str]:
    """A figure that takes the size of its place on the page."""
    return {"figure": figure.update_layout(width=None, height=None, autosize=True).to_json()}


def map_figure(drawn: Map, size: Size) -> dict[str, str]:
    """The map for the page, with its labels placed for that size."""
    from pyfactominer.plots.interactive import figure

    if drawn.method != "lda":
        return filling(figure(scene_of(drawn), width=size[0], height=size[1]))
    return filling(drawn.step.run(interactive=True)) if drawn.axes > 1 else still(drawn.step, size)
