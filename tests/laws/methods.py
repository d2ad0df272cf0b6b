"""The methods that the laws run over. A method joins by one line."""

import pyfactominer as fm
from tests.laws.harness import Method

METHODS = [
    Method("PCA", fm.PCA, numbers=5, scaled=True),
    Method("unscaled PCA", fm.PCA, numbers=5, options=dict(scale_unit=False)),
    Method("wide PCA", fm.PCA, numbers=45, scaled=True),
    Method("lda", fm.lda, numbers=4, scaled=True, grouped=True),
]
