"""The axes and the rules that tell known groups apart."""
