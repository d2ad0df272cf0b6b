"""The report's test that groups differ, and its closing R code, against live R."""

import numpy as np
import pytest

import pyfactominer as fm
from pyfactominer.r.live.session import run
from pyfactominer.reports import report_html
from pyfactominer.reports.discriminant import separation
from tests.reports.tables import parsed


@pytest.mark.parametrize(("columns", "groups"), [(2, 2), (2, 3), (5, 2), (4, 5)])
def test_wilks_test_is_that_of_manova(columns, groups):
    group = np.arange(30) % groups
    table = np.random.default_rng(columns).normal(size=(30, columns)) + 0.3 * group[:, None]
    code = 'summary(manova(as.matrix(X) ~ factor(g)), test = "Wilks")$stats[1, 6]'
    found = separation(fm.lda(table, group)).p_values[0]
    np.testing.assert_allclose(found, run(code, X=table, g=group), rtol=1e-9)


def test_the_r_code_gives_the_clusters_of_the_report():
    table = fm.load_dataset("decathlon")
    res = fm.PCA(table, quanti_sup=fm.R[11:12], quali_sup="Competition")
    script = parsed(report_html(res))("pre")[1].get_text()
    sizes = run(f"{script}\nas.vector(table(res$data.clust$clust))", data=table)
    assert list(sizes) == fm.HCPC(res).data_clust["clust"].value_counts(sort=False).tolist()
