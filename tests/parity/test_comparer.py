"""The comparer must be able to fail."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer.r.checking.comparer import Freedom
from pyfactominer.r.live import session
from pyfactominer.tables.levels import collation_key
from tests.parity.check import differences, freedom_of


@pytest.fixture(scope="module")
def pair():
    table, options = fm.load_dataset("decathlon"), dict(quanti_sup=fm.R[11:12], quali_sup=fm.R[13])
    return fm.PCA(table, **options), session.call("PCA", table, **options, graph=False)


def test_the_pinned_versions_are_the_ones_running():
    versions = session.run("c(R.version.string, format(packageVersion('FactoMineR')))")
    assert versions[0].startswith("R version 4.5")
    assert versions[1] == "2.13"


def test_a_reversed_axis_is_found_in_every_signed_field(pair):
    ours, theirs = pair
    assert freedom_of(theirs) == Freedom()
    assert differences(ours, theirs) == []
    paths = (
        "var$coord var$cor ind$coord svd$U svd$V quanti.sup$coord quanti.sup$cor "
        "quali.sup$coord quali.sup$v.test"
    )
    wanted = [f"${path}: column 2 has the opposite sign" for path in paths.split()]
    assert differences(ours.flip(2), theirs) == wanted


def test_a_wrong_label_is_found(pair):
    ours, theirs = pair
    wrong = replace(ours, var=replace(ours.var, cos2=ours.var.cos2.rename({"100m": "X100m"})))
    assert differences(wrong, theirs) == ["$var$cos2: label 'X100m' (index), and '100m' in R"]
    wrong = replace(ours, eig=ours.eig.rename(columns=str.title))
    assert len(differences(wrong, theirs)) == 1


def test_a_missing_or_an_extra_field_is_found(pair):
    ours, theirs = pair
    assert differences(replace(ours, quanti_sup=None), theirs) == ["$quanti.sup: missing here"]
    extra = replace(ours, ind_sup=ours.predict(ours.call.X))
    assert differences(extra, theirs) == ["$ind.sup: not in R's result"]


@pytest.mark.parametrize("error", [1e-7, np.nan, np.inf])
def test_one_wrong_cell_is_found(pair, error):
    ours, theirs = pair
    cos2 = ours.ind.cos2
    cos2.iloc[30, 4] += error
    (found,) = differences(replace(ours, ind=replace(ours.ind, cos2=cos2)), theirs)
    assert found.startswith("$ind$cos2")


def test_a_tiny_p_value_is_compared_relative_to_itself():
    theirs = pd.DataFrame({"p.value": [0.04, 1e-30]}, index=["a", "b"])
    assert differences(theirs.mul([1, 1.001], axis=0), theirs)


def test_wrong_text_or_level_order_is_found():
    theirs = pd.Series(pd.Categorical(["a", "b"]))
    assert differences(pd.Series(pd.Categorical(["b", "a"])), theirs)
    assert differences(theirs.cat.reorder_categories(["b", "a"]), theirs)


def test_tied_axes_may_turn_in_their_plane_and_no_further():
    theirs = pd.DataFrame(np.eye(4)[:, :3], columns=["Dim.1", "Dim.2", "Dim.3"])
    turned = (theirs @ [[0.6, 0.8, 0], [-0.8, 0.6, 0], [0, 0, 1]]).set_axis(theirs.columns, axis=1)
    assert differences(turned, theirs, Freedom(tied=((0, 1),))) == []
    assert differences(turned, theirs, Freedom(tied=((1, 2),)))
    assert differences(turned, theirs, Freedom(unsigned=(0, 1)))


def test_text_sorts_as_in_a_desktop_r():
    rng = np.random.default_rng(0)
    letters = list("aAbBeEéÉèzZçc19 _-+.'<>=")
    words = sorted({"".join(rng.choice(letters, rng.integers(1, 5))) for _ in range(500)})
    assert sorted(words, key=collation_key) == list(session.run("sort(words)", words=words))


def test_an_error_in_r_leaves_its_contrasts_as_they_were():
    with pytest.raises(session.RError):
        session.run("condes(data.frame(a = 1:4, b = c(2, 1, 4, 3), k = factor('k')), 1)")
    assert list(session.run("getOption('contrasts')")) == ["contr.treatment", "contr.poly"]


def test_a_skipped_parity_test_fails_in_ci(tmp_path, monkeypatch):
    (tmp_path / "conftest.py").write_text((Path(__file__).parents[1] / "conftest.py").read_text())
    (tmp_path / "parity").mkdir()
    (tmp_path / "parity" / "test_it.py").write_text("import pytest\ndef test(): pytest.skip()")
    for value, status in [("", 0), ("true", 1)]:
        monkeypatch.setenv("CI", value)
        run = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True)
        assert run.returncode == status
