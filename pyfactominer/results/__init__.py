"""What every result is made of, and what every result can do."""
