"""Where R's PCA, CA, MCA, FAMD and estim_ncp are wrong or stop."""

import numpy as np
import pandas as pd

from pyfactominer.r.corrections import inputs
from pyfactominer.r.corrections.case import Case
from pyfactominer.r.views import Tree
from pyfactominer.tables.levels import level_names
from pyfactominer.tables.selectors import as_r_positions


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
