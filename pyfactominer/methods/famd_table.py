"""From a user's columns to the factors that FAMD analyses."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Ints
from pyfactominer.methods.study import Study
from pyfactominer.tables import levels
from pyfactominer.tables.cloud import weighing_rows
from pyfactominer.tables.indicators import (
    Indicators,
    Recoded,
    by_variable,
    recoding,
    refuse_identifiers,
    require_few_categories,
    warn_of_identifiers,
    warn_of_unheld,
    with_imputed_numbers,
)
from pyfactominer.tables.levels import Factors
from pyfactominer.tables.measurements import refuse_spoilt
from pyfactominer.tables.messages import quoted


def checked_factors(frame: pd.DataFrame, positions: Ints, argument: str = "base") -> Factors:
    """The columns at `positions` as factors, if that is what they are. `argument` names `frame`."""
    for name, dtype in frame.dtypes.iloc[positions].items():
        if dtype.kind in "mMc":
            raise ValueError(
                f"Column {quoted(name)} has the type {dtype}. Turn it into real numbers or into "
                "categories, or drop it."
            )
    refuse_identifiers(frame, positions)
    factors = levels.plain_factors(frame, positions)
    for name, values in factors.items():  # only their type says that these are categories
        refuse_spoilt(frame[name], values.categories, argument)
    require_few_categories(factors, len(frame))
    return factors


def _with_distinct_labels(factors: Factors) -> Factors:
    """y and n as `variable.y`. Where two labels would be the same, `variable_level`, as in MCA."""
    labelled = levels.with_yes_no_labels(factors)
    shared = levels.sharing_levels(labelled)
    for name, values in factors.items():
        if name in shared:
            gap = levels.gap_label(name)
            labels = [level if level == gap else f"{name}_{level}" for level in values.categories]
            labelled[name] = levels.renamed(values, labels)
    return labelled


@dataclass(frozen=True)
class FAMDTable:
    """A user's table, ready for FAMD.

    frame: with its factors as `call.X` has them. completed: with the numbers of `tab_disj`.
    own, others: the active and supplementary factors, with the labels of the map.
    recoded: the labels that the active levels have, where they aren't their text.
    """

    frame: pd.DataFrame
    completed: pd.DataFrame
    own: Indicators
    others: Indicators
    recoded: Recoded


def read_famd_table(
    study: Study, active: Ints, groups: tuple[Ints, Ints], tab_disj: Any
) -> FAMDTable:
    """`active` places the active columns, and `groups` the active and the supplementary factors."""
    frame, weighing = study.frame, weighing_rows(study.bare)
    plain = checked_factors(frame, np.concatenate(groups))
    own, others = (levels.factors_at(plain, frame, group) for group in groups)
    if tab_disj is None:
        parts = {}
        own = {n: levels.with_gap_level(f, levels.gap_label(n)) for n, f in own.items()}
    else:
        parts = by_variable(tab_disj, frame, plain, frame.columns[active])
    labelled = _with_distinct_labels(own)
    held = Indicators(labelled, parts).held(weighing)
    warn_of_identifiers(own)
    warn_of_unheld(labelled, held.factors)
    shown = levels.with_columns(frame, own | others)
    clear = levels.with_clear_levels(others, shown, study.row_numbers)
    return FAMDTable(
        shown,
        with_imputed_numbers(frame, parts, [name for name in parts if name not in plain]),
        held,
        Indicators(levels.with_yes_no_named(clear), parts).held(weighing),
        recoding(own, labelled),
    )
