"""Other analyses of several tables."""
