"""A folder as input."""

import gzip
import os

import pytest
from processes import AS_USER, error_of, output_of, shell


@pytest.fixture
def sh(rowsort, tmp_path):
    return lambda line: shell(rowsort, tmp_path, line)


def put(folder, *names):
    """Each file has one row, which names it. The rows tie, so they show the order of the files."""
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"n,file\n1,%s\n" % os.fsencode(name))


def files_of(run):
    return [os.fsdecode(row[2:]) for row in output_of(run).splitlines()[1:]]


@pytest.mark.parametrize("words", ["", "--presorted"])
def test_files_come_in_alpha_order_part_by_part(sh, tmp_path, words):
    names = ["a/z", "a b", "a.2", "a.10", "B/2/x", "B/10", "b/1", "e\u0301", "\xe9", "f", "z_"]
    names = [f"d/{name}" for name in names]
    put(tmp_path, *names[::2], *names[1::2])
    assert files_of(sh(f"rowsort -k n {words} d")) == names


def test_names_that_are_not_text(sh, tmp_path):
    names = [os.fsdecode(name) for name in (b"d/ ", b"d/  ", b"d/NA", b"d/\xfe", b"d/\xff")]
    put(tmp_path, *names)
    assert sorted(files_of(sh("rowsort -k n d"))) == names


def test_what_is_passed_over(sh, tmp_path):
    put(tmp_path, "_d/a", "_d/.b", "_d/_c", "_d/.git/d", "_d/_tmp/e", "_d/sub/_f", "_d/sub/g")
    os.mkfifo(tmp_path / "_d/fifo")
    (tmp_path / "_d/device").symlink_to("/dev/null")
    (tmp_path / "_d/.lock").symlink_to("nowhere")
    (tmp_path / "_d/empty").mkdir()
    assert files_of(sh("rowsort -k n _d _d/_c")) == ["_d/a", "_d/sub/g", "_d/_c"]
    assert files_of(sh("cd _d; rowsort -k n .")) == ["_d/a", "_d/sub/g"]


@pytest.mark.parametrize("given", ["d", "d/", "d//", "./d", "link"])
def test_names_start_with_the_folder_as_given(sh, tmp_path, given):
    put(tmp_path, "d/a")
    (tmp_path / "d/sub").mkdir()
    (tmp_path / "d/sub/b.gz").write_bytes(gzip.compress(b"n,file\n0,b\n"))
    (tmp_path / "link").symlink_to("d")
    run = sh(f"rowsort -k n --check {given}")
    assert run.returncode == 1
    assert run.stderr.decode().startswith(f"rowsort: {given.rstrip('/')}/sub/b.gz:2: ")
    assert sh(f"rowsort -k n --explain {given}").returncode == 0


def test_links_are_followed_and_each_file_is_read_once_by_its_own_name(sh, tmp_path):
    put(tmp_path, "d/m", "d/y/1", "d/z", "d/_hidden", "out/1", "out/2", "alone")
    links = {"a": "z", "b": "y", "c": "../out/2", "e": "../alone", "f": "_hidden", "n": "../out"}
    links |= {"o": "../out", "p": "../alone", "y/up": "..", "y/here": ".", "../out/back": "../d"}
    for name, target in links.items():
        (tmp_path / "d" / name).symlink_to(target)
    os.link(tmp_path / "d/m", tmp_path / "d/x")
    once = ["alone", "d/_hidden", "d/m", "out/1", "out/2", "d/y/1", "d/z"]
    assert files_of(sh("rowsort -k n d")) == once
    assert files_of(sh("rowsort -k n d d")) == once * 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ln -s gone d/b; rowsort d", "d/b: it is a link that leads to no file"),
        ("ln -s b d/b; rowsort d", "d/b: it is a link that leads to no file"),
        ("mkdir -p e/sub; touch e/_x; rowsort d e", "e: the folder has no file"),
        ("mkdir e; rowsort gone e", "gone: cannot read it"),
        ("rowsort --in-place d", "d: it is a folder. To sort every file in it"),
        ("rowsort --job=table d", "d: --job reads one file, not a folder"),
        ("rowsort d -o d/a", "d/a: it is the output, but as a file of the folder d "),
        ("ln -s d/a out; rowsort d -o out", "d/a: it is the output"),
        ("rowsort d > d/out", "d/out: it is the output"),
        ("rowsort d >> d/a", "d/a: it is the output"),
        ("rowsort d -o /dev/stdout >> d/a", "d/a: it is the output"),
        ("rowsort d -o d/out && rowsort d -o d/out", "d/out: it is the output"),
        ("rowsort --gnu d", "Is a directory"),
    ],
)
def test_refusals(sh, tmp_path, line, message):
    put(tmp_path, "d/a")
    run = sh(line)
    assert (run.returncode, run.stdout) == (2, b"")
    assert message in run.stderr.decode()
    assert (tmp_path / "d/a").read_bytes() == b"n,file\n1,d/a\n"


def test_an_output_that_the_folder_does_not_bring(sh, tmp_path):
    put(tmp_path, "d/a", "b")
    twice = "rowsort -k n d -o d/_out && rowsort -k n d > d/_out"
    assert files_of(sh(f"{twice} && rowsort -k n d b -o b && cat b")) == ["d/a", "b"]


@pytest.mark.parametrize("closed", ["d/sub", "d/sub/b"])
def test_what_cannot_be_read_is_named(open_folder, closed):
    put(open_folder, "d/a", "d/sub/b")
    line = f"chmod -R a+rX d; chmod 0 {closed}; {AS_USER} rowsort d"
    message = error_of(shell(open_folder / "rowsort", open_folder, line))
    assert f": {closed}: cannot read it: Permission denied" in message


def test_many_and_deep_folders_need_few_descriptors_and_little_stack(sh, tmp_path):
    names = [f"d/{n}/a" for n in range(500)] + ["d/" + "x/" * 400 + "a"]
    put(tmp_path, *names)
    assert files_of(sh("ulimit -n 32 -s 256; rowsort -k n d")) == names
