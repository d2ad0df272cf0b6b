import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyfactominer import FAMD, MCA, PCA, R, dimdesc
from tests.lazy.tables import (
    FACTORS,
    NUMBERS,
    ROWS,
    assert_same,
    cut,
    dd,
    from_parts,
    mixed,
    weights,
    with_warnings,
)

ASIDE = ["row3", "row41", "row100", "row119"]
CASES = {
    "PCA": (PCA, dict(quanti_sup="d", quali_sup=FACTORS)),
    "PCA unscaled": (PCA, dict(scale_unit=False, col_w=[1, 2, 3, 1], quali_sup=R[7, 2, 5], ncp=2)),
    "MCA": (MCA, dict(quanti_sup=NUMBERS)),
    "MCA Burt": (MCA, dict(quanti_sup=NUMBERS, quali_sup="g", method="Burt")),
    "MCA Average": (MCA, dict(quanti_sup=NUMBERS, quali_sup="g", na_method="Average", ncp=3)),
    "MCA excl": (MCA, dict(quanti_sup=NUMBERS, excl="mid", ncp=3)),
    "FAMD": (FAMD, dict(sup_var=["d", "g"])),
}


def assert_like_pandas(method, lazy, table, lazy_options=(), /, **options):
    """The figures, every row, the warnings, the summary and the description."""
    theirs, expected = with_warnings(method, table, **options)
    ours, warned = with_warnings(method, lazy, **options | dict(lazy_options))
    assert [text.split(".")[0] for text in warned] == [text.split(".")[0] for text in expected]
    assert isinstance(ours, type(theirs))
    assert_same(ours.compute(), theirs, skip={"call.call"})
    assert_same(dimdesc(ours, proba=1), dimdesc(theirs, proba=1), skip={"call"})
    assert str(ours.summary()).split("\n")[3:] == str(theirs.summary()).split("\n")[3:]
    return ours, theirs


@pytest.mark.parametrize("case", CASES)
def test_a_complete_table(case):
    method, options = CASES[case]
    assert_like_pandas(method, cut(mixed()), mixed(), **options)


@pytest.mark.parametrize("case", CASES)
def test_gaps_weights_and_supplementary_rows(case):
    (method, options), table = CASES[case], mixed(gaps=True)
    options = options | dict(ind_sup=ASIDE, row_w=weights())
    assert_like_pandas(method, cut(table), table, **options)


@pytest.mark.parametrize("case", ["PCA", "MCA Average", "FAMD"])
def test_each_lazy_table_is_that_of_pandas(case):
    (method, options), table = CASES[case], mixed(gaps=True)
    options = options | dict(ind_sup=ASIDE, row_w=weights())
    ours, theirs = assert_like_pandas(method, cut(table, [0, 0, 3, 4, 50, 120]), table, **options)
    assert isinstance(ours.ind.coord, dd.DataFrame) and isinstance(ours.call.X, dd.DataFrame)
    assert_same(ours.flip(2), theirs.flip(2))
    assert_same(dimdesc(ours.flip(2), 2), dimdesc(theirs.flip(2), 2), skip={"call"})
    assert_same(ours.ind.coord.partitions[3], theirs.ind.coord.loc["row4":"row49"])


@pytest.mark.parametrize("scale", [1, 1 / 1000])
def test_weights_as_a_column_or_a_series_and_rows_as_a_mask(scale):
    table, each = mixed().drop(columns=FACTORS), weights() * scale
    lazy = cut(table.assign(w=each)[["a", "w", "b", "c", "d"]])
    options = dict(row_w=each, ind_sup=(table.c > 1).to_numpy(), quanti_sup="d")
    named = dict(row_w="w", ind_sup=lazy.c > 1, quanti_sup=R[5])
    assert_like_pandas(PCA, lazy, table, named, **options)
    assert_like_pandas(PCA, lazy[NUMBERS], table, dict(row_w=lazy.w, ind_sup=lazy.c > 1), **options)


