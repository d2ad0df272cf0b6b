"""Hulls and ellipses around the habillage groups of a map of individuals."""

from typing import Any

import numpy as np
import scipy

from pyfactominer.core.types import Floats
from pyfactominer.plots.clouds import MapPoints, Plane
from pyfactominer.plots.ellipses import given_ellipses
from pyfactominer.plots.groups import centres_and_ellipses
from pyfactominer.plots.habillage import Dress
from pyfactominer.plots.scene import Line
from pyfactominer.tables.messages import check_fraction, check_option, listed, warn

_FEWEST = 4  # observations, for a concentration ellipse


def hull(xy: Floats) -> Floats:
    """The closed outline of the convex hull. Points on one line give a segment.

    >>> len(hull(np.array([[0.0, 0], [4, 0], [1, 1], [0, 4]])))
    4
    """
    try:
        corners = scipy.spatial.ConvexHull(xy).vertices
    except scipy.spatial.QhullError:
        along = xy[:, np.ptp(xy, axis=0).argmax()]
        corners = np.array([along.argmin(), along.argmax()])
    return xy[[*corners, corners[0]]]


def _widening(size: float, level: float) -> float:
    """From the chi-squared radius to that of 2 F(2, size - 1), as the spread is estimated."""
    chi2 = -2 * np.log1p(-level)
    return np.sqrt((size - 1) * np.expm1(chi2 / (size - 1)) / chi2)


def group_outlines(
    res: Any, plane: Plane, rows: MapPoints, dress: Dress, ellipse: Any, level: Any
) -> tuple[Line, ...]:
    """The lines that `ellipse` asks for around the active `rows`, in their groups' colours."""
    level, groups, legend = (
        check_fraction("ellipse_level", level, ends=False),
        dress.groups,
        dress.legend,
    )
    if ellipse is None or ellipse is False:
        return ()
    if ellipse is not True and not isinstance(ellipse, str):
        return given_ellipses(ellipse, res.ind.coord.columns, plane, legend)
    asked = "confidence" if ellipse is True else ellipse
    kind = check_option("ellipse", asked, ["convex", "confidence", "norm"])
    if groups is None or legend is None:
        raise ValueError(
            f"ellipse={ellipse!r} needs groups: give a categorical column as habillage."
        )
    weights = res._weights()
    counts = weights.values if kind == "convex" else weights.counts
    centres, rings = centres_and_ellipses(
        rows.xy, groups, counts, legend, means=kind == "confidence", level=level
    )
    if kind == "confidence":
        return rings
    codes = np.where(counts > 0, groups.codes, -1)
    held = np.unique(codes[codes >= 0])
    if kind == "convex":
        return tuple(Line(hull(rows.xy[codes == at]), legend.colours[at], True) for at in held)
    sizes = np.bincount(codes + 1, counts)[held + 1].round(9)
    if (small := sizes < _FEWEST).any():
        warn(f"No ellipse for {listed(centres.names[small])}: it takes {_FEWEST} individuals.")
    return tuple(
        Line(centre + (ring.xy - centre) * _widening(size, level), ring.colour, True)
        for ring, centre, size in zip(rings, centres.xy, sizes, strict=True)
        if size >= _FEWEST
    )
