"""Run a command beside the pinned R, building it first if need be.

python -m r_reference pytest
python -m r_reference python -m r_reference.benchmark
python -m r_reference R
"""

import os
import sys

from r_reference.environment import prepare, variables

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if os.name == "nt":
        sys.exit("The pinned R is built on Linux and macOS. On Windows, run this under WSL.")
    os.execvpe(sys.argv[1], sys.argv[1:], variables(prepare()))
