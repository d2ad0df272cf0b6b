"""The summary of an MFA."""

from types import SimpleNamespace
from typing import Any

from pyfactominer.results.printout import Printout
from pyfactominer.text.summary import ACTIVE, PASSIVE, SummaryTable, summarise, sup_block
from pyfactominer.text.summary_options import Shown, shown, summary_method


@summary_method(shown)
def summary_mfa(res: Any, show: Shown) -> Printout:
    """The eigenvalues, and the first groups, individuals, variables and categories.

    Below the call, `print` shows the text of R's `summary`, line for line.
    """
    aside = SimpleNamespace(coord=res.group.coord_sup, cos2=res.group.cos2_sup)
    blocks = [
        SummaryTable("Groups", res.group, ACTIVE, sets_margin=True, tells_cut=False),
        sup_block("group", aside if res.call.num_group_sup else None),
        SummaryTable("Individuals", res.ind, ACTIVE, individuals=True),
        sup_block("individual", res.ind_sup, individuals=True),
        SummaryTable(
            "Continuous variables", res.quanti_var, ACTIVE, singular="Continuous variable"
        ),
        sup_block("continuous variable", res.quanti_var_sup),
        SummaryTable("Categories", res.quali_var, [*ACTIVE, "v_test"]),
        SummaryTable("Supplementary categories", res.quali_var_sup, [*PASSIVE, "v_test"]),
        SummaryTable("Frequencies", res.freq, ACTIVE),
        SummaryTable("Supplementary frequencies", res.freq_sup, PASSIVE),
    ]
    return summarise(res, blocks, show, aligned_on=[blocks[0], *blocks[2:]])
