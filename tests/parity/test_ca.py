import itertools

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import pyfactominer as fm
from pyfactominer import CA, R
from pyfactominer.r.live import session
from tests.methods.test_ca import counts_table, n_table
from tests.parity.check import assert_same, freedom_of
from tests.parity.test_summary import below_call, r_summary

REAL = {
    "children": dict(row_sup=R[15:18], col_sup=R[6:8]),
    "JO": dict(col_sup=["usa", "bar"], quanti_sup="ken"),
    "mortality": dict(col_sup=R[18:10], row_sup=R[7, 2:3]),
    "health": dict(col_sup=R[3], quali_sup=R[116:118]),
}
SUMMARIES = [
    {},
    dict(nbelements=1, ncp=1),
    dict(nbelements=2, nb_dec=5),
    dict(nbelements=np.inf, ncp=9, nb_dec=1, align_names=False),
]


def both(table, **options):
    return CA(table, **options), session.call("CA", table, **options, graph=False)


def freedom(theirs):
    return freedom_of(theirs, "res$call$marge.col")


def with_excluded_column_refined(theirs, table, options):
    """R finds an excluded column to 7 digits only, but its supplementary copy to all of them."""
    found = session.to_python(theirs)
    name = found["col"]["coord"].index[int(found["call"]["excl"][0]) - 1]
    active = found["call"]["X"].assign(copy=found["call"]["X"][name])
    options = {key: options.get(key) for key in ("ncp", "row_w", "excl")}
    copy = session.to_python(session.call("CA", active, col_sup="copy", **options, graph=False))
    for field in ("coord", "cos2"):
        exact = copy["col.sup"][field].iloc[0]
        np.testing.assert_allclose(found["col"][field].loc[name], exact, atol=1e-6)
        found["col"][field].loc[name] = exact
    return found


def assert_same_ca(table, **options):
    ours, theirs = both(table, **options)
    wanted = with_excluded_column_refined(theirs, table, options) if options.get("excl") else theirs
    assert_same(ours, wanted, freedom(theirs))
    return ours, theirs


def assert_same_summaries(ours, theirs):
    for options in SUMMARIES:
        assert below_call(fm.summary(ours, **options)) == r_summary(theirs, **options)


def varied(table, options, ncp, weighted, excl):
    options = options | dict(ncp=ncp, excl=excl)
    if weighted:
        count = len(CA(table, **options).row.coord)
        options["row_w"] = np.random.default_rng(1).uniform(0.5, 4, count)
    if weighted or excl:  # R misplaces the levels then: see test_ca_differences.py
        names = table.select_dtypes("category").columns
        table, options = table.drop(columns=names), options | dict(quali_sup=None)
    return table, options


GRID = pytest.mark.parametrize(
    ("ncp", "weighted", "excl"),
    [(2, False, None), *itertools.product([5], [False, True], [None, R[2]])],
)


@GRID
@pytest.mark.parametrize("name", REAL)
def test_real_tables(name, ncp, weighted, excl):
    table, options = varied(fm.load_dataset(name), REAL[name], ncp, weighted, excl)
    ours, theirs = assert_same_ca(table, **options)
    if not weighted and ncp == 5:
        assert_same_summaries(ours, theirs)
    if not excl:
        new = table.iloc[[4, 0, 1]][ours.col.coord.index]
        assert_same(ours.predict(new), session.call("predict", theirs, new))
    if not weighted and not excl:
        for kept in (None, 1, 2):
            assert_same(fm.reconst(ours, kept), session.call("FactoMineR::reconst", theirs, kept))


@GRID
@pytest.mark.parametrize("shape", [(12, 7), (6, 30), (9, 10), (900, 40), (30, 700)], ids=str)
def test_random_tables_of_every_shape(shape, ncp, weighted, excl):
    table, rng = counts_table(sum(shape), *shape), np.random.default_rng(0)
    table["q"] = rng.normal(size=len(table))
    for name, levels in (("g", ["u", "v"]), ("h", ["y", "n", "u"])):
        table[name] = pd.Categorical(rng.permutation(np.resize(levels, len(table))))
    options = dict(row_sup=R[3], col_sup=["c4", "c1"], quanti_sup="q", quali_sup=["h", "g"])
    table, options = varied(table, options, ncp, weighted, excl)
    assert_same_ca(table, **options)


@pytest.mark.parametrize("shape", [(2, 2), (2, 5), (3, 3), (3, 8)], ids=str)
def test_the_smallest_tables(shape):
    assert_same_ca(counts_table(1, *shape))


def test_a_crosstab_is_rs_table():
    tea = fm.load_dataset("tea")
    theirs = session.evaluate("CA(table(tea$SPC, tea$Tea), graph = FALSE)", tea=tea)
    ours = CA(pd.crosstab(tea["SPC"], tea["Tea"]))
    assert_same(ours, theirs)
    assert_same_summaries(ours, theirs)


