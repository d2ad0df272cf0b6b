"""Multiple factor analysis, plain and hierarchical."""

import functools

from pyfactominer.old_pickles import find_moved

__getattr__ = functools.partial(find_moved, __name__)  # old pickles look for `MFA` here
