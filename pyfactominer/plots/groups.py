"""Groups of points on a map: their centres and ellipses."""

from collections.abc import Container
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.ellipse import group_spreads, outlines
from pyfactominer.core.types import Floats
from pyfactominer.plots.scene import Layer, Legend, Line
from pyfactominer.tables.messages import check_fraction

_MOST_GROUPS = 500


def centres_and_ellipses(
    xy: Floats,
    groups: "pd.Categorical[Any]",
    counts: Floats,
    legend: Legend,
    *,
    means: bool,
    level: float = 0.95,
    named: Container[str] = (),
) -> tuple[Layer, tuple[Line, ...]]:
    """Each group's centre, labelled if `named` holds 'quali', and its ellipse."""
    if (count := len(groups.categories)) > _MOST_GROUPS:
        raise ValueError(
            f"{legend.title!r} has {count:,} groups, and a map takes ellipses for {_MOST_GROUPS}."
        )
    level = check_fraction("level", level, ends=False)
    centres, spreads = group_spreads(xy, groups.codes, count, counts, of_means=means)
    held = np.flatnonzero(np.isfinite(centres[:, 0]))
    rings = outlines(centres[held], spreads[held], level, 100)
    lines = (Line(ring, legend.colours[at], True) for ring, at in zip(rings, held, strict=True))
    names, tints = pd.Index(legend.names)[held], np.array(legend.colours)[held]
    shapes, every = np.zeros(len(held), dtype=int), np.arange(len(held) if "quali" in named else 0)
    return Layer("quali", "centre", centres[held], names, tints, shapes, every), tuple(lines)


def sample_ellipses(samples: Floats) -> Floats:
    """The outline that holds 95% of each element's places, which are by sample and by element."""
    xy, count = samples.reshape(-1, 2), samples.shape[1]
    codes = np.where(np.isfinite(xy).all(axis=1), np.arange(len(xy)) % count, -1)
    return outlines(*group_spreads(xy, codes, count, np.ones(len(xy)), of_means=False), 0.95, 100)
