"""Results through files, with no R."""

import datetime
import gzip
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

import pyfactominer as fm
from pyfactominer.io import r_format
from pyfactominer.io.r_format import RObject, named_list, serialized, strings, vector
from pyfactominer.r.rds import saving
from pyfactominer.r.rds.loading import result_of
from tests.r.results import COUNTS, GAPS, MAKERS, NUMBERS, D, assert_identical, made, quietly


def as_bytes(value):
    return b"".join(serialized(value))


@pytest.fixture
def file(tmp_path):
    return tmp_path / "res.rds"


def check(res, file):
    again = fm.read_rds(fm.write_rds(res, file))
    assert_identical(res, again)
    return again


@pytest.mark.parametrize("name", MAKERS)
def test_every_result_comes_back_exactly(name, file):
    again = check(made(name), file)
    assert repr(again) == repr(made(name))
    assert_identical(again, pickle.loads(pickle.dumps(again)))
    assert b"pyfactominer." not in gzip.decompress(file.read_bytes())


LABELS = {
    "range": pd.RangeIndex(30, 6, -2),
    "integers": pd.Index(np.arange(12) * 7, name=3),
    "huge": pd.Index(np.arange(12) + 2**62),
    "unsigned": pd.Index(np.arange(12, dtype=np.uint64) + 2**63),
    "reals": pd.Index(np.arange(12) / 7),
    "nullable": pd.Index(pd.array(range(12), dtype="Int16")),
    "string": pd.Index([f"é`'\"\n\\{k}" for k in range(11)] + ["NA"], dtype="string"),
    "objects": pd.Index(list("abcdefghijkl"), dtype=object),
    "zoned": pd.date_range("2021-10-31", periods=12, freq="h", tz="Europe/Paris", unit="ns"),
    "dates": pd.Index([datetime.date(2020, month, 1) for month in range(1, 13)]),
    "periods": pd.period_range("2020-01", periods=12, freq="M"),
    "durations": pd.to_timedelta(np.arange(12), unit="h"),
    "intervals": pd.interval_range(0, 12, closed="left"),
    "categories": pd.CategoricalIndex(list("lkjihgfedcba"), ordered=True),
    "levels": pd.MultiIndex.from_product([["u", "v"], range(6)], names=["site", None]),
    "mixed": pd.Index([*range(8), "a", 0.5, ("t", 1), Decimal("9.50")], dtype=object),
}


@pytest.mark.parametrize("kind", LABELS)
def test_labels_keep_their_type(kind, file):
    check(fm.PCA(D.iloc[:, :5].set_axis(LABELS[kind]), quali_sup="A"), file)


def test_columns_keep_their_labels_and_dtypes(file):
    table = pd.DataFrame(
        {
            0: D["x"].astype("float32"),
            1: D["y"].astype("Int64").where(D["y"] > 1),
            "z": D["z"].astype("uint8"),
            "far": D["w"] * 2**40,
            "truth": D["B"] == "y",
            "maybe": (D["C"] == "s").astype("boolean").where(D["x"] > 1),
            "cut": pd.cut(D["x"], 3),
            "code": D["A"].map({"a": 30, "b": 10, "c": 20}).astype("category"),
            "text": D["A"].astype("string").where(D["x"] < 9),
            "when": D.index.to_series().dt.floor("5D"),
        }
    )
    again = check(quietly(fm.FAMD, table.drop(columns="when")), file)
    quietly(again.predict, table)
    check(fm.lda("code ~ z + truth", table), file.with_name("lda.rds"))


@pytest.mark.parametrize("most", [0, saving.MOST_DENSE_CELLS])
@pytest.mark.parametrize("sparse", [scipy.sparse.csr_array, lambda t: t.astype("Sparse[int]")])
def test_sparse_tables_stay_sparse(sparse, most, file, monkeypatch):
    monkeypatch.setattr(saving, "MOST_DENSE_CELLS", most)
    check(fm.CA(sparse(COUNTS - 1)), file)


@pytest.mark.parametrize(
    "make",
    [
        lambda: fm.MCA(D[["A", "B"]], tab_disj=fm.tab_disjonctif(D[["A", "B"]]).astype(float)),
        lambda: fm.MCA(D[["A", "B", "C"]].where(D["x"] > 1), method="Burt", level_ventil=0.3),
        lambda: fm.PCA(NUMBERS.where(NUMBERS > 1), row_w=D["w"], col_w=[1, 2, 3], ncp=1),
        lambda: fm.PCA(NUMBERS.to_numpy(), ind_sup=fm.R[5, 1:2]),
        lambda: fm.FAMD(D[["A", "B"]]),
        lambda: fm.lda(D[["x", "y", "B"]], "B", prior={"y": 0.3, "n": 0.7}, method="t"),
        lambda: fm.lda(NUMBERS, D["B"] == "y", subset=D["x"] > 1),
        lambda: fm.qda("B ~ x + y", D.where(D["x"] > 1), CV=True),
        lambda: fm.AFD("A ~ x + B", D),
        lambda: fm.discrimin(D, "A").flip(1),
        lambda: fm.discrimin(fm.MCA(D[["B", "C"]]), D["A"]),
        lambda: fm.kmeans(NUMBERS.to_numpy(), 1),
        lambda: fm.hclust([1.0, 2, 4], members=[1, 2, 3]),
        lambda: fm.catdes(D, "A", proba=1e-9),
        lambda: fm.dimdesc(made("rotated MCA")),
        lambda: fm.HCPC(NUMBERS, 2, kk=5),
        lambda: fm.HCPC(D["x"], 2),
        lambda: fm.HCPC(fm.CA(D.iloc[:, :4]), 2, cluster_CA="columns"),
    ],
)
def test_options_come_back(make, file):
    check(quietly(make), file)


