import datetime
import io

import openpyxl
import pytest

from pyfactominer.io import workbook

TABLE = [["name", "x", 2020], ["a", 1.234, 5], ["b", 1 / 3, 6]]
READ = {"x": {"a": 1.234, "b": 1 / 3}, "2020": {"a": 5, "b": 6}}


def xlsx(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def test_an_offset_table_under_a_title_after_a_cover_sheet(read):
    rows = [["Results"], [], *([None, None, *row] for row in TABLE), [], ["Source: us"]]
    assert read(xlsx(cover=[["Read me"]], data=rows)).to_dict() == READ


def test_choice_of_sheet(read):
    content = xlsx(old=[["u", "v"], [1, 2]], new=TABLE)
    with pytest.warns(UserWarning, match="Read the sheet 'old', not 'new'"):
        assert list(read(content)) == ["u", "v"]
    assert read(content, sheet="new").to_dict() == read(content, sheet=1).to_dict() == READ
    with pytest.raises(ValueError, match="Did you mean 'new'"):
        read(content, sheet="news")


def test_numbers_stored_as_text_dates_and_booleans(read):
    day = datetime.datetime(2024, 1, 31)
    table = read(xlsx(a=[["x", "d", "b"], [1.234, day, True], ["2,5", day, False]]))
    assert table.to_dict("list") == {
        "x": [1.234, 2.5],
        "d": ["2024-01-31"] * 2,
        "b": ["TRUE", "FALSE"],
    }


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("#DIV/0!", "'#DIV/0!' on line 4"),
        ("1,234", "could be 1234 or 1.234"),
        ("=B2+B3", "row 4, column 2 has no saved value"),
    ],
)
def test_bad_cells(read, cell, message):
    with pytest.raises(ValueError, match=message):
        read(xlsx(a=[*TABLE, ["c", cell, 7]]))


@pytest.mark.parametrize("limit", ["MOST_UNPACKED", "MOST_CELLS"])
def test_size_limits(read, monkeypatch, limit):
    monkeypatch.setattr(workbook, limit, 8)
    with pytest.raises(ValueError, match=r"Save the sheet as \.csv"):
        read(xlsx(a=TABLE))
