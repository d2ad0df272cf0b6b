"""The summary of a CaGalt."""

from dataclasses import replace
from types import SimpleNamespace
from typing import TYPE_CHECKING

from pyfactominer.core.ranking import falling
from pyfactominer.results.layout import Table
from pyfactominer.results.printout import Printout, Section
from pyfactominer.text.summary import ACTIVE, PASSIVE, SummaryTable, summarise
from pyfactominer.text.summary_options import Shown, shown, summary_method

if TYPE_CHECKING:
    from pyfactominer.methods.multitable.cagalt import CaGaltResult


def _with_correlations(section: Section) -> Section:
    """The table of numeric variables, whose middle columns are headed cor1, cor2..."""
    assert isinstance(section.body, Table)
    numbers = iter(range(1, len(section.body.columns)))
    columns = [f"cor{next(numbers)}" if name == "ctr" else name for name in section.body.columns]
    return replace(section, body=replace(section.body, columns=columns))


@summary_method(shown)
def summary_cagalt(res: "CaGaltResult", show: Shown) -> Printout:
    """The eigenvalues, the first individuals, the frequencies that contribute most, the variables.

    Below the call, `print` shows the text of R's `summary`, line for line.
    """
    most, people = show.nbelements, show.nbind
    order = falling(res.freq.contrib.to_numpy()[:, :2].sum(axis=1))
    words = SimpleNamespace(**{name: res.freq[name].take(order) for name in res.freq})
    cut = f" (the {people} first individuals)" * (people < len(res.ind.coord))
    best = f" (the {most} first most contributed frequencies on the first principal plane)"
    blocks = [
        SummaryTable(
            f"Individuals{cut}",
            res.ind,
            PASSIVE,
            individuals=True,
            sets_margin=True,
            tells_cut=False,
        ),
        SummaryTable(f"Frequencies{best * (most < len(order))}", words, ACTIVE, tells_cut=False),
        SummaryTable("Categorical variables", res.quali_var, PASSIVE),
    ]
    if numbers := res.quanti_var:
        cor = SimpleNamespace(coord=numbers.coord, contrib=numbers.cor, cos2=numbers.cos2)
        blocks.append(SummaryTable("Quantitative variables", cor, ACTIVE))
    aligned_on = [blocks[0], replace(blocks[1], elements=res.freq), *blocks[2:]]
    printout = summarise(res, blocks, show, aligned_on=aligned_on)
    if numbers and most:
        return Printout([*printout.sections[:-1], _with_correlations(printout.sections[-1])])
    return printout
