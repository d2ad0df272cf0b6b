"""Results as text, laid out as R prints them."""
