"""Which documented differences from R an analysis meets.

A function on which R is always right needs no entry here.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
import scipy

from pyfactominer.core.cluster.kmeans import (
    OUT_OF_QUICK_STEPS,
    EmptyClusterError,
    cluster_means,
    hartigan_wong,
)
from pyfactominer.core.cluster.tree import cut
from pyfactominer.core.types import Ints
from pyfactominer.r.checking import case as inputs
from pyfactominer.r.checking.case import Case, repeat
from pyfactominer.r.checking.comparer import Comparer, freedom_of
from pyfactominer.r.checking.views import Tree, at, pairs, tree_of
from pyfactominer.tables.frame import numeric_mask
from pyfactominer.tables.levels import factor, level_names
from pyfactominer.tables.selectors import as_r_positions
from pyfactominer.tables.weights import are_whole
from pyfactominer.text.script_r import row_names


def _mixed_table(case: Case) -> None:
    inputs.survey_weights(case)
    inputs.weights_of_zero(case)
    inputs.numeric_gaps(case)
    inputs.constant_columns(case)
    inputs.tiny_units(case)
    inputs.factors(case)
    inputs.one_axis(case)


def pca(case: Case) -> None:
    _mixed_table(case)
    inputs.gaps_in_supplementary_factors(case)


def ca(case: Case) -> None:
    inputs.survey_weights(case)
    inputs.weights_of_zero(case)
    _empty_margins(case)
    inputs.factors(case)
    case.mend("A total is at the centre, where R's cos2 is rounding noise.", _at_the_centre)
    inputs.gaps_in_supplementary_factors(case, r"quali\.sup\$(eta2|v\.test)")
    if case.has("quali_sup") and case.has("row_w", "excl"):
        words = "R's CA places supplementary categories without regard to row.w and excl."
        case.excuse(words, r"quali\.sup")
    if case.has("excl"):
        words = "R finds an excluded column to about 7 digits."
        case.excuse(words, r"col\$(coord|cos2)|svd\$vs", within=1e-5)
        if (real := np.count_nonzero(case.result.svd.vs)) < case.result.call.ncp:
            words = "With excl, R's CA has noise for a null axis. It was asked for the others."
            case.rewrite(words, {"ncp": int(real)})
    inputs.one_axis(case)


def _at_the_centre(mine: Tree, theirs: Tree) -> None:
    for name in ("row.sup", "col.sup"):
        if mine.get(name) and theirs.get(name):
            coord, cos2 = mine[name]["coord"].to_numpy(), theirs[name]["cos2"]
            if coord.shape == np.shape(cos2):
                theirs[name]["cos2"] = cos2 * np.where(coord.any(axis=1), 1, np.nan)[:, None]


def _empty_margins(case: Case) -> None:
    counts = case.table.iloc[case.rows, case.columns].to_numpy(float)
    rows, columns = case.rows[~counts.any(axis=1)], case.columns[~counts.any(axis=0)]
    words = "R's CA loses count of its {0} when some are empty. It was given the other {0}."
    if len(rows):
        kept = np.delete(np.arange(len(case.table)), rows)
        case.rewrite(words.format("rows"), case.with_rows(kept))
    if len(columns):
        excl = case.result.call.excl and as_r_positions(case.result.call.excl)
        case.rewrite(words.format("columns"), case.without_columns(columns) | {"excl": excl})


def mca(case: Case) -> None:
    call, ordered = case.result.call, any(values.ordered for values in case.factors.values())
    if case.has("level_ventil") and (ordered or case.has("ind_sup")):
        case.rewrite(
            "R's level.ventil counts supplementary rows, and is erratic on an ordered factor. It "
            "was given the table as it was ventilated here.",
            {"level_ventil": None, "X": call.X},
        )
    inputs.survey_weights(case)
    inputs.weights_of_zero(case)
    inputs.factors(case)
    if case.has("tab_disj"):
        if not case.gaps.any():
            case.spoils("R's MCA ignores tab.disj when the table itself has no gap.")
    elif call.na_method == "Average":
        words = 'R\'s MCA stops on na.method = "Average".'
        if case.has("quanti_sup", "quali_sup"):
            case.stops(words)
        else:
            changes = {"na_method": None, "tab_disj": call.Xtot}
            case.rewrite(f"{words} It was given our averaged table as tab.disj.", changes)
    if case.has("excl") and call.method == "Burt":
        case.stops('R\'s MCA stops on excl with method = "Burt".')
    inputs.one_axis(case)


def famd(case: Case) -> None:
    _mixed_table(case)
    inputs.gaps_in_supplementary_factors(case, r"quali\.sup\$eta2|var\$(coord|cos2)\.sup")
    _famd_levels(case)
    if case.has("ind_sup"):
        words = "With supplementary rows, R's FAMD has the wrong cos2 for the categories."
        case.excuse(words, r"quali\.var\$cos2")
    if case.has("tab_disj"):
        words = "With tab.disj, R's FAMD has no link for a factor with gaps, and another call."
        case.excuse(words, r"var\$(coord|cos2)|call\$(quanti|quali)\.sup")


def _famd_levels(case: Case) -> None:
    active = {place: values for place, values in case.factors.items() if place in case.columns}
    names = [name for values in active.values() for name in level_names(values.categories)]
    if set(names) & set(level_names(case.table.columns)):
        case.stops("R's FAMD stops on a level spelled like a column's name.")
    elif not active:
        case.stops("R's FAMD stops on a table without an active factor.")
    elif not case.has("tab_disj") and (len(set(names)) < len(names) or case.gaps[[*active]].any()):
        labels, found = iter(case.result.quali_var.coord.index), {}
        for place, values in active.items():
            codes = np.where(values.codes < 0, len(values.categories), values.codes)
            levels = [next(labels, f"{place}.{code}") for code in range(codes.max() + 1)]
            found[place] = pd.Categorical.from_codes(codes, pd.Index(levels))
        case.rewrite(
            "R's FAMD repeats the labels of shared levels, and stops on a gap in a factor. It was "
            "given distinct labels, and gaps as a level.",
            case.with_columns(found),
        )


def estim_ncp(case: Case) -> None:
    inputs.constant_columns(case)
    tried, values = case.result.criterion.index, case.table.to_numpy(float)
    rank = int(np.linalg.matrix_rank((values - values.mean(axis=0)) / values.std(axis=0)))
    if tried[-1] == 0:
        case.stops("R's estim_ncp stops when there is no axis to try.")
    elif rank in tried[:-1]:
        words = "Past an exact fit, R's criterion is rounding noise. It was asked to end there."
        case.rewrite(words, {"ncp_max": rank})
    elif tried[-1] == rank - 1 and case.arguments.get("method") == "Smooth":
        words = "R's last criterion divides by differences from 1, which can keep only 5 digits."
        case.mend(words, _last_criterion)


def _last_criterion(mine: Tree, theirs: Tree) -> None:
    own, found = np.asarray(mine["criterion"]), np.asarray(theirs["criterion"])
    if np.isclose(own[-1], found[-1], rtol=1e-5, atol=0):
        theirs["criterion"] = np.append(found[:-1], own[-1])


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


_UNSEEN = re.compile(r"[^\S \n]|[\u2018\u2019\u2026]")  # separators that R doesn't know


def cagalt(case: Case) -> None:
    res, counts, variables = case.result, case.table, case.arguments["X"]
    if len(res.freq.coord) <= res.call.sx:
        case.stops("R's CaGalt stops with no more words than components.")
    factors = [factor(each) for _, each in variables.items()] if res.quali_var else []
    levels = [name for each in factors for name in level_names(each.categories)]
    ventilated = case.has("level_ventil")
    if ventilated or variables.isna().any(axis=None) or len(set(levels)) < len(levels):
        words = (
            "R's CaGalt stops on a gap, mishandles level.ventil, and repeats the labels of shared "
            "levels. It was given the variables as they were analysed here."
        )
        held = counts[counts.any(axis=1).to_numpy()]
        case.rewrite(words, {"Y": held, "X": res.call.X, "level_ventil": None})
        if ventilated:
            case.excuse(words, "ellip")  # whose draws come after those of the ventilation
    width = len(res.quali_var.coord) - res.call.X.shape[1] if res.quali_var else res.call.X.shape[1]
    if res.call.sx < min(width, case.arguments.get("sx", width)):
        words = "R's CaGalt makes a component of the noise in collinear variables. sx left it out."
        case.rewrite(words, {"sx": res.call.sx})


def textual(case: Case) -> None:
    place = int(case.positions("num_text")[0])
    dashed = re.search(r".-.", case.arguments.get("sep_word", ""))
    if case.gaps[place] or dashed or len(case.result.nb_words) == 1:
        case.stops("R's textual stops on a missing text, a single word, or a dash inside sep.word.")
    else:
        _spellings(case, place)
    inputs.unused_levels(case)
    blocks = case.arguments.get("contingence_by")
    if isinstance(blocks, tuple) and any(len(each.numbers()) > 2 for each in blocks):
        case.excuse("R's textual crosses the first two columns only.", r"cont\.table")


def _spellings(case: Case, place: int) -> None:
    plain = texts = list(map(str, case.table.iloc[:, place]))
    if not case.has("sep_word"):
        plain = [_UNSEEN.sub(" ", text) for text in plain]
    if case.arguments.get("maj_in_min", True):
        plain = ["".join(c if c.isascii() else c.lower() for c in text) for text in plain]
    if (plain := [unicodedata.normalize("NFC", text) for text in plain]) != texts:
        case.rewrite(
            "R's textual keeps accented capitals, and doesn't part words at tabs or curly "
            "apostrophes. It was given the texts in small letters, with spaces.",
            case.with_columns({place: plain}),
        )


def simule(case: Case) -> None:
    if case.table.shape[1] == 2:
        case.stops("R's simule stops on a single numeric column.")
    if case.gaps.any():
        words = "R's simule draws rows that have a gap. It was given the table without them."
        case.rewrite(words, case.with_rows(np.flatnonzero(case.table.notna().all(axis=1))))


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


_SMALLEST_P = 37.5  # the v.test whose p-value is the smallest double with all its digits
_PERFECT = 1 - 1e-13
_RANKED_BY = ("v.test", "correlation", "p.value", "P-value", "coord")
_IDENTIFIER = "R's description stops on a factor with a level for each row."


def dimdesc(case: Case) -> None:
    inner = Case.of(case.arguments["res"])
    if inner.function in ("MCA", "CA") and inner.has("row_w"):
        words = "R's dimdesc ignores the weights of an MCA or a CA."
        if changes := inner.repeated():
            inner.rewrite(f"{words} It was given repeated rows.", changes)
        else:
            case.spoils(f"{words} Only whole weights can be checked, as repeated rows.")
    if inner.function == "CA":
        words = "R's dimdesc stops on a CA with supplementary {}. Those were not compared."
        if inner.has("row_sup"):
            inner.rewrite(words.format("rows"), inner.with_rows(inner.rows))
        if len(aside := inner.positions("col_sup")):
            inner.rewrite(words.format("columns"), inner.without_columns(aside))
        if len(inner.columns) == 2:
            case.stops("R's dimdesc stops on a CA of two columns.")
    if len(names := _identifiers(inner)):
        if np.isin(names, inner.columns).any():
            case.stops(_IDENTIFIER)
        else:
            inner.rewrite(f"{_IDENTIFIER} It was given the others.", inner.without_columns(names))
    if words := inner.causes("verified"):
        case.rewrite(words, {"res": repeat(inner.recipe)})
    rounding(case)


def _identifiers(case: Case) -> Ints:
    rows = case.table.iloc[case.rows]
    return np.flatnonzero(~case.numeric & (rows.nunique().to_numpy() == len(rows)))


def condes(case: Case) -> None:
    inputs.survey_weights(case, "weights")
    inputs.constant_columns(case)
    inputs.constant_factors(case)
    if len(names := _identifiers(case)):
        case.rewrite(f"{_IDENTIFIER} It was given the others.", case.without_columns(names))
    table, active = case.table, case.columns[case.numeric[case.columns]]
    links = table.iloc[:, active].corrwith(table.iloc[:, case.positions("num_var")[0]])
    perfect = links.index[links.abs() > _PERFECT]

    def without(mine: Tree, theirs: Tree) -> None:
        if (table := theirs.get("quanti")) is not None:  # a lost column can leave a row of NA
            theirs["quanti"] = table[table.index.notna()]
        for tree in (mine, theirs):
            _drop(tree, "quanti", level_names(perfect))

    if len(perfect):
        words = "R's condes can lose a perfect correlation. That column was not compared."
        case.mend(words, without)
    rounding(case)


def catdes(case: Case) -> None:
    inputs.constant_columns(case)
    inputs.constant_factors(case)
    inputs.survey_weights(case)
    if case.has("row_w"):
        words = "R's catdes doesn't count the weights in the degrees of freedom of its F test."
        if changes := case.repeated():
            case.rewrite(f"{words} It was given repeated rows.", changes)
        else:
            case.excuse(words, r"quanti\.var")
    gapped = level_names(case.table.columns[case.numeric & case.gaps])

    def without(mine: Tree, theirs: Tree) -> None:
        for tables in (tree.get("quanti") or {} for tree in (mine, theirs)):
            for level in tables:
                _drop(tables, level, [name.replace(" ", ".") for name in gapped])

    if gapped:
        words = "R's catdes counts a number's gaps as rows. Such columns were left out of quanti."
        case.mend(words, without)
    rounding(case)


def descfreq(case: Case) -> None:
    if len(empty := np.flatnonzero(case.numeric & (case.table == 0).all().to_numpy())):
        words = "R's descfreq stops on an empty column. It was given the others."
        case.rewrite(words, case.without_columns(empty))

    def without(mine: Tree, theirs: Tree) -> None:
        for name, cells in repeat(case.recipe, proba=1).items():
            if cells is not None:
                for tree in (mine, theirs):
                    _drop(tree, name, _capped(cells))

    case.mend(
        "Where twice a count's tail is above 1, R's descfreq takes 2 minus it for the p-value, "
        "which is 1. Those counts were not compared.",
        without,
    )
    rounding(case)


def _capped(cells: pd.DataFrame) -> list[str]:
    """Of all the columns of one row, those whose tail is over a half."""
    row, total = cells[["Intern freq", "Glob freq "]].sum().round()
    cells = cells[cells["p.value"] == 1]
    count, column = np.floor(cells["Intern freq"] + 1e-7), cells["Glob freq "].round()
    law = scipy.stats.hypergeom(total, column, row)
    tail = np.where(count * total > row * column, law.sf(count - 1), law.cdf(count))
    return level_names(cells.index[tail > 0.5])


def _drop(tree: Tree, name: str, labels: Iterable[str]) -> None:
    """Take these rows out of a table, which is absent once it is empty."""
    if (table := tree.get(name)) is not None:
        table = table[~pd.Index(level_names(table.index)).isin(labels)]
        tree[name] = table if len(table) else None


def rounding(case: Case) -> None:
    """What rounding does to the tables of any description."""
    case.mend(
        "R's v.test is infinite where its p-value is too small for a double.", _finite_v_tests
    )
    case.mend("The p-value of a perfect link is rounding noise.", _perfect_links)
    case.mend("R orders the equal figures of a description by rounding noise.", _in_our_order)


def _perfect_links(mine: Tree, theirs: Tree) -> None:
    for ours, others, name in pairs(mine, theirs):
        for link, p in [("Eta2", "P-value"), ("R2", "p.value"), ("correlation", "p.value")]:
            for tree in (ours, others):
                if isinstance(table := tree[name], pd.DataFrame) and {link, p} <= {*table}:
                    perfect = (table[link].abs() > _PERFECT) & (table[p] < 1e-6)
                    tree[name] = table.assign(**{p: table[p].mask(perfect, 0)})


def _keys(table: Any) -> Any:
    return table[[name for name in _RANKED_BY if name in table.columns][:1]].to_numpy()


def _in_our_order(mine: Tree, theirs: Tree) -> None:
    for ours, others, name in pairs(mine, theirs):
        one, other = ours[name], others[name]
        if isinstance(one, pd.DataFrame) and isinstance(other, pd.DataFrame):
            labels = pd.Index(level_names(one.index))
            same_rows = labels.is_unique and sorted(labels) == sorted(map(str, other.index))
            ranked = same_rows and one.columns.equals(other.columns) and _keys(one).size
            if ranked and np.allclose(_keys(one), _keys(other), rtol=1e-9, atol=0):
                others[name] = other.set_axis(other.index.map(str)).loc[labels]


def _finite_v_tests(mine: Tree, theirs: Tree) -> None:
    for ours, others, name in pairs(mine, theirs):
        one, other = ours[name], others[name]
        if isinstance(other, pd.DataFrame) and "v.test" in other and np.shape(one) == other.shape:
            own = one["v.test"].set_axis(level_names(one.index))
            if own.index.is_unique and sorted(own.index) == sorted(other.index):
                found = other["v.test"].loc[own.index]
                beyond = (found * own > 0) & (np.minimum(found.abs(), own.abs()) > _SMALLEST_P)
                in_order = list(other.index[~beyond[other.index]]) == list(own.index[~beyond])
                if beyond.any() and in_order:
                    finite = {"v.test": found.mask(beyond, own)}
                    others[name] = other.loc[own.index].assign(**finite)


_TOP = 7


def hcpc(case: Case) -> None:
    call, elements = case.result.call, case.result._elements()
    if not case.earlier:
        _plain_table(case)
    if len(call.X) == 3:
        case.stops("R's HCPC stops on three rows.")
    elif not case.has("max") and call.max > round(len(call.X) / 2):
        words = "With few rows, R's HCPC has a max under its min. It was given the range used here."
        case.rewrite(words, {"min": call.min, "max": call.max})
    if case.has("kk") and call.kk is None:
        case.rewrite("R's HCPC stops on a kk above the rows. It was given none.", {"kk": None})
    if case.has("kk"):
        words = "With kk, R's HCPC lists its centres with other clusters than their rows'."
        case.excuse(words, r"call\$X\$clust")
    if np.ptp(elements.weights().values) > 0:
        case.excuse(
            "R's HCPC puts unequal weights out of line with the rows once it has sorted them.",
            r"desc\.axes|call\$bw\.after\.consol"
            + r"|desc\.var\$quanti\.var" * (not elements.of_counts),
        )
        if case.has("kk"):
            case.spoils("With kk, R's HCPC grows its tree without the weights of the rows.")
    if not case.arguments.get("description", True):
        case.excuse("Without description, R's HCPC has no desc.ind.", r"desc\.ind")
    if call.bw_after_consol is not None and _runs_out_of_steps(call):
        case.spoils("R's HCPC stops its consolidation unfinished, after 50 passes over the rows.")
    _ties(case)
    rounding(case)


def _runs_out_of_steps(call: Any) -> bool:
    points, count = call.X.iloc[:, :-1].to_numpy(), call.X["clust"].nunique()
    centres = cluster_means(points, cut(call.t.tree.merge, count))
    try:
        return hartigan_wong(points, centres, call.iter_max).ifault == OUT_OF_QUICK_STEPS
    except EmptyClusterError:
        return False


def _plain_table(case: Case) -> None:
    if not case.numeric.all():
        case.stops("R's HCPC stops on a table with a factor.")
    elif case.table.shape[1] == 1:
        case.mend(words := "R's HCPC loses the name of a single column.", _column_name)
        case.excuse(words, r"call\$vec")
    if case.gaps.any():
        words = "R's HCPC doesn't take its paragons from the filled table that it clusters."
        case.excuse(words, r"desc\.ind")


def _column_name(mine: Tree, theirs: Tree) -> None:
    own = mine["data.clust"].columns[0]
    names = dict.fromkeys(["res.sauv[rownames(X), ]", "res.sauv[rownames(X),.]"], own)
    for _, others, name in pairs(mine, theirs):
        if isinstance(others[name], pd.DataFrame):
            others[name] = others[name].rename(index=names, columns=names)


def _ties(case: Case) -> None:
    heights = np.append(0, case.result.call.t.tree.height)
    if (np.diff(heights) <= 1e-12 * heights[-1]).any():
        words = (
            "Some joins cost the same, and R orders them by rounding noise. Of the tree, only the "
            f"last {_TOP} heights were compared."
        )
        case.mend(words, _top_of_tree)
        case.excuse(words, r"call\$t\$tree\$(merge|order|labels)")

    def by_distance(mine: Tree, theirs: Tree) -> None:
        everyone = tree_of(repeat(case.recipe, nb_par=np.inf, description=False).desc_ind)
        for kind, clusters in (theirs.get("desc.ind") or {}).items():
            for name, rows in clusters.items():
                if (known := at(everyone, kind, name)) is not None:
                    distance = dict(zip(level_names(known.index), known, strict=True))
                    own = [distance.get(label, np.nan) for label in rows.index]
                    if np.allclose(own, rows, rtol=1e-9, atol=1e-12 * known.max()):
                        clusters[name] = rows.to_numpy()

    case.mend("R chooses among rows at the same distance by rounding noise.", by_distance)


def _top_of_tree(mine: Tree, theirs: Tree) -> None:
    for ours, others, name in pairs(mine, theirs):
        if name in ("X", "data.clust") and others[name].index.is_unique:
            labels = pd.Index(level_names(ours[name].index))
            if sorted(labels) == sorted(others[name].index):
                others[name] = others[name].loc[labels]
    for t in (mine["call"]["t"], theirs["call"]["t"]):
        t["tree"]["height"] = t["tree"]["height"][-_TOP:]
        t.update({name: np.asarray(t[name])[:_TOP] for name in ("within", "inert.gain")})


def kmeans(case: Case) -> None:
    if len(case.result.size) == 1:
        case.excuse("For one cluster, R's betweenss is rounding noise.", "betweenss")
    elif len(case.result.size) == len(case.table):
        case.stops("R's kmeans stops with as many clusters as rows.")


def lda(case: Case) -> None:
    inputs.unused_levels(case, "lev")
    if (grouped := getattr(case.result, "_grouped", None)) is not None:
        least = float(grouped.measured()[1].spread.min())
        if least < case.arguments.get("tol", 1e-4):
            words = (
                "R's lda refuses a column in a small unit as constant. It was given a smaller tol."
            )
            case.rewrite(words, {"tol": least / 2})
    _left_out_rows(case)


def qda(case: Case) -> None:
    inputs.unused_levels(case, "lev")
    _empty_groups(case, "grouping")
    _left_out_rows(case)
    if case.arguments.get("method") == "t" and case.result.means.shape[1] == 1:
        case.stops('R\'s qda stops on one column with method = "t".')


def discrimin(case: Case) -> None:
    if not (earlier := case.earlier):
        inputs.unused_levels(case, "lev")
    elif not earlier.arguments.get("scale_unit", True):
        spread = earlier.table.iloc[earlier.rows, earlier.columns].std()
        if spread.max() > 1000 * spread.min():
            words = "ade4 drops the weak axes of an unscaled PCA. It was given a scaled one."
            case.rewrite(words, {"X": repeat(earlier.recipe, scale_unit=True)})
            case.excuse(words, "fa|cp")
    _empty_groups(case, "groups")


def randtest(case: Case) -> None:
    weights = case.arguments["xtest"]._weights()
    if weights.kind == "count" and are_whole(weights.values) and weights.values.max() > 1:
        case.excuse(
            "R deals out whole rows, not the individuals that they count.", "sim|expvar|pvalue|plot"
        )
    res = repeat(case.recipe, output="full")
    if ties := np.count_nonzero(np.isclose(res.sim, res.obs, rtol=1e-10, atol=0)):
        share = ties / (len(res.sim) + 1)
        case.excuse(
            "R counts a permutation that gives the observed groups, or not, as rounding falls.",
            "pvalue",
            within=share / (res.pvalue - share) + 1e-8,
        )


def _empty_groups(case: Case, name: str) -> None:
    groups = case.arguments.get(name)
    if isinstance(groups, pd.Series) and groups.nunique() < len(groups.cat.categories):
        words = "R stops on a group that has no row. It was given the other groups."
        changes = {name: groups.cat.remove_unused_categories()}
        if case.has("prior"):
            changes["prior"] = case.arguments["prior"][groups.cat.categories.isin(groups)]
        case.rewrite(words, changes)
        case.excuse(words, "lev")


def _left_out_rows(case: Case) -> None:
    if not case.has("CV"):
        return
    case.mend(
        "R's leave-one-out gives NaN for an outlying or lone row, and a random class for a near "
        "tie. Those rows were not compared.",
        _rows_without_class,
    )
    if any((values.value_counts() == 1).any() for values in case.factors.values()):
        case.spoils("A row that alone has some level can turn all of R's leave-one-out to NaN.")


def _rows_without_class(mine: Tree, theirs: Tree) -> None:
    found = np.asarray(theirs["posterior"])
    top, lost = np.sort(found, axis=1), np.isnan(found).any(axis=1)
    if found.shape == np.shape(mine["posterior"]) and lost.mean() < 0.5:
        tied = top[:, -1] - top[:, -2] <= 1e-5 * top[:, -1]
        for tree in (mine, theirs):
            tree["posterior"] = tree["posterior"][~lost]
            tree["class"] = tree["class"][~lost & ~tied]


RULES: dict[str, Callable[[Case], None]] = {
    "PCA": pca,
    "CA": ca,
    "MCA": mca,
    "FAMD": famd,
    "estim_ncp": estim_ncp,
    "MFA": mfa,
    "HMFA": hmfa,
    "DMFA": dmfa,
    "GPA": gpa,
    "coeffRV": coeff_rv,
    "CaGalt": cagalt,
    "textual": textual,
    "simule": simule,
    "dimdesc": dimdesc,
    "condes": condes,
    "catdes": catdes,
    "descfreq": descfreq,
    "HCPC": hcpc,
    "kmeans": kmeans,
    "lda": lda,
    "qda": qda,
    "discrimin": discrimin,
    "randtest": randtest,
    "imputePCA": impute,
    "imputeMCA": impute,
    "imputeFAMD": impute,
    "estim_ncpPCA": estim_ncp_pca,
}


def corrected(result: Any) -> Case:
    """The corrections that a result's input meets, and the equivalent arguments that they make."""
    case = Case.of(result)
    if case.function in RULES:
        RULES[case.function](case)
    return case
