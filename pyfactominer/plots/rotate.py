"""The pictures of a rotation: the links before and after, and the criterion by angle."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pyfactominer.core.factorial.rotation import gain
from pyfactominer.core.ranking import falling, first_largest, ranks
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.rotate import Rotated
from pyfactominer.plots.engine import colours
from pyfactominer.plots.engine.canvas import DASHES, LITERAL, furnish, panels, short
from pyfactominer.plots.engine.options import Palette, Panels, documents_options
from pyfactominer.results.layout import labels_of
from pyfactominer.tables.messages import check_integer, check_positive, checks_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _by_block(links: Floats, most: int) -> Ints:
    """The `most` variables that the axes show best, grouped by their main axis."""
    best = falling(links.sum(axis=1))[:most]
    return best[np.lexsort([ranks(-links[best].max(axis=1)), first_largest(links[best])])]


@checks_names
@documents_options
def plot_rotation(
    res: Rotated, most: int = 40, *, palette: Palette = None, cex: float = 1.0, ax: Panels = None
) -> list[Axes]:
    """Draw each variable's links with the axes, before and after the rotation.

    A bar keeps its length: a good rotation leaves it one colour.

    Parameters
    ----------
    most
        How many variables to show, from those that the rotated axes show best.
    palette
        A colour for each axis, or a colormap.
    ax
        Two matplotlib Axes to draw on. By default a new figure is made.

    Returns
    -------
    list of Axes
        The panels before and after the rotation.
    """
    dim, size, after = res.dim, 9.5 * check_positive("cex", cex), res["var"].eta2.iloc[:, : res.dim]
    shown = _by_block(after.fillna(0).to_numpy(), check_integer("most", most))
    names = [short(name) for name in labels_of(after.index[shown])]
    if palette is None and dim > len(colours.CATEGORIES):
        palette = "turbo"
    tints = colours.for_levels(list(after.columns), palette)[0]
    height = max(1.5 + 0.23 * cex * len(shown), 1.5 + 0.23 * cex * dim, 3)
    both = panels(ax, 2, (5.2, height), columns=2)
    word = "Squared correlation" if "cor" in res["var"] else "Correlation ratio"
    word += " or r²" * ("quanti.var" in res)
    cut = f" ({len(shown)} of {len(after):,} variables)" * (len(shown) < len(after))
    sides = [("before", res.eta2_before, res.unrotated.eig), ("after", after, res.eig)]
    for panel, (when, table, eig) in zip(both, sides, strict=True):
        links = table.fillna(0).to_numpy()[shown]
        starts, places = links.cumsum(axis=1) - links, np.arange(len(shown))
        title = f"{when.capitalize()} rotation: criterion {res.criterion[when]:.3g}"
        furnish(panel, title, f"{word} with each axis{cut}", "")
        for axis, tint in enumerate(tints):
            label = f"Dim {axis + 1} ({eig.to_numpy()[axis, 1]:.2f}%)"
            panel.barh(places, links[:, axis], 0.72, starts[:, axis], color=tint, label=label)
        panel.set_yticks(places, names, fontsize=size, **LITERAL)
        panel.tick_params(axis="y", length=0, labelleft=panel is both[0])
        panel.grid(False, axis="y")
        panel.set(xlim=(0, 1.04 * links.sum(axis=1).max()), ylim=(len(shown) - 0.4, -0.6))
        panel.legend(
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            borderaxespad=36 / size,  # under the axis's title, whatever the panel's height
            ncols=2 if dim == 4 else min(dim, 3),
            fontsize=size,
            frameon=False,
            handlelength=1,
            columnspacing=1.2,
        )
    return both


@checks_names
@documents_options
def plot_criterion(
    res: Rotated, *, title: str | None = None, cex: float = 1.0, ax: Axes | None = None
) -> Axes:
    """Draw the criterion against the angle of a plane, with both roots of its derivative.

    Parameters
    ----------
    res
        A rotation of two axes. Leave it out where this is called as the result's method.

    Returns
    -------
    Axes
        The picture.
    """
    if res.theta is None or res.slope is None:
        raise ValueError(
            f"The criterion is a curve for a plane only, and {res.dim} axes were rotated. "
            "Use rotate(res, dim=2), or plot_rotation()."
        )
    size, (b, c), start = 9.5 * check_positive("cex", cex), res.slope, res.criterion["before"]
    (ax,) = panels(ax, 1, (7.0, 4.3))
    title = "The criterion as the plane turns" if title is None else title
    furnish(ax, title, "Angle of rotation", "Criterion")
    angles = np.linspace(-np.pi / 2, np.pi / 2, 361)
    ax.plot(np.degrees(angles), start + gain(b, c, angles), color=colours.INK, linewidth=1.6)
    marks = [("Unrotated", 0.0, colours.GREY, "o")]
    if b or c:
        marks = [
            ("Maximum", res.theta, colours.BLUE, "^"),
            ("Minimum", res.theta - np.pi / 4, colours.RUST, "v"),
            *marks,
        ]
    swing = float(np.hypot(b, c))
    top = res.criterion["after"]
    margin = 0.3 * swing or 0.1 * top or 0.1
    low, high = top - swing - margin, top + margin
    for name, angle, tint, shape in marks:
        x, y = np.degrees(angle), start + float(gain(b, c, np.array(angle)))
        ax.vlines(x, low, y, color=tint, linewidth=0.9, linestyle=DASHES)
        place = "" if name == "Unrotated" else f"\nat {x:.1f}° ({angle:.4f} rad)".replace("-", "−")
        (mark,) = ax.plot(
            x, y, shape, color=tint, label=f"{name}: {y:.4g}{place}", gid=name.lower()
        )
        mark.set(markersize=9 * cex, markeredgecolor=ax.get_facecolor(), zorder=4 + bool(place))
    ticks = range(-90, 91, 30)
    ax.set_xticks(ticks, [f"{tick}°".replace("-", "−") for tick in ticks])
    ax.set(xlim=(-90, 90), ylim=(low, high + 0.6 * margin))
    ax.legend(loc="upper center", ncols=3, fontsize=size, frameon=False, handletextpad=0.2)
    return ax
