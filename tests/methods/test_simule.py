import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pyfactominer as fm

TABLE = fm.load_dataset("iris")[["Species", "Sepal.Length"]]


def test_the_means_vary_as_the_bootstrap_says():
    res, groups = fm.simule(TABLE, 4000), TABLE.groupby("Species", observed=True)["Sepal.Length"]
    spread = res.simul.groupby("Species", observed=True)["Sepal.Length"].std()
    assert_allclose(spread, groups.std(ddof=0) / np.sqrt(50), rtol=0.05)
    assert_allclose(res.mean["Sepal.Length"], groups.mean())
    assert_allclose(res.simul_mean["Sepal.Length"], groups.mean(), atol=0.006)


def test_the_draws_depend_on_the_seed_alone(monkeypatch):
    first = fm.simule(TABLE, 7, seed=3)
    monkeypatch.setattr("pyfactominer.methods.simule._BLOCK", 120)
    space = {"d": TABLE}
    exec(first.python_code(data="d"), space)
    pd.testing.assert_frame_equal(space["res"].simul, first.simul)
    assert not first.simul.equals(fm.simule(TABLE, 7).simul)


@pytest.mark.parametrize(
    ("table", "count", "message"),
    [
        (TABLE, 0, "nb_simul"),
        (TABLE, 10**9, "at most"),
        (TABLE[["Species"]], 2, "column of groups"),
        (TABLE.iloc[:, ::-1], 2, "Only the first"),
        (TABLE.assign(x=np.inf), 2, "infinite values in 'x'"),
        (TABLE.assign(x=np.nan), 2, "every row"),
    ],
)
def test_bad_arguments(table, count, message):
    with pytest.raises(ValueError, match=message):
        fm.simule(table, count)
