"""The pinned R, with a Python that has rpy2 and this checkout, in a cache outside the checkout.

Only the standard library is imported here, so that a bare Python can run it.
"""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

PYTHON = "3.12"
CHECKOUT = Path(__file__).resolve().parent.parent

# Read by its path, as importing it would import the package, and so numpy.
pinned = SimpleNamespace(
    **runpy.run_path(str(CHECKOUT / "pyfactominer" / "r" / "live" / "pinned.py"))
)
variables = pinned.variables


def prepare() -> Path:
    """Bring the environment up to date with the pins and this checkout, and give its folder."""
    prefix = pinned.build(PYTHON)
    installed = prefix / ".installed"
    wanted = pinned.digest(str(CHECKOUT), (CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
    if not installed.exists() or installed.read_text() != wanted:
        print("Installing pyfactominer and its development tools there", file=sys.stderr)
        pinned.pip(prefix / "bin" / "python", "--editable", f"{CHECKOUT}[dev]")
        installed.write_text(wanted)
    return prefix
