"""How the laws call a method and read its result, whatever the method."""

import inspect
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pyfactominer.tables.record import Record
from tests.samples import random_table

ROWS = 40
SPELLINGS = {
    "sup_rows": ("ind_sup", "row_sup"),
    "sup_numbers": ("quanti_sup", "sup_var"),
    "sup_factors": ("quali_sup", "sup_var"),
    "weights": ("row_w",),
    "ncp": ("ncp", "nf"),
}


@dataclass(frozen=True)
class Method:
    """numbers, factors: the columns of its tables. counts: its numbers are counts.

    grouped: its second argument is the group of each row. scaled: it ignores units.
    exempt: the options, among SPELLINGS and 'gaps', to which the laws don't apply.
    """

    name: str
    function: Callable
    numbers: int = 0
    factors: int = 0
    counts: bool = False
    grouped: bool = False
    scaled: bool = False
    options: dict = field(default_factory=dict)
    exempt: tuple = ()

    def __repr__(self):
        return self.name

    def spelling(self, option):
        """The method's name for an option, or None if it has no such option."""
        taken = inspect.signature(self.function).parameters
        names = () if option in self.exempt else SPELLINGS[option]
        return next((name for name in names if name in taken), None)

    def table(self, seed, rows=ROWS):
        table = random_table(seed, rows, self.numbers, self.factors + self.grouped)
        if self.counts:
            numbers = table.select_dtypes("number")
            table[numbers.columns] = (
                np.exp((numbers - numbers.mean()) / numbers.std()) * 20
            ) // 1 + 1
        return table.rename(columns={table.columns[-1]: "group"}) if self.grouped else table

    def fit(self, table, **options):
        spelled = {}
        for option, value in options.items():
            name = self.spelling(option)
            spelled[name] = spelled[name] + value if name in spelled else value
        arguments = (table.drop(columns="group"), table["group"]) if self.grouped else (table,)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Filled .* missing value")
            return self.function(*arguments, **self.options, **spelled)


def figures(result, path=""):
    """Every numeric table of a result outside `call`, by its path."""
    if isinstance(result, Record | Mapping):
        parts = (figures(result[name], f"{path}${name}") for name in result if name != "call")
        return {key: value for part in parts for key, value in part.items()}
    if isinstance(result, np.ndarray) and result.ndim == 3:
        result = np.abs(result).reshape(len(result), -1)  # qda's has R's signs, which follow rows
    if isinstance(result, pd.DataFrame | pd.Series | np.ndarray):
        table = pd.DataFrame(result).select_dtypes("number").astype(float)
        return {path: table.rename(index=str)} if table.size else {}
    return {}


def positions(result):
    """Where the rows lie, in a fit or in a prediction. R's FAMD labels their axes in two ways."""
    names = ("coord", "x", "scores", "li", "posterior")
    tables = [result._scores()] if hasattr(result, "_scores") else []
    tables += [getattr(result, name) for name in names if getattr(result, name, None) is not None]
    table = tables[0] if tables else positions(result.predict())
    table.columns = range(table.shape[1])
    return table


def assert_close(found, wanted, path=""):
    """`found` has every label of `wanted`, with its value to 1e-8 of the largest."""
    found = found.loc[wanted.index, wanted.columns]
    scale = np.abs(np.nan_to_num(wanted.to_numpy())).max()
    np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-8 * scale + 1e-13, err_msg=path)


def assert_contains(found, wanted):
    """Every table of `wanted`, both from `figures`, is part of the same table of `found`."""
    assert wanted
    for path, table in wanted.items():
        assert_close(found[path], table, path)


def assert_equal(found, wanted):
    found, wanted = figures(found), figures(wanted)
    assert_contains(found, wanted)
    assert_contains(wanted, found)
