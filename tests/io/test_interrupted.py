"""A write that is cut short leaves the old file whole."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import pyfactominer as fm

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits and locks")

# The system kills a process whose file grows past the limit, in the middle of its write.
KILLED = """
import resource, signal, sys
import pyfactominer as fm
res, path = fm.PCA(fm.load_dataset("iris"), quali_sup="Species"), sys.argv[1]
fm.write_infile, str(res.summary())
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))
"""


@pytest.mark.parametrize(
    "call", ["fm.write_infile(res, path, append=True)", "res.summary(file=path)"]
)
def test_a_killed_process(tmp_path, call):
    (path := tmp_path / "old.txt").write_text("\nCall:\nold\n")
    done = subprocess.run([sys.executable, "-B", "-c", KILLED + call, path], capture_output=True)
    assert done.returncode == -signal.SIGXFSZ
    assert path.read_text() == "\nCall:\nold\n"


def test_appends_at_one_time_all_arrive(tmp_path):
    path, write = tmp_path / "all.txt", fm.write_infile
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: write(number, path, append=True), range(100)))
    assert sorted(path.read_text().split()) == sorted(f"{number};" for number in range(100))


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (path := tmp_path / "old.txt").write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anywhere
    with pytest.raises(PermissionError, match="read-only"):
        fm.write_infile(1, path, append=True)
    assert path.read_text() == "old"
