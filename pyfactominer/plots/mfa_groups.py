"""The maps on which an MFA's groups have colours: of variables, groups and partial axes."""

from collections.abc import Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Mask
from pyfactominer.plots import colours, parts
from pyfactominer.plots.clouds import MapPoints, selected
from pyfactominer.plots.habillage import Dress
from pyfactominer.plots.request import Request
from pyfactominer.plots.scene import Legend, Scene

UNIT_SQUARE = ((0, 1), (1, 1), (1, 0))  # the two sides that aren't axes


def by_groups(habillage: Any) -> bool:
    """Whether colours stand for groups. As in R, the word wins over a column of that name."""
    return isinstance(habillage, str) and habillage == "group"


def group_colours(ask: Request, names: Sequence[str], title: str = "Group") -> Legend:
    """A colour for each group, which it keeps on every map."""
    return Legend(title, tuple(names), *colours.for_levels(names, *ask.hues()))


def only(legend: Legend, names: Any) -> Legend:
    """The entries of `legend` that are among `names`."""
    kept = np.flatnonzero(pd.Index(legend.names).isin(names))
    columns = (legend.names, legend.colours, legend.shapes)
    entries: list[Any] = [tuple(column[at] for at in kept) for column in columns]
    return Legend(legend.title, *entries)


def group_dresses(
    ask: Request, groups: Legend, clouds: Sequence[MapPoints], members: Sequence[Any]
) -> list[Dress]:
    """Each element in the colour of the group that `members` gives it, cloud by cloud."""
    visible = (own for one, own in zip(clouds, members, strict=True) if one.name not in ask.hidden)
    legend = only(groups, [name for own in visible for name in pd.Index(own).unique()])
    if all(cloud.kind == "category" for cloud in clouds):  # as `Layer.symbols` has them
        legend = replace(legend, shapes=tuple(shape + 1 for shape in legend.shapes))
    codes = (pd.Index(groups.names).get_indexer(own) for own in members)
    tints, shapes = np.array(groups.colours), np.array(groups.shapes)
    return [Dress(tints[at], shapes[at], legend if legend.names else None) for at in codes]


def _scene(
    ask: Request,
    title: str,
    clouds: Sequence[MapPoints],
    members: Sequence[Any],
    groups: Legend,
    habillage: Any,
    chosen: Sequence[Mask],
    least_cos2: float = 0,
) -> Scene:
    if by_groups(habillage):
        dresses = group_dresses(ask, groups, clouds, members)
    else:
        dresses = parts.variable_dresses(ask, clouds, habillage)
    return ask.scene(title, clouds, dresses, chosen, least_cos2, lines=(parts.unit_circle(),))


def variables_scene(
    ask: Request,
    blocks: dict[str, Any],
    group_of: Any,
    groups: Legend,
    habillage: Any,
    select: Any,
    least_cos2: float,
) -> Scene:
    """The numeric variables in the correlation circle. `group_of` gives each one's group."""
    if not (clouds := parts.clouds_of(ask, "arrow", blocks, field="cor")):
        raise ValueError("choix='var' draws numeric variables, and no group has any.")
    members = [[group_of[name] for name in cloud.names] for cloud in clouds]
    chosen = selected(select, clouds)
    return _scene(ask, "Correlation circle", clouds, members, groups, habillage, chosen, least_cos2)


def groups_scene(res: Any, ask: Request, groups: Legend, habillage: Any, select: Any) -> Scene:
    """Each group at its inertia on the two axes, which is at most 1."""
    group = res.group
    aside = SimpleNamespace(coord=group.coord_sup, cos2=group.cos2_sup)
    blocks = {"group": group, "group.sup": None if aside.coord is None else aside}
    clouds = parts.clouds_of(ask, "category", blocks)
    members, chosen = [cloud.names for cloud in clouds], selected(select, clouds)
    scene = _scene(ask, "Groups representation", clouds, members, groups, habillage, chosen)
    lines = (parts.bound(UNIT_SQUARE),)
    return replace(scene, lines=lines, legend=None, quadrant=True)


def axes_scene(
    res: Any, ask: Request, groups: Legend, habillage: Any, select: Any, least_cos2: float, ncp: int
) -> Scene:
    """The first `ncp` axes of each group's own analysis, in the correlation circle."""
    coord, contrib = res.partial_axes.coord, res.partial_axes.contrib
    numbers, _, owners = np.array([name.partition(".") for name in coord.index], dtype=object).T
    first = np.array([int(number.removeprefix("Dim")) <= ncp for number in numbers])
    coord, contrib, owners = coord[first], contrib[first], owners[first]
    block = SimpleNamespace(coord=coord, cos2=coord**2, contrib=contrib)
    (chosen,) = selected(select, [ask.plane.cloud("axes", "arrow", block)])
    active = np.isin(owners, res.group.coord.index)
    clouds, members, masks = [], [], []
    for name, own in {"axes": active, "axes.sup": ~active}.items():
        if own.any():
            part = SimpleNamespace(coord=coord[own], cos2=coord[own] ** 2)
            part.contrib = contrib[own] if name == "axes" else None
            clouds.append(ask.plane.cloud(name, "arrow", part))
            members.append(owners[own])
            masks.append(chosen[own])
    return _scene(ask, "Partial axes", clouds, members, groups, habillage, masks, least_cos2)
