import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import R
from pyfactominer.methods.describe.condes import NO_LINK
from pyfactominer.r.live import session
from tests.parity.check import assert_same
from tests.samples import random_table


def assert_same_description(ours, theirs):
    assert_same(ours, theirs)
    assert str(ours) == (session.printed("print(x)", x=theirs) or NO_LINK.heading)


@pytest.mark.parametrize("proba", [0.05, 0.6, 1e-6, 1e-250])
@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("decathlon", 13),
        ("wine", 2),
        ("tea", 18),
        ("tea", 21),
        ("geomorphology", 4),
        ("iris", 5),
        ("poison", 3),
    ],
)
def test_real_tables(name, column, proba):
    table = fm.load_dataset(name)
    assert_same_description(
        fm.catdes(table, R[column], proba), session.call("catdes", table, column, proba)
    )


@pytest.mark.parametrize("na_method", ["NA", "na.omit"])
@pytest.mark.parametrize("seed", range(6))
def test_gaps_in_factors(seed, na_method):
    table = random_table(seed, 90, 3, factors=4, levels=2 + seed % 3)
    table.iloc[:, 3:] = table.iloc[:, 3:].mask(np.random.default_rng(seed).random((90, 4)) < 0.1)
    options = dict(proba=[1, 0.3][seed % 2], na_method=na_method)
    assert_same_description(
        fm.catdes(table, "f1", **options), session.call("catdes", table, 4, **options)
    )


@pytest.mark.parametrize("kind", ["whole", "real"])
@pytest.mark.parametrize("seed", range(3))
def test_weighted_factors(seed, kind):
    table, rng = random_table(seed, 80, 0, factors=4), np.random.default_rng(seed)
    weights = rng.integers(0, 5, 80) if kind == "whole" else rng.uniform(0.5, 3, 80)
    assert_same_description(
        fm.catdes(table, "f2", 0.5, fm.count_weights(weights)),
        session.call("catdes", table, 2, 0.5, weights),
    )


@pytest.mark.parametrize("seed", range(3))
def test_weights_give_what_r_gives_for_repeated_rows(seed):
    table, weights = random_table(seed, 40, 3, 2), np.random.default_rng(seed).integers(0, 4, 40)
    repeated = table.iloc[np.repeat(np.arange(40), weights)].reset_index(drop=True)
    ours = fm.catdes(table, "f1", 0.5, weights)
    theirs = session.to_python(session.call("catdes", repeated, 4, 0.5))
    for name in ("test.chi2", "category", "quanti.var", "quanti"):
        assert_same(ours[name], theirs[name])


def test_survey_weights_give_rs_tables_of_means():
    table, weights = random_table(0, 60, 4, 1), np.random.default_rng(0).uniform(0.5, 2, 60)
    theirs = session.to_python(session.call("catdes", table, 5, 1, weights / weights.mean()))
    assert_same(fm.catdes(table, "f1", 1, weights).quanti, theirs["quanti"])


def test_a_column_with_gaps_gives_what_r_gives_on_its_known_rows():
    table = random_table(2, 70, 3, 1)
    table.iloc[::6, 1] = np.nan
    ours = fm.catdes(table, "f1", 1)
    for name in ("x1", "x2"):
        theirs = session.to_python(session.call("catdes", table[[name, "f1"]].dropna(), 2, 1))
        assert_same(ours.quanti_var.loc[[name]], theirs["quanti.var"])
        assert_same({k: found.loc[[name]] for k, found in ours.quanti.items()}, theirs["quanti"])


def test_names_are_printed_as_r_prints_them():
    names = ["1", "v w", "if", "été", ".5", ".a", "_b", "a_b", "NULL", "a-b"]
    table = pd.DataFrame({"g": np.repeat(names, 3), "x": np.arange(30.0) ** 2})
    assert_same_description(fm.catdes(table, "g"), session.call("catdes", table, 1))


def four_to_one():
    return pd.DataFrame({"g": list("uuuuuvvvvv"), "A": list("aaaabbbbba")})


def test_mid_p_no_yates_and_ties_in_reverse_order():
    table = four_to_one().assign(B=lambda frame: frame["A"])
    ours = fm.catdes(table, "g", 1)
    assert_same_description(ours, session.call("catdes", table, 1, 1))
    assert ours.category["u"].index.tolist() == ["B=a", "A=a", "B=b", "A=b"]
    assert ours.category["u"]["p.value"].iloc[0] == pytest.approx(27 / 252)
    assert ours.test_chi2["p.value"].iloc[0] == pytest.approx(
        session.run("pchisq(3.6, 1, lower.tail = FALSE)")[0]
    )
    counts = pd.crosstab(table["g"], table["A"])
    assert fm.descfreq(counts, proba=1)["u"]["p.value"].iloc[0] == pytest.approx(52 / 252)


def test_no_numeric_table_unless_a_column_passes_the_f_test():
    table = pd.DataFrame({"g": np.repeat(list("abcdefgh"), 4), "x": np.tile([1.0, 2, 3, 4], 8)})
    table.iloc[:4, 1] += 1.5
    assert fm.catdes(table, "g", 1).quanti["a"]["p.value"].iloc[0] < 0.05
    assert fm.catdes(table, "g").quanti is None
    assert_same_description(fm.catdes(table, "g"), session.call("catdes", table, 1))


def test_spaces_in_column_names_become_dots():
    table = random_table(0, 60, 2, 2).set_axis(["x 1", "a-b  (c)", "my g", "2é f"], axis=1)
    assert_same_description(fm.catdes(table, "my g", 1), session.call("catdes", table, 3, 1))
    counts = pd.DataFrame({"a b": [30, 2, 9], "c": [4, 25, 9]}, index=["r 1", "r 2", "r 3"])
    for groups in (None, pd.Categorical(["u v", "w", "w"])):
        theirs = session.run("descfreq(as.matrix(x), groups)", x=counts, groups=groups)
        assert_same(fm.descfreq(counts, groups), theirs)


def test_a_large_survey():
    table = fm.load_dataset("hobbies")
    theirs = session.call("catdes", table, table.columns.get_loc("Collecting") + 1)
    assert_same_description(fm.catdes(table, "Collecting"), theirs)
