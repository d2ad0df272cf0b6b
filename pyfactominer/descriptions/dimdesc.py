"""What goes with each axis of a factorial analysis."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.descriptions.condes import (
    Condes,
    check_proba,
    condes_call,
    describe_scores,
    labelled_factors,
)
from pyfactominer.descriptions.dimdesc_ca import CAAxis, describe_ca
from pyfactominer.methods.ca import CAResult
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.results.printout import Printable, Printout, Section
from pyfactominer.results.recipe import Call, as_in_r
from pyfactominer.results.result import NamedResult
from pyfactominer.tables.selectors import axis_positions


class Dimdesc(Printable, NamedResult[Any]):
    """A `Condes` under the name of each axis, and R's `call`. For a CA, a `CAAxis`."""

    def _printout(self) -> Printout:
        sections = []
        for name, found in self.items():
            heading = f"${name}" if " " not in name else f"$`{name}`"
            if isinstance(found, Condes):
                sections += [Section(heading), *found._sections(), Section("", "")]
            elif isinstance(found, CAAxis):
                sections += [Section(heading), *found._printout(heading).sections, Section("", "")]
        return Printout(sections)


@as_in_r("FactoMineR")
def dimdesc(res: Any, axes: Any = None, proba: float = 0.05) -> Dimdesc:
    """Describe axes by all the variables, active and supplementary, as FactoMineR's `dimdesc`.

    `axes` are numbered from 1: by default the first three, or as many as there are. For a CA,
    each axis lists the rows and the columns by rising coordinate, then tests the variables of
    `quanti_sup` and `quali_sup`.

    >>> from pyfactominer import PCA, load_dataset
    >>> dimdesc(PCA(load_dataset("iris"), quali_sup="Species"))["Dim.1"]["quali"].round(3)
                R2  p.value
    Species  0.935      0.0
    """
    asked = Call(dimdesc, locals())
    if not isinstance(res, Factorial):
        raise TypeError(f"res must be a result such as PCA(X), not a {type(res).__name__}.")
    if from_moments := getattr(res, "_dimdesc", None):  # a fit on Dask
        return Dimdesc(from_moments(axes, check_proba(proba)))
    scores, proba = res._scores(), check_proba(proba)
    chosen = slice(3) if axes is None else axis_positions(axes, scores.shape[1])
    recipe = asked.recipe(axes=np.arange(scores.shape[1])[chosen])
    if isinstance(res, CAResult):
        return Dimdesc(describe_ca(res, scores.iloc[:, chosen], proba), recipe)
    scores, frame = scores.iloc[:, chosen], res.active_table()
    counts, factors = res._weights().counts, labelled_factors(frame)
    found = describe_scores(scores.to_numpy(), frame, factors, counts, proba)
    first = scores.iloc[:, :1].drop(columns=frame.columns, errors="ignore")
    call = condes_call(pd.concat([first, frame], axis=1), factors, 0, counts, proba)
    return Dimdesc({**dict(zip(scores.columns, found, strict=True)), "call": call}, recipe)
