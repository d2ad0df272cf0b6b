"""A user's table of counts, dense or sparse: its cells, checked, and its empty margins."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy

from pyfactominer.core.factorial.profiles import Counts, row_totals
from pyfactominer.core.types import Floats, Ints
from pyfactominer.results.blocks import numbered
from pyfactominer.tables.cloud import require_numeric
from pyfactominer.tables.frame import as_frame, booleans_to_numbers, dense, numeric_mask
from pyfactominer.tables.levels import factor, with_columns
from pyfactominer.tables.measurements import refuse_spoilt
from pyfactominer.tables.messages import listed, quoted, warn


def is_scipy_sparse(table: Any) -> bool:
    """Without loading scipy.sparse: if it isn't loaded, nobody has made a sparse array."""
    return "scipy.sparse" in sys.modules and scipy.sparse.issparse(table)


def read_only(table: Any) -> Any:
    """A sparse array that a result can hand out."""
    table.sum_duplicates()
    for part in (table.data, table.indices, table.indptr):
        part.flags.writeable = False
    return table


def _own_rows(table: Any) -> Any:
    """A copy by rows, with the narrowest indices, which are the quickest to read."""
    table = table.tocsr()
    narrow = np.int32 if max(table.nnz, *table.shape) < 2**31 else np.int64
    parts = table.data.astype(float), table.indices.astype(narrow), table.indptr.astype(narrow)
    return scipy.sparse.csr_array(parts, shape=table.shape)


def sparse_frame(table: Any, index: pd.Index, columns: pd.Index) -> pd.DataFrame:
    """A sparse array as a sparse DataFrame whose other cells read 0."""
    table = table.tocsc()
    arrays: Any = pd.arrays.SparseArray
    parts = (arrays.from_spmatrix(table[:, [j]]) for j in range(len(columns)))
    frame = pd.DataFrame(dict(enumerate(parts)), copy=False)
    return frame.set_axis(index).set_axis(columns, axis=1)


def _stored(column: "pd.Series[Any]", argument: str) -> tuple[Any, Any]:
    """The rows in which a column isn't 0, and its values there."""
    cells: Any = column.array
    if not isinstance(cells, pd.arrays.SparseArray):
        values = column.to_numpy(dtype=float, na_value=np.nan)
        return np.flatnonzero(values), values[values != 0]
    if cells.npoints < len(cells) and (pd.isna(cells.fill_value) or cells.fill_value != 0):
        raise ValueError(
            f"{argument}: the sparse column {quoted(column.name)} reads {cells.fill_value} in the "
            "cells that it doesn't store. Counts need a fill value of 0. If those cells aren't "
            "gaps, as after from_spmatrix in pandas 3.0, fillna(0) gives it."
        )
    return cells.sp_index.indices, cells.sp_values


def _sparse_cells(frame: pd.DataFrame, argument: str) -> Any:
    rows, values = zip(*(_stored(column, argument) for _, column in frame.items()), strict=True)
    parts = np.concatenate(values), np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    cells = scipy.sparse.csc_array(parts, shape=frame.shape, dtype=float).tocsr()
    cells.sum_duplicates()  # from_spmatrix keeps a cell that its matrix stored several times
    return cells


