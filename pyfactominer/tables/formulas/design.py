"""From a formula and a table to R's model matrix, with its names, order and coding."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats
from pyfactominer.tables.formulas.evaluation import Evaluator
from pyfactominer.tables.formulas.functions import Memory
from pyfactominer.tables.formulas.polynomials import orthonormal
from pyfactominer.tables.formulas.syntax import Node
from pyfactominer.tables.formulas.terms import Terms
from pyfactominer.tables.formulas.values import (
    numbers,
    recoded,
)
from pyfactominer.tables.frame import matching_columns
from pyfactominer.tables.levels import level_names
from pyfactominer.tables.messages import counted, listed

MOST_COLUMNS = 5_000  # that a formula may generate, beside the numeric columns it takes as they are
MOST_CELLS = 500_000_000  # in those columns


class Columns(Mapping[str, "pd.Series[Any]"]):
    """A table's columns, under their names as text."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self.labels = {str(label): label for label in frame.columns}
        if len(self.labels) < frame.shape[1]:
            raise ValueError("data has column names that are the same as text. Rename them.")

    def __getitem__(self, name: str) -> "pd.Series[Any]":
        return self.frame[self.labels[name]]

    def __contains__(self, name: object) -> bool:
        return name in self.labels

    def __iter__(self) -> Iterator[str]:
        return iter(self.labels)

    def __len__(self) -> int:
        return len(self.labels)


