"""What the command's help lists, for tests that hold other lists to it."""

import re
import subprocess
from pathlib import Path


def full_help(rowsort: Path) -> str:
    return subprocess.check_output([rowsort, "--help-all"], text=True, timeout=60)


def options_in(text: str) -> list[str]:
    """The long names of those that it defines."""
    names = re.findall(r"^ {2,6}(?:-\w, )*(--[\w-]+)", text, re.MULTILINE)
    assert "--reverse" in names
    return names


def formats_of(rowsort: Path) -> list[str]:
    listed = full_help(rowsort).split("--format FORMAT")[1].split("one of")[1].split("--")[0]
    names = re.findall(r"\w+", listed)
    assert "table" in names
    return names
