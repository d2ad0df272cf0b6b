"""HMFA equals R's, whole result, over its options."""

import numpy as np
import pytest

import pyfactominer as fm
from pyfactominer import HMFA
from pyfactominer.r.live import session
from tests.methods.mfa_tables import WINE, grouped
from tests.parity.check import assert_same


def r_list(items):
    return session.evaluate("unname(x)", x=dict(enumerate(items)))


def in_r(table, H, **options):
    if "name_group" in options:
        options["name_group"] = r_list(options["name_group"])
    return session.call("HMFA", table, r_list(H), **options, graph=False)


def assert_same_hmfa(table, H, **options):
    ours, theirs = HMFA(table, H, **options), in_r(table, H, **options)
    assert_same(ours, theirs)
    assert str(ours) == session.printed("print(res)", res=theirs)
    assert_same(fm.dimdesc(ours, axes=[1, 2]), session.call("dimdesc", theirs, axes=[1, 2]))


@pytest.mark.parametrize(
    "options", [{}, dict(ncp=2, name_group=[WINE["name_group"], ["before", "after"]])], ids=len
)
def test_wine(options):
    assert_same_hmfa(fm.load_dataset("wine"), [WINE["group"], [4, 2]], type=WINE["type"], **options)


@pytest.mark.parametrize(
    ("types", "upper", "rows", "width"),
    [
        ("snsnc", [[2, 1, 2], [2, 1]], 30, 3),
        ("nnn", [[1, 2]], 30, 2),
        ("sss", [[1, 2]], 9, 12),
        ("cnsc", [[2, 2]], 2000, 3),
    ],
)
def test_random_tables(types, upper, rows, width):
    table, groups = grouped(types, rows=rows, width=width)
    assert_same_hmfa(table, [groups["group"], *upper], type=groups["type"], ncp=4)


def test_gaps():
    table, groups = grouped("sns")
    table.iloc[2, 0] = table.iloc[4, 3] = np.nan
    with pytest.warns(UserWarning, match="Filled 1 missing value"):
        assert_same_hmfa(table, [groups["group"], [2, 1]], type=groups["type"])


def test_r_lists_the_categories_of_a_mixed_group_as_numbers():
    table, groups = grouped("snm")
    ours = HMFA(table, [groups["group"], [2, 1]], groups["type"])
    theirs = session.to_python(in_r(table, [groups["group"], [2, 1]], type=groups["type"]))
    for field in ("eig", "group", "ind", "partial"):
        assert_same(ours[field], theirs[field])
    mixed = ours.quali_var.contrib.loc["a7":]
    assert_same(mixed, theirs["quanti.var"]["contrib"].loc[mixed.index])


def test_r_stops_at_a_single_level_which_is_an_mfa():
    table, groups = grouped("sn")
    with pytest.raises(session.RError):
        in_r(table, [groups["group"]], type=groups["type"])
    coord = session.run("res$ind$coord", res=session.call("MFA", table, **groups, graph=False))
    assert_same(HMFA(table, [groups["group"]], groups["type"]).ind.coord, coord)


def test_the_r_script_repeats_groups_given_by_name():
    table, _ = grouped("sns")
    ours = HMFA(table, [{"a": ["x7", "x9"], "b": ["f4", "f5"], "c": ["x1"]}, [2, 1]], {"b": "n"})
    assert_same(ours, session.evaluate(ours.r_code()))
