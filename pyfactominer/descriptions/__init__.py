"""Which variables and categories go with a variable or an axis."""
