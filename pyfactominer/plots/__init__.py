"""Pictures: a module for each method says what to draw, and matplotlib or plotly draws it."""
