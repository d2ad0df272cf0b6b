import pickle
import subprocess
import sys
from dataclasses import FrozenInstanceError

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx

import pyfactominer as fm
from pyfactominer import PCA, R
from tests.laws.harness import assert_equal
from tests.samples import random_table, x_table, x_with_g


@pytest.fixture(scope="module")
def res():
    return PCA(fm.load_dataset("decathlon"), quanti_sup=R[11:12], quali_sup=R[13])


def test_the_figures_of_the_course(res):
    assert res.eig.iloc[:3, 0].tolist() == approx([3.271906, 1.737131, 1.404917], abs=5e-7)
    assert res.ind.coord.loc["SEBRLE"].iloc[:2].tolist() == approx([0.792, 0.772], abs=5e-4)


def test_fields_go_by_both_names(res):
    pd.testing.assert_frame_equal(res["quali.sup"]["v.test"], res.quali_sup.v_test)
    assert res.keys() == ["eig", "var", "ind", "svd", "quanti.sup", "quali.sup", "call"]
    assert res.ind_sup is None
    assert res["ind.sup"] is None
    with pytest.raises(FrozenInstanceError):
        res.eig = None


def test_repr_is_short_and_names_the_elements(res):
    assert len(repr(res).splitlines()) < 10
    for name in ("SEBRLE", "100m", "Points", "Competition", "32.72%"):
        assert name in repr(res)
    assert "<b>x" not in PCA(x_table().rename(columns={"a": "<b>x"}))._repr_html_()


def test_flip_reaches_predictions_and_descriptions(res):
    flipped, table = res.flip(2), res.call.X
    signs = [1, -1, 1, 1, 1]
    pd.testing.assert_frame_equal(flipped.predict(table).coord, res.predict(table).coord * signs)
    pd.testing.assert_frame_equal(flipped.reconst(), res.reconst())
    ours, before = (fm.dimdesc(each).Dim_2.quanti["correlation"] for each in (flipped, res))
    pd.testing.assert_series_equal(ours, -before[::-1])
    assert_equal(flipped.flip(2), res)
    assert_equal(res.flip(1, 3), res.flip([1, 3]))
    with pytest.raises(ValueError, match="numbered from 1"):
        res.flip(0)


def test_reconst_from_no_axis_to_all():
    res = PCA(x_table(), col_w=[1, 2, 3])
    pd.testing.assert_frame_equal(res.reconst(), x_table())
    assert res.reconst(0).iloc[3].tolist() == approx(x_table().mean().tolist())
    with pytest.raises(ValueError, match="no axis 4"):
        res.reconst(4)


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas, dict])
def test_other_kinds_of_table(convert):
    table = x_with_g().reset_index(drop=True)
    assert_equal(PCA(convert(table), quali_sup="g"), PCA(table, quali_sup="g"))


@pytest.mark.parametrize("rows", [6, 6000])
@pytest.mark.parametrize("dtype", [float, np.float32, np.int16])
def test_arrays_are_named_as_in_r_and_are_not_kept(rows, dtype):
    array = (random_table(0, rows, 4) * 10).round().to_numpy().astype(dtype)
    wanted = PCA(pd.DataFrame(array.astype(float), columns=["V1", "V2", "V3", "V4"]))
    found = PCA(array)
    array[:] = 0
    assert_equal(found, wanted)
    assert found.call.X.to_numpy().any()


def test_one_new_row_in_any_form():
    res, row = PCA(x_with_g(), quali_sup="g"), x_with_g().iloc[2]
    for form in (row, row.to_dict(), [3, 4, 4], np.array([[3.0, 4, 4]])):
        assert res.predict(form).coord.iloc[0].tolist() == approx(res.ind.coord.iloc[2].tolist())
    with pytest.raises(ValueError, match="2 unnamed columns"):
        res.predict([1, 2])


def test_an_array_of_new_rows_has_the_active_columns_or_all_of_them():
    array = random_table(0, 9, 4).to_numpy()
    res = PCA(array, quanti_sup=R[2])
    for form in (array, array[:, [0, 2, 3]]):
        pd.testing.assert_frame_equal(res.predict(form).coord, res.ind.coord)
    with pytest.raises(ValueError, match="8 unnamed columns"):
        res.predict(np.hstack([array, array]))


