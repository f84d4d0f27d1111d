import shutil

import pytest
from installing import (
    ROOT,
    assert_command_sorts,
    assert_python_examples_run,
    assert_spark_command_is_installed,
    attempt,
    build_setting,
    new_environment,
    pip_install,
    run,
)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """A repository of the working tree, so that edits are tested before they are committed."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("cmake", "include", "python", "src"):
        shutil.copytree(ROOT / name, folder / name)
    for name in (".gitignore", "CMakeLists.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=")
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--no-verify", "--message", "The working tree")
    return f"git+{folder.as_uri()}"


def as_the_build_was_made():
    """With the same compiler and flags, ccache has the layers already."""
    names = ("CMAKE_CXX_COMPILER", "CMAKE_CXX_COMPILER_LAUNCHER", "CMAKE_CXX_FLAGS")
    settings = {name: build_setting(name) for name in (*names, "ROWSORT_WERROR")}
    return ";".join(f"{name}={value}" for name, value in settings.items() if value)


def test_installs_the_package_and_the_native_command(url, example_folder):
    programs = new_environment(example_folder / "venv")
    run(*pip_install(programs), url, SKBUILD_CMAKE_DEFINE=as_the_build_was_made())
    assert (programs / "rowsort").read_bytes().startswith(b"\x7fELF")
    assert_command_sorts(programs / "rowsort")
    assert_spark_command_is_installed(programs)
    assert_python_examples_run(programs, example_folder)


def test_one_message_names_every_missing_package(url, tmp_path):
    programs = new_environment(tmp_path / "venv")
    result = attempt(
        *pip_install(programs),
        url,
        SKBUILD_CMAKE_DEFINE="CMAKE_DISABLE_FIND_PACKAGE_fmt=ON;CMAKE_DISABLE_FIND_PACKAGE_ICU=ON",
        PKG_CONFIG_LIBDIR=str(tmp_path),
        PKG_CONFIG_PATH="",
    )
    assert result.returncode != 0
    assert "apt-get install libfmt-dev libicu-dev libisal-dev libzstd-dev\n" in result.stdout
