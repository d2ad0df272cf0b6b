"""The summary of a CA."""

from typing import TYPE_CHECKING, Any

from pyfactominer.text.numbers import format_number
from pyfactominer.text.printout import Printout
from pyfactominer.text.summary import Block, Destination, summarise

if TYPE_CHECKING:
    from pyfactominer.methods.ca_result import CAResult


def _variables(kind: str, elements: Any, fields: list[str]) -> Block:
    title = f"Supplementary {kind} variable"
    return Block(f"{title}s", elements, fields, singular=title, tells_cut=False)


def summary_ca(
    res: "CAResult",
    nb_dec: int = 3,
    nbelements: float = 10,
    ncp: float = 3,
    align_names: bool = True,
    file: Destination = None,
) -> Printout:
    """The test of independence, the eigenvalues, and the first rows and columns on the first axes.

    Below the call, `print` shows the text of R's `summary`, line for line.

    nb_dec: the number of decimals.
    nbelements: the most rows in a table. `float("inf")` shows them all.
    ncp: the number of axes shown, at most those that the analysis kept.
    align_names: give the names one width in all the tables.
    file: a path or an open text file, which gets the text as well. An earlier summary at the
        path is replaced, and any other file is refused.
    """
    active, passive = ["coord", "contrib", "cos2"], ["coord", "cos2"]
    blocks = [
        Block("Rows", res.row, active, lead="inertia", sets_margin=True),
        Block("Columns", res.col, active, lead="inertia"),
        Block("Supplementary rows", res.row_sup, passive, singular="Supplementary row"),
        Block("Supplementary columns", res.col_sup, passive, singular="Supplementary column"),
        _variables("continuous", res.quanti_sup, passive),
        _variables("categorical", res.quali_sup, [*passive, "v_test"]),
    ]
    test = res.chi_square()
    note = (
        "The chi square of independence between the two variables is equal to "
        f"{format_number(test.statistic)} (p-value =  {format_number(test.p_value)} )."
    )
    options = (nb_dec, nbelements, None, ncp, align_names, file)
    return summarise(res.call.call, res.eig, blocks, *options, note=note)
