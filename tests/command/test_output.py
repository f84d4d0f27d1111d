"""Output is all or nothing, whatever goes wrong with the files."""

import fcntl
import os
import signal
import subprocess

import pytest
from processes import BY_SIZE, PATIENCE, TABLE, contents, error_of, output_of, shell, shuffled_table

LARGE, LARGE_SORTED = shuffled_table(100_000)


@pytest.fixture
def sh(rowsort, tmp_path):
    (tmp_path / "t.csv").write_bytes(TABLE)
    return lambda line, feed=b"": shell(rowsort, tmp_path, line, feed)


@pytest.mark.parametrize("words", ["--in-place t.csv", "t.csv -o t.csv", "-o t.csv < t.csv"])
def test_replaces_its_input_and_keeps_the_mode(sh, tmp_path, words):
    (tmp_path / "t.csv").chmod(0o604)
    assert output_of(sh(f"rowsort -k size {words}")) == b""
    assert contents(tmp_path) == {"t.csv": BY_SIZE}
    assert (tmp_path / "t.csv").stat().st_mode & 0o777 == 0o604


@pytest.mark.parametrize(
    ("name", "cure"),
    [("o.parquet", ".csv"), ("o.XLSX", ".csv"), ("o.xls.gz", ".csv"), ("o.lz4", ".zst")],
)
def test_a_name_that_promises_a_binary_format(sh, tmp_path, name, cure):
    (tmp_path / name).write_bytes(b"old")
    assert cure in error_of(sh(f"rowsort t.csv -o {name}"))
    assert contents(tmp_path) == {"t.csv": TABLE, name: b"old"}
    output_of(sh(f"rowsort t.csv -o o{cure}"))


@pytest.mark.parametrize("name", ["o.json", "o.TSV", "o.jsonl.gz", "o.xml"])
def test_a_name_that_promises_other_text(sh, tmp_path, name):
    assert "--strict" in error_of(sh(f"rowsort --strict t.csv -o {name}"))
    assert contents(tmp_path) == {"t.csv": TABLE}
    run = sh(f"rowsort -k size t.csv -o {name} && gzip -dcf {name}")
    assert run.stdout == BY_SIZE
    assert run.stderr.startswith(f"rowsort: warning: {name}: rowsort does not convert".encode())


def test_a_name_that_suits_the_text(sh):
    output_of(sh("tr , '\\t' < t.csv | rowsort -o o.tsv; echo '{\"a\":1}' | rowsort -o o.json"))


def test_text_that_came_under_such_a_name_brings_no_warning(sh):
    assert output_of(sh("cp t.csv t.xls; rowsort -k size --in-place t.xls; cat t.xls")) == BY_SIZE


def test_writes_through_a_link(sh, tmp_path):
    output_of(sh("ln -s t.csv link && rowsort -k size --in-place link"))
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "t.csv").read_bytes() == BY_SIZE


@pytest.mark.parametrize(
    "line",
    [
        "mkfifo f; (echo top; cat f) & rowsort -k size t.csv -o f; wait",
        "echo top > log; rowsort -k size t.csv -o /dev/stdout >> log; cat log",
        "echo top; rowsort -k size t.csv -o /dev/stdout | cat",
        "exec 3> log; echo top >&3; rowsort -k size t.csv -o /proc/$$/fd/3 3>&-; cat /dev/fd/3",
        "exec 3> log; rm log; echo top >&3; rowsort -k size t.csv -o /proc/$$/fd/3; cat /dev/fd/3",
        "exec 3> log; echo top >&3; ln -s /dev/fd d; rowsort -k size t.csv -o d/3; cat /dev/fd/3",
    ],
)
def test_writes_fifos_and_descriptors_directly(sh, line):
    assert output_of(sh(line)) == b"top\n" + BY_SIZE


@pytest.mark.parametrize("output", ["t.csv", "new.csv", "new.csv.gz"])
def test_bad_input_changes_nothing(sh, tmp_path, output):
    assert "quote" in error_of(sh(f"rowsort -k a -o {output}", b'a,b\n1,"open\n2,x\n'))
    assert contents(tmp_path) == {"t.csv": TABLE}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rowsort t.csv > t.csv", "the shell emptied"),
        ("rowsort < t.csv > t.csv", "the shell emptied"),
        ("rowsort t.csv >> t.csv", "--in-place"),
        ("exec 3>> t.csv; rowsort t.csv -o /proc/$$/fd/3; exit", "also the output"),
        ("touch f; exec 3< f; rowsort t.csv -o /proc/$$/fd/3; exit", "cannot write"),
        ("chmod a-w t.csv; rowsort --in-place t.csv", "read-only"),
        ("rowsort t.csv >&-", "standard output"),
        ("rowsort t.csv > /dev/full", "disk is full"),
        ("rowsort t.csv -o /dev/full", "disk is full"),
        ("rowsort --help > /dev/full", "disk is full"),
    ],
)
def test_names_what_stops_the_output(sh, line, cause):
    assert cause in error_of(sh(line))


