"""Running R."""
