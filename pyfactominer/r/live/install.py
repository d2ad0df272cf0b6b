"""Install the pinned R, for those who have none."""

import os
import subprocess
from pathlib import Path

from pyfactominer.r.live import pinned
from pyfactominer.r.live.process import RNotFound


def install() -> Path:
    """Build R, FactoMineR, MASS and ade4 in the user's cache, and return their folder.

    `compare` then finds them. Nothing else on the machine changes, and a second call does nothing.
    """
    if os.name == "nt":
        raise RNotFound(
            "The pinned R is built on Linux and macOS. On Windows, use WSL, or install R from "
            'CRAN, run install.packages(c("FactoMineR", "ade4")) there, and pip install rpy2.'
        )
    try:
        return pinned.build()
    except subprocess.CalledProcessError:
        raise RNotFound(
            "R could not be installed, for the reason above. It needs the network and about 2 GB "
            f"in {pinned.folder().parent}. Running the command again takes up where it stopped."
        ) from None
