"""The summary of a FAMD."""

from typing import TYPE_CHECKING

from pyfactominer.text.printout import Printout
from pyfactominer.text.summary import Block, Destination, summarise

if TYPE_CHECKING:
    from pyfactominer.methods.famd_result import FAMDResult


def summary_famd(
    res: "FAMDResult",
    nb_dec: int = 3,
    nbelements: float = 10,
    nbind: float | None = None,
    ncp: float = 3,
    align_names: bool = True,
    file: Destination = None,
) -> Printout:
    """The eigenvalues, and the first individuals, variables and categories on the first axes.

    Below the call, `print` shows the text of R's `summary`, line for line. The options are those
    of a PCA's summary.
    """
    active, passive = ["coord", "contrib", "cos2"], ["coord", "cos2"]
    blocks = [
        Block("Individuals", res.ind, active, lead="dist", individuals=True, sets_margin=True),
        Block(
            "Supplementary individuals",
            res.ind_sup,
            passive,
            lead="dist",
            singular="Supplementary individual",
            individuals=True,
        ),
        Block("Continuous variables", res.quanti_var, active),
        Block(
            "Supplementary continuous variables",
            res.quanti_sup,
            passive,
            singular="Supplementary continuous variable",
        ),
        Block("Categories", res.quali_var, [*active, "v_test"]),
        Block("Supplementary categories", res.quali_sup, [*passive, "v_test"], lead="dist"),
    ]
    options = (nb_dec, nbelements, nbind, ncp, align_names, file)
    named = [block for block in blocks if block.elements is not res.quanti_var]
    named.append(Block("Variables", res.var, ["coord"]))
    return summarise(res.call.call, res.eig, blocks, *options, aligned_on=named)
