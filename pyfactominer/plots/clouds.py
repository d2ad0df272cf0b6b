"""The elements of a result on one plane, and the options that choose among them."""

import dataclasses
import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import plane_contrib, plane_cos2
from pyfactominer.core.ranking import exceeds, falling
from pyfactominer.core.types import Floats, Ints, Mask
from pyfactominer.plots.colours import colour
from pyfactominer.plots.habillage import MEASURES, Dress
from pyfactominer.plots.scene import Kind, Layer
from pyfactominer.tables import selectors
from pyfactominer.tables.messages import check_fraction, check_option, listed, quoted

_RULE = re.compile(
    r"\s*(cos2|contrib|coord|dist|v[._]test)\s*(\d+[.,]?\d*|[.,]\d+)?\s*", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class MapPoints:
    """One block of a result on a plane.

    measures: those of cos2, contrib, coord, dist and v.test that it has, as `select` ranks them.
    rows: where the elements are in the user's table.
    """

    name: str
    kind: Kind
    xy: Floats
    names: "pd.Index[Any]"
    measures: dict[str, Floats] = dataclasses.field(default_factory=dict)
    supplementary: bool = False
    rows: Ints | None = None

    def measure(self, name: str) -> Floats:
        """A measure, or NaN throughout where the block has none."""
        return self.measures.get(name, np.full(len(self.xy), np.nan))


@dataclass(frozen=True, eq=False)
class Plane:
    """Two axes of a result: their positions from 0, eigenvalues and titles."""

    positions: list[int]
    eigenvalues: Floats
    titles: tuple[str, str]

    @classmethod
    def of(cls, eig: pd.DataFrame, axes: Any, kept: int) -> "Plane":
        """The plane that `axes` names, among `kept` axes."""
        positions = two_axes(axes, kept)
        first, second = (f"Dim {at + 1} ({eig.to_numpy()[at, 1]:.2f}%)" for at in positions)
        return cls(positions, eig.to_numpy()[positions, 0], (first, second))

    def part(self, table: pd.DataFrame) -> Floats:
        """The two columns of a table with a column per axis."""
        return table.iloc[:, self.positions].to_numpy(dtype=float)

    def points(self, name: str, kind: Kind, coord: pd.DataFrame) -> MapPoints:
        """Active elements that have coordinates only."""
        xy = self.part(coord)
        return MapPoints(name, kind, xy, coord.index, {"coord": (xy**2).sum(axis=1)})

    def cloud(self, name: str, kind: Kind, block: Any, field: str = "coord") -> MapPoints:
        """A block of a result, drawn at `field`. One with no contributions is supplementary."""
        xy, names = self.part(getattr(block, field)), block.coord.index
        measures = {"coord": (xy**2).sum(axis=1)}
        if getattr(block, "cos2", None) is not None:
            measures["cos2"] = plane_cos2(self.part(block.cos2))
        if getattr(block, "contrib", None) is not None:
            measures["contrib"] = plane_contrib(self.part(block.contrib), self.eigenvalues)
        if getattr(block, "dist", None) is not None:
            measures["dist"] = np.asarray(block.dist, dtype=float)
        elif "cos2" in measures and kind != "arrow":  # cos2 is coord² over the squared distance
            lengths, shares = (block.coord.to_numpy() ** 2).sum(1), block.cos2.to_numpy().sum(1)
            measures["dist"] = np.sqrt(lengths / np.where(shares > 0, shares, np.nan))
        if getattr(block, "v_test", None) is not None:
            measures["v.test"] = np.abs(self.part(block.v_test)).max(axis=1)
        return MapPoints(name, kind, xy, names, measures, "contrib" not in measures)


def names_of(clouds: Sequence[MapPoints]) -> pd.Index:
    """The names in all the clouds, one cloud after another."""
    return clouds[0].names.append([cloud.names for cloud in clouds[1:]])


def two_axes(axes: Any, kept: int) -> list[int]:
    """The positions, from 0, of the two axes of a map."""
    if kept < 2:
        raise ValueError(
            "A map needs two axes, and the result has one. If the table has more, "
            "fit with ncp=2 or more."
        )
    positions = selectors.axis_positions(axes, kept)
    if len(positions) != 2:
        raise ValueError(f"axes must name two axes, such as (1, 2), not {quoted(axes)}.")
    return positions


def kinds(argument: str, value: Any, known: Sequence[str]) -> set[str]:
    """The kinds of element that `label` or `invisible` names."""
    if value is None or isinstance(value, bool):
        value = "all" if value else "none"
    words = [value] if isinstance(value, str) or not np.iterable(value) else value
    aliases = {"quali.sup": "quali"} if "quali.sup" not in known else {}
    named = {check_option(argument, word, ["all", "none", *known, *aliases]) for word in words}
    return set(known) if "all" in named else {aliases.get(word, word) for word in named}


def _mask(size: int, positions: Any) -> Mask:
    mask = np.zeros(size, dtype=bool)
    mask[positions] = True
    return mask


def _by_rule(cloud: MapPoints, measure: str, number: float) -> Mask:
    if measure not in cloud.measures:
        return np.zeros(len(cloud.xy), dtype=bool)
    values = cloud.measures[measure]
    if measure == "v.test" or (measure == "cos2" and number < 1):
        return exceeds(values, number)
    return _mask(len(values), falling(values)[: max(int(number), 1)])


def _by_selector(select: Any, clouds: Sequence[MapPoints], argument: str) -> list[Mask]:
    active, sizes = clouds[0], [len(cloud.xy) for cloud in clouds]
    names = names_of(clouds)
    if isinstance(select, slice):
        kind = "string" if isinstance(select.start or select.stop, str) else "integer"
    elif isinstance(select, selectors.Positions | selectors.Offsets):
        kind = "integer"
    else:
        select = select if pd.api.types.is_list_like(select) else [select]
        select = select if hasattr(select, "__getitem__") else list(select)
        kind = pd.api.types.infer_dtype(select)
        if kind == "integer" and (isinstance(select, pd.Index) or np.isin(select, names).all()):
            kind = "labels"
    if kind == "integer":  # as in R, the same positions are taken in each block
        found = selectors.select(select, active.names, argument, "element")
        return [_mask(size, found[found < size]) for size in sizes]
    order = np.arange(len(names))
    if kind == "boolean" and len(select) == sizes[0]:
        order = order[: sizes[0]]
    elif active.rows is not None:
        order = np.argsort(np.concatenate([c.rows for c in clouds if c.rows is not None]))
    found = order[selectors.select(select, names[order], argument, "element")]
    return np.split(_mask(len(names), found), np.cumsum(sizes)[:-1])


def selected(select: Any, clouds: Sequence[MapPoints], argument: str = "select") -> list[Mask]:
    """Which elements `select` chooses in each cloud. The active cloud comes first."""
    rule = _RULE.fullmatch(select) if isinstance(select, str) else None
    if rule and not any(select in cloud.names for cloud in clouds):
        measure = rule[1].lower().replace("_", ".")
        if rule[2] is None:
            raise ValueError(f"{argument}={select!r} needs a number, as in '{measure} 5'.")
        if measure not in (known := sorted({name for one in clouds for name in one.measures})):
            raise ValueError(
                f"{argument}={select!r}: these elements have no {measure}. "
                f"Choose them by {listed(known)}, or by name or position."
            )
        return [_by_rule(cloud, measure, float(rule[2].replace(",", "."))) for cloud in clouds]
    if select is not None:
        return _by_selector(select, clouds, argument)
    return [np.ones(len(cloud.xy), dtype=bool) for cloud in clouds]


def layer(
    cloud: MapPoints,
    dress: Dress,
    *,
    labelled: bool,
    chosen: Mask | None = None,
    unselect: Any = 0.7,
    shown: Mask | None = None,
) -> Layer:
    """A cloud as it is drawn. Elements that aren't `chosen` are faded and have no label."""
    tints, drawn = np.array(dress.colours), np.isfinite(cloud.xy).all(axis=1)
    chosen = drawn if chosen is None else chosen
    if isinstance(unselect, Real):
        tints[~chosen, 3] *= 1 - check_fraction("unselect", unselect)
    else:
        tints[~chosen] = colour(unselect, "unselect")
    drawn = drawn & (tints[:, 3] > 0) & (True if shown is None else shown)
    xy, asking = cloud.xy[drawn], np.flatnonzero(chosen[drawn] & labelled)
    asking = asking[falling((xy[asking] ** 2).sum(axis=1))]
    names, shapes = cloud.names[drawn], dress.shapes[drawn]
    extra, places = cloud.supplementary, np.flatnonzero(drawn)
    measures = {name: cloud.measures[name][drawn] for name in MEASURES if name in cloud.measures}
    return Layer(
        cloud.name, cloud.kind, xy, names, tints[drawn], shapes, asking, extra, places, measures
    )
