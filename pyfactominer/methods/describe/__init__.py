"""What goes with a variable, an axis or a group."""
