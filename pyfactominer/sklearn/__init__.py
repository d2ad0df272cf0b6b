"""PCA, CA, MCA, FAMD and LDA as scikit-learn estimators. `result_` holds the full result."""

from importlib.util import find_spec

if find_spec("sklearn") is None:
    raise ModuleNotFoundError(
        "pyfactominer.sklearn needs scikit-learn. In pyfactominer's source folder, run: "
        'pip install ".[sklearn]"',
        name="sklearn",
    )

from pyfactominer.sklearn.categorical import FAMD, MCA
from pyfactominer.sklearn.classifier import LDA
from pyfactominer.sklearn.numeric import CA, PCA

__all__ = ["CA", "FAMD", "LDA", "MCA", "PCA"]
