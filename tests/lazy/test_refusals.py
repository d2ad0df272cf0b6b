import dask.dataframe as dd
import pytest

import pyfactominer as fm


def test_other_functions_never_load_a_dask_table(tmp_path):
    table = fm.load_dataset("milk")
    lazy = dd.from_pandas(table, npartitions=2)
    for function in (fm.CA, fm.GFA, fm.describe, fm.PCA(table).predict):
        with pytest.raises(TypeError, match="is a Dask table"):
            function(lazy)
    with pytest.raises(ValueError, match=r"res\.compute\(\)"):
        fm.write_rds(fm.PCA(lazy), tmp_path / "res.rds")
