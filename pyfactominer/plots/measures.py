"""The cos2 and the contributions that bar charts and heat maps show, as data."""

from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.factorial.axes import plane_contrib, plane_cos2
from pyfactominer.core.ranking import falling, rising
from pyfactominer.tables.frame import is_dask
from pyfactominer.tables.messages import check_integer, check_option, listed, quoted
from pyfactominer.tables.selectors import axis_positions

_NOUNS = {
    "var": "variables",
    "group": "groups",
    "col": "columns",
    "row": "rows",
    "ind": "individuals",
    "quanti.var": "numeric variables",
    "quali.var": "categories",
    "freq": "frequencies",
    "partial.axes": "partial axes",
    "ind.sup": "supplementary individuals",
    "row.sup": "supplementary rows",
    "col.sup": "supplementary columns",
    "quanti.sup": "supplementary variables",
    "quali.sup": "supplementary categories",
    "quanti.var.sup": "supplementary variables",
    "quali.var.sup": "supplementary categories",
    "freq.sup": "supplementary frequencies",
}


def measured(res: Any, choice: Any, measure: str) -> tuple[str, pd.DataFrame]:
    """The block that `choice` names, and its table of `measure`, with a column per axis."""
    blocks = {name: getattr(res, name.replace(".", "_"), None) for name in _NOUNS}
    tables = {name: getattr(block, measure, None) for name, block in blocks.items()}
    known = {name: table for name, table in tables.items() if isinstance(table, pd.DataFrame)}
    if not known:
        raise TypeError(
            f"res must be the result of a factor analysis such as PCA, not a {type(res).__name__}."
        )
    name = next(iter(known)) if choice is None else str(choice).lower().replace("_", ".")
    if is_dask(tables.get(name)):
        raise ValueError(
            f"choice={quoted(choice)} needs every row in memory, and this result was fitted on a "
            "Dask table. Use res.compute() if the rows fit in memory, or res.sample(n)."
        )
    if name in _NOUNS and name not in known:
        raise ValueError(
            f"choice={quoted(choice)}: the result has no {measure} for {_NOUNS[name]}. "
            f"Choose among {listed(known)}."
        )
    name = check_option("choice", name, list(known))
    return name, known[name]


def noun(res: Any, name: str) -> str:
    """What the elements of a block are called. An MCA's `var` holds categories."""
    return "categories" if name == "var" and hasattr(res.var, "v_test") else _NOUNS[name]


def distinct_axes(axes: Any, kept: int) -> list[int]:
    """The positions, from 0, of one or more different axes."""
    positions = axis_positions(axes, kept)
    if len(set(positions)) < len(positions):
        raise ValueError(f"axes names an axis twice: {quoted(axes)}.")
    return positions


def over_axes(res: Any, table: pd.DataFrame, measure: str, at: list[int]) -> "pd.Series[float]":
    """Each element's cos2 or contribution on the axes at these positions, taken together."""
    part, eigenvalues = table.to_numpy(dtype=float)[:, at], res.eig.to_numpy()[at, 0]
    values = plane_cos2(part) if measure == "cos2" else plane_contrib(part, eigenvalues)
    return pd.Series(values, table.index, name=measure)


def ranked(values: "pd.Series[float]", sort_val: Any, top: Any) -> Any:
    """The positions of the `top` largest values, in the order that `sort_val` asks for."""
    order = check_option("sort_val", sort_val, ["desc", "asc", "none"])
    numbers = np.asarray(values, dtype=np.float64)
    best = falling(numbers)[: None if top is None else check_integer("top", top)]
    if order == "asc":
        return best[rising(numbers[best])]
    return best if order == "desc" else np.sort(best)


def even_share(res: Any, name: str) -> float:
    """The percentage that each element of a block would contribute if all did alike.

    In a FAMD or an MFA the variables of all sorts share 100%, and the categories share their
    variables'. The partial axes of supplementary groups have no share.
    """
    contrib = res[name].contrib
    if name == "partial.axes":
        return 100 / contrib.any(axis=1).sum()
    if name not in ("quanti.var", "quali.var", "freq"):
        return 100 / len(contrib)
    numeric = sum(len(res[one].contrib) for one in ("quanti.var", "freq") if one in list(res))
    if "group" not in list(res):
        factors = len(res.var.contrib) - numeric
    else:
        factors = res.call.variable[res.quali_var.coord.index].nunique() if res.quali_var else 0
    return 100 * (factors / len(contrib) if name == "quali.var" else 1) / (numeric + factors)
