"""Summaries equal R's line for line, below the call."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyfactominer import PCA, R, load_dataset
from pyfactominer.r.live.session import RError, call, evaluate, printed, to_python
from pyfactominer.text.summaries import summary_pca
from pyfactominer.text.summary import Shown, SummaryTable, summarise


def below_call(text):
    lines = str(text).split("\n")
    assert lines[:2] == ["", "Call:"]
    return lines[lines.index("", 2) :]


def r_summary(fit, **options):
    words = "".join(f", {name.replace('_', '.')} = {name}" for name in options)
    return below_call(printed(f"summary(fit{words})", fit=fit, **options))


def with_rs_numbers(fit):
    """R's result with our field names, so that only the layout is under test."""
    parts = dict.fromkeys(["ind_sup", "quanti_sup", "quali_sup"])
    for name, part in to_python(fit).items():
        if isinstance(part, dict):
            part = SimpleNamespace(**{key.replace(".", "_"): item for key, item in part.items()})
        parts[name.replace(".", "_")] = part
    return SimpleNamespace(**parts | {"call": SimpleNamespace(call="f()")})


ROLES = {"quanti_sup": R[11:12], "quali_sup": R[13]}
ANALYSES = {
    "course": ("decathlon", ROLES),
    "supplementary rows": ("decathlon", ROLES | {"ind_sup": R[30:41]}),
    "unscaled": ("decathlon", ROLES | {"scale_unit": False, "ind_sup": R[1], "ncp": 2}),
    "weighted": ("decathlon", ROLES | {"row_w": np.arange(41) % 3 + 1}),
    "iris": ("iris", {"quali_sup": R[5], "quanti_sup": R[1]}),
    "long names": ("wine", {"quali_sup": R[1:2], "quanti_sup": R[30:31]}),
}


@pytest.mark.parametrize("analysis", ANALYSES)
def test_summary_of_real_data(analysis):
    name, arguments = ANALYSES[analysis]
    table = load_dataset(name)
    res, fit = PCA(table, **arguments), call("PCA", table, graph=False, **arguments)
    for options in [
        {},
        {"nbelements": np.inf},
        {"nbind": 0, "ncp": 1},
        {"nbelements": 2, "nbind": 20, "ncp": 9},
        {"nbelements": 3, "align_names": False},
        *({"nb_dec": decimals} for decimals in range(8)),
    ]:
        assert below_call(res.summary(**options)) == r_summary(fit, **options), options


@pytest.mark.parametrize("unit", [1e-6, 1e-2, 1e3, 1e7, 1e30])
def test_summary_of_tiny_and_huge_values(unit):
    table = load_dataset("decathlon").iloc[:, :10] * unit
    fit = call("PCA", table, scale_unit=False, graph=False)
    assert below_call(PCA(table, scale_unit=False).summary()) == r_summary(fit)


def test_a_row_at_the_centre_has_no_cos2():
    table = pd.DataFrame({"a": [7.0, 0, -2, -5], "b": [1.0, 0, 3, -4]})
    expected = r_summary(call("PCA", table, scale_unit=False, graph=False))
    assert "NaN" in "".join(expected)
    assert below_call(PCA(table, scale_unit=False).summary()) == expected


def test_r_stops_where_we_print():
    table = load_dataset("decathlon").iloc[:, :10]
    fit = call("PCA", table, graph=False)
    with pytest.raises(RError):
        r_summary(fit, nbelements=0)
    expected = r_summary(fit)
    expected = expected[: expected.index("Individuals (the 10 first)") - 1]
    assert below_call(PCA(table).summary(nbelements=0)) == expected

    with pytest.raises(RError):
        r_summary(call("PCA", table[["100m"]], graph=False))
    assert below_call(PCA(table[["100m"]]).summary(align_names=False))[-3:] == [
        "Variables",
        "       Dim.1 ctr cos2  ",
        "100m |     1 100    1 |",
    ]


def test_one_axis_kept():
    table = load_dataset("decathlon")
    fit = call("PCA", table, graph=False, **ROLES)
    assert below_call(PCA(table, ncp=1, **ROLES).summary()) == r_summary(fit, ncp=1)


def test_the_file_is_rs_but_for_trailing_spaces(tmp_path):
    table = load_dataset("decathlon").iloc[:, :5]
    fit = call("PCA", table, graph=False)
    evaluate("summary(fit, ncp = 2, file = path)", fit=fit, path=str(tmp_path / "r.txt"))
    PCA(table).summary(ncp=2, file=tmp_path / "ours.txt")
    ours, theirs = (below_call((tmp_path / name).read_text()) for name in ["ours.txt", "r.txt"])
    assert [line.rstrip() for line in ours] == [line.rstrip() for line in theirs]


names = st.text("abcXY01 ._$<\\éß日本😀\u0301\t", min_size=1, max_size=14) | st.just("n" * 85)
counts = st.sampled_from([1, 2, 3, 10, np.inf])
options = st.fixed_dictionaries(
    {},
    optional={
        "nb_dec": st.integers(0, 7),
        "nbelements": counts,
        "nbind": counts | st.just(0),
        "ncp": st.integers(1, 6),
        "align_names": st.booleans(),
    },
)


@settings(max_examples=120)
@given(st.lists(names, min_size=8, max_size=8, unique=True), options, st.integers(0, 2**32 - 1))
def test_layout_on_random_tables(words, options, seed):
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(8, 15), rng.integers(5, 9)
    labels = rng.permutation([*words, *(f"v{number}" for number in range(23))])
    unit = 10.0 ** rng.choice([0, 0, -9, -3, 3, 5, 7, 12, 40])
    table = pd.DataFrame(rng.normal(size=(rows, columns)) * unit, labels[:rows], labels[-columns:])
    roles = {"ind_sup": rng.integers(4), "quanti_sup": rng.integers(4)}
    roles = {role: np.arange(count) + 1 for role, count in roles.items() if count}
    if rng.random() < 0.7:
        table["g"] = np.resize(labels[15 : 15 + rng.integers(1, 5)], rows)
        roles["quali_sup"] = columns + 1
    scaled, ncp = bool(rng.integers(2)), rng.integers(2, 7)
    fit = call("PCA", table, scale_unit=scaled, ncp=ncp, graph=False, **roles)
    assert below_call(summary_pca(with_rs_numbers(fit), **options)) == r_summary(fit, **options)


def test_the_layout_takes_a_note_and_inertias():
    fit = evaluate("data(children, envir = environment()); CA(children[1:14, 1:5], graph = FALSE)")
    res, expected = with_rs_numbers(fit), r_summary(fit)
    fields = ["coord", "contrib", "cos2"]
    blocks = [
        SummaryTable("Rows", res.row, fields, "inertia"),
        SummaryTable("Columns", res.col, fields, "inertia"),
    ]
    ours = summarise(res, blocks, Shown(3, 10, 10, 3, True, None), note=expected[1])
    assert below_call(ours) == expected


def test_the_layout_takes_axes_without_rules():
    fit = evaluate("data(tea, envir = environment()); MCA(tea[1:4], graph = FALSE)")
    res = with_rs_numbers(fit)
    blocks = [
        SummaryTable("Categories", res.var, ["coord", "contrib", "cos2", "v_test"]),
        SummaryTable("Categorical variables (eta2)", res.var, ["eta2"], ruled=False),
    ]
    ours = summarise(res, blocks, Shown(3, 10, 0, 3, True, None))
    assert below_call(ours) == r_summary(fit, nbind=0)
