import pickle

import pandas as pd

from pyfactominer.tables.record import Record, computed, field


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