def test_an_index_that_starts_again_and_categories_that_differ_by_partition():
    table = mixed(gaps=True).astype({"g": object})
    parts = [table.iloc[at : at + 8].reset_index(drop=True) for at in range(0, ROWS, 8)]
    kinds = dict.fromkeys(FACTORS, "category")
    lazy = from_parts(parts).astype(kinds)
    assert not lazy.f.cat.known
    whole = pd.concat(parts).astype(kinds)
    assert_like_pandas(FAMD, lazy, whole, ind_sup=R[9:12], sup_var="g")


def test_levels_of_supplementary_rows_only_and_levels_of_every_type():
    table = mixed().assign(
        yes=lambda t: t.c > 0,
        code=lambda t: t.b % 3,
        one="same",
        text=lambda t: (t.b % 2 + 119).astype(str),
    )
    options = dict(ind_sup=R[43:45], quali_sup=[*FACTORS, "yes", "code", "one", "text"])
    assert_like_pandas(PCA, cut(table), table, **options)
    assert_like_pandas(MCA, cut(table), table, ind_sup=R[43:45], quanti_sup=NUMBERS)


def test_weak_null_and_constant_axes():
    table = mixed()[["c", "d"]].assign(
        e=lambda t: t.c + 1e-4 * mixed().b, s=lambda t: t.c + t.d, k=0.1
    )
    ours, theirs = (with_warnings(PCA, each)[0] for each in (cut(table), table))
    assert theirs.eig.iloc[2, 0] < 1e-5
    assert_same(ours.compute(), theirs, skip={"call.call"})
    np.testing.assert_allclose(ours.eig, theirs.eig, rtol=1e-9)


def test_more_columns_than_rows():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 9)))
    assert_like_pandas(PCA, cut(table, [0, 2, 5]), table)


def test_parquet_in_and_out(tmp_path):
    from pyfactominer.lazy import read_parquet, scheduler

    table = mixed(gaps=True).assign(w=weights()).reset_index(drop=True)
    dd.from_pandas(table, npartitions=6).to_parquet(tmp_path / "in")
    table.to_parquet(tmp_path / "one.data")
    theirs, _ = with_warnings(FAMD, table[["a", "f", "g"]], row_w=table.w, ind_sup=R[30])
    with scheduler(None):
        for name in ("in", "one.data"):
            lazy = read_parquet(tmp_path / name)
            ours, _ = with_warnings(FAMD, lazy[["a", "f", "g"]], row_w=lazy.w, ind_sup=R[30])
            ours.ind.coord.to_parquet(tmp_path / f"{name}.out")
            assert_same(read_parquet(tmp_path / f"{name}.out"), theirs.ind.coord)
    with pytest.raises(FileNotFoundError, match="nowhere"):
        read_parquet(tmp_path / "nowhere")
    (tmp_path / "empty").mkdir()
    with pytest.raises(ValueError, match="no Parquet file"):
        read_parquet(tmp_path / "empty")


@settings(max_examples=5)
@given(st.lists(st.integers(0, ROWS), max_size=6), st.sampled_from(["numpy_nullable", "pyarrow"]))
def test_any_partitions_and_any_types(cuts, backend):
    table = mixed(gaps=True).assign(a=lambda t: t.a + 1e5, yes=lambda t: t.b > 0)
    table = table.convert_dtypes(dtype_backend=backend).set_axis(
        pd.date_range("2020", periods=ROWS)
    )
    lazy = cut(table, [0, *sorted(cuts), ROWS])
    ours, theirs = (with_warnings(FAMD, each, sup_var="yes")[0] for each in (lazy, table))
    for name in ("eig", "var", "quali_var", "quali_sup"):
        assert_same(ours[name], theirs[name])
    np.testing.assert_allclose(ours.ind.coord.compute(), theirs.ind.coord, atol=1e-9)