@dataclass(frozen=True)
class CountTable:
    """`whole` is a DataFrame or a sparse array, of our own. `argument` names it in errors."""

    whole: Any
    index: pd.Index
    columns: pd.Index
    argument: str

    @classmethod
    def of(cls, table: Any, argument: str = "X") -> "CountTable":
        """Any table. A scipy one has the labels of an array: rows from 0, and V1, V2..."""
        if not is_scipy_sparse(table):
            frame = as_frame(table, argument, sparse=True)
            return cls(frame, frame.index, frame.columns, argument)
        table = table.reshape(1, -1) if table.ndim == 1 else table
        if table.ndim != 2 or 0 in table.shape or table.dtype.kind not in "biuf":
            raise ValueError(
                f"{argument} must have rows and columns of real numbers. Its shape is "
                f"{table.shape} and its type {table.dtype}."
            )
        whole = read_only(_own_rows(table))
        return cls(whole, pd.RangeIndex(table.shape[0]), numbered("V", table.shape[1]), argument)

    def frame(self, columns: Ints) -> pd.DataFrame:
        """A few columns, dense."""
        if not isinstance(self.whole, pd.DataFrame):
            return pd.DataFrame(self.whole[:, columns].toarray(), self.index, self.columns[columns])
        return dense(self.whole.take(columns, axis=1))

    def numbers(self, columns: Ints) -> pd.DataFrame:
        """The same where numbers are needed: booleans become 0 and 1, in `whole` too."""
        if isinstance(self.whole, pd.DataFrame):
            booleans_to_numbers(self.whole, columns)
        return self.frame(columns)

    def with_factors(self, columns: Ints) -> Any:
        """The whole table, in which those of `columns` that hold text are factors."""
        frame = self.frame(columns)
        texts = frame.columns[~numeric_mask(frame)]
        factors = {name: factor(frame[name], keep_unused=True) for name in texts}
        for name, values in factors.items():
            refuse_spoilt(frame[name], values.categories, self.argument, declared=True)
        return with_columns(self.whole, factors) if factors else self.whole

    def counts(self, columns: Ints, mend: str) -> Counts:
        """The cells of these columns: sparse if any of them is. `mend` is for one of text."""
        everything = np.array_equal(columns, np.arange(len(self.columns)))
        if not isinstance(self.whole, pd.DataFrame):
            return self.whole if everything else self.whole[:, columns]
        require_numeric(self.whole, columns, self.argument, mend)
        frame = self.whole if everything else self.whole.take(columns, axis=1)
        if any(isinstance(dtype, pd.SparseDtype) for dtype in frame.dtypes):
            return _sparse_cells(frame, self.argument)
        return frame.to_numpy(dtype=float, na_value=np.nan)

    def checked(self, counts: Counts, rows: Ints, columns: Ints) -> Counts:
        """These `rows` of `counts`, which holds `columns`. A cell that is no count is refused."""
        if not np.array_equal(rows, np.arange(len(self.index))):
            counts = counts[rows]
        dense = isinstance(counts, np.ndarray)
        values = counts if dense else counts.data
        if values.min(initial=0) >= 0 and values.max(initial=0) < 1e150:
            return counts
        first = np.argmin((values >= 0) & (values < 1e150))
        value = values.flat[first]
        if dense:
            row, column = divmod(first, len(columns))
        else:
            row, column = np.searchsorted(counts.indptr, first, "right") - 1, counts.indices[first]
        labels = self.index[rows[row]], self.columns[columns[column]]
        cell = f"row {quoted(labels[0])}, column {quoted(labels[1])}"
        if np.isnan(value):
            raise ValueError(
                f"{self.argument} has a missing value in {cell}. If it means that nothing was "
                "counted, write 0, as fillna(0) does."
            )
        rule = "can't be negative" if value < 0 else "must be under 1e150"
        raise ValueError(f"{self.argument} has {value:g} in {cell}. Counts {rule}: correct it.")


def without_empty(
    table: CountTable, counts: Counts, rows: Ints, columns: Ints, weights: Floats
) -> tuple[Counts, Ints, Ints]:
    """`counts` less its empty rows and columns, with the places of those that are left."""
    full_columns = weights @ counts > 0
    full_rows = counts @ full_columns.astype(float) > 0
    sizes = np.count_nonzero(weights[full_rows]), np.count_nonzero(full_columns)
    if min(sizes) < 2:
        raise ValueError(
            "A CA needs at least two active rows and two active columns that aren't empty. X has "
            f"{sizes[0]:,} by {sizes[1]:,}. To cross two categorical columns, use pd.crosstab."
        )
    if not full_rows.all():
        warn(f"Left out the rows that sum to 0: {listed(table.index[rows[~full_rows]])}.")
        counts = counts[np.flatnonzero(full_rows)]
    if not full_columns.all():
        names = listed(table.columns[columns[~full_columns]])
        warn(f"Left out the columns that sum to 0: {names}.")
        counts = counts[:, np.flatnonzero(full_columns)]
    return counts, np.flatnonzero(full_rows), np.flatnonzero(full_columns)


def warn_of_totals(counts: Counts, index: pd.Index, columns: pd.Index) -> None:
    """Point out a row or column that is the sum of the others."""
    sides = (counts, index, "row", "row_sup"), (counts.T, columns, "column", "col_sup")
    for table, labels, noun, argument in sides:
        sums, signs = row_totals(table), np.ones(len(labels))
        largest = int(sums.argmax())
        signs[largest] = -1
        if len(labels) > 2 and np.abs(signs @ table).sum() <= 1e-12 * sums[largest]:
            warn(
                f"The {noun} {quoted(labels[largest])} is the sum of the others. A total lowers "
                f"every eigenvalue: drop it, or put it in {argument}."
            )
