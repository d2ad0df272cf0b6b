"""From the flags of each command to the call that it stands for."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

import pandas as pd

import pyfactominer as fm
from pyfactominer.cli.positions import typed
from pyfactominer.tables.formulas.syntax import name_node
from pyfactominer.tables.messages import counted, warn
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


def _roles(table: pd.DataFrame, arguments: Namespace) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The columns to analyse, and the options that give weights and supplementary elements.

    Positions are typed for the table as it was read, whatever is dropped from it.
    """
    kept, given = _kept(table, arguments), vars(arguments)
    options: dict[str, Any] = {}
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
    return kept, options


def _imputed(impute: Any, table: pd.DataFrame, arguments: Namespace, **options: Any) -> Any:
    """The result of `impute` if it was asked for. Otherwise it is offered, where there are gaps."""
    if arguments.impute is not None:
        return impute(table, ncp=arguments.impute, **options)
    if isinstance(table, pd.DataFrame) and (gaps := int(table.isna().to_numpy().sum())):
        warn(f"The table has {counted(gaps, 'gap')}. --impute estimates gaps from the other cells.")
    return None


def _rotated(result: Any, arguments: Namespace) -> Any:
    return result if arguments.rotate is None else fm.rotate(result, arguments.rotate)


def _pca(table: pd.DataFrame, arguments: Namespace) -> Any:
    (table, roles), scale = _roles(table, arguments), not arguments.no_scale
    if imputed := _imputed(fm.imputePCA, table, arguments, scale=scale, **roles):
        table = imputed.completeObs
    return _rotated(fm.PCA(table, scale, arguments.ncp, **roles), arguments)


def _ca(table: pd.DataFrame, arguments: Namespace) -> Any:
    table, roles = _roles(table, arguments)
    return fm.CA(table, arguments.ncp, **roles)


def _mca(table: pd.DataFrame, arguments: Namespace) -> Any:
    table, options = _roles(table, arguments)
    if imputed := _imputed(fm.imputeMCA, table, arguments, **options):
        options["tab_disj"] = imputed.tab_disj
    result = fm.MCA(table, arguments.ncp, method=arguments.method, excl=arguments.excl, **options)
    return _rotated(result, arguments)


def _famd(table: pd.DataFrame, arguments: Namespace) -> Any:
    table, options = _roles(table, arguments)
    if imputed := _imputed(fm.imputeFAMD, table, arguments, **options):
        options["tab_disj"] = imputed.tab_disj
    return _rotated(fm.FAMD(table, arguments.ncp, **options), arguments)


def _mfa(table: pd.DataFrame, arguments: Namespace) -> Any:
    table, options = _roles(table, arguments)
    sizes, kinds, names = arguments.group, arguments.type, arguments.name_group
    if arguments.num_group_sup:
        groups = pd.Index(names or [f"group.{number + 1}" for number in range(len(sizes))])
        chosen = typed(arguments.num_group_sup, groups, "num_group_sup", "group")
        options["num_group_sup"] = compact(position + 1 for position in chosen)
    kinds = kinds[0] if kinds and len(kinds) == 1 else kinds
    return fm.MFA(table, sizes, kinds, ncp=arguments.ncp, name_group=names, **options)


def _lda(table: pd.DataFrame, arguments: Namespace) -> Any:
    formula = arguments.formula
    if formula is None:
        formula = f"{name_node(one_column(arguments.group, table, '--group')).text} ~ ."
    kept = _kept(table, arguments)
    return fm.lda(formula, data=kept, prior=arguments.prior, method=arguments.method)


ANALYSES: dict[str, Callable[[pd.DataFrame, Namespace], Any]] = {
    "pca": _pca,
    "ca": _ca,
    "mca": _mca,
    "famd": _famd,
    "mfa": _mfa,
    "lda": _lda,
}
