"""The seven laws that every method obeys.

1. A supplementary row or column never moves the active results.
2. Counts give what repeated rows give, and the unit of survey weights changes nothing. A row of
   weight 0 is placed as a supplementary one.
3. `predict` gives a training row its fitted position, matching columns and levels by name.
4. A scaled method ignores a column's unit and offset.
5. An axis doesn't depend on `ncp`, row order, dtypes, the number of chunks or unused levels, but
   for the sign of a lone axis, which R takes from the first row.
6. One row or one axis stays a table, and the same call gives the same result.
7. A name that matches nothing is an error that offers the nearest.
"""

import functools
import pickle
from unittest import mock

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyfactominer as fm
from pyfactominer.core import rows, spectrum
from pyfactominer.methods.engine.factorial import Factorial
from tests.laws.harness import (
    ROWS,
    arrays,
    assert_close,
    assert_contains,
    assert_equal,
    positions,
    without,
)
from tests.laws.methods import METHODS
from tests.samples import random_table

seeds = st.integers(0, 2**32 - 1)


def law(*options, where=lambda method: True, **strategies):
    """Run a test on seeded tables, for every method that has these options."""
    methods = [m for m in METHODS if all(map(m.spelling, options)) and where(m)]

    def decorate(test):
        test = settings(max_examples=8)(given(seed=seeds, **strategies)(test))
        return pytest.mark.parametrize("method", methods, ids=str)(test)

    return decorate


@functools.cache
def predicts(method):
    return hasattr(method.example(), "predict")


def with_a_gap(method, table):
    if not (method.counts or method.grouped or "gaps" in method.exempt):
        table.iloc[3, 0] = np.nan
    return table


@law("sup_rows")
def test_1_supplementary_rows_move_nothing(method, seed):
    table = with_a_gap(method, method.table(seed))
    extra = method.table(seed + 1).iloc[:3].set_axis(["s1", "s2", "s3"])
    numeric = extra.select_dtypes("number").columns
    extra[numeric] = extra[numeric] * 900
    larger = pd.concat([extra.iloc[:2], table, extra.iloc[2:]])
    found = method.fit(larger, sup_rows=list(extra.index))
    assert_contains(arrays(found), arrays(method.fit(table)))


@law("sup_numbers", "sup_factors")
def test_1_supplementary_columns_move_nothing(method, seed):
    table = with_a_gap(method, method.table(seed))
    extra = random_table(seed + 1, ROWS, 1, 1).set_axis(["number", "factor"], axis=1)
    extra["factor"] = extra["factor"].cat.rename_categories(["u", "v", "w"])
    extra.iloc[5, 0] = extra.iloc[6, 1] = np.nan
    found = method.fit(extra.join(table), sup_numbers=["number"], sup_factors=["factor"])
    assert_contains(arrays(found), arrays(method.fit(table)))


def weighted_case(method, seed):
    """A table, with supplementary columns if the method takes them, and the options for it."""
    table = with_a_gap(method, method.table(seed))
    if not method.spelling("sup_factors"):
        return table, {}
    extra = random_table(seed + 1, ROWS, 1, 1).set_axis(["number", "factor"], axis=1)
    return table.join(extra), dict(sup_numbers=["number"], sup_factors=["factor"])


def not_by_row(result, table):
    """The figures that don't have a line for each row, with those of the description."""
    found = arrays(result)
    if isinstance(result, Factorial):
        found |= arrays(fm.dimdesc(result, axes=[1, 2], proba=1), "dimdesc")
    labels = set(table.index)  # a row's partial points read r1.Gr1
    return {
        path: part
        for path, part in found.items()
        if labels.isdisjoint(row.partition(".")[0] for row in part.rows)
    }


@law("weights", said=st.booleans())
def test_2_counts_are_repeated_rows(method, seed, said):
    table, options = weighted_case(method, seed)
    weights = np.random.default_rng(seed).integers(1, 4, ROWS) + 10 * said
    weighted = method.fit(table, weights=fm.count_weights(weights) if said else weights, **options)
    repeated = table.loc[table.index.repeat(weights)]
    repeated = method.fit(repeated, **options)
    assert_close(positions(repeated).groupby(level=0).first(), positions(weighted))
    found, wanted = not_by_row(repeated, table), not_by_row(weighted, table)
    assert_contains(found, wanted)
    for path in (path for path in wanted if "p.value" in wanted[path].columns):
        pair = (each[path].cells(wanted[path].rows, ["p.value"]) for each in (found, wanted))
        np.testing.assert_allclose(*pair, rtol=1e-7)


@law("weights", unit=st.sampled_from([1e-9, 1 / 7, 1, 1e9]))
def test_2_survey_weights_count_the_rows_whatever_their_unit(method, seed, unit):
    table, options = weighted_case(method, seed)
    weights = np.random.default_rng(seed).integers(1000, 9000, ROWS) * unit
    found = method.fit(
        table, weights=weights if unit < 1 else fm.survey_weights(weights), **options
    )
    wanted = method.fit(table, weights=fm.count_weights(weights / weights.mean()), **options)
    assert_equal(found, wanted)
    assert_contains(not_by_row(found, table), not_by_row(wanted, table))


@law("weights", where=predicts, weight=st.sampled_from([1, 300.5]))
def test_2_a_row_of_weight_zero_is_placed_as_a_supplementary_row(method, seed, weight):
    table, options = weighted_case(method, seed)
    found = method.fit(table, weights=[0] + [weight] * (ROWS - 1), **options)
    others = method.fit(table.iloc[1:], **options)
    assert_contains(arrays(found), arrays(others))
    assert_close(positions(found), positions(others.predict(table.iloc[:1])))


