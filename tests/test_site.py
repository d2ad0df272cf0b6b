"""The API reference has every public name. CI builds the site itself."""

import inspect
import re
import runpy
from pathlib import Path

import pytest

import pyfactominer as fm

pytest.importorskip("sphinx")
API = runpy.run_path(Path(__file__).parents[1] / "docs/_ext/api_pages.py")
PAGES = API["pages"]()


def test_each_class_is_described_once_under_its_public_name():
    described = re.findall(r"autoclass:: (\S+)", "\n".join(PAGES.values()))
    public = {f"pyfactominer.{name}" for name in dir(fm) if inspect.isclass(getattr(fm, name))}
    assert public <= set(described)
    assert len(described) == len(set(described))


def test_a_result_is_on_the_page_of_its_function():
    assert "autoclass:: pyfactominer.PCAResult" in PAGES["PCA"]
    assert "autoclass:: pyfactominer.Tree" in PAGES["hclust"]  # though HCPC's leads to it first


def test_deferred_methods_are_listed():
    assert "PCAResult.plot\n" in PAGES["PCA"]
    assert "PCAResult.summary" in PAGES["PCA"]


@pytest.mark.parametrize(
    ("docstring", "shown"),
    [
        ("Fit.\n\na, b: two\n    axes.", "Fit.\n\n\n``a, b``\n    two\n    axes.\n"),
        ("Fit.\n\nIt has two\nparts: this and that.", None),
        ("Fit.\n\nExamples\n--------\n>>> res\n\ndtype: float64", None),
    ],
)
def test_only_the_meanings_of_fields_become_a_list(docstring, shown):
    API["list_meanings"](None, "class", "Fit", None, None, lines := docstring.split("\n"))
    assert "\n".join(lines) == (shown or docstring)
