import numpy as np
import pandas as pd
import pytest

from pyfactominer import load_dataset, read_table
from pyfactominer.io.write import csv_bytes
from pyfactominer.r.live import session

OPTIONS = "check.names = FALSE, stringsAsFactors = TRUE"
TABLES = ["decathlon", "children", "geomorphology", "mortality", "wine", "poison", "iris", "JO"]


def assert_same_table(ours, theirs):
    assert list(ours) == list(theirs)
    assert list(ours.index) == list(theirs.index.str.strip())  # R keeps the padding of '2EL '
    for name, column in theirs.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            assert ours[name].tolist() == column.tolist()
        else:
            np.testing.assert_allclose(ours[name], column, rtol=1e-15)


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize(
    ("write", "read"),
    [
        ("write.table(X, path)", f"read.table(path, header = TRUE, {OPTIONS})"),
        ("write.csv(X, path)", f"read.csv(path, row.names = 1, {OPTIONS})"),
        ("write.csv2(X, path)", f"read.csv2(path, row.names = 1, {OPTIONS})"),
        ("write.table(X, path, sep = '\\t', quote = FALSE)", f"read.delim(path, {OPTIONS})"),
    ],
    ids=["table", "csv", "csv2", "delim"],
)
def test_what_r_writes_is_read_as_r_reads_it(tmp_path, name, write, read):
    path = tmp_path / "table"
    theirs = session.run(f"{write}; {read}", X=load_dataset(name), path=str(path))
    assert_same_table(read_table(path), theirs)


@pytest.mark.parametrize("style", ["%.4f", "%.12g", "%.17g", "%.25f", "%.6e"])
def test_decimals_are_parsed_as_in_r(tmp_path, style):
    random, path = np.random.default_rng(0), tmp_path / "table.csv"
    values = random.normal(size=(500, 3)) * 10.0 ** random.integers(-12, 12, (500, 3))
    np.savetxt(path, values, style, ",", header="a,b,c", comments="")
    assert_same_table(read_table(path), session.run("read.csv(path)", path=str(path)))


def test_r_reads_what_we_write(tmp_path):
    table, path = load_dataset("decathlon"), tmp_path / "table.csv"
    path.write_bytes(csv_bytes(table))
    code = f"read.csv(path, row.names = 1, fileEncoding = 'UTF-8-BOM', {OPTIONS})"
    assert_same_table(table, session.run(code, path=str(path)))


@pytest.mark.parametrize("rows", ["1", "1:2"])
def test_a_flat_table_keeps_its_labels(tmp_path, rows):
    path = tmp_path / "table.rds"
    code = f"X <- ftable(Titanic, row.vars = {rows}); saveRDS(X, path); as.data.frame(as.matrix(X))"
    theirs = session.run(code, path=str(path))
    assert_same_table(read_table(path), theirs)


@pytest.mark.parametrize("zone", ["GMT+2", "UTC-5", "Europe/Paris"])
def test_a_time_shows_the_hour_that_r_shows(tmp_path, zone):
    path, code = tmp_path / "t.rds", "data.frame(t = as.POSIXct('2020-01-01 12:30', tz = zone))"
    session.run(f"saveRDS({code}, path)", path=str(path), zone=zone)
    assert f"{read_table(path)['t'].item():%F %R}" == "2020-01-01 12:30"


def test_zstd_is_named(tmp_path):
    session.run("saveRDS(iris, path, compress = 'zstd')", path=str(path := tmp_path / "t.rds"))
    with pytest.raises(ValueError, match="compressed by zstd"):
        read_table(path)
