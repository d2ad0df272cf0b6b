"""Tables with titles above their column names, in the app."""

from pathlib import Path

import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer.app import sources


def assert_code_gives_table(source, **variables):
    exec(source.code.python, {"fm": fm}, variables)
    pd.testing.assert_frame_equal(variables["X"], source.table)


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_workbook_opens_by_its_names(suffix):
    path = Path(__file__).parents[1] / "io" / "files" / f"tasting.{suffix}"
    source = sources.read(sources.File(path, str(path)), {"na_values": ["#DIV/0!"]})
    assert list(source.table) == ["fruit", "oak", "acid", "body", "soil"]
    assert_code_gives_table(source)


def test_names_that_repeat_are_joined_to_their_titles():
    part = fm.load_dataset("iris").iloc[:, :1]
    source = sources.given(df := pd.concat({"A": part, "B": part}, axis=1))
    assert list(source.table) == ["A.Sepal.Length", "B.Sepal.Length"]
    assert_code_gives_table(source, df=df)