@law(where=predicts, row=st.integers(0, ROWS - 1))
def test_3_predict_gives_a_training_row_its_fitted_position(method, seed, row):
    table = method.table(seed)
    result = method.fit(table)
    assert_close(positions(result), positions(fm.predict(result, table)))
    alone = table.iloc[[row], ::-1]
    alone = alone.astype(dict.fromkeys(alone.select_dtypes("category"), object))
    predicted = positions(result.predict(alone))
    assert list(predicted.index) == list(alone.index)
    assert_close(positions(result), predicted)
    if method.factors:
        with pytest.raises(ValueError, match=r"(?s)(?=.*f1)(?=.*unheard of)"):
            result.predict(alone.assign(f1="unheard of"))


@law(where=lambda method: method.scaled, power=st.integers(-18, 18), offset=st.floats(-1e6, 1e6))
def test_4_units_and_offsets_change_nothing(method, seed, power, offset):
    table = method.table(seed)
    moved = table.assign(x1=(table["x1"] + offset) * 10.0**power, x2=table["x2"] / 10.0**power)
    found, wanted = method.fit(moved), method.fit(table)
    assert_close(positions(found), positions(wanted))
    if isinstance(wanted, Factorial):
        assert_close(found.eig, wanted.eig)


@law("ncp")
def test_5_an_axis_does_not_depend_on_ncp(method, seed):
    table = method.table(seed)
    found = arrays(method.fit(table, ncp=30))
    for ncp in (1, 2):
        assert_contains(found, without(arrays(method.fit(table, ncp=ncp)), method.by_ncp))


@law()
def test_5_row_order_changes_nothing(method, seed):
    table = with_a_gap(method, method.table(seed))
    shuffled = table.sample(frac=1, random_state=seed)
    assert_equal(method.fit(shuffled), method.fit(table), but=method.by_order)


TYPES = [
    (object, object),
    ("Float64", "string"),
    (pd.ArrowDtype(pa.float64()), pd.ArrowDtype(pa.string())),
]


@law(types=st.sampled_from(TYPES))
def test_5_dtypes_change_nothing(method, seed, types):
    table = with_a_gap(method, method.table(seed))
    kinds = {name: types[table[name].dtype == "category"] for name in table}
    assert_equal(method.fit(table.astype(object).astype(kinds)), method.fit(table))


@law(size=st.integers(1, ROWS))
def test_5_the_number_of_chunks_changes_nothing(method, seed, size):
    table = with_a_gap(method, method.table(seed))
    wanted = method.fit(table)
    chunks = dict(_FEWEST_BLOCK_ROWS=size, _BLOCK_CELLS=0, _MOST_BLOCK_CELLS=0)
    with mock.patch.multiple(rows, **chunks), mock.patch.object(spectrum, "_SMALL_CELLS", 0):
        assert_equal(method.fit(table), wanted)


@law(where=lambda method: method.factors or method.spelling("sup_factors"))
def test_5_unused_levels_change_nothing(method, seed):
    table, options = weighted_case(method, seed)
    padded = table.copy()
    for name in table.select_dtypes("category").columns.difference(["group"]):
        padded[name] = table[name].cat.set_categories(["unused", *table[name].cat.categories])
    assert_equal(method.fit(padded, **options), method.fit(table, **options))


@law("ncp", "sup_rows")
def test_6_one_row_or_one_axis_stays_a_table(method, seed):
    result = method.fit(method.table(seed), ncp=1, sup_rows=["r1"])
    block = result[method.spelling("sup_rows")]
    for table in (block.coord, block.cos2):
        assert isinstance(table, pd.DataFrame)
        assert table.shape == (1, 1)
    assert positions(result).shape == (ROWS - 1, 1)


@law()
def test_6_the_same_call_gives_the_same_result_which_nothing_changes(method, seed):
    table = method.table(seed)
    before = table.copy()
    result = method.fit(table)
    pd.testing.assert_frame_equal(table, before)
    table.iloc[:20, 0] = table.iloc[-1, 0]
    edited = positions(result)
    edited.iloc[0, 0], edited["added"] = 1e9, 0
    again = method.fit(before)
    wanted = arrays(again)
    for found in (result, pickle.loads(pickle.dumps(result))):
        parts = arrays(found)
        assert parts.keys() == wanted.keys()
        for path, part in parts.items():
            assert (part.rows, part.columns) == (wanted[path].rows, wanted[path].columns), path
            assert np.array_equal(part.values, wanted[path].values, equal_nan=True), path
        pd.testing.assert_frame_equal(positions(found), positions(again), check_exact=True)


@law()
def test_7_a_name_that_matches_nothing_offers_the_nearest(method, seed):
    table = method.table(seed).rename(index={"r7": "Sebrle"})
    table = table.rename(columns={table.columns[0]: "Points"})
    result = method.fit(table)
    field = max(result.keys(), key=len)
    with pytest.raises(KeyError, match=f"Did you mean '{field}'"):
        result[field + "s"]
    if hasattr(result, "predict"):
        with pytest.raises(ValueError, match="Did you mean 'points'"):
            result.predict(table.rename(columns={"Points": "points"}))
    for option, typed in [
        ("sup_rows", "SEBRLE"),
        ("sup_numbers", "Pionts"),
        ("sup_factors", "pts"),
    ]:
        if method.spelling(option):
            with pytest.raises(ValueError, match=r"Did you mean '(Sebrle|Points)'"):
                method.fit(table, **{option: [typed]})
