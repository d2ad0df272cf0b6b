"""What each control does to a tab."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyfactominer as fm
from pyfactominer.app import page
from pyfactominer.app.analysis import analysed, clustered
from pyfactominer.app.opening import opening_of, opening_of_file
from pyfactominer.app.settings import METHODS, proposed
from pyfactominer.app.sources import File
from pyfactominer.app.steps import Attempt, literal
from pyfactominer.app.workspace import changed, opened, with_file
from tests.app.screens import DECATHLON, Screen, after, french_file, run_python, tab_on


@pytest.mark.parametrize(
    ("method", "names"),
    {
        "PCA": "decathlon milk wine poulet footsize",
        "CA": "children mortality JO health",
        "MCA": "tea poison hobbies",
        "FAMD": "senso",
        "lda": "iris",
    }.items(),
)
def test_the_method_that_is_proposed(method, names):
    assert {proposed(fm.load_dataset(name)).method for name in names.split()} == {method}


@pytest.mark.parametrize("name", fm.list_datasets().index)
def test_a_bundled_data_set_opens_on_a_result(name):
    assert Screen(tab_on(name)).outcome.axes > 1


def test_scores_are_not_taken_for_counts_nor_names_for_categories():
    scores = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (30, 4))).add_prefix("q")
    table = scores.rename(index="pupil {}".format).assign(mail=[f"m{at}" for at in range(30)])
    assert proposed(table).method == "PCA"
    assert proposed(table).named("out") == ["mail"]


@pytest.mark.parametrize(
    ("control", "value", "words"),
    [
        ("ncp", "1.5", "a whole number from 2"),
        ("ncp", "", "a whole number from 2"),
        ("cos2", "60", "from 0 to under 1"),
        ("cos2", "nan", "from 0 to under 1"),
        ("rows", "42", "42 is out of range"),
        ("rows", "1:x", "There is no row 'x'"),
        ("kind-12", "number", "It stays categorical"),
    ],
)
def test_a_refused_value_changes_nothing_else(control, value, words):
    before = tab_on("decathlon", DECATHLON | {"ncp": "3"})
    refused = changed(before, control, value)
    assert words in refused.refusal.message
    assert replace(refused, refusal=None) == before
    assert changed(refused, "scale", True) == before


def test_roles_outlast_a_method_that_has_no_use_for_them():
    space = tab_on("decathlon", DECATHLON)
    assert after(space, {"method": "MCA"}).settings.named("active") == ["Competition"]
    assert after(after(space, {"method": "lda"}), {"method": "PCA"}) == space


def test_each_step_answers_for_its_own_fault():
    def outcome(name, changes):
        space = tab_on(name, changes)
        found = analysed(space.source.table, space.settings)
        return found, clustered(found, space.clustering)

    found, _ = outcome("milk", {"method": "MCA"})
    assert found.result is None
    assert "needs active categorical columns" in found.said["method"].error
    found, _ = outcome("milk", {"rotate": "4", "ncp": "2"})
    assert found.result is not None
    assert found.said["rotate"].error
    found, grouped = outcome("children", {"rows": "5:18", "clusters": "9"})
    assert found.result is not None
    assert grouped.error


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "content", ["a\n1\n", "a,b\nx,y\n", "a,b\n1,1\n1,1\n", "a,b\n1,\n2,\n3,\n"]
)
def test_a_table_with_nothing_to_analyse_gets_a_message(method, content, tmp_path):
    (tmp_path / "t.csv").write_text(content)
    space = after(with_file(opened(opening_of(None)), File(tmp_path / "t.csv", "t.csv")), {})
    if space.source:
        space = after(space, {"method": method})
        outcome = analysed(space.source.table, space.settings)
        html = str(page.analysis_controls(space, outcome, Attempt()))
        assert outcome.result is not None or 'role="alert"' in html
        assert "unexpectedly" not in html
    else:
        assert 'role="alert"' in str(page.reading(space))


def test_a_bad_file_keeps_the_table_and_a_corrected_one_the_settings(tmp_path):
    path = french_file(tmp_path)
    space = tab_on(path, DECATHLON | {"rows": "2"})
    (tmp_path / "0.csv").write_bytes(b"\0\1\2")
    refused = with_file(space, File(tmp_path / "0.csv", "photo.csv"))
    assert refused.refusal.message.startswith("photo.csv: This is a binary file")
    assert (refused.source, refused.settings) == (space.source, space.settings)
    path.write_bytes(path.read_bytes().replace(b"11,04", b"11,4"))
    again = with_file(refused, File(path, path.name))
    assert again.source.table.iloc[0, 0] == 11.4
    assert (again.settings, again.refusal) == (space.settings, None)


def test_many_columns_are_set_at_once_and_listed_by_page():
    space = tab_on("wine", {"search": "SHAKING", "role-all": "sup"})
    assert space.settings.named("sup", kind="number") == list(
        space.source.table.filter(like="shaking")
    )
    assert len(str(page.preview(tab_on("poulet", {"page": "3"})))) < 200_000


def test_choosing_the_other_axis_swaps_them():
    view = tab_on("milk", {"across": "2"}).view
    assert (view.across, view.up) == (2, 1)


@given(st.text())
def test_any_text_stays_inside_its_quotes(text):
    assert run_python(literal(text).python, {}) == text
    texts = [text, 'a", ', "b,c\\", "d" * 40]
    assert run_python(literal(texts).python, {}) == texts


def decathlon(**options):
    return fm.PCA(fm.load_dataset("decathlon"), quali_sup="Competition", **options)


def bootstrapped():
    sample = np.random.default_rng(0).integers(1, 151, 150)
    return fm.lda("Species ~ .", fm.load_dataset("iris"), subset=fm.R[sample])


RESULTS = {
    "PCA": lambda: decathlon(scale_unit=False, ncp=3, ind_sup=[4, 0], quanti_sup="Rank").flip(2),
    "weights": lambda: decathlon(row_w=fm.survey_weights(np.arange(1, 42))),
    "rotated": lambda: fm.rotate(decathlon().flip(1, 4), 3).flip(2),
    "CA": lambda: fm.CA(fm.load_dataset("children"), row_sup=fm.R[15:18], col_sup=fm.R[6:8]),
    "MCA": lambda: fm.MCA(fm.load_dataset("poison"), quanti_sup=fm.R[2], method="Burt"),
    "FAMD": lambda: fm.FAMD(fm.load_dataset("wine"), sup_var=["Soil", "Typical"]),
    "MFA": lambda: fm.MFA(
        fm.load_dataset("wine"), [2, 5, 24], ["n", "s", "s"], num_group_sup=fm.R[1]
    ),
    "MFA by name": lambda: fm.MFA(fm.load_dataset("milk"), {"b": [4, 0], "a": [1, 2]}),
    "lda": lambda: fm.lda(
        "Species ~ Sepal.Width + Petal.Width",
        fm.load_dataset("iris"),
        prior=[0.2, 0.2, 0.6],
        subset=fm.R[11:150],
    ),
    "lda of a bootstrap sample": bootstrapped,
}


@pytest.mark.parametrize("make", RESULTS.values(), ids=RESULTS)
def test_a_result_opens_as_it_is(make):
    res = make()
    shown = Screen(opened(opening_of(res))).outcome.result
    scores = (one.predict().x if hasattr(one, "scaling") else one._scores() for one in (res, shown))
    np.testing.assert_allclose(*scores, atol=1e-10)


def test_rows_are_set_aside_from_a_sample_and_the_others_keep_their_repeats():
    space = opened(opening_of(res := bootstrapped()))
    sample = res._recipe.arguments["subset"].numbers()
    fitted = Screen(after(space, {"rows": "1:10"})).outcome.result._recipe.arguments["subset"]
    assert Counter(fitted.numbers()) == {row: max(sample.count(row), 1) for row in range(11, 151)}
    assert len(set(sample)) == Screen(after(space, {"kept": ""})).outcome.result.N


def test_the_clusters_of_a_table_open_as_they_are():
    res = fm.HCPC(fm.load_dataset("milk"), nb_clust=4)
    assert Screen(opened(opening_of(res))).clusters.data_clust.equals(res.data_clust)


def test_clusters_open_as_they_are():
    res = fm.HCPC(decathlon(), nb_clust=5, consol=False)
    assert Screen(opened(opening_of(res))).clusters.data_clust.equals(res.data_clust)


@pytest.mark.parametrize("change", [{"kept": ""}, {"method": "FAMD"}])
def test_the_options_of_clusters_are_listed_and_dropped_with_the_others(change):
    space = opened(opening_of(fm.HCPC(decathlon(), nb_clust=5, consol=False)))
    html = page.analysis_controls(space, Screen(space).outcome, Attempt())
    assert "From your result: consol." in str(html)
    assert "fm.HCPC(res, nb_clust=5)" in Screen(after(space, change)).code().python


def test_what_the_app_cannot_take_over_is_refused():
    iris = fm.load_dataset("iris")
    with pytest.raises(TypeError, match=r"no control for the term 'log\(Petal.Width\)'"):
        opening_of(fm.lda("Species ~ log(Petal.Width)", iris))
    with pytest.raises(TypeError, match="Pass its table"):
        opening_of(fm.qda("Species ~ .", iris))
    with pytest.raises(FileNotFoundError, match="no file 'nowhere'"):
        opening_of_file("nowhere")


def test_a_leave_one_out_result_opens_as_its_fit():
    space = opened(opening_of(fm.lda("Species ~ .", fm.load_dataset("iris"), CV=True)))
    assert analysed(space.source.table, space.settings).axes == 2
