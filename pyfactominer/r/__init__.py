"""Live R, through rpy2. Nothing else in the package needs it."""
