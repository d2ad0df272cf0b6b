"""The tables that the tabs show, and the scripts that give them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

import pyfactominer as fm
from pyfactominer.app.analysis import Outcome
from pyfactominer.app.maps import Map
from pyfactominer.app.sources import TableSource
from pyfactominer.app.steps import AppStep, Code, Variable, joined, literal
from pyfactominer.io.write import is_call
from pyfactominer.methods.cluster.hcpc import HCPCResult
from pyfactominer.methods.discriminant.lda import LDAResult
from pyfactominer.results.record import Record
from pyfactominer.tables.selectors import as_r_positions
from pyfactominer.text.script import IMPORT

_BLOCKS = {
    "var": "Variables",
    "ind": "Individuals",
    "row": "Rows",
    "col": "Columns",
    "group": "Groups",
    "quanti.var": "Numeric variables",
    "quali.var": "Categories",
    "ind.sup": "Sup. individuals",
    "row.sup": "Sup. rows",
    "col.sup": "Sup. columns",
    "quanti.sup": "Sup. numeric variables",
    "quali.sup": "Sup. categories",
    "quanti.var.sup": "Sup. numeric variables",
    "quali.var.sup": "Sup. categories",
    "partial.axes": "Partial axes",
    "rotation": "Rotation",
}
_MOST_BARS = 30
_WORDS = {
    "coord": "coordinates",
    "cor": "correlations",
    "contrib": "contributions (%)",
    "dist": "distances",
    "eta2": "correlation ratios",
    "v.test": "v-tests",
    "quanti": "Numeric variables",
    "quali": "Categorical variables",
    "category": "Categories",
    "test.chi2": "Categorical variables",
    "para": "Nearest to the centre",
    **{name: _BLOCKS[name] for name in ("row", "col", "quanti.var")},
}


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table, which is worked out when it is shown."""

    table: Callable[[], pd.DataFrame]
    code: Code


def _held(table: Any, code: Code) -> Sheet:
    return Sheet(lambda: pd.DataFrame(table), code)


def _below(owner: Any, code: Code, words: tuple[str, ...]) -> Iterator[tuple[str, Sheet]]:
    if isinstance(owner, pd.DataFrame | pd.Series):
        if isinstance(owner, pd.Series) and owner.name is None:
            owner = owner.to_frame("value")
        yield ": ".join(words), _held(owner, code)
    elif isinstance(owner, Record | Mapping):
        for name in owner:
            if not is_call(owner, name):
                word = _WORDS.get(name, name) if isinstance(name, str) else f"cluster {name}"
                yield from _below(owner[name], _part(code, owner, name), (*words, word))


def _part(code: Code, owner: Any, name: Any) -> Code:
    if isinstance(owner, Record):
        return Code(f"{code.python}.{name.replace('.', '_')}", f"{code.r}${name}")
    return Code(f"{code.python}[{literal(name).python}]", f"{code.r}[[{literal(str(name)).r}]]")


def _eigenvalues(outcome: Outcome) -> Sheet:
    """The eigenvalues, or for lda the strength of each axis."""
    res = outcome.fit
    if not isinstance(res, LDAResult):
        return _held(res.eig, Code("res.eig", "res$eig"))
    table = {"svd": res.svd, "proportion of trace": res._trace()}
    shares = Code("res.svd**2 / sum(res.svd**2)", "res$svd^2 / sum(res$svd^2)")
    return _held(table, joined([Code("res.svd", "res$svd"), shares]))


def _lda_sheets(res: LDAResult, outcome: Outcome) -> dict[str, Sheet]:
    aside = outcome.settings.sup_rows
    crossed = "table(model.frame(res)[[1]],\n    {}$class)"
    sheets = {
        "Coefficients": _held(res.scaling, Code("res.scaling", "res$scaling")),
        "Group means": _held(res.means, Code("res.means", "res$means")),
        "Prior probabilities": _held(res.prior.rename("prior"), Code("res.prior", "res$prior")),
        "Scores": Sheet(lambda: res.predict().x, Code("res.predict().x", "predict(res)$x")),
        "Posterior probabilities": Sheet(
            lambda: res.predict().posterior,
            Code("res.predict().posterior", "predict(res)$posterior"),
        ),
        "True (rows) and predicted groups": Sheet(
            lambda: fm.confusion(res).table,
            Code("fm.confusion(res).table", crossed.format("predict(res)")),
        ),
        "True (rows) and predicted groups, leave-one-out": Sheet(
            lambda: fm.confusion(res, CV=True).table,
            Code("fm.confusion(res, CV=True).table", crossed.format("update(res, CV = TRUE)")),
        ),
    }
    if aside:
        rows = literal(as_r_positions(at + 1 for at in aside))
        runs = ", ".join(f"*range({run.start}, {run.stop})" for run in as_r_positions(aside).parts)
        sheets["Sup. rows: posterior probabilities"] = Sheet(
            lambda: res.predict(outcome.table.iloc[list(aside)]).posterior,
            Code(
                f"res.predict(X.iloc[[{runs}]]).posterior", f"predict(res, X[{rows.r}, ])$posterior"
            ),
        )
    return sheets


