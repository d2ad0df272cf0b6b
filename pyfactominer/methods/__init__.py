"""One short recipe per analysis, with its result class."""
