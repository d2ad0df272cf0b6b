"""The summary of an MFA."""

from types import SimpleNamespace
from typing import TYPE_CHECKING

from pyfactominer.text.printout import Printout
from pyfactominer.text.summary import Block, Destination, summarise

if TYPE_CHECKING:
    from pyfactominer.methods.mfa_result import MFAResult


def summary_mfa(
    res: "MFAResult",
    nb_dec: int = 3,
    nbelements: float = 10,
    nbind: float | None = None,
    ncp: float = 3,
    align_names: bool = True,
    file: Destination = None,
) -> Printout:
    """The eigenvalues, and the first groups, individuals, variables and categories.

    Below the call, `print` shows the text of R's `summary`, line for line. The options are those
    of a PCA's summary.
    """
    active, passive, group = ["coord", "contrib", "cos2"], ["coord", "cos2"], res.group
    aside = SimpleNamespace(coord=group.coord_sup, cos2=group.cos2_sup)
    blocks = [
        Block("Groups", group, active, sets_margin=True, tells_cut=False),
        Block(
            "Supplementary groups",
            aside if res.call.num_group_sup else None,
            passive,
            singular="Supplementary group",
        ),
        Block("Individuals", res.ind, active, individuals=True),
        Block(
            "Supplementary individuals",
            res.ind_sup,
            passive,
            singular="Supplementary individual",
            individuals=True,
        ),
        Block("Continuous variables", res.quanti_var, active, singular="Continuous variable"),
        Block(
            "Supplementary continuous variables",
            res.quanti_var_sup,
            passive,
            singular="Supplementary continuous variable",
        ),
        Block("Categories", res.quali_var, [*active, "v_test"]),
        Block("Supplementary categories", res.quali_var_sup, [*passive, "v_test"]),
        Block("Frequencies", res.freq, active),
        Block("Supplementary frequencies", res.freq_sup, passive),
    ]
    options = (nb_dec, nbelements, nbind, ncp, align_names, file)
    return summarise(res.call.call, res.eig, blocks, *options, aligned_on=[blocks[0], *blocks[2:]])
