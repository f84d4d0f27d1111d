import re

import pytest
from installing import BUILD, assert_command_sorts, documented, run


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that was moved afterwards, so that no path in it can be absolute."""
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def test_command_sorts(prefix):
    assert_command_sorts(prefix / "bin/rowsort")


def test_link_is_gnu_sort_and_shadows_nothing(prefix):
    assert run(prefix / "libexec/rowsort/sort", "-rn", feed="9\n10\n") == "10\n9\n"
    assert not (prefix / "bin/sort").exists()


def test_documented_project_builds_each_example(prefix, example_folder):
    [(project, _)] = documented("cpp.md", "cmake")
    (example_folder / "CMakeLists.txt").write_text(project)
    source = example_folder / "example.cc"
    source.touch()
    build = example_folder / "build"
    flags = "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"
    run("cmake", "-GNinja", example_folder, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", flags)
    for code, printed in documented("cpp.md", "cpp"):
        source.write_text(code)
        run("cmake", "--build", build, "--clean-first")
        assert run(build / "example", cwd=example_folder) == printed


def test_headers_include_only_each_other_and_the_standard_library(prefix):
    text = "".join(header.read_text() for header in (prefix / "include/rowsort").iterdir())
    included = set(re.findall(r"#include (\S+)", text))
    assert included
    assert [name for name in included if not re.fullmatch(r'<\w+>|"rowsort/\w+\.h"', name)] == []


def test_library_exports_only_the_public_api(prefix):
    [library] = prefix.glob("lib*/**/librowsort.so")
    symbols = run("nm", "--dynamic", "--defined-only", "--demangle", library).splitlines()
    names = {re.fullmatch(r"\w+ \w (?:[\w ]+ for )?rowsort::(\w+).*", s)[1] for s in symbols}
    assert names == {
        "sort",
        "check",
        "explain",
        "sort_each",
        "check_each",
        "explain_each",
        "version",
        "Source",
        "Target",
        "Error",
    }
