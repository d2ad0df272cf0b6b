"""One table, saved in many forms, always reads the same."""

import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

TOWNS = pd.DataFrame(
    {"Févr": [6.5, -2.25, 10.0], "pop": [1200, 35, 41000], "zone": ["Nord", "Sud", "Nord"]},
    index=["Brest", "Nîmes", "Lyon"],
)
CLEAN = ",Févr,pop,zone\nBrest,6.5,1200,Nord\nNîmes,-2.25,35,Sud\nLyon,10,41000,Nord\n"
FRENCH = CLEAN.replace(",", ";").replace(".", ",")
SPACED = CLEAN.replace(",", "   ")
FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": FRENCH,
    "tabs": FRENCH.replace(";", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "spaces": SPACED,
    "spaces and decimal commas": SPACED.replace(".", ","),
    "spaces and every decimal comma": SPACED.replace(".", ",").replace(" 10 ", " 10,0 "),
    "quotes": "".join('"' + line.replace(";", '","') + '"\n' for line in FRENCH.splitlines()),
    "short header": CLEAN[1:],
    "short header and tabs": CLEAN[1:].replace(",", "\t"),
    "named first column": "ville" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "cp1252": FRENCH.encode("cp1252"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": FRENCH.encode("utf-16"),
    "separate accents": CLEAN.replace("î", "i\u0302"),
    "sep line": "sep=;\n" + FRENCH,
    "title": "Towns, 2024\n" + FRENCH,
    "title with commas": "Towns, by size\n\n" + CLEAN,
    "title as wide as the table": "Towns of all France\n\n" + SPACED,
    "title over spaces": "Some towns\n" + SPACED,
    "padded title": "Towns;;;\nYear:;2024;;\n;;;\n" + FRENCH,
    "comments": "# made by hand, twice\n# in, all, four, parts\n" + CLEAN,
    "comment between rows": CLEAN.replace("Lyon", "# checked\nLyon"),
    "notes below spaces": SPACED + "# checked twice\nSource: our own work\n",
    "notes below": FRENCH + ";;;\nMeans of 30 years;;;\nSource: us;;;\n",
    "empty rows": "\n" + FRENCH.replace("\n", "\n;;;\n\n"),
    "empty columns": "".join(f";;{line};;\n" for line in FRENCH.splitlines()),
    "trailing separator": FRENCH.replace("\n", ";\n"),
    "trailing separator in rows": FRENCH.replace("d\n", "d;\n"),
    "trailing separator in one row": FRENCH.replace("Sud", "Sud;;"),
    "trailing separator in header": FRENCH.replace("zone", "zone;"),
    "padded": FRENCH.replace(";", " \xa0; "),
    "thousands spaces": FRENCH.replace("1200", "1 200").replace("41000", "41\u202f000"),
    "thousands points": FRENCH.replace("1200", "1.200").replace("41000", "41.000"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("41000", '"41,000"'),
    "unicode minus": FRENCH.replace("-", "−"),
    "currency": FRENCH.replace("00;", "00 €;").replace("35", "35 €"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(read, form):
    assert_frame_equal(read(FORMS[form]).rename_axis(None), TOWNS)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN.replace(",", ":"), {"sep": ":"}),
        (CLEAN.replace(",", "\t\t"), {"sep": ""}),
        (CLEAN.encode("mac-roman"), {"encoding": "mac-roman"}),
        (CLEAN.encode("utf-16-le"), {"encoding": "utf-16-le"}),
        ('a,b,"c,d\n' + CLEAN, {"skip": 1}),
        (CLEAN + "that, is all\n", {"nrows": 3}),
    ],
)
def test_options_override_the_guesses(read, content, options):
    assert_frame_equal(read(content, **options), TOWNS)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
        ("x\nu\nv\n", {"x": ["u", "v"]}),
        ("x,y\n1,5\n2,25\n", {"x": [1, 2], "y": [5, 25]}),
        ("my x,my y\n1,5\n2,25\n", {"my x": [1, 2], "my y": [5, 25]}),
        ("x,y\n1,a;b\n2,c;d\n", {"x": [1, 2], "y": ["a;b", "c;d"]}),
        ('x,y\n1,"a\nb"\n2,"c,""d"""\n', {"x": [1, 2], "y": ["a\nb", 'c,"d"']}),
        ('x,y\n1,"a\n# b"\n# note\n2,"c"\n', {"x": [1, 2], "y": ["a\n# b", "c"]}),
        ('x,y\n1,a\n2,"b\n\nc"\n', {"x": [1, 2], "y": ["a", "b\n\nc"]}),
        ('x;y\n1;2\n" ";" "\n3;4\n', {"x": [1, 3], "y": [2, 4]}),
        ("x;y\n1;0\n2;3 %\n3;4,5 %\n", {"x": [1, 2, 3], "y": [0, 3, 4.5]}),
        ("x,y\n1,Aa\n2,aa\n", {"x": [1, 2], "y": ["Aa", "aa"]}),
        ("x,y\nu,1.5\n", {"x": ["u"], "y": [1.5]}),
        ("Title\nx;y\n1;2\n3;4\n", {"x": [1, 3], "y": [2, 4]}),
        ("Title;\nx;y\n1;2\n3;4\n", {"x": [1, 3], "y": [2, 4]}),
        ("# x,y\n1,2\n3,4\n", {"# x": [1, 3], "y": [2, 4]}),
        ("land,2019,2020\nFR,1,2\nDE,3,4\n", {"2019": [1, 3], "2020": [2, 4]}),
        (",0,1\n0,1.5,2\n1,3.5,4\n", {"0": [1.5, 3.5], "1": [2, 4]}),
        ("a,b\nTRUE,None\nTRUE,N/A\n", {"a": ["TRUE", "TRUE"], "b": ["None", "N/A"]}),
        ("x,kids\n0,1\n0,2\n0,4+\n0,1\n", {"x": [0] * 4, "kids": ["1", "2", "4+", "1"]}),
        ("x;y\n1.234;0.5\n2.345;1\n", {"x": [1.234, 2.345], "y": [0.5, 1]}),
        ("x,y\n1.234,5\n2.345,1\n", {"x": [1.234, 2.345], "y": [5, 1]}),
        ("x;y\n1.5;0,5\n2.5;1,5\n", {"x": [1.5, 2.5], "y": [0.5, 1.5]}),
        ("x;y\n1.234e-5;0,5\nInf;1,5\n", {"x": [1.234e-5, np.inf], "y": [0.5, 1.5]}),
        ("x;y\n1.234;0,5\n850;1,5\n", {"x": [1234, 850], "y": [0.5, 1.5]}),
        ('x,y\n"1,234",0.5\n"2,500",1\n', {"x": [1234, 2500], "y": [0.5, 1]}),
        ("x;y\n8.217;1.250,5\n7.900;3\n", {"x": [8217, 7900], "y": [1250.5, 3]}),
        (f"x,y\n1,{2**53 + 1}\n2,3\n", {"x": [1, 2], "y": [2**53 + 1, 3]}),
        ("x,y\n1,12%\n2,15\n", {"x": [1, 2], "y": [12, 15]}),
        ("x,y\n1,05.5\n2,07\n", {"x": [1, 2], "y": [5.5, 7]}),
        ("x;y\n1;« café\xa0»\n".encode("cp1252"), {"x": [1], "y": ["« café »"]}),
    ],
)
def test_small_tables(read, content, expected):
    assert read(content).to_dict("list") == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["01000", "02100", "01000", "75001"],
        ["01", "1", "001"],
        ["01", "2A", "75"],
        ["113803", "A/5 21171", "373450", "PC 17599", "330877"],
        ["1", "2", "Ideal"],
        ["0", "1", "2", "5", "10+"] * 2,
        ["1 star", "2 stars", "3 stars"],
        ["1.200", "A.5", "B.5"],
    ],
    ids="_".join,
)
@pytest.mark.parametrize("row", ["1;{}\n", '1;"{}"\n'])
def test_codes_and_labels_are_text(read, cells, row):
    assert read("x;g\n" + "".join(map(row.format, cells)))["g"].tolist() == cells


