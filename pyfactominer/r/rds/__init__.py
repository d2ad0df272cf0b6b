"""Results as R's objects and .rds files. Nothing here needs R."""

import functools

from pyfactominer.old_pickles import find_moved

__getattr__ = functools.partial(find_moved, __name__)  # old pickles look for `read_rds` here
