"""R's calls and formulas: built from values, and spelled as text. Nothing is ever evaluated."""

from collections.abc import Callable

from pyfactominer.io.r_data import array_of
from pyfactominer.io.r_format import NUMBERS, RObject, call, strings, symbol, vector
from pyfactominer.tables.formulas.syntax import Node, name_node
from pyfactominer.text.script_r import r_constant

_SPACED = {"~", "|", "&", "||", "&&", "<", ">", "<=", ">=", "==", "!=", "+", "-", "*", "%in%"}
_TIGHT = frozenset(["/", "^", ":", "%%", "%/%", "$", "::", "@"])
_DEEPEST, _MOST_VALUES = 60, 100  # beyond which the text has "..."


def deparsed(value: RObject | None, depth: int = 0) -> str:
    """A call as R prints it, on one line."""
    if value is None:
        return "NULL"
    if value.kind == "symbol":
        return name_node(value.data).text
    if value.kind in (*NUMBERS, "character") and len(value.data) <= _MOST_VALUES:
        texts = [r_constant(item) for item in array_of(value).ravel(order="F").tolist()]
        return texts[0] if len(texts) == 1 else f"c({', '.join(texts)})"
    if value.kind != "call" or depth > _DEEPEST:
        return "" if value.kind == "other" else "..."
    (_, head), *arguments = value.data
    name = head.data if head.kind == "symbol" else None
    parts = [deparsed(part, depth + 1) for _, part in arguments]
    if len(parts) == 2 and name in _SPACED | _TIGHT:
        return (f" {name} " if name in _SPACED else f"{name}").join(parts)
    if len(parts) == 1 and name in ("(", "-", "+", "!", "~"):
        return f"{name}{parts[0]}{')' * (name == '(')}"
    words = [
        f"{tag} = {part}" if tag else part for (tag, _), part in zip(arguments, parts, strict=True)
    ]
    if name in ("[", "[["):
        return f"{words[0]}{name}{', '.join(words[1:])}{']' * len(name)}"
    return f"{deparsed(head, depth + 1)}({', '.join(words)})"


def expression(node: Node, fitted: Callable[[Node, RObject], RObject] | None = None) -> RObject:
    """A piece of a formula as R's language. `fitted` may replace each call of a function."""
    if node.kind == "name":
        return symbol(node.value)
    if node.kind == "constant":
        return strings([node.value]) if isinstance(node.value, str) else vector(node.value)
    first, *others = parts = [expression(part, fitted) for part in node.parts]
    if node.kind == "prefix":
        return call(node.value, first)
    if node.kind == "call":
        found = RObject("call", [("", symbol(node.value)), *zip(node.marks, parts, strict=True)])
        return fitted(node, found) if fitted else found
    for mark, other in zip(node.marks, others, strict=True):
        first = call(mark, first, other)
    return first
