import datetime
import pickle

import pandas as pd
import pytest

import pyfactominer as fm

TABLE = pd.DataFrame(
    {"x": [1, 2, 6, None], "g": ["b", "A", None, "b"], "yes": [True, False, True, True]}
)


def test_figures():
    found = pickle.loads(pickle.dumps(fm.describe(TABLE)))
    assert found.numeric.loc["x"].tolist() == [1, 1.5, 2, 3, 4, 6]
    assert found.levels["g"].to_dict() == {"A": 1, "b": 2}
    assert found.levels["yes"].to_dict() == {"FALSE": 1, "TRUE": 3}
    assert found.missing.to_dict() == {"x": 1, "g": 1, "yes": 0}


def test_storage_changes_nothing():
    others = [TABLE.convert_dtypes(), TABLE.astype(object), TABLE.astype({"g": "category"})]
    assert {str(fm.describe(table)) for table in others} == {str(fm.describe(TABLE))}


def test_dates():
    days = [datetime.date(2020, 1, 1), None, datetime.date(2020, 1, 5)]
    found = fm.describe({"day": days, "never": pd.to_datetime([None] * 3)})
    assert found.times["day"]["Mean"] == pd.Timestamp("2020-01-03")
    assert "Mean   :2020-01-03 " in str(found)
    assert found.numeric.shape == (0, 6)


def test_text_stays_text_in_a_notebook():
    page = fm.describe({"<i>": ["<b>"]})._repr_html_()
    assert "&lt;i&gt;" in page and "&lt;b&gt;" in page


@pytest.mark.parametrize("options", [dict(maxsum=0), dict(digits=0), dict(digits=23)])
def test_refusals(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        fm.describe(TABLE, **options)
