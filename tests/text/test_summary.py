import inspect
import io

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from pyfactominer import PCA

TABLE = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 3)), columns=["a", "b", "c"])


@pytest.fixture(scope="module")
def res():
    return PCA(TABLE)


def test_the_call_comes_first(res):
    assert str(res.summary()).startswith(f"\nCall:\n{res.call.call} \n\n\nEigenvalues\n")


@pytest.mark.parametrize(
    ("index", "first"),
    [
        (pd.RangeIndex(100, 112), "100"),
        (pd.date_range("2024-05-01", periods=12), "2024-05-01"),
        (pd.MultiIndex.from_product([["x", "y"], range(6)]), "x, 0"),
        (pd.Index([("x", row) for row in range(12)], tupleize_cols=False), "('x', 0)"),
    ],
)
def test_labels_that_are_not_text(index, first):
    assert f"\n{first} |" in str(PCA(TABLE.set_axis(index)).summary())


def test_html_holds_the_numbers_of_the_result(res):
    tables = BeautifulSoup(res.summary(ncp=1)._repr_html_(), "html.parser")("table")
    header, *rows = ([cell.text for cell in row(["th", "td"])] for row in tables[-1]("tr"))
    assert (len(tables), header) == (3, ["", "Dim.1", "ctr", "cos2"])
    assert [float(row[2]) for row in rows] == res.var.contrib["Dim.1"].round(3).tolist()


def test_a_file_gets_the_text_and_an_earlier_summary_is_replaced(res, tmp_path):
    path = tmp_path / "résumé.txt"
    res.summary(file=path)
    printout = res.summary(nb_dec=1, file=str(path))
    assert path.read_text(encoding="utf-8") == f"{printout}\n"


def test_an_open_file_gets_the_text(res):
    stream = io.StringIO()
    printout = res.summary(file=stream)
    assert stream.getvalue() == f"{printout}\n"


def test_no_other_file_is_overwritten(res, tmp_path):
    path = tmp_path / "data.csv"
    path.write_bytes(b"\xe9t\xe9;b\n1;2\n")
    with pytest.raises(FileExistsError, match=r"data\.csv"):
        res.summary(file=path)
    assert path.read_bytes() == b"\xe9t\xe9;b\n1;2\n"


def test_an_empty_file_name_means_none_as_in_r(res):
    assert str(res.summary(file="")) == str(res.summary())


@pytest.mark.parametrize(
    ("argument", "value"),
    [
        ("nb_dec", -1),
        ("nb_dec", 1.5),
        ("nbelements", "all"),
        ("nbind", -1),
        ("ncp", 0),
        ("align_names", "FALSE"),
        ("file", 3),
    ],
)
def test_a_bad_option_is_named(res, argument, value):
    with pytest.raises((ValueError, TypeError), match=f"^{argument} must"):
        res.summary(**{argument: value})


def test_any_number_of_decimals_beyond_a_doubles_gives_one_text(res):
    assert str(res.summary(nb_dec=np.inf)) == str(res.summary(nb_dec=30))


def test_help_shows_the_options_and_an_unknown_one_is_refused(res):
    options = ["nb_dec", "nbelements", "nbind", "ncp", "align_names", "file"]
    assert list(inspect.signature(res.summary).parameters) == options
    assert all(f"\n{name}\n    " in res.summary.__doc__ for name in options)
    assert str(res.summary(1, 2, 3)) == str(res.summary(nbind=3, nbelements=2, nb_dec=1))
    with pytest.raises(TypeError, match=r"no option 'nbdec'\. Did you mean 'nb_dec'"):
        res.summary(nbdec=2)


def test_no_two_dollars_of_an_overview_enclose_a_formula():
    page = PCA(TABLE.set_axis(["$a", "b$", "<c>"], axis=1))._repr_html_()
    assert page.count("$") == page.count("<span>$</span>") == 2
    assert "'$a', 'b$', '<c>'" in BeautifulSoup(page, "html.parser").text
