"""R's printouts of distances and of a tree."""

from typing import Any

import numpy as np

from pyfactominer.results.layout import Table, format_numbers, labels_of
from pyfactominer.results.printout import Printout, Section


def dist_printout(d: Any, in_full: bool) -> Printout:
    """The triangle of the distances, or one line about them."""
    if d.size < 2:
        return Printout([Section("", "dist(0)")])
    if not in_full:
        return Printout([Section("", f"<The {d.method} distances between {d.size:,} rows>")])
    cells = np.array(format_numbers(d.to_frame().to_numpy().ravel())).reshape(d.size, d.size)
    row, column = np.indices(cells.shape)
    cells[((row < column) & (not d.upper)) | ((row == column) & (not d.diag))] = ""
    names = labels_of(d.labels) if d.labels is not None else list(map(str, range(1, d.size + 1)))
    if d.diag or d.upper:
        return Printout([Section("", Table(names, names, cells.T.tolist()))])
    return Printout([Section("", Table(names[1:], names[:-1], cells[1:, :-1].T.tolist()))])


def tree_printout(tree: Any) -> Printout:
    """The call, the method and the size."""
    facts = [
        f"Cluster method   : {tree.method} ",
        *([f"Distance         : {tree.dist_method} "] if tree.dist_method else []),
        f"Number of objects: {len(tree.order)} \n",
    ]
    return Printout([Section("\nCall:", f"{tree.call}\n"), Section("", "\n".join(facts))])
