"""A call that can be run, and spelled in Python and in R: so the code shown is the code run."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import pandas as pd

import pyfactominer as fm
from pyfactominer.tables.selectors import Positions, compact

_WIDTH = 42  # of a line in the code panel
_FEW = 6  # columns that are spelled by name
_SEEDS = {"level_ventil": 0, "kk": 1}  # the options that draw at random, and our default seeds
_DRAWING = ("PCA", "CA", "MCA", "FAMD", "MFA", "HCPC")  # by default, in R
_ITEM = re.compile(r'(?:"(?:\\.|[^"\\])*"|[^",])+')  # up to a comma that is in no string


@dataclass(frozen=True)
class Code:
    """The same lines in both languages."""

    python: str = ""
    r: str = ""


@dataclass(frozen=True, eq=False)
class Spelled:
    """A value, and how each language writes it. An option with no `r` is left out in R."""

    value: Any
    python: str
    r: str | None


def joined(parts: Iterable[Code], between: str = "\n") -> Code:
    """The parts in order."""
    both = [(part.python, part.r) for part in parts]
    return Code(*(between.join(filter(None, texts)) for texts in zip(*both, strict=True)))


def literal(text: Any) -> str:
    r"""A string as both languages read it, whatever it holds.

    >>> print(literal('a"\n'))
    "a\"\U0000000a"
    """
    escaped = str(text).replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in escaped) + '"'


def variable(name: str, value: Any) -> Spelled:
    """A value that an earlier line left in a variable."""
    return Spelled(value, name, name)


def spelled(value: Any) -> Spelled:
    """Text, a number, R's positions, or a list of those."""
    if isinstance(value, Spelled):
        return value
    if isinstance(value, Positions):
        inside = repr(value)[2:-1]
        return Spelled(value, repr(value), inside if len(value.parts) == 1 else f"c({inside})")
    if isinstance(value, list | tuple):
        items = list(map(spelled, value))
        python, r = ", ".join(i.python for i in items), ", ".join(str(i.r) for i in items)
        return Spelled(list(value), f"[{python}]", f"c({r})")
    if isinstance(value, str):
        return Spelled(value, literal(value), literal(value))
    return Spelled(
        value, repr(value), repr(value).upper() if isinstance(value, bool) else repr(value)
    )


def columns_of(table: pd.DataFrame, names: Sequence[str]) -> Spelled | None:
    """Some columns: by name in Python if they are few, and otherwise by position."""
    if not names:
        return None
    positions = spelled(compact(table.columns.get_indexer(pd.Index(names)) + 1))
    by_name = spelled(names[0] if len(names) == 1 else list(names))
    return positions if len(names) > _FEW else Spelled(by_name.value, by_name.python, positions.r)


def call_text(head: str, words: Sequence[str]) -> str:
    """`head(words)`, on several lines if it is long."""
    lines = [f"{head}("]
    pieces = (_ITEM.findall(word) if len(word) > _WIDTH - 5 else [word] for word in words)
    for word in (f"{piece.strip()}, " for piece in chain.from_iterable(pieces)):
        if len(lines[-1] + word) > _WIDTH + 1 and not lines[-1].endswith("("):
            lines[-1:] = [lines[-1].rstrip(), "    "]
        lines[-1] += word
    return "\n".join(lines).removesuffix(", ") + ")"


@dataclass(frozen=True, eq=False)
class Step:
    """`target = function(subject, **options)`. Options that are None are left out.

    function: a public name of the library, or "plot" for the subject's method.
    """

    target: str
    function: str
    subject: Spelled
    options: Mapping[str, Any] = field(default_factory=dict)

    def _spelled(self) -> dict[str, Spelled]:
        return {name: spelled(value) for name, value in self.options.items() if value is not None}

    def values(self) -> dict[str, Any]:
        """The options, as the function takes them."""
        return {name: option.value for name, option in self._spelled().items()}

    def run(self, **more: Any) -> Any:
        """What the call returns."""
        if self.function == "plot":
            return self.subject.value.plot(**self.values(), **more)
        return getattr(fm, self.function)(self.subject.value, **self.values(), **more)

    def code(self) -> Code:
        """The call in both languages."""
        options, subject = self._spelled(), self.subject
        python = [f"{name}={option.python}" for name, option in options.items()]
        if self.function == "plot":
            line = call_text(f"{subject.python}.plot", python)
        else:
            head = f"{self.target} = " * bool(self.target) + f"fm.{self.function}"
            line = call_text(head, [subject.python, *python])
        seed = options.pop("seed", None)
        r = [f"{name.replace('_', '.')} = {one.r}" for name, one in options.items() if one.r]
        r += ["graph = FALSE"] * (self.function in _DRAWING)
        head = f"{self.target} <- " * bool(self.target) + self.function
        seeds = [f"set.seed({seed.r if seed else _SEEDS[n]})" for n in options if n in _SEEDS]
        return Code(line, "\n".join([*seeds, call_text(head, [str(subject.r), *r])]))
