"""Where R's analyses of several tables, such as MFA, are wrong or leave a sign to chance."""

import numpy as np
import pandas as pd

from pyfactominer.r.comparer import Comparer, freedom_of
from pyfactominer.r.correction import Correction, Input
from pyfactominer.r.views import Tree
from pyfactominer.tables.levels import factor, level_names


def _types(given: Input) -> set[str]:
    return set(given.result.call.type)


def _own_freedom(mine: Tree, theirs: Tree) -> None:
    """Each separate analysis has its own ties and null axes, which its partial axes share."""
    signs, kept = [], []
    for name, other in list(theirs["separate.analyses"].items()):
        one, free = mine["separate.analyses"].get(name), freedom_of(other)
        scores = np.asarray(other["ind"]["coord"])
        if one is None or np.shape(one["ind"]["coord"]) != scores.shape:
            return
        for axis, product in enumerate((one["ind"]["coord"].to_numpy() * scores).sum(axis=0)):
            signs.append(-1 if axis in free.unsigned and product < 0 else 1)
            kept.append(axis not in free.undefined and not any(axis in run for run in free.tied))
        for block in [block for block in other if block in one]:
            pair = one[block], other[block], f"${block}"
            if any(Comparer().walk(*pair)) and not any(Comparer(free).walk(*pair)):
                del one[block], other[block]
    for name, table in theirs["partial.axes"].items():
        own = mine["partial.axes"].get(name)
        if np.shape(own) == table.shape and len(table) == len(signs):
            square = name == "cor.between"
            if name != "contrib":
                table = table.mul(signs, axis=0) * (np.array(signs) if square else 1)
            cells = (kept, kept if square else slice(None))
            mine["partial.axes"][name], theirs["partial.axes"][name] = (
                own.loc[cells],
                table.loc[cells],
            )


def separate_signs(_: Input) -> Correction:
    words = "In the separate analysis of a group, some axes have a free sign or equal eigenvalues."
    return Correction(words, mend=_own_freedom, status="arbitrary")


def summaries(given: Input) -> Correction | None:
    if not given.arguments.keys() & {"row_w", "ind_sup"} and "f" not in _types(given):
        return None
    ranges = r"|summary\.quanti\$(minimum|maximum)" * ("ind_sup" in given.arguments)
    words = "The summaries of R's MFA count supplementary rows, and ignore the total weight."
    return Correction(words, fields=rf"summary\.quali\$effectif{ranges}")


def uncentred_groups(given: Input) -> Correction | None:
    if "c" not in _types(given) or given.numeric.all():
        return None
    return Correction(
        'R\'s MFA misplaces the partial points of categories in a group of type "c".',
        fields=r"quali\.var(\.sup)?\$(coord\.partiel|within(\.partial)?\.inertia)",
    )


def group_qualities(given: Input) -> Correction | None:
    if "m" not in _types(given) and "weight_col_mfa" not in given.arguments:
        return None
    rows = r"|separate\.analyses\$.*\$quali\.var\$cos2" * ("ind_sup" in given.arguments)
    words = "With a mixed group or weight.col.mfa, R's MFA has the wrong cos2 for the groups."
    return Correction(words, fields=rf"group\$cos2{rows}")


def unsorted_groups(given: Input) -> Correction | None:
    place = given.positions("num_fact")[0] if "num_fact" in given.arguments else -1
    codes = pd.Series(factor(given.table.iloc[:, place]).codes)
    if codes.is_monotonic_increasing:
        return None
    words = "R's DMFA mislabels rows that aren't sorted by group. It was given them sorted."
    return Correction(words, given.taking(rows=np.argsort(codes.to_numpy(), kind="stable")))


def early_stop(_: Input) -> Correction:
    words = "R's GPA stops short of the optimum. It was given its tightest tolerance."
    return Correction(words, {"tolerance": 1e-15, "nbiteration": 3000})


def flat_optimum(_: Input) -> Correction:
    words = "R's GPA stops when its loss stops falling, with about half the digits found."
    return Correction(words, fields="consensus|Xfin.*|correlations.*|PANOVA|scaling", within=1e-6)


def few_rows(given: Input) -> Correction | None:
    if len(given.table) > 5:
        return None
    words = "Under six rows, R's coeffRV leaves the observed order out of its count."
    return Correction(words, fields=r"p\.value")


