"""The summary of a PCA, and of any other analysis of a numeric table, such as a GFA."""

from typing import Any

from pyfactominer.text.printout import Printout
from pyfactominer.text.summary import Block, Destination, summarise


def summary_pca(
    res: Any,
    nb_dec: int = 3,
    nbelements: float = 10,
    nbind: float | None = None,
    ncp: float = 3,
    align_names: bool = True,
    file: Destination = None,
) -> Printout:
    """The eigenvalues, and the first individuals, variables and categories on the first axes.

    Below the call, `print` shows the text of R's `summary`, line for line.

    nb_dec: the number of decimals.
    nbelements: the most rows in a table. `float("inf")` shows them all.
    nbind: the most individuals, if that is not `nbelements`. 0 leaves them out.
    ncp: the number of axes shown, at most those that the analysis kept.
    align_names: give the names one width in all the tables.
    file: a path or an open text file, which gets the text as well. An earlier summary at the
        path is replaced, and any other file is refused.
    """
    active, passive = ["coord", "contrib", "cos2"], ["coord", "cos2"]
    rows, numbers, levels = (getattr(res, f"{x}_sup", None) for x in ("ind", "quanti", "quali"))
    blocks = [
        Block("Individuals", res.ind, active, lead="dist", individuals=True),
        Block(
            "Supplementary individuals",
            rows,
            passive,
            lead="dist",
            singular="Supplementary individual",
            individuals=True,
        ),
        Block("Variables", res.var, active, sets_margin=True),
        Block(
            "Supplementary continuous variables",
            numbers,
            passive,
            singular="Supplementary continuous variable",
        ),
        Block("Supplementary categories", levels, [*passive, "v_test"], lead="dist"),
    ]
    options = (nb_dec, nbelements, nbind, ncp, align_names, file)
    return summarise(res.call.call, res.eig, blocks, *options)
