"""The pinned R that pyfactominer is measured against. Not part of the installed package."""
