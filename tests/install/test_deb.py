import gzip

import pytest
from installing import assert_command_sorts, assert_notices_are_whole, run


@pytest.fixture(scope="module")
def deb(dist):
    [package] = dist.glob("rowsort_*.deb")
    return package


@pytest.fixture(scope="module")
def usr(deb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("deb")
    run("dpkg", "-x", deb, folder)
    return folder / "usr"


def test_command_sorts(usr):
    assert_command_sorts(usr / "bin/rowsort")


def test_link_is_gnu_sort(usr):
    assert run(usr / "libexec/rowsort/sort", "-rn", feed="9\n10\n") == "10\n9\n"


def test_depends_on_the_libraries_and_not_on_their_headers(deb):
    depends = run("dpkg-deb", "--field", deb, "Depends")
    for library in ("bz2", "c6", "icu", "isal", "lzma", "re2", "simdjson", "stdc++", "zstd"):
        assert f"lib{library}" in depends
    assert "-dev" not in depends


def test_files_are_where_debian_looks(usr):
    assert b".TH ROWSORT" in gzip.decompress((usr / "share/man/man1/rowsort.1.gz").read_bytes())
    for name in (
        "share/bash-completion/completions/rowsort",
        "share/zsh/vendor-completions/_rowsort",
        "share/fish/vendor_completions.d/rowsort.fish",
        "include/rowsort/rowsort.h",
    ):
        assert (usr / name).stat().st_size > 0
    assert list(usr.glob("lib/**/cmake/rowsort/rowsortConfig.cmake"))
    assert list(usr.glob("lib/**/librowsort.so"))


def test_carries_the_notices_of_its_libraries(usr):
    assert_notices_are_whole(usr / "share/doc/rowsort/notices")
