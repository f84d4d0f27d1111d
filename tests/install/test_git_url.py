import pytest
from installing import (
    as_the_build_was_made,
    assert_command_sorts,
    assert_python_examples_run,
    assert_spark_command_is_installed,
    attempt,
    new_environment,
    pip_install,
    run,
)


@pytest.fixture(scope="module")
def url(repository):
    return f"git+{repository.as_uri()}"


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
    missing = "libfmt-dev libicu-dev libcmark-gfm-dev libisal-dev libre2-dev libzstd-dev"
    assert f"apt-get install {missing}\n" in result.stdout
