"""From the table of a user to rows of numbers, and from arrays to labelled results."""
