"""--each, and what --in-place leaves untouched."""

import os
import signal
import subprocess

import pytest
from processes import (
    AS_USER,
    BY_SIZE,
    PATIENCE,
    TABLE,
    contents,
    error_of,
    output_of,
    shell,
    shuffled_table,
)


@pytest.fixture
def sh(rowsort, tmp_path):
    (tmp_path / "mixed.csv").write_bytes(TABLE)
    (tmp_path / "sorted.csv").write_bytes(BY_SIZE)
    return lambda line, feed=b"": shell(rowsort, tmp_path, line, feed)


def told(run):
    """The exit status, and each message up to its file's name."""
    assert run.stdout == b""
    lines = run.stderr.decode().replace("error: ", "error ").replace("warning: ", "warning ")
    return run.returncode, [line.split(":")[1].strip() for line in lines.splitlines()]


def identity(path):
    return path.stat().st_ino, path.stat().st_mtime_ns


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("sorted.csv - < sorted.csv", (0, [])),
        ("mixed.csv sorted.csv - < mixed.csv", (1, ["mixed.csv", "standard input"])),
        ("gone mixed.csv", (2, ["error gone", "mixed.csv"])),
        ("mixed.csv gone sorted.csv", (2, ["mixed.csv", "error gone"])),
    ],
)
def test_check_gives_the_worst_status(sh, files, expected):
    assert told(sh(f"rowsort --each --check -k size {files}")) == expected


def test_in_place_goes_on_after_any_failure(sh, tmp_path):
    bad = {"keyless": b"a,b\n2,1\n", "quote": b'name,size\n"a,1\n', "t.gz": TABLE, "nul": bytes(99)}
    for name, text in bad.items():
        (tmp_path / name).write_bytes(text)
    names = [*bad, "gone", "fifo"]
    run = sh(f"mkfifo fifo; rowsort --in-place -k size {' '.join(names)} mixed.csv")
    assert told(run) == (2, [f"error {name}" for name in names])
    (tmp_path / "fifo").unlink()
    assert contents(tmp_path) == {**bad, "mixed.csv": BY_SIZE, "sorted.csv": BY_SIZE}


def test_a_fault_that_all_files_share_is_told_once(sh):
    line = "for n in {1..7}; do cp mixed.csv $n; done; rowsort --in-place -k size:nubmer ?"
    assert "error: 1, 2, 3, 4, 5 and 2 other files: no column" in error_of(sh(line))
    run = sh("printf 'n,m\\n1,2\\n' > 3; rowsort --in-place -k n 1 2 3")
    assert told(run) == (2, ["error 1", "error 2"])


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("--each", "--each needs --in-place"),
        ("--each -o out", "--each keeps the files apart"),
        ("--each -c --split-by name", "--split-by writes a new folder"),
        ("--in-place --split-rows 2", "--split-rows writes a new folder"),
        ("--in-place --with-filename", "--with-filename"),
        ("--in-place -", "standard input"),
        ("--in-place .", "give --each as well"),
        ("--each -c --limit 1", "--limit does not combine with --check"),
        ("--in-place -k ,", "a key is empty"),
        ("--in-place --encoding klingon", "klingon"),
        ("--in-place -T gone", "--temp-dir"),
        ("--in-place --zone x=UTC", "no input matches"),
        ("--in-place --dense-rank place", "--dense-rank=NAME"),
    ],
)
def test_what_is_wrong_for_all_touches_nothing(sh, tmp_path, words, expected):
    before = contents(tmp_path)
    assert expected in error_of(sh(f"rowsort mixed.csv sorted.csv {words}"))
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("option", "expected"),
    [("", (0, ["warning odd.csv"])), ("-q", (0, [])), ("--strict", (2, ["error odd.csv"]))],
)
def test_warnings_are_each_files_own(sh, tmp_path, option, expected):
    odd = TABLE + b"plum,big\n"
    (tmp_path / "odd.csv").write_bytes(odd)
    assert told(sh(f"rowsort --in-place -k size {option} odd.csv mixed.csv")) == expected
    assert (tmp_path / "mixed.csv").read_bytes() == BY_SIZE
    assert ((tmp_path / "odd.csv").read_bytes() == odd) == (option == "--strict")


SAVED = {
    "plain.csv": "cat",
    "empty.csv": "true",
    "unended.csv": "head -c -1",
    "crlf.csv": "sed 's/$/\\r/' | head -c -2",
    "utf16.csv": "sed 's/$/\\r/' | head -c -2 | iconv -t UTF-16",
    "t.csv.gz": "gzip",
    "unended.csv.zst": "head -c -1 | zstd",
    "t.csv.xz": "xz",
    "t.csv.bz2": "bzip2",
}


