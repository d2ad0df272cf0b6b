"""For each analysis: what the criterion of its rotation reads, and how each of its blocks turns."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.rotation import Loadings
from pyfactominer.core.moments import ratio
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.famd_result import FAMDResult
from pyfactominer.methods.mca_result import MCAResult
from pyfactominer.methods.pca_result import PCAResult
from pyfactominer.methods.rotate_result import (
    LinkedMixedVariables,
    LinkedVariables,
    RotatedFAMD,
    RotatedMCA,
    RotatedPCA,
)
from pyfactominer.methods.rotate_turn import Turn, leading, with_leading
from pyfactominer.methods.supplementary import FactorLinks, sup_levels
from pyfactominer.tables.levels import factor


@dataclass(frozen=True)
class Unrotated:
    """An unrotated result, as the rotation of its first `dim` axes needs it."""

    result: ClassVar[Any]
    res: Any
    dim: int

    def vectors(self) -> Floats:
        """The unit vectors of the axes, in the space where the rule for signs applies."""
        return leading(self.res.svd.V, self.dim) * np.sqrt(self.res._metric().weights)[:, None]

    def links(self) -> pd.DataFrame:
        """The correlation ratio or squared correlation of each active variable with each axis."""
        raise NotImplementedError

    def loadings(self) -> Loadings:
        """What the criterion reads. A constant variable has no weight in it."""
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

    def _with_ratios(self, block: Any, turn: Turn) -> Any:
        """The turned block of supplementary factors, with their ratios on the rotated scores."""
        if block is None:
            return None
        res, table = self.res, self.res.active_table()
        factors = {name: factor(table[name]) for name in block.eta2.index}
        scores = leading(res.ind.coord, self.dim) @ turn.of_scores
        found = sup_levels(factors, Rows(len(table), weights=res._weights().values), scores)
        eta2 = self._ratios(found, leading(block.coord, self.dim), turn)
        return replace(block, eta2=with_leading(block.eta2, eta2))

    def _ratios(self, found: FactorLinks, coord: Floats, turn: Turn) -> Floats:
        return found.eta2

    def _scaled_vectors(self) -> Floats:
        return self.vectors() * self.res.svd.vs.to_numpy()[: self.dim]

    def _level_counts(self) -> Ints:
        return np.bincount(pd.factorize(self.res.call.variable)[0])


class _RotationOfPCA(Unrotated):
    result = RotatedPCA

    def links(self) -> pd.DataFrame:
        return self.res.var.cos2

    def loadings(self) -> Loadings:
        cor = leading(self.res.var.cor, self.dim)
        weights = self.res.call.col_w.to_numpy() * ~np.isnan(cor[:, 0])
        return Loadings(np.nan_to_num(cor), np.ones(len(cor), dtype=int), weights)

    def blocks(self, turn: Turn, eta2: pd.DataFrame) -> dict[str, Any]:
        return super().blocks(turn, eta2) | {
            "var": LinkedVariables(**vars(turn.columns(self.res.var)), eta2=eta2),
            "quali_sup": self._with_ratios(turn.centres(self.res.quali_sup), turn),
        }


class _RotationOfMCA(Unrotated):
    result = RotatedMCA

    def links(self) -> pd.DataFrame:
        return self.res.var.eta2

    def loadings(self) -> Loadings:
        sizes, margin = self._level_counts(), self.res.call.marge_col.to_numpy()
        counts = (sizes > 1) & (np.add.reduceat(margin, np.cumsum(sizes) - sizes) > 0)
        return Loadings(self._scaled_vectors() * np.sqrt(len(sizes)), sizes, counts.astype(float))

    def blocks(self, turn: Turn, eta2: pd.DataFrame) -> dict[str, Any]:
        res, burt = self.res, self.res.call.method == "Burt"
        categories = turn.burt_categories if burt else turn.columns
        return super().blocks(turn, eta2) | {
            "eig": turn.eig(res.eig, 4 if burt else 2),
            "var": replace(categories(res.var), eta2=eta2),
            "excl": categories(res.excl),
            "quali_sup": self._with_ratios(categories(res.quali_sup), turn),
        }

    def _ratios(self, found: FactorLinks, coord: Floats, turn: Turn) -> Floats:
        call = self.res.call
        if call.na_method != "Average" or call.tab_disj is not None:
            return found.eta2
        means = coord / (turn.after if call.method == "Burt" else 1)
        return _between(means, found.scores.weights, found.scores.sizes)


class _RotationOfFAMD(Unrotated):
    result = RotatedFAMD

    def links(self) -> pd.DataFrame:
        return self.res.var.coord

    def loadings(self) -> Loadings:
        call, levels = self.res.call, self._level_counts()
        varies = call.ecart_type.to_numpy()[: len(call.centre) - len(call.prop)] > 0
        sizes = np.append(np.ones(len(varies), dtype=int), levels)
        return Loadings(self._scaled_vectors(), sizes, np.append(varies, levels > 1) * 1.0)

    def blocks(self, turn: Turn, eta2: pd.DataFrame) -> dict[str, Any]:
        res, old = self.res, self.res.var
        blocks = super().blocks(turn, eta2) | {
            "quanti_var": turn.columns(res.quanti_var),
            "quali_var": turn.centres(res.quali_var),
            "quali_sup": self._with_ratios(turn.centres(res.quali_sup), turn),
        }
        contrib = with_leading(old.contrib, 100 * leading(eta2, self.dim) / turn.after**2)
        var = LinkedMixedVariables(eta2, contrib, self._cos2(eta2, old.coord, old.cos2), eta2=eta2)
        if old.coord_sup is not None:
            parts = [("quanti_sup", "cos2"), ("quali_sup", "eta2")]
            links = pd.concat([blocks[name][part] for name, part in parts if blocks[name]])
            cos2 = self._cos2(links, old.coord_sup, old.cos2_sup)
            var = replace(var, coord_sup=links, cos2_sup=cos2)
        return blocks | {"var": var}

    def _ratios(self, found: FactorLinks, coord: Floats, turn: Turn) -> Floats:
        if self.res.call.tab_disj is None:
            return found.eta2
        levels = self.res.call.quali_sup
        return _between(coord / turn.after, levels.nombre.to_numpy(), levels.modalite.to_numpy())

    def _cos2(self, links: pd.DataFrame, before: pd.DataFrame, cos2: pd.DataFrame) -> pd.DataFrame:
        """A variable's cos2 is its squared link, times a factor of its own."""
        factors = ratio(cos2.to_numpy().sum(axis=1), (before.to_numpy() ** 2).sum(axis=1), 0.0)
        values = leading(links, self.dim) ** 2 * factors[:, None]
        return with_leading(cos2, values).where(cos2.notna())


def _between(means: Floats, weights: Floats, sizes: Ints) -> Floats:
    """The ratios of factors whose gaps are shared among their levels, from standardised means."""
    starts, weights = np.cumsum(sizes) - sizes, weights[:, None]
    return np.add.reduceat(weights * means**2, starts) / np.add.reduceat(weights, starts)


def recipe_for(res: Any) -> type[Unrotated]:
    """The recipe of a result that can be rotated."""
    for kind, recipe in [
        (PCAResult, _RotationOfPCA),
        (MCAResult, _RotationOfMCA),
        (FAMDResult, _RotationOfFAMD),
    ]:
        if isinstance(res, kind):
            return recipe
    name = type(res).__name__
    hint = {
        "CAResult": " A CA has no variables to tie to its axes. If its table crosses two "
        "categorical columns, rotate the MCA of those columns.",
        "DataFrame": " Analyse the table first, as in rotate(MCA(X)).",
    }.get(name, "")
    raise TypeError(f"rotate takes the result of PCA, MCA or FAMD, not a {name}.{hint}")
