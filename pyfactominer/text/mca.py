"""The summary of an MCA."""

from typing import TYPE_CHECKING, Any

from pyfactominer.text.printout import Printout
from pyfactominer.text.summary import Block, Destination, summarise

if TYPE_CHECKING:
    from pyfactominer.methods.mca_result import MCAResult


def _ratios(title: str, elements: Any) -> Block:
    return Block(title, elements, ["eta2"], ruled=False, tells_cut=False)


def summary_mca(
    res: "MCAResult",
    nb_dec: int = 3,
    nbelements: float = 10,
    nbind: float | None = None,
    ncp: float = 3,
    align_names: bool = True,
    file: Destination = None,
) -> Printout:
    """The eigenvalues, and the first individuals, categories and variables on the first axes.

    Below the call, `print` shows the text of R's `summary`, line for line. The options are those
    of a PCA's summary.
    """
    active, passive = ["coord", "contrib", "cos2"], ["coord", "cos2"]
    blocks = [
        Block("Individuals", res.ind, active, individuals=True, sets_margin=True),
        Block(
            "Supplementary individuals",
            res.ind_sup,
            passive,
            singular="Supplementary individual",
            individuals=True,
        ),
        Block("Categories", res.var, [*active, "v_test"]),
        _ratios("Categorical variables (eta2)", res.var),
        Block("Supplementary categories", res.quali_sup, [*passive, "v_test"]),
        _ratios("Supplementary categorical variables (eta2)", res.quali_sup),
        Block(
            "Supplementary continuous variables",
            res.quanti_sup,
            ["coord"],
            singular="Supplementary continuous variable",
        ),
    ]
    options = (nb_dec, nbelements, nbind, ncp, align_names, file)
    named = [block for block in blocks if block.ruled]
    return summarise(res.call.call, res.eig.iloc[:, :3], blocks, *options, aligned_on=named)
