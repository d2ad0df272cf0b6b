"""A call that can be run, and spelled in Python and in R: so the code shown is the code run."""

import logging
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import pyfactominer as fm
from pyfactominer.tables.wording import reworded
from pyfactominer.text import script_r
from pyfactominer.text.script import PythonScript, recipe_of
from pyfactominer.text.script_r import r_literal

Found = TypeVar("Found")
WIDTH = 46  # of a script whose lines fit the code panel
# What the page calls the library's arguments. The options of the reading keep their names.
_CONTROLS = {
    "ncp": "Axes kept",
    "impute": "Axes to impute on",
    "dim": "Axes to rotate",
    "nb_clust": "Clusters",
    **dict.fromkeys(["ind_sup", "row_sup"], "Sup. rows"),
    **dict.fromkeys(["quanti_sup", "quali_sup", "col_sup", "sup_var"], "the supplementary columns"),
}
_ADVICE = {
    "categories": "make it categorical in the Data tab",
    "row_names": "leave it out, or name it in the reading option row_names",
    "impute": " The control for gaps can estimate them instead.",
    "fillna": "",
}


@dataclass(frozen=True, eq=False)
class Attempt(Generic[Found]):
    """What a piece of work gave, or why it was refused, and what it warned of."""

    found: Found | None = None
    error: str | None = None
    notes: tuple[str, ...] = ()


def _in_controls(message: object) -> str:
    return reworded(message, _CONTROLS, _ADVICE, " = ")


def attempt(work: Callable[[], Found]) -> Attempt[Found]:
    """Do some work, and keep the library's refusals and warnings to show them."""
    found = error = None
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            found = work()
        except (ValueError, TypeError, OSError, MemoryError) as refusal:
            error = _in_controls(refusal) or "There is not enough memory for this."
        except Exception as fault:  # ours to mend, but the user's settings must outlive it
            logging.getLogger(__name__).exception("The app met a fault")
            error = f"This failed unexpectedly. {type(fault).__name__}: {fault}"
    notes = (_in_controls(one.message) for one in caught if one.category is UserWarning)
    return Attempt(found, error, tuple(dict.fromkeys(notes)))


@dataclass(frozen=True)
class Code:
    """The same lines in both languages, and the packages that R's need."""

    python: str = ""
    r: str = ""
    packages: tuple[str, ...] = ()


def joined(parts: Iterable[Code], between: str = "\n") -> Code:
    """The parts in order."""
    parts = list(parts)
    return Code(
        between.join(part.python for part in parts if part.python),
        between.join(part.r for part in parts if part.r),
        tuple(dict.fromkeys(name for part in parts for name in part.packages)),
    )


def literal(value: Any) -> Code:
    """Text, a number, R's positions, or a list of those."""
    return Code(PythonScript(width=WIDTH).literal(value), r_literal(value, WIDTH))


@dataclass(frozen=True, eq=False)
class Variable:
    """A value that an earlier line left under a name. R's has `$` and `.` for `.` and `_`."""

    name: str
    value: Any

    @property
    def r(self) -> str:
        """Its name in R."""
        return self.name.replace(".", "$").replace("_", ".")


def _value(argument: Any) -> Any:
    return argument.value if isinstance(argument, Variable) else argument


@dataclass(frozen=True, eq=False)
class AppStep:
    """`target = function(subject, **options)`. Options that are None are left out.

    function: a public name of the library, or "plot" for the subject's method.
    not_in_r: the options of a picture that R's goes without.
    """

    target: str
    function: str
    subject: Any
    options: Mapping[str, Any] = field(default_factory=dict)
    not_in_r: tuple[str, ...] = ()

    def _given(self) -> dict[str, Any]:
        return {name: option for name, option in self.options.items() if option is not None}

    def values(self) -> dict[str, Any]:
        """The options, as the function takes them."""
        return {name: _value(option) for name, option in self._given().items()}

    def run(self, **more: Any) -> Any:
        """What the call returns."""
        if self.function == "plot":
            return self.subject.value.plot(**self.values(), **more)
        return getattr(fm, self.function)(_value(self.subject), **self.values(), **more)

    def python(self) -> str:
        """The call in Python, below any long value that it takes."""
        script = PythonScript(width=WIDTH)

        def word(name: str, value: Any) -> str:
            return value.name if isinstance(value, Variable) else script.value(name, value)

        subject = word("subject", self.subject)
        named = {name: word(name, option) for name, option in self._given().items()}
        if self.function == "plot":
            return script.text([script.call(f"{subject}.plot", **named)])
        head = f"{self.target} = " * bool(self.target) + f"fm.{self.function}"
        return script.text([script.call(head, subject, **named)])

    def drawing(self) -> Code:
        """The call of a picture, which R has under the same name."""
        options = self._given().items()
        named = {name: literal(value).r for name, value in options if name not in self.not_in_r}
        return Code(self.python(), script_r.named_call(self.function, self.subject.r, named, WIDTH))

    def fitted(self) -> tuple[Any, Code]:
        """The result of an analysis, and its code. R's comes from its recipe, as `r_code` does."""
        recipe = recipe_of(result := self.run())
        given = {next(iter(recipe.arguments)): self.subject, **self.options}
        step, script = script_r.Step(recipe, result), script_r.RScript(width=WIDTH)

        def word(name: str, value: Any) -> str:
            held = given.get(name)
            return held.r if isinstance(held, Variable) else script.value(name, value)

        r = script.text(step.lines(self.target, word, WIDTH))
        return result, Code(self.python(), r, tuple(step.packages()))
