"""Results as R's objects and .rds files. Nothing here needs R."""