@pytest.mark.parametrize("last", ["01000", '"01000"', " 01000"])
@pytest.mark.parametrize("other", ["u", "05"])
def test_a_leading_zero_is_seen_far_down(read, last, other):
    table = read("x,g,zip\n" + f"1,{other},75001\n" * 30_000 + f"2,{other},\n3,{other},{last}\n")
    assert table.iloc[-1].tolist() == [3, other, "01000"]


@pytest.mark.parametrize("notes", ["", ",\nSource: us,\n"])
def test_numbers_are_never_taken_for_notes(read, notes):
    table = read("x,y\n1,2\n3,4\n2,9\n,\n5,\n7,\n" + notes)
    assert table["x"].tolist() == [1, 3, 2, 5, 7]


def test_a_number_is_not_taken_for_the_title_of_a_table_without_a_header(read):
    assert read("5,,\n1,7,3\n4,6,5\n", header=False)["V1"].tolist() == [5, 1, 4]


def test_titles_repeated_above_the_names_of_numbers(read):
    table = pd.concat({"A": TOWNS.iloc[:, :2], "B": TOWNS.iloc[:, 2:]}, axis=1)
    assert_frame_equal(read(table.to_csv()), table)


def test_a_table_without_a_header_keeps_its_first_row(read):
    with pytest.warns(UserWarning, match="Line 1 looks like data"):
        guessed = read("5.1,3.5,u\n4.9,3,u\n")
    assert guessed.to_dict("list") == {"V1": [5.1, 4.9], "V2": [3.5, 3], "V3": ["u", "u"]}
    assert_frame_equal(read("5.1,3.5,u\n4.9,3,u\n", header=False), guessed)
    assert list(read("1,2,3\n4,6,5\n", header=True)) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("content", "options", "rows", "columns"),
    [
        ("id,x\n007,1\n3,2\n", {}, ["007", "3"], ["x"]),
        ("N°,x\n1.0,1\n3.0,2\n", {}, ["1.0", "3.0"], ["x"]),
        ("code,x\nNA,1\nFR,2\n", {}, ["NA", "FR"], ["x"]),
        ("kids,x\n0,1\n1,2\n2+,2\n", {}, ["0", "1", "2+"], ["x"]),
        ("age,x\n7,1\n3,2\n", {}, ["1", "2"], ["age", "x"]),
        ("NO,x\n7,1\n3,2\n", {}, ["1", "2"], ["NO", "x"]),
        ("index,x\n0.7,1\n0.3,2\n", {}, ["1", "2"], ["index", "x"]),
        ("g,x\nu,1\nu,2\n", {}, ["1", "2"], ["g", "x"]),
        ("g,x\nu,1\nv,2\n", {"row_names": False}, ["1", "2"], ["g", "x"]),
        ("g,x\nu,1\nv,2\n", {"categories": "g"}, ["1", "2"], ["g", "x"]),
        ("age,x\n7,1\n3,2\n", {"row_names": True}, ["7", "3"], ["x"]),
        ("g,x\nu,05\nv,2\n", {"row_names": "x"}, ["05", "2"], ["g"]),
    ],
)
def test_row_names(read, content, options, rows, columns):
    table = read(content, **options)
    assert (list(table.index), list(table)) == (rows, columns)


