"""For each analysis: what its rotation's criterion reads, and how each of its blocks turns."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from pyfactominer.core.rotation import Loadings
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats
from pyfactominer.methods.pca_result import PCAResult
from pyfactominer.methods.rotate_result import LinkedVariables, RotatedPCA
from pyfactominer.methods.rotate_turn import Turn, leading, unit_vectors, with_leading
from pyfactominer.methods.supplementary import sup_levels
from pyfactominer.tables.levels import factor


@dataclass(frozen=True)
class Recipe:
    """An unrotated result, as a rotation needs it."""

    result: ClassVar[Any]
    res: Any

    def links(self) -> pd.DataFrame:
        """The correlation ratio or squared correlation of each active variable with each axis."""
        raise NotImplementedError

    def vectors(self, dim: int) -> Floats:
        """The unit vectors of the first axes, which the rule for signs reads."""
        return unit_vectors(self.res.var, dim)

    def loadings(self, deviations: Floats) -> Loadings:
        """The loadings on the first axes, whose scores have these standard deviations."""
        raise NotImplementedError

    def blocks(self, turn: Turn, eta2: pd.DataFrame) -> dict[str, Any]:
        """The fields that change, given the new `links`."""
        res = self.res
        return {
            "eig": turn.eig(res.eig),
            "svd": turn.svd(res.svd),
            "ind": turn.rows(res.ind),
            "ind_sup": turn.rows(res.ind_sup),
            "quanti_sup": turn.columns(res.quanti_sup),
        }

    def _with_ratios(self, factors: Any, turn: Turn) -> Any:
        """A block of supplementary factors, with its `eta2` measured on the rotated scores."""
        if factors is None:
            return None
        res, table = self.res, self.res.active_table()
        scores = leading(res.ind.coord, turn.dim) @ turn.of_scores
        columns = {name: factor(table[name]) for name in factors.eta2.index}
        found = sup_levels(columns, Rows(len(scores), weights=res._row_weights()), scores)
        return replace(factors, eta2=with_leading(factors.eta2, found.eta2))


class _PCA(Recipe):
    result = RotatedPCA

    def links(self) -> pd.DataFrame:
        return self.res.var.cos2

    def loadings(self, deviations: Floats) -> Loadings:
        cor = leading(self.res.var.cor, len(deviations))
        weights = self.res.call.col_w.to_numpy() * ~np.isnan(cor[:, 0])  # constant columns are out
        return Loadings(np.nan_to_num(cor), np.ones(len(cor), dtype=int), weights)

    def blocks(self, turn: Turn, eta2: pd.DataFrame) -> dict[str, Any]:
        return {
            **super().blocks(turn, eta2),
            "var": LinkedVariables(**vars(turn.columns(self.res.var)), eta2=eta2),
            "quali_sup": self._with_ratios(turn.centres(self.res.quali_sup), turn),
        }


def recipe_for(res: Any) -> Recipe:
    """The recipe of a result that can be rotated."""
    for kind, recipe in [(PCAResult, _PCA)]:
        if isinstance(res, kind):
            return recipe(res)
    name = type(res).__name__
    hint = {
        "CAResult": " A CA has no variables to tie to its axes. If its table crosses two "
        "categorical columns, rotate the MCA of those columns.",
        "DataFrame": " Analyse the table first, as in rotate(MCA(X)).",
    }.get(name, "")
    raise TypeError(f"rotate takes the result of PCA, MCA or FAMD, not a {name}.{hint}")
