"""Work with R: check a result against it, and exchange results with it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyfactominer.r.checking import compare
    from pyfactominer.r.exchange import from_r, to_r
    from pyfactominer.r.process import RNotFound
    from pyfactominer.r.rds import read_rds, write_rds

__all__ = ["RNotFound", "compare", "from_r", "read_rds", "to_r", "write_rds"]
_HOMES = {
    "RNotFound": "process",
    "compare": "checking",
    "from_r": "exchange",
    "read_rds": "rds",
    "to_r": "exchange",
    "write_rds": "rds",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
