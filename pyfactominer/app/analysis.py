"""From a table and settings to the library's results, with the code of each step."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.app.attempts import Attempt, attempt
from pyfactominer.app.rotation_in_r import rotation_in_r
from pyfactominer.app.settings import IMPUTED, ROTATED, Kept, Settings
from pyfactominer.app.steps import (
    Code,
    Spelled,
    Step,
    columns_of,
    joined,
    literal,
    spelled,
    variable,
)
from pyfactominer.tables.formulas.syntax import name_node
from pyfactominer.tables.frame import numeric_mask, why_not_numeric
from pyfactominer.tables.messages import quoted
from pyfactominer.tables.selectors import compact

_IN = ("active", "sup", "measure", "response")


@dataclass(frozen=True, eq=False)
class Outcome:
    """An analysis, as far as it went. `said` has what each control has to answer for."""

    settings: Settings
    table: pd.DataFrame
    result: Any = None
    code: Code = field(default_factory=Code)
    said: dict[str, Attempt[Any]] = field(default_factory=dict)

    @property
    def axes(self) -> int:
        """How many axes there are to show."""
        res = self.result
        return len(res.svd) if self.settings.method == "lda" else res._scores().shape[1]


@dataclass(frozen=True)
class Clustering:
    """How many clusters: 0 for no clustering, or -1 for as many as HCPC suggests."""

    count: int = 0
    kept: Kept = ()


def retyped(table: pd.DataFrame, settings: Settings) -> tuple[pd.DataFrame, Code]:
    """The table with the kinds that the user chose."""
    lines = []
    for column, numeric in zip(settings.columns, numeric_mask(table), strict=True):
        if (column.kind == "number") == numeric:
            continue
        table, values, name = table.copy(deep=False), table[column.name], literal(column.name)
        if numeric:
            table[column.name] = values.astype("category")
            python, r = '"category"', f"factor(X[[{name}]])"
        else:
            try:
                table[column.name] = values.astype("string").astype("Float64")
            except ValueError:
                raise ValueError(f"It stays categorical: {why_not_numeric(values)}.") from None
            python, r = '"string").astype("Float64"', f"as.numeric(as.character(X[[{name}]]))"
        lines.append(Code(f"X[{name}] = X[{name}].astype({python})", f"X[[{name}]] <- {r}"))
    copied = [Code("X = X.copy()")] if lines else []
    return table, joined([*copied, *lines])


def _groups(settings: Settings) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for column in settings.columns:
        if settings.role_of(column) != "out":
            if not column.group:
                raise ValueError(f"Give {quoted(column.name)} a group, or leave it out.")
            groups.setdefault(column.group, []).append(column.name)
    return groups


def _prepared(table: pd.DataFrame, settings: Settings) -> tuple[pd.DataFrame, Code]:
    """The table that the method gets: an MFA takes each group's columns side by side."""
    table, code = retyped(table, settings)
    names = settings.named(*_IN)
    if settings.method == "MFA":
        names = [name for members in _groups(settings).values() for name in members]
    if not settings.named("active"):
        wanted = {"PCA": "numeric ", "CA": "numeric ", "MCA": "categorical "}
        raise ValueError(
            f"{settings.method} needs active {wanted.get(settings.method, '')}columns. "
            "Change the method, a role, or a type in the Data tab."
        )
    if names == list(table.columns):
        return table, code
    if (
        (left_out := settings.named("out"))
        and settings.method != "MFA"
        and len(left_out) < len(names)
    ):
        gone = spelled(compact(table.columns.get_indexer(pd.Index(left_out)) + 1)).r
        line = Code(f"X = X.drop(columns={spelled(left_out).python})", f"X <- X[-({gone})]")
    else:
        line = Code(f"X = X[{spelled(names).python}]", f"X <- X[{spelled(names).r}]")
    return table[names], joined([code, line])


def _mfa_options(table: pd.DataFrame, settings: Settings) -> dict[str, Any]:
    groups, aside = _groups(settings), set(settings.named("sup"))
    numbers, types, supplementary = set(table.columns[numeric_mask(table)]), [], []
    for number, (group, members) in enumerate(groups.items(), 1):
        if aside.issuperset(members):
            supplementary.append(number)
        elif aside.intersection(members):
            raise ValueError(f"Make all of the group {quoted(group)} supplementary, or none of it.")
        plain = "s" if settings.scale else "c"
        types.append(plain if numbers >= {*members} else "m" if numbers & {*members} else "n")
    if len(groups) - len(supplementary) < 2:
        raise ValueError("MFA needs two active groups or more. Name each column's group below.")
    return {
        "group": [len(members) for members in groups.values()],
        "type": types,
        "name_group": list(groups),
        "num_group_sup": compact(supplementary) if supplementary else None,
    }


