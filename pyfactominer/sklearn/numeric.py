"""PCA and CA as transformers."""

from typing import Any

import numpy as np

from pyfactominer.core.types import Floats
from pyfactominer.methods import ca, pca
from pyfactominer.sklearn.base import FactorialEstimator
from pyfactominer.tables.weights import Weights


class PCA(FactorialEstimator):
    """`pyfactominer.PCA` as a transformer, with its arguments. Gaps take the means of the fit.

    >>> from pyfactominer import load_dataset
    >>> PCA(ncp=2).fit_transform(load_dataset("iris").iloc[:, :4])[0].round(3).tolist()
    [-2.265, 0.48]
    """

    def __init__(self, ncp: int = 5, *, scale_unit: bool = True, col_w: Any = None) -> None:
        self.ncp = ncp
        self.scale_unit = scale_unit
        self.col_w = col_w

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _analyse(self, table: Any, row_w: Weights | None) -> Any:
        return pca.PCA(table, self.scale_unit, self.ncp, row_w=row_w, col_w=self.col_w)

    def inverse_transform(self, X: Any) -> Floats:
        """The rows that have the coordinates `X`, in the table's units, as `reconst` gives them."""
        coord, metric = self._coordinates(X), self.result_._metric()
        return metric.centre + coord @ (self.result_.svd.V.to_numpy().T * metric.scale)


class CA(FactorialEstimator):
    """`pyfactominer.CA` as a transformer of rows of counts, dense or sparse.

    A row with no count in the columns of the fit has no profile: it gets NaN, with a warning.

    >>> from pyfactominer import load_dataset
    >>> CA(ncp=2).fit_transform(load_dataset("children").iloc[:14, :5])[0].round(3).tolist()
    [-0.115, 0.02]
    """

    _fewest_columns = 2

    def __init__(self, ncp: int = 5) -> None:
        self.ncp = ncp

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags

    def _analyse(self, table: Any, row_w: Weights | None) -> Any:
        return ca.CA(table, self.ncp, row_w=row_w)

    def inverse_transform(self, X: Any) -> Floats:
        """The row profiles that have the coordinates `X`. Times row totals, they are `reconst`."""
        coord, vectors = self._coordinates(X), self.result_.svd.V
        profiles = np.zeros((len(coord), len(self._columns)))
        kept = self._columns.get_indexer(vectors.index)  # an empty column isn't in the result
        profiles[:, kept] = (1 + coord @ vectors.to_numpy().T) * self.result_._metric().centre
        return profiles
