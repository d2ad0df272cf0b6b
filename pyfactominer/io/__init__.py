"""Data in and results out."""
