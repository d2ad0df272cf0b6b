"""Where the R objects of the discriminant analyses need more than their fields."""

import dataclasses
import warnings
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from pyfactominer.io.r_format import RObject, call, named_list, strings, symbol, vector
from pyfactominer.methods.discriminant.discrimin import discrimin
from pyfactominer.r.form import Absent, Fields
from pyfactominer.r.labels import LabelWriter
from pyfactominer.r.terms import RDesign, r_terms
from pyfactominer.tables.cloud import Cloud
from pyfactominer.tables.frame import as_frame
from pyfactominer.tables.grouped import FRENCH, MASS, Grouped, Spelling, one_form, read_grouped

_FORM = ("x", "grouping", "formula", "data")


class _Unkept(Grouped):
    """The groups and columns of a fit that R made, without its rows."""

    def _refuse(self) -> NoReturn:
        raise ValueError(
            "R made this fit, and keeps none of its rows in it. Give them to predict as newdata, "
            "or fit again here."
        )

    def fitted_groups(self) -> NoReturn:
        self._refuse()

    def cloud(self, weights: Any = None) -> NoReturn:
        self._refuse()

    def new_cloud(self, newdata: Any) -> Cloud:
        return self._refuse() if newdata is None else super().new_cloud(newdata)


def _unkept(fields: Fields, value: RObject) -> Grouped:
    means, declared, terms = fields["means"], pd.Index(fields["lev"]), value.at("terms")
    design: Any = terms and RDesign(terms, fields.get("xlevels") or {}, means.columns)
    groups = pd.Categorical([], categories=means.index)
    return _Unkept(means.iloc[:0], None, groups, declared, pd.CategoricalDtype(declared), design)


def _grouped(recipe: Any, spelling: Spelling) -> Grouped:
    given = recipe.arguments
    form = one_form(*map(given.get, (*spelling, "formula", "data")))
    with warnings.catch_warnings(action="ignore"):  # they were given when it was fitted
        return read_grouped(**form, subset=given.get("subset"), spelling=spelling)


def classifier(fields: Fields, value: RObject) -> Fields:
    """The rows of an lda or a qda."""
    recipe = fields.get("_recipe")
    return {"_grouped": _grouped(recipe, MASS) if recipe else _unkept(fields, value)}


def afd(fields: Fields, _: RObject) -> Fields:
    """The rows of an AFD."""
    return {"_grouped": _grouped(fields["_recipe"], FRENCH)}


def canonical(fields: Fields, _: RObject) -> Fields:
    """The groups and components of a discrimin, for its pictures and its test."""
    if not (recipe := fields.get("_recipe")):
        return dict.fromkeys(["_groups", "_components"], Absent("discrimin", "Fit it again here."))
    with warnings.catch_warnings(action="ignore"):
        again = discrimin(**recipe.arguments)
    return {"_groups": again._groups, "_components": again._components}


def _arguments(rows: dict[str, RObject]) -> dict[str, RObject]:
    """Arguments that fetch `rows` from an environment, which keeps them out of a printed call."""
    kept = RObject("environment", list(rows.items()))
    return {name: call("$", kept, symbol(name)) for name in rows}


def with_groups(res: Any, value: RObject) -> RObject:
    """ade4's `plot` looks for the groups through the call."""
    if not isinstance(res._groups, Absent):
        groups = _arguments({"fac": LabelWriter().column(res._groups)[0]})
        value.at("call").data = call("discrimin", **groups).data
    return value


def with_histogram(res: Any, value: RObject) -> RObject:
    """ade4's classes for a permutation test, and for its histogram."""
    value.at("plot$hist").attributes["class"] = strings(["histogram"])
    return value.having(class_=strings(["randtest", *["lightrandtest"] * (res.sim is None)]))


def options(fields: Fields, value: RObject) -> Fields:
    """The estimator, which R keeps only in its call."""
    method = value.at("call$method")
    return {"method": method.data[0]} if method and method.kind == "character" else {}


def _rows(res: Any) -> dict[str, RObject]:
    """The arguments that give R the fitted rows, which it looks for through the call."""
    grouped, labels = res._grouped, LabelWriter()
    if grouped.design is None:
        table = grouped.table if grouped.rows is None else grouped.table.iloc[grouped.rows]
        sides = RObject("list", [labels.add(side)[1] for side in table.axes])
        x = vector(table.to_numpy(dtype=float)).having(dim=vector(table.shape), dimnames=sides)
        return {"x": x, "grouping": labels.column(grouped.fitted_series())[0]}
    read = {name for node in grouped.design.terms.variables for name in node.names()}
    data = as_frame(one_form(*map(res._recipe.arguments.get, _FORM))["data"], "data")
    columns = {str(k): labels.column(each)[0] for k, each in data.items() if str(k) in read}
    frame = named_list(columns).having(
        class_=strings(["data.frame"]), row_names=labels.add(data.index)[1]
    )
    return {"data": frame} | ({} if grouped.rows is None else {"subset": vector(grouped.rows + 1)})


def shown(res: Any, value: RObject) -> RObject:
    """The call and the terms that R's `predict` and `plot` read."""
    parts, design = value.items(), res._grouped.design
    if isinstance(res.scaling, np.ndarray):
        numbers = strings(str(number + 1) for number in range(res.scaling.shape[1]))
        sides = RObject("list", [parts["means"].side(1), numbers, parts["means"].side(0)])
        parts["scaling"] = parts["scaling"].having(dimnames=sides)
    if "na.action" in parts:
        parts["na.action"] = parts["na.action"].having(class_=strings(["omit"]))
    if isinstance(design, RDesign):
        parts["terms"] = design.source
    elif design is not None:
        parts["terms"] = r_terms(design)
    if not isinstance(res._grouped, _Unkept):
        arguments = _arguments(_rows(res))
        if design is not None:
            arguments = {"formula": RObject("call", parts["terms"].data), **arguments}
        if res.method != "moment":
            arguments["method"] = strings([res.method])
        parts["call"] = call(value.texts("class")[0], **arguments)
    return dataclasses.replace(value, data=list(parts.values()))
