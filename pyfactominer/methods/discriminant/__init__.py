"""Discriminant analyses."""
