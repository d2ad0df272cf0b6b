import numpy as np
import pytest

from pyfactominer import CA, HCPC, PCA, R, list_datasets, load_dataset
from pyfactominer.methods.cluster.hclust import LINKAGES
from pyfactominer.r.live import session
from tests.parity.check import assert_same
from tests.parity.hcpc_cases import (
    ANALYSES,
    analysed,
    assert_same_hcpc,
    assert_same_partition,
    in_r,
)

TIED = {"iris", "footsize", "senso", "tea", "poison", "poison.text", "hobbies", "health"}
WEIGHTED = ("desc.axes", "call$bw.after.consol")  # wrong in R: see test_hcpc_differences.py
DECATHLON = load_dataset("decathlon")


def both(method, table, **options):
    return method(table, **options), session.call(method.__name__, table, **options, graph=False)


def test_every_data_set_has_a_case():
    assert set(ANALYSES) == set(list_datasets().index)


@pytest.mark.parametrize("name", ANALYSES)
def test_partitions(name):
    ours, theirs = analysed(name)
    for k in (-1, *range(2, 9)):
        for consol in (True, False) if k in (-1, 5) else (True,):
            options = dict(nb_clust=k, consol=consol, description=False)
            assert_same_partition(HCPC(ours, **options), in_r(theirs, **options))


@pytest.mark.parametrize("name", ANALYSES)
def test_whole_results(name):
    skip = WEIGHTED if ANALYSES[name][0] == "CA" else ()
    if name == "mortality":  # R's v-tests are infinite, and so in no order
        skip = (*skip, "desc.var")
    assert_same_hcpc(analysed(name), skip, name in TIED, description=name != "poulet")


@pytest.mark.parametrize(
    "options",
    [
        dict(nb_clust=2, nb_par=2, proba=0.3),
        dict(nb_clust=12, nb_par=1),
        dict(nb_clust=6, order=False),
        dict(nb_clust=6, order=False, consol=False),
        dict(nb_clust=7, iter_max=50, graph_scale="sqrt-inertia"),
        dict(min=2, max=4),
        dict(min=5, max=30),
        dict(min=4, max=4),
        dict(metric="manhattan"),
        dict(metric="maximum", method="complete", consol=False),
        *(dict(method=method, nb_clust=4) for method in LINKAGES),
    ],
    ids=str,
)
def test_options(options):
    assert_same_hcpc(analysed("decathlon"), **options)


@pytest.mark.parametrize("method", ["ward", "average", "centroid"])
@pytest.mark.parametrize("consol", [True, False])
def test_weighted_rows(consol, method):
    pair = both(PCA, DECATHLON.iloc[:, :10], row_w=np.arange(41) % 7 + 1)
    for k in (-1, 6, 8):
        options = dict(nb_clust=k, consol=consol, method=method)
        assert_same_hcpc(pair, (*WEIGHTED, "desc.var"), **options)


@pytest.mark.parametrize("name", ["children", "JO"])
@pytest.mark.parametrize("order", [True, False])
def test_the_columns_of_a_ca(name, order):
    options = dict(cluster_CA="columns", order=order, min=2 if name == "children" else 3)
    assert_same_hcpc(analysed(name), WEIGHTED, name == "JO", **options)


def test_a_ca_with_supplementary_variables():
    table = load_dataset("children").iloc[:14].assign(kind=list("aababbabaabbab"))
    pair = both(CA, table, quanti_sup=R[8], quali_sup=R[9])
    ours, theirs = assert_same_hcpc(pair, (*WEIGHTED, "desc.var")), in_r(pair[1])["desc.var"]
    for name in ("frequency", "test.chi2", "category"):
        assert_same(ours.desc_var[name], theirs[name])
    assert list(ours.desc_var.call.X) == list(theirs["call"]["X"])


@pytest.mark.parametrize("rows", [6, 7, 9, 41])
def test_a_plain_table(rows):
    table = DECATHLON.iloc[:rows, :4]
    assert_same_hcpc((table, table))


def test_a_plain_table_has_its_paragons_on_its_own_columns():
    table = DECATHLON.iloc[:, :4]
    assert_same_hcpc((table, table), metric="manhattan")


def test_a_table_with_a_factor_or_a_gap():
    table = load_dataset("iris")
    assert_same_hcpc((table, table), tied=True, description=False)
    table = DECATHLON.iloc[:, :4].copy()
    table.iloc[3, 2] = np.nan
    with pytest.warns(UserWarning, match="Shot.put"):
        ours = HCPC(table)
    theirs = in_r(table)
    assert_same(ours.data_clust, theirs["data.clust"])
    assert_same(ours.call.X, theirs["call"]["X"])


def test_one_axis():
    assert_same_hcpc(both(PCA, DECATHLON.iloc[:, :4], ncp=1), description=False, nb_clust=3)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", ["decathlon", "geomorphology", "table"])
def test_kk(name, seed):
    pair = (DECATHLON.iloc[:, :10],) * 2 if name == "table" else analysed(name)
    options = dict(kk=8 + 3 * seed, nb_clust=[-1, 3, 6, 8, 7][seed], consol=False, seed=seed)
    ours = assert_same_hcpc(pair, ["call$X"], **options)
    assert_same(ours.call.X.iloc[:, :-1], in_r(pair[1], **options)["call"]["X"].iloc[:, :-1])


def test_the_analysis_in_the_call():
    for name in ("decathlon", "children", "tea"):
        ours, theirs = analysed(name)
        eig = session.run(
            "HCPC(res, 3, graph = FALSE, description = FALSE)$call$t$res$eig", res=theirs
        )
        assert_same(HCPC(ours, 3).call.t.res.eig, eig)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("decathlon", {}),
        ("decathlon", dict(description=False)),
        ("decathlon", dict(proba=1e-200)),
        ("children", {}),
        ("geomorphology", {}),
    ],
)
def test_printout(name, options):
    ours, theirs = analysed(name)
    theirs = session.call("HCPC", theirs, nb_clust=3, graph=False, **options)
    # R names the table of categories after the wrong field.
    expected = session.printed("print(h)", h=theirs).replace('axes$category" ', 'var$category"  ')
    assert str(HCPC(ours, 3, **options)) == expected


@pytest.mark.parametrize(
    "options",
    [
        dict(nb_clust=3),
        dict(nb_clust=3, nb_par=12),
        dict(nb_clust=2, method="single", consol=False, nb_par=1),
    ],
)
def test_printed_paragons(options):
    ours, theirs = analysed("decathlon")
    ours, theirs = HCPC(ours, **options), session.call("HCPC", theirs, graph=False, **options)
    assert str(ours.desc_ind) == session.printed("h$desc.ind", h=theirs)
    assert str(ours.desc_ind.para) == session.printed("h$desc.ind$para", h=theirs)
    assert str(ours.desc_var) == session.printed("h$desc.var", h=theirs)
