"""The printouts of AFD, of discrimin and of its permutation test."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyfactominer.results.layout import Table, format_number, matrix_table, vector_table
from pyfactominer.results.printout import Printout, Section
from pyfactominer.tables.messages import check_integer

if TYPE_CHECKING:
    from pyfactominer.methods.discriminant.afd import AFDResult
    from pyfactominer.methods.discriminant.discrimin import DiscriminResult, RandTest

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
