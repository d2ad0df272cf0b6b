"""Trees and partitions of points."""
