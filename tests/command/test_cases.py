"""Cases as data. Each folder under tests/cases has its input files, and these:

cmd       a bash line, with rowsort on PATH
expected  its exact output
status    its exit status, if not 0
stderr    words that its messages must hold, one a line; if empty, it must be silent
"""

import shutil
from pathlib import Path

import pytest
from processes import shell

CASES = Path(__file__).parent.parent / "cases"


@pytest.mark.parametrize(
    "case", sorted(str(cmd.parent.relative_to(CASES)) for cmd in CASES.rglob("cmd"))
)
def test_case(any_rowsort, tmp_path, case):
    shutil.copytree(CASES / case, tmp_path, dirs_exist_ok=True)
    run = shell(any_rowsort, tmp_path, "bash cmd")
    status, words = tmp_path / "status", tmp_path / "stderr"
    said = run.stderr.decode().lower()
    assert run.returncode == (int(status.read_text()) if status.exists() else 0), said
    assert run.stdout == (tmp_path / "expected").read_bytes()
    if words.exists():
        wanted = words.read_text().lower().splitlines()
        assert [word for word in wanted if word not in said] == []
        assert wanted or not said
