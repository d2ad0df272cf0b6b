"""Numbers, matrices, data frames, vectors and factors print as they do in R."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyfactominer.r.live.session import printed, run
from pyfactominer.results.layout import (
    Table,
    format_number,
    format_numbers,
    format_vector,
    matrix_table,
    rounded,
)

many = settings(max_examples=60)
seeds = st.integers(0, 2**32 - 1)
widths = st.sampled_from([80, 80, 20, 47, 133])
names = st.text(
    "abcXYZ019 ._$<'\"\\éèßœ日本語한Ａ😀\u0301\u200b\t\n\x1b\x7f\x85\u2028", max_size=12
)
long_names = names | st.sampled_from(["n" * 90, "長" * 30, "NA"])


def numbers(rng, size):
    """Numbers of one of the kinds that choose between notations, with a few odd ones."""
    centre = rng.choice([0, 0, rng.integers(-8, 17), rng.integers(-295, 296), 99, -99])
    powers = centre + rng.integers(-1, 2, size) * rng.integers(0, 5)
    kept = rng.choice([0, 1, 3, 17])
    mantissas = np.round(rng.uniform(-10 * rng.integers(2), 10, size), kept)
    if rng.random() < 0.2:
        mantissas = 10 - rng.uniform(0, 10, size) * 10.0 ** -rng.integers(1, 9)
    odd = rng.choice([np.nan, np.inf, -np.inf, 0.0, -0.0], size)
    return np.where(rng.random(size) < 0.08, odd, mantissas * 10.0**powers)


def shown(code, width, **values):
    return printed(
        f"old <- options(width = {width}); tryCatch({code}, finally = options(old))", **values
    )


@pytest.mark.parametrize("digits", [1, 2, 3, 4, 7, 10, 15])
def test_numbers(digits):
    rng = np.random.default_rng(digits)
    vectors = {str(case): numbers(rng, rng.integers(1, 6)) for case in range(400)}
    expected = run("lapply(x, format, digits = digits)", x=vectors, digits=digits)
    for case, vector in vectors.items():
        assert format_numbers(vector, digits) == list(expected[case]), vector.tolist()


def test_single_numbers_and_nan():
    values = [*numbers(np.random.default_rng(0), 30), 1e5, 123456, 1e-4, 1e15, 5e-324, 1.79e308]
    assert " ".join(map(format_number, values)) == printed("cat(x)", x=values)
    assert format_numbers([np.nan, 1], missing="NaN") == list(run("format(c(NaN, 1))"))


@pytest.mark.parametrize("decimals", [0, 1, 2, 3, 4, 7, 12, 15, 20])
def test_rounding_is_exactly_rs(decimals):
    rng = np.random.default_rng(decimals)
    ties = (rng.integers(-(10**5), 10**5, 3000) * 10 + 5) / 10 ** (decimals + 1)
    sizes = rng.normal(size=3000) * 10.0 ** rng.integers(-22, 18, 3000)
    values = np.concatenate([ties, sizes, [np.nan, np.inf, 0, 1e300, -1e-300]])
    expected = run("round(x, decimals)", x=values, decimals=decimals)
    np.testing.assert_array_equal(rounded(values, decimals), expected)


@many
@given(
    st.lists(long_names, min_size=1, max_size=4), st.lists(long_names, min_size=1), seeds, widths
)
def test_matrix(rows, columns, seed, width):
    rng = np.random.default_rng(seed)
    values = np.column_stack([numbers(rng, len(rows)) for _ in columns])
    digits = int(rng.integers(1, 11))
    code = f"print(`dimnames<-`(x, list(rows, columns)), digits = {digits})"
    expected = shown(code, width, x=values, rows=rows, columns=columns)
    assert matrix_table(pd.DataFrame(values, rows, columns), digits).text(width) == expected


@pytest.mark.parametrize("length", range(68, 80))
def test_a_line_ends_where_rs_does(length):
    frame = pd.DataFrame({"a": [1.5], "b": [2.5]}, index=["r" * length])
    assert matrix_table(frame).text() == printed("print(as.matrix(x))", x=frame)
    assert matrix_table(frame).text() == printed("print(x)", x=frame)


@many
@given(st.lists(long_names, min_size=1), seeds, widths)
def test_named_vector(labels, seed, width):
    vector = pd.Series(numbers(np.random.default_rng(seed), len(labels)), labels)
    assert format_vector(vector, width=width) == shown("print(x)", width, x=vector)


@many
@given(st.integers(0, 120), seeds, widths)
def test_unnamed_vector(size, seed, width):
    vector = numbers(np.random.default_rng(seed), size)
    assert format_vector(vector, 4, width) == shown("print(x, digits = 4)", width, x=vector)


def test_integers_stay_whole():
    counts = pd.Series([100000, 2000000], ["a", "b"])
    assert format_vector(counts) == printed("print(c(a = 100000L, b = 2000000L))")


@many
@given(st.lists(names, min_size=3, max_size=3, unique=True), st.data(), seeds, widths)
def test_data_frame(rows, data, seed, width):
    words = data.draw(st.lists(long_names | st.none(), min_size=3, max_size=3))
    frame = pd.DataFrame(
        {"x": numbers(np.random.default_rng(seed), 3), "w": words, "f": pd.Categorical(words)}, rows
    )
    frame.columns = data.draw(st.lists(names.filter(bool), min_size=3, max_size=3))
    assert matrix_table(frame).text(width) == shown("print(x)", width, x=frame)


def test_booleans_and_integers():
    frame = pd.DataFrame({"l": [True, None], "int": [100000, None]}, ["a", "b"]).convert_dtypes()
    whole = "data.frame(l = c(TRUE, NA), int = c(100000L, NA), row.names = c('a', 'b'))"
    assert matrix_table(frame).text() == printed(f"print({whole})")


@pytest.mark.parametrize(("rows", "columns"), [(0, 2), (2, 0), (0, 0)])
def test_empty_matrix(rows, columns):
    frame = pd.DataFrame({"x": [1.0, 2], "yy": [3.0, 4]}, ["a", "bb"])
    expected = printed(f"print(as.matrix(x)[seq_len({rows}), seq_len({columns})])", x=frame)
    assert matrix_table(frame.iloc[:rows, :columns]).text() == expected


@many
@given(st.lists(st.lists(long_names, min_size=3, max_size=3), min_size=2), st.booleans(), widths)
def test_text_cells(columns, right, width):
    (_, *rows), *columns = columns
    table = Table(rows, [column[0] for column in columns], [c[1:] for c in columns], right)
    code = "print(matrix(x, 2, dimnames = list(rows, columns)), quote = FALSE, right = right)"
    cells = np.ravel(table.cells)
    assert table.text(width) == shown(
        code, width, x=cells, rows=rows, columns=table.columns, right=right
    )