def test_weights_in_a_series_are_matched_by_label():
    weights = pd.Series([1, 2, 3, 4, 5, 6], x_table().index)
    wanted = PCA(x_table(), row_w=[2, 3, 4, 5, 6], ind_sup="1")
    for form in (weights[::-1], weights.iloc[:0:-1], weights.to_numpy(), weights.to_dict()):
        assert_equal(PCA(x_table(), row_w=form, ind_sup="1"), wanted)
    with pytest.raises(ValueError, match=r"no active column 'B'\. Did you mean 'b'"):
        PCA(x_table(), col_w={"a": 1, "B": 2, "c": 3})


def test_a_large_offset_costs_no_precision():
    table = (random_table(1, 20_000, 4) * 1024).round() / 1024
    assert PCA(table + 2.0**30).eig.to_numpy() == approx(PCA(table).eig.to_numpy(), rel=1e-11)


def test_equal_eigenvalues_get_axes_that_row_order_does_not_move():
    design = pd.DataFrame([[i >> j & 1 for j in range(4)] for i in range(16)]).add_prefix("x")
    assert_equal(PCA(design.sample(frac=1, random_state=0), ncp=2), PCA(design, ncp=2))


def test_graph_draws_both_maps():
    import matplotlib.pyplot as plt

    PCA(x_table())
    assert not plt.get_fignums()
    PCA(x_table(), graph=True, axes=(1, 3))
    labels = [plt.figure(number).axes[0].get_ylabel()[:5] for number in plt.get_fignums()]
    assert labels == ["Dim 3", "Dim 3"]


def test_descriptions_pickle(res):
    described = fm.dimdesc(res)
    assert str(pickle.loads(pickle.dumps(described))) == str(described)


def cell(value):
    table = x_table().astype({"b": object})
    table.loc["4", "b"] = value
    return table


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (pd.DataFrame(), {}, "X is empty"),
        (x_table().iloc[:0], {}, "no rows"),
        (x_table().iloc[:1], {}, "only one active row"),
        (x_with_g(), {}, "column 'g' holds text, such as 'u' in row '1'.*quali_sup"),
        (cell("1O"), {}, "column 'b' is numeric but for '1O' in row '4'"),
        (cell(np.inf), {}, "Column 'b' has an infinite value in row '4'"),
        (cell(-np.inf), dict(ind_sup="4"), "Column 'b' has an infinite value in row '4'"),
        (cell(np.inf), dict(quanti_sup="b"), "Column 'b' has an infinite value in row '4'"),
        (x_table().assign(b=np.nan), {}, "Column 'b' has only missing values"),
        (x_table().assign(b=lambda x: x.b * 1e200), {}, "Column 'b' is too large"),
        (x_table() * 0 + 1, {}, "Every active column is constant"),
        (x_table().set_axis(list("aab"), axis=1), {}, "duplicate column names: 'a'"),
        (x_with_g(), dict(quanti_sup="g", quali_sup=R[4]), "'g' has two roles"),
        (x_with_g(), dict(quanti_sup=R[4]), r"quanti_sup: column 'g' holds text"),
        (x_with_g(), dict(quali_sup=4), r"write R\[4\].*out of range"),
        (x_table(), dict(quanti_sup=R[1:3]), "No active column is left"),
        (x_table(), dict(row_w=[1, 1, -1, 1, 1, 1]), "the weight of row '3' is -1"),
        (x_table(), dict(row_w=[1, 1]), "one weight for each of the 6 active rows"),
        (x_table(), dict(row_w=[0] * 6), "every weight is 0"),
        (x_table(), dict(row_w=[1, 1, np.nan, 1, 1, 1]), "row_w has a missing value"),
        (x_table(), dict(col_w=[1, 0, 1]), "col_w is 0 for 'b'"),
        (x_table(), dict(ncp=0), "ncp must be a whole number from 1"),
        (x_table(), dict(scale_unit="FALSE"), "scale_unit must be True or False"),
        ("decathlon.csv", {}, "read_table"),
    ],
)
def test_bad_input_names_its_cause(table, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        PCA(table, **options)


def test_a_fit_loads_no_heavy_library():
    code = (
        "import sys, pyfactominer as fm; fm.summary(fm.PCA(fm.load_dataset('milk')));"
        "print([name for name in ('matplotlib', 'rpy2', 'typer', 'bs4') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
