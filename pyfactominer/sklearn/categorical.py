"""MCA and FAMD as transformers, with a rule for levels that the fit didn't meet."""

import warnings
from dataclasses import replace
from typing import Any

import pandas as pd

from pyfactominer.methods import famd, mca
from pyfactominer.sklearn.base import FactorialEstimator
from pyfactominer.tables.levels import factor, level_names
from pyfactominer.tables.messages import check_option, listed, quoted, warn
from pyfactominer.tables.selectors import Selector
from pyfactominer.tables.weights import Weights


class _Categorical(FactorialEstimator):
    handle_unknown: str

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _rule(self) -> str:
        return check_option("handle_unknown", self.handle_unknown, ("error", "warn", "ignore"))

    def _unknown(self, table: pd.DataFrame) -> dict[Any, list[str]]:
        """By column, the levels that no row of the fit has."""
        call, found = self.result_.call, {}
        for name, labels in call.variable.groupby(call.variable, sort=False).groups.items():
            if name in table:
                known, recoded = {None, *labels}, call.recoded.get(name, {})
                texts = level_names(factor(table[name]).categories)
                if new := [text for text in texts if recoded.get(text, text) not in known]:
                    found[name] = new
        return found

    def _place(self, table: Any) -> pd.DataFrame:
        rule, result, unknown = self._rule(), self.result_, self._unknown(table)
        if not unknown and rule != "ignore":
            return super()._place(table)
        where = "; ".join(
            f"{listed(new, 3)} in column {quoted(name)}" for name, new in list(unknown.items())[:5]
        )
        if rule == "error":
            raise ValueError(
                f"X has levels that the fit didn't meet: {where}. Correct them or, for rare levels "
                "as in cross-validation, pass handle_unknown='warn' or 'ignore'."
            )
        if rule == "warn":
            warn(f"Levels that the fit didn't meet count as their variable's average: {where}.")
        recoded = dict(result.call.recoded)
        for name, new in unknown.items():  # a level recoded as None has no category
            recoded[name] = {**recoded.get(name, {}), **dict.fromkeys(new)}
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "newdata has missing or ventilated values")
            return replace(result, call=replace(result.call, recoded=recoded)).predict(table).coord


class MCA(_Categorical):
    """`pyfactominer.MCA` as a transformer, with its arguments.

    `handle_unknown` says what `transform` does with a level that the fit didn't meet: "error"
    refuses it, while "warn" and "ignore" count it as the average of its variable.

    >>> from pyfactominer import load_dataset
    >>> MCA(ncp=2).fit_transform(load_dataset("tea").iloc[:, :18]).shape
    (300, 2)
    """

    def __init__(
        self,
        ncp: int = 5,
        *,
        excl: Selector = None,
        level_ventil: float = 0,
        method: str = "Indicator",
        na_method: str = "NA",
        seed: int = 0,
        handle_unknown: str = "error",
    ) -> None:
        self.ncp = ncp
        self.excl = excl
        self.level_ventil = level_ventil
        self.method = method
        self.na_method = na_method
        self.seed = seed
        self.handle_unknown = handle_unknown

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = True
        return tags

    def _analyse(self, table: Any, row_w: Weights | None) -> Any:
        self._rule()
        options = self.get_params()
        del options["handle_unknown"]
        return mca.MCA(table, row_w=row_w, **options)


class FAMD(_Categorical):
    """`pyfactominer.FAMD` as a transformer. `handle_unknown` is as in `MCA`.

    >>> from pyfactominer import load_dataset
    >>> FAMD(ncp=2).fit(load_dataset("iris")).get_feature_names_out().tolist()
    ['Dim.1', 'Dim.2']
    """

    def __init__(self, ncp: int = 5, *, handle_unknown: str = "error") -> None:
        self.ncp = ncp
        self.handle_unknown = handle_unknown

    def _analyse(self, table: Any, row_w: Weights | None) -> Any:
        self._rule()
        return famd.FAMD(table, self.ncp, row_w=row_w)
