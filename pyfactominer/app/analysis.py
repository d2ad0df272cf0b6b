"""From a table and settings to the library's results, with the code of each step."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.app.rotation_in_r import rotation_in_r
from pyfactominer.app.settings import IMPUTED, ROTATED, Kept, Settings
from pyfactominer.app.steps import AppStep, Attempt, Code, Variable, attempt, joined, literal
from pyfactominer.methods.discriminant.lda import LDAResult
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.tables.formulas.syntax import name_node
from pyfactominer.tables.frame import numeric_mask
from pyfactominer.tables.measurements import why_not_numeric
from pyfactominer.tables.messages import quoted
from pyfactominer.tables.selectors import Positions, as_r_positions
from pyfactominer.tables.wording import known_as
from pyfactominer.text.script import recipe_of
from pyfactominer.text.script_r import flip_lines

_IN = ("active", "sup", "measure", "response")
_FEW = 6  # columns that are given by name


@dataclass(frozen=True, eq=False)
class Outcome:
    """An analysis, as far as it went. `said` has what each control has to answer for."""

    settings: Settings
    table: pd.DataFrame
    result: Factorial | LDAResult | None = None
    code: Code = field(default_factory=Code)
    said: dict[str, Attempt[Any]] = field(default_factory=dict)

    @property
    def fit(self) -> Factorial | LDAResult:
        """The result, where the analysis is known to have run."""
        assert self.result is not None
        return self.result

    @property
    def axes(self) -> int:
        """How many axes there are to show."""
        res = self.fit
        return len(res.svd) if isinstance(res, LDAResult) else res._scores().shape[1]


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
            python, r = '"category"', "factor({})"
        else:
            try:
                table[column.name] = values.astype("string").astype("Float64")
            except ValueError:
                raise ValueError(f"It stays categorical: {why_not_numeric(values)}.") from None
            python, r = '"string").astype("Float64"', "as.numeric(as.character({}))"
        ours, theirs = f"X[{name.python}]", f"X[[{name.r}]]"
        lines.append(Code(f"{ours} = {ours}.astype({python})", f"{theirs} <- {r.format(theirs)}"))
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


def _positions(table: pd.DataFrame, names: list[str]) -> Positions:
    return as_r_positions(table.columns.get_indexer(pd.Index(names)) + 1)


def _columns(table: pd.DataFrame, names: list[str]) -> Positions | list[str] | str | None:
    """Some columns: by name if they are few, and otherwise by position."""
    if len(names) > _FEW:
        return _positions(table, names)
    return names[0] if len(names) == 1 else names or None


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
    left_out = settings.named("out")
    if settings.method != "MFA" and len(left_out) < len(names):
        ours, theirs = literal(left_out).python, literal(_positions(table, left_out)).r
        line = Code(f"X = X.drop(columns={ours})", f"X <- X[-({theirs})]")
    else:
        line = Code(f"X = X[{literal(names).python}]", f"X <- X[{literal(names).r}]")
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
        "num_group_sup": as_r_positions(supplementary) if supplementary else None,
    }


def _roles(table: pd.DataFrame, settings: Settings) -> dict[str, Any]:
    """The arguments that set rows and columns aside."""
    rows = as_r_positions(at + 1 for at in settings.sup_rows) if settings.sup_rows else None
    numbers = _columns(table, settings.named("sup", kind="number"))
    factors = _columns(table, settings.named("sup", kind="category"))
    if settings.method == "CA":
        measures = _columns(table, settings.named("measure"))
        return {"row_sup": rows, "col_sup": numbers, "quanti_sup": measures, "quali_sup": factors}
    if settings.method == "FAMD":
        return {"ind_sup": rows, "sup_var": _columns(table, settings.named("sup"))}
    if settings.method == "MFA":
        return {**_mfa_options(table, settings), "ind_sup": rows}
    return {"ind_sup": rows, "quanti_sup": numbers, "quali_sup": factors}


def _subset(count: int, aside: tuple[int, ...], sample: Positions | None) -> Positions:
    """The rows that aren't set aside. Those of a `sample` come as often as they do in it."""
    drawn = np.array(sample.numbers() if sample else [], dtype=int) - 1
    rows = np.append(drawn, np.setdiff1d(np.arange(count), drawn))
    return as_r_positions(rows[~np.isin(rows, aside)] + 1)


def _lda(table: pd.DataFrame, settings: Settings) -> AppStep:
    if settings.response is None:
        raise ValueError("lda needs a categorical column of groups. Set a type in the Data tab.")
    options = {"data": Variable("X", table), **dict(settings.kept)}
    if settings.sup_rows or "subset" in options:
        options["subset"] = _subset(len(table), settings.sup_rows, options.get("subset"))
    return AppStep("res", "lda", f"{name_node(settings.response).text} ~ .", options)


def _imputed(table: pd.DataFrame, settings: Settings) -> tuple[Any, Code]:
    options = {"ncp": settings.impute, **_roles(table, settings)}
    if settings.method == "PCA" and not settings.scale:
        options["scale"] = False
    options["row_w"] = dict(settings.kept).get("row_w")
    with known_as("impute", "ncp"):
        return AppStep("filled", f"impute{settings.method}", Variable("X", table), options).fitted()


def _fit(table: pd.DataFrame, settings: Settings, filled: Any) -> AppStep:
    if settings.method == "lda":
        return _lda(table, settings)
    subject, options = Variable("X", table), _roles(table, settings)
    options["ncp"] = None if settings.ncp == 5 else settings.ncp
    if settings.method == "PCA" and not settings.scale:
        options["scale_unit"] = False
    if filled is not None and settings.method == "PCA":
        subject = Variable("filled.completeObs", filled.completeObs)
    elif filled is not None:
        options["tab_disj"] = Variable("filled.tab_disj", filled.tab_disj)
    return AppStep("res", settings.method, subject, options | dict(settings.kept))


def gaps_in(table: pd.DataFrame, settings: Settings) -> int:
    """The number of missing cells that an imputation could fill."""
    if settings.method not in IMPUTED:
        return 0
    return int(table[settings.named("active")].isna().to_numpy().sum())


def _flipped(result: Factorial, axes: tuple[int, ...]) -> tuple[Factorial, Code]:
    result, words = result.flip(*axes), ", ".join(map(str, axes))
    lines = flip_lines(result, "res", recipe_of(result))
    if turned := [axis for axis in axes if axis <= getattr(result, "dim", 0)]:
        lines.append("{0} <- -{0}".format(f"res$rotation[, {literal(turned).r}]"))
    return result, Code(f"res = res.flip({words})", "\n".join(lines))


def _rotated(result: Factorial, settings: Settings) -> tuple[Any, Code]:
    step = AppStep("res", "rotate", Variable("res", result), {"dim": settings.rotate})
    rotated = step.run()
    return rotated, Code(step.python(), rotation_in_r(rotated, settings.method))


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
        filled = stage("impute", lambda: _imputed(ready, settings))
        if filled is None:
            return Outcome(settings, ready, None, joined(lines), said)
    result = stage("method", lambda: _fit(ready, settings, filled).fitted())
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
    step = AppStep("clusters", "HCPC", Variable("res", outcome.result), options)
    return attempt(step.fitted)
