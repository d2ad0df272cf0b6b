"""A file that is wrong or ambiguous gets a message that names the place and the mend."""

import gzip
import re

import pytest

from pyfactominer.io import source
from pyfactominer.io.read import read_table

ROWS = "x,y,z\n" + "1.5,2,3\n" * 300


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "file is empty"),
        ("\n ;; \n", "file is empty"),
        ("x,y\n", "no row of data"),
        (gzip.compress(b"x,y\n1,2\n", mtime=0), "binary file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"),
        (b"PK\x03\x04 mimetypeapplication/vnd.oasis.opendocument", ".ods"),
        (b"PK\x03\x04 cut short", "damaged workbook"),
        ("x,y,x\n1,2,3\n", "Columns 1 and 3 are both named 'x' on line 1"),
        ("x,y,z\n1,2,3\n4,5\n6,7,8\n", "Line 3 has 2 cells where the table has 3"),
        ("x,y\n1,2,3\n4,5\n6,7\n", "Line 2 has 3 cells where the table has 2"),
        (ROWS + "1,2\n", "Line 302 has 2 cells"),
        (ROWS + "1,2,3,4\n1,2\n", "Line 302 has 4 cells"),
        (ROWS + '1,"2,3"\n', "Line 302 has 2 cells"),
        (ROWS.replace(",", "  ") + "1 2\n", "Line 302 has 2 cells"),
        ("x,y\n1,2,3,9\n5,6,7,8\n", "Line 1 has 2 cells and line 2 has 4"),
        ('x,y\n1,a\n2,"b\n3,c\n', "line 3 is never closed"),
        ('x,y,z\n1,a,1\n2,"b,1\n3,c,1\n', "line 3 is never closed"),
        ("Title\n\nx,y\n1.5,2\n\n2.5,1O\n3,4\n", "Column 'y' is numeric but for '1O' on line 6"),
        ("x,y\n1.5,2\nabout 2,1\n3,4\n", "Column 'x' is numeric but for 'about 2' on line 3"),
        (ROWS + "1,?,3\n1,?,3\n", "'?' on line 302 and 1 other cell. Mend it, or pass na_values"),
        (ROWS + "1,TRUE,3\n", "'TRUE' on line 302"),
        ("x,y\n1.5,1\n2.5,1\n<1,1\n", "'<1' on line 4"),
        ("x,y\n1,1.5\n1,2.5\n" + "1,n.d.\n" * 5, "'n.d.' on line 4"),
        ("x;y\n1,5;2\n2.5;3\n3,5;1\n", "'2.5' on line 3 (the decimal mark is ',')"),
        ("x,y\n1,0.5\n2,3%\n3,4%\n", "percentages, and '0.5' on line 2"),
        ("x,y\n1,3%\n2,4%\n3,0.5\n", "percentages, and '0.5' on line 4"),
        ("x;y\n12;2\n1.234;3\n", "'1.234' in column 'x' on line 3 could be 1.234 or 1234"),
        ('x,y\n"1,234",2\n', "Pass decimal="),
        ("1,2,3\n4,6,5\n", "Pass header=True or header=False"),
        (",x\na,1\nb,2\na,3\n", "Line 4 repeats the row name 'a'"),
        (",x\na,1\n,2\n", "Line 3 has no row name"),
    ],
    ids=lambda value: repr(value[-24:]),
)
def test_bad_files(read, content, message):
    with pytest.raises(ValueError, match=f"^table.csv: .*{re.escape(message)}"):
        read(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sep": ";;"}, "sep must be one character"),
        ({"decimal": ";"}, "decimal=';' is not an option"),
        ({"decimal": ","}, "the decimal mark is ','"),
        ({"encoding": "ascii"}, "encoding='ascii' doesn't read"),
        ({"encoding": "utf-9"}, "unknown encoding"),
        ({"skip": -1}, "skip must be"),
        ({"skip": 9}, "passes its end"),
        ({"nrows": 0}, "nrows must be"),
        ({"header": "yes"}, "header must be True or False"),
        ({"row_names": 1}, "row.names=1"),
        ({"row_names": "vile"}, "Did you mean 'ville'"),
        ({"categories": ["ville", "Eté"]}, "Did you mean 'été'"),
        ({"sheet": 0}, "not a workbook"),
    ],
)
def test_bad_options(read, options, message):
    with pytest.raises((ValueError, TypeError), match=re.escape(message)):
        read("ville;été\na;1.5\nb;2.5\n", **options)


@pytest.mark.parametrize(
    ("content", "message", "mend"),
    [
        ("id,x\n1,2\n1,3\n", "'id' looks like an identifier", {"categories": "id"}),
        ("x,id\n2,1\n3,2\n", "'id' looks like an identifier", {"row_names": "id"}),
        ("k,x\n" + "".join(f"{k},1\n" for k in range(10)), "'k' looks", {"row_names": False}),
        ("x,g\n1,Sud\n1,sud\n", "both 'Sud' and 'sud'", {"categories": "g"}),
        ("x,g\n1,JO\n1,jo\n1,Cup\n", "both 'JO' and 'jo'", {"categories": "g"}),
        ("x:y\n1:2\n4:3\n", "one column, 'x:y'", {"sep": ":"}),
        ('"x,y"\n"a,2"\n"b,3"\n', "remove any quotes", {"categories": "x,y"}),
        ("g,x\na,1\nb,2\nTotal,3\n", "looks like a total", {"nrows": 2}),
    ],
)
def test_doubts_are_warned_of_until_settled(read, content, message, mend):
    with pytest.warns(UserWarning, match=message):
        read(content)
    assert len(read(content, **mend)) > 1


def test_size_limit(read, monkeypatch):
    monkeypatch.setattr(source, "MOST_BYTES", 100)
    with pytest.raises(ValueError, match="over the limit"):
        read(ROWS)


def test_not_a_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(TypeError, match="name of a file"):
        read_table([[1, 2]])


@pytest.mark.parametrize("other", ["05/01/2024", "2024/01/05", "2024-1-5", "1.5.2024"])
def test_a_day_spelled_in_two_ways_is_named(read, other):
    with pytest.warns(UserWarning, match=re.escape(f"'day' has both '2024-01-05' and '{other}'")):
        read(f"x,day\n1.5,2024-01-05\n2.5,{other}\n3.5,2024-01-05\n")


def test_days_with_their_numbers_swapped_are_two_days(read):
    table = read("x,day\n1.5,05/01/2024\n2.5,01/05/2024\n3.5,05/01/2024\n")
    assert table["day"].nunique() == 2