def test_what_is_read_works(file):
    fit = check(made("lda"), file)
    assert_identical(fit.predict(D), made("lda").predict(D))
    assert_identical(fit.predict(), made("lda").predict())
    found = check(made("discrimin"), file.with_name("d.rds"))
    assert fm.randtest(found, 19).obs == fm.randtest(made("discrimin"), 19).obs


def test_the_table_is_kept_once():
    table = NUMBERS.assign(x=NUMBERS["x"] + np.pi)
    assert as_bytes(saving.r_object(fm.PCA(table))).count(table["x"].to_numpy(">f8").tobytes()) == 1


def test_a_file_is_replaced_only_when_asked_and_whole(file, monkeypatch):
    before = fm.write_rds(made("PCA"), file).read_bytes()
    with pytest.raises(FileExistsError, match="overwrite=True"):
        fm.write_rds(made("CA"), file)
    with pytest.raises(ValueError, match="null character"):
        fm.write_rds(fm.PCA(NUMBERS.rename(columns={"x": "\0"})), file, overwrite=True)

    def full_disk(path, content):
        with path.open("wb") as draft:
            draft.write(content[:10])
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(type(file), "write_bytes", full_disk)
        with pytest.raises(OSError, match="No space"):
            fm.write_rds(made("CA"), file, overwrite=True)
    assert [each.read_bytes() for each in file.parent.iterdir()] == [before]
    assert_identical(fm.read_rds(fm.write_rds(made("CA"), file, overwrite=True)), made("CA"))


def test_only_results_are_written(file):
    with pytest.raises(TypeError, match="not a DataFrame"):
        fm.write_rds(D, file)
    with pytest.raises(TypeError, match="path must be"):
        fm.write_rds(file, made("PCA"))


def test_a_newer_version_is_refused(file, monkeypatch):
    monkeypatch.setattr(saving, "VERSION", 3)
    with pytest.raises(ValueError, match=r"res.rds: .* format version 3.* Upgrade"):
        fm.read_rds(fm.write_rds(made("PCA"), file))


def nested(depth):
    value = None
    for _ in range(depth):
        value = RObject("list", [value])
    return value


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"", "not a file that R"),
        (lambda: b"a,b\n1,2\n", "not a file that R"),
        (lambda: gzip.compress(pickle.dumps([1])), "not a file that R"),
        (lambda: as_bytes(None), "class 'NULL', not a result"),
        (lambda: as_bytes(vector(1.0).having(class_=strings(["lm"]))), "'lm', not a result"),
        (lambda: as_bytes(named_list({}).having(class_=strings(["PCA"]))), "has no 'eig'"),
        (lambda: as_bytes(vector(1.0))[:-12] + b"\x7f\xff\xff\xff", "cut short"),
        (lambda: as_bytes(nested(20_001)), "nest more than"),
        (lambda: gzip.compress(as_bytes(None)) + gzip.compress(bytes(2**24)) * 500, "expands"),
    ],
)
def test_other_files_get_a_clear_error(content, message, file, monkeypatch):
    monkeypatch.setattr(r_format, "_RATIO", 1)
    file.write_bytes(content())
    with pytest.raises(ValueError, match=message):
        fm.read_rds(file)


@pytest.mark.parametrize("pack", [gzip.compress, bytes])
def test_a_file_cut_anywhere_says_so(pack, file):
    whole = pack(as_bytes(saving.r_object(made("hclust"))))
    for size in [*range(40, len(whole), len(whole) // 40), len(whole) - 1]:
        file.write_bytes(whole[:size])
        with pytest.raises(ValueError, match="cut short"):
            fm.read_rds(file)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from(["PCA", "lda"]), st.floats(0, 1, exclude_max=True), st.integers(0, 255))
def test_a_damaged_file_is_read_or_refused(name, where, byte):
    raw = bytearray(as_bytes(saving.r_object(made(name))))
    raw[int(where * len(raw))] = byte
    try:
        found = quietly(result_of, r_format.unserialized(bytes(raw))[0])
    except ValueError:
        return
    assert type(found) is type(made(name))


def test_an_mfa_keeps_the_basis_of_equal_eigenvalues_that_its_file_has():
    """Another machine may find another basis when the analysis is run again on reading."""
    square = pd.DataFrame({"a": [1.0, 1, -1, -1], "b": [1.0, -1, 1, -1]})
    res, turn = fm.MFA(square, [1, 1]), np.array([[0.6, -0.8], [0.8, 0.6]])
    value, turned = saving.r_object(res), res.ind.coord.to_numpy() @ turn
    value.at("ind$coord").data = vector(turned).data
    again = result_of(value)
    np.testing.assert_allclose(again.predict(square).coord, turned)
    np.testing.assert_allclose(again.ind.coord_partiel.to_numpy().reshape(4, 2, 2).mean(1), turned)


@pytest.mark.parametrize("kind", ["zoned", "levels", "mixed"])
def test_an_mfa_with_estimates_and_odd_labels(kind, file):
    table = GAPS.set_axis(LABELS[kind])
    res = fm.MFA(
        table, [2, 2, 3], list("scn"), row_w=D["w"].to_numpy(), tab_comp=fm.imputeFAMD(table, 1)
    )
    again = check(res, file)
    assert_identical(res.ind.coord_partiel, again.ind.coord_partiel)
    assert_identical(res.reconst(2), again.reconst(2))