def test_gaps(read):
    content = "x,g,y\n1.5,NA,-99\nn/a,EU,2\n,,?\n#N/A,EU,3\n"
    table = read(content, na_values=["?", -99])
    assert table.isna().to_numpy().T.tolist() == [[0, 1, 1, 1], [1, 0, 1, 0], [1, 0, 1, 0]]
    assert read("x,g\n1,NA\n,EU\n", keep_default_na=False)["g"].tolist() == ["NA", "EU"]
    for code in ("-99.0", "-99 ", "-099"):
        assert read(f"x,y\n1,{code}\n2,3\n", na_values=-99)["y"].isna().tolist() == [True, False]


def test_categories_keep_their_spelling_with_numbers_first(read):
    column = read("x,g\n1,10\n1,2\n1,none\n1,01\n", categories=["g"])["g"]
    assert list(column.cat.categories) == ["01", "2", "10", "none"]


def test_the_decimal_mark_can_be_settled_far_down(read):
    table = read("x;y\n" + "1.200;3\n" * 500 + "40;0,5\n")
    assert table.sum().tolist() == [600_040, 1500.5]
    assert read("x;y\n1.200;3\n", decimal=",").iloc[0, 0] == 1200
    assert read("x;y\n1.200;3\n", decimal=".").iloc[0, 0] == 1.2
    assert read("ph;w\n7.125;2,5\n", decimal=".").iloc[0].tolist() == [7.125, 2.5]


@pytest.mark.parametrize(("sep", "mark"), [(",", "."), (";", ",")])
def test_long_decimals_keep_every_digit(read, sep, mark):
    cell = "0.000000123456789012345678"
    assert read(f"x{sep}y\n{cell.replace('.', mark)}{sep}1\n").iloc[0, 0] == float(cell)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(
    seed=st.integers(0, 10**6),
    shape=st.tuples(st.integers(2, 12), st.integers(1, 5)),
    sep=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    label=st.sampled_from([None, False, "name"]),
)
def test_what_pandas_saves_comes_back(read, seed, shape, sep, decimal, quoting, label):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=shape) * 10.0 ** random.integers(-9, 9, shape[1]))
    table = table.add_prefix("x ").add_prefix("row ", axis=0)
    table["g"] = random.choice(["a, b", "c;d", "é"], shape[0])
    if sep == " ":  # unquoted, the semicolons would be taken for the separator
        quoting = csv.QUOTE_ALL
    text = table.to_csv(sep=sep, decimal=decimal, quoting=quoting, index_label=label)
    assert_frame_equal(read(text).rename_axis(None), table, rtol=1e-15, atol=0)


@pytest.mark.parametrize("width", [1, 300])
def test_text_that_pandas_would_parse_stays_as_typed(read, width):
    header, numbers = "".join(f",x{k}" for k in range(width)), ",1.5" * width
    table = read(f",g,b{header}\n007,None,TRUE{numbers}\n08,u,false{numbers}\n")
    assert table[["g", "b"]].to_dict("index") == {
        "007": {"g": "None", "b": "TRUE"},
        "08": {"g": "u", "b": "false"},
    }


def test_columns_that_change_far_down(read):
    """pandas types each piece of a long file apart from the others."""
    rest, rows = ",1" * 150, 9000
    header = "g,x,y" + "".join(f",v{k}" for k in range(150))
    table = read(f"{header}\n4+,0.5,1{rest}\n" + f"01,2,1{rest}\n" * rows + f"01,1 200, NA{rest}\n")
    assert table["g"].value_counts().to_dict() == {"01": rows + 1, "4+": 1}
    assert table["x"].sum() == 2 * rows + 1200.5
    assert table["y"].isna().tolist() == [False] * (rows + 1) + [True]


def test_a_table_can_be_edited(read):
    table = read(CLEAN)
    table.iloc[0] = [0.5, 1, "Est"]
    assert table.iloc[0].tolist() == [0.5, 1, "Est"]
