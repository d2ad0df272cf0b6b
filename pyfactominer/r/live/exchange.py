"""Results to and from live R, through R's own `serialize` and `unserialize`."""

from typing import Any

from pyfactominer.io.r_format import serialized, unserialized
from pyfactominer.r.live import session
from pyfactominer.r.rds.loading import result_of
from pyfactominer.r.rds.saving import r_object
from pyfactominer.results.result import AnyResult


def to_r(res: AnyResult) -> Any:
    """Hand a result to the R of this process. It needs R and rpy2.

    Parameters
    ----------
    res
        The result of an analysis.

    Returns
    -------
    rpy2.rinterface.Sexp
        The object that R's own function would have made.

    Examples
    --------
    >>> from pyfactominer import PCA, load_dataset
    >>> list(to_r(PCA(load_dataset("iris").iloc[:, :4])).rclass)  # doctest: +SKIP
    ['PCA', 'list']
    """
    raw = b"".join(serialized(r_object(res)))
    r = session.embedded()
    return r.baseenv["unserialize"](r.ByteSexpVector.from_memoryview(memoryview(raw)))


def from_r(obj: Any) -> AnyResult:
    """Take a result from the R of this process. It needs R and rpy2.

    Parameters
    ----------
    obj
        An rpy2 object, whether R made it or `to_r` did.

    Returns
    -------
    result
        Of the class that our own function gives, such as `PCAResult`.

    Examples
    --------
    >>> from rpy2 import robjects  # doctest: +SKIP
    >>> res = from_r(robjects.r("FactoMineR::PCA(iris[1:4], graph = FALSE)"))  # doctest: +SKIP
    >>> res.eig.iloc[:, 0].round(2).tolist()  # doctest: +SKIP
    [2.92, 0.91, 0.15, 0.02]
    """
    r = session.embedded()
    if not isinstance(obj, r.Sexp):
        raise TypeError(
            f"obj must be an R object from rpy2, not a {type(obj).__name__}. If rpy2 converted it, "
            "fetch it again under rpy2.robjects.default_converter."
        )
    raw = r.baseenv["serialize"](obj, r.NULL)
    # rpy2 lends the memory of integers, and not that of raw bytes.
    padded = r.baseenv["length<-"](raw, len(raw) + 3.0)
    words = r.baseenv["readBin"](padded, "integer", n=float(len(padded) // 4))
    return result_of(unserialized(bytes(words.memoryview()))[0])
