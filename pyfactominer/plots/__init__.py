"""Pictures: what to draw, as plain data, then how, with matplotlib."""
