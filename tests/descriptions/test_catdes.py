import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyfactominer as fm
from tests.samples import random_table

seeds = st.integers(0, 10**6)
na_methods = st.sampled_from(["NA", "na.omit"])


def gappy(seed):
    table = random_table(seed, 50, 3, factors=3)
    return table.mask(np.random.default_rng(seed).random(table.shape) < [0, 0, 0.1, 0, 0, 0.1])


def tables(res):
    found = {"chi2": res.test_chi2, "eta2": res.quanti_var}
    for part in ("category", "quanti"):
        found |= {(part, name): table for name, table in (res[part] or {}).items()}
    return {name: table for name, table in found.items() if table is not None}


def assert_alike(first, second):
    first, second = tables(first), tables(second)
    assert list(first) == list(second)
    for name, table in first.items():
        pd.testing.assert_frame_equal(table, second[name], rtol=1e-8, atol=1e-12)


@given(seeds, na_methods)
def test_whole_weights_are_repeated_rows(seed, na_method):
    table, weights = gappy(seed), np.random.default_rng(seed).integers(0, 4, 50)
    repeated = table.iloc[np.repeat(np.arange(50), weights)]
    assert_alike(
        fm.catdes(table, "f1", 0.9, weights, na_method),
        fm.catdes(repeated, "f1", 0.9, None, na_method),
    )


@given(seeds)
def test_weights_that_sum_to_one_are_shares(seed):
    table = gappy(seed)
    assert_alike(fm.catdes(table, "f1", 0.9, np.full(50, 0.02)), fm.catdes(table, "f1", 0.9))


@given(seeds, na_methods, st.sampled_from([object, "string", "category"]))
def test_row_order_types_and_unused_levels_change_nothing(seed, na_method, kind):
    table = gappy(seed)
    other = table.sample(frac=1, random_state=seed).astype(
        {"f1": kind, "f3": kind, "x3": "Float64"}
    )
    other["f2"] = other["f2"].cat.add_categories("unused")
    options = dict(num_var="f1", proba=0.9, na_method=na_method)
    assert_alike(fm.catdes(other, **options), fm.catdes(table, **options))


@given(seeds, st.sampled_from([1e-18, 1e18]))
def test_units_change_no_test(seed, unit):
    table = random_table(seed, 40, 2, 1)
    plain, scaled = (fm.catdes(table.assign(x1=table["x1"] * by), "f1", 1) for by in (1, unit))
    pd.testing.assert_frame_equal(plain.quanti_var, scaled.quanti_var)
    pd.testing.assert_series_equal(plain.quanti["a1"]["v.test"], scaled.quanti["a1"]["v.test"])


@given(st.sampled_from(["Specie", "species", "Species ", "Speceis"]))
def test_a_wrong_name_offers_the_nearest(name):
    with pytest.raises((KeyError, ValueError), match="Did you mean 'Species'"):
        fm.catdes(fm.load_dataset("iris"), name)


def test_a_level_of_equal_values_has_them_as_its_mean():
    table = pd.DataFrame({"g": list("aaabbbccc"), "x": [0.1] * 3 + [0] * 3 + [0.7, 0.9, 1.3]})
    res = fm.catdes(table, "g", 1)
    for level, mean in (("a", 0.1), ("b", 0)):
        assert res.quanti[level].loc["x", ["Mean in category", "sd in category"]].tolist() == [
            mean,
            0,
        ]


def test_a_level_named_na_is_not_a_gap():
    table = pd.DataFrame({"g": list("uuuuvvvv"), "zone": ["NA"] * 4 + ["EU"] * 3 + [None]})
    found = fm.catdes(table, "g", na_method="na.omit").category["u"]
    assert found["Global"].to_dict() == pytest.approx({"zone=NA": 400 / 7, "zone=EU": 300 / 7})


def test_empty_columns_are_passed_over():
    table = random_table(0, 30, 2, 2)
    more = table.assign(blank=np.nan, none=pd.Categorical([None] * 30))
    for na_method in ("NA", "na.omit"):
        assert_alike(fm.catdes(more, "f1", 1, na_method=na_method), fm.catdes(table, "f1", 1))


def test_numbered_levels_are_found_by_number_and_results_pickle():
    table = pd.DataFrame({"g": pd.Categorical([1, 1, 1, 2, 2, 2]), "x": [1, 2, 1, 8, 9, 9]})
    res = pickle.loads(pickle.dumps(fm.catdes(table, "g")))
    assert list(res.quanti) == ["1", "2"]
    assert res.quanti[2].equals(res.quanti["2"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(num_var="x1"), "is numeric. Describe it with condes"),
        (dict(proba=5), "proba must be between"),
        (dict(na_method="omit"), "Did you mean 'na.omit'"),
        (dict(row_w=[1, 2]), "row_w needs one weight"),
        (dict(donnee=pd.DataFrame({"f1": "u", "x": [1, 2]})), "has one level"),
        (dict(donnee=pd.DataFrame({"f1": ["u", "v"], "x": [1, np.inf]})), "'x' has an infinite"),
        (dict(donnee=pd.DataFrame({"f1": ["u", "v"], "x": [1, 1e200]})), "'x' is too large"),
        (
            dict(donnee=pd.DataFrame({"f1": range(3000), "id": range(3000)}, dtype="category")),
            "limit",
        ),
    ],
)
def test_bad_input_names_its_cause(options, message):
    with pytest.raises(ValueError, match=message):
        fm.catdes(**dict(donnee=random_table(0, 20, 2, 2), num_var="f1") | options)


def test_names_that_dots_would_confuse_keep_their_spaces():
    table = random_table(0, 30, 2, 1).set_axis(["a b", "a.b", "g"], axis=1)
    assert set(fm.catdes(table, "g", 1).quanti_var.index) == {"a b", "a.b"}
