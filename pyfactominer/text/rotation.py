"""The summary of a rotated result."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from pyfactominer.results.layout import Table, format_number, labels_of
from pyfactominer.results.printout import Printout, Section
from pyfactominer.text.summary import axis_names, table_cells
from pyfactominer.text.summary_options import Shown, shown, summary_method

if TYPE_CHECKING:
    from pyfactominer.methods.rotate import Rotated


def turn_words(res: "Rotated") -> str:
    """Which axes turned, and by how much if they are a plane."""
    if res.theta is None:
        return f"axes 1 to {res.dim}"
    return f"axes 1 and 2, by {res.theta:.4f} radians ({math.degrees(res.theta):.2f} degrees)"


def criterion_words(res: "Rotated") -> str:
    """The criterion before and after."""
    return ", ".join(f"{format_number(value, 5)} {when}" for when, value in res.criterion.items())


@summary_method(shown)
def summary_rotated(res: "Rotated", show: Shown) -> Printout:
    """The rotation and each variable's link with its axes, then the analysis's own summary."""
    usual = type(res.unrotated).summary(res, **vars(show) | {"file": None})
    decimals, most = show.nb_dec, show.nbelements
    names, links = axis_names(res.dim), res["var"].eta2.iloc[:, : res.dim]
    turn = Table([f"Old {name}" for name in names], names, table_cells(res.rotation, decimals))
    sections = [
        usual.sections[0],
        Section("\nRotation", f"Turned {turn_words(res)}.\nCriterion: {criterion_words(res)}."),
        Section("\nRotation matrix", turn),
    ]
    if most and "eta2" not in res.unrotated.var:  # an MCA's summary has this table
        cut, links = f" (the {most} first)" * (most < len(links)), links.iloc[:most]
        table = Table(labels_of(links.index), names, table_cells(links, decimals))
        sections.append(Section(f"\nLinks with the rotated axes (eta2 or r2){cut}", table))
    for section in usual.sections[1:]:
        if section.heading.strip() == "Eigenvalues":
            section = replace(section, heading="\nVariances after rotation")
        if section.heading or section.body:
            sections.append(section)
    return Printout(sections)
