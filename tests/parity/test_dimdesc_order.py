"""The order of a description's lines whose p-values are too small for a float."""

import pyfactominer as fm
from pyfactominer.r.live import session

NAMES = """
res <- FactoMineR::MCA(x, quali.sup = 19:22, quanti.sup = 23, graph = FALSE)
lapply(FactoMineR::dimdesc(res)[1:3], function(axis) lapply(axis[c("quali", "category")], rownames))
"""


def test_lines_whose_p_value_is_zero_are_in_rs_order():
    hobbies = fm.load_dataset("hobbies")
    ours = fm.dimdesc(fm.MCA(hobbies, quali_sup=fm.R[19:22], quanti_sup=fm.R[23]))
    for axis, tables in session.run(NAMES, x=hobbies).items():
        for name, lines in tables.items():
            assert list(ours[axis][name].index) == list(lines)
    first = ours["Dim 1"].quali
    zeros = first.index[first["p.value"] == 0]
    assert len(zeros) > 5 and hobbies.columns.get_indexer(zeros).tolist() == sorted(
        hobbies.columns.get_indexer(zeros)
    )
