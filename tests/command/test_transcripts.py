"""Runs the console blocks of the manual and of tests/transcripts.

A line that starts with "$ " is a command, and the lines below it are its output and then its
messages. The commands of one page share a folder, which starts with a copy of examples/.
"""

import re
import shutil
from pathlib import Path

import pytest
from processes import shell

ROOT = Path(__file__).parent.parent.parent
BLOCK = re.compile(r"^```console\n(.*?)^```$", re.DOTALL | re.MULTILINE)
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("tests/transcripts/*.md")]


def steps(page):
    for block in BLOCK.findall(page.read_text()):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            yield step.split("\n", 1)


@pytest.mark.parametrize(
    "page", sorted(str(page.relative_to(ROOT)) for page in PAGES if any(steps(page)))
)
def test_page(any_rowsort, tmp_path, page):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for command, expected in steps(ROOT / page):
        run = shell(any_rowsort, tmp_path, command)
        assert (run.stdout + run.stderr).decode() == expected, command


def test_each_translation_from_another_tool_has_a_transcript():
    table = (ROOT / "docs/other-tools.md").read_text().partition("| with rowsort |")[2]
    cells = re.findall(r" \| (`.*) \|$", table, re.MULTILINE)
    options = re.findall(r"`(.*?)`", "".join(cells))
    transcript = (ROOT / "tests/transcripts/translations.md").read_text()
    assert options
    assert [each for each in options if f"$ rowsort {each} " not in transcript] == []
