"""What the analyses of a numeric table share, centred (PCA) or not (GFA)."""

from collections.abc import Iterator
from typing import Any, ClassVar

import pandas as pd

from pyfactominer.core.factorial.axes import Metric, project
from pyfactominer.core.types import Floats
from pyfactominer.methods.factorial import Factorial, placed
from pyfactominer.plots.pca import plot_pca
from pyfactominer.results.blocks import Placed
from pyfactominer.tables.cloud import new_rows
from pyfactominer.tables.selectors import leading_axes
from pyfactominer.text.pca import summary_pca


class Linear(Factorial):
    """A result with `ind`, `var`, `svd` and `call`, whose axes combine numeric columns."""

    acronym: ClassVar[str]  # how the titles of its pictures name it

    summary = summary_pca
    plot = plot_pca

    def _elements(self) -> Iterator[tuple[str, pd.Index]]:
        yield "individuals", self["ind"].coord.index
        yield "variables", self["var"].coord.index

    def _metric(self) -> Metric:
        raise NotImplementedError

    def _means(self) -> Floats:
        """The mean of each active column, which a gap in a new row takes."""
        raise NotImplementedError

    @property
    def total_inertia(self) -> float:
        """The mean squared distance of the active rows to the origin: the eigenvalues' sum."""
        return float(self.eig.iloc[:, 0].sum())

    def predict(self, newdata: Any) -> Placed:
        """Place new rows on the axes. Columns are matched by name, and one row is enough."""
        vectors = self["svd"].V
        cloud = new_rows(newdata, vectors.index, self._means(), self["call"].X.shape[1])
        return placed(project(cloud.rows, self._metric(), vectors.to_numpy()), cloud.index)

    def reconst(self, ncp: int | None = None) -> pd.DataFrame:
        """The active table rebuilt from the first `ncp` axes, by default all those kept."""
        first, metric = leading_axes(ncp, self["call"].ncp), self._metric()
        coord, vectors = self._scores().iloc[:, first], self["svd"].V.iloc[:, first]
        values = coord.to_numpy() @ (vectors.to_numpy().T * metric.scale)
        values += metric.centre
        return pd.DataFrame(values, coord.index, vectors.index, copy=False)