def _coded(value: Any, contrasted: bool) -> tuple[list[str], Floats]:
    """A variable's columns, and the ending of the name of each."""
    if not isinstance(value, pd.Categorical):
        block = numbers(value).reshape(len(value), -1)
        width = block.shape[1]
        return [str(number + 1) for number in range(width)] if width > 1 else [""], block
    endings, count = level_names(value.categories), len(value.categories)
    if contrasted and value.ordered:
        endings = [".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, count))][: count - 1]
        block = orthonormal(np.arange(count, dtype=float), count - 1)[1][value.codes]
    else:
        endings = endings[contrasted:]
        block = (value.codes == np.arange(contrasted, count)[:, None]).T.astype(float)
    block[value.codes < 0] = np.nan
    return endings, block


@dataclass(frozen=True)
class Design:
    """A formula with all that it learnt from the fitted rows, so that new rows are coded alike.

    columns: the labels of the table's columns that the right side reads.
    factors: the levels of each categorical variable, by its number in `terms`.
    """

    terms: Terms
    columns: pd.Index
    factors: dict[int, pd.CategoricalDtype]
    logicals: frozenset[int]
    memories: dict[str, Memory]

    def xlevels(self) -> dict[str, list[str]]:
        """R's `xlevels`: the levels of each factor on the right side."""
        return {
            title_of(self.terms.variables[number]): level_names(dtype.categories)
            for number, dtype in self.factors.items()
            if number not in self.logicals
        }

    def matrix(self, newdata: Any) -> pd.DataFrame:
        """The model matrix of new rows, whose columns and levels are matched by name."""
        frame = matching_columns(newdata, self.columns)
        evaluator = Evaluator(Columns(frame), self.memories)
        values = {}
        for number in variables_used(self.terms):
            node = self.terms.variables[number]
            values[number] = evaluator.variable(node)
            if number in self.factors:
                values[number] = recoded(values[number], self.factors[number], title_of(node))
        return self.assembled(values, frame)

    def needed(self, frame: pd.DataFrame) -> pd.DataFrame:
        """As little of `frame` as gives the same fit, with no copy of what the model uses.

        A column that is only taken out, as in '. - email', must exist and its gaps drop rows.
        It keeps those, and has 0 in place of its values.
        """
        named = {name for node in self.terms.variables for name in node.names()}
        idle = only_taken_out(self.terms)
        if not idle and len(named) == frame.shape[1]:
            return frame
        labels = frame.columns[[str(label) in named for label in frame.columns]]
        kept = (
            np.where(frame[label].isna(), np.nan, 0) if str(label) in idle else frame[label]
            for label in labels
        )
        table = pd.DataFrame(dict(enumerate(kept)), frame.index, copy=False)
        table.columns = labels
        return table

    def response(self, frame: pd.DataFrame) -> "pd.Series[Any]":
        """The left side, for new rows."""
        value = Evaluator(Columns(frame), self.memories).variable(self.terms.variables[0])
        return pd.Series(getattr(value, "array", value), index=frame.index)

    def _plain_run(self, values: dict[int, Any], frame: pd.DataFrame) -> pd.DataFrame | None:
        """Terms that are adjacent columns of floats, left as the one matrix that they may be."""
        nodes = [
            self.terms.variables[term[0]] for term in self.terms.terms if _is_plain(term, values)
        ]
        if len(nodes) < len(self.terms.terms) or any(node.kind != "name" for node in nodes):
            return None
        positions = frame.columns.get_indexer(pd.Index([node.value for node in nodes]))
        if positions[0] < 0 or (np.diff(positions) != 1).any():
            return None
        run = frame.iloc[:, positions[0] : positions[-1] + 1]
        if any(dtype != np.float64 for dtype in run.dtypes):
            return None
        run.columns = pd.Index([node.text for node in nodes])
        return run

    def assembled(self, values: dict[int, Any], frame: pd.DataFrame) -> pd.DataFrame:
        if (run := self._plain_run(values, frame)) is not None:
            return run
        index = frame.index
        plan = list(zip(self.terms.terms, self.terms.contrasted(self.factors), strict=True))
        self._check_size(plan, values, len(index))
        names, columns = [], list[Any]()
        for term, contrasted in plan:
            if _is_plain(term, values):
                names.append(self.terms.variables[term[0]].text)
                columns.append(values[term[0]])
                continue
            labels, product = [""], np.ones((1, len(index)))
            for number in term:  # the first variable's columns change fastest
                endings, block = _coded(values[number], number in contrasted)
                text = self.terms.variables[number].text
                labels = [f"{label}:{text}{ending}" for ending in endings for label in labels]
                with np.errstate(all="ignore"):
                    product = (block.T[:, None] * product).reshape(len(labels), -1)
            names += [label[1:] for label in labels]
            columns += list(product)
        if not (header := pd.Index(names)).is_unique:
            raise ValueError(
                f"formula: two of its columns would be named {listed(header[header.duplicated()])}."
                " Rename a column or a level."
            )
        return pd.DataFrame(dict(zip(names, columns, strict=True)), index=index, copy=False)

    def _check_size(
        self, plan: list[tuple[tuple[int, ...], set[int]]], values: dict[int, Any], rows: int
    ) -> None:
        widths = {number: math.prod(value.shape[1:]) for number, value in values.items()}
        widths |= {number: len(dtype.categories) for number, dtype in self.factors.items()}
        sizes = [
            0 if _is_plain(term, values) else math.prod(widths[n] - (n in cut) for n in term)
            for term, cut in plan
        ]
        if sum(sizes) > MOST_COLUMNS or sum(sizes) * rows > MOST_CELLS:
            widest = self.terms.labels()[sizes.index(max(sizes))]
            raise ValueError(
                f"formula: it generates {counted(sum(sizes), 'column')} of {counted(rows, 'row')}, "
                f"and the limits are {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells. The widest "
                f"term is {widest[:200]}, with {max(sizes):,}. Leave out an identifier with '-'."
            )


def title_of(node: Node) -> str:
    return node.value if node.kind == "name" else node.text


def variables_used(terms: Terms) -> list[int]:
    return sorted({number for term in terms.terms for number in term})


def only_taken_out(terms: Terms) -> set[str]:
    """The columns whose values no variable needs, though the formula names them."""
    used = {0, *variables_used(terms)}
    read = (node for at, node in enumerate(terms.variables) if at in used or node.kind != "name")
    names = {node.value for node in terms.variables if node.kind == "name"}
    return names.difference(*(node.names() for node in read))


def _is_plain(term: tuple[int, ...], values: dict[int, Any]) -> bool:
    return len(term) == 1 and isinstance(values[term[0]], pd.Series)
