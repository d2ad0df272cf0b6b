"""Results to and from live R, through R's own `serialize` and `unserialize`."""

from typing import Any

from pyfactominer.io.r_format import serialized, unserialized
from pyfactominer.r.live import session
from pyfactominer.r.rds.loading import result_of
from pyfactominer.r.rds.saving import r_object


def to_r(res: Any) -> Any:
    """A result as the rpy2 object that R's own function would have made."""
    raw = b"".join(serialized(r_object(res)))
    r = session.embedded()
    return r.baseenv["unserialize"](r.ByteSexpVector.from_memoryview(memoryview(raw)))


def from_r(obj: Any) -> Any:
    """The result that an rpy2 object stands for, whether R made it or `to_r` did."""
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
