"""What the package offers at its top, and the docstrings of what it offers."""

import ast
import inspect
from importlib import import_module
from pathlib import Path

import pytest
from numpydoc.validate import validate

import pyfactominer as fm
import pyfactominer.sklearn
from tests.r.results import MAKERS, made

# Sections are known and in order. Each parameter is there, in order, and described, and so is what
# is returned. Types are left to the annotations.
CHECKS = {"GL06", "GL07", "GL08", "SS01", "PR01", "PR02", "PR03", "PR07", "PR10", "RT01", "RT03"}
CLASSES = [name for name in dir(fm) if inspect.isclass(getattr(fm, name))]
FUNCTIONS = [
    *(name for name in fm.__all__ if inspect.isfunction(getattr(fm, name))),
    *(f"r.{name}" for name in fm.r.__all__ if inspect.isfunction(getattr(fm.r, name))),
    *(f"sklearn.{name}" for name in pyfactominer.sklearn.__all__),
    "io.excel.to_excel",
    "plots.render.render",
]


def methods():
    """The public methods of results, each under the first class that has it."""
    found = {}
    for name in CLASSES:
        for member, function in inspect.getmembers(getattr(fm, name), inspect.isfunction):
            if member[0] != "_" and function.__module__.startswith("pyfactominer"):
                found.setdefault(function, f"{name}.{member}")
    return list(found.values())


def faults(name, checks):
    errors = validate(f"pyfactominer.{name}")["errors"]
    return [message for code, message in errors if code in checks]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_is_documented(name):
    assert not faults(name, CHECKS | {"EX01"})


@pytest.mark.parametrize("name", methods())
def test_a_method_is_documented(name):
    assert not faults(name, CHECKS)


@pytest.mark.parametrize("name", MAKERS)
def test_the_class_of_a_result_is_at_the_top(name):
    cls = type(made(name))
    assert getattr(fm, cls.__name__) is cls


def test_a_star_import_takes_no_class():
    assert not set(CLASSES) & set(fm.__all__)


def test_each_call_is_recorded_in_the_order_of_its_signature():
    recorded = 0
    for file in Path(import_module("pyfactominer.methods").__file__).parent.rglob("*.py"):
        for function in ast.parse(file.read_text(encoding="utf-8")).body:
            for node in ast.walk(function):
                if isinstance(node, ast.Call) and ast.unparse(node.func) == "Call.of":
                    names = [each.arg for each in function.args.args + function.args.kwonlyargs]
                    assert [each.id for each in node.args] == [function.name, *names]
                    recorded += 1
    assert recorded > 25
