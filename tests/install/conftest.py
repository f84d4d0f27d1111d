import shutil

import pytest
from installing import BUILD, ROOT, run


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    """What `make package` makes."""
    folder = tmp_path_factory.mktemp("dist")
    run(ROOT / "scripts/package", BUILD, folder)
    return folder


@pytest.fixture
def example_folder(tmp_path):
    """A folder outside the checkout, with the files that the manual's examples read."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return tmp_path


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A repository of the working tree, so that edits are tested before they are committed."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("cmake", "include", "python", "src"):
        shutil.copytree(ROOT / name, folder / name)
    for name in (".gitignore", ".pre-commit-hooks.yaml", "CMakeLists.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=")
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--no-verify", "--message", "The working tree")
    return folder
