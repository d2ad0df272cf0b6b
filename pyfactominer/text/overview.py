"""The few lines that stand for a result on the console or in a notebook."""

from collections.abc import Mapping

from pyfactominer.text.printout import NO_MATHS, as_html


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
