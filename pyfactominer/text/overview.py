"""The few lines that stand for a result on the console or in a notebook."""

from collections.abc import Mapping
from typing import ClassVar

from pyfactominer.tables.markup import NO_MATHS, as_html


def overview_text(title: str, facts: Mapping[str, str]) -> str:
    """A title over aligned facts."""
    width = max(map(len, facts))
    return "\n".join([title, *(f"  {name:<{width}}  {fact}" for name, fact in facts.items())])


def overview_html(title: str, facts: Mapping[str, str]) -> str:
    """The same as a table."""
    left = 'style="text-align: left"'
    rows = "".join(
        f"<tr><th {left}>{as_html(name)}</th><td {left}>{as_html(fact)}</td></tr>"
        for name, fact in facts.items()
    )
    caption = f"<caption {left}><b>{as_html(title)}</b></caption>"
    return f'<table class="{NO_MATHS}">{caption}{rows}</table>'


class Overviewed:
    """Shows itself as its `title` over its `_facts`."""

    title: ClassVar[str]

    def _facts(self) -> dict[str, str]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return overview_text(self.title, self._facts())

    def _repr_html_(self) -> str:
        return overview_html(self.title, self._facts())
