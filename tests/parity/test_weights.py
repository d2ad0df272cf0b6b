"""Survey weights, totals and blank rows: R gives our result when it is told what they are."""

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import R
from pyfactominer.r import compare
from pyfactominer.r.live import session
from tests.parity.check import assert_same
from tests.samples import random_table

TABLE = random_table(3, 40, 4, 3)
NUMBERS, FACTORS = TABLE.iloc[:, :4], TABLE.iloc[:, 4:]
COUNTS = fm.load_dataset("children").iloc[:14, :5]
TEA = fm.load_dataset("tea")
WEIGHTS = np.random.default_rng(0).integers(1000, 9000, 40)
WEIGHED = {
    "PCA": lambda w: fm.PCA(TABLE, quali_sup=R[5:7], row_w=w(WEIGHTS)),
    "PCA, weight 0": lambda w: fm.PCA(TABLE, quali_sup=R[5:7], row_w=w([0, *WEIGHTS[1:]])),
    "PCA, by name": lambda w: fm.PCA(TABLE.assign(w=WEIGHTS), quali_sup=R[5:7], row_w=w("w")),
    "CA": lambda w: fm.CA(COUNTS, row_w=w(WEIGHTS[:14])),
    "MCA": lambda w: fm.MCA(FACTORS, quali_sup=R[3], row_w=w(WEIGHTS)),
    "FAMD": lambda w: fm.FAMD(TABLE, row_w=w(WEIGHTS)),
    "MFA": lambda w: fm.MFA(TABLE, [2, 2, 3], list("ssn"), row_w=w(WEIGHTS)),
    "condes": lambda w: fm.condes(TABLE, R[1], w(WEIGHTS), 1),
    "catdes": lambda w: fm.catdes(FACTORS, R[1], 1, w(WEIGHTS)),
    "dimdesc": lambda w: fm.dimdesc(fm.PCA(TABLE, quali_sup=R[5:7], row_w=w(WEIGHTS))),
}


@pytest.mark.parametrize("kind", [fm.survey_weights, fm.count_weights])
@pytest.mark.parametrize("name", WEIGHED)
def test_both_kinds_agree_with_r(name, kind):
    report = compare(WEIGHED[name](kind))
    assert report.ok, str(report)


@pytest.mark.parametrize("name", ["PCA", "PCA, weight 0", "MCA"])
def test_the_r_script_gives_the_tests_of_survey_weights(name):
    res = WEIGHED[name](fm.survey_weights)
    assert_same(res.quali_sup.v_test, session.run(f"{res.r_code()}\nres$quali.sup$v.test"))


def test_r_takes_survey_weights_for_counts():
    table, weights = TEA.iloc[:, [*range(18), 19]], 100 * (1 + np.arange(300) % 7) + 0.5
    code = "MCA(X, quali.sup = 19, row.w = w, graph = FALSE)$quali.sup$v.test"
    theirs = session.run(code, X=table, w=weights)
    assert_same(
        fm.MCA(table, quali_sup="sex", row_w=fm.count_weights(weights)).quali_sup.v_test, theirs
    )
    assert np.asarray(theirs)[0, 0] == pytest.approx(55.45, abs=0.005)


def test_randtest_of_counts_is_rs_on_the_repeated_rows():
    counts = 1 + np.arange(40) % 3
    ours = fm.randtest(fm.discrimin(fm.PCA(NUMBERS, row_w=counts), FACTORS["f1"]), 19, 1, "full")
    rows = np.repeat(np.arange(40), counts)
    repeated = fm.discrimin(NUMBERS.iloc[rows], FACTORS["f1"].iloc[rows])
    wanted = fm.randtest(repeated, 19, 1, "full")
    np.testing.assert_allclose(ours.sim, wanted.sim)
    assert compare(wanted).ok
    assert compare(ours).ok


MARGINS = pd.crosstab(TEA["SPC"], TEA["Tea"], margins=True)
BLANK = TEA.iloc[:, :18].mask(np.outer(np.arange(300) == 0, np.ones(18, dtype=bool)))


@pytest.mark.parametrize(
    ("name", "table", "theirs", "ours"),
    [("CA", MARGINS, 0.01535, 0.06138), ("MCA", BLANK, 1, 0.148)],
)
def test_r_analyses_totals_and_blank_rows(name, table, theirs, ours):
    first = session.run(f"{name}(X, graph = FALSE)$eig[1, 1]", X=table)
    assert np.ravel(first)[0] == pytest.approx(theirs, rel=5e-3)
    with pytest.warns(UserWarning, match="supplementary"):
        res = getattr(fm, name)(table)
    assert res.eig.iloc[0, 0] == pytest.approx(ours, rel=5e-3)
    report = compare(res)
    assert report.ok, str(report)


@pytest.mark.parametrize("holds_weights", [True, False])
def test_a_script_leaves_the_column_of_weights_out_of_a_named_table(holds_weights, tmp_path):
    table = TABLE.copy()
    table.insert(1, "w", WEIGHTS % 4 + 1)
    res = fm.PCA(table, quali_sup=R[6:8], row_w="w")
    fm.write_rds(res, tmp_path / "res.rds")
    stored = fm.read_rds(tmp_path / "res.rds")
    variables = {"x": table if holds_weights else TABLE}
    theirs = session.run(f"{stored.r_code(data='x')}\nres$eig[, 1]", **variables)
    np.testing.assert_allclose(theirs, res.eig.iloc[:, 0])
    exec(fm.HCPC(stored, 3).python_code(data="x"), variables)
    np.testing.assert_allclose(variables["pca"].eig, res.eig)
