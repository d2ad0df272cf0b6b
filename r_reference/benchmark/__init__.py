"""Time and extra peak memory of R, scikit-learn, prince and pyfactominer, in one run."""
