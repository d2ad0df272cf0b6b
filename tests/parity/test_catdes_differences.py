"""Each test shows a fault of live R, and then the right value."""

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer.r.live import session
from tests.parity.check import assert_same
from tests.samples import x_with_g


def r_catdes(*arguments, **options):
    return session.to_python(session.call("catdes", *arguments, **options))


def test_gaps_in_a_numeric_column_are_not_counted_as_rows():
    x = [5, 6, *[np.nan] * 4, 1, 2, 3, 2, 1, 4]
    table = pd.DataFrame({"g": list("AAAAAABBBBBB"), "x": x})
    assert r_catdes(table, 1)["quanti"]["A"].loc["x", "v.test"] == pytest.approx(4.787, abs=1e-3)
    ours = fm.catdes(table, "g").quanti
    assert ours["A"].loc["x", "v.test"] == pytest.approx(2.205, abs=1e-3)
    assert_same(ours, r_catdes(table.dropna(), 1)["quanti"])


def test_the_f_test_counts_weights_as_rows():
    table, weights = x_with_g()[["c", "g"]], np.full(6, 5)
    theirs = r_catdes(table, 2, 1, weights)["quanti.var"]
    assert theirs.loc["c", "P-value"] == pytest.approx(0.465, abs=1e-3)
    ours = fm.catdes(table, "g", 1, weights).quanti_var
    assert ours.loc["c", "P-value"] == pytest.approx(0.00101, abs=1e-5)
    assert_same(ours, r_catdes(pd.concat([table] * 5, ignore_index=True), 2)["quanti.var"])


def test_weights_that_sum_to_one_are_shares():
    table = fm.load_dataset("iris")
    shares = np.full(150, 1 / 150)
    assert r_catdes(table, 5, row_w=shares)["quanti"]["setosa"] is None
    assert_same(fm.catdes(table, "Species", row_w=shares), r_catdes(table, 5))


def test_a_constant_factor_is_not_tested():
    table = pd.DataFrame({"g": ["u"] * 25 + ["v"] * 3, "K": "k"})
    assert r_catdes(table, 1)["test.chi2"].loc["K", "p.value"] < 1e-4
    ours = fm.catdes(table, "g", 1)
    assert ours.test_chi2 is None
    assert ours.category is None


def test_a_constant_number_is_not_tested():
    table = pd.DataFrame({"g": list("uuuuuvvvvv"), "x": np.arange(10), "z": 3.0})
    assert r_catdes(table, 1, 1)["quanti.var"].loc["z", "Eta2"] > 0.01
    assert fm.catdes(table, "g", 1).quanti_var.index.tolist() == ["x"]


def test_a_tiny_p_value_keeps_a_finite_v_test():
    table = pd.DataFrame({"g": np.repeat(["u", "v"], 1000), "A": np.repeat(["a", "b"], 1000)})
    assert np.isinf(r_catdes(table, 1)["category"]["u"].loc["A=a", "v.test"])
    (right,) = session.run("-qnorm(-lchoose(2000, 1000) - log(2), log.p = TRUE)")
    assert right == pytest.approx(52.50, abs=0.01)
    assert fm.catdes(table, "g").category["u"]["v.test"].tolist() == pytest.approx([right, -right])


@pytest.mark.parametrize(("function", "name"), [("catdes", "Species"), ("condes", "Petal.Width")])
def test_the_variable_may_be_given_by_name(function, name):
    iris = fm.load_dataset("iris")
    with pytest.raises(session.RError):
        session.call(function, iris, name)
    theirs = session.call(function, iris, iris.columns.get_loc(name) + 1)
    assert_same(getattr(fm, function)(iris, name), theirs)


def test_descfreq_finds_nothing_in_the_absence_of_a_rare_word():
    counts = pd.DataFrame({"rare": [0, 1], "other": [10, 989]}, index=["a", "b"])
    theirs = session.run("descfreq(as.matrix(x))", x=counts)
    assert theirs["a"].loc["rare", "p.value"] == pytest.approx(0.02)
    assert session.run("fisher.test(x)$p.value", x=counts) == pytest.approx(1)
    assert fm.descfreq(counts)["a"] is None
    assert fm.descfreq(counts, proba=1)["a"].loc["rare", "p.value"] == 1


def test_descfreq_keeps_the_names_of_groups_given_as_text():
    counts = pd.DataFrame({"c": [14, 1], "d": [3, 14]}, index=["a", "b"])
    theirs = session.run("descfreq(x, c('z', 'y'))", x=counts)
    assert list(theirs) == ["1", "2"]
    assert_same(fm.descfreq(counts, ["z", "y"]), {"y": theirs["1"], "z": theirs["2"]})


def test_descfreq_passes_over_an_empty_column():
    counts = pd.DataFrame({"c": [14, 1], "d": [3, 14], "e": 0}, index=["a", "b"])
    with pytest.raises(session.RError):
        session.call("descfreq", counts)
    assert_same(fm.descfreq(counts), session.call("descfreq", counts[["c", "d"]]))


@pytest.mark.parametrize(("name", "column"), [("catdes", 1), ("condes", 2)])
def test_a_description_with_no_link_says_so_where_r_prints_nothing(name, column):
    table = pd.DataFrame({"g": pd.Categorical(list("aaaabbbb")), "x": [1.0, 2, 3, 4] * 2})
    table["y"] = [1.0, 2, 2, 1] * 2
    assert not session.printed("print(x)", x=session.call(name, table, column))
    assert str(getattr(fm, name)(table, fm.R[column])).startswith("No variable has a significant")
