"""The docs site shows docstrings as they are meant. CI builds the site itself."""

import runpy
from pathlib import Path

import pytest

pytest.importorskip("sphinx")
converted = runpy.run_path(Path(__file__).parents[1] / "docs/_ext/docstrings.py")["converted"]
ARGUMENTS = "Fit.\n\n``ncp``\n    axes, at most.\n\n``row_w, col_w``\n    weights.\n"


@pytest.mark.parametrize(
    "arguments",
    [
        "Parameters\n----------\nncp\n    axes,\n    at most.\nrow_w, col_w\n    weights.",
        "ncp: axes,\n    at most.\nrow_w, col_w: weights.",
        "ncp: axes, at most. row_w, col_w: weights.",
    ],
)
def test_each_way_to_list_arguments(arguments):
    assert converted(f"Fit.\n\n{arguments}") == ARGUMENTS


def test_a_colon_in_a_sentence_is_no_argument():
    assert converted("Fit.\n\nIt has two\nparts: this and that.") == (
        "Fit.\n\nIt has two parts: this and that.\n"
    )


def test_prose_is_escaped_and_code_is_not():
    assert converted("|r| * class_, `a*b`s.\n\n>>> a * b_") == (
        "\\|r\\| \\* class\\_, \\ ``a*b``\\ s.\n\n>>> a * b_\n"
    )
