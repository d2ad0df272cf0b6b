"""The R code that repeats an analysis: for `r_code`, and for the check against R."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyfactominer.tables.calls import Recipe
from pyfactominer.tables.formulas.functions import FUNCTIONS
from pyfactominer.tables.formulas.syntax import Node, name_node, parse
from pyfactominer.tables.frame import numeric_mask
from pyfactominer.tables.record import Record
from pyfactominer.tables.selectors import Positions, compact
from pyfactominer.text.script import Script, is_step, recipe_of, variable_name
from pyfactominer.text.script_r_values import r_call, r_literal


@dataclass(frozen=True)
class Formula:
    """The text of a formula that calls no function but those that our formulas have."""

    text: str

    @classmethod
    def of(cls, text: str) -> "Formula":
        sides = parse(text)
        if foreign := {name for side in sides for name in _functions(side)} - FUNCTIONS.keys():
            raise ValueError(f"formula: {min(foreign)!r} is not available, so R won't be sent it.")
        return cls(" ~ ".join(side.text for side in sides))


def _functions(node: Node) -> Iterator[str]:
    if node.kind == "call":
        yield node.value
    for part in node.parts:
        yield from _functions(part)


Words: TypeAlias = dict[str, str]  # R's text for each argument, by our name for it


def _with_groups(words: Words, arguments: dict[str, Any], table: str, groups: str) -> None:
    if isinstance(arguments.get(groups), Positions):
        whole, column = words[table], words[groups]
        words[table], words[groups] = f"{whole}[-{column}]", f"{whole}[[{column}]]"
    if groups in words:
        values = arguments[groups]
        if isinstance(values, Positions):
            values = arguments[table].iloc[:, values.numbers()[0] - 1]
        if not isinstance(values.dtype, pd.CategoricalDtype):
            words[groups] = f"as.factor({words[groups]})"


def _mass(words: Words, arguments: dict[str, Any]) -> list[str]:
    _with_groups(words, arguments, "x", "grouping")
    return []


def _discrimin(words: Words, arguments: dict[str, Any]) -> list[str]:
    """ade4 starts from its own PCA or MCA of the active table."""
    given, options = arguments["X"], []
    if is_step(given):
        call, aside = f"{words['X']}$call", given.call.ind_sup
        rows, options = f"-{call}$ind.sup" if aside else "", [f"row.w = {call}$row.w"]
        if recipe_of(given).function == "MCA":
            kind, columns = "acm", f"{call}$quali"
        else:
            kind, columns = "pca", f"rownames({words['X']}$var$coord)"
            options += [f"col.w = {call}$col.w", f"scale = {call}$scale.unit"]
        words["X"] = f"{call}$X[{rows}, {columns}, drop = FALSE]"
        options[0] += f" / sum({call}$row.w)"
    else:
        numeric = numeric_mask(given)
        if isinstance(arguments["groups"], Positions):
            numeric = np.delete(numeric, arguments["groups"].numbers()[0] - 1)
        kind = "pca" if numeric.all() else "hillsmith" if numeric.any() else "acm"
        _with_groups(words, arguments, "X", "groups")
    dudi = r_call(f"dudi <- dudi.{kind}", words["X"], *options, "scannf = FALSE")
    words.update(X="dudi", fac=words.pop("groups"), scannf="FALSE")
    return [dudi]


def _hclust(words: Words, arguments: dict[str, Any]) -> list[str]:
    if not is_step(arguments["d"]):
        words["d"] = f"as.dist({words['d']})"
    return []


def _hcpc(words: Words, _: dict[str, Any]) -> list[str]:
    words.setdefault("nb_clust", "-1")  # R's default, 0, waits for a click
    return []


def _dimdesc(words: Words, arguments: dict[str, Any]) -> list[str]:
    if (kept := arguments["res"]._scores().shape[1]) < 3:
        words.setdefault("axes", r_literal(compact(range(1, kept + 1))))
    return []


def _descfreq(words: Words, arguments: dict[str, Any]) -> list[str]:
    _with_groups(words, arguments, "donnee", "by_quali")
    return []


def _imputed(words: Words, _: dict[str, Any]) -> list[str]:
    if "tab_disj" in words:
        words["tab_disj"] = f"as.matrix({words['tab_disj']})"
    return []


@dataclass(frozen=True)
class Original:
    """The R function that one of ours repeats. Its arguments are ours, with dots.

    graph: it draws unless told not to.
    seed: our default seed, where it draws from R's generator.
    random: the argument without which it draws nothing.
    adapt: changes the words of the call, and gives the lines that must come before it.
    """

    package: str = "FactoMineR"
    graph: bool = False
    seed: int | None = None
    random: str | None = None
    adapt: Callable[[Words, dict[str, Any]], list[str]] | None = field(default=None, repr=False)
    name: str | None = None


ORIGINALS = {
    "PCA": Original(graph=True),
    "CA": Original(graph=True),
    "MCA": Original(graph=True, seed=0, random="level_ventil", adapt=_imputed),
    "FAMD": Original(graph=True, adapt=_imputed),
    "MFA": Original(graph=True),
    "HMFA": Original(graph=True),
    "DMFA": Original(graph=True),
    "CaGalt": Original(graph=True, seed=0),
    "HCPC": Original(graph=True, seed=1, random="kk", adapt=_hcpc),
    "svd_triplet": Original(name="svd.triplet"),
    "estim_ncp": Original(),
    "coeffRV": Original(),
    "dimdesc": Original(adapt=_dimdesc),
    "condes": Original(),
    "catdes": Original(),
    "descfreq": Original(adapt=_descfreq),
    "imputePCA": Original("missMDA"),
    "imputeMCA": Original("missMDA"),
    "imputeFAMD": Original("missMDA"),
    "estim_ncpPCA": Original("missMDA", seed=0, random="method_cv"),
    "lda": Original("MASS", adapt=_mass),
    "qda": Original("MASS", adapt=_mass),
    "discrimin": Original("ade4", adapt=_discrimin),
    "randtest": Original("ade4", seed=1),
    "kmeans": Original("stats", seed=1),
    "hclust": Original("stats", adapt=_hclust),
    "dist": Original("stats"),
}
_LEADING = {"formula": 0, "X": 0, "data": 1, "fac": 1}
_NEAREST = {
    "GFA": "svd_triplet(X, row_w, col_w) has the same axes.",
    "AFD": "discrimin(X, groups) has the same powers, and lda the same directions.",
    "rotate": "The analysis before the rotation, res.unrotated, has one.",
}


def original_of(function: str) -> Original:
    """The R original of one of our functions."""
    if function not in ORIGINALS:
        nearest = _NEAREST.get(function, "")
        raise ValueError(f"{function} has no original in R. {nearest}".strip())
    return ORIGINALS[function]


def signed_fields(record: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """The tables of R's result that change sign with an axis, under their paths."""
    if isinstance(record, Record):
        for name, entry in record._fields().items():
            value = vars(record).get(entry.name)
            if value is not None and entry.metadata.get("in_r", True):
                if entry.metadata.get("signed"):
                    yield (*path, name), value
                yield from signed_fields(value, (*path, name))


