"""The manual's install commands, as they are written. Other tests run what they install."""

import re
import shlex
import sys

import pytest
from installing import ROOT, assert_command_sorts, run

PAGES = "".join(page.read_text() for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))])


def commands(start):
    found = sorted(set(re.findall(rf"^ *({start} .*?)(?: +#.*)?$", PAGES, re.MULTILINE)))
    assert found
    return found


@pytest.fixture(scope="module")
def checkout(repository, dist):
    (repository / "dist").symlink_to(dist)
    return repository


@pytest.mark.parametrize("command", commands("pip install"))
def test_pip_resolves_it(checkout, command):
    typed = command.replace("/path/to/rowsort", str(checkout))
    line = f"{shlex.quote(sys.executable)} -m {typed} --dry-run --no-build-isolation"
    printed = run("sh", "-c", line, cwd=checkout)
    assert re.search(r"Would install.* rowsort-\d", printed)
    assert "does not provide the extra" not in printed


@pytest.mark.parametrize("command", commands("sudo apt-get install"))
def test_apt_resolves_it(checkout, command):
    line = command.removeprefix("sudo ") + " --simulate --reinstall"
    assert "Inst rowsort " in run("sh", "-c", line, cwd=checkout)


@pytest.mark.parametrize("command", commands("tar"))
def test_the_archive_unpacks_into_a_prefix(checkout, command, tmp_path):
    (tmp_path / ".local").mkdir()
    run("sh", "-c", command, cwd=checkout, HOME=str(tmp_path))
    assert_command_sorts(tmp_path / ".local/bin/rowsort")
