"""The printout and the summary of an HMFA."""

from types import SimpleNamespace
from typing import TYPE_CHECKING

from pyfactominer.results.layout import Table
from pyfactominer.results.printout import Printout, Section
from pyfactominer.text.summary import ACTIVE, SummaryTable, summarise
from pyfactominer.text.summary_options import Shown, shown, summary_method

if TYPE_CHECKING:
    from pyfactominer.methods.mfa.hmfa import HMFAResult

_FIELDS = {
    "eig": "eigenvalues",
    "group": "results for all the groups",
    "ind": "results for the individuals",
    "partial": "partial coordinates for the individuals",
    "quanti.var": "results for the quantitative variables",
    "quali.var": "results for the categorical variables",
}


def printout_hmfa(res: "HMFAResult") -> Printout:
    """What R's `print` shows: the fields that there are."""
    present = [name for name in _FIELDS if name in list(res)]
    cells = [[f'"${name}"' for name in present], [f'"{_FIELDS[name]}"' for name in present]]
    table = Table(range(1, len(present) + 1), ["name", "description"], cells, right=False)
    return Printout(
        [
            Section("**Results of the Hierarchical Multiple Factor Analysis (HMFA)**\n"),
            Section(f"There are {len(res.ind.coord)} individuals\n"),
            Section("*Results are available in the following objects :\n", table),
        ]
    )


@summary_method(shown)
def summary_hmfa(res: "HMFAResult", show: Shown) -> Printout:
    """The eigenvalues, and the first groups, individuals, variables and categories.

    R has no such summary. The layout is that of an MFA's.
    """
    blocks = [
        *(
            SummaryTable(f"Groups of level {number}", SimpleNamespace(coord=coord), ["coord"])
            for number, coord in enumerate(res.group.coord, 1)
        ),
        SummaryTable("Individuals", res.ind, ACTIVE, lead="dist", individuals=True),
        SummaryTable("Continuous variables", res.quanti_var, ACTIVE),
        SummaryTable("Categories", res.quali_var, ACTIVE[:2]),
    ]
    return summarise(res, blocks, show)
