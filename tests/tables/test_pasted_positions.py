"""A number pasted from R never selects the wrong thing."""

import re

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import R, iloc

DECATHLON, POISON, IRIS, TEA, WINE, CHILDREN, TEXTS = map(
    fm.load_dataset, ["decathlon", "poison", "iris", "tea", "wine", "children", "poison.text"]
)
EVENTS, HABITS, COUNTS = DECATHLON.iloc[:, :10], TEA.iloc[:, :18], CHILDREN.iloc[:14, :5]
GROUPS = (POISON, [2, 2, 5, 6], list("snnn"))
PAIR = [2, 3]
CALLS = {
    "MCA quali_sup": (PAIR, lambda at: fm.MCA(POISON.iloc[:, 2:], quali_sup=at).eig),
    "MCA excl": ([1, 3], lambda at: fm.MCA(HABITS, excl=at).eig),
    "MFA num_group_sup": ([1, 2], lambda at: fm.MFA(*GROUPS, num_group_sup=at).eig),
    "MFA excl": (2, lambda at: fm.MFA(*GROUPS, excl=[None, None, at, None]).eig),
    "PCA ind_sup": (PAIR, lambda at: fm.PCA(IRIS.iloc[:, :4], ind_sup=at).eig),
    "PCA quanti_sup": (PAIR, lambda at: fm.PCA(EVENTS, quanti_sup=at).eig),
    "CA row_sup": (PAIR, lambda at: fm.CA(COUNTS, row_sup=at).eig),
    "CA col_sup": (2, lambda at: fm.CA(COUNTS, col_sup=at).eig),
    "CA excl": (2, lambda at: fm.CA(COUNTS, excl=at).eig),
    "FAMD sup_var": ([1, 2], lambda at: fm.FAMD(WINE, sup_var=at).eig),
    "imputePCA": (PAIR, lambda at: fm.imputePCA(EVENTS, ind_sup=at).fittedX),
    "catdes": (2, lambda at: fm.catdes(HABITS, at).test_chi2),
    "condes": (2, lambda at: fm.condes(EVENTS, at).quanti),
    "textual": (1, lambda at: fm.textual(TEXTS, R[3], at).cont_table),
    "lda subset": (
        list(range(20, 45)) + list(range(60, 65)) + list(range(110, 115)),
        lambda at: fm.lda("Species ~ .", IRIS, subset=at).means,
    ),
    "habillage": (
        1,
        lambda at: pd.Series(
            fm.PCA(EVENTS).plot(habillage=at).collections[0].get_facecolors().ravel()
        ),
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_bare_numbers_are_refused_with_both_readings(name):
    numbers, call = CALLS[name]
    with pytest.raises(ValueError, match=r"From 1, as in R.*From 0, as in Python") as raised:
        call(numbers)
    assert re.search(r"write R\[.*\]\. .* write iloc\[.*\]\.", str(raised.value))
    shifted = np.array(numbers) - 1
    assert call(R[numbers]).equals(call(iloc[np.atleast_1d(shifted)]))
    assert call(iloc[numbers]).equals(call(np.atleast_1d(numbers)))
    assert not call(R[numbers]).equals(call(iloc[numbers]))


def test_the_error_names_what_each_reading_chooses():
    readings = r"'Sick', 'Sex': write R\[1:2\].*'Sex', 'Nausea': write iloc\[1, 2\]"
    with pytest.raises(ValueError, match=readings):
        fm.MCA(POISON.iloc[:, 2:], quali_sup=[1, 2])
    assert fm.MCA(POISON.iloc[:, 2:], quali_sup=R[1, 2]).eig.iloc[0, 0] == pytest.approx(
        0.335, 1e-3
    )
    assert fm.MFA(*GROUPS, num_group_sup=R[1, 2]).eig.iloc[0, 0] == pytest.approx(1.455, 1e-3)


def test_one_error_covers_every_pasted_argument():
    with pytest.raises(ValueError, match=r"quanti_sup: .*R\[11:12\].*\nquali_sup: .*R\[13\]"):
        fm.PCA(DECATHLON, quanti_sup=[11, 12], quali_sup=13)


@pytest.mark.parametrize(
    "roles",
    [
        dict(quanti_sup=[10, 11], quali_sup=12),
        dict(quanti_sup=R[11:12], quali_sup=12),
        dict(quanti_sup=[10, 11], quali_sup=-1),
        dict(quanti_sup=range(10, 12), quali_sup=np.int64(12)),
        dict(quanti_sup=iloc[10:12], quali_sup=iloc[-1]),
    ],
    ids=str,
)
def test_a_call_that_r_cannot_run_is_pythons(roles):
    assert fm.PCA(DECATHLON, **roles).quanti_sup.coord.index.tolist() == ["Rank", "Points"]


def test_other_calls_that_r_cannot_run():
    res = fm.MCA(POISON, quanti_sup=[0, 1], quali_sup=[2, 3])
    assert res.quali_sup.eta2.index.tolist() == ["Sick", "Sex"]
    assert fm.MCA(TEA.iloc[:, :19], quanti_sup=18).quanti_sup.coord.index.tolist() == ["age"]
    assert fm.condes(WINE, 2).call.num_var == 3
    assert fm.lda(IRIS, 4).means.shape == (3, 4)
    assert fm.MFA(EVENTS, {"a": [1, 2], "b": [3, 4]}).call.X.columns[0] == "Long.jump"


def test_rows_are_judged_apart_from_columns():
    with pytest.raises(ValueError, match=r"ind_sup: .*R\[1:2\]"):
        fm.PCA(DECATHLON, ind_sup=[1, 2], quanti_sup=[10, 11], quali_sup=12)


def test_rs_negative_positions_are_not_taken_for_pythons():
    with pytest.raises(ValueError, match=r"R\[-1\].*iloc\[-1\]"):
        fm.lda("Species ~ .", IRIS, subset=-1)
    with pytest.raises(ValueError, match=r"R\[-1, -2\]"):
        fm.PCA(EVENTS, ind_sup=[-1, -2])


def test_a_number_that_is_missing_from_numbered_rows():
    table = EVENTS.reset_index(drop=True).drop([3, 30])
    for numbers in ([10, 20, 30], [0, 10, 30]):
        with pytest.raises(ValueError, match="there is no row 30"):
            fm.PCA(table, ind_sup=numbers)


def test_r_indexes_a_table():
    assert IRIS.iloc[:, R[1:4]].equals(IRIS.iloc[:, :4])
    assert IRIS.iloc[R[1, 3], R[5:4]].equals(IRIS.iloc[[0, 2], [4, 3]])
    assert IRIS.drop(columns=IRIS.columns[R[5]]).equals(IRIS.iloc[:, :4])
    assert np.arange(9)[R[2:3]].tolist() == [1, 2]
    with pytest.raises(IndexError, match=r"X\.drop"):
        IRIS.iloc[:, R[-5]]


def test_positions_are_not_taken_for_values():
    with pytest.raises(TypeError, match="weights themselves"):
        fm.PCA(IRIS.iloc[:, :4], col_w=R[1:4])
