"""The summary of each method: which of its blocks are shown, and in which order."""

import math
from dataclasses import replace
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyfactominer.core.ranking import falling
from pyfactominer.results.layout import Table, format_number, labels_of, matrix_table, vector_table
from pyfactominer.results.printout import Printout, Section
from pyfactominer.tables.messages import check_integer
from pyfactominer.text.summary import (
    ACTIVE,
    PASSIVE,
    Destination,
    Shown,
    SummaryTable,
    axis_names,
    shown,
    summarise,
    summary_method,
    sup_block,
    table_cells,
)

if TYPE_CHECKING:
    from pyfactominer.methods.discriminant.afd import AFDResult
    from pyfactominer.methods.discriminant.discrimin import DiscriminResult, RandTest
    from pyfactominer.methods.mfa.hmfa import HMFAResult
    from pyfactominer.methods.multitable.cagalt import CaGaltResult
    from pyfactominer.methods.rotate import Rotated


@summary_method(shown)
def summary_pca(res: Any, show: Shown) -> Printout:
    """The eigenvalues, and the first individuals, variables and categories on the first axes.

    Below the call, `print` shows the text of R's `summary`, line for line.
    """
    rows, numbers, levels = (getattr(res, f"{x}_sup", None) for x in ("ind", "quanti", "quali"))
    blocks = [
        SummaryTable("Individuals", res.ind, ACTIVE, lead="dist", individuals=True),
        sup_block("individual", rows, lead="dist", individuals=True),
        SummaryTable("Variables", res.var, ACTIVE, sets_margin=True),
        sup_block("continuous variable", numbers),
        SummaryTable("Supplementary categories", levels, [*PASSIVE, "v_test"], lead="dist"),
    ]
    return summarise(res, blocks, show)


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


def _ratios(title: str, elements: Any) -> SummaryTable:
    return SummaryTable(title, elements, ["eta2"], ruled=False, tells_cut=False)


@summary_method(shown)
def summary_mca(res: Any, show: Shown) -> Printout:
    """The eigenvalues, and the first individuals, categories and variables on the first axes.

    Below the call, `print` shows the text of R's `summary`, line for line.
    """
    blocks = [
        SummaryTable("Individuals", res.ind, ACTIVE, individuals=True, sets_margin=True),
        sup_block("individual", res.ind_sup, individuals=True),
        SummaryTable("Categories", res.var, [*ACTIVE, "v_test"]),
        _ratios("Categorical variables (eta2)", res.var),
        SummaryTable("Supplementary categories", res.quali_sup, [*PASSIVE, "v_test"]),
        _ratios("Supplementary categorical variables (eta2)", res.quali_sup),
        sup_block("continuous variable", res.quanti_sup, ["coord"]),
    ]
    return summarise(res, blocks, show, aligned_on=[block for block in blocks if block.ruled])


@summary_method(shown)
def summary_famd(res: Any, show: Shown) -> Printout:
    """The eigenvalues, and the first individuals, variables and categories on the first axes.

    Below the call, `print` shows the text of R's `summary`, line for line.
    """
    blocks = [
        SummaryTable(
            "Individuals", res.ind, ACTIVE, lead="dist", individuals=True, sets_margin=True
        ),
        sup_block("individual", res.ind_sup, lead="dist", individuals=True),
        SummaryTable("Continuous variables", res.quanti_var, ACTIVE),
        sup_block("continuous variable", res.quanti_sup),
        SummaryTable("Categories", res.quali_var, [*ACTIVE, "v_test"]),
        SummaryTable("Supplementary categories", res.quali_sup, [*PASSIVE, "v_test"], lead="dist"),
    ]
    named = [*blocks[:2], SummaryTable("Variables", res.var, ["coord"]), *blocks[3:]]
    return summarise(res, blocks, show, aligned_on=named)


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


def turn_words(res: "Rotated") -> str:
    """Which axes turned, and by how much if they are a plane."""
    if res.theta is None:
        return f"axes 1 to {res.dim}"
    return f"axes 1 and 2, by {res.theta:.4f} radians ({math.degrees(res.theta):.2f} degrees)"


