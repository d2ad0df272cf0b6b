import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer.r.live import session
from tests.parity.check import assert_same
from tests.samples import random_table

TABLES = {
    "decathlon": lambda: fm.load_dataset("decathlon").iloc[:, :10],
    "iris": lambda: fm.load_dataset("iris").iloc[:, :4],
    "wide": lambda: fm.load_dataset("wine").iloc[:, 2:],
    "two columns": lambda: random_table(1, 12, 2),
    "several blocks": lambda: random_table(2, 7000, 20),
    "large and wide": lambda: random_table(3, 30, 600),
}
METHODS = pytest.mark.parametrize("method", ["GCV", "Smooth"])


def assert_as_r(table, **options):
    ours, theirs = fm.estim_ncp(table, **options), session.call("estim_ncp", table, **options)
    assert_same(ours, theirs)
    np.testing.assert_allclose(ours.criterion, session.to_python(theirs)["criterion"], rtol=1e-8)


@METHODS
def test_printout(method):
    table = TABLES["decathlon"]()
    theirs = session.printed("estim_ncp(X, method = m)", X=table, m=method)
    assert str(fm.estim_ncp(table, method=method)) == theirs


@METHODS
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("name", TABLES)
def test_whole_result(name, scale, method):
    # Here the 19th axis leaves 7e-10 of a column. Smooth divides by that, which R finds as a
    # difference from 1, with six digits.
    most = 18 if (name, scale, method) == ("several blocks", False, "Smooth") else None
    assert_as_r(TABLES[name](), ncp_max=most, scale=scale, method=method)


@METHODS
@pytest.mark.parametrize(("least", "most"), [(2, 5), (1, 1), (0, 2), (0, 20), (5, 9)])
def test_range(least, most, method):
    assert_as_r(TABLES["decathlon"](), ncp_min=least, ncp_max=most, method=method)


def test_a_column_that_is_an_axis_is_not_left_out():
    table = {
        "a": [10.0] * 4 + [-10] * 4,
        "b": [1, 2, 4, -7] * 2,
        "c": [2, -1, 2, -3, 0, 1, 2, -3],
        "d": [3, 1, 0, 1, 1, 1, 2, 1],
    }
    assert_as_r(pd.DataFrame(table), scale=False, method="Smooth")


def test_r_counts_a_constant_column_as_a_dimension():
    table = TABLES["decathlon"]()
    padded = table.assign(year=2004.0)
    assert session.run("estim_ncp(X, scale = FALSE)$ncp", X=padded)[0] == 10
    with pytest.raises(session.RError):
        session.call("estim_ncp", padded)
    with pytest.warns(UserWarning, match="Constant over the active rows.*'year'"):
        ours = fm.estim_ncp(padded, scale=False)
    assert_same(ours, session.call("estim_ncp", table, scale=False))