def _result_sheets(outcome: Outcome) -> dict[str, Sheet]:
    """The tables of a result, by title."""
    res, method = outcome.fit, outcome.settings.method
    if isinstance(res, LDAResult):
        return _lda_sheets(res, outcome)
    sheets: dict[str, Sheet] = {}
    for name, title in _BLOCKS.items():
        if name in res:
            words = ("Categories" if (method, name) == ("MCA", "var") else title,)
            sheets |= _below(res[name], _part(Code("res", "res"), res, name), words)
    return sheets


def _axis_sheets(outcome: Outcome, axis: int) -> dict[str, Sheet]:
    """What goes with an axis: `dimdesc`, or for lda the correlations."""
    res = outcome.fit
    if isinstance(res, LDAResult):
        r = "x <- model.matrix(res$terms,\n    model.frame(res))\n"
        r += f"cor(x[, -1], predict(res)$x[, {axis}])"
        table = res.cor.iloc[:, [axis - 1]]
        return {"Correlations": _held(table, Code(f'res.cor[["LD{axis}"]]', r))}
    step = AppStep("described", "dimdesc", Variable("res", res), {"axes": axis})
    described, code = step.fitted()
    name = next(iter(described))
    found = _below(described[name], _part(Code("described", "described"), described, name), ())
    fullest = sorted(found, key=lambda item: -len(item[1].table()))
    sheets = {title: Sheet(one.table, joined([code, one.code])) for title, one in fullest}
    if isinstance(res, fm.CAResult) and (res.row_sup or res.col_sup):
        return {title: _without_dimdesc(title, one, axis) for title, one in sheets.items()}
    return sheets


def _without_dimdesc(title: str, sheet: Sheet, axis: int) -> Sheet:
    """R's `dimdesc` fails on a CA with supplementary rows or columns."""
    r = "# R's dimdesc fails on this CA"
    if side := {"Rows": "row", "Columns": "col"}.get(title):
        r = f"sort(rbind(res${side}$coord,\n    res${side}.sup$coord)[, {axis}])"
    return Sheet(sheet.table, Code(sheet.code.python, r))


def _cluster_sheets(clusters: HCPCResult) -> dict[str, Sheet]:
    """The clusters: their sizes, their rows, and what sets them apart."""
    members = clusters.data_clust["clust"]
    python, r = 'clusters.data_clust["clust"]', "clusters$data.clust$clust"
    sizes = members.value_counts(sort=False).rename("rows").rename(lambda k: f"cluster {k}")
    sheets = {
        "Sizes": _held(
            sizes, Code(f"clust = {python}\nclust.value_counts(sort=False)", f"table({r})")
        ),
        "The cluster of each row": _held(members, Code(python, r)),
    }
    parts = {"desc.var": (), "desc.axes": ("By the axes",), "desc.ind": ("Rows",)}
    for name, words in parts.items():
        code = _part(Code("clusters", "clusters"), clusters, name)
        sheets |= _below(clusters[name], code, words)
    return sheets


def sheets_of(
    tab: str, outcome: Outcome, axis: int = 1, clusters: HCPCResult | None = None
) -> dict[str, Sheet]:
    """The tables of the tab "eig", "tables", "described" or "groups", by title."""
    if tab == "eig":
        return {"Eigenvalues": _eigenvalues(outcome)}
    if tab == "tables":
        return _result_sheets(outcome)
    if tab == "described":
        return _axis_sheets(outcome, axis)
    if outcome.settings.method == "lda":
        raise ValueError("lda's groups are given. To find clusters, choose another method.")
    if clusters is None:
        raise ValueError("Choose a number of clusters under Analysis, or the suggested one.")
    return _cluster_sheets(clusters)


def picture_of(
    tab: str, outcome: Outcome, clusters: HCPCResult | None, drawn: Map | None
) -> AppStep | None:
    """The call that draws a tab's picture. A tab that has none stands for the map."""
    res = outcome.result
    if tab == "eig" and res is not None and outcome.settings.method != "lda":
        most = _MOST_BARS if len(res.eig) > _MOST_BARS else None
        return AppStep("", "screeplot", Variable("res", res), {"ncp": most})
    if tab == "groups" and clusters is not None:
        return AppStep("", "plot", Variable("clusters", clusters), {"choice": "tree"})
    return drawn.step if drawn and (drawn.axes > 1 or drawn.method == "lda") else None


def script_of(
    source: TableSource,
    outcome: Outcome,
    clustering: tuple[Any, Code] | None = None,
    drawn: Map | None = None,
    tab: str = "map",
    sheet: Sheet | None = None,
) -> Code:
    """Reading, corrections, analysis and clusters, then the picture and the table of a tab."""
    clusters, clustered = clustering or (None, Code())
    step, picture = picture_of(tab, outcome, clusters, drawn), Code()
    if drawn and step is drawn.step:
        picture = drawn.code()
    elif step and step.function == "screeplot":
        picture = Code(step.python(), "barplot(res$eig[, 2])")
    elif step:
        picture = step.drawing()
    table = sheet.code if sheet else Code()
    body = joined([source.code, joined([outcome.code, clustered]), picture, table], "\n\n")
    imports = Code(IMPORT, "\n".join(f"library({name})" for name in body.packages))
    return joined([imports, body], "\n\n")
