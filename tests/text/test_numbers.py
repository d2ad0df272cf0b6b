import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyfactominer.results.layout import format_numbers, rounded

finite = st.floats(-1e300, 1e300, allow_subnormal=False)


@given(st.lists(finite, min_size=1), st.integers(1, 15))
def test_texts_have_one_width_and_keep_the_digits_asked_for(values, digits):
    texts = format_numbers(values, digits)
    assert len(set(map(len, texts))) == 1
    assert list(map(float, texts)) == pytest.approx(values, rel=0.6 * 10 ** (1 - digits), abs=0)


@given(st.lists(finite, min_size=1), st.integers(0, 10))
def test_rounding_is_symmetric_and_settles(values, decimals):
    once = rounded(values, decimals)
    np.testing.assert_array_equal(rounded(np.negative(values), decimals), -once)
    np.testing.assert_array_equal(rounded(once, decimals), once)


@pytest.mark.parametrize("dtype", [object, "float32", "Float64", "float64[pyarrow]"])
def test_every_kind_of_gap_is_missing(dtype):
    assert format_numbers(pd.Series([1.5, None], dtype=dtype)) == ["1.5", " NA"]
