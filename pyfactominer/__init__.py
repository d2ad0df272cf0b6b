"""R's French-school data analysis in Python: the same numbers, signs, labels and printouts."""

import lazy_loader

import pyfactominer.old_pickles  # noqa: F401

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("r")  # `fm.r` is no name for `import *` to take
