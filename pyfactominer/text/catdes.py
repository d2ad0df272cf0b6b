"""The printouts of `catdes` and `descfreq`."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from pyfactominer.results.layout import escaped, matrix_table
from pyfactominer.results.printout import Printout, Section

_PLAIN_NAME = re.compile(r"(?:[^\W\d_]|\.(?!\d))[\w.]*")
_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN"
    r"|NA(_(integer|real|character|complex)_)?"
)


def list_sections(tables: Mapping[Any, pd.DataFrame | None]) -> Iterator[Section]:
    """R's print of a named list of matrices."""
    for number, (name, table) in enumerate(tables.items()):
        text = escaped(name)
        plain = _PLAIN_NAME.fullmatch(text) and not _RESERVED.fullmatch(text)
        heading = f"${text}" if plain else f"$`{text}`" if text else f"[[{number + 1}]]"
        yield Section(heading, "NULL" if table is None else matrix_table(table))
        yield Section("", "")


def _heading(text: str) -> str:
    return f"\n{text}\n{'=' * len(text)}"


def catdes_printout(result: Any) -> Printout:
    """The link of the factor with each kind of variable, then each of its levels."""
    sections = []
    for links, tables, variables, by in (
        (
            result.test_chi2,
            result.category,
            "categorical variables (chi-square test)",
            "the categories",
        ),
        (result.quanti_var, result.quanti, "quantitative variables", "quantitative variables"),
    ):
        if links is None:
            continue
        link = f"Link between the cluster variable and the {variables}"
        each = _heading(f"Description of each cluster by {by}")
        sections.append(Section(_heading(link), matrix_table(links)))
        sections += (
            [Section(each, "NULL")] if tables is None else [Section(each), *list_sections(tables)]
        )
    return Printout(sections)


def descfreq_printout(tables: Mapping[Any, pd.DataFrame | None]) -> Printout:
    """Each row's table. R has no print method for it, so its class shows at the end."""
    ending = Section("", 'attr(,"class")\n[1] "descfreq" "list"    ')
    return Printout([*list_sections(tables), ending])
