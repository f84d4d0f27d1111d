import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def rowsort():
    """The command under test."""
    return Path(os.environ.get("ROWSORT", ROOT / "build/release/src/rowsort")).resolve()


@pytest.fixture(scope="session", params=["as released", "spilling"])
def any_rowsort(request, rowsort):
    """The command, and then a build of it that spills even the smallest table."""
    if request.param == "spilling":
        return rowsort.parent.parent / "tests/spilling/rowsort"
    return rowsort
