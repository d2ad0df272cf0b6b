"""What a user can do with the result of any method."""

import matplotlib.pyplot as plt
import openpyxl
import pytest

import pyfactominer as fm
from tests.laws.harness import arrays, assert_equal
from tests.laws.methods import METHODS
from tests.r.results import assert_identical

each_method = pytest.mark.parametrize("method", METHODS, ids=str)


@each_method
def test_a_file_gives_it_back(method, tmp_path):
    result = method.example()
    assert_identical(result, fm.read_rds(fm.write_rds(result, tmp_path / "res.rds")))


@each_method
def test_its_python_script_repeats_it(method):
    result, names = method.example(), {}
    exec(result.python_code(), names)
    assert_equal(names["res"], result)


@each_method
def test_its_workbook_has_a_sheet_for_each_block(method, tmp_path):
    result = method.example()
    book = openpyxl.load_workbook(result.to_excel(tmp_path / "res.xlsx"))
    assert set(book.sheetnames) >= {path.split("$")[1] for path in arrays(result)}


@each_method
def test_it_prints_and_draws(method):
    result = method.example()
    assert not repr(result).startswith("<")
    if hasattr(result, "summary"):
        assert len(str(fm.summary(result)).splitlines()) > 5
    if hasattr(result, "plot"):
        fm.plot(result)
        assert any(ax.has_data() for ax in plt.gcf().axes)


@pytest.mark.r
@each_method
def test_it_agrees_with_its_r_original_or_says_that_it_has_none(method):
    result = method.example()
    if hasattr(getattr(fm, result._recipe.function), "original"):
        report = fm.r.compare(result)
        known_stop = any(each.status == "stopped" and each.cause for each in report.findings)
        assert report.ok or (known_stop and method.stops_r), str(report)
    else:
        with pytest.raises(ValueError, match="has no original"):
            fm.r.compare(result)