def test_a_file_in_order_is_untouched(sh, tmp_path):
    output_of(sh("; ".join(f"< sorted.csv {how} > {name}" for name, how in SAVED.items())))
    output_of(sh("rm mixed.csv; chmod a-w plain.csv; touch -d 2020-01-01 . *"))
    paths = [tmp_path, *tmp_path.iterdir()]
    before = list(map(identity, paths))
    for words in ("--each --check *", "--in-place *", "--in-place -u --limit 3 unended.csv"):
        output_of(sh(f"rowsort -k size {words}"))
    assert list(map(identity, paths)) == before


def test_each_keeps_the_way_that_it_was_saved(sh):
    output_of(sh("; ".join(f"< mixed.csv {how} > {name}" for name, how in SAVED.items())))
    line = "for f in *; do rowsort -k size -o .$f $f; done; rowsort --in-place -k size *"
    output_of(sh(line + " && for f in *; do cmp $f .$f; done"))


@pytest.mark.parametrize("name", ["t.csv", "t.csv.gz"])
def test_a_late_difference_keeps_all_before_it(sh, name):
    table = shuffled_table(30_000)[1]
    line = f"rowsort --let 'r=row()' -k r -o {name} && rowsort --in-place -k n {name}"
    run = sh(f"{line} && gzip -dcf {name}", table + b"30001,a\n30000,b\n")
    assert output_of(run) == table + b"30000,b\n30001,a\n"


def test_every_name_of_a_file_ends_up_sorted_once(sh, tmp_path):
    output_of(sh("chmod 640 mixed.csv; ln -s mixed.csv soft; ln mixed.csv hard"))
    output_of(sh("rowsort --in-place -k size --rank soft mixed.csv ./mixed.csv hard hard"))
    assert (tmp_path / "soft").is_symlink()
    for name in ("mixed.csv", "hard"):
        assert (tmp_path / name).read_bytes().startswith(b"name,size,rank\nfig,9,1\n")
        assert (tmp_path / name).stat().st_mode & 0o777 == 0o640


def test_a_folder_stands_for_each_of_its_files(sh, tmp_path):
    make = "mkdir -p d/sub empty; cp mixed.csv d/a; ln d/a d/sub/hard; cp mixed.csv d/.hidden"
    output_of(sh(make + "; ln -s a d/soft; ln -s gone d/broken"))
    faults = ["error empty", "error d/broken"]
    assert told(sh("rowsort --each -ck size empty d d/a")) == (2, [*faults, "d/a", "d/sub/hard"])
    assert told(sh("rowsort --each --in-place -k size empty d")) == (2, faults)
    assert output_of(sh("cat d/a d/sub/hard d/.hidden")) == BY_SIZE + BY_SIZE + TABLE


def test_a_closed_folder_matters_only_to_a_file_out_of_order(rowsort, open_folder):
    (open_folder / "d").mkdir(0o755)
    for name, text in (("d/mixed", TABLE), ("d/sorted", BY_SIZE)):
        (open_folder / name).write_bytes(text)
        (open_folder / name).chmod(0o666)
    run = shell(rowsort, open_folder, f"{AS_USER} ./rowsort --in-place -k size d/*")
    assert told(run) == (2, ["error d/mixed"])


def test_a_zone_may_be_meant_for_some_files(sh, tmp_path):
    log = b"2024-03-05 10:00:00 INFO local\n2024-03-05T09:30:00Z INFO utc\n"
    for name in ("east.log", "west.log"):
        (tmp_path / name).write_bytes(log)
    run = sh("rowsort --each -c --zone UTC --zone 'east*=+01:00' east.log west.log")
    assert told(run) == (1, ["west.log"])


def test_explain_names_each_file(sh):
    alone = [output_of(sh(f"rowsort --explain {name}.csv")) for name in ("mixed", "sorted")]
    expected = b"file       mixed.csv\n%s\nfile       sorted.csv\n%s" % (*alone,)
    assert output_of(sh("rowsort --each --explain mixed.csv sorted.csv")) == expected


def test_a_full_disk_fails_only_the_file_that_does_not_fit(sh, tmp_path):
    large = shuffled_table(1000)[0].replace(b"n,note", b"size,note")
    (tmp_path / "large.csv").write_bytes(large)
    run = sh("ulimit -f 4; rowsort --in-place -k size large.csv mixed.csv")
    assert told(run) == (2, ["error large.csv"])
    assert contents(tmp_path) == {"large.csv": large, "mixed.csv": BY_SIZE, "sorted.csv": BY_SIZE}


def test_few_files_are_open(sh):
    line = "tee {1..100} < mixed.csv > 0; ulimit -n 16; rowsort --in-place -k size {0..100}"
    assert output_of(sh(line + " && cat 100")) == BY_SIZE


def test_ctrl_c_ends_the_whole_run(rowsort, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    command = [rowsort, "--each", "--check", "gone", "fifo", "later"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        assert b"gone" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == -signal.SIGINT
        assert process.stderr.read() == b""
