"""What parity tests assert with."""

from pyfactominer.r.checking import comparer
from pyfactominer.r.checking.comparer import Comparer, Freedom
from pyfactominer.r.live import session
from r_reference.parity_table import record


def _walk(ours, theirs, freedom):
    if hasattr(theirs, "rclass"):
        theirs = session.to_python(theirs)
    walker = Comparer(freedom or Freedom())
    return [str(found) for found in walker.walk(ours, theirs)], walker.errors


def differences(ours, theirs, freedom=None):
    """Where `ours` differs from `theirs`, an R value or its plain Python form."""
    return _walk(ours, theirs, freedom)[0]


def assert_same(ours, theirs, freedom=None):
    found, errors = _walk(ours, theirs, freedom)
    assert not found, "\n".join(found)
    record(ours, errors.values())


def freedom_of(theirs, column_weights="res$call$col.w"):
    """What is left open about the axes of an R result, which is still in R."""
    code = f"list(svd = res$svd[c('vs', 'V')], call = list(col.w = {column_weights}))"
    return comparer.freedom_of(session.run(code, res=theirs))
