"""The summary of a FAMD."""

from typing import Any

from pyfactominer.results.printout import Printout
from pyfactominer.text.summary import ACTIVE, PASSIVE, SummaryTable, summarise, sup_block
from pyfactominer.text.summary_options import Shown, shown, summary_method


@summary_method(shown)
def summary_famd(res: Any, show: Shown) -> Printout:
    """The eigenvalues, and the first individuals, variables and categories on the first axes.

    Below the call, `print` shows the text of R's `summary`, line for line.
    """
    blocks = [
        SummaryTable(
            "Individuals", res.ind, ACTIVE, lead="dist", individuals=True, sets_margin=True
        ),
        sup_block("individual", res.ind_sup, lead="dist", individuals=True),
        SummaryTable("Continuous variables", res.quanti_var, ACTIVE),
        sup_block("continuous variable", res.quanti_sup),
        SummaryTable("Categories", res.quali_var, [*ACTIVE, "v_test"]),
        SummaryTable("Supplementary categories", res.quali_sup, [*PASSIVE, "v_test"], lead="dist"),
    ]
    named = [*blocks[:2], SummaryTable("Variables", res.var, ["coord"]), *blocks[3:]]
    return summarise(res, blocks, show, aligned_on=named)
