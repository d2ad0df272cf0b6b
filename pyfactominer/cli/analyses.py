"""From the flags of each command to the call that it stands for."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

import pandas as pd

import pyfactominer as fm
from pyfactominer.cli.positions import typed
from pyfactominer.tables.formulas.syntax import name_node
from pyfactominer.tables.selectors import compact

_ROWS = ("ind_sup", "row_sup")
_COLUMNS = ("quanti_sup", "quali_sup", "col_sup", "sup_var")


def one_column(text: str, table: pd.DataFrame, argument: str) -> Any:
    """The name of the single column that `text` chooses."""
    positions = typed([text], table.columns, argument, "column")
    if len(positions) != 1:
        raise ValueError(f"{argument} takes one column, not {len(positions)}.")
    return table.columns[positions[0]]


def _kept(table: pd.DataFrame, arguments: Namespace) -> pd.DataFrame:
    return table.drop(
        columns=table.columns[typed(arguments.drop, table.columns, "--drop", "column")]
    )


def _factorial(method: Any, table: pd.DataFrame, arguments: Namespace, **options: Any) -> Any:
    """Positions are those of the table as it was read, whatever is dropped from it."""
    kept, given = _kept(table, arguments), vars(arguments)
    if arguments.row_w:
        name = one_column(arguments.row_w, table, "--row-w")
        kept, options["row_w"] = kept.drop(columns=name, errors="ignore"), table[name]
    for option in filter(given.get, _ROWS):
        options[option] = compact(at + 1 for at in typed(given[option], table.index, option, "row"))
    for option in filter(given.get, _COLUMNS):
        names = table.columns[typed(given[option], table.columns, option, "column")]
        if (positions := kept.columns.get_indexer(names)).min() < 0:
            raise ValueError(
                f"{option}: {names[positions < 0][0]!r} is dropped, or is the weights."
            )
        options[option] = compact(positions + 1)
    if given.get("habillage") not in (None, "cos2", "contrib"):
        arguments.habillage = one_column(arguments.habillage, table, "--habillage")
    result = method(kept, ncp=arguments.ncp, **options)
    return fm.rotate(result, arguments.rotate) if given.get("rotate") is not None else result


def _pca(table: pd.DataFrame, arguments: Namespace) -> Any:
    return _factorial(fm.PCA, table, arguments, scale_unit=not arguments.no_scale)


def _mca(table: pd.DataFrame, arguments: Namespace) -> Any:
    return _factorial(fm.MCA, table, arguments, method=arguments.method, excl=arguments.excl)


def _lda(table: pd.DataFrame, arguments: Namespace) -> Any:
    formula = arguments.formula
    if formula is None:
        formula = f"{name_node(one_column(arguments.group, table, '--group')).text} ~ ."
    kept = _kept(table, arguments)
    return fm.lda(formula, data=kept, prior=arguments.prior, method=arguments.method)


ANALYSES: dict[str, Callable[[pd.DataFrame, Namespace], Any]] = {
    "pca": _pca,
    "ca": lambda table, arguments: _factorial(fm.CA, table, arguments),
    "mca": _mca,
    "famd": lambda table, arguments: _factorial(fm.FAMD, table, arguments),
    "lda": _lda,
}
