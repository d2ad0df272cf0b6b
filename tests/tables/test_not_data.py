"""Totals and blank rows are supplementary."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import R
from tests.laws.harness import assert_equal

TEA = fm.load_dataset("tea")
HABITS, CROSSED = TEA.iloc[:, :18], pd.crosstab(TEA["SPC"], TEA["Tea"])
MARGINS = pd.crosstab(TEA["SPC"], TEA["Tea"], margins=True)
EVENTS = fm.load_dataset("decathlon").iloc[:, :10]


def with_total(table, label="Total"):
    return pd.concat([table, table.sum().to_frame(label).T])


def warned(function, *arguments, **options):
    with pytest.warns(UserWarning) as caught:
        return function(*arguments, **options), [str(each.message) for each in caught]


@pytest.mark.parametrize("form", [pd.DataFrame, lambda table: table.astype("Sparse[int]")])
def test_the_margins_of_a_cross_table(form):
    res, said = warned(fm.CA, form(MARGINS))
    assert res.eig.iloc[0, 0] == pytest.approx(0.06138, abs=5e-6)
    assert_equal(res, fm.CA(MARGINS, row_sup="All", col_sup="All"))
    assert [text[:18] for text in said] == ["The row 'All' adds", "The column 'All' a"]
    assert "row.sup = 8, col.sup = 4" in res.r_code("X")


def test_weights_and_excl_count_a_total_or_not():
    table = CROSSED.assign(more=range(1, 8))
    whole = with_total(table.assign(Total=table.sum(axis=1)).iloc[:, [4, 0, 1, 2, 3]])
    wanted = fm.CA(table, row_w=range(1, 8), excl="more").eig
    for weights in (range(1, 8), [*range(1, 8), np.nan]):
        pd.testing.assert_frame_equal(warned(fm.CA, whole, row_w=weights, excl=R[5])[0].eig, wanted)


@pytest.mark.parametrize("label", ["Total", "TOTAL ", "Grand total", "Total général", "Ensemble"])
@pytest.mark.parametrize("method", [fm.PCA, fm.FAMD, lambda X, **o: fm.MFA(X, [4, 6], **o)])
def test_a_row_of_totals(method, label):
    table = with_total(EVENTS, label)
    assert_equal(warned(method, table)[0], method(table, ind_sup=[label]))


def test_a_column_of_totals():
    table = EVENTS.assign(Sum=EVENTS.sum(axis=1))
    res, _ = warned(fm.PCA, table, col_w=range(1, 12))
    assert_equal(res, fm.PCA(table, quanti_sup="Sum", col_w=range(1, 11)))
    assert_equal(warned(fm.FAMD, table)[0], fm.FAMD(table, sup_var="Sum"))


def test_totals_as_people_write_them():
    rounded = with_total(EVENTS / 7).round(1)
    one_mean = with_total(EVENTS).assign(**{"100m": [*EVENTS["100m"], EVENTS["100m"].mean()]})
    subtotals = pd.concat([with_total(EVENTS[:13], "Total A"), with_total(EVENTS[13:], "Total B")])
    for table in (rounded, one_mean, subtotals, with_total(EVENTS).iloc[::-1]):
        assert len(warned(fm.PCA, table)[0].ind.coord) == 41
    assert len(warned(fm.PCA, with_total(EVENTS), ind_sup=R[1:3])[0].ind.coord) == 38
    named = with_total(EVENTS).reset_index()
    assert warned(fm.PCA, named, quali_sup="index")[0].ind_sup.coord.index.tolist() == [41]


def test_a_total_at_the_end_of_a_long_table():
    table = pd.DataFrame(np.random.default_rng(0).random((3000, 3))).rename(index=str)
    assert len(warned(fm.PCA, with_total(table))[0].ind.coord) == 3000


def test_a_name_or_a_sum_alone_makes_no_total():
    firms = EVENTS.rename(index={"CLAY": "Total"}, columns={"1500m": "total time"})
    assert_equal(fm.PCA(firms).svd.vs, fm.PCA(EVENTS).svd.vs)
    assert len(fm.PCA(with_total(EVENTS, "Both")).ind.coord) == 42


def blanked(table):
    return table.mask(np.broadcast_to(np.arange(len(table))[:, None] == 0, table.shape))


@pytest.mark.parametrize(
    ("method", "table"),
    [
        (fm.MCA, HABITS),
        (fm.FAMD, HABITS),
        (lambda X: fm.MFA(X, [6, 12], "n"), HABITS),
        (fm.PCA, EVENTS),
    ],
)
def test_a_blank_row(method, table):
    res, said = warned(method, blanked(table))
    pd.testing.assert_frame_equal(res.eig, method(table.iloc[1:]).eig)
    assert np.abs(res.ind_sup.coord).max(axis=None) < 1e-9
    assert said[0].startswith("Rows with no value in any active column are supplementary: ")


def test_a_row_that_answers_only_supplementary_questions_is_blank():
    table = blanked(HABITS).assign(age=TEA["age"])
    res, said = warned(fm.MCA, table, quanti_sup="age")
    assert res.eig.iloc[0, 0] == pytest.approx(0.148, abs=5e-4)
    assert len(said) == 1


def test_a_blank_row_that_was_estimated_stays():
    table = blanked(HABITS)
    assert len(fm.MCA(table, tab_disj=fm.imputeMCA(table).tab_disj).ind.coord) == 300


@pytest.mark.parametrize(
    ("method", "table"),
    [
        (fm.MCA, blanked(HABITS)),
        (fm.PCA, with_total(EVENTS)),
        (fm.PCA, with_total(EVENTS.assign(Total=EVENTS.sum(axis=1)))),
    ],
)
def test_dask_does_the_same(method, table):
    res, said = warned(method, dd.from_pandas(table, 3, sort=False))
    wanted, heard = warned(method, table)
    assert_equal(res.compute(), wanted)
    assert said == heard
    assert res.compute().r_code("X") == wanted.r_code("X")
