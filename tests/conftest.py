import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def rowsort():
    """The command under test."""
    return Path(os.environ.get("ROWSORT", ROOT / "build/release/src/rowsort")).resolve()
