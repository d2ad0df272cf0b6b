"""Principal axes, and what the factorial methods work out from them."""
