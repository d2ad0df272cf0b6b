import pickle

import pandas as pd
import pytest

from pyfactominer import PCA
from pyfactominer.results.record import Record, computed, field


class Points(Record):
    coord: pd.DataFrame = field(signed=True)
    extra: int | None = None

    @computed(r_name="Twice")
    def twice(self):
        CALLS.append(1)
        return self.coord * 2

    @computed(present=lambda points: points.extra is not None)
    def extra_too(self):
        return self.extra


CALLS = []


def test_a_computed_field_is_listed_cached_protected_and_flipped():
    points = Points(pd.DataFrame({"Dim.1": [1.0]}))
    assert (points.keys(), points.extra_too, CALLS) == (["coord", "Twice"], None, [])
    edited = points["Twice"]
    edited.iloc[0, 0] = 9
    assert (points.twice.iloc[0, 0], CALLS) == (2, [1])
    assert points._reversed(0).twice.iloc[0, 0] == -2
    assert pickle.loads(pickle.dumps(points)).twice.iloc[0, 0] == 2
    assert Points(points.coord, 3)["extra.too"] == 3


def test_a_block_prints_its_tables_and_keeps_a_short_repr():
    points = Points(pd.DataFrame({"Dim.1": [1.5]}, ["<b>"]))
    assert repr(points) == "<Points: coord, Twice>"
    assert str(points) == "$coord\n     Dim.1\n<b>    1.5\n\n$Twice\n     Dim.1\n<b>    3.0"
    page = points._repr_html_()
    assert (page.count("<table"), "<b>" in page, "&lt;b&gt;" in page) == (2, False, True)


def test_a_record_with_its_own_repr_prints_that():
    class Told(Record):
        size: int

        def __repr__(self):
            return "told"

    assert (str(Told(1)), Told(1)._repr_html_()) == ("told", None)


@pytest.mark.parametrize(
    ("name", "hint"), [("Coord", "Did you mean 'coord'"), ("ind", "underscores here: 'ind_sup'")]
)
def test_a_wrong_attribute_offers_the_right_one(name, hint):
    class Fit(Points):
        ind_sup: int = 0

    with pytest.raises(AttributeError, match=hint):
        getattr(Fit(pd.DataFrame()), name)


def test_dollar_signs_in_a_block_make_no_formula():
    table = pd.DataFrame({"a $": [1.0, 2, 4], "b $": [3.0, 1, 2]}, ["$x", "y$", "z"])
    page = PCA(table).ind._repr_html_()
    assert page.count("$") == page.count("<span>$</span>") > 0
