"""Where R's PCA, CA, MCA and FAMD are wrong or stop. Each rule looks at the input alone."""

import numpy as np
import pandas as pd

from pyfactominer.r.correction import Correction, Input
from pyfactominer.tables.categories import renamed
from pyfactominer.tables.levels import factor, level_names
from pyfactominer.tables.roles import as_counts
from pyfactominer.tables.selectors import compact


def _factors(given: Input) -> dict[int, "pd.Categorical[str]"]:
    table, places = given.table, np.flatnonzero(~given.numeric).tolist()
    return {place: factor(table.iloc[:, place], keep_unused=True) for place in places}


def weights_as_shares(given: Input) -> Correction | None:
    if (weights := given.arguments.get("row_w")) is None or as_counts(weights) is weights:
        return None
    words = "R's tests take weights that are shares for counts. R was given them as counts."
    return Correction(words, {"row_w": as_counts(weights)})


def weights_of_zero(given: Input) -> Correction | None:
    if given.weights.all():
        return None
    name = "row_sup" if given.function == "CA" else "ind_sup"
    aside = np.append(given.positions(name), given.rows[given.weights == 0])
    return Correction(
        "R can't place a row of weight 0. It was given such rows as supplementary ones, and their "
        "own figures were not compared.",
        {name: compact(aside + 1), "row_w": given.weights[given.weights > 0]},
    )


def numeric_gaps(given: Input) -> Correction | None:
    gaps = np.flatnonzero(given.numeric & given.table.isna().any().to_numpy()).tolist()
    misled = given.function == "FAMD" or given.arguments.keys() & {"ind_sup", "row_w"}
    if not (gaps and misled) or "tab_disj" in given.arguments:
        return None
    filled, table, rows, weights = {}, given.table, given.rows, given.weights
    for place in gaps:
        values = table.iloc[:, place].to_numpy(float, na_value=np.nan)
        known = ~np.isnan(values[rows])
        mean = np.average(values[rows][known], weights=weights[known])
        filled[place] = np.where(np.isnan(values), mean, values)
    return Correction(
        "R fills a gap without regard to weights and supplementary rows, and its FAMD stops on "
        "one. It was given the gaps filled with the weighted means of the active rows.",
        given.with_columns(filled),
    )


def constant_columns(given: Input) -> Correction | None:
    active = given.columns[given.numeric[given.columns]]
    values = given.table.iloc[given.rows, active]
    if not len(constant := active[(values.min() == values.max()).to_numpy(bool)]):
        return None
    return Correction(
        "R can make an axis or a test out of a constant column. It was given the table without it.",
        given.taking(columns=np.delete(np.arange(len(given.numeric)), constant)),
    )


def tiny_units(given: Input) -> Correction | None:
    active = given.columns[given.numeric[given.columns]]
    deviations = given.table.iloc[given.rows, active].std().to_numpy(float)
    tiny = {int(p): d for p, d in zip(active, deviations, strict=True) if 0 < d < 1e-8}
    if not tiny or not given.arguments.get("scale_unit", True):
        return None
    return Correction(
        "R takes a column in a tiny unit for a constant. It was given it in a larger one.",
        given.with_columns({place: given.table.iloc[:, place] / tiny[place] for place in tiny}),
        fields=r"call\$(centre|ecart\.type)",
    )


def one_axis(given: Input) -> Correction | None:
    if given.arguments.get("ncp") != 1:
        return None
    words = "With ncp=1, R may reverse the axis, mislabel it or stop. It was asked for two."
    return Correction(words, {"ncp": 2})


def unused_levels(given: Input) -> Correction | None:
    table, found = given.table, {}
    for place, dtype in enumerate(table.dtypes):
        if isinstance(dtype, pd.CategoricalDtype):
            values = table.iloc[:, place].array.remove_unused_categories()
            if len(values.categories) < len(dtype.categories):
                found[place] = values
    words = "A level that no row has can mislead or stop R. It was given the table without it."
    return Correction(words, given.with_columns(found)) if found else None


def coded_factors(given: Input) -> Correction | None:
    table, found = given.table, {}
    for place, values in _factors(given).items():
        if table.dtypes.iloc[place].kind in "iuf":
            prefix = "" if given.function == "CA" else f"{table.columns[place]}."
            found[place] = renamed(values, [prefix + v for v in level_names(values.categories)])
    words = "R doesn't read numbers as the codes of categories. It was given them as factors."
    return Correction(words, given.with_columns(found)) if found else None


def levels_of_supplementary_rows(given: Input) -> Correction | None:
    found, rows, lost = {}, given.rows, np.zeros(len(given.table), dtype=bool)
    for place, values in _factors(given).items():
        if (foreign := ~np.isin(values.codes, values.codes[rows])).any():
            lost |= foreign & (place in given.columns)
            codes = np.where(foreign, values.codes[rows[0]], values.codes)
            found[place] = pd.Categorical.from_codes(codes, dtype=values.dtype)
    if lost.any():
        return Correction(
            "R stops on an active variable's level that only supplementary rows have. It was given "
            "the table without those rows, which were not compared.",
            given.taking(rows=np.flatnonzero(~lost)),
        )
    words = (
        "R invents a point for a level that only supplementary rows have. It was given the table "
        "without that level."
    )
    return Correction(words, given.with_columns(found)) if found else None


