"""Which documented differences from R an analysis meets."""

from typing import Any

from pyfactominer.r import corrections_axes as axes
from pyfactominer.r import corrections_groups as groups
from pyfactominer.r import corrections_tables as tables
from pyfactominer.r import corrections_words as words
from pyfactominer.r.correction import Correction, Input, Rule
from pyfactominer.text.script import is_step, recipe_of

_WEIGHTS = [axes.weights_as_shares, axes.weights_of_zero]
_FACTORS = [
    axes.coded_factors,
    axes.levels_of_supplementary_rows,
    axes.unused_levels,
    axes.gaps_in_supplementary_factors,
]
_NUMBERS = [axes.numeric_gaps, axes.constant_columns]
_DESCRIPTION: list[Rule] = [groups.infinite_v_tests, groups.tied_rows]


def _in_table(given: Input) -> Correction | None:
    """Unused levels, where the analysis starts from a table."""
    if any(map(is_step, given.arguments.values())):
        return None
    found = axes.unused_levels(given)
    return found and Correction(found.words, found.arguments, fields="lev")


# In order: each rule sees the input as those before it have left it.
RULES: dict[str, list[Rule]] = {
    "PCA": [*_WEIGHTS, *_NUMBERS, axes.tiny_units, *_FACTORS, axes.one_axis],
    "CA": [
        axes.weights_of_zero,
        axes.empty_margins,
        *_FACTORS,
        axes.ca_levels,
        axes.ca_excluded,
        axes.one_axis,
    ],
    "MCA": [
        axes.mca_ventilation,
        *_WEIGHTS,
        *_FACTORS[:3],
        axes.mca_average,
        axes.mca_burt_excluded,
        axes.one_axis,
    ],
    "FAMD": [
        *_WEIGHTS,
        *_NUMBERS,
        axes.tiny_units,
        *_FACTORS,
        axes.famd_levels,
        axes.famd_supplementary_rows,
        axes.famd_imputed,
        axes.one_axis,
    ],
    "MFA": [
        axes.weights_as_shares,
        tables.mfa_stops,
        tables.mfa_axes,
        tables.weighted_frequencies,
        tables.separate_signs,
        tables.level_spellings,
        tables.categories_and_frequencies,
        tables.estimated_table,
        tables.summaries,
        tables.uncentred_groups,
        tables.group_qualities,
    ],
    "HMFA": [tables.hmfa_input],
    "DMFA": [tables.dmfa_gaps, tables.unsorted_groups, tables.factor_names, axes.one_axis],
    "CaGalt": [words.few_words, words.cagalt_variables, words.collinear_variables],
    "textual": [words.textual_stops, words.spellings, axes.unused_levels, words.three_crossed],
    "simule": [words.one_column, words.simule_gaps],
    "GPA": [tables.early_stop, tables.flat_optimum],
    "coeffRV": [tables.few_rows],
    "estim_ncp": [axes.constant_columns],
    "dimdesc": [groups.dimdesc_input, groups.tied_rows],
    "condes": [axes.constant_columns, groups.constant_factors, groups.tied_rows],
    "catdes": [
        axes.constant_columns,
        groups.constant_factors,
        groups.catdes_weights,
        groups.catdes_gaps,
        *_DESCRIPTION,
    ],
    "descfreq": _DESCRIPTION,
    "HCPC": [
        groups.hcpc_table,
        groups.hcpc_weights,
        groups.hcpc_tied_joins,
        groups.hcpc_tied_paragons,
        groups.hcpc_centres,
        groups.hcpc_no_description,
        *_DESCRIPTION,
    ],
    "kmeans": [groups.one_cluster],
    "lda": [_in_table, groups.lda_small_unit, groups.left_out_rows],
    "qda": [_in_table, groups.empty_groups, groups.left_out_rows],
    "discrimin": [_in_table, groups.empty_groups],
}


def corrections_for(result: Any) -> tuple[list[Correction], dict[str, Any]]:
    """The corrections that a result's input meets, and the equivalent arguments that they make."""
    recipe, found = recipe_of(result), []
    given = Input(result, recipe.function, recipe.arguments)
    for rule in RULES.get(recipe.function, ()):
        if correction := rule(given):
            found.append(correction)
            given = given.changed(correction.arguments)
    return found, given.arguments
