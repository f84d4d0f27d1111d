import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from object_store import bucket, store  # noqa: F401

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("ROWSORT_BUILD", ROOT / "build/release")).resolve()


def pytest_configure():
    """The tests must not depend on how they were started."""
    # A background job ignores SIGINT, and so would all that it starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])


@pytest.fixture(scope="session")
def rowsort():
    """The command under test."""
    if not (BUILD / "src/rowsort").exists():
        pytest.exit(f"{BUILD} has no command. Run make test, or set ROWSORT_BUILD to a build.", 2)
    return BUILD / "src/rowsort"


@pytest.fixture(scope="session", params=["as released", "spilling"])
def any_rowsort(request, rowsort):
    """The command, and then a build of it that spills even the smallest table."""
    if request.param == "spilling":
        return BUILD / "tests/spilling/rowsort"
    return rowsort


@pytest.fixture
def open_folder(rowsort):
    """A folder with a copy of the command, where another user can reach both."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        shutil.copy(rowsort, folder / "rowsort")
        trial = "setpriv --reuid 1 --regid 1 --clear-groups ./rowsort --version"
        if subprocess.run(trial, shell=True, cwd=folder, capture_output=True).returncode != 0:
            pytest.skip("the command cannot be run as another user here")
        yield folder
