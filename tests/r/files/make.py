"""Write the files of the current format version that are not there yet.

    python -m tests.r.files.make

A file stands for those that users have kept, so it is never written twice.
"""

from pathlib import Path

import pyfactominer as fm
from pyfactominer.r.rds.forms import VERSION
from tests.r.results import MAKERS

if __name__ == "__main__":
    for name, make in MAKERS.items():
        file = Path(__file__).with_name(f"v{VERSION}-{name.replace(' ', '-')}.rds")
        if not file.exists():
            fm.write_rds(make(), file)