def _flip_lines(result: Any, target: str, axes: Sequence[int]) -> list[str]:
    if not axes:
        return []
    columns = r_literal(compact(axes))
    parts = (f"{'$'.join((target, *path))}[, {columns}]" for path, _ in signed_fields(result))
    return ["# Reverse the axes that were flipped.", *(f"{part} <- -{part}" for part in parts)]


@dataclass(frozen=True)
class Step:
    """An analysis to repeat. `result` tells which fields the flips of `recipe` reach."""

    recipe: Recipe
    result: Any = None
    inner: "dict[str, Step]" = field(default_factory=dict)

    @classmethod
    def of(cls, value: Any) -> "Step":
        """From a result or a recipe, with the steps that lead to it."""
        recipe = value if isinstance(value, Recipe) else recipe_of(value)
        original_of(recipe.function)
        inner = {name: cls.of(item) for name, item in recipe.arguments.items() if is_step(item)}
        return cls(recipe, None if recipe is value else value, inner)

    def with_flips(self, axes: Sequence[int]) -> "Step":
        """The same step, after which R reverses these axes and no others."""
        return dataclasses.replace(self, recipe=dataclasses.replace(self.recipe, flips=tuple(axes)))

    def packages(self) -> list[str]:
        """The packages to load, beyond R's own."""
        earlier = [name for step in self.inner.values() for name in step.packages()]
        own = original_of(self.recipe.function).package
        return [name for name in dict.fromkeys([*earlier, own]) if name != "stats"]

    def lines(self, target: str, spell: Callable[[str, Any], str]) -> list[str]:
        """R's code, which leaves the result in `target`. `spell` gives the text for a value."""
        function, arguments = self.recipe.function, dict(self.recipe.arguments)
        original, lines, words = original_of(function), [], {}
        seed = None if original.seed is None else arguments.pop("seed", original.seed)
        for name, value in arguments.items():
            if name in self.inner:
                words[name] = f"res.{self.inner[name].recipe.function.lower()}"
                lines += self.inner[name].lines(words[name], spell)
            else:
                words[name] = spell(name, Formula.of(value) if name == "formula" else value)
        lines += original.adapt(words, arguments) if original.adapt else []
        if seed is not None and (original.random is None or original.random in arguments):
            lines.append(f"set.seed({r_literal(seed)})")
        if original.graph:
            words["graph"] = "FALSE"
        first, *others = sorted(words, key=lambda name: _LEADING.get(name, 3))
        named = (f"{name.replace('_', '.')} = {words[name]}" for name in others)
        lines.append(r_call(f"{target} <- {original.name or function}", words[first], *named))
        return lines + _flip_lines(self.result, target, self.recipe.flips)


def r_script(res: Any, data: str | None) -> str:
    """The script of `res.r_code`."""
    name, step = variable_name(data), Step.of(res)
    script = Script(name and name_node(name).text, _literal, "<-")
    calls = step.lines("res", script.value)
    return script.text([f"library({package})" for package in step.packages()], calls)


def _literal(value: Any) -> str:
    return value.text if isinstance(value, Formula) else r_literal(value)
