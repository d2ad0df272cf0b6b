"""`DMFA` against live R."""

import numpy as np
import pytest

from pyfactominer import DMFA, R, dimdesc, load_dataset
from pyfactominer.r.live import session
from tests.parity.check import assert_same, differences
from tests.samples import random_table

# With quali.sup, R names the factors after its own expressions, such as `don[, num.fact]`.
RENAMED = """
at <- seq_along(factors)
names(res$call$X)[at] <- names(res$call$quali.sup$quali.sup) <- factors
rownames(res$quali.sup$eta2) <- factors
res"""


def by_group(seed, factors=1):
    return random_table(seed, 45, 6, factors).sort_values("f1", kind="stable")


@pytest.mark.parametrize("scale_unit", [True, False])
@pytest.mark.parametrize("ncp", [2, 5])
def test_iris(scale_unit, ncp):
    iris, options = load_dataset("iris"), {"scale_unit": scale_unit, "ncp": ncp}
    ours, theirs = DMFA(iris, **options), session.call("DMFA", iris, graph=False, **options)
    assert_same(ours, theirs)
    assert ours.keys() == list(session.run("names(res)", res=theirs))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("scale_unit", [True, False])
@pytest.mark.parametrize(
    "roles", [{}, {"quanti_sup": R[2, 5]}, {"quali_sup": R[8]}, {"quali_sup": R[8:9], "ncp": 3}]
)
def test_random_tables(seed, scale_unit, roles):
    extra = len(roles["quali_sup"].numbers()) if "quali_sup" in roles else 0
    table, options = by_group(seed, 1 + extra), {"scale_unit": scale_unit, **roles}
    ours = DMFA(table, R[7], **options)
    theirs = session.call("DMFA", table, 7, graph=False, **options)
    if extra:
        theirs = session.evaluate(RENAMED, res=theirs, factors=list(ours.quali_sup.eta2.index))
    assert_same(ours, theirs)


def test_numeric_codes():
    table = by_group(0).assign(f1=lambda table: table.f1.cat.codes + 1)
    assert_same(DMFA(table), session.call("DMFA", table, graph=False))


def test_dimdesc():
    table = by_group(1)
    theirs = session.evaluate("dimdesc(DMFA(table, quanti.sup = 2, graph = FALSE))", table=table)
    assert_same(dimdesc(DMFA(table, quanti_sup=R[2])), theirs)


def test_groups_in_any_order_where_r_mislabels_the_rows():
    table = random_table(0, 45, 6, 1)
    ours, right = DMFA(table), session.call("DMFA", by_group(0), graph=False)
    right = session.to_python(right)
    assert_same(ours.ind.coord, right["ind"]["coord"].loc[table.index])
    assert_same(ours.var_partiel, right["var.partiel"])
    wrong = session.to_python(session.call("DMFA", table, graph=False))
    assert differences(ours.ind.coord, wrong["ind"]["coord"])
    assert np.abs(wrong["ind"]["coord"].groupby(table.f1, observed=True).mean()).max().max() > 0.1
