"""The summary of an MCA."""

from typing import Any

from pyfactominer.text.printout import Printout
from pyfactominer.text.summary import ACTIVE, PASSIVE, Block, summarise, sup_block
from pyfactominer.text.summary_options import Shown, shown, summary_method


def _ratios(title: str, elements: Any) -> Block:
    return Block(title, elements, ["eta2"], ruled=False, tells_cut=False)


@summary_method(shown)
def summary_mca(res: Any, show: Shown) -> Printout:
    """The eigenvalues, and the first individuals, categories and variables on the first axes.

    Below the call, `print` shows the text of R's `summary`, line for line.
    """
    blocks = [
        Block("Individuals", res.ind, ACTIVE, individuals=True, sets_margin=True),
        sup_block("individual", res.ind_sup, individuals=True),
        Block("Categories", res.var, [*ACTIVE, "v_test"]),
        _ratios("Categorical variables (eta2)", res.var),
        Block("Supplementary categories", res.quali_sup, [*PASSIVE, "v_test"]),
        _ratios("Supplementary categorical variables (eta2)", res.quali_sup),
        sup_block("continuous variable", res.quanti_sup, ["coord"]),
    ]
    return summarise(res, blocks, show, aligned_on=[block for block in blocks if block.ruled])
