"""The pictures of a PCA."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyfactominer.plots import colours
from pyfactominer.plots.clouds import Cloud, Plane, fraction, kinds, layer, selected
from pyfactominer.plots.ellipses import given_ellipses
from pyfactominer.plots.groups import centres_and_ellipses, row_counts
from pyfactominer.plots.habillage import MEASURES, Dress, by_value, dress_rows, keyword, plain
from pyfactominer.plots.scene import Layer, Line, Scene
from pyfactominer.plots.scree import screeplot
from pyfactominer.tables.messages import one_of, warn

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyfactominer.methods.pca_result import PCAResult

_KINDS = ("ind", "ind.sup", "quali", "var", "quanti.sup")
_COLOURS = (colours.INK, colours.BLUE, colours.PLUM, colours.INK, colours.BLUE)
_MOST_SELECTED = 300  # labels, when the user chose them


@dataclass(frozen=True, eq=False)
class _Request:
    """What the user asked of a map."""

    res: "PCAResult"
    plane: Plane
    colours: dict[str, Any]
    palette: Any
    col_hab: Any
    labelled: set[str]
    hidden: set[str]
    unselect: Any

    def plain(self, cloud: Cloud) -> Dress:
        argument = "col_" + cloud.name.replace(".", "_")
        return plain(self.colours[cloud.name], len(cloud.xy), argument, self.palette)

    def hues(self) -> tuple[Any, str]:
        return (self.palette, "palette") if self.col_hab is None else (self.col_hab, "col_hab")

    def layers(
        self, clouds: list[Cloud], dresses: list[Dress], select: Any, least_cos2: float = 0
    ) -> list[Layer]:
        return [
            layer(
                cloud,
                dress,
                labelled=cloud.name in self.labelled,
                chosen=chosen,
                unselect=self.unselect,
                shown=~(cloud.measure("cos2") < least_cos2),
            )
            for cloud, dress, chosen in zip(clouds, dresses, selected(select, clouds), strict=True)
            if cloud.name not in self.hidden
        ]


def _categories(ask: _Request, dress: Dress | None, active: Any) -> list[Layer]:
    """The supplementary categories. Those that colour the individuals wear the same colours."""
    res = ask.res
    if res.quali_sup is None or res.call.quali_sup is None or "quali" in ask.hidden:
        return []
    cloud = ask.plane.cloud("quali", "centre", res.quali_sup)
    own = ask.plain(cloud)
    tints = np.array(own.colours)
    if dress and dress.legend and not dress.scale:
        for name, column in res.call.quali_sup.quali_sup.items():
            if str(name) == dress.legend.title:
                firsts = column.reset_index(drop=True).dropna().drop_duplicates()
                places = pd.Index(firsts.astype(str)).get_indexer(cloud.names)
                tints[places >= 0] = dress.colours[active[firsts.index[places[places >= 0]]]]
    return [layer(cloud, replace(own, colours=tints), labelled="quali" in ask.labelled)]


def _individuals(ask: _Request, habillage: Any, select: Any, ellipse: Any) -> Scene:
    res, plane, table = ask.res, ask.plane, ask.res.call.X
    extra = np.asarray([] if res.call.ind_sup is None else res.call.ind_sup, dtype=int) - 1
    active = np.delete(np.arange(len(table)), extra)
    clouds = [plane.cloud("ind", "point", res.ind, rows=active)]
    if res.ind_sup is not None:
        clouds.append(plane.cloud("ind.sup", "point", res.ind_sup, rows=extra))
    order = np.argsort(np.concatenate([active, extra]))
    measures = {m: np.concatenate([cloud.measure(m) for cloud in clouds])[order] for m in MEASURES}
    factors = () if res.call.quali_sup is None else res.call.quali_sup.quali_sup.columns
    dress = dress_rows(habillage, table, factors, measures, *ask.hues())
    dresses = [dress.take(cloud.rows) if dress else ask.plain(cloud) for cloud in clouds]
    legend, scale = (dress.legend, dress.scale) if dress else (None, None)
    lines: tuple[Line, ...] = ()
    if ellipse is True:
        if dress is None or dress.groups is None or legend is None:
            raise ValueError("ellipse=True needs groups: give a categorical column as habillage.")
        groups, counts = dress.groups[active], row_counts(res)
        lines = centres_and_ellipses(clouds[0].xy, groups, counts, legend, means=True)[1]
    elif ellipse is not None and ellipse is not False:
        lines = given_ellipses(ellipse, res.ind.coord.columns, plane, legend)
    layers = (*ask.layers(clouds, dresses, select), *_categories(ask, dress, active))
    return Scene(layers, "PCA graph of individuals", *plane.titles, lines, legend, scale)


def _variables(ask: _Request, field: str, habillage: Any, select: Any, least_cos2: float) -> Scene:
    res, plane = ask.res, ask.plane
    blocks = {"var": res.var, "quanti.sup": res.quanti_sup}
    clouds = [plane.cloud(n, "arrow", b, field=field) for n, b in blocks.items() if b is not None]
    dresses, scale = [ask.plain(cloud) for cloud in clouds], None
    if isinstance(habillage, str) and habillage in MEASURES:
        measured = [cloud for cloud in clouds if habillage in cloud.measures]
        values = np.concatenate([cloud.measures[habillage] for cloud in measured])
        dress, size = by_value(values, habillage, *ask.hues()), len(clouds[0].xy)
        dresses[: len(measured)] = map(
            dress.take, [slice(size), slice(size, None)][: len(measured)]
        )
        scale = dress.scale
    elif keyword(habillage, res.call.X) != "none":
        warn("habillage is ignored: variables can be coloured by 'cos2' or 'contrib' only.")
    turn = np.linspace(0, 2 * np.pi, 361)
    circle = Line(np.column_stack([np.cos(turn), np.sin(turn)]), colours.colour("#a4aab0"))
    lines = (circle,) if field == "cor" or res.call.scale_unit else ()
    layers = tuple(ask.layers(clouds, dresses, select, least_cos2))
    return Scene(layers, "PCA graph of variables", *plane.titles, lines, scale=scale)


def _overlaid(individuals: Scene, variables: Scene, ask: _Request) -> Scene:
    """Both maps in one, with the arrows stretched to the size of the cloud."""
    reach = np.quantile(np.hypot(*ask.plane.part(ask.res.ind.coord).T), 0.99)
    longest = max((np.hypot(*one.xy.T).max(initial=0) for one in variables.layers), default=0)
    stretch = float(f"{0.85 * reach / longest:.2g}") if longest else 1
    arrows = (replace(one, xy=one.xy * stretch) for one in variables.layers)
    title = f"PCA biplot (arrows × {stretch:g})"
    return replace(individuals, layers=(*individuals.layers, *arrows), title=title)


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
) -> "Axes":
    """Draw a PCA, with the options of R's `plot.PCA`, and return the matplotlib Axes.

    choix: 'ind', 'var', 'varcor' (correlations, when unscaled), 'biplot' or 'scree'.
    habillage: what colours the points: a column, a (category, number) pair of columns, 'cos2',
        'contrib' or 'ind'. R's `habillage = 13` is `R[13]`.
    ellipse: a `coord_ellipse` result, or True for the means of the habillage groups.
    select: 'cos2 0.6', 'cos2 5', 'contrib 5', 'coord 5', 'dist 8', names or positions.
    unselect: how transparent the other elements are, from 0 to 1, or their colour.
    label, invisible: among 'ind', 'ind.sup', 'quali', 'var', 'quanti.sup', 'all' and 'none'.

    >>> from pyfactominer import PCA, load_dataset
    >>> res = PCA(load_dataset("iris"), quali_sup="Species")
    >>> res.plot(habillage="Species", select="contrib 5").get_xlabel()
    'Dim 1 (72.96%)'
    """
    from pyfactominer.plots.render import render

    if isinstance(axes, str):
        raise TypeError(f"axes takes two numbers. To choose the picture, write choix={axes!r}.")
    choix = one_of("choix", choix, ["ind", "var", "varcor", "biplot", "scree"])
    if choix == "scree":
        return screeplot(res, title=title, xlim=xlim, ylim=ylim, cex=cex, ax=ax)
    if choix == "biplot" and col_var is None:
        col_var = colours.RUST if keyword(habillage, res.call.X) == "none" else colours.INK
    given = (col_ind, col_ind_sup, col_quali, col_var, col_quanti_sup)
    ask = _Request(
        res,
        Plane.of(res.eig, axes, res.ind.coord.shape[1]),
        {k: ours if c is None else c for k, c, ours in zip(_KINDS, given, _COLOURS, strict=True)},
        palette,
        col_hab,
        kinds("label", label, _KINDS),
        kinds("invisible", invisible, _KINDS),
        unselect,
    )
    least_cos2 = fraction("lim_cos2_var", lim_cos2_var)
    if choix in ("var", "varcor"):
        scene = _variables(ask, "coord" if choix == "var" else "cor", habillage, select, least_cos2)
    else:
        scene = _individuals(ask, habillage, select, ellipse)
    if choix == "biplot":
        scene = _overlaid(scene, _variables(ask, "coord", "none", None, least_cos2), ask)
    if select is not None:
        scene = replace(scene, most_labels=_MOST_SELECTED)
    look = {"autoLab": autoLab, "shadowtext": shadowtext, "legend": legend, "cex": cex}
    return render(scene, ax, xlim=xlim, ylim=ylim, title=title, **look)


def biplot(res: "PCAResult", axes: Any = (1, 2), **options: Any) -> "Axes":
    """Draw the individuals and the variables together. Takes the options of `plot`."""
    return plot_pca(res, axes, "biplot", **options)
