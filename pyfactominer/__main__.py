"""`python -m pyfactominer`."""

import sys

from pyfactominer.cli import main

if __name__ == "__main__":
    sys.exit(main())
