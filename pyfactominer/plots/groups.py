"""Groups of points on a map: their centres and ellipses."""

from collections.abc import Container
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.ellipse import group_spreads, outlines
from pyfactominer.core.types import Floats
from pyfactominer.plots.clouds import fraction
from pyfactominer.plots.scene import Layer, Legend, Line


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
    level = fraction("level", level, ends=False)
    centres, spreads = group_spreads(
        xy, groups.codes, len(groups.categories), counts, of_means=means
    )
    held = np.flatnonzero(np.isfinite(centres[:, 0]))
    rings = outlines(centres[held], spreads[held], level, 100)
    lines = (Line(ring, legend.colours[at], True) for ring, at in zip(rings, held, strict=True))
    names, tints = pd.Index(legend.names)[held], np.array(legend.colours)[held]
    shapes, every = np.zeros(len(held), dtype=int), np.arange(len(held) if "quali" in named else 0)
    return Layer("quali", "centre", centres[held], names, tints, shapes, every), tuple(lines)


def row_counts(res: Any) -> Floats:
    """How many observations each active row of a result stands for."""
    weights = np.asarray(res.call.row_w_init, dtype=float)
    return weights * np.count_nonzero(weights) if np.isclose(weights.sum(), 1) else weights