def _roles(table: pd.DataFrame, settings: Settings) -> dict[str, Any]:
    """The arguments that set rows and columns aside."""
    rows = compact(at + 1 for at in settings.sup_rows) if settings.sup_rows else None
    numbers = columns_of(table, settings.named("sup", kind="number"))
    factors = columns_of(table, settings.named("sup", kind="category"))
    if settings.method == "CA":
        measures = columns_of(table, settings.named("measure"))
        return {"row_sup": rows, "col_sup": numbers, "quanti_sup": measures, "quali_sup": factors}
    if settings.method == "FAMD":
        return {"ind_sup": rows, "sup_var": columns_of(table, settings.named("sup"))}
    if settings.method == "MFA":
        return {**_mfa_options(table, settings), "ind_sup": rows}
    return {"ind_sup": rows, "quanti_sup": numbers, "quali_sup": factors}


def _lda(table: pd.DataFrame, settings: Settings) -> Step:
    if settings.response is None:
        raise ValueError("lda needs a categorical column of groups. Set a type in the Data tab.")
    formula = f"{name_node(settings.response).text} ~ ."
    plain = settings.response.isidentifier() and settings.response.isascii()
    in_r = formula if plain else f"as.formula({literal(formula)})"
    options: dict[str, Any] = {"data": variable("X", table)}
    if settings.sup_rows:
        options["subset"] = compact(np.delete(np.arange(len(table)), settings.sup_rows) + 1)
    return Step(
        "res", "lda", Spelled(formula, literal(formula), in_r), options | dict(settings.kept)
    )


def _imputation(table: pd.DataFrame, settings: Settings) -> Step:
    options = {"ncp": settings.impute, **_roles(table, settings)}
    if settings.method == "PCA" and not settings.scale:
        options["scale"] = False
    options["row_w"] = dict(settings.kept).get("row_w")
    return Step("filled", f"impute{settings.method}", variable("X", table), options)


def _fit(table: pd.DataFrame, settings: Settings, filled: Any) -> Step:
    if settings.method == "lda":
        return _lda(table, settings)
    subject, options = variable("X", table), _roles(table, settings)
    options["ncp"] = None if settings.ncp == 5 else settings.ncp
    if settings.method == "PCA" and not settings.scale:
        options["scale_unit"] = False
    if filled is not None and settings.method == "PCA":
        subject = Spelled(filled.completeObs, "filled.completeObs", "filled$completeObs")
    elif filled is not None:
        options["tab_disj"] = Spelled(filled.tab_disj, "filled.tab_disj", "filled$tab.disj")
    return Step("res", settings.method, subject, options | dict(settings.kept))


def gaps_in(table: pd.DataFrame, settings: Settings) -> int:
    """The number of missing cells that an imputation could fill."""
    if settings.method not in IMPUTED:
        return 0
    return int(table[settings.named("active")].isna().to_numpy().sum())


def _flipped(result: Any, axes: tuple[int, ...]) -> tuple[Any, Code]:
    words = ", ".join(map(str, axes))
    note = f"# R keeps its own sign on axis {words}"
    return result.flip(*axes), Code(f"res = res.flip({words})", note)


def _ran(step: Step) -> tuple[Any, Code]:
    return step.run(), step.code()


def _rotated(result: Any, settings: Settings) -> tuple[Any, Code]:
    rotated, code = _ran(Step("res", "rotate", variable("res", result), {"dim": settings.rotate}))
    return rotated, Code(code.python, rotation_in_r(rotated, settings.method))


def analysed(table: pd.DataFrame, settings: Settings) -> Outcome:
    """Run the analysis. One whose rotation is refused is shown unrotated, with the reason."""
    said: dict[str, Attempt[Any]] = {}
    lines: list[Code] = []

    def stage(control: str, work: Callable[[], tuple[Any, Code]]) -> Any:
        done = attempt(work)
        said[control] = Attempt(
            None, done.error, (*said.get(control, Attempt()).notes, *done.notes)
        )
        lines.extend(done.found[1:] if done.found else ())
        return done.found[0] if done.found else None

    filled = None
    if (ready := stage("method", lambda: _prepared(table, settings))) is None:
        return Outcome(settings, table, said=said)
    if settings.impute and gaps_in(ready, settings):
        filled = stage("impute", lambda: _ran(_imputation(ready, settings)))
        if filled is None:
            return Outcome(settings, ready, None, joined(lines), said)
    result = stage("method", lambda: _ran(_fit(ready, settings, filled)))
    if result is not None and settings.rotate and settings.method in ROTATED:
        result = stage("rotate", lambda: _rotated(result, settings)) or result
    if result is not None and settings.flips:
        result = stage("kept", lambda: _flipped(result, settings.flips)) or result
    return Outcome(settings, ready, result, joined(lines), said)


def clustered(outcome: Outcome, clustering: Clustering) -> Attempt[tuple[Any, Code]]:
    """The clusters and their code, if any are asked for."""
    if not clustering.count or outcome.result is None or outcome.settings.method == "lda":
        return Attempt()
    options = {"nb_clust": clustering.count, **dict(clustering.kept)}
    step = Step("clusters", "HCPC", variable("res", outcome.result), options)
    return attempt(lambda: _ran(step))
