import csv
import io

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer.r.live.session import run

DECATHLON, IRIS = fm.load_dataset("decathlon"), fm.load_dataset("iris")
COUNTS = fm.load_dataset("children")


def ours(value, **options):
    fm.write_infile(value, file := io.StringIO(), **options)
    return file.getvalue().splitlines()


def theirs(code, options="", **values):
    write = f"FactoMineR::write.infile({code}, f{options})"
    return list(run(f"f <- tempfile(); {write}; lines <- readLines(f); unlink(f); lines", **values))


def without_null_axes(lines):
    """R's `vs` ends with the rounding noise of axes that don't exist."""
    at = lines.index("vs") + 1
    return [
        *lines[:at],
        [x for x in lines[at].split(";")[:-1] if float(x) > 1e-7],
        *lines[at + 1 :],
    ]


def by_block(lines, names):
    starts = [at for at, line in enumerate(lines) if at == 0 or line in names]
    return {lines[a]: lines[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)}


@pytest.mark.parametrize(
    ("method", "table", "options", "in_r"),
    [
        ("PCA", DECATHLON, dict(quanti_sup=[10, 11], quali_sup=12, ind_sup=[0, 1]),
         "quanti.sup = 11:12, quali.sup = 13, ind.sup = 1:2"),
        ("CA", COUNTS, dict(row_sup=range(14, 18), col_sup=range(5, 8)),
         "row.sup = 15:18, col.sup = 6:8"),
        ("MCA", fm.load_dataset("tea").iloc[:, 12:20], dict(quanti_sup="age", quali_sup="sex"),
         "quanti.sup = 7, quali.sup = 8"),
        ("FAMD", fm.load_dataset("geomorphology"), dict(ncp=3), "ncp = 3"),
    ],
)  # fmt: skip
def test_results(method, table, options, in_r):
    expected = theirs(f"FactoMineR::{method}(X, {in_r}, graph = FALSE)", X=table)
    res = getattr(fm, method)(table, **options)
    found, expected = (by_block(without_null_axes(x), res.keys()) for x in (ours(res), expected))
    assert found == expected
    assert list(found) == list(expected)


def test_descriptions():
    assert ours(fm.catdes(IRIS, "Species")) == theirs("FactoMineR::catdes(X, 5)", X=IRIS)
    code = "FactoMineR::dimdesc(FactoMineR::PCA(X, graph = FALSE))"
    table = DECATHLON.iloc[:, :10]
    assert ours(fm.dimdesc(fm.PCA(table))) == theirs(code, X=table)


@pytest.mark.parametrize(("sep", "nb_dec"), [(";", 4), ("\t", 2), (" | ", 0)])
def test_tables_vectors_and_lists(sep, nb_dec):
    draws = np.random.default_rng(0)
    numbers = draws.normal(size=(40, 4)) * 10.0 ** draws.integers(-6, 8, (40, 4))
    numbers[:2] = [[np.nan, np.inf, -np.inf, 0], [1e5, 1e4, 1e-3, 1e-4]]
    value = {
        "matrix": numbers,
        "frame": DECATHLON.iloc[:3, :10] / 8,
        "inner": {"vector": numbers[:, 0], "text": "é", "flags": [True, False], "none": None},
    }
    expected = theirs("X", ", sep = s, nb.dec = n", X=value, s=sep, n=nb_dec)
    assert ours(value, sep=sep, nb_dec=nb_dec) == expected
    assert ours([numbers, 1.5]) == theirs("list(X, 1.5)", X=numbers)


def test_a_factor_is_written_by_its_labels_where_r_writes_codes():
    assert theirs("X", X=IRIS)[1] == "1;5.1;3.5;1.4;0.2;1"
    assert ours(IRIS) == theirs("transform(X, Species = as.character(Species))", X=IRIS)


def test_nb_dec_is_honoured_where_r_stops_at_seven_digits():
    third = np.array([[1 / 3]])
    assert theirs("X", ", nb.dec = 10", X=third)[1] == ";0.3333333;"
    assert ours(third, nb_dec=10)[1] == ";0.3333333333;"


def test_labels_stay_text_and_in_their_cell():
    table = pd.DataFrame({"@x": ["a;=b", 'say "\n=2']}, index=["=1+1", "-3"])
    assert theirs("X[1, , drop = FALSE]", X=table)[1].startswith("=1+1;")
    rows = list(csv.reader((f"{line}\n" for line in ours(table)), delimiter=";"))
    assert rows == [["  ", "'@x", ""], ["'=1+1", "a;=b"], ["-3", 'say "\n=2'], []]


def test_other_results():
    assert ours(fm.lda(IRIS, "Species"))[:4] == ["prior", "0.3333333;" * 3, "counts", "50;" * 3]
    fit = fm.qda(IRIS, "Species")
    assert "\n".join(["2", *ours(fit.scaling[:, :, 1])]) in "\n".join(ours(fit))
    assert ours(fm.HCPC(fm.PCA(IRIS.iloc[:20, :4]), nb_clust=2))[0] == "data.clust"


def test_a_file_is_changed_only_on_request(tmp_path):
    path = tmp_path / "out.csv"
    fm.write_infile("é", path, append=True)
    with pytest.raises(FileExistsError, match="overwrite=True"):
        fm.write_infile(2, path)
    for option in ("append", "overwrite"):
        with pytest.raises(TypeError, match="holds a object"):
            fm.write_infile({"a": 1, "b": object()}, path, **{option: True})
    fm.write_infile(2, path, append=True)
    assert path.read_bytes().decode() == "é;\n2;\n"
    fm.write_infile(3, str(path), overwrite=True)
    assert path.read_text() == "3;\n"


@pytest.mark.parametrize(
    "options", [dict(sep=""), dict(sep="."), dict(nb_dec=-1), dict(append=True, overwrite=True)]
)
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ours(1, **options)
