"""The summary of a CA."""

from typing import Any

from pyfactominer.results.layout import format_number
from pyfactominer.results.printout import Printout
from pyfactominer.text.summary import ACTIVE, PASSIVE, SummaryTable, summarise, sup_block
from pyfactominer.text.summary_options import Destination, Shown, shown, summary_method


def _shown(
    nb_dec: int = 3,
    nbelements: float = 10,
    ncp: float = 3,
    align_names: bool = True,
    file: Destination = None,
) -> Shown:
    """The options are those of a PCA's summary, less `nbind`."""
    return shown(nb_dec, nbelements, None, ncp, align_names, file)


@summary_method(_shown)
def summary_ca(res: Any, show: Shown) -> Printout:
    """The test of independence, the eigenvalues, and the first rows and columns on the first axes.

    Below the call, `print` shows the text of R's `summary`, line for line.
    """
    blocks = [
        SummaryTable("Rows", res.row, ACTIVE, lead="inertia", sets_margin=True),
        SummaryTable("Columns", res.col, ACTIVE, lead="inertia"),
        sup_block("row", res.row_sup),
        sup_block("column", res.col_sup),
        sup_block("continuous variable", res.quanti_sup, tells_cut=False),
        sup_block("categorical variable", res.quali_sup, [*PASSIVE, "v_test"], tells_cut=False),
    ]
    test = res.chi_square()
    note = (
        "The chi square of independence between the two variables is equal to "
        f"{format_number(test.statistic)} (p-value =  {format_number(test.p_value)} )."
    )
    return summarise(res, blocks, show, note=note)
