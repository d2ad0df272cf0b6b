"""The summary of a CaGalt."""

from dataclasses import replace
from types import SimpleNamespace
from typing import TYPE_CHECKING

import numpy as np

from pyfactominer.tables.messages import whole
from pyfactominer.text.printout import Printout, Section
from pyfactominer.text.summary import Block, Destination, summarise, write_summary
from pyfactominer.text.tables import Table

if TYPE_CHECKING:
    from pyfactominer.methods.cagalt_result import CaGaltResult


def _with_correlations(section: Section) -> Section:
    """The table of numeric variables, whose middle columns are headed cor1, cor2..."""
    assert isinstance(section.body, Table)
    numbers = iter(range(1, len(section.body.columns)))
    columns = [f"cor{next(numbers)}" if name == "ctr" else name for name in section.body.columns]
    return replace(section, body=replace(section.body, columns=columns))


def summary_cagalt(
    res: "CaGaltResult",
    nb_dec: int = 3,
    nbelements: float = 10,
    nbind: float | None = None,
    ncp: float = 3,
    align_names: bool = True,
    file: Destination = None,
) -> Printout:
    """The eigenvalues, the first individuals, the frequencies that contribute most, the variables.

    Below the call, `print` shows the text of R's `summary`, line for line.

    nb_dec: the number of decimals.
    nbelements, nbind: the most rows in a table, and in that of the individuals.
    ncp: the number of axes shown.
    align_names: give the names one width in all the tables.
    file: a path or an open text file, which gets the text as well. An earlier summary at the
        path is replaced, and any other file is refused.
    """
    most = whole("nbelements", nbelements, least=0)
    people = most if nbind is None else whole("nbind", nbind, least=0)
    order = np.argsort(-res.freq.contrib.to_numpy()[:, :2].sum(axis=1), kind="stable")
    words = SimpleNamespace(**{name: res.freq[name].take(order) for name in res.freq})
    cut = f" (the {people} first individuals)" * (people < len(res.ind.coord))
    best = f" (the {most} first most contributed frequencies on the first principal plane)"
    short, long = ["coord", "cos2"], ["coord", "contrib", "cos2"]
    blocks = [
        Block(
            f"Individuals{cut}", res.ind, short, individuals=True, sets_margin=True, tells_cut=False
        ),
        Block(f"Frequencies{best * (most < len(order))}", words, long, tells_cut=False),
        Block("Categorical variables", res.quali_var, short),
    ]
    if numbers := res.quanti_var:
        shown = SimpleNamespace(coord=numbers.coord, contrib=numbers.cor, cos2=numbers.cos2)
        blocks.append(Block("Quantitative variables", shown, long))
    aligned_on = [blocks[0], replace(blocks[1], elements=res.freq), *blocks[2:]]
    options = (nb_dec, most, people, ncp, align_names, None)
    printout = summarise(res.call.call, res.eig, blocks, *options, aligned_on=aligned_on)
    if numbers and most:
        printout = Printout([*printout.sections[:-1], _with_correlations(printout.sections[-1])])
    if file is not None and file != "":
        write_summary(printout, file)
    return printout