def test_a_sparse_table():
    table = fm.load_dataset("health").iloc[:, :115]
    theirs = session.to_python(session.call("CA", table, row_sup=R[1:3], graph=False))
    ours = CA(table.astype(pd.SparseDtype(int, 0)), row_sup=R[1:3])
    assert scipy.sparse.issparse(ours.call.X)
    theirs["call"]["X"], cells = None, theirs["call"]["X"]
    np.testing.assert_array_equal(ours.call.X.toarray(), cells)
    assert_same({**ours, "call": {**ours.call, "X": None, "active.rows": None}}, theirs)


@pytest.mark.parametrize("long", ["work", "to_live", "university", "more_fifty", "q2", "g"])
def test_summary_with_a_long_name(long):
    table = fm.load_dataset("children")
    table = table.assign(q1=np.arange(18), q2=np.arange(18) % 4, g=list("uvw") * 6)
    names = {long: "a name that is longer than the rest"}
    table = table.rename(index=names, columns=names)
    options = REAL["children"] | dict(quanti_sup=R[9:10], quali_sup=R[11])
    assert_same_summaries(*assert_same_ca(table, **options))


def test_summary_of_single_supplementary_elements():
    table = counts_table(0, 6, 6).assign(g=list("uuuuuu"))
    options = dict(row_sup=R[1], col_sup=R[1], quanti_sup=R[2], quali_sup="g")
    ours, theirs = both(table, **options)
    lines, wanted = below_call(ours.summary()), r_summary(theirs)
    end = wanted.index("Supplementary categorical variable") + 1
    assert lines[:end] == wanted[:end]
    assert ours.quali_sup.v_test.isna().all(axis=None)  # at the centre, where R divides noise by 0


def test_empty_rows_and_columns_are_dropped_by_name():
    table = counts_table(2, 8, 6)
    table.loc[["r2", "r5"]], table["c3"] = 0, 0
    with pytest.warns(UserWarning, match="Left out") as caught:
        assert_same_summaries(*assert_same_ca(table))
    assert [str(each.message) for each in caught] == [
        "Left out the rows that sum to 0: 'r2', 'r5'.",
        "Left out the columns that sum to 0: 'c3'.",
    ]


def test_empty_supplementary_elements_have_no_position():
    table = counts_table(2, 8, 6)
    table.loc["r2"], table["c3"] = 0, 0
    with pytest.warns(UserWarning, match="No position for the .* that sum to 0: '(r2|c3)'"):
        assert_same_summaries(*assert_same_ca(table, row_sup=R[1:2], col_sup=R[3:4]))


def test_a_level_held_only_by_supplementary_rows_has_no_point():
    table = counts_table(3, 8, 4).assign(g=list("uvuvuvww"))
    ours, _ = assert_same_ca(table, row_sup=R[7:8], quali_sup="g")
    assert list(ours.quali_sup.coord.index) == ["g.u", "g.v"]


def test_equal_column_margins_leave_the_signs_open():
    table = n_table() / n_table().sum()
    ours, theirs = assert_same_ca(table)
    assert freedom(theirs).unsigned == (0, 1)
    np.testing.assert_allclose(CA(table.iloc[::-1]).col.coord, ours.col.coord)


@pytest.mark.parametrize("asked", [{}, dict(axes=[4, 1], proba=0.7), dict(axes=2, proba=1e-9)])
@pytest.mark.parametrize("name", ["children", "mortality"])
@pytest.mark.parametrize("variables", [False, True])
def test_dimdesc(name, asked, variables):
    table, options = fm.load_dataset(name).dropna(axis=1), {}
    if variables:
        first, steps = CA(table).row.coord["Dim 1"], np.arange(len(table))
        table = table.assign(q=steps, g=np.where(first > 0, "u", "v"), q2=first**3, h=steps % 3)
        table = table.astype({"h": "category"})
        options = dict(quanti_sup=["q", "q2"], quali_sup=["g", "h"])
    ours, theirs = both(table, **options)
    described = session.call("dimdesc", theirs, **asked)
    assert_same(fm.dimdesc(ours, **asked), described)
    assert str(fm.dimdesc(ours, **asked)) == session.printed("print(unclass(x))", x=described)


def test_dimdesc_keeps_equal_rows_in_table_order():
    table = fm.load_dataset("health").iloc[:, :115]
    ours, theirs = both(table)
    found = fm.dimdesc(ours, 1).Dim_1.row
    wanted = session.run("dimdesc(res, 1)[[1]]$row", res=theirs)
    np.testing.assert_allclose(found, wanted, atol=1e-10)
    assert_same(found.loc[wanted.index], wanted)
    copies = table.index[(table == table.loc["7"]).all(axis=1)]
    assert len(copies) > 1
    assert list(found.index[found.index.isin(copies)]) == list(copies)