def factor_names(given: Input) -> Correction | None:
    if "quali_sup" not in given.arguments:
        return None

    def rename(mine: Tree, theirs: Tree) -> None:
        names = mine["quali.sup"]["eta2"].index
        call, eta2 = theirs["call"], theirs["quali.sup"]["eta2"]
        if len(eta2) == len(names):
            theirs["quali.sup"]["eta2"] = eta2.set_axis(names)
            call["X"] = call["X"].set_axis([*names, *call["X"].columns[len(names) :]], axis=1)
            call["quali.sup"]["quali.sup"] = call["quali.sup"]["quali.sup"].set_axis(names, axis=1)

    return Correction("R's DMFA names the factors after its own expressions.", mend=rename)


def mfa_axes(given: Input) -> Correction | None:
    ncp, listed = given.arguments.get("ncp", 5), len(given.result.eig)
    if ncp == 1:
        words = "R's MFA stops with ncp=1. It was asked for two axes."
        return Correction(words, {"ncp": 2}, fields=r"partial\.axes\$contrib")
    if ncp <= listed or "n" not in _types(given):
        return None
    words = "R's MFA can keep an axis of noise beyond its eigenvalues. It was asked for none."
    return Correction(words, {"ncp": listed})


def mfa_stops(given: Input) -> Correction | None:
    call = given.result.call
    if len(given.result.group.coord) == 1:
        return Correction("R's MFA stops on a single active group.", stops=True)
    sizes = call.variable.value_counts()
    for name in np.array(call.name_group)[np.array(call.type) == "m"]:
        own = sizes[call.group_of[sizes.index] == name]
        if len(own) > 1 and own.nunique() == 1:
            words = "R's MFA stops on a mixed group whose factors have as many levels."
            return Correction(words, stops=True)
    return None


def level_spellings(given: Input) -> Correction | None:
    call = given.result.call
    plain = {*level_names(given.table.columns), "y", "n", "Y", "N"}
    levels = (level_names(factor(given.table[name]).categories) for name in call.variable.unique())
    if not any(name in plain or name.isdigit() for names in levels for name in names):
        return None
    words = "R's MFA finds a category's contribution by its label, and can miss it."
    return Correction(words, fields=r"quali\.var\$contrib")


def weighted_frequencies(given: Input) -> Correction | None:
    if "f" not in _types(given) or "row_w" not in given.arguments:
        return None
    words = "R's MFA ignores row.w with frequencies. It was given the rows repeated."
    changes = {} if "ind_sup" in given.arguments else given.repeated()
    by_row = r"(global\.pca\$|separate\.analyses\$.*\$)?(ind|call|svd\$U)"
    return Correction(words, changes, fields=by_row) if changes else None


def categories_and_frequencies(given: Input) -> Correction | None:
    if not (given.result.freq and len(given.result.call.variable)):
        return None
    return Correction(
        "Beside active frequencies, R's MFA tests categories on a total of one individual.",
        fields=r"(quali\.var(\.sup)?|global\.pca\$quali\.sup|separate\.analyses\$.*)\$v\.test"
        r"|(global\.pca\$)?call\$quali\.sup\$nombre",
    )


def estimated_table(given: Input) -> Correction | None:
    if "tab_comp" not in given.arguments:
        return None
    return Correction(
        "With tab.comp, R's MFA takes categories for numeric columns: they have another cos2, "
        "and no v-test.",
        fields=r"quali\.var(\.sup)?\$(cos2|v\.test)|call\$quali\.sup"
        r"|global\.pca\$(quali\.(var|sup)|call\$(X|quali\.sup))",
    )


def hmfa_input(given: Input) -> Correction | None:
    if len(given.arguments["H"]) == 1:
        return Correction("R's HMFA stops on a single level.", stops=True)
    if "m" not in given.arguments.get("type", ()):
        return None
    words = "R's HMFA lists the categories of a mixed group among the numeric variables."
    return Correction(words, fields=r"(quanti|quali)\.var|call\$Hq")


def dmfa_gaps(given: Input) -> Correction | None:
    table, filled = given.table, {}
    groups = factor(table.iloc[:, [*given.positions("num_fact"), -1][0]]).codes
    for place in np.flatnonzero(given.numeric & table.isna().any().to_numpy()).tolist():
        values = pd.Series(table.iloc[:, place].to_numpy(float, na_value=np.nan))
        filled[place] = values.fillna(values.groupby(groups).transform("mean")).to_numpy()
    words = "R's DMFA stops on a gap. It was given the gaps filled with their groups' means."
    return Correction(words, given.with_columns(filled)) if filled else None
