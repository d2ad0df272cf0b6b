"""The summary of a PCA."""
