"""The R code that repeats an analysis: for `r_code`, and for the check against R."""

import dataclasses
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pyfactominer.results.recipe import Recipe, original_of
from pyfactominer.results.record import Record
from pyfactominer.tables.formulas.evaluation import FUNCTIONS
from pyfactominer.tables.formulas.syntax import Node, name_node, parse
from pyfactominer.tables.selectors import Positions, as_r_positions
from pyfactominer.tables.weights import Weights
from pyfactominer.text.script import WIDTH, Script, is_step, recipe_of, weights_column
from pyfactominer.text.script_r_calls import ADAPTED
from pyfactominer.text.script_r_values import r_call, r_literal

_LEADING = {"formula": 0, "X": 0, "data": 1, "fac": 1}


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


def signed_fields(record: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """The tables of R's result that change sign with an axis, under their paths."""
    if isinstance(record, Record):
        for name, entry in record._fields().items():
            value = vars(record).get(entry.name)
            if value is not None and entry.metadata.get("in_r", True):
                if entry.metadata.get("signed"):
                    yield (*path, name), value
                yield from signed_fields(value, (*path, name))


def _for_r(name: str, value: Any) -> Any:
    """An argument in R's shape. In a list of selectors, each is one vector."""
    if name == "formula":
        return Formula.of(value)
    if isinstance(value, tuple):
        return tuple(item[0] if _is_selector(item) else item for item in value)
    return value


def _as_counts(word: str, weights: Weights) -> str:
    """R's tests take any weights for counts, so survey weights go to it with a mean of 1."""
    if weights.kind != "survey":
        return word
    weighing = word if weights.values.all() else f"{word}[{word} > 0]"
    return f"{word} / mean({weighing})"


def _is_selector(item: Any) -> bool:
    return isinstance(item, tuple) and len(item) == 1 and isinstance(item[0], Positions)


def _signed_parts(result: Any, recipe: Recipe) -> Iterator[str]:
    """What changes sign in R's result, with {} for the axes.

    Beyond the signed fields, that is those that are computed here, and lists of tables.
    """
    paths, function = [path for path, _ in signed_fields(result)], recipe.function
    if function == "MFA":
        paths += [(name, "coord.partiel") for name in ("ind", "ind.sup") if result[name]]
        paths += [path for path, _ in signed_fields(result.global_pca, ("global.pca",))]
        if "tab_comp" in recipe.arguments:  # R's PCA then has no factor
            paths = [path for path in paths if not {"v.test", "quali.sup"} & {*path}]
    yield from (f"{'$'.join(path)}[, {{}}]" for path in paths)
    if function == "HMFA":
        for name in ("partial", "quali.var$partial")[: 1 + bool(result.quali_var)]:
            yield from (f"{name}[[{at + 1}]][, {{}}, ]" for at in range(len(result.call.H)))
    elif function == "DMFA":
        for at in range(1, len(result.Cov) + 1):
            yield f"var.partiel[[{at}]][, {{}}]"
            yield from (f"cor.dim.gr[[{at}]][{side}]" for side in (", {}", "{}, "))
    elif function == "GPA":
        yield "Xfin[, {}, ]"
        yield from (f"correlations[[{at + 1}]][, {{}}]" for at in range(len(result.correlations)))
    elif function == "CaGalt":
        yield from ("ellip$freq[, {}]", "ellip$var[, {}]")


def flip_lines(result: Any, target: str, recipe: Recipe) -> list[str]:
    """R's code that reverses, in `target`, the axes that `recipe` flips."""
    if not recipe.flips:
        return []
    columns = r_literal(as_r_positions(recipe.flips))
    parts = (f"{target}${part.format(columns)}" for part in _signed_parts(result, recipe))
    return ["# Reverse the axes that were flipped.", *(f"{part} <- -{part}" for part in parts)]


def named_call(head: str, first: str, named: Mapping[str, str], width: int = WIDTH) -> str:
    """`head(first, ...)`, from the text of its arguments under our names for them."""
    words = (f"{name.replace('_', '.')} = {word}" for name, word in named.items())
    return r_call(head, first, *words, width=width)


@dataclass(frozen=True)
class Step:
    """An analysis to repeat. `result` tells which fields the flips of `recipe` reach."""

    recipe: Recipe
    result: Any = None
    inner: "dict[str, Step]" = field(default_factory=dict)

    @classmethod
    def of(cls, value: Any) -> "Step":
        """From a result or a recipe, with the steps that lead to it."""
        recipe = recipe_of(value)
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

    def lines(self, target: str, spell: Callable[[str, Any], str], width: int = WIDTH) -> list[str]:
        """R's code, which leaves the result in `target`. `spell` gives the text for a value."""
        function, arguments = self.recipe.function, dict(self.recipe.arguments)
        original, lines, words = original_of(function), [], {}
        seed = None if original.seed is None else arguments.pop("seed", original.seed)
        for name, value in arguments.items():
            if name in self.inner:
                words[name] = f"res.{self.inner[name].recipe.function.lower()}"
                lines += self.inner[name].lines(words[name], spell, width)
            elif isinstance(value, Weights):
                words[name] = _as_counts(spell(name, value.values), value)
            else:
                words[name] = spell(name, _for_r(name, value))
        lines += ADAPTED[function](words, arguments) if function in ADAPTED else []
        if seed is not None and (original.random is None or original.random in arguments):
            lines.append(f"set.seed({r_literal(seed)})")
        if original.graph:
            words["graph"] = "FALSE"
        first, *others = sorted(words, key=lambda name: _LEADING.get(name, 3))
        head, named = f"{target} <- {original.name}", {n: words[n] for n in others}
        lines.append(named_call(head, words[first], named, width))
        return lines + flip_lines(self.result, target, self.recipe)


@dataclass
class RScript(Script):
    """`data` may be any name, as R has backticks."""

    assign = "<-"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.data = self.data and name_node(self.data).text

    def literal(self, value: Any) -> str:
        """Any argument of a recipe. Whatever text it holds stays inside its quotes."""
        if not isinstance(value, Formula):
            return r_literal(value, self.width)
        # A line break within a name would be indented along with the call.
        return value.text if value.text.isprintable() else f"as.formula({r_literal(value.text)})"

    def without(self, table: str, column: Hashable) -> str:
        """The variable `table`, less `column` if it has it."""
        return f"{table}[names({table}) != {r_literal(str(column))}]"

    def of(self, res: Any) -> str:
        """The whole script that repeats an analysis, and leaves it in `res`."""
        step, self.weights_column = Step.of(res), weights_column(res)
        calls = step.lines("res", self.value, self.width)
        return self.text(calls, map("library({})".format, step.packages()))
