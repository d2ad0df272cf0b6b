"""The pinned R: its versions, its folder, and how it is built from conda-forge.

`r_reference` reads this file from a bare Python, so it imports only the standard library.
"""

import hashlib
import importlib.util
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

FACTOMINER = "2.13"
PINS = [
    "r-base=4.5",
    f"r-factominer={FACTOMINER}",
    "r-mass=7.3",
    "r-ade4=1.7",
    "r-factoextra=2.0",
    "rpy2=3.6",
]
THIS_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"

_INSTALL = """
import asyncio, os, sys
from rattler import VirtualPackage, install, solve

async def build(prefix, *specs):
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=sys.stderr.isatty())

asyncio.run(build(*sys.argv[1:]))
os._exit(0)  # py-rattler's threads can crash an interpreter that shuts down under them
"""


def digest(*parts: str) -> str:
    """A short name for `parts`."""
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:12]


def folder(python: str = THIS_PYTHON) -> Path:
    """Where the pinned R lives, beside that version of Python."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "pyfactominer" / f"r-{digest(*PINS, f'python={python}')}"


def is_built(prefix: Path) -> bool:
    """Whether a build ran to its end there."""
    return (prefix / ".built").exists()


def pip(python: Path, *arguments: str) -> None:
    """Install packages for `python`."""
    subprocess.run([python, "-m", "pip", "install", "--quiet", *arguments], check=True)


def create(prefix: Path, specs: list[str]) -> Path:
    """Install these packages of conda-forge in `prefix`, unless they are there."""
    if is_built(prefix):
        return prefix
    print(f"Building R from conda-forge in {prefix} (once, about 2 GB)", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        builder = Path(sys.executable)
        if importlib.util.find_spec("rattler") is None:
            venv.create(scratch, with_pip=True)
            pip(builder := Path(scratch, "bin", "python"), "py-rattler")
        command = [str(builder), "-c", _INSTALL, str(prefix), *specs]
        done = subprocess.run(command, cwd=scratch)
        if done.returncode < 0:  # py-rattler has been seen to crash on a busy machine
            done = subprocess.run(command, cwd=scratch)
        done.check_returncode()
    (prefix / ".built").touch()
    return prefix


def build(python: str = THIS_PYTHON) -> Path:
    """Build the pinned R unless it is there, and give its folder."""
    return create(folder(python), [*PINS, f"python={python}", "pip"])


def variables(prefix: Path) -> dict[str, str]:
    """The process environment in which that R and that Python are the only ones seen."""
    foreign = ("R_", "RPY2_", "PYTHONHOME", "PYTHONPATH", "VIRTUAL_ENV")
    return {name: value for name, value in os.environ.items() if not name.startswith(foreign)} | {
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        "R_LIBS_USER": str(prefix / "lib" / "R" / "library"),
        "R_PROFILE_USER": os.devnull,
        "R_ENVIRON_USER": os.devnull,
        "PYTHONNOUSERSITE": "1",
        "LANGUAGE": "en",
    }
