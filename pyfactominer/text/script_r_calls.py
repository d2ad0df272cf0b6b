"""The R calls that are more than our arguments with dots. Any other needs nothing here."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.tables.frame import numeric_mask
from pyfactominer.tables.selectors import Positions, as_r_positions
from pyfactominer.text.script import is_step, recipe_of
from pyfactominer.text.script_r_values import r_call, r_literal

Words: TypeAlias = dict[str, str]  # R's text for each argument, by our name for it


def _with_groups(words: Words, arguments: dict[str, Any], table: str, groups: str) -> None:
    if isinstance(arguments.get(groups), Positions):
        whole, column = words[table], words[groups]
        words[table], words[groups] = f"{whole}[-{column}]", f"{whole}[[{column}]]"
    if groups in words:
        values = arguments[groups]
        if isinstance(values, Positions):
            values = arguments[table].iloc[:, values.numbers()[0] - 1]
        if not isinstance(values.dtype, pd.CategoricalDtype):
            words[groups] = f"as.factor({words[groups]})"


def _mass(words: Words, arguments: dict[str, Any]) -> list[str]:
    _with_groups(words, arguments, "x", "grouping")
    return []


def _discrimin(words: Words, arguments: dict[str, Any]) -> list[str]:
    """ade4 starts from its own PCA or MCA of the active table."""
    given, options = arguments["X"], []
    if is_step(given):
        call, aside = f"{words['X']}$call", given.call.ind_sup
        rows, options = f"-{call}$ind.sup" if aside else "", [f"row.w = {call}$row.w"]
        if recipe_of(given).function == "MCA":
            kind, columns = "acm", f"{call}$quali"
        else:
            kind, columns = "pca", f"rownames({words['X']}$var$coord)"
            options += [f"col.w = {call}$col.w", f"scale = {call}$scale.unit"]
        words["X"] = f"{call}$X[{rows}, {columns}, drop = FALSE]"
        options[0] += f" / sum({call}$row.w)"
    else:
        numeric = numeric_mask(given)
        if isinstance(arguments["groups"], Positions):
            numeric = np.delete(numeric, arguments["groups"].numbers()[0] - 1)
        kind = "pca" if numeric.all() else "hillsmith" if numeric.any() else "acm"
        _with_groups(words, arguments, "X", "groups")
    dudi = r_call(f"dudi <- dudi.{kind}", words["X"], *options, "scannf = FALSE")
    words.update(X="dudi", fac=words.pop("groups"), scannf="FALSE")
    return [dudi]


def _hclust(words: Words, arguments: dict[str, Any]) -> list[str]:
    if not is_step(arguments["d"]):
        words["d"] = f"as.dist({words['d']})"
    return []


def _hcpc(words: Words, _: dict[str, Any]) -> list[str]:
    words.setdefault("nb_clust", "-1")  # R's default, 0, waits for a click
    return []


def _dimdesc(words: Words, arguments: dict[str, Any]) -> list[str]:
    if (kept := arguments["res"]._scores().shape[1]) < 3:
        words.setdefault("axes", r_literal(as_r_positions(range(1, kept + 1))))
    return []


def _descfreq(words: Words, arguments: dict[str, Any]) -> list[str]:
    _with_groups(words, arguments, "donnee", "by_quali")
    return []


def _imputed(words: Words, _: dict[str, Any]) -> list[str]:
    if "tab_disj" in words:
        words["tab_disj"] = f"as.matrix({words['tab_disj']})"
    return []


def _mfa(words: Words, _: dict[str, Any]) -> list[str]:
    """R takes the estimates with the columns that each group has among them."""
    if "tab_comp" not in words:
        return []
    table = words["base"]
    words["tab_comp"], estimates = "mfa.comp", words["tab_comp"]
    return [
        f"mfa.groups <- rep(seq_along({words['group']}), {words['group']})",
        f"mfa.widths <- sapply({table}, function(x) if (is.factor(x)) nlevels(factor(x)) else 1)",
        "mfa.columns <- unname(split(seq_len(sum(mfa.widths)), rep(mfa.groups, mfa.widths)))",
        r_call(
            "mfa.comp <- list",
            f"tab.disj = as.matrix({estimates})",
            "call = list(group.mod = lengths(mfa.columns), ind.var = mfa.columns)",
        ),
    ]


def _cagalt(words: Words, arguments: dict[str, Any]) -> list[str]:
    """R stops on an empty row, and with an empty column draws samples for ever."""
    counts, name = arguments["Y"] != 0, words["Y"]
    if not all(np.asarray(counts.sum(axis=side)).all() for side in (0, 1)):
        words["Y"] = f"{name}[rowSums({name}) > 0, colSums({name}) > 0]"
        words["X"] += f"[rowSums({name}) > 0, , drop = FALSE]"
    return []


def _several_starts(words: Words, _: dict[str, Any]) -> list[str]:
    return ["set.seed(0)"] if "nb_init" in words and "seed" not in words else []


# Each changes the words of the call, and gives the lines that must come before it.
ADAPTED: dict[str, Callable[[Words, dict[str, Any]], list[str]]] = {
    "MCA": _imputed,
    "FAMD": _imputed,
    "MFA": _mfa,
    "CaGalt": _cagalt,
    "HCPC": _hcpc,
    "dimdesc": _dimdesc,
    "descfreq": _descfreq,
    "lda": _mass,
    "qda": _mass,
    "discrimin": _discrimin,
    "hclust": _hclust,
    "imputePCA": _several_starts,
}
