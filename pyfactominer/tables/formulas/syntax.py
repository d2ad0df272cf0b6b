"""The text of a formula as a tree. One grammar, R's, covers terms and the arithmetic in them."""

import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

LONGEST = 500_000  # characters
DEEPEST = 40  # parentheses, calls and operators, one inside another

_NAME = r"(?:[^\W\d_]|\.(?!\d))[\w.\u0300-\u036f]*"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?L?)
    |(?P<name>_*{_NAME}|`(?:[^`\\]|\\.)+`)
    |(?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    |(?P<mark>%in%|%%|%/%|\*\*|[<>=!]=|[-+*/^:<>!&|~(),=])
    |(?P<stray>\S)""",
    re.VERBOSE,
)
_RESERVED = re.compile("if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA")
_TRUTHS = {"TRUE": True, "FALSE": False}
_LEVELS = ("~", "|", "&", "", "< > <= >= == !=", "+ -", "* /", "%in% %% %/%", ":", "", "^")
_INFIX = {mark: level for level, marks in enumerate(_LEVELS) for mark in marks.split()}
_PREFIX = {"!": _INFIX["<"], "-": _INFIX["^"], "+": _INFIX["^"]}  # what each takes in
_UNSPACED = ("/", "^", ":", "%%", "%/%")
_BACKTICKS = "A name with spaces or signs in it goes between backticks: `like this`."


@dataclass(frozen=True)
class Node:
    """A piece of a formula.

    text: R's spelling of it, from which columns get their names.
    value: a name, a constant, a function's name, or a prefix's sign ('(' for parentheses).
    marks: a call's keyword for each part, or the operators between the parts of a chain.
    """

    kind: Literal["name", "constant", "call", "prefix", "chain"]
    text: str
    value: Any = None
    parts: tuple["Node", ...] = ()
    marks: tuple[str, ...] = ()

    def names(self) -> list[str]:
        """The names that it reads."""
        if self.kind == "name":
            return [self.value]
        return [name for part in self.parts for name in part.names()]


def _enclosed(text: str, mark: str) -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark


def name_node(name: str) -> Node:
    """The node that reads the column `name`."""
    plain = re.fullmatch(_NAME, name) and not _RESERVED.fullmatch(name)
    return Node("name", name if plain else _enclosed(name, "`"), name)


def number_text(number: float) -> str:
    """A number as R writes it: 15 digits, and an exponent where that is shorter."""
    fixed = np.format_float_positional(number + 0.0, 15, fractional=False, trim="-")
    scientific = np.format_float_scientific(float(f"{number:.15g}"), trim="-", exp_digits=2)
    return min(fixed, scientific, key=len)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = _TOKEN.finditer(text)
        self.token: re.Match[str] | None = None
        self.advance()

    def advance(self) -> str:
        """Move to the next token, and return the one just left."""
        left, self.token = self.token, next(self.tokens, None)
        self.word = self.token.group() if self.token else ""
        if self.word == "**":
            self.word = "^"
        return left.group() if left else ""

    def refuse(self, wanted: str) -> ValueError:
        if self.token is None:
            return ValueError(f"formula: it ends where {wanted} should come.")
        before = self.text[: self.token.start()][-30:].strip()
        place = f"after {before!r}" if before else "at the start"
        hint = "Name columns alone, and give their table as data." if self.word == "$" else ""
        return ValueError(
            f"formula: {self.word[:30]!r} comes {place}, where {wanted} should. "
            + (hint or _BACKTICKS)
        )

    def close(self) -> None:
        if self.word != ")":
            raise self.refuse("')'")
        self.advance()

    def expression(self, loosest: int, depth: int) -> Node:
        """Operands joined by operators of level `loosest` or tighter."""
        if depth > DEEPEST:
            raise ValueError(f"formula: it nests more than {DEEPEST} deep.")
        node = self.operand(depth)
        while (level := _INFIX.get(self.word, -1)) >= loosest:
            parts, marks, words = [node], [], [node.text]
            while _INFIX.get(mark := self.word) == level:
                self.advance()
                parts.append(self.expression(level + (mark != "^"), depth + 1))
                marks.append(mark)
                words += [mark if mark in _UNSPACED else f" {mark} ", parts[-1].text]
            node = Node("chain", "".join(words), None, tuple(parts), tuple(marks))
        return node

    def operand(self, depth: int) -> Node:
        kind = self.token.lastgroup if self.token else None
        if kind not in ("number", "text", "name") and self.word not in ("(", *_PREFIX):
            raise self.refuse("a name or a number")
        word = self.advance()
        if word == "(":
            inner = self.expression(1, depth + 1)
            self.close()
            return Node("prefix", f"({inner.text})", word, (inner,))
        if word in _PREFIX:
            inner = self.expression(_PREFIX[word], depth + 1)
            return Node("prefix", word + inner.text, word, (inner,))
        if kind == "number":
            return Node("constant", number_text(number := float(word.rstrip("L"))), number)
        if word in _TRUTHS:
            return Node("constant", word, _TRUTHS[word])
        if word[0] in "`\"'":
            word = re.sub(r"\\(.)", r"\1", word[1:-1])
        if kind == "text":
            return Node("constant", _enclosed(word, '"'), word)
        return self.call(word, depth) if self.word == "(" else name_node(word)

    def call(self, function: str, depth: int) -> Node:
        parts, keywords, words = list[Node](), [], []
        while not parts or self.word == ",":
            self.advance()
            keyword, part = "", self.expression(1, depth + 1)
            if part.kind == "name" and self.word == "=":
                self.advance()
                keyword, part = part.value, self.expression(1, depth + 1)
            parts.append(part)
            keywords.append(keyword)
            words.append(f"{keyword} = {part.text}" if keyword else part.text)
        self.close()
        text = f"{function}({', '.join(words)})"
        return Node("call", text, function, tuple(parts), tuple(keywords))


def parse(formula: str) -> tuple[Node, Node]:
    """The two sides of `formula`.

    >>> [side.text for side in parse("g~log(x,2)+I(x**2/1e5)")]
    ['g', 'log(x, 2) + I(x^2/1e+05)']
    """
    if len(formula) > LONGEST:
        raise ValueError(f"formula: it has over {LONGEST:,} characters. Write '.' for all columns.")
    if "~" not in formula or formula.lstrip().startswith("~"):
        raise ValueError(
            "formula: it needs the groups' column, then '~', then the others, as in "
            "'Species ~ .' or 'Species ~ length + width'."
        )
    parser = _Parser(formula)
    tree = parser.expression(0, 0)
    if parser.token is not None:
        raise parser.refuse("an operator such as '+'")
    if tree.kind != "chain" or tree.marks != ("~",):
        raise ValueError("formula: it must have exactly one '~'.")
    return tree.parts[0], tree.parts[1]
