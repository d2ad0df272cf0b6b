"""A fit to a formula holds no value of a column that its model doesn't use."""

import gzip
import pickle

import numpy as np
import pytest

import pyfactominer as fm
from pyfactominer.r import compare
from pyfactominer.r.live import session

IRIS = fm.load_dataset("iris").assign(email=[f"user{row}@private" for row in range(150)])
FITS = {
    "lda": fm.lda,
    "qda": fm.qda,
    "CV": lambda *given: fm.lda(*given, CV=True),
    "subset": lambda *given: fm.lda(*given, subset=fm.R[20:130]),
    "AFD": fm.AFD,
}
FORMULAS = ["Species ~ log(Petal.Length) + Sepal.Width", "Species ~ . - email"]


def figures(res):
    return next(res[name] for name in ("scaling", "posterior", "u") if name in list(res))


@pytest.mark.parametrize("kind", [object, "category"])
@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("name", FITS)
def test_nothing_that_leaves_holds_them(name, formula, kind, tmp_path):
    res, path, scope = FITS[name](formula, IRIS.astype({"email": kind})), tmp_path / "fit.rds", {}
    fm.write_rds(res, path)
    assert b"@private" not in pickle.dumps(res) + gzip.decompress(path.read_bytes())
    assert "@private" not in res.python_code() + ("" if name == "AFD" else res.r_code())
    exec(res.python_code(), scope)
    exec(res.python_code(data="table"), whole := {"table": IRIS})
    for again in (scope["res"], whole["res"], fm.read_rds(path)):
        np.testing.assert_allclose(figures(again), figures(res))


@pytest.mark.r
@pytest.mark.parametrize("formula", ["Species ~ . - email", "Species ~ . - email - log(x) - x"])
def test_the_gaps_of_a_column_taken_out_still_drop_rows(formula):
    table = IRIS.assign(email=IRIS.email.mask(np.arange(150) == 4), x=np.arange(150) + 1.0)
    with pytest.warns(UserWarning, match="Dropped 1 of 150"):
        res = fm.lda(formula, table)
    assert "@private" not in res.r_code()
    assert compare(res).findings == ()


@pytest.mark.parametrize("formula", [False, True])
def test_a_column_of_weights_is_not_analysed_when_the_fit_is_repeated(formula, tmp_path):
    table, scope = IRIS.drop(columns="email").assign(w=1 + np.arange(150) % 3), {}
    res = fm.AFD(*(("Species ~ .", table) if formula else (table, "Species")), row_w="w")
    exec(res.python_code(), scope)
    fm.write_rds(res, tmp_path / "fit.rds")
    for again in (scope["res"], fm.read_rds(tmp_path / "fit.rds")):
        np.testing.assert_allclose(again.predict().scores, res.scores)


@pytest.mark.parametrize("formula", ["Species ~ Petal.Length", "Species ~ . - email"])
def test_a_fit_on_dask_once_computed(formula):
    table = pytest.importorskip("dask.dataframe").from_pandas(IRIS, 3)
    assert b"@private" not in pickle.dumps(fm.lda(formula, table).compute())


@pytest.mark.r
@pytest.mark.parametrize("formula", FORMULAS)
def test_r_classes_the_fitted_rows_from_the_file(formula, tmp_path):
    fm.write_rds(res := fm.lda(formula, IRIS), path := tmp_path / "fit.rds")
    for rows in ("", ", x"):
        code = f"library(MASS); predict(readRDS(path){rows})$posterior"
        found = session.run(code, path=str(path), x=IRIS)
        np.testing.assert_allclose(found, res.predict().posterior, atol=1e-10)
