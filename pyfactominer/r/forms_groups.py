"""Where the R objects of MFA and its kin need more than their fields."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.moments import ratio
from pyfactominer.core.types import Floats
from pyfactominer.io.r_data import array_of, frame_of, labels_of
from pyfactominer.io.r_format import RObject, strings
from pyfactominer.methods.mfa.fit import BalancedPCA
from pyfactominer.methods.mfa.hmfa import HMFA, Tables
from pyfactominer.methods.multitable.cagalt import CaGalt, CaGaltCall
from pyfactominer.r.form import Absent, Fields, with_fields
from pyfactominer.results.blocks import NamedList, numbered
from pyfactominer.tables.levels import level_names


def refitted(function: Any, fields: Fields, **changes: Any) -> Any:
    """The analysis again from its recipe, for the private fields that a file doesn't hold."""
    with warnings.catch_warnings(action="ignore"):  # they were given when it was fitted
        return function(**fields["_recipe"].arguments | changes).flip(*fields["_recipe"].flips)


def gives(fit: BalancedPCA, scores: Floats) -> bool:
    """Whether these are the coordinates of the active rows."""
    own = fit.analysis().points.coord
    return own.shape == scores.shape and np.allclose(own, scores, 0, 1e-6 * fit.values[0])


def matching(fit: BalancedPCA, scores: Floats) -> BalancedPCA:
    """The fit with the signs, and the basis for equal eigenvalues, that `scores` have."""
    table, found = fit.table, fit.analysis()
    if found.points.coord.shape == scores.shape:
        signs = np.where((found.points.coord * scores).sum(axis=0) < 0, -1, 1)
        if gives(fit := replace(fit, vectors=fit.vectors * signs), scores):
            return fit
    scaled = table.scaled(table.active, table.metric.centre).to_numpy()[: len(scores)]
    variances = found.shares @ scores**2
    variances *= variances > 1e-20 * variances[0]
    turned = replace(fit, vectors=ratio((scaled.T * found.shares) @ scores, variances, 0.0))
    return turned if gives(turned, scores) else fit


def _name_sides(array: RObject, rows: pd.Index, prefix: str) -> None:
    """Label an array of rows by axes by groups, of which R names the first two sides."""
    axes = numbered(prefix, int(array.texts("dim")[1]))
    sides = [strings(level_names(rows)), strings(axes), None]
    array.attributes["dimnames"] = RObject("list", sides)


def _on_axes(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(numbered("Dim.", table.shape[1]), axis=1)


def hmfa_shown(res: Any, value: RObject) -> RObject:
    """R's arrays of partial points have labels."""
    for path, block in (("partial", res.ind), ("quali.var$partial", res.quali_var)):
        if block:
            for array in value.at(path).data:
                _name_sides(array, block.coord.index, "Dim")
    return value


def hmfa(fields: Fields, value: RObject) -> Fields:
    """R keeps the table only as it is analysed, so its own partial points are kept with it."""
    levels = fields["quali_var"]["coord"].index if "quali_var" in fields else pd.Index([])
    call = {
        "name_group": tuple(tuple(table.index) for table in fields["group"]["coord"]),
        "variable": pd.Series(levels, levels),  # R keeps no name of a factor
        "_analysed": frame_of(value.at("call$X")),
    }
    if len(levels):
        fields["quali_var"]["_partial"] = tuple(map(array_of, value.at("quali.var$partial").data))
    partial = tuple(map(array_of, value.at("partial").data))
    return {"call": fields["call"] | call, "_partial": partial}


def hmfa_fit(fields: Fields, _: RObject) -> Fields:
    """What `predict` and the partial points are worked out from."""
    fit: Any = Absent("HMFA", "To place new rows, fit it again here.")
    levels = ()
    if fields.get("_recipe"):
        again = refitted(HMFA, fields)
        fit, levels = matching(again.call._fit, fields["ind"].coord.to_numpy()), again._levels
    categories = fields.get("quali_var")
    return {
        "group": with_fields(fields["group"], coord=Tables(fields["group"]["coord"])),
        "quali_var": categories and with_fields(categories, _fit=fit, _levels=levels),
        "call": with_fields(fields["call"], _fit=fit),
        "_levels": levels,
    }


def dmfa(fields: Fields, _: RObject) -> Fields:
    """The names of the factors."""
    factors = fields["call"]["quali_sup"]
    factors["modalite"] = factors["modalite"].set_axis(factors["quali_sup"].columns)
    return {}


def cagalt(fields: Fields, value: RObject) -> Fields:
    """The names of the axes, and R's own bootstrap."""
    found: Fields = {"ind": fields["ind"] | {k: _on_axes(v) for k, v in fields["ind"].items()}}
    samples = 0
    if value.at("ellip") is not None:
        found["_ellip"] = tuple(frame_of(value.at(f"ellip${name}")) for name in ("freq", "var"))
        samples = len(found["_ellip"][0]) // len(fields["freq"]["coord"])
    kind = "n" if "quali_var" in fields else None
    return found | {"call": CaGaltCall(None, None, kind, None, samples, "CaGalt(Y, X)")}


def cagalt_table(fields: Fields, _: RObject) -> Fields:
    """What the bootstrap draws from."""
    if not fields.get("_recipe"):
        return dict.fromkeys(["_table", "_draws"], Absent("CaGalt", "Fit it again here."))
    again = refitted(CaGalt, fields)
    return {"_table": again._table, "_draws": again._draws}


def gpa_shown(res: Any, value: RObject) -> RObject:
    """R's arrays of configurations have labels."""
    for name, prefix in (("dep", "dim "), ("Xfin", "dim.")):
        _name_sides(value.at(name), res.consensus.index, prefix)
    return value


def gpa(fields: Fields, value: RObject) -> Fields:
    """The names of the axes and of the configurations."""
    return {
        "scaling": fields["scaling"].set_axis(labels_of(value.at("RV"), 0)),
        "consensus": _on_axes(fields["consensus"]),
        "correlations": NamedList({k: _on_axes(v) for k, v in fields["correlations"].items()}),
    }
