"""R's object as a result, whoever made it."""

from typing import Any

from pyfactominer.io.r_data import MALFORMED
from pyfactominer.io.r_format import RObject
from pyfactominer.r import notes
from pyfactominer.r.forms import (
    ATTRIBUTE,
    BY_R_CLASS,
    VERSION,
)
from pyfactominer.r.loading_ours import Ours
from pyfactominer.r.loading_theirs import Theirs, by_r_class
from pyfactominer.tables.messages import listed


def result_of(value: RObject | None) -> Any:
    """The result that an R object stands for."""
    kind = "NULL" if value is None else "object"
    try:
        if value is not None and (attribute := value.attributes.get(ATTRIBUTE)) is not None:
            if (version := notes.from_r(attribute.at("version"))) not in range(1, VERSION + 1):
                raise _Refused(
                    f"This result is in format version {version}, and this release of pyfactominer "
                    f"reads up to version {VERSION}. Upgrade pyfactominer."
                )
            kept = notes.from_r(attribute)
            return Ours(kept["labels"], version).read(value, kept["result"], Any, ())
        if value is not None:
            kind = [*value.texts("class"), value.kind][0]
            if form := by_r_class(value):
                return Theirs(value, form).whole()
    except _Refused as error:
        raise ValueError(str(error)) from None
    except (*MALFORMED, ValueError) as error:
        cause = f": {str(error).rstrip('.')}" if isinstance(error, ValueError) else ""
        raise ValueError(f"This R {kind} is incomplete, or was altered{cause}.") from error
    mend = "A table is read by read_table." if kind in ("data.frame", "tbl_df") else ""
    raise ValueError(
        f"This is an R object of class {kind!r}, not a result. "
        + (mend or f"The classes that can be read are {listed(BY_R_CLASS, 40)}.")
    )


class _Refused(Exception):
    """A sound object that this release can't read."""
