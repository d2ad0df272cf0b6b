"""Results that earlier releases pickled, under pandas 2.2 and numpy 2.0, open whole and still work.

Those pickles name each class by its module, and hold its private fields. If this fails, mend
`pyfactominer/old_pickles.py`. The files are never written again.
"""

import lzma
import pickle
import re

import numpy as np
import pytest

from tests.r.pickled import ESTIMATORS, OTHERS, fitted
from tests.r.results import MAKERS, D, made, quietly
from tests.r.test_kept_files import FOLDER, assert_close, script_of


@pytest.fixture(scope="module", params=["v1", "0.2.0"])
def kept(request):
    content = lzma.decompress((FOLDER / f"{request.param}.pickle.xz").read_bytes())
    return quietly(pickle.loads, content)  # scikit-learn warns of any other version of itself


def layout(printout):
    """A printout but for its digits, as 0.1875 rounds either way, and the R of R[2]."""
    return re.sub(r"\d", "0", str(printout).replace("=R[", "=["))


def test_each_kind_is_there(kept):
    assert {*MAKERS, *OTHERS, *ESTIMATORS} == set(kept)


@pytest.mark.parametrize("name", MAKERS)
def test_a_pickled_result_is_as_a_new_one(kept, name):
    old, new = kept[name], made(name)
    assert_close(old, new)
    if hasattr(new, "python_code"):
        assert script_of(old) == new.python_code()
    if hasattr(new, "flip"):
        assert_close(old.flip(1), new.flip(1))
    if hasattr(new, "summary"):
        assert layout(old.summary()) == layout(new.summary())
    if hasattr(new, "predict"):
        assert_close(old.predict(D), new.predict(D))


@pytest.mark.parametrize("name", OTHERS)
def test_other_pickled_values_are_as_new_ones(kept, name):
    old, new = kept[name], OTHERS[name]()
    if "prediction" in name:
        assert_close(old, new)
    else:
        assert str(old) == str(new)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_a_pickled_estimator_transforms(kept, name):
    table = ESTIMATORS[name][1]
    expected = fitted(name).transform(table)
    np.testing.assert_allclose(kept[name].transform(table), expected, atol=1e-9)
