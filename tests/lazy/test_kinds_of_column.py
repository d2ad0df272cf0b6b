"""Dask reads each kind of column as pandas does."""

import numpy as np
import pandas as pd
import pytest

from pyfactominer import AFD, FAMD, MCA, PCA, lazy, lda, load_dataset
from tests.lazy.tables import NUMBERS, assert_same, cut, dd, mixed, with_warnings

IRIS = load_dataset("iris")


def test_rounding_in_float32_is_no_variable():
    total = np.where((np.arange(120) > 50) & (np.arange(120) % 3 == 0), 0.99999994, 1)
    table = mixed().assign(total=total.astype("float32"))
    ours, said = with_warnings(FAMD, cut(table))
    assert said == ["Constant over the active rows, so not in the axes: 'total'."]
    np.testing.assert_allclose(ours.eig, FAMD(mixed()).eig)
    with pytest.raises(ValueError, match="Constant within each group: 'total'"):
        lda(cut(table[["a", "total", "h"]]), "h")
    table["total"] *= np.where(table["h"] == "y", 2, 1).astype("float32")
    with pytest.raises(ValueError, match="Constant within each group: 'total'"):
        lda(cut(table[["a", "total", "h"]]), "h")


@pytest.mark.parametrize("form", [bool, "boolean", object, pd.SparseDtype(bool, False)], ids=str)
def test_booleans_are_0_and_1_where_numbers_are_needed(form):
    table = pd.get_dummies(mixed()[["f", "h"]], drop_first=True).astype(form)
    ours, theirs = PCA(cut(table), quali_sup="h_y"), PCA(table, quali_sup="h_y")
    for block in ("eig", "ind", "var", "quali_sup"):
        assert_same(ours[block], theirs[block])
    assert_same(ours.predict(cut(table)), theirs.predict(table))
    assert_same(MCA(cut(table)).var, MCA(table).var)
    table = table.assign(g=mixed()["g"].cat.remove_unused_categories())
    assert_same(lda(cut(table), "g").scaling, lda(table, "g").scaling)
    assert_same(lda(cut(table), "g").predict().x, lda(table, "g").predict().x)
    assert_same(AFD(cut(table), "g").scores, AFD(table, "g").scores)


@pytest.mark.parametrize(
    "work",
    [
        FAMD,
        lambda t: MCA(t[["f", "x"]]),
        lambda t: PCA(t[[*NUMBERS, "x"]]),
        lambda t: lda(t[["a", "x", "h"]], "h"),
        lambda t: lda("h ~ a + x", t),
    ],
)
def test_a_stray_cell_is_named_in_any_partition(work):
    cells = [f"{row}.5" for row in range(120)]
    cells[95] = "<5"
    with pytest.raises(ValueError, match="'x' is numeric but for '<5' in row 'row95'"):
        work(cut(mixed().assign(x=cells)))


def test_few_rows_of_heights_are_refused_as_in_memory():
    table = mixed().iloc[:20].assign(x=[f"{150 + 3 * (row % 12)} cm" for row in range(20)])
    for form in (table, cut(table, [0, 8, 20])):
        with pytest.raises(ValueError, match="the unit 'cm'"):
            FAMD(form)


def test_numbers_held_as_objects_are_numbers_and_text_is_not():
    codes = np.resize(np.array([1, 2, 10], dtype=object), 120)
    codes[7] = None
    table = mixed().assign(x=codes, y=np.resize(["1", "2", "10", "2"], 120))
    wanted = with_warnings(FAMD, table)[0]
    assert "x" in wanted.quanti_var.coord.index
    whole = dd.from_pandas(table, npartitions=3, sort=False)
    for form in (cut(table), whole, whole[whole["d"] > 0]):
        assert_same(with_warnings(FAMD, form)[0].var, wanted.var)
    assert "x" not in FAMD(whole.dropna().astype({"x": str})).quanti_var.coord.index


def test_two_levels_of_column_names():
    table = pd.concat({"A": mixed()[NUMBERS], "B": mixed()[["a", "f", "h"]]}, axis=1)
    ours, theirs = FAMD(cut(table), sup_var="B.a"), FAMD(table, sup_var="B.a")
    assert_same(ours, theirs)
    assert_same(ours.predict(cut(table)), theirs.predict(table))
    assert_same(lda("h ~ b + f", cut(table)).scaling, lda("h ~ b + f", table).scaling)


def test_a_parquet_folder_partitioned_on_categories(tmp_path):
    IRIS.to_parquet(tmp_path / "iris", partition_cols=["Species"])
    assert_same(FAMD(lazy.read_parquet(tmp_path / "iris")).var, FAMD(IRIS).var)
    table = IRIS.assign(Species=IRIS["Species"].mask(np.arange(150) == 3))
    table.to_parquet(tmp_path / "gaps", partition_cols=["Species"])
    with pytest.raises(ValueError, match="partitioned on 'Species', which has missing values"):
        lazy.read_parquet(tmp_path / "gaps")