@pytest.mark.parametrize("words", ["-o no/such.csv", "-T no/such", "- no/such.csv"])
def test_checks_paths_before_it_reads(sh, words):
    assert "no/such" in error_of(sh(f"mkfifo idle; rowsort {words} 0<> idle"))


def test_file_size_limit_leaves_the_old_file(sh, tmp_path):
    assert "file-size limit" in error_of(sh("ulimit -f 100; rowsort -k n -o t.csv", LARGE))
    assert contents(tmp_path) == {"t.csv": TABLE}


def test_output_that_fits_the_file_size_limit_is_written(sh, tmp_path):
    output_of(sh("ulimit -f 100; rowsort -k n --limit 2 -o t.csv", LARGE))
    assert (tmp_path / "t.csv").read_bytes().splitlines() == LARGE_SORTED.splitlines()[:3]


def test_full_disk_leaves_the_old_file(sh):
    on_small_disk = "mkdir -p small; unshare -rm bash -c 'mount -t tmpfs -o size=256k none small{}'"
    if sh(on_small_disk.format("")).returncode != 0:
        pytest.skip("mounting is not permitted here")
    steps = "; cp t.csv small; rowsort -k n -o small/t.csv; echo $?; ls -A small; cat small/t.csv"
    run = sh(on_small_disk.format(steps), LARGE)
    assert b"disk is full" in run.stderr
    assert run.stdout == b"2\nt.csv\n" + TABLE


def test_input_that_shrinks(rowsort, tmp_path):
    first = tmp_path / "first.csv"
    first.write_bytes(LARGE)
    command = [rowsort, "-k", "n", first, "-", "-o", tmp_path / "out.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        # This is more than a pipe holds, so when it returns the first file has been opened.
        process.stdin.write(LARGE)
        os.truncate(first, 100)
        _, said = process.communicate(timeout=PATIENCE)
    assert process.returncode == 2
    assert b"first.csv: the file shrank" in said
    assert list(contents(tmp_path)) == ["first.csv"]


KEYS_OF_ROWS_READ_AGAIN = {
    "mapped": [row * 7919 % 100_003 for row in range(100_000)],
    "nearly sorted": [row if row % 1000 else row * 7919 % 100_003 for row in range(100_000)],
    "long": [row * 37 % 401 for row in range(400)],
}


@pytest.mark.parametrize("shape", KEYS_OF_ROWS_READ_AGAIN)
@pytest.mark.parametrize("change", ["append", "edit and append", "truncate"])
def test_input_that_changes_while_rows_are_written(rowsort, tmp_path, shape, change):
    keys = KEYS_OF_ROWS_READ_AGAIN[shape]
    rows = [b"%06d,%s\n" % (key, b"x" * (20_000_000 // len(keys))) for key in keys]
    path = tmp_path / "wide.csv"
    path.write_bytes(b"n,note\n" + b"".join(rows)[:-1])
    command = [rowsort, "-k", "n", "-j", "2", "-S", "1G", path]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, bufsize=0, **pipes) as process, path.open("r+b", 0) as file:
        start = process.stdout.read(1)
        if change == "truncate":
            file.truncate(100)
        else:
            file.seek(0, os.SEEK_END)
            file.write(b"\n1,new\n")
        if change == "edit and append":
            file.seek(len(b"n,note\n") + len(rows[0]) * (len(rows) * 3 // 4 + 1))
            file.write(b"999999")
        rest, said = process.communicate(timeout=PATIENCE)
    if change == "append":
        is_right = start + rest == b"n,note\n" + b"".join(sorted(rows))
        assert (is_right, process.returncode, said) == (True, 0, b"")
    else:
        assert process.returncode == 2
        fault = b"shrank" if change == "truncate" else b"was rewritten"
        assert b"wide.csv: the file " + fault in said


def test_input_under_a_lease(sh, tmp_path):
    with (tmp_path / "t.csv").open("r+b") as held:
        before = signal.signal(signal.SIGIO, lambda *_: held.close())
        try:
            try:
                fcntl.fcntl(held, fcntl.F_SETLEASE, fcntl.F_WRLCK)
            except OSError:
                pytest.skip("this file system has no leases")
            assert output_of(sh("rowsort -k size t.csv")) == BY_SIZE
            assert held.closed
        finally:
            signal.signal(signal.SIGIO, before)


def test_a_thousand_inputs_within_32_open_files(sh, tmp_path):
    for n in range(1000):
        (tmp_path / f"part{n}").write_text(f"n,note\n{n},x\n")
    rows = output_of(sh("ulimit -n 32; rowsort -j 40 -k n part*")).decode()
    assert rows == "n,note\n" + "".join(f"{n},x\n" for n in range(1000))
