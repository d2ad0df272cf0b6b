"""The summary of a PCA, and of any other analysis of a numeric table, such as a GFA."""

from typing import Any

from pyfactominer.results.printout import Printout
from pyfactominer.text.summary import ACTIVE, PASSIVE, SummaryTable, summarise, sup_block
from pyfactominer.text.summary_options import Shown, shown, summary_method


@summary_method(shown)
def summary_pca(res: Any, show: Shown) -> Printout:
    """The eigenvalues, and the first individuals, variables and categories on the first axes.

    Below the call, `print` shows the text of R's `summary`, line for line.
    """
    rows, numbers, levels = (getattr(res, f"{x}_sup", None) for x in ("ind", "quanti", "quali"))
    blocks = [
        SummaryTable("Individuals", res.ind, ACTIVE, lead="dist", individuals=True),
        sup_block("individual", rows, lead="dist", individuals=True),
        SummaryTable("Variables", res.var, ACTIVE, sets_margin=True),
        sup_block("continuous variable", numbers),
        SummaryTable("Supplementary categories", levels, [*PASSIVE, "v_test"], lead="dist"),
    ]
    return summarise(res, blocks, show)
