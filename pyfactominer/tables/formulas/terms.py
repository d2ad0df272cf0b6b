"""The algebra of a formula's right side: which terms it has, and how each codes its factors."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from pyfactominer.tables.formulas.syntax import Node, name_node
from pyfactominer.tables.messages import warn

MOST_PRODUCTS = 200_000  # terms that the operators of one formula may multiply out
Term = frozenset[int]  # the numbers of the variables that it multiplies
Sum = dict[Term, None]  # an ordered set


@dataclass(frozen=True)
class Terms:
    """A formula multiplied out. Variable 0 is the response; terms are in R's order."""

    variables: tuple[Node, ...]
    terms: tuple[tuple[int, ...], ...]
    intercept: bool

    def labels(self) -> list[str]:
        """R's `term.labels`."""
        return [":".join(self.variables[number].text for number in term) for term in self.terms]

    def text(self) -> str:
        """The formula, term by term."""
        ending = "" if self.intercept else " - 1"
        return f"{self.variables[0].text} ~ {' + '.join(self.labels())}{ending}"

    def contrasted(self, factors: Collection[int]) -> list[set[int]]:
        """For each term, the factors that lose a column to contrasts.

        A factor does when the rest of its term lies within an earlier term. Without an
        intercept, the first factor of all keeps every level.
        """
        holders: defaultdict[int, set[int]] = defaultdict(set)
        chosen, constant_spanned = [], self.intercept
        for position, term in enumerate(self.terms):
            chosen.append(set[int]())
            for number in filter(factors.__contains__, term):
                rest = sorted((holders[other] for other in term if other != number), key=len)
                if constant_spanned and (not rest or rest[0].intersection(*rest[1:])):
                    chosen[-1].add(number)
                constant_spanned = True
            for number in term:
                holders[number].add(position)
        return chosen


class _Expansion:
    def __init__(self, response: Node, columns: Sequence[str]) -> None:
        read = set(response.names())
        self.others = [name for name in columns if name not in read]
        self.variables = {response.text: (0, response)}
        self.intercept = True
        self.products = 0

    def variable(self, node: Node) -> Term:
        return Term([self.variables.setdefault(node.text, (len(self.variables), node))[0]])

    def spend(self, products: int) -> None:
        self.products += products
        if self.products > MOST_PRODUCTS:
            raise ValueError(f"formula: it multiplies out to more than {MOST_PRODUCTS:,} terms.")

    def crossed(self, left: Collection[Term], right: Collection[Term]) -> Sum:
        longest = max(map(len, left), default=0) + max(map(len, right), default=0)
        self.spend(len(left) * len(right) * (1 + longest // 8))
        return dict.fromkeys(first | second for first in left for second in right)

    def expand(self, node: Node, adding: bool = True) -> Sum:
        if node.kind == "name" and node.value == ".":
            self.spend(len(self.others))
            return dict.fromkeys(self.variable(name_node(name)) for name in self.others)
        if node.kind == "constant":
            if node.value not in (0, 1):
                raise ValueError(
                    f"formula: {node.text} is not a term. Put arithmetic inside I(), and a name "
                    "that has spaces or starts with a digit between backticks."
                )
            self.intercept = bool(node.value) == adding
            return {}
        if node.kind == "prefix" and node.value != "!":
            inner = self.expand(node.parts[0], adding != (node.value == "-"))
            return {} if node.value == "-" else inner
        if node.kind == "chain" and node.marks[0] in ("+", "-", "*", "/", ":", "^", "%in%"):
            terms = self.expand(node.parts[0], adding)
            for mark, part in zip(node.marks, node.parts[1:], strict=True):
                if mark == "^":
                    terms = self.power(terms, part)
                else:
                    terms = self.joined(terms, mark, self.expand(part, adding != (mark == "-")))
            return terms
        return {self.variable(node): None}

    def power(self, terms: Sum, exponent: Node) -> Sum:
        order = exponent.value
        if not isinstance(order, float) or not order.is_integer() or order < 1:
            raise ValueError(
                f"formula: ^{exponent.text} is not an order of interactions. "
                "For a power of a column write I(x^2)."
            )
        raised = terms
        for _ in range(min(int(order), len(terms) + 1) - 1):
            raised = self.crossed(terms, raised)
        return raised

    def joined(self, left: Sum, mark: str, right: Sum) -> Sum:
        if mark == "+":
            left.update(right)
        elif mark == "-":
            for term in right:
                left.pop(term, None)
        elif mark == ":":
            return self.crossed(left, right)
        elif mark == "%in%":
            return self.crossed(left, [_union(right)])
        elif mark == "*":
            return left | right | self.crossed(left, right)
        else:
            return left | self.crossed([_union(left)], right)
        return left


def _union(terms: Iterable[Term]) -> Term:
    return Term().union(*terms)


def expand(response: Node, right: Node, columns: Sequence[str]) -> Terms:
    """The terms of a formula, in which '.' stands for the `columns` that the response leaves.

    >>> from pyfactominer.tables.formulas.syntax import parse
    >>> expand(*parse("g ~ (. - c)^2"), ["g", "a", "b", "c"]).labels()
    ['a', 'b', 'a:b']
    """
    expansion = _Expansion(response, columns)
    terms = [tuple(sorted(term)) for term in sorted(expansion.expand(right), key=len)]
    if (0,) in terms:
        warn(f"formula: the response {response.text} is also on the right, where it is dropped.")
        terms.remove((0,))
    variables = tuple(node for _, node in expansion.variables.values())
    return Terms(variables, tuple(terms), expansion.intercept)
