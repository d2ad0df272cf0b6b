"""Where missMDA is wrong or stops."""

import numpy as np

from pyfactominer.r.corrections import inputs
from pyfactominer.r.corrections.case import Case
from pyfactominer.r.views import Tree
from pyfactominer.tables.frame import numeric_mask

_SAME_LIMIT = "Both come nearer to the same limit with a smaller threshold."


def impute(case: Case) -> None:
    inputs.weights_of_zero(case)
    _active_table(case)
    inputs.unused_levels(case)
    inputs.constant_factors(case)
    if case.arguments.get("scale", True):
        inputs.constant_columns(case)
    gaps = case.gaps[case.columns]
    if case.function == "imputePCA" and not gaps.any():
        case.spoils("Given a table with no gap, R's imputePCA returns the bare table.")
    counted = case.has("row_w") and case.arguments["row_w"].kind == "count"
    words = "R's imputation doesn't take counts for numbers of individuals."
    if counted and (changes := case.repeated()):
        case.rewrite(f"{words} It was given repeated rows.", changes)
        if case.has("nb_init") or (case.has("seed") and case.function != "imputePCA"):
            case.spoils(f"{words} Repeated rows have other random starts. {_SAME_LIMIT}")
    elif counted:
        case.spoils(f"{words} Only whole counts can be checked, as repeated rows.")
    elif case.has("row_w") and case.function != "imputePCA":
        case.spoils(f"R's imputation doesn't start from the weighted shares. {_SAME_LIMIT}")
    if case.function == "imputeFAMD":
        case.mend("R's imputeFAMD renames the levels that variables share.", _level_names)
        if not gaps.any():
            case.stops("R's imputeFAMD stops on a table with no gap.")
        if case.has("seed") and (gaps & ~case.numeric[case.columns]).any():
            case.spoils("With a seed, the memberships of R's imputeFAMD don't add up to 1.")


def _active_table(case: Case) -> None:
    words = (
        "In R, supplementary {0} move the active estimates. It was given the table without those "
        "{0}, which were not compared."
    )
    if case.has("ind_sup"):
        case.rewrite(words.format("rows"), case.with_rows(case.rows))
    estimated = case.function != "imputePCA" or case.has("quanti_sup")  # it leaves a factor alone
    if estimated and len(aside := case.positions("quanti_sup", "quali_sup", "sup_var")):
        case.rewrite(words.format("columns"), case.without_columns(aside))


def _level_names(mine: Tree, theirs: Tree) -> None:
    table = theirs["completeObs"]
    for name in table.columns[~numeric_mask(table)]:
        table[name] = table[name].str.removeprefix(f"{name}_").astype(object)


def estim_ncp_pca(case: Case) -> None:
    if case.arguments.get("scale", True):
        inputs.constant_columns(case)
    if case.arguments.get("method_cv", "gcv") != "gcv":
        return
    seen = case.table.iloc[case.rows, case.columns].notna().to_numpy()
    (n, p), tried = seen.shape, case.result.criterion.index.to_numpy()
    affordable = tried[p + tried * (n + p - tried - 1) < seen.sum()]
    if seen.all():
        case.stops("R's estim_ncpPCA stops on a table with no gap.")
    elif 0 < len(affordable) < len(tried):
        case.rewrite(
            "R's estim_ncpPCA gives a finite criterion to more parameters than values. It was "
            "asked for fewer axes.",
            {"ncp_max": int(np.max(affordable))},
        )
