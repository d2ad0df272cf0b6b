"""The page: what it says, what it holds, and how it is written."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from string import Formatter

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer.methods.engine.factorial import Factorial
from pyfactominer.reports import clusters, report, report_html
from pyfactominer.reports.page import Language, phrases
from pyfactominer.results.blocks import Individuals, Variables
from tests.reports.tables import blobs, headings, noise, parsed, planted, words

IRIS = fm.load_dataset("iris")
X = IRIS.iloc[:, :4]
CHILDREN = fm.load_dataset("children")
POISON = fm.load_dataset("poison")
RESULTS = {
    "PCA": lambda: fm.PCA(IRIS, ind_sup=[0, 1], quanti_sup="Sepal.Width", quali_sup="Species"),
    "CA": lambda: fm.CA(CHILDREN, row_sup=fm.R[15:18], col_sup=fm.R[6:8]),
    "MCA": lambda: fm.MCA(POISON, quanti_sup=fm.R[1:2], quali_sup=fm.R[3:4]),
    "FAMD": lambda: fm.FAMD(IRIS),
    "GFA": lambda: fm.GFA(X),
    "MFA": lambda: fm.MFA(IRIS, group=[2, 2, 1], type=["s", "s", "n"]),
    "HMFA": lambda: fm.HMFA(IRIS, H=[[2, 2, 1], [2, 1]], type=["s", "s", "n"]),
    "DMFA": lambda: fm.DMFA(IRIS, num_fact="Species"),
    "rotated": lambda: fm.rotate(fm.PCA(planted()), 2),
    "one axis": lambda: fm.PCA(X, ncp=1),
    "HCPC": lambda: fm.HCPC(fm.PCA(X), kk=20, consol=False),
    "HCPC of columns": lambda: fm.HCPC(fm.CA(CHILDREN.iloc[:14, :5]), cluster_CA="columns"),
    "lda": lambda: fm.lda("Species ~ .", IRIS),
    "qda": lambda: fm.qda("Species ~ .", IRIS),
    "AFD": lambda: fm.AFD(X, IRIS.Species == "setosa", row_w=np.arange(150) % 3 + 1),
    "discrimin": lambda: fm.discrimin(IRIS, "Species"),
}


@pytest.mark.parametrize("method", RESULTS)
def test_every_method_has_a_whole_and_self_contained_page(method):
    page = report_html(RESULTS[method](), "fr")
    soup, found = parsed(page), headings(page)
    assert soup.html["lang"] == "fr"
    assert (found[0], found[-1]) == ("En bref", "Code pour refaire l’analyse")
    assert any(re.match("Axe.1", one.get_text()) for one in soup("h3"))
    assert soup("img")
    assert all(
        one["src"].startswith("data:image/png;base64,") and one["alt"] for one in soup("img")
    )
    assert not soup(["script", "link", "a", "iframe", "object"])
    assert not re.search(r"https?:|url\(|@import", page)
    assert len(page) < 500_000
    for code in [*soup(["pre", "bdi"]), *soup("td", string="–")]:
        code.decompose()
    assert not re.search(r"\d\.\d|\d%|[][{}|–]|\bnan\b|\b(the|and|axis)\b", soup.main.get_text())


def test_sentences_carry_their_figures(undrawn):
    decathlon = fm.load_dataset("decathlon")
    res = fm.PCA(decathlon, quanti_sup=fm.R[11:12], quali_sup=fm.R[13])
    english, french = (words(report_html(res, language)) for language in ("en", "fr"))
    assert "on the right tend to have high values of Long.jump (r = 0.74)" in english
    assert "low values of 100m (r = −0.77)" in english
    assert "at the top tend to have high values of Discus (r = 0.61)" in english
    assert "higher values of Points (r = 0.96), and lower values of Rank (r = −0.67)" in english
    assert "4 clusters, of 12, 14, 12 and 3 individuals" in english
    assert "à droite, Karpov (ctr = 15,9 % ; cos² = 0,85)" in french
    assert "On retient 3 axes, qui portent 64,1 % de l’inertie. Les 2 derniers sont" in french
    assert "100m (11,301 contre 10,998 ; v = 4,7)" in french


def test_a_classifier_reports_its_errors(undrawn):
    text = words(report_html(fm.qda("Species ~ .", IRIS)))
    assert "misclassifies 2.0%" in text
    assert "(leave-one-out), the error rate is 2.7%" in text
    assert "largest group would give 66.7%" in text
    assert "individuals of versicolor in virginica (6.0% of them)" in text


def test_an_outlier_is_named_with_its_figures(undrawn):
    table = planted()
    table.loc["row7"] = 12 * np.array([1, 1, 1, -1, -1, 0, 0, 0, 0, 0])
    res = fm.PCA(table)
    share = res.ind.contrib.loc["row7", "Dim.1"]
    assert re.search(
        f"row7 lies .* on axis 1, and alone makes up {share:.1f}%", words(report_html(res))
    )


@pytest.mark.parametrize(
    "method", ["PCA", "rotated", "HCPC", "CA", "MCA", "FAMD", "GFA", "MFA", "lda", "qda", "AFD"]
)
def test_on_noise_nothing_is_interpreted(method, undrawn):
    page = report_html(noise(method, 1))
    assert "The analysis finds no structure" in words(page)
    assert [one.get_text() for one in parsed(page)("h3")] == ["Python", "R"]
    assert not re.search(r"opposes|reflects|tend to|High mean|commonest", words(page))


def test_groups_that_any_table_would_part_are_not_interpreted():
    with pytest.warns(UserWarning, match="collinear"):
        fit = fm.lda(np.random.default_rng(0).normal(size=(12, 30)), list("ab") * 6)
    page = report_html(fit)
    assert "No structure can be shown" in words(page)
    assert not parsed(page)("img")


def test_ncp_describes_axes_anyway_and_keeps_the_warning(undrawn):
    text = words(report_html(noise("PCA", 1), ncp=2))
    assert "finds no structure" in text
    assert text.count("not clearly above noise") == 2


def test_clusters_can_be_left_out_and_are_when_they_would_take_long(undrawn, monkeypatch):
    res = fm.PCA(blobs(3)[0])
    assert "Clusters" in headings(report_html(res))
    page = report_html(res, clusters=False)
    assert "Clusters" not in headings(page)
    assert "HCPC" not in words(page)
    monkeypatch.setattr(clusters, "_MANY_ROWS", 50)
    assert "not consolidated" in words(report_html(res))
    monkeypatch.setattr(clusters, "_MOST_WORK", 0)
    assert "Clustering 90 rows on 5 axes would take long" in words(report_html(res))


def test_an_unknown_method_gets_a_generic_report(undrawn):
    class Other(Factorial):
        title = "Another analysis"
        ind: Individuals
        var: Variables
        call: object

    res = fm.PCA(planted())
    text = words(report_html(Other(res.eig, res.ind, res.var, res.call)))
    assert text.startswith("Another analysis")
    assert "The first 2 axes are worth keeping" in text
    assert "no code to show" in text


NASTY = ["<b>x</b>", "$x_^$", "a \"b\" 'c'", "{n} [a|b]", "&amp; </pre><script>", r"\frac{"]


@pytest.mark.parametrize("method", ["FAMD", "CA", "lda", "two groups"])
def test_names_stay_text(method):
    table, group = blobs(3, size=8)
    rows = [f"<i>${at}_^$" for at in range(24)]
    table = table.set_axis(NASTY, axis=1).set_axis(rows)
    levels = np.array(["<u>$a_^$", "<s>&lt;", "\"'"])[group]
    res = {
        "FAMD": lambda: fm.FAMD(table.assign(**{"<em>=$": levels})),
        "CA": lambda: fm.CA((table.abs() * 10).round()),
        "lda": lambda: fm.lda(table, levels),
        "two groups": lambda: fm.lda(table, levels[np.minimum(np.arange(24), 15)]),
    }[method]()
    soup = parsed(report_html(res, title="</title><b>$x_^$"))
    assert not soup(["b", "i", "u", "s", "em", "script"])
    assert soup.title.get_text() == soup.h1.get_text() == "</title><b>$x_^$"
    assert set(NASTY) <= {one.get_text() for one in soup("bdi")}


def test_the_code_repeats_the_analysis(undrawn):
    table = blobs(2)[0]
    page = report_html(fm.PCA(table, ncp=3).flip(1), data="survey")
    exec(parsed(page).pre.get_text(), space := {"survey": table})
    assert space["res"].data_clust["clust"].value_counts().tolist() == [30, 30]
    pd.testing.assert_frame_equal(space["pca"].ind.coord, fm.PCA(table, ncp=3).flip(1).ind.coord)


def test_the_code_holds_no_value_of_a_row(undrawn):
    table, group = blobs(3)
    table.iloc[40, 0], weights = 0.1234567, np.full(90, 1.7654321)
    weights[0] = 1
    secret = np.array(["ill", "cured", "dead"])[group]
    for res in (
        fm.PCA(table, row_w=weights),
        fm.lda(table, secret),
        fm.AFD(table, secret, weights),
    ):
        page = report_html(res)
        assert not re.search(r"0\.12345|1\.76543", words(page))
        for code in parsed(page)("pre"):
            assert "cured" not in code.get_text()
            assert re.search("# First set (row_w|grouping|groups), whose", code.get_text())
        compile(parsed(page).pre.get_text(), "report", "exec")


def test_the_code_asks_for_many_rows_in_the_language_of_the_page(undrawn):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(12_500, 2)))
    page = report_html(fm.lda(table, np.arange(12_500) % 2), "fr")
    starts = [code.get_text().split(",")[0] for code in parsed(page)("pre")]
    assert starts == ["# Définir d’abord grouping"] * 2


def test_a_result_without_its_call_has_no_code(undrawn):
    assert not parsed(report_html(replace(fm.PCA(X), _recipe=None)))("pre")


def test_both_languages_have_every_phrase_and_value():
    for key, phrase in phrases().items():
        english, french = (
            {field for _, field, *_ in Formatter().parse(phrase[code])} - {None, "n"}
            for code in ("en", "fr")
        )
        assert english == french, key


def test_numbers_and_agreement():
    en, fr = Language("en"), Language("fr")
    assert [en("count.row", n=n) for n in (0, 1, 2000)] == ["0 rows", "1 row", "2,000 rows"]
    assert [fr("count.row", n=n) for n in (0, 1, 2)] == ["0 ligne", "1 ligne", "2 lignes"]
    assert fr.number(-1234.567) == "−1\N{NO-BREAK SPACE}234,57"
    assert (en.number(-0.001), en.measure(2019.26, 3), en.measure(2e-9)) == (
        "0.00",
        "2,019.26",
        "2.000e−09",
    )


def test_threads_write_the_same_page():
    fit = fm.lda("Species ~ .", IRIS)
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(report_html, [fit] * 3))) == 1


def test_pyplot_is_never_loaded_so_no_figure_or_backend_is_touched():
    script = (
        "import sys, pyfactominer as fm, pyfactominer.reports as reports\n"
        "assert not {'matplotlib', 'pandas'} & set(sys.modules)\n"
        "reports.report_html(fm.PCA(fm.load_dataset('iris'), quali_sup='Species'))\n"
        "assert 'matplotlib.pyplot' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_file_is_replaced_only_when_asked_and_when_all_went_well(tmp_path, undrawn):
    fit, path = fm.lda("Species ~ .", IRIS), tmp_path / "new" / "iris.html"
    assert report(fit, path, "fr") == path
    assert path.read_text("utf-8") == (french := report_html(fit, "fr"))
    with pytest.raises(FileExistsError):
        report(fit, path)
    with pytest.raises(ValueError, match="ncp=3"):
        report(fit, path, overwrite=True, ncp=3)
    assert path.read_text("utf-8") == french
    report(fit, path, overwrite=True)
    assert "In brief" in path.read_text("utf-8")
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"language": "de"}, ValueError, "language='de'"),
        ({"ncp": 9}, ValueError, "more than the 4"),
        ({"clusters": "no"}, TypeError, "clusters must be"),
        ({"data": X}, TypeError, "data must be"),
        ({"data": "my table"}, ValueError, "data must be"),
        ({"path": "out.pdf"}, ValueError, "must end in .html"),
        ({"res": X}, TypeError, "not a DataFrame"),
    ],
)
def test_bad_arguments_are_named(options, error, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error, match=message):
        report(**{"res": fm.PCA(X), "path": "out.html", **options})
    assert not list(tmp_path.iterdir())
