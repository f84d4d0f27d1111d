"""The hooks, installed and run by pre-commit itself, with the manual's configuration."""

import os
import re
import sys

import pytest
from installing import ROOT, as_the_build_was_made, attempt, run

FILES = ["data/a.csv", "data/b.csv", "-old.csv", "notes.txt"]
MIXED, SORTED = "name,n\nzebra,1\nant,2\n", "name,n\nant,2\nzebra,1\n"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Where pre-commit keeps what it has built, so that it builds once."""
    return tmp_path_factory.mktemp("pre-commit")


@pytest.fixture
def pre_commit(repository, home, tmp_path):
    [config] = re.findall(
        r"^```yaml\n(.*?)^```", (ROOT / "docs/inputs.md").read_text(), re.M | re.S
    )
    config = config.replace("file:///path/to/rowsort", repository.as_uri())
    config = config.replace("COMMIT", run("git", "-C", repository, "rev-parse", "HEAD").strip())
    (tmp_path / "data").mkdir()
    for name in FILES:
        (tmp_path / name).write_text(MIXED)
    run("git", "init", tmp_path)

    def run_hooks(edit=lambda text: text):
        (tmp_path / ".pre-commit-config.yaml").write_text(edit(config))
        run("git", "-C", tmp_path, "add", ".")
        return attempt(
            *(sys.executable, "-m", "pre_commit", "run", "--all-files"),
            cwd=tmp_path,
            PRE_COMMIT_HOME=os.fspath(home),
            SKBUILD_CMAKE_DEFINE=as_the_build_was_made(),
        )

    return run_hooks


def sorted_files(folder):
    return [name for name in FILES if (folder / name).read_text() == SORTED]


def test_sorts_the_chosen_files_and_then_passes(pre_commit, tmp_path):
    first = pre_commit()
    assert first.returncode == 1 and "files were modified by this hook" in first.stdout, (
        first.stdout
    )
    assert sorted_files(tmp_path) == FILES[:-1]
    assert pre_commit().returncode == 0


def test_the_check_names_each_file_and_changes_none(pre_commit, tmp_path):
    result = pre_commit(lambda text: text.replace("id: rowsort", "id: rowsort-check"))
    assert result.returncode == 1
    assert re.findall(r"rowsort: (.*?):3", result.stdout) == [
        "./-old.csv",
        "data/a.csv",
        "data/b.csv",
    ]
    assert sorted_files(tmp_path) == []


def test_with_no_configuration_it_touches_nothing(pre_commit, tmp_path):
    result = pre_commit(lambda text: re.sub(r" +(files|args):.*\n", "", text))
    assert result.returncode == 0 and "no files to check" in result.stdout, result.stdout
    assert sorted_files(tmp_path) == []
