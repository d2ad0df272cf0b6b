"""Each Python call in the tables of docs/factoextra.md runs."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "factoextra.md").read_text(encoding="utf-8")
CELLS = re.findall(r"^\|.*\| (`.*`) \|$", PAGE, re.MULTILINE)


@pytest.fixture(scope="module")
def results():
    names = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], names)
    return names


def test_no_row_is_missed():
    assert len(CELLS) == PAGE.count("\n| ") - 2 * PAGE.count("\n| --- ") > 0


@pytest.mark.parametrize("code", re.findall(r"`(.*?)`", " ".join(CELLS)))
def test_call(results, code):
    assert eval(code, results) is not None
