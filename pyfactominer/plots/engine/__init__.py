"""What the pictures of all methods are built from."""
