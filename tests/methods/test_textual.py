import pickle
import unicodedata
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyfactominer as fm
from pyfactominer import textual

TABLE = pd.DataFrame({"g": list("uvu"), "n": [1, 2, 3], "t": ["L'été, l'hiver", "Été", "a\nb"]})
WORDS = st.lists(st.sampled_from(["thé", "Thé", "tea", "b2", "茶"]), min_size=1, max_size=5)


@given(st.lists(st.tuples(st.sampled_from("uvw"), WORDS), min_size=1, max_size=8))
def test_counts_are_those_of_plain_counting(rows):
    res = textual({"g": [g for g, _ in rows], "t": [", ".join(w) for _, w in rows]}, "t", "g")
    cells = res.cont_table.stack()
    assert cells[cells > 0].to_dict() == Counter((g, w.lower()) for g, own in rows for w in own)
    texts = Counter(word for _, own in rows for word in {w.lower() for w in own})
    assert res.nb_words["nb.list"].to_dict() == texts
    assert res.nb_words["words"].is_monotonic_decreasing


@pytest.mark.parametrize(
    "typed",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("'", "\u2019").replace(" ", "\xa0").replace("\n", "\r\n"),
        str.upper,
    ],
)
@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_text_as_it_is_typed_counts_as_clean_text(typed, dtype):
    table = TABLE.assign(t=TABLE["t"].map(typed).astype(dtype))
    pd.testing.assert_frame_equal(textual(table, "t").cont_table, textual(TABLE, "t").cont_table)


def test_three_columns_are_crossed_and_unused_levels_dropped():
    table = TABLE.assign(h=pd.Categorical(list("ppq"), list("qpz")))
    rows = textual(table, "t", ["h", ["g", "h", "n"]]).cont_table.index
    assert rows.tolist() == ["q", "p", "u.p.1", "u.q.3", "v.p.2"]


def test_texts_that_share_a_name_keep_their_own_rows():
    table = textual(TABLE.set_axis(list("bab")), "t", "t").cont_table
    assert table.sum(axis=1).to_dict() == {"a": 1, "b": 4, "b1": 2}


def test_the_result_pickles_and_its_script_repeats_it():
    res = pickle.loads(pickle.dumps(textual(TABLE, "t", [["n", "g"]], False, " ,")))
    space = {}
    exec(res.python_code(), space)
    pd.testing.assert_frame_equal(space["res"].cont_table, res.cont_table)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("n",), "holds numbers"),
        (("T",), "Did you mean 't'"),
        (("t", "G"), "Did you mean 'g'"),
        (("t", [[]]), "must choose a column"),
        (("t", "g", True, ""), "sep_word"),
        (("g", "g", True, "uv"), "no word"),
        (("t", "g", "FALSE"), "True or False"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        textual(TABLE, *arguments)


def test_a_table_too_large_is_refused():
    with pytest.raises(ValueError, match="Set contingence_by"):
        fm.textual({"t": [f"w{number}" for number in range(16_000)]}, "t")
