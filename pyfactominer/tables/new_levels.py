"""The factors of rows to predict, matched with those of a fit by the names of their levels."""

from collections.abc import Hashable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.tables.categories import Factors, gap_label, has_gaps
from pyfactominer.tables.indicators import Indicators
from pyfactominer.tables.levels import factor, level_names
from pyfactominer.tables.messages import listed, quoted, suggest_name, warn

# By variable, the levels whose label on the map isn't their text. None for a ventilated level.
Recoded: TypeAlias = Mapping[Hashable, Mapping[str, str | None]]


def recoding(plain: Factors, labelled: Factors) -> dict[Hashable, dict[str, str | None]]:
    """What changes from `plain` to `labelled`, which has the same levels in the same order."""
    return {
        name: dict(zip(plain[name].categories, values.categories, strict=False))
        for name, values in labelled.items()
        if not values.categories.equals(plain[name].categories)
    }


def _matched(
    column: "pd.Series[Any]", labels: pd.Index, recoded: Mapping[str, str | None]
) -> "pd.Categorical[Any]":
    """The column as a factor with the levels `labels`."""
    values = factor(column)
    texts = level_names(values.categories)
    wanted = [recoded.get(text, text) for text in texts]
    numbers = labels.get_indexer(pd.Index([*wanted, gap_label(column.name)], dtype=object))
    for level in np.flatnonzero(numbers[:-1] < 0).tolist():
        if wanted[level] is not None:
            spelled = {label: text for text, label in recoded.items()}
            row = column.index[int(np.argmax(values.codes == level))]
            raise ValueError(
                f"newdata: column {quoted(column.name)} has the level {quoted(texts[level])} in "
                f"row {quoted(row)}, which no active row of the fit has. "
                f"{suggest_name(texts[level], [spelled.get(label, label) for label in labels])}"
            )
    return pd.Categorical.from_codes(numbers[values.codes], labels, validate=False)


def new_indicators(frame: pd.DataFrame, owners: "pd.Series[Any]", recoded: Recoded) -> Indicators:
    """The factors of `frame` under the levels of a fit. `owners` has each level's variable."""
    numbers, names = pd.factorize(owners)
    starts = np.searchsorted(numbers, np.arange(len(names) + 1))
    factors = {
        name: _matched(frame[name], owners.index[start:stop], recoded.get(name, {}))
        for name, start, stop in zip(names, starts, starts[1:], strict=False)
    }
    if unknown := [name for name, values in factors.items() if has_gaps(values)]:
        warn(
            f"newdata has missing or ventilated values in {listed(unknown)}, for which the fit "
            "has no category. They count as the average of their variable."
        )
    return Indicators(factors)
