"""The summary of an MCA."""

from typing import Any

from pyfactominer.results.printout import Printout
from pyfactominer.text.summary import ACTIVE, PASSIVE, SummaryTable, summarise, sup_block
from pyfactominer.text.summary_options import Shown, shown, summary_method


def _ratios(title: str, elements: Any) -> SummaryTable:
    return SummaryTable(title, elements, ["eta2"], ruled=False, tells_cut=False)


@summary_method(shown)
def summary_mca(res: Any, show: Shown) -> Printout:
    """The eigenvalues, and the first individuals, categories and variables on the first axes.

    Below the call, `print` shows the text of R's `summary`, line for line.
    """
    blocks = [
        SummaryTable("Individuals", res.ind, ACTIVE, individuals=True, sets_margin=True),
        sup_block("individual", res.ind_sup, individuals=True),
        SummaryTable("Categories", res.var, [*ACTIVE, "v_test"]),
        _ratios("Categorical variables (eta2)", res.var),
        SummaryTable("Supplementary categories", res.quali_sup, [*PASSIVE, "v_test"]),
        _ratios("Supplementary categorical variables (eta2)", res.quali_sup),
        sup_block("continuous variable", res.quanti_sup, ["coord"]),
    ]
    return summarise(res, blocks, show, aligned_on=[block for block in blocks if block.ruled])
