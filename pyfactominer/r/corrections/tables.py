"""Where R's analyses of several tables, such as MFA, are wrong or leave a sign to chance."""

import numpy as np
import pandas as pd

from pyfactominer.r.comparer import Comparer, freedom_of
from pyfactominer.r.corrections import inputs
from pyfactominer.r.corrections.case import Case
from pyfactominer.r.views import Tree, pairs
from pyfactominer.tables.levels import factor, level_names
from pyfactominer.text.script_r import row_names


def mfa(case: Case) -> None:
    types = set(case.result.call.type)
    inputs.survey_weights(case)
    inputs.weights_of_zero(case)
    if "f" not in types:
        inputs.numeric_gaps(case)
        inputs.constant_columns(case)
    elif case.has("row_w"):
        _weighted_frequencies(case)
    _mfa_axes(case)
    _mfa_stops(case)
    _mfa_categories(case)
    words = "In the separate analysis of a group, some axes have a free sign or equal eigenvalues."
    case.mend(words, _own_freedom, "arbitrary")
    if case.has("row_w", "ind_sup") or "f" in types:
        ranges = r"|summary\.quanti\$(minimum|maximum)" * case.has("ind_sup")
        words = "The summaries of R's MFA count supplementary rows, and ignore the total weight."
        case.excuse(words, rf"summary\.quali\$effectif{ranges}")
    if "m" in types or case.has("weight_col_mfa"):
        rows = r"|separate\.analyses\$.*\$quali\.var\$cos2" * case.has("ind_sup")
        words = "With a mixed group or weight.col.mfa, R's MFA has the wrong cos2 for the groups."
        case.excuse(words, rf"group\$cos2{rows}")


def _weighted_frequencies(case: Case) -> None:
    words = "R's MFA ignores row.w with frequencies."
    if changes := case.repeated():
        case.rewrite(words := f"{words} It was given the rows repeated.", changes)
        within = r"(global\.pca\$|separate\.analyses\$.*\$)?"
        case.excuse(words, rf"{within}(ind\$(contrib|within.*)|call|svd\$U)")
    else:
        case.spoils(f"{words} Only whole weights can be checked, as repeated rows.")


def _mfa_axes(case: Case) -> None:
    values, ncp = case.result.eig.iloc[:, 0], case.arguments.get("ncp", 5)
    real = max(int(np.count_nonzero(values)), 2)
    if ncp == 1:
        case.rewrite(words := "R's MFA stops with ncp=1. It was asked for two axes.", {"ncp": 2})
        case.excuse(words, r"partial\.axes\$contrib")
    elif ncp > real and ("n" in case.result.call.type or real < len(values)):
        words = "R's MFA can keep axes of noise beyond its eigenvalues. It was asked for none."
        case.rewrite(words, {"ncp": real})


def _mfa_stops(case: Case) -> None:
    call = case.result.call
    if len(case.result.group.coord) == 1:
        case.stops("R's MFA stops on a single active group.")
    sizes = call.variable.value_counts()
    mixed = np.array(call.name_group)[np.array(call.type) == "m"]
    by_group = (sizes[call.group_of[sizes.index] == name] for name in mixed)
    if any(len(own) > 1 and own.nunique() == 1 for own in by_group):
        case.stops("R's MFA stops on a mixed group whose factors have as many levels.")


def _mfa_categories(case: Case) -> None:
    call, columns = case.result.call, set(level_names(case.table.columns))
    levels = {name for each in case.factors.values() for name in level_names(each.categories)}
    if levels & {*columns, "y", "n", "Y", "N"} or any(map(str.isdigit, levels)):
        words = "R's MFA finds a category's contribution by its label, and can miss it."
        case.excuse(words, r"quali\.var\$contrib")
    if levels & columns:
        case.mend("R's MFA gives a level and a column the same label.", _numbered_labels)
    if levels and case.result.freq:
        case.excuse(
            "Beside active frequencies, R's MFA tests categories on a total of one individual.",
            r"(quali\.var(\.sup)?|global\.pca\$quali\.sup|separate\.analyses\$.*)\$v\.test"
            r"|(global\.pca\$)?call\$quali\.sup\$nombre",
        )
    if case.has("tab_comp"):
        case.excuse(
            "With tab.comp, R's MFA takes categories for numeric columns: they have another cos2, "
            "and no v-test.",
            r"quali\.var(\.sup)?\$(cos2|v\.test)|call\$quali\.sup"
            r"|global\.pca\$(quali\.(var|sup)|call\$(X|quali\.sup))",
        )
    if levels and "c" in call.type:
        case.excuse(
            'R\'s MFA misplaces the partial points of categories in a group of type "c".',
            r"quali\.var(\.sup)?\$(coord\.partiel|within(\.partial)?\.inertia)",
        )


def _numbered_labels(mine: Tree, theirs: Tree) -> None:
    for _, others, name in pairs(mine, theirs):
        if name in ("X", "XTDC") and isinstance(table := others[name], pd.DataFrame):
            others[name] = table.set_axis(row_names(table.columns), axis=1)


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


def hmfa(case: Case) -> None:
    if len(case.arguments["H"]) == 1:
        case.stops("R's HMFA stops on a single level.")
    if "m" in case.arguments.get("type", ()):
        words = "R's HMFA lists the categories of a mixed group among the numeric variables."
        case.excuse(words, r"(quanti|quali)\.var|call\$Hq")


def dmfa(case: Case) -> None:
    table, filled = case.table, {}
    groups = factor(table.iloc[:, [*case.positions("num_fact"), -1][0]]).codes
    for place in np.flatnonzero(case.numeric & case.gaps).tolist():
        values = pd.Series(table.iloc[:, place].to_numpy(float, na_value=np.nan))
        filled[place] = values.fillna(values.groupby(groups).transform("mean")).to_numpy()
    if filled:
        words = "R's DMFA stops on a gap. It was given the gaps filled with their groups' means."
        case.rewrite(words, case.with_columns(filled))
    if (groups[1:] < groups[:-1]).any():
        words = "R's DMFA mislabels rows that aren't sorted by group. It was given them sorted."
        case.rewrite(words, case.with_rows(np.argsort(groups, kind="stable")))
    if case.has("quali_sup"):
        case.mend("R's DMFA names the factors after its own expressions.", _factor_names)
    inputs.one_axis(case)


def _factor_names(mine: Tree, theirs: Tree) -> None:
    names = mine["quali.sup"]["eta2"].index
    call, eta2 = theirs["call"], theirs["quali.sup"]["eta2"]
    if len(eta2) == len(names):
        theirs["quali.sup"]["eta2"] = eta2.set_axis(names)
        call["X"] = call["X"].set_axis([*names, *call["X"].columns[len(names) :]], axis=1)
        call["quali.sup"]["quali.sup"] = call["quali.sup"]["quali.sup"].set_axis(names, axis=1)


def gpa(case: Case) -> None:
    words = "R's GPA stops short of the optimum. It was given its tightest tolerance."
    case.rewrite(words, {"tolerance": 1e-15, "nbiteration": 3000})
    words = "R's GPA stops when its loss stops falling, with about half the digits found."
    case.excuse(words, "consensus|Xfin.*|correlations.*|PANOVA|scaling", within=1e-6)


def coeff_rv(case: Case) -> None:
    if len(case.table) < 6:
        words = "Under six rows, R's coeffRV leaves the observed order out of its count."
        case.excuse(words, r"p\.value")
