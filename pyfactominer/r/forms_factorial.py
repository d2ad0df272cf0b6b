"""Where the R objects of CA, MCA, FAMD and rotated results need more than their fields."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.io.r_data import array_of, frame_of
from pyfactominer.io.r_format import RObject, vector
from pyfactominer.methods.rotate import Turn
from pyfactominer.r.form import Fields, Form
from pyfactominer.tables.levels import YES_NO, bear_name, factor, level_names


def ca(fields: Fields, _: RObject) -> Fields:
    """Which rows of the whole table are the active ones."""
    call = fields["call"]
    rows = call["Xtot"].index.get_indexer(call["X"].index)
    return {"call": call | {"active_rows": tuple((rows + 1).tolist())}}


def _levels(fields: Fields, names: Any, labels: pd.Index) -> Fields:
    """The variable of each of `labels`, and how users spell those that R renamed."""
    table = fields["call"]["X"].loc[fields["ind"]["coord"].index]
    owners, recoded = list[Any](), {}
    for name in names:
        levels = level_names(factor(table[name]).categories)
        own = labels[len(owners) : len(owners) + len(levels)]
        owners += [name] * len(levels)
        spelled = dict(zip(levels, own, strict=True))
        if bear_name(levels, name):
            spelled |= {text.removeprefix(f"{name}_"): label for text, label in spelled.items()}
        spelled |= {short: f"{name}.{short}" for short in YES_NO if f"{name}.{short}" in own}
        if changed := {text: label for text, label in spelled.items() if text != label}:
            recoded[name] = changed
    return {"variable": pd.Series(owners, labels), "recoded": recoded}


def _option(value: RObject, name: str, default: Any) -> Any:
    """An argument of R's call, if it was written as a constant."""
    given = value.at(f"call$call${name}")
    return default if given is None or given.kind in ("call", "symbol") else array_of(given).item()


def mca(fields: Fields, value: RObject) -> Fields:
    """The options, the variable of each category, and a lone excluded category as a table."""
    call, first = fields["call"], fields["svd"]["vs"].iloc[0] ** 2
    labels, eigenvalue = call["marge_col"].index, fields["eig"].iloc[0, 0]
    disjunctive = frame_of(value.at("call$Xtot"))
    estimated = disjunctive if (disjunctive.to_numpy() % 1).any() else None
    more = {
        "method": "Burt" if abs(eigenvalue - first**2) < abs(eigenvalue - first) else "Indicator",
        "na_method": _option(value, "na.method", "NA"),
        "level_ventil": _option(value, "level.ventil", 0.0),
        "seed": 1,
        "tab_disj": estimated,
        "_estimated": estimated,
        **_levels(fields, call["X"].columns[np.array(call["quali"]) - 1], labels),
    }
    found: Fields = {"call": call | more}
    if len(call.get("excl", ())) == 1 and not value.at("excl$coord").texts("dim"):
        row = labels[np.array(call["excl"]) - 1]
        tables = {k: item.T.set_axis(row) for k, item in fields["excl"].items()}
        found["excl"] = fields["excl"] | tables
    return found


def famd(fields: Fields, _: RObject) -> Fields:
    """The variable of each category."""
    call = fields["call"]
    names = call["X"].columns[np.array(call["nature_var"]) == "quali"]
    labels = fields["quali_var"]["coord"].index
    return {"call": call | _levels(fields, names, labels)}


def _predicting(res: Any, value: RObject) -> RObject:
    """R's `predict` multiplies rows by `svd$V`, so it gets the matrix that gives rotated scores."""
    turn = Turn(res.rotation.to_numpy(), res.unrotated.svd.vs.to_numpy()[: res.dim])
    vectors = turn.table(res.unrotated.svd.V, turn.of_scores)
    value.at("svd$V").data = vector(vectors.to_numpy()).data
    return value


def rotated(parent: Form, cls: type) -> Form:
    """The form of a rotated result, which R takes for one of its `parent`'s."""
    return replace(
        parent,
        name=f"rotated {parent.name}",
        cls=cls,
        hidden=("svd$V",),
        shown=_predicting,
    )
