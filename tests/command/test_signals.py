"""Real signals, sent to the real command."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

import pytest
from processes import PATIENCE, contents, output_of, shell, shuffled_table, wait_until

LARGE, LARGE_SORTED = shuffled_table(600_000)
CAUGHT = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]

# Makes every file system seem to lack O_TMPFILE, as NFS does.
NO_TMPFILE = """
#include <errno.h>
#include <linux/fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

int open(const char* path, int flags, unsigned mode) {
  if ((flags & O_TMPFILE) != O_TMPFILE) return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
  errno = EOPNOTSUPP;
  return -1;
}
"""


@pytest.fixture(scope="module")
def without_tmpfile(tmp_path_factory):
    library = tmp_path_factory.mktemp("preload") / "no_tmpfile.so"
    compile_it = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", library]
    subprocess.run(compile_it, input=NO_TMPFILE.encode(), check=True)
    return {**os.environ, "LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"}


def start(command, **options):
    """With the signals at their defaults, whatever the test runner inherited."""
    return subprocess.Popen(["env", "--default-signal", *command], **options)


def has_written_in(process, directory):
    assert process.poll() is None, "it ended before it could be interrupted"
    for link in Path(f"/proc/{process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            if link.readlink().parent == directory and link.stat().st_size > 0:
                return True
    return False


@contextlib.contextmanager
def in_mid_write(rowsort, directory, env=None):
    """bzip2 is slow enough to be caught between its first block and its last."""
    (directory / "out.bz2").write_bytes(b"old")
    command = [rowsort, "-k", "n", "-o", directory / "out.bz2"]
    with start(command, stdin=subprocess.PIPE, env=env) as process:
        process.stdin.write(LARGE)
        process.stdin.close()
        wait_until(lambda: has_written_in(process, directory))
        yield process


@pytest.mark.parametrize("number", [*CAUGHT, signal.SIGKILL])
def test_a_signal_in_mid_write_leaves_only_the_old_file(rowsort, tmp_path, number):
    with in_mid_write(rowsort, tmp_path) as process:
        process.send_signal(number)
    assert process.returncode == -number
    assert contents(tmp_path) == {"out.bz2": b"old"}


@pytest.mark.parametrize("number", CAUGHT)
def test_a_named_temporary_output_is_removed(rowsort, tmp_path, without_tmpfile, number):
    with in_mid_write(rowsort, tmp_path, without_tmpfile) as process:
        assert len(list(tmp_path.iterdir())) == 2
        process.send_signal(number)
    assert process.returncode == -number
    assert contents(tmp_path) == {"out.bz2": b"old"}


def test_a_kill_leaves_no_temporary_file(rowsort, tmp_path):
    with start([rowsort, "-S", "32M", "-T", tmp_path], stdin=subprocess.PIPE, bufsize=0) as process:
        for _ in range(4):
            process.stdin.write(LARGE)
        wait_until(lambda: has_written_in(process, tmp_path))
        process.kill()
    assert contents(tmp_path) == {}


def test_nohup_holds(rowsort):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with start(["nohup", rowsort, "-k", "n"], **pipes) as process:
        process.stdin.write(LARGE)
        process.send_signal(signal.SIGHUP)
        rows, _ = process.communicate(timeout=PATIENCE)
    assert rows == LARGE_SORTED


@pytest.mark.parametrize("before", ["", "trap '' PIPE;"])
def test_a_closed_pipe_ends_it_silently_even_with_a_warning_due(rowsort, tmp_path, before):
    line = before + "rowsort -k n | head -n 1; echo ${PIPESTATUS[0]}"
    run = shell(rowsort, tmp_path, line, LARGE + b"misfit,x\n")
    assert output_of(run) == b"n,note\n%d\n" % (128 + signal.SIGPIPE)
