"""Users' text in a page or a notebook, where it must stay text."""

import html

NO_MATHS = "tex2jax_ignore mathjax_ignore"  # the classes that MathJax 2 and 3 leave alone


def without_formulas(markup: str) -> str:
    """HTML with each dollar sign set apart, so that no two enclose a formula."""
    return markup.replace("$", "<span>$</span>")


def as_html(text: str) -> str:
    """Text for a page."""
    return without_formulas(html.escape(text))
