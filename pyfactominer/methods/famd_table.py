"""From a user's columns to the factors that FAMD analyses."""

from collections import Counter

import pandas as pd

from pyfactominer.core.types import Ints
from pyfactominer.tables import categories
from pyfactominer.tables.categories import Factors
from pyfactominer.tables.frame import why_not_numeric
from pyfactominer.tables.indicators import refuse_identifiers, require_few_categories
from pyfactominer.tables.messages import quoted

_FEWEST_NUMBERS = 10  # a text column with more different numbers than this isn't made of codes


def _refuse_spoilt_numbers(column: "pd.Series[str]", levels: pd.Index, argument: str) -> None:
    """Refuse a column of quantities that is text because of commas, or of a stray cell."""
    if isinstance(column.dtype, pd.CategoricalDtype) or len(levels) <= _FEWEST_NUMBERS:
        return
    numbers = pd.to_numeric(levels.to_series().str.replace(",", "."), errors="coerce").notna().sum()
    if numbers > max(_FEWEST_NUMBERS, 0.8 * len(levels)):
        raise ValueError(
            f"{argument}: {why_not_numeric(column)}. Correct it or, if its values are codes, "
            "give it the type 'category'."
        )


def checked_factors(frame: pd.DataFrame, positions: Ints, argument: str = "base") -> Factors:
    """The columns at `positions` as factors, if that is what they are. `argument` names `frame`."""
    for position in positions:
        if (dtype := frame.iloc[:, position].dtype).kind in "mMc":
            raise ValueError(
                f"Column {quoted(frame.columns[position])} has the type {dtype}. Turn it into "
                "real numbers or into categories, or drop it."
            )
    refuse_identifiers(frame, positions)
    factors = categories.plain_factors(frame, positions)
    for name, values in factors.items():
        _refuse_spoilt_numbers(frame[name], values.categories, argument)
    require_few_categories(factors, len(frame))
    return factors


def with_distinct_labels(factors: Factors) -> Factors:
    """y and n as `variable.y`. Where two labels would be the same, `variable_level`, as in MCA."""
    labelled = categories.with_yes_no_labels(factors)
    uses = Counter(categories.all_levels(labelled).tolist())
    for name, values in factors.items():
        if any(uses[label] > 1 for label in labelled[name].categories.tolist()):
            gap = categories.gap_label(name)
            labels = [level if level == gap else f"{name}_{level}" for level in values.categories]
            labelled[name] = categories.renamed(values, labels)
    return labelled
