"""`lda` as a classifier."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_consistent_length, column_or_1d

from pyfactominer.core.types import Floats
from pyfactominer.methods.discriminant.lda import lda
from pyfactominer.sklearn.base import Estimator
from pyfactominer.tables.cloud import Cloud, require_numeric
from pyfactominer.tables.levels import factor, level_names
from pyfactominer.tables.messages import check_integer, listed


def _refuse_renumbered(names: list[Any], classes: Any) -> None:
    """Refuse a prior by name once the classes are numbers from 0: nothing says which is which."""
    numbers = set(map(str, range(len(names))))
    if classes.dtype.kind in "iu" and set(map(str, classes)) <= numbers != set(level_names(names)):
        raise ValueError(
            f"prior names the classes {listed(names)}, and y holds {listed(classes)}. "
            "cross_val_predict numbers the classes so, in sorted order, before it asks for "
            "probabilities. Give prior as a list, in the order of the sorted classes."
        )


class LDA(ClassifierMixin, Estimator):  # type: ignore[misc]
    """`pyfactominer.lda` as a classifier, and as a transformer to the discriminant scores.

    `dimen` is the number of axes that predictions use, by default all. `prior` is a dict by
    class, or a list in the order of `classes_`. The other arguments are those of `lda`.

    >>> from pyfactominer import load_dataset
    >>> iris = load_dataset("iris")
    >>> X, y = iris.iloc[:, :4], iris["Species"]
    >>> LDA().fit(X, y).score(X, y)
    0.98
    """

    def __init__(
        self,
        dimen: int | None = None,
        *,
        prior: Any = None,
        tol: float = 1e-4,
        method: str = "moment",
        nu: float = 5,
    ) -> None:
        self.dimen = dimen
        self.prior = prior
        self.tol = tol
        self.method = method
        self.nu = nu

    def _axes(self) -> pd.Index:
        return self.result_.scaling.columns[: self.dimen]

    def _complete(self, X: Any, *, reset: bool) -> pd.DataFrame:
        table = self._table(X, reset=reset)
        require_numeric(table, np.arange(table.shape[1]), "X", "Put FAMD or an encoder before LDA.")
        Cloud.of(table).require_complete("X")
        return table

    def fit(self, X: Any, y: Any) -> Self:
        """Find the axes that part the classes `y`, which are in the order of the rows."""
        if y is None:
            raise ValueError("LDA requires y to be passed, but the target y is None.")
        if self.dimen is not None:
            check_integer("dimen", self.dimen)
        labels = column_or_1d(y, warn=True)
        if pd.isna(labels).any():
            raise ValueError("y has missing values (NaN). Drop those rows.")
        assert_all_finite(labels, input_name="y")
        if pd.api.types.infer_dtype(labels) != "string":  # text is classes, and slow to sort
            check_classification_targets(labels)
        table = self._complete(X, reset=True)
        check_consistent_length(table, labels)
        first = np.flatnonzero(~pd.Series(labels).duplicated())
        first = first[np.argsort(labels[first])]
        self.classes_ = labels[first]
        if len(first) < 2:
            raise ValueError("y has only one class. LDA needs at least two.")
        # The signs of the axes depend on the order of the groups, so the fit keeps R's order.
        groups = factor(pd.Series(y if isinstance(y, pd.Series | pd.Categorical) else labels))
        self._places, prior = groups.codes[first], self.prior
        if isinstance(prior, Mapping | pd.Series):
            _refuse_renumbered(list(prior.keys()), self.classes_)
        elif np.shape(prior) == first.shape:
            prior = np.asarray(prior)[np.argsort(self._places)]
        self.result_ = lda(table, groups, prior, self.tol, self.method, nu=self.nu)
        return self

    def _predicted(self, X: Any) -> Any:
        table = self._complete(X, reset=False)
        return self.result_.predict(table, dimen=self.dimen)

    def predict_proba(self, X: Any) -> Floats:
        """The posterior probability of each class, in the order of `classes_`."""
        return self._predicted(X).posterior.to_numpy()[:, self._places]

    def predict(self, X: Any) -> Any:
        """The likeliest class of each row."""
        likeliest = self._predicted(X).posterior.to_numpy().argmax(axis=1)
        return self.classes_[np.argsort(self._places)][likeliest]

    def transform(self, X: Any) -> Floats:
        """The scores of each row on the discriminant axes."""
        return self._predicted(X).x.to_numpy(copy=True)
