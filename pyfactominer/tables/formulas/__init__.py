"""R's formulas to R's model matrix. A formula is parsed here, and never run as Python."""
