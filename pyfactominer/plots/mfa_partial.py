"""Partial points: where each group alone puts an individual or a category."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.ranking import falling
from pyfactominer.core.types import Floats, Ints, Mask
from pyfactominer.plots.clouds import MapPoints, names_of
from pyfactominer.plots.scene import Layer, Line, segments
from pyfactominer.results.layout import labels_of
from pyfactominer.tables import selectors

MOST_STARS = 5000  # elements with their partial points
_MOST_TINTS = 300  # of segments; past it, each group's are drawn in their mean colour


def starred(partial: Any, clouds: Sequence[MapPoints], shown: Sequence[Mask]) -> list[Ints]:
    """For each cloud, the positions of the `shown` elements whose partial points are asked for.

    Names are those of any element. Positions count the individuals, active ones first.
    """
    sizes = [len(cloud.xy) for cloud in clouds]
    asked = np.full(sum(sizes), isinstance(partial, str) and partial == "all")
    if partial is not None and not asked.all():
        several = pd.api.types.is_list_like(partial) and not isinstance(
            partial, selectors.Positions
        )
        items = partial if several else [partial]
        named = any(isinstance(item, str) for item in items)
        pool = [cloud for cloud in clouds if named or cloud.kind == "point"]
        if pd.api.types.infer_dtype(items) == "boolean" and len(items) == sizes[0]:
            pool = pool[:1]
        asked[selectors.select(partial, names_of(pool), "partial", "element")] = True
    asked &= np.concatenate(shown)
    if asked.sum() > MOST_STARS:
        raise ValueError(
            f"partial: a map takes the partial points of {MOST_STARS:,} elements, not "
            f"{asked.sum():,}. Name some, add select='contrib 10', or set invisible='ind'."
        )
    return [np.flatnonzero(part) for part in np.split(asked, np.cumsum(sizes)[:-1])]


@dataclass(frozen=True, eq=False)
class Stars:
    """The partial points of the elements at `at` in `cloud`.

    xy, colours (RGBA) and shapes are by element, then by group.
    """

    cloud: MapPoints
    at: Ints
    groups: Sequence[str]
    xy: Floats
    colours: Floats
    shapes: Ints

    def layer(self, labelled: bool) -> Layer:
        """The points, named `element.group`, and smaller than their means."""
        owners = labels_of(self.cloud.names[self.at])
        names = pd.Index([f"{owner}.{group}" for owner in owners for group in self.groups])
        return Layer(
            f"{self.cloud.name}.partial",
            "point",
            self.xy.reshape(-1, 2),
            names,
            self._tints().reshape(-1, 4),
            np.broadcast_to(self.shapes, self.xy.shape[:2]).ravel(),
            falling((self.xy**2).sum(axis=2).ravel())[: len(names) * labelled],
            self.cloud.supplementary,
            size=0.9 if self.shapes.any() else 0.6,
        )

    def _tints(self) -> Floats:
        return np.broadcast_to(self.colours, (*self.xy.shape[:2], 4))

    def rays(self, origins: Floats | None = None) -> list[Line]:
        """A segment to each point from its mean, or from `origins`."""
        starts = self.cloud.xy[self.at, None] if origins is None else origins
        return _segments(starts, self.xy, self._tints())

    def path(self) -> list[Line]:
        """Segments from each group's point to the next, in the colour of the one they reach."""
        return _segments(self.xy[:, :-1], self.xy[:, 1:], self._tints()[:, 1:])


def _segments(starts: Floats, ends: Floats, tints: Floats) -> list[Line]:
    """Thinner in a crowd."""
    if len(np.unique(tints.reshape(-1, 4), axis=0)) > _MOST_TINTS:
        tints = np.broadcast_to(tints.mean(axis=0), tints.shape)
    width = float(np.clip((20 / max(ends.size // 2, 1)) ** 0.4, 0.2, 1))
    return segments(starts, ends, tints, width)
