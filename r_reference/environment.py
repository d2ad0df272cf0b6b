"""Build the pinned R, with a Python that has rpy2, in a cache outside the checkout.

Only the standard library is imported here, so that a bare Python can run it.
"""

import hashlib
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

PINS = [
    "r-base=4.5",
    "r-factominer=2.13",
    "r-mass=7.3",
    "r-ade4=1.7",
    "r-factoextra=2.0",
    "rpy2=3.6",
    "python=3.12",
]
CHECKOUT = Path(__file__).resolve().parent.parent

_INSTALL = """
import asyncio, sys
from rattler import VirtualPackage, install, solve

async def build(prefix, *specs):
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=sys.stderr.isatty())

asyncio.run(build(*sys.argv[1:]))
"""


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:12]


def _pip(python: Path, *arguments: str) -> None:
    subprocess.run([python, "-m", "pip", "install", "--quiet", *arguments], check=True)


def _build_r(prefix: Path) -> None:
    print(f"Building R from conda-forge in {prefix} (once, about 2 GB)", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        venv.create(scratch, with_pip=True)
        python = Path(scratch, "bin", "python")
        _pip(python, "py-rattler")
        subprocess.run([python, "-c", _INSTALL, prefix, *PINS, "pip"], check=True)


def prepare() -> Path:
    """Bring the environment up to date with the pins and this checkout, and give its folder."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    prefix = cache / "pyfactominer" / f"r-{_digest(*PINS)}"
    built, installed = prefix / ".built", prefix / ".installed"
    if not built.exists():
        _build_r(prefix)
        built.touch()
    wanted = _digest(str(CHECKOUT), (CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
    if not installed.exists() or installed.read_text() != wanted:
        print("Installing pyfactominer and its development tools there", file=sys.stderr)
        _pip(prefix / "bin" / "python", "--editable", f"{CHECKOUT}[dev]")
        installed.write_text(wanted)
    return prefix


def variables(prefix: Path) -> dict[str, str]:
    """The process environment in which that R and that Python are the only ones seen."""
    foreign = ("R_", "PYTHONHOME", "PYTHONPATH", "VIRTUAL_ENV")
    return {name: value for name, value in os.environ.items() if not name.startswith(foreign)} | {
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "R_LIBS_USER": str(prefix / "lib" / "R" / "library"),
        "R_PROFILE_USER": os.devnull,
        "R_ENVIRON_USER": os.devnull,
        "PYTHONNOUSERSITE": "1",
        "LANGUAGE": "en",
    }
