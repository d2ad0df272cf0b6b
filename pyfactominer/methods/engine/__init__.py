"""What the factorial methods share. Their recipes are in the folders above."""
