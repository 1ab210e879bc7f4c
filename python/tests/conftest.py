import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session", autouse=True)
def program(tmp_path_factory):
    """Puts this checkout's program and package first, for child processes too."""
    folder = tmp_path_factory.mktemp("bin")
    # Without its profile, the program shares its compiled packages with those of go test.
    subprocess.run(["go", "build", "-pgo=off", "-o", f"{folder}{os.sep}", "."], cwd=ROOT, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(folder), prepend=os.pathsep)
        patch.setenv("PYTHONPATH", str(ROOT / "python"))
        yield folder / "gridsweep"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Works in an empty folder, and returns another that takes the temporary files."""
    for name in ("work", "temporary"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    monkeypatch.setenv("TMPDIR", tempfile.tempdir)
    return tmp_path / "temporary"


def python(*arguments, **options):
    done = subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, timeout=300, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def working_here():
    """Returns the other processes whose working folder is this test's."""
    here = os.getcwd()
    found = [path.parent.name for path in Path("/proc").glob("[0-9]*/cwd") if _points_to(path, here)]
    return [int(pid) for pid in found if int(pid) != os.getpid()]


def _points_to(link, target):
    try:
        return os.readlink(link) == target
    except OSError:
        return False


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
