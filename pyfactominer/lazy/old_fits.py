"""What the pickle of an uncomputed fit from before 0.3.0 names in modules that are gone.

`pyfactominer.old_pickles` sends it here. Names and parameters are as they were then, and must stay.
Weights had no kind then: they were counts, or shares if they added up to under 3.
"""

from typing import Any

import pandas as pd

from pyfactominer.lazy import factorial, fit, lda_afd, source
from pyfactominer.results import record
from pyfactominer.results.recipe import Call, Recipe
from pyfactominer.results.record import Record
from pyfactominer.results.seam import public_function
from pyfactominer.tables.messages import by_name
from pyfactominer.tables.weights import Kind, Weights

_Table = fit._TableOfPartition
Placer = factorial.Placer
DaskAFDResult, DaskLDAResult = lda_afd.DaskAFDResult, lda_afd.DaskLDAResult
Grouper, _Fit, _Variables = lda_afd.Grouper, lda_afd.DiscriminantFit, lda_afd.FormulaVariables
_beside, _finished = source._with_aligned_column, source._with_weight_and_role
_with_piece = source._with_piece


class Absent(record.Absent):
    """It had no field."""

    reason = fit.NO_ROWS.reason


def recipe_of(call: Call, read: dict[str, Any], rows: pd.DataFrame) -> Recipe:
    """The recipe of a PCA, an MCA or a FAMD."""
    return factorial.factorial_recipe(_rebuild(call), read, _kind(rows), rows)


def _recipe(call: Call, grouper: lda_afd.Grouper, rows: pd.DataFrame) -> Recipe:
    return lda_afd.discriminant_recipe(_rebuild(call), grouper, _kind(rows), rows)


def _placed(
    grouper: lda_afd.Grouper, figures: lda_afd.Figures, part: pd.DataFrame
) -> lda_afd.Figures | None:
    return lda_afd.with_fitted_rows(grouper, 1.0, figures, part)


def _predict(result: lda_afd.Figures, arguments: Any, options: Any, rows: pd.DataFrame) -> Record:
    return result.predict(rows, *arguments, **options)


def _fitted_prediction(
    task: Any, arguments: Any, options: Any, part: pd.DataFrame
) -> Record | None:
    result = task(part)
    return None if result is None else result.predict(None, *arguments, **options)


def _rebuild(call: Call) -> Call:
    """A call held only its function's name, and the arguments that weren't the default."""
    function = public_function(vars(call)["function"])
    return Call(function, by_name(function, (), call.given))


def _kind(rows: pd.DataFrame) -> Kind:
    return Weights.of_result(source.weights_of(rows)).kind
