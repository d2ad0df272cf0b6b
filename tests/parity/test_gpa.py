"""`GPA` against live R, made to run all its sweeps.

R's signs come from its random starts, so each axis is turned to R's side first. R stops when its
loss stops falling. The loss is flat at the optimum, so any tolerance from 0 leaves its coordinates
about half their digits, more or less as rounding falls. A negative one is never met.
"""

import functools

import numpy as np
import pytest

from pyfactominer import GPA, load_dataset
from pyfactominer.r.checking.comparer import Comparer
from pyfactominer.r.live import session
from tests.methods.multi_tables import imbalance, panel, with_absences
from tests.parity.check import assert_same

TABLES = {
    "wine": lambda: (load_dataset("wine").iloc[:, 2:], [5, 3, 10, 9, 2]),
    "planes": lambda: (panel(0, [2, 2, 2, 2]), [2, 2, 2, 2]),
    "uneven": lambda: (panel(1, [4, 1, 3]), [4, 1, 3]),
    "two": lambda: (panel(2, [3, 3]), [3, 3]),
    "wide": lambda: (panel(3, [5, 4, 2], rows=4), [5, 4, 2]),
    "gaps": lambda: (with_absences(panel(4, [3, 3, 3, 3])), [3, 3, 3, 3]),
    "uneven gaps": lambda: (with_absences(panel(5, [3, 3, 3, 2])), [3, 3, 3, 2]),
    "collinear": lambda: (panel(6, [3, 2, 2]).eval("v3 = v1 + v2"), [3, 2, 2]),
}


def in_r(table, **options):
    session.run("set.seed(1); NULL")
    return session.to_python(session.call("GPA", table, graph=False, tolerance=-1, **options))


def facing(ours, theirs):
    products = (ours.consensus.to_numpy() * theirs["consensus"].to_numpy()).sum(axis=0)
    return ours.flip(*np.flatnonzero(products < 0) + 1)


@functools.cache
def both(name, scale):
    table, sizes = TABLES[name]()
    options = {"group": sizes, "scale": scale}
    if name == "wine":
        options["name_group"] = ["olf", "vis", "olfag", "gust", "ens"]
    theirs = in_r(table, **options)
    return facing(GPA(table, **options), theirs), theirs


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("name", TABLES)
def test_whole(name, scale):
    ours, theirs = both(name, scale)
    assert_same(ours, theirs)
    assert ours.keys() == list(theirs)
    assert ours.PANOVA.keys() == list(theirs["PANOVA"])
    left = theirs["PANOVA"]["config"].iloc[-1, 1]
    assert ours.PANOVA.config.iloc[-1, 1] == pytest.approx(left, rel=1e-10)


def test_r_stops_sooner_at_its_defaults():
    table, sizes = TABLES["wine"]()
    session.run("set.seed(1); NULL")
    theirs = session.to_python(session.call("GPA", table, group=sizes, graph=False))
    comparer = Comparer(tolerance=3e-5)
    assert not list(comparer.walk(facing(GPA(table, group=sizes), theirs), theirs))
    assert max(comparer.errors.values()) > 1e-6
    assert imbalance(GPA(table, group=sizes).Xfin) < 1e-11 < imbalance(theirs["Xfin"]) / 100


def test_a_row_with_some_gaps_is_absent():
    table = panel(0, [2, 2, 2])
    table.iloc[2, 0] = np.nan
    theirs = in_r(table, group=[2, 2, 2])
    with pytest.warns(UserWarning, match="some values only for 'o3'"):
        ours = facing(GPA(table, group=[2, 2, 2]), theirs)
    assert_same(ours, theirs)
