"""Multiple factor analysis, plain and hierarchical."""
