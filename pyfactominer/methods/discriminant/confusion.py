"""How often a classification rule is wrong, and between which groups."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats
from pyfactominer.methods.discriminant.afd import TOLERANCE, AFDPrediction, AFDResult
from pyfactominer.methods.discriminant.classifier import (
    CrossValidation,
    Prediction,
    check_estimator,
)
from pyfactominer.methods.discriminant.lda import LDAResult, left_out_posteriors
from pyfactominer.methods.discriminant.qda import QDAResult
from pyfactominer.results.layout import Table, labels_of, matrix_table
from pyfactominer.results.printout import Printable, Printout, Section
from pyfactominer.results.record import Record
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.grouped import Grouped, Spelling, split_groups
from pyfactominer.tables.levels import factor, level_names
from pyfactominer.tables.messages import check_flag, counted, listed, suggest_name, warn


class Confusion(Printable, Record):
    """True groups in rows, against predicted groups in columns.

    table: counts of rows, or sums of their weights for a weighted `AFD`.
    error, errors: the share that is wrongly classed, overall and in each true group.
    source: "resubstitution", "leave-one-out", "new data" or "prediction".
    """

    table: pd.DataFrame
    error: float
    errors: "pd.Series[float]"
    source: str

    def _printout(self) -> Printout:
        table, counts = self.table, matrix_table(self.table)
        rates = ["" if np.isnan(rate) else f"{rate:.1%}" for rate in self.errors]
        shown = Table(labels_of(table.index), [*counts.columns, "error"], [*counts.cells, rates])
        total = table.to_numpy().sum()
        wrong, total = (f"{round(value, 6):,.15g}" for value in (self.error * total, total))
        return Printout(
            [
                Section(
                    f"True groups (rows) and predicted groups (columns), {self.source}:", shown
                ),
                Section("", f"\nError rate: {self.error:.2%} ({wrong} of {total})"),
            ]
        )


def confusion(
    fit: LDAResult | QDAResult | AFDResult | Prediction | AFDPrediction,
    CV: bool = False,
    *,
    newdata: Any = None,
    groups: Any = None,
) -> Confusion:
    """The table of true against predicted groups, with the error rates.

    Parameters
    ----------
    fit
        The result of `lda`, `qda` or `AFD`, of a call with `CV=True`, or of `predict`.
    CV
        Whether each fitted row is classed by a fit to the other rows. Otherwise it is classed by
        the fit that it had a part in, which flatters the rule.
    newdata
        Other rows to class, in place of the fitted ones.
    groups
        The true groups of `newdata`, or of a prediction's rows: the values, or the name of a
        column of `newdata`. By default, the column that the fit took its groups from.

    Returns
    -------
    Confusion
        The table, and the share of rows that are wrongly classed, overall and by group.

    Examples
    --------
    >>> from pyfactominer import lda, load_dataset
    >>> confusion(lda("Species ~ .", load_dataset("iris")), CV=True).error
    0.02
    """
    CV = check_flag("CV", CV)
    if isinstance(fit, Prediction | AFDPrediction):
        return _of_prediction(fit, CV, newdata, groups)
    if not isinstance(fit, LDAResult | QDAResult | AFDResult):
        raise TypeError(
            f"confusion takes the result of lda, qda, AFD or predict, not a {type(fit).__name__}."
        )
    if newdata is not None:
        if CV:
            raise ValueError("CV=True classes the fitted rows. Give it or newdata, not both.")
        truth = _true_groups(fit._grouped, as_frame(newdata, "newdata"), groups)
        return _cross_tabulate(truth, fit.predict(newdata).class_, "new data")
    if groups is not None:
        raise ValueError("groups goes with newdata. The fitted rows have their groups already.")
    truth, weights = fit._grouped.fitted_series(), None
    if CV:
        return _cross_tabulate(truth, _left_out_classes(fit), "leave-one-out")
    if isinstance(fit, AFDResult) and fit._row_w is not None:
        weights = fit._weights().counts
    return _cross_tabulate(truth, fit.predict().class_, "resubstitution", weights)


def _of_prediction(
    found: Prediction | AFDPrediction, CV: bool, newdata: Any, groups: Any
) -> Confusion:
    crossed, classes = isinstance(found, CrossValidation), found.class_
    if newdata is not None or (CV and not crossed):
        raise ValueError("newdata and CV need a fit, and these rows are classed already.")
    truth: pd.Series[Any]
    if groups is not None and np.size(groups) == 1 == len(classes):
        truth = pd.Series(np.ravel(groups))
    elif groups is not None and np.ndim(groups):
        truth = split_groups(classes.to_frame(), groups, Spelling("the prediction", "groups"))[1]
    elif groups is None and isinstance(found, CrossValidation) and found._truth is not None:
        truth = found._truth
    else:
        raise ValueError("Give the true group of each row, as in groups=test.Species.")
    return _cross_tabulate(truth, classes, "leave-one-out" if crossed else "prediction")


def _true_groups(grouped: Grouped, frame: pd.DataFrame, groups: Any) -> "pd.Series[Any]":
    if groups is None:
        groups, design = grouped.name, grouped.design
        if design and set(design.terms.variables[0].names()) <= set(map(str, frame.columns)):
            return design.response(frame)
        if groups not in frame.columns:
            raise ValueError("newdata has no column with the true groups. Give them as groups=...")
    elif np.ndim(groups) and np.size(groups) == 1 == len(frame):
        return pd.Series(np.ravel(groups))
    return split_groups(frame, groups, Spelling("newdata", "groups"))[1]


def _left_out_classes(fit: LDAResult | QDAResult | AFDResult) -> "pd.Series[Any]":
    if isinstance(fit, QDAResult):
        return fit.predict(method="looCV").class_
    if isinstance(fit, LDAResult):
        prior, method, tol = np.asarray(fit.prior), check_estimator(fit.method, 5, True)[0], fit.tol
    elif fit._row_w is None or np.ptp(fit._row_w) == 0:
        prior, method, tol = np.ones(len(fit.centres)), "moment", TOLERANCE
    else:
        raise ValueError("CV=True needs rows of equal weight. Fit without row_w.")
    cloud, stats = fit._grouped.measured()
    found = left_out_posteriors(fit._grouped, cloud, stats, prior / prior.sum(), method, tol)
    return fit._grouped.likeliest(found, cloud.index)


def _cross_tabulate(
    truth: "pd.Series[Any]", classes: "pd.Series[Any]", source: str, weights: Floats | None = None
) -> Confusion:
    true, predicted = factor(truth), factor(classes, keep_unused=True)
    levels, names = pd.Index(level_names(predicted.categories)), level_names(true.categories)
    if unknown := [name for name in names if name not in levels]:
        raise ValueError(
            f"The fit has no group {listed(unknown)}. {suggest_name(unknown[0], levels)}"
        )
    rows, count = np.append(levels.get_indexer(pd.Index(names)), -1)[true.codes], len(levels)
    if not (known := (rows >= 0) & (predicted.codes >= 0)).any():
        raise ValueError("No row has both a true group and a predicted one.")
    if not known.all():
        warn(f"Left out {counted(int((~known).sum()), 'row')} with no true or predicted group.")
    cells = (rows * count + predicted.codes)[known]
    sums = np.bincount(cells, None if weights is None else weights[known], count**2)
    table: Any = sums.reshape(count, count)
    totals = table.sum(axis=1)
    wrong = totals - table.diagonal()
    return Confusion(
        table=pd.DataFrame(table, levels.rename("true"), levels.rename("predicted")),
        error=float(wrong.sum() / totals.sum()),
        errors=pd.Series(ratio(wrong, totals), levels),
        source=source,
    )
