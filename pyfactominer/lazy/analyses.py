"""The analyses that take a Dask table, as `methods.dispatch` finds them."""

from pyfactominer.lazy.discriminant import AFD, lda
from pyfactominer.lazy.famd import FAMD
from pyfactominer.lazy.mca import MCA
from pyfactominer.lazy.pca import PCA

__all__ = ["AFD", "FAMD", "MCA", "PCA", "lda"]