def criterion_words(res: "Rotated") -> str:
    """The criterion before and after."""
    return ", ".join(f"{format_number(value, 5)} {when}" for when, value in res.criterion.items())


@summary_method(shown)
def summary_rotated(res: "Rotated", show: Shown) -> Printout:
    """The rotation and each variable's link with its axes, then the analysis's own summary."""
    usual = type(res.unrotated).summary(res, **vars(show) | {"file": None})  # type: ignore[arg-type]
    decimals, most = show.nb_dec, show.nbelements
    names, links = axis_names(res.dim), res["var"].eta2.iloc[:, : res.dim]
    turn = Table([f"Old {name}" for name in names], names, table_cells(res.rotation, decimals))
    sections = [
        usual.sections[0],
        Section("\nRotation", f"Turned {turn_words(res)}.\nCriterion: {criterion_words(res)}."),
        Section("\nRotation matrix", turn),
    ]
    if most and "eta2" not in res.unrotated.var:  # an MCA's summary has this table
        cut, links = f" (the {most} first)" * (most < len(links)), links.iloc[:most]
        table = Table(labels_of(links.index), names, table_cells(links, decimals))
        sections.append(Section(f"\nLinks with the rotated axes (eta2 or r2){cut}", table))
    for section in usual.sections[1:]:
        if section.heading.strip() == "Eigenvalues":
            section = replace(section, heading="\nVariances after rotation")
        if section.heading or section.body:
            sections.append(section)
    return Printout(sections)


_CONTENTS = {
    "fa": "loadings / canonical weights",
    "li": "canonical scores",
    "va": "cos(variables, canonical scores)",
    "cp": "cos(components, canonical scores)",
    "gc": "class scores",
}


def summary_afd(res: "AFDResult", digits: int = 4) -> Printout:
    """The powers, the axes, the correlations and the group centres, to `digits` digits."""
    digits = min(check_integer("digits", digits), 15)
    powers = pd.DataFrame({"power": res.power, "ratio": res.ratio})
    centres = pd.concat([res.weights.rename("weight"), res.centre_scores], axis=1)
    tables = {
        "Discriminant power l, and ratio l / (1 - l)": powers,
        "Axes u": res.u,
        "Correlations of the variables with the scores": res.cor,
        "Group centres": centres,
    }
    sections = (Section(f"\n{name}:", matrix_table(one, digits)) for name, one in tables.items())
    return Printout([Section("Call:", res.call), *sections])


def summary_discrimin(res: "DiscriminResult") -> Printout:
    """What ade4 prints for the result."""
    values = " ".join(format_number(float(f"{value:.4g}")) for value in res.eig.iloc[:5])
    sizes = np.array([res[name].shape for name in _CONTENTS]).T.astype(str).tolist()
    cells = [[f"${name}" for name in _CONTENTS], *sizes, list(_CONTENTS.values())]
    table = Table(range(1, 6), ["data.frame", "nrow", "ncol", "content"], cells, right=False)
    lines = [
        f"call: {res.call}",
        "class: discrimin \n",
        f"$nf (axis saved) : {res.nf}\n",
        f"eigen values: {values}{' ...' * (len(res.eig) > 5)}\n",
    ]
    return Printout(
        [Section("Discriminant analysis", "\n".join(lines)), Section("", table), Section("", "")]
    )


def summary_randtest(test: "RandTest") -> Printout:
    """What ade4 prints for the test."""
    lines = [
        f"Call: {test.call}\n",
        f"Observation: {format_number(test.obs)} \n",
        f"Based on {test.rep} replicates",
        f"Simulated p-value: {format_number(test.pvalue)} ",
        f"Alternative hypothesis: {test.alter} \n",
    ]
    return Printout(
        [Section("Monte-Carlo test", "\n".join(lines)), Section("", vector_table(test.expvar))]
    )
