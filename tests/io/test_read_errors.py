"""A file that is wrong or ambiguous gets a message that names the place and the mend."""

import gzip
import re

import pytest

from pyfactominer import read_table
from pyfactominer.io import source

ROWS = "x,y,z\n" + "1.5,2,3\n" * 300


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "file is empty"),
        ("\n ;; \n", "file is empty"),
        ("x,y\n", "no row of data"),
        (gzip.compress(b"x,y\n1,2\n", mtime=0), "binary file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "damaged workbook"),
        (b"PK\x03\x04 cut short", "damaged workbook"),
        ("x,y,z\n1,2,3\n4,5\n6,7,8\n", "Line 3 has 2 cells where the table has 3"),
        ("x,y\n1,2,3\n4,5\n6,7\n", "Line 2 has 3 cells where the table has 2"),
        (ROWS + "1,2\n", "Line 302 has 2 cells"),
        (ROWS + "1,2,3,4\n1,2\n", "Line 302 has 4 cells"),
        (ROWS + '1,"2,3"\n', "Line 302 has 2 cells"),
        (ROWS.replace(",", "  ") + "1 2\n", "Line 302 has 2 cells"),
        ("x,y\n1,2,3,9\n5,6,7,8\n", "Line 1 has 2 cells and line 2 has 4"),
        ('x,y\n1,a\n2,"b\n3,c\n', "line 3 is never closed"),
        ('x,y,z\n1,a,1\n2,"b,1\n3,c,1\n', "line 3 is never closed"),
        ("x,y\n1,a\n2," + "b" * 140_000 + "\n", "line 3 is over the limit of 131,072 characters"),
        ("x,g\n1,été\n".encode() + "2,thé\n".encode("latin-1"), "UTF-8, but line 3 is in another"),
        ("x,g\r1,чай\r".encode() + "2,thé\r".encode("latin-1"), "UTF-8, but line 3 is in another"),
        ("ph;w\n7.125;2,5\n6.850;3,1\n", "'7.125' in column 'ph' on line 2 could be 7.125 or 7125"),
        ("ph;w\n7;2,5\n6.850;3,1\n", "'6.850' in column 'ph' on line 3 could be"),
        ("ph;w\n7,125;2.5\n10;3.1\n", "'7,125' in column 'ph' on line 2 could be"),
        ("x;y\n12;2\n1.234;3\n", "'1.234' in column 'x' on line 3 could be 1.234 or 1234"),
        ('x,y\n"1,234",2\n', "Pass decimal="),
        ("1,2,3\n4,6,5\n", "Pass header=True or header=False"),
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
        ("x,g\n1,Sud\n1,Ｓｕｄ\n", "both 'Sud' and 'Ｓｕｄ'", {"categories": "g"}),
        ("x,g\n1,A\n1,Ａ\n", "both 'A' and 'Ａ'", {"categories": "g"}),
        ("x,d\n1,2020-01-02\n1,2020-01-03\n1,43831\n", "also '43831'", {"categories": "d"}),
        ("g,x\na,1\nb,2\n,\nc,\n", "notes below the table: 'c'", {"nrows": 2}),
        (",x\na,1\nb,2\na,3\n", "kept as the categories 'V1'", {"row_names": False}),
        (",x\na,1\n,2\n", "kept as the categories 'V1'", {"row_names": False}),
        ("x:y\n1:2\n4:3\n", "one column, 'x:y'", {"sep": ":"}),
        ('"x,y"\n"a,2"\n"b,3"\n', "remove any quotes", {"categories": "x,y"}),
    ],
)
def test_doubts_are_warned_of_until_settled(read, content, message, mend):
    with pytest.warns(UserWarning, match=message):
        read(content)
    assert len(read(content, **mend)) > 1


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("12 15 <5 22 31", "numeric but for '<5' on line 6"),
        ("2 1O 4", "numeric but for '1O' on line 5"),
        ("1.5 about_2 3", "numeric but for 'about 2' on line 5"),
        ("1 2 " * 150 + "? ?", "'?' on line 304 and 1 other cell. Mend it, or pass na_values='?'"),
        ("1 2 " * 150 + "missing", "'missing' on line 304"),
        ("1.5 2.5" + " n.d." * 5, "'n.d.' on line 6"),
        ("1,5 2.5 3,5", "'2.5' on line 5 (the decimal mark is ',')"),
        ("0.5 3% 4%", "percentages, and '0.5' on line 4"),
        ("1.1 1.25 130%", "percentages, and '1.1' on line 4"),
        ("170_cm 182_cm 165_cm", "has units, as in '170 cm' on line 4"),
        ("70 82kg 65kg", "has units, as in '82kg' on line 5"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_spoiled_measurement_stays_a_column_of_text_and_is_named(read, cells, message):
    cells = [cell.replace("_", " ") for cell in cells.split()]
    content = "Title\n\nconc;x\n" + "".join(f"{cell};1\n" for cell in cells)
    with pytest.warns(UserWarning, match=f"^Column 'conc' is read as text.*{re.escape(message)}"):
        assert read(content)["conc"].tolist() == cells
    assert read(content, categories="conc")["conc"].tolist() == cells


def test_many_spoiled_columns_share_a_warning(read):
    with pytest.warns(UserWarning) as caught:
        read("\n".join(map(",".join, ["abcdefg", ["1.5"] * 7, ["2.5"] * 7, "???????"])))
    assert [str(each.message) for each in caught[5:]] == ["Stray cells also make text of 'f', 'g'."]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("x,y,x", "x y x.1"),
        ("x,x,x", "x x.1 x.2"),
        ("x,x,x.1", "x x.2 x.1"),
        ("x,,V2", "x V2 V2.1"),
    ],
)
def test_columns_with_one_name_are_told_apart(read, header, names):
    with pytest.warns(UserWarning, match="the name of an earlier one"):
        table = read(f"{header}\n1,2,3\n5,9,4\n")
    assert (list(table), table.to_numpy().tolist()) == (names.split(), [[1, 2, 3], [5, 9, 4]])


def test_a_repeated_question_over_words_is_no_group_title(read):
    with pytest.warns(UserWarning, match="'other.1'"):
        table = read("tea,other,other\ngreen,mint,honey\nblack,,\nblack,,\n", categories="other.1")
    assert table.iloc[0].tolist() == ["green", "mint", "honey"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(",x\na,1\nb,2\na,3\n", "Line 4 repeats the row name 'a'"), (",x\na,1\n,2\n", "no row name")],
)
def test_row_names_that_are_asked_for_must_name_each_row(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content, row_names=True)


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
