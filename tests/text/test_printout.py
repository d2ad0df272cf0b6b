import pickle

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from pyfactominer.results.layout import Table, matrix_table, vector_table
from pyfactominer.results.printout import RULE, Printout, Section


def page(*sections):
    return BeautifulSoup(Printout(sections)._repr_html_(), "html.parser")


def grid(soup):
    return [[cell.text for cell in row(["th", "td"])] for row in soup("tr")]


def test_str_repr_and_pickle_give_one_text():
    printout = Printout([Section("A"), Section("", "b"), Section("\nC\n", Table(["r"], [], []))])
    assert str(printout) == repr(printout) == "A\nb\n\nC\n\n \nr"
    assert str(pickle.loads(pickle.dumps(printout))) == str(printout)


def test_html_has_one_table_where_text_wraps():
    table = matrix_table(pd.DataFrame([[0.5] * 40], ["row"]))
    assert table.text().count("row") > 1
    assert grid(page(Section("", table))) == [["", *map(str, range(40))], ["row", *["0.5"] * 40]]


def test_html_of_a_named_vector():
    table = vector_table(pd.Series({"a": 0.25, "b": 10}))
    assert grid(page(Section("", table))) == [["a", "b"], ["0.25", "10.00"]]


def test_rules_become_borders_and_underlines_go():
    soup = page(Section("\nTitle\n=====", Table(["r"], ["", "x", "y"], [[RULE], ["1"], [RULE]])))
    assert soup.strong.text == "Title"
    assert grid(soup) == [["", "x", "y"], ["r", "1", "|"]]
    assert ["border-left" in cell["style"] for cell in soup("td")] == [True, False]


@pytest.mark.parametrize("name", ["<script>x</script>", "a & b \"c\" 'd'", "from $1 to $2"])
def test_users_text_stays_text_in_html(name):
    soup = page(Section(name, name), Section("", Table([name], [name], [[name]])))
    assert soup.script is None
    assert (soup.strong.text, soup.pre.text) == (name, name)
    assert grid(soup) == [["", name], [name, name]]
    assert all(text == "$" for text in soup.strings if "$" in text)
    assert {"tex2jax_ignore", "mathjax_ignore"} <= set(soup.div["class"])


def test_html_shows_a_backslash_once():
    assert grid(page(Section("", Table(["a\\b"], [], [])))) == [[""], ["a\\b"]]


@pytest.mark.parametrize(
    ("index", "label"),
    [
        (pd.RangeIndex(7, 8), "7"),
        (pd.to_datetime(["2024-05-01"]), "2024-05-01"),
        (pd.to_datetime(["2024-05-01 09:30"]), "2024-05-01 09:30:00"),
        (pd.period_range("2024Q1", periods=1, freq="Q"), "2024Q1"),
        (pd.MultiIndex.from_tuples([("a", 1)]), "a, 1"),
        (pd.Index(["\x1b[2J\ud800"], dtype=object), "\\033[2J\\ud800"),
    ],
)
def test_labels_of_any_type(index, label):
    assert matrix_table(pd.DataFrame({"x": [1.0]}, index)).text().split("\n")[1] == f"{label} 1"
