"""Numerics on arrays: no labels, no printing, no drawing."""
