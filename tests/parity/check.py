"""What parity tests assert with."""

import numpy as np

from pyfactominer.r import session
from pyfactominer.r.comparer import Comparer, Freedom


def differences(ours, theirs, freedom=None):
    """Where `ours` differs from `theirs`, an R value or its plain Python form."""
    if hasattr(theirs, "rclass"):
        theirs = session.to_python(theirs)
    return [str(found) for found in Comparer(freedom or Freedom()).walk(ours, theirs)]


def assert_same(ours, theirs, freedom=None):
    found = differences(ours, theirs, freedom)
    assert not found, "\n".join(found)


def freedom_of(theirs, column_weights="res$call$col.w"):
    """What is left open about the axes of a FactoMineR result, judged from R's own figures."""
    values, vectors, weights = session.run(
        f"list(res$svd$vs, unname(as.matrix(res$svd$V)), unname({column_weights}))", res=theirs
    )
    return Freedom.of(np.asarray(values), vectors * np.sqrt(weights)[:, None])
