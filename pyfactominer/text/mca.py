"""The summary of an MCA."""

from collections.abc import Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import pandas as pd

from pyfactominer.tables.messages import flag, whole
from pyfactominer.text.labels import cells_of, escaped, labels_of
from pyfactominer.text.printout import Printout
from pyfactominer.text.summary import Block, Destination, summarise

if TYPE_CHECKING:
    from pyfactominer.methods.mca_result import MCAResult


def aligned(blocks: Sequence[Block], names: Sequence[pd.Index]) -> list[Block]:
    """`blocks` with a margin as wide as the longest of `names`, which need not all be shown."""
    margin = max(len(label) for index in names for label in ["", *labels_of(index)])

    def widened(block: Block) -> Block:
        table = getattr(block.elements, block.fields[0])
        first, *rest = labels_of(table.index)
        labels = [first + " " * (margin - cells_of(escaped(first))), *rest]
        tables = vars(block.elements) | {block.fields[0]: table.set_axis(labels)}
        return replace(block, elements=SimpleNamespace(**tables))

    return [widened(block) for block in blocks if block.elements is not None]


def _ratios(title: str, elements: Any, most: int) -> Block:
    """A table of correlation ratios, whose title doesn't say that it is cut."""
    first = elements and SimpleNamespace(eta2=elements.eta2.iloc[: max(most, 1)])
    return Block(title, first, ["eta2"], ruled=False)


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
    most = whole("nbelements", nbelements, least=0)
    active, passive = ["coord", "contrib", "cos2"], ["coord", "cos2"]
    blocks = [
        Block("Individuals", res.ind, active, individuals=True),
        Block(
            "Supplementary individuals",
            res.ind_sup,
            passive,
            singular="Supplementary individual",
            individuals=True,
        ),
        Block("Categories", res.var, [*active, "v_test"]),
        _ratios("Categorical variables (eta2)", res.var, most),
        Block("Supplementary categories", res.quali_sup, [*passive, "v_test"]),
        _ratios("Supplementary categorical variables (eta2)", res.quali_sup, most),
        Block(
            "Supplementary continuous variables",
            res.quanti_sup,
            ["coord"],
            singular="Supplementary continuous variable",
        ),
    ]
    if flag("align_names", align_names):
        parts = (res.ind_sup, res.var, res.quali_sup, res.quanti_sup)
        names = [part.coord.index[:most] for part in parts if part]
        blocks = aligned(blocks, [res.ind.coord.index, *names])
    options = (nb_dec, nbelements, nbind, ncp, False, file)
    return summarise(res.call.call, res.eig.iloc[:, :3], blocks, *options)
