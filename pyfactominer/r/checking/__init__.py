"""Checking a result against live R."""
