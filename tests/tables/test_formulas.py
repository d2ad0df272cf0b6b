"""Formulas: what they refuse, their limits, and new rows."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyfactominer.tables.formulas.design import fit_formula
from pyfactominer.tables.formulas.evaluation import FUNCTIONS
from pyfactominer.tables.formulas.syntax import parse


@pytest.fixture
def data():
    return pd.DataFrame(
        {
            "g": list("uuvvww"),
            "Petal.Width": [1.0, 2, 3, 4, 5, 9],
            "x": [2, 1, 4, 3, 7, 5],
            "f": list("abcabc"),
            "o": pd.Categorical(list("hlhmml"), list("lmh"), ordered=True),
            "b": [True, False, False, True, True, True],
            "k": [1, 2, 3, 3, 2, 1],
        },
        index=list("pqrstu"),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("g ~ petal.width", "no column 'petal.width'. Did you mean 'Petal.Width'"),
        ("g ~ . - Petal.Widht", "Did you mean 'Petal.Width'"),
        ("g ~ log(X)", r"in log\(X\), there is no column 'X'. Did you mean 'x'"),
        ("G ~ x", "Did you mean 'g'"),
        ("g ~ sqr(x)", "function sqr is not available.*'sqrt'"),
        ("g ~ np.log(x)", "function np.log is not available"),
        ("g ~ Petal Width", "backticks"),
        ("g ~ 100m", "backticks"),
        ("iris$g ~ x", "give their table as data"),
        ("g ~ x +", "it ends where"),
        ("g ~ (x", r"ends where '\)'"),
        ("g ~ `x", "backticks"),
        ("x + k", "then '~'"),
        ("~ x", "then '~'"),
        ("g ~ x ~ k", "exactly one '~'"),
        ("g ~ 1", "leaves no column"),
        ("g ~ x - x", "leaves no column"),
        ("g ~ 2 * x", r"2 is not a term.*I\(\)"),
        ("g ~ x^0.5", r"write I\(x\^2\)"),
        ("g ~ log(f)", "column 'f' holds text"),
        ("g ~ log(x, 2, 3)", "too many positional"),
        ("g ~ log(x, basis = 2)", "basis"),
        ("g ~ I(3)", "not a column"),
        ("g ~ I(f > 1)", "ordered factor"),
        ("g ~ poly(k, 3)", "more than 3 distinct"),
        ("g ~ poly(x, k)", "one column, then a degree"),
        ("g ~ poly(x, 1e9, raw = TRUE)", "at most 25"),
        ("g ~ scale(x * 0)", "divide by 0"),
        ("g ~ relevel(f, 'z')", "no level 'z'"),
        ("g ~ factor(k, labels = c('a', 'b'))", "a label for each"),
        ("g ~ I(x > 0)", "single level"),
        ("g ~ log(-x)", "No row is left"),
        ("poly(x, 2) ~ k", "left side.*one column"),
    ],
)
def test_a_bad_formula_names_its_cause(data, text, message):
    with pytest.raises(ValueError, match=message):
        fit_formula(text, data)


@pytest.mark.parametrize(
    "term", ["open('{}', 'w')", "I(__import__('os').mkdir('{}'))", "{{open('{}', 'w')}}"]
)
def test_python_is_never_run(data, tmp_path, term):
    with pytest.raises(ValueError, match="formula"):
        fit_formula(f"g ~ {term.format(tmp_path / 'made')}", data)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("right", "message"),
    [
        ("x + " * 200_000 + "x", "500,000 characters"),
        ("(" * 5000 + "x" + ")" * 5000, "40 deep"),
        ("-" * 5000 + "x", "40 deep"),
        ("I(" + "x^" * 5000 + "x)", "40 deep"),
        ("*".join(f"I(x + {n})" for n in range(40)), "200,000 terms"),
        ("(" + "+".join(f"I(x + {n})" for n in range(40)) + ")^1e9", "200,000 terms"),
        (":".join(f"factor(x + {n})" for n in range(30)), "limits are 5,000 columns"),
    ],
    ids=range(7),
)
def test_limits(data, right, message):
    with pytest.raises(ValueError, match=message):
        fit_formula(f"g ~ {right}", data)


def test_an_identifier_is_named_before_it_is_coded():
    data = pd.DataFrame({"g": [0, 1] * 3000, "x": 1.0, "id": [f"n{n}" for n in range(6000)]})
    with pytest.raises(ValueError, match="widest term is id, with 5,999"):
        fit_formula("g ~ .", data)


def test_a_long_sum_is_not_deep():
    data = pd.DataFrame(np.eye(3, 1501)).add_prefix("x")
    model = fit_formula("x0 ~ " + " + ".join(data.columns[1:]), data)
    assert model.matrix.equals(data.iloc[:, 1:])


OPERATORS = st.sampled_from([*"+-*/:^>&|", "==", "%in%", "%%"])
CALLS = st.sampled_from([*FUNCTIONS, "", "-", "!", *["poly", "factor", "ifelse", "I"] * 4])
SIDES = st.recursive(
    st.sampled_from([*"xfobk.12T", "'a'"]),
    lambda side: (
        st.builds("{} {} {}".format, side, OPERATORS, side)
        | st.builds("{}({})".format, CALLS, st.lists(side, min_size=1, max_size=3).map(",".join))
    ),
    max_leaves=5,
)


@settings(max_examples=200)
@given(SIDES)
@pytest.mark.filterwarnings("ignore:Dropped")
def test_any_text_gives_a_matrix_or_a_message(side):
    table = pd.DataFrame({"g": list("uuv"), "x": [1.0, 2, 4], "f": list("aba"), "k": [1, 2, 2]})
    table = table.assign(b=table.x > 1, o=pd.Categorical(table.f, ordered=True))
    text = f"g ~ {side}"
    try:
        model = fit_formula(text, table)
    except ValueError as error:
        assert str(error).startswith(("formula: ", "No row is left"))
    else:
        assert parse(f"g ~ {parse(text)[1].text}") == parse(text)
        assert model.design.matrix(table.loc[model.matrix.index]).equals(model.matrix)


def test_plain_terms_share_the_memory_of_the_table(data):
    matrix = fit_formula("g ~ . + log(x)", data).matrix
    assert np.shares_memory(matrix["Petal.Width"].to_numpy(), data["Petal.Width"].to_numpy())


def test_a_pickled_design_codes_single_rows_as_in_the_fit(data):
    text = "g ~ poly(x, 2) + scale(Petal.Width) * f + o + b + factor(k) + as.numeric(factor(f))"
    model = fit_formula(text + " + as.numeric(o) + I(o > 'l') + relevel(f, 'c')", data)
    design = pickle.loads(pickle.dumps(model.design))
    for label, row in data.drop(columns="g").iterrows():
        for one in (row, row.to_dict(), data.loc[[label]].iloc[:, ::-1]):
            np.testing.assert_allclose(design.matrix(one), model.matrix.loc[[label]], atol=1e-14)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"f": "C"}, "'f' has the level 'C', which the fit has not seen. Did you mean 'c'"),
        ({"o": "top"}, "'o' has the level 'top'"),
        ({"k": 4}, "'k' has the level '4'"),
        ({"x": "many"}, "column 'x' holds text"),
    ],
)
def test_new_rows_that_do_not_fit(data, change, message):
    design = fit_formula("g ~ x + f + o + factor(k)", data).design
    with pytest.raises(ValueError, match=message):
        design.matrix(data.assign(**change))


def test_new_rows_need_only_the_columns_in_use(data):
    design = fit_formula("g ~ . - f - o - b - k", data).design
    assert design.matrix({"x": 1, "Petal.Width": 2}).to_numpy().tolist() == [[2, 1]]
    with pytest.raises(ValueError, match=r"lacks the column 'Petal.Width'.*'Petal_Width'"):
        design.matrix({"x": 1, "Petal_Width": 2})


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
def test_gaps_in_new_rows_stay_gaps(data, gap):
    design = fit_formula("g ~ x + f + b + o + factor(k) + I(x > 2)", data).design
    assert design.matrix(dict.fromkeys(data.columns, gap)).isna().all(axis=None)


def test_the_types_of_columns_change_nothing(data):
    text = "g ~ log(x) + f:Petal.Width + b + I(!b & x > 2) + factor(k)"
    model = fit_formula(text, data)
    for other in (data.convert_dtypes(), data.convert_dtypes(dtype_backend="pyarrow")):
        assert fit_formula(text, other).matrix.equals(model.matrix)
        assert model.design.matrix(other).equals(model.matrix)


def test_odd_names_and_repeated_row_labels():
    data = pd.DataFrame({"g": list("uvu"), "a`b": [1, 2, 3], 7: [4, 5, 6], "pi": [0, 1, 0]})
    model = fit_formula("g ~ . + I(pi + `7`)", data.set_axis([0, 0, 1]))
    assert list(model.matrix) == ["`a\\`b`", "`7`", "pi", "I(pi + `7`)"]
    assert model.matrix.iloc[:, -1].tolist() == [4, 6, 6]


def test_columns_that_cannot_be_coded(data):
    with pytest.raises(ValueError, match="'day' is not numeric"):
        fit_formula("g ~ day", data.assign(day=pd.date_range("2024", periods=6)))
    with pytest.raises(ValueError, match="would be named 'fb'"):
        fit_formula("g ~ f + fb", data.assign(fb=1.0))


def test_a_date_or_an_identifier_can_be_taken_out(data):
    dated = data.assign(day=pd.date_range("2024", periods=6))
    assert fit_formula("g ~ . - day", dated).matrix.equals(fit_formula("g ~ .", data).matrix)


def test_numbers_spoilt_by_a_stray_cell_do_not_become_a_factor():
    data = pd.DataFrame({"g": list("uv") * 10, "x": [*(f"{n}.5" for n in range(19)), "n/d"]})
    with pytest.raises(ValueError, match=r"numeric but for 'n/d' in row 19.*factor\(x\)"):
        fit_formula("g ~ x", data)
    assert fit_formula("g ~ factor(x)", data).matrix.shape[1] == 19


def test_the_response_on_the_right_is_dropped(data):
    with pytest.warns(UserWarning, match="also on the right"):
        assert list(fit_formula("g ~ g + x", data).matrix) == ["x"]
