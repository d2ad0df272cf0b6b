import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer.r.live import session


def assert_printed_as_r(table, prepare="", **options):
    words = "".join(f", {name} = {name}" for name in options)
    theirs = session.printed(f"{prepare}\nsummary(X{words})", X=table, **options)
    assert str(fm.describe(table, **options)).split("\n") == theirs.split("\n")


@pytest.mark.parametrize(
    "name", ["decathlon", "iris", "wine", "tea", "poison", "children", "geomorphology", "hobbies"]
)
def test_real_tables(name):
    assert_printed_as_r(fm.load_dataset(name))


@pytest.mark.parametrize("digits", [1, 2, 4, 7])
def test_numbers_of_every_size(digits):
    rng = np.random.default_rng(digits)
    columns = {}
    for number in range(150):
        values = rng.lognormal(0, rng.choice([0.1, 1, 5]), 12) * rng.choice([1, 1, 1, -1], 12)
        values = values.round(rng.integers(0, 5)) * 10.0 ** rng.integers(-9, 10)
        gaps = (rng.random(12) < 0.1) & (np.abs(values) < np.abs(values).max())
        values[gaps & (np.abs(values).max() > 0.01)] = np.nan  # for smaller ones, see below
        columns["x" * (number % 17) + str(number)] = values
    assert_printed_as_r(pd.DataFrame(columns), digits=digits)


def test_r_shows_small_numbers_as_zero_beside_a_gap():
    table = pd.DataFrame({"x": [1e-9, 3e-9, np.nan]})
    assert "Max.   :0 " in session.printed("summary(X)", X=table)
    whole = session.printed("summary(X)", X=table.dropna())
    assert str(fm.describe(table)).split("\n")[:-1] == whole.split("\n")


def test_odd_numbers():
    inf, nan = np.inf, np.nan
    columns = [[-1, inf, 3], [-inf, inf, 1], [nan] * 3, [0, 0, 0], [1e5] * 3, [nan, 2, nan]]
    assert_printed_as_r(pd.DataFrame(dict(zip("abcdef", columns, strict=True))))


@pytest.mark.parametrize("maxsum", [2, 3, 7, 30])
def test_factors_and_text(maxsum):
    rng = np.random.default_rng(0)
    names = ["a", "B", "été", "日本", "long name", "z", "y", "x", "w", "back\\slash", "tab\t"]
    table = pd.DataFrame({f"f{n}": rng.choice(names[:n], 120) for n in range(1, 12)})
    table = table.join(table.mask(rng.random(table.shape) < 0.1).add_suffix(" 日"))
    table["unused"] = pd.Categorical(["v"] * 120, ["w", "v"], ordered=True)
    table["empty"] = pd.Categorical([None] * 120)
    assert_printed_as_r(table, maxsum=maxsum)


def test_booleans():
    gappy = pd.array([True, None, False] * 4, dtype="boolean")
    table = pd.DataFrame({"a": [True] + [False] * 11, "b": True, "c": gappy})
    assert_printed_as_r(table, "X[] <- lapply(X, as.logical)")


def test_dates_and_durations():
    start = pd.Timestamp("2020-01-01")
    days, seconds = np.array([0, 3, 10, 400, np.nan]), np.array([36000, 5, 99999, 7e6, 12])
    table = pd.DataFrame(
        {
            "day": start + pd.to_timedelta(days, "D"),
            "time": start + pd.to_timedelta(seconds, "s"),
            "span": pd.to_timedelta(seconds, "h"),
        }
    )
    theirs = session.printed(
        """summary(data.frame(day = as.Date("2020-01-01") + days,
            time = as.POSIXct("2020-01-01", tz = "UTC") + seconds,
            span = as.difftime(seconds / 24, units = "days")))""",
        days=days,
        seconds=seconds,
    )
    assert str(fm.describe(table)) == theirs


def test_figures():
    table = fm.load_dataset("decathlon")
    found = fm.describe(table)
    theirs = session.run("t(sapply(X[1:12], summary))", X=table)
    pd.testing.assert_frame_equal(found.numeric, theirs, rtol=1e-14)
    assert (
        found.levels["Competition"].to_dict() == session.run("summary(X[[13]])", X=table).to_dict()
    )