def gaps_in_supplementary_factors(given: Input) -> Correction | None:
    aside = given.positions("quali_sup", "sup_var")
    if not given.table.iloc[given.rows, aside[~given.numeric[aside]]].isna().any(axis=None):
        return None
    more = {"CA": r"|quali\.sup\$v\.test", "FAMD": r"|var\$(coord|cos2)\.sup"}
    return Correction(
        "R has no correlation ratio for a supplementary factor with a gap.",
        fields=r"quali\.sup\$eta2" + more.get(given.function, ""),
    )


def empty_margins(given: Input) -> Correction | None:
    table = given.table
    counts = table.iloc[given.rows, given.columns].to_numpy(float)
    rows, columns = given.rows[~counts.any(axis=1)], given.columns[~counts.any(axis=0)]
    if not len(rows) + len(columns):
        return None
    changes = given.taking(*map(np.delete, map(np.arange, table.shape), (rows, columns)))
    return Correction(
        "R's CA loses count of its rows and columns when some are empty. It was given the table "
        "without them.",
        changes | {"excl": given.result.call.excl and compact(given.result.call.excl)},
    )


def ca_levels(given: Input) -> Correction | None:
    if "quali_sup" not in given.arguments or not given.arguments.keys() & {"row_w", "excl"}:
        return None
    words = "R's CA places supplementary categories without regard to row.w and excl."
    return Correction(words, fields=r"quali\.sup")


def ca_excluded(given: Input) -> Correction | None:
    if "excl" not in given.arguments:
        return None
    words = "R finds an excluded column to about 7 digits."
    return Correction(words, fields=r"col\$(coord|cos2)", within=1e-5)


def mca_average(given: Input) -> Correction | None:
    if given.arguments.get("na_method") != "Average" or "tab_disj" in given.arguments:
        return None
    if given.arguments.keys() & {"quanti_sup", "quali_sup"}:
        return Correction('R\'s MCA stops on na.method = "Average".', stops=True)
    return Correction(
        'R\'s MCA stops on na.method = "Average". It was given our averaged table as tab.disj.',
        {"na_method": None, "tab_disj": given.result.call.Xtot},
    )


def mca_ventilation(given: Input) -> Correction | None:
    ordered = any(values.ordered for values in _factors(given).values())
    if "level_ventil" not in given.arguments or not (ordered or "ind_sup" in given.arguments):
        return None
    return Correction(
        "R's level.ventil counts supplementary rows, and is erratic on an ordered factor. It was "
        "given the table as it was ventilated here.",
        {"level_ventil": None, "X": given.result.call.X},
    )


def mca_burt_excluded(given: Input) -> Correction | None:
    if "excl" not in given.arguments or given.arguments.get("method") != "Burt":
        return None
    return Correction('R\'s MCA stops on excl with method = "Burt".', stops=True)


def famd_levels(given: Input) -> Correction | None:
    factors, table = _factors(given), given.table
    active = {place: factors[place] for place in given.columns.tolist() if place in factors}
    names = [name for values in active.values() for name in level_names(values.categories)]
    gaps = any((values.codes < 0).any() for values in active.values())
    if set(names) & set(level_names(table.columns)):
        return Correction("R's FAMD stops on a level spelled like a column's name.", stops=True)
    if not active:
        return Correction("R's FAMD stops on a table without an active factor.", stops=True)
    if "tab_disj" in given.arguments or (len(set(names)) == len(names) and not gaps):
        return None
    labels, found = iter(given.result.quali_var.coord.index), {}
    for place, values in active.items():
        codes = np.where(values.codes < 0, len(values.categories), values.codes)
        levels = [next(labels, f"{place}.{code}") for code in range(codes.max() + 1)]
        found[place] = pd.Categorical.from_codes(codes, pd.Index(levels))
    return Correction(
        "R's FAMD repeats the labels of shared levels, and stops on a gap in a factor. It was "
        "given distinct labels, and gaps as a level.",
        given.with_columns(found),
    )


def famd_supplementary_rows(given: Input) -> Correction | None:
    if "ind_sup" not in given.arguments:
        return None
    words = "With supplementary rows, R's FAMD has the wrong cos2 for the categories."
    return Correction(words, fields=r"quali\.var\$cos2")


def famd_imputed(given: Input) -> Correction | None:
    if "tab_disj" not in given.arguments:
        return None
    words = "With tab.disj, R's FAMD has no link for a factor with gaps, and another call."
    return Correction(words, fields=r"var\$(coord|cos2)|call\$(quanti|quali)\.sup")
