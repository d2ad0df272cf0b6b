"""What is refused on Dask, and in which words."""

import numpy as np
import pandas as pd
import pytest

import pyfactominer as fm
from pyfactominer import AFD, FAMD, MCA, PCA, R, lda
from tests.lazy.tables import FACTORS, NUMBERS, cut, dd, mixed


def late_objects():
    """The first rows don't show that `c` holds numbers."""
    return mixed().assign(c=[None] * 60 + [*range(60)]).astype({"c": object})


def spoilt(name, value):
    table = mixed().astype({name: float if isinstance(value, float) else object})
    table.loc["row95", name] = value
    return cut(table, [0, 0, 60, 120])


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda t: MCA(t[FACTORS], level_ventil=0.1), "level_ventil is not available"),
        (lambda t: MCA(t[FACTORS], tab_disj=np.eye(2)), "tab_disj is not available"),
        (lambda t: FAMD(t, tab_disj=np.eye(2)), "tab_disj is not available"),
        (lambda t: lda("h ~ a", t, CV=True), "CV=True is not available"),
        (lambda t: lda("h ~ a", t, method="t"), "method='t' is not available"),
        (lambda t: lda("h ~ I(a - mean(a))", t), r"mean\(\), in I\(a - mean\(a\)\)"),
        (lambda t: PCA(t, quali_sup=FACTORS).plot(ellipse=True, sample=9), "confidence ellipse"),
        (PCA, "column 'f' holds text, such as"),
        (MCA, "Column 'a' holds quantities"),
        (lambda t: lda(t, "h"), "column 'f' holds text"),
        (lambda t: PCA(t[NUMBERS], row_w="e"), "row_w: there is no column 'e'"),
        (lambda t: FAMD(t, row_w="f"), "row_w must hold numbers"),
        (lambda t: FAMD(t, row_w="b"), "the weight of row 'row"),
        (lambda t: FAMD(t, row_w="d", sup_var="d"), "two roles"),
        (lambda t: FAMD(t, row_w=t.d * 0), "every weight is 0"),
        (lambda t: FAMD(t, row_w=t.d.repartition(npartitions=1)), "row_w has 1 partition"),
        (lambda t: FAMD(t, row_w=t.d[t.c > 0]), "row_w doesn't have the rows"),
        (lambda t: FAMD(t, ind_sup=t.d), "Series of booleans"),
        (lambda t: FAMD(t, ind_sup=t.d > 0), "No active row"),
        (lambda t: FAMD(t, ind_sup="row999"), "there is no row 'row999'"),
        (lambda t: FAMD(t, ind_sup=R[3, 3]), "'row2' is chosen twice"),
        (lambda t: FAMD(t.rename(columns={"a": "__weight__"})), "'__weight__' is reserved"),
        (lambda t: MCA(t[FACTORS], quanti_sup="f"), "quanti_sup: column 'f' holds text"),
        (lambda t: FAMD(t[t.d < 0]), "base is empty"),
        (lambda t: FAMD(t, ind_sup=R[2:120]), "only one active row"),
        (lambda t: FAMD(t.assign(e=np.nan)), "'e' has only missing values"),
        (lambda t: FAMD(t.assign(e=t.d * 1e200)), "'e' is too large"),
        (lambda t: FAMD(mixed(), row_w=t.d), "base must be a Dask DataFrame"),
        (lambda t: FAMD(spoilt("c", np.inf)), "'c' has an infinite value in row 'row95'"),
        (lambda t: FAMD(cut(late_objects(), [0, 60, 120])), "held as objects, as in 'c'"),
        (lambda t: lda(spoilt("c", np.nan)[["c", "h"]], "h"), "column 'c', row 'row95'"),
        (lambda t: lda(spoilt("h", None)[["c", "h"]], "h"), "missing value in row 'row95'"),
        (lambda t: AFD(t[NUMBERS], t.h, t.d * (t.h == "y")), "weight of 0 in group 'n'"),
    ],
)
def test_refusals(work, message):
    with pytest.raises((ValueError, TypeError), match=message):
        work(cut(mixed(), [0, 0, 60, 120]))


def test_an_identifier_is_refused_even_if_each_partition_has_few_rows():
    table = pd.DataFrame({"id": np.arange(6000).astype(str), "x": np.arange(6000.0)})
    with pytest.raises(ValueError, match="'id' has over 5,000 different values"):
        FAMD(cut(table, [0, 3000, 6000]))


def test_other_functions_never_load_a_dask_table(tmp_path):
    table = fm.load_dataset("milk")
    lazy = dd.from_pandas(table, npartitions=2)
    for function in (fm.CA, fm.GFA, fm.describe, fm.PCA(table).predict):
        with pytest.raises(TypeError, match="is a Dask table"):
            function(lazy)
    with pytest.raises(ValueError, match=r"res\.compute\(\)"):
        fm.write_rds(fm.PCA(lazy), tmp_path / "res.rds")
