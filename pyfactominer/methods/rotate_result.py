"""What `rotate` returns: the result of the same analysis, with a few more fields."""

from dataclasses import replace
from typing import Any, Self

import pandas as pd

from pyfactominer.methods.factorial import Factorial
from pyfactominer.methods.famd_result import FAMDResult, FAMDVariables
from pyfactominer.methods.mca_result import MCAResult
from pyfactominer.methods.pca_result import PCAResult
from pyfactominer.methods.rotate_turn import Turn
from pyfactominer.plots.rotation import plot_criterion, plot_rotation
from pyfactominer.results.blocks import Variables
from pyfactominer.results.record import field
from pyfactominer.text.rotation import criterion_words, summary_rotated, turn_words


class Rotated(Factorial):
    """A result whose first `dim` axes were rotated. The others are as they were.

    rotation: the orthogonal matrix from the old standardised scores (rows) to the new (columns).
    theta: a plane's angle t, in radians, in (-pi/4, pi/4]. `rotation` is
        [[cos t, -sin t], [sin t, cos t]], up to the signs of its columns, and to their order
        when the two variances end equal.
    slope: a plane's b and c. The criterion's derivative is 2 (b cos 4t + c sin 4t).
    criterion: its values 'before' and 'after'.
    eta2_before: `var.eta2` on the axes that were rotated, as it was before.
    """

    dim: int = field(kw_only=True, in_r=False)
    rotation: pd.DataFrame = field(kw_only=True, in_r=False, signed=True)
    theta: float | None = field(kw_only=True, in_r=False)
    slope: "pd.Series[float] | None" = field(kw_only=True, in_r=False)
    criterion: "pd.Series[float]" = field(kw_only=True, in_r=False)
    eta2_before: pd.DataFrame = field(kw_only=True, in_r=False)
    _unrotated: Any = field(kw_only=True, in_r=False)

    summary = summary_rotated
    plot_rotation = plot_rotation
    plot_criterion = plot_criterion

    @property
    def unrotated(self) -> Any:
        """The result that was rotated."""
        return self._unrotated

    def predict(self, newdata: Any) -> Any:
        """Place new rows on the rotated axes, as the unrotated result's `predict` takes them."""
        turn = Turn(self.rotation.to_numpy(), self.unrotated.svd.vs.to_numpy()[: self.dim])
        return turn.rows(self.unrotated.predict(newdata))

    def _reversed(self, position: int) -> Self:
        # A rotated axis is reversed in `rotation`, and any other in the unrotated result.
        result = super()._reversed(position)
        return replace(result, _unrotated=self._unrotated) if position < self.dim else result

    def _facts(self) -> dict[str, str]:
        facts = super()._facts()
        fields = facts.pop("fields")
        turned = {"rotated": turn_words(self), "criterion": criterion_words(self)}
        return {**facts, **turned, "fields": fields}


class LinkedVariables(Variables):
    """The variables of a rotated PCA. `eta2` holds their squared correlations with the axes."""

    eta2: pd.DataFrame = field(in_r=False)


class RotatedPCA(Rotated, PCAResult):
    """A PCA after Kaiser's varimax rotation."""

    title = "Principal component analysis, rotated"

    var: LinkedVariables


class RotatedMCA(Rotated, MCAResult):
    """An MCA after the rotation of Chavent, Kuentz and Saracco."""

    title = "Multiple correspondence analysis, rotated"

    def corrected_rates(self) -> pd.DataFrame:
        """Refused: the corrections apply to eigenvalues, which rotated axes don't have."""
        raise ValueError(
            "Corrected rates apply to eigenvalues, which rotated axes don't have. Use "
            f"res.unrotated.corrected_rates(): its first {self.dim} rates add up to theirs."
        )


class LinkedMixedVariables(FAMDVariables):
    """The variables of a rotated FAMD. `eta2` is `coord`, under the name that MCA gives it."""

    eta2: pd.DataFrame = field(kw_only=True, in_r=False)


class RotatedFAMD(Rotated, FAMDResult):
    """A FAMD after Kiers's PCAMIX rotation."""

    title = "Factor analysis of mixed data, rotated"

    var: LinkedMixedVariables = field(kw_only=True)
