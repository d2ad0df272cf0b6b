"""What the estimators share: scikit-learn's checks of input, and the names of the axes."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_array, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from pyfactominer.core.types import Floats
from pyfactominer.methods.ca import is_scipy_sparse
from pyfactominer.results.blocks import numbered
from pyfactominer.tables.frame import as_frame, is_labelled
from pyfactominer.tables.weights import Weights, as_weights


class Estimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A transformer whose output columns are the axes of `result_`."""

    result_: Any
    _fewest_columns = 1

    def _axes(self) -> pd.Index:
        return self.result_.svd.V.columns

    @property
    def _n_features_out(self) -> int:
        return len(self._axes())

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """R's names of the axes, such as 'Dim.1'."""
        super().get_feature_names_out(input_features)  # checks the fit and `input_features`
        return np.array(self._axes(), dtype=object)

    def _table(self, X: Any, *, reset: bool) -> Any:
        """`X` as a DataFrame with the columns of the fit, or as a sparse array.

        A table keeps its labels and the type of each column.
        """
        if not reset:
            check_is_fitted(self, "result_")
        labelled, tags = is_labelled(X) and hasattr(X, "columns"), get_tags(self).input_tags
        X = validate_data(
            self,
            X,
            reset=reset,
            skip_check_array=labelled,
            dtype=(object if isinstance(X, list) else None) if tags.string else "numeric",
            accept_sparse="csr" if tags.sparse else False,
            ensure_all_finite="allow-nan" if tags.allow_nan else True,
            ensure_non_negative=tags.positive_only,
            ensure_min_samples=2 if reset else 1,
            ensure_min_features=self._fewest_columns if reset else 1,
        )
        sparse = is_scipy_sparse(X)
        table = X if sparse else as_frame(X, keep=False)
        if reset:
            self._labelled = labelled
            self._columns = numbered("V", X.shape[1]) if sparse else table.columns
        if sparse or (labelled and self._labelled):
            return table
        return table.set_axis(self._columns, axis=1)


class FactorialEstimator(Estimator):
    """A factor analysis: `fit` finds the axes, and `transform` places rows on them."""

    def _analyse(self, table: Any, row_w: Weights | None) -> Any:
        raise NotImplementedError

    def _place(self, table: Any) -> pd.DataFrame:
        return self.result_.predict(table).coord

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Analyse `X`. `sample_weight` is R's `row.w`, in the order of the rows. `y` isn't used."""
        table, given = self._table(X, reset=True), None
        if sample_weight is not None:
            given = as_weights(sample_weight)
            weights = check_array(given.values, ensure_2d=False, input_name="sample_weight")
            if weights.shape != table.shape[:1] or (weights < 0).any() or not weights.any():
                raise ValueError(
                    f"sample_weight needs one weight for each of the {table.shape[0]:,} rows, "
                    "with none below zero and at least one above."
                )
            given = Weights(weights, given.kind, "sample_weight")
        self.result_ = self._analyse(table, given)
        eig = self.result_.eig.to_numpy()[: self._n_features_out]
        self.explained_variance_, self.explained_variance_ratio_ = eig[:, 0].copy(), eig[:, 1] / 100
        return self

    def transform(self, X: Any) -> Floats:
        """The coordinates of the rows of `X`, as the result's `predict` gives them."""
        return self._place(self._table(X, reset=False)).to_numpy(copy=True)

    def _coordinates(self, X: Any) -> Floats:
        """The input of `inverse_transform`."""
        check_is_fitted(self, "result_")
        coord = check_array(X, dtype=float, ensure_all_finite="allow-nan")
        if coord.shape[1] != self._n_features_out:
            raise ValueError(
                f"X needs a column for each axis, {self._n_features_out}, and has {coord.shape[1]}."
            )
        return coord
