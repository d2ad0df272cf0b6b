"""Turns the project's docstrings into reStructuredText.

They are plain text with code between single backticks. Arguments are listed under a numpydoc
heading, or on lines that read `name: meaning`.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from sphinx.application import Sphinx

HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.M)
# An argument starts a line, or follows the full stop of another on the same line.
PIECE = re.compile(r"\n(?! )|(?<=\.) (?=[a-z]\w*(?:, \w+)*: )")
ENTRY = re.compile(r"(\*{0,2}\w+(?:, \w+)*)(?:: |\n)(.*)", re.S)


def inline(text: str) -> str:
    """One line of reStructuredText, in which only the code has a special meaning."""
    parts = re.split(r"`([^`]+)`", " ".join(text.split()))
    parts[::2] = [re.sub(r"([\\*|_`])", r"\\\1", part) for part in parts[::2]]
    parts[1::2] = [rf"\ ``{part.strip()}``\ " for part in parts[1::2]]
    return re.sub(r"^\\ |\\ $", "", "".join(parts))


def pieces(paragraph: str, numpydoc: bool) -> Iterator[tuple[str, str]]:
    """The arguments with their meanings, and the prose around them under an empty name."""
    sentence_ended = True
    for piece in PIECE.split(paragraph):
        entry = ENTRY.fullmatch(piece) if numpydoc or sentence_ended else None
        yield (entry[1], entry[2]) if entry else ("", piece)
        sentence_ended = piece.endswith(".")


def converted(docstring: str) -> str:
    """A whole docstring."""
    blocks: list[str] = []
    sections = ["", *HEADING.split(docstring)]
    for heading, text in zip(sections[::2], sections[1::2], strict=True):
        if heading not in ("", "Parameters", "Examples"):
            blocks.append(f".. rubric:: {heading}")
        for paragraph in re.split(r"\n\n+", text.strip("\n")):
            if paragraph.startswith((">>>", " ")):
                blocks.append(paragraph)
                continue
            # A summary such as "PCA: what it does." is no argument.
            found = pieces(paragraph, heading == "Parameters") if blocks else [("", paragraph)]
            for named, group in groupby(found, key=lambda piece: bool(piece[0])):
                if named:
                    blocks += [f"{inline(f'`{n}`')}\n    {inline(says)}" for n, says in group]
                else:
                    blocks.append(inline(" ".join(line for _, line in group)))
    return "\n\n".join(blocks) + "\n"


def convert(app: Sphinx, what: str, name: str, obj: Any, options: Any, lines: list[str]) -> None:
    lines[:] = converted("\n".join(lines)).split("\n")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("autodoc-process-docstring", convert)
    return {"parallel_read_safe": True}
