"""The maps of an MFA's individuals, with its categories or with its frequency columns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyfactominer.plots import colours, parts
from pyfactominer.plots.clouds import MapPoints, selected
from pyfactominer.plots.ellipses import Ellipses, given_ellipses
from pyfactominer.plots.habillage import Dress, keyword
from pyfactominer.plots.mfa_groups import by_groups, group_dresses, only
from pyfactominer.plots.mfa_partial import Stars, starred
from pyfactominer.plots.outlines import group_outlines
from pyfactominer.plots.request import Request, with_key
from pyfactominer.plots.scene import Legend, Line, Scene

_FIRST_SHAPE = 2  # of partial points, where colour doesn't tell their groups: past dot and triangle


def _joined(legend: Legend | None, more: Legend) -> Legend:
    if legend is None:
        return more
    title = legend.title if legend.title == more.title else f"{legend.title}, {more.title.lower()}"
    new = only(
        more,
        [name for name in more.names if legend.title != more.title or name not in legend.names],
    )
    return Legend(
        title, legend.names + new.names, legend.colours + new.colours, legend.shapes + new.shapes
    )


def _partial_ellipses(res: Any, ask: Request, given: Any, groups: Legend) -> tuple[Line, ...]:
    """Ellipses named `element.group`, or `group`, take the colour of that group."""
    if given is None:
        return ()
    if not isinstance(given, Ellipses):
        raise TypeError("ellipse_par must be the result of coord_ellipse on partial points.")
    tints = {
        name: tint
        for group, tint in sorted(
            zip(groups.names, groups.colours, strict=True), key=lambda g: len(g[0])
        )
        for name in map(str, given.res.iloc[:, 0].unique())
        if name == group or name.endswith(f".{group}")
    }
    legend = Legend("", tuple(tints), tuple(tints.values()), ())
    return given_ellipses(given, res.ind.coord.columns, ask.plane, legend)


def _dresses(
    res: Any,
    ask: Request,
    rows: Sequence[MapPoints],
    others: Sequence[MapPoints],
    groups: Legend,
    habillage: Any,
) -> list[Dress]:
    table, factors = res.call.X, [name for kind in parts.grouped_factors(res) for name in kind]
    word = "group" if by_groups(habillage) else keyword(habillage, table, "quali")
    worn = "none" if word == "group" else habillage
    if others and not others[0].name.startswith("col"):
        return parts.map_dresses(ask, rows, others, worn, table, factors)
    dresses = parts.row_dresses(ask, rows, "none" if word == "quali" else worn, table, factors)
    if others and word == "group":
        members = [res.call.group_of[cloud.names] for cloud in others]
        return dresses + group_dresses(ask, groups, others, members)
    return [*dresses, *map(ask.plain, others)]


def rows_scene(
    res: Any,
    ask: Request,
    groups: Legend,
    habillage: Any,
    select: Any,
    *,
    frequencies: bool,
    partial: Any,
    lab_par: bool,
    chrono: bool,
    ellipse: Any,
    ellipse_level: Any,
    ellipse_par: Any,
) -> Scene:
    """The individuals and the categories or, with `frequencies`, the columns of counts."""
    blocks = {"ind": res.ind, "ind.sup": res.ind_sup}
    rows = parts.individuals(res, ask)
    if frequencies:
        title = "Factor map for the contingency table(s)"
        others = parts.clouds_of(ask, "category", {"col": res.freq, "col.sup": res.freq_sup})
        if not others:
            raise ValueError("choix='freq' draws the groups of type 'f', and the result has none.")
        chosen = selected(select, [replace(one, rows=None) for one in (*rows, *others)])
    else:
        title = "Individual factor map"
        levels = {"quali": res.quali_var, "quali.sup": res.quali_var_sup}
        others, blocks = parts.clouds_of(ask, "category", levels), blocks | levels
        chosen = [*selected(select, rows), *selected(None, others)]
    dresses = _dresses(res, ask, rows, others, groups, habillage)
    clouds = [*rows, *(others if frequencies else parts.among_rows(others, dresses[0]))]
    scene = ask.scene(title, clouds, dresses, chosen)
    lines = group_outlines(res, ask.plane, rows[0], dresses[0], ellipse, ellipse_level)
    lines += _partial_ellipses(res, ask, ellipse_par, groups)

    key = only(groups, res.group.coord.index)
    count, by_group = len(key.names), by_groups(habillage)
    if not by_group:
        shapes = tuple(range(_FIRST_SHAPE, _FIRST_SHAPE + count))
        key = replace(key, colours=(colours.colour(colours.SLATE),) * count, shapes=shapes)
    owners = [cloud for cloud in clouds if cloud.name in blocks]
    shown = ask.shown(clouds, chosen)[: len(owners)]
    stars = []
    for cloud, dress, at in zip(owners, dresses, starred(partial, owners, shown), strict=False):
        if len(at):
            xy = ask.plane.part(blocks[cloud.name].coord_partiel).reshape(-1, count, 2)[at]
            tints = np.array(key.colours) if by_group else dress.colours[at, None]
            stars.append(Stars(cloud, at, key.names, xy, tints, np.array(key.shapes)))
    if not stars:
        return replace(with_key(scene), lines=lines)
    lines += tuple(line for one in stars for line in (one.path() if chrono else one.rays()))
    layers = (*(one.layer(lab_par) for one in stars), *scene.layers)
    return replace(scene, layers=layers, lines=lines, legend=_joined(scene.legend, key))
