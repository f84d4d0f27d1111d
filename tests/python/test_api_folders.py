"""A folder as a source, at a path or a URL."""

import errno
import io

import pytest
import rowsort
from object_store import mount

TAKEN = ["a/z", "a b", "a.2", "a.10", "B/c/1", "\xe9", "f"]
PASSED_OVER = ["_SUCCESS", ".hidden", "_attempts/x", "a/.git/y"]


def table(*names):
    return b"n,file\n" + b"".join(b"1,%s\n" % name.encode() for name in names)


@pytest.fixture(params=["path", "file", "mounted", "bucket"])
def folder(request, tmp_path):
    """A folder of files whose rows tie, and so show their order."""
    if request.param == "bucket":
        bucket = request.getfixturevalue("bucket")
        for name in TAKEN + PASSED_OVER:
            bucket.put(f"d/{name}", table(name))
        bucket.put("d/marked/", b"")
        bucket.put("d.other", table("other"))
        return f"{bucket.url}/d"
    for name in TAKEN + PASSED_OVER:
        (tmp_path / "d" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "d" / name).write_bytes(table(name))
    roots = {"path": tmp_path, "file": f"file://{tmp_path}", "mounted": mount(tmp_path)}
    return f"{roots[request.param]}/d"


@pytest.mark.parametrize("ending", ["", "/"])
def test_one_rule_everywhere(folder, ending):
    output = io.BytesIO()
    rowsort.sort([folder + ending, io.BytesIO(table("last"))], output, "n")
    assert output.getvalue() == table(*TAKEN, "last")
    disorder = rowsort.check(folder + ending, "file-").disorder
    assert f"{folder.removeprefix('file://')}/a.2:2: " in disorder.message


def test_the_output_is_not_read_back(folder):
    rowsort.sort(folder, f"{folder}/_out", "n")
    rowsort.sort(folder, f"{folder}/_out", "n")
    with pytest.raises(rowsort.UsageError, match="d/f: it is the output"):
        rowsort.sort(folder, f"{folder}/f", "n")


def test_a_folder_is_not_sorted_in_place(folder):
    with pytest.raises(rowsort.UsageError, match="in.place"):
        rowsort.sort(f"{folder}/B", in_place=True)


def test_a_folder_with_no_file(bucket, tmp_path):
    bucket.put("d/_SUCCESS", b"")
    for empty in (tmp_path, mount(tmp_path), f"{bucket.url}/d"):
        with pytest.raises(rowsort.FileError, match="the folder has no file") as caught:
            rowsort.explain(empty)
        assert caught.value.errno == errno.ENOENT


def test_a_link_at_a_url_is_refused(tmp_path):
    (tmp_path / "a").write_bytes(table("a"))
    (tmp_path / "loop").symlink_to(".")
    with pytest.raises(rowsort.FileError, match="loop: a link is not followed at a URL"):
        rowsort.explain(mount(tmp_path))
