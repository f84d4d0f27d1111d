import pytest
from installing import (
    assert_command_sorts,
    assert_needs_only_the_c_library,
    assert_notices_are_whole,
    run,
)


@pytest.fixture(scope="module")
def unpacked(dist, tmp_path_factory):
    [archive] = dist.glob("rowsort-*-linux-*.tar.gz")
    folder = tmp_path_factory.mktemp("archive")
    run("tar", "-xzf", archive, "--strip-components=1", "-C", folder)
    return folder


def test_the_command_stands_alone(unpacked):
    assert_needs_only_the_c_library(unpacked / "bin/rowsort")
    assert_command_sorts(unpacked / "bin/rowsort")


def test_the_link_is_gnu_sort(unpacked):
    assert run(unpacked / "libexec/rowsort/sort", "-k2n", feed="b 10\na 9\n") == "a 9\nb 10\n"


def test_carries_the_notices_of_its_libraries(unpacked):
    assert_notices_are_whole(unpacked / "share/doc/rowsort/notices")
