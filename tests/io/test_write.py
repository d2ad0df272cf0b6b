import csv
from pathlib import Path
from typing import Any

import pandas as pd
import pytest

from pyfactominer.io.write import csv_bytes, result_tables, write_files
from pyfactominer.results.record import Record


class Block(Record):
    v_test: Any
    dist: Any


class Result(Record):
    quali_sup: Block
    by_level: Any
    call: Any
    absent: Any = None


def test_every_table_but_the_call_gets_its_own_file_name():
    table = pd.DataFrame({"x": [1.5]})
    levels = {"../a": table, "A": table, "a": table, "n": 3}
    tables = result_tables(Result(Block(table, pd.Series([2.0])), levels, {"X": table}))
    assert list(tables) == [
        "quali.sup.v.test",
        "quali.sup.dist",
        "by.level..._a",
        "by.level.A",
        "by.level.a_",
    ]
    assert tables["quali.sup.dist"].to_dict("list") == {"dist": [2.0]}


def test_labels_stay_text_and_numbers_stay_numbers():
    labels = ["=1+1", "+x", "@a", "-x", "\t=b"]
    table = pd.DataFrame({"=c": pd.Categorical(labels), "x": -0.1}, pd.Index(labels, name="@i"))
    before, content = table.copy(), csv_bytes(table)
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(content.decode("utf-8-sig").splitlines(), quoting=csv.QUOTE_NONNUMERIC))
    assert rows == [["'@i", "'=c", "x"], *([f"'{label}", f"'{label}", -0.1] for label in labels)]
    assert table.equals(before)


def test_a_written_table_reads_back(read):
    table = pd.DataFrame({"Dim.1": [1 / 3, -2e-9], "é;,": [None, 1.5]}, index=["-1", 'a "b"'])
    pd.testing.assert_frame_equal(read(csv_bytes(table)), table, check_exact=True)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_files_are_overwritten_only_on_request(tmp_path):
    folder = tmp_path / "new" / "out"
    assert write_files(folder, {"b": b"old"}) == [folder / "b"]
    with pytest.raises(FileExistsError, match="already holds 'b'"):
        write_files(folder, {"a": b"1", "b": b"2"})
    assert contents(folder) == {"b": b"old"}
    write_files(folder, {"a": b"1", "b": b"2"}, overwrite=True)
    assert contents(folder) == {"a": b"1", "b": b"2"}


def test_a_full_disk_leaves_the_old_files(tmp_path, monkeypatch):
    write_files(tmp_path, {"a": b"old"})
    write = Path.write_bytes

    def fill_up(path, content):
        write(path, content[:1])
        if content == b"large":
            raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(OSError, match="No space"):
        write_files(tmp_path, {"a": b"new", "b": b"large"}, overwrite=True)
    assert contents(tmp_path) == {"a": b"old"}


def test_what_is_in_the_way_is_named(tmp_path):
    write_files(tmp_path / "a", {"b": b""})
    with pytest.raises(IsADirectoryError, match="in the way of 'a'"):
        write_files(tmp_path, {"a": b""}, overwrite=True)
    with pytest.raises(NotADirectoryError, match="is a file"):
        write_files(tmp_path / "a" / "b", {"c": b""})
    with pytest.raises(ValueError, match="not a plain file name"):
        write_files(tmp_path / "a", {"../c": b""})
