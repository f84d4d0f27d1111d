import io
import os
import random
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import pytest
import rowsort
from api_support import BY_NAME, PATIENCE, SCORES, numbered, sorted_bytes


@pytest.fixture
def start(tmp_path):
    """Runs code in another Python, so that a hang can be ended, beside a FIFO called `in`."""
    os.mkfifo(tmp_path / "in")
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    started = []

    def start(code):
        # A shell starts background jobs with SIGINT ignored.
        prelude = "import rowsort, signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
        command = [sys.executable, "-c", f"{prelude}\n{code}"]
        environment = os.environ | {"PYTHONPATH": path}
        started.append(
            subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE)
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_sorts_run_at_once():
    tables = [numbered(range(rows, 0, -1)) for rows in range(3000, 3008)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda table: sorted_bytes(table, "n", threads=3), tables))
    assert results == [numbered(range(1, rows + 1)) for rows in range(3000, 3008)]


def test_calls_are_few_beside_a_busy_thread():
    """A call that waits for the GIL costs 5 ms. One that the busy thread sleeps through is free."""
    table = numbered(range(40_000, 0, -1))
    source, target = io.BytesIO(table), io.BytesIO()
    waits, has_spun, is_done = Counter(), False, False

    def counted(method):
        def call(argument):
            nonlocal has_spun
            waits[method.__name__] += has_spun
            result = method(argument)
            has_spun = False
            return result

        return call

    def spin():
        nonlocal has_spun
        while not is_done:
            has_spun = True

    files = SimpleNamespace(read=counted(source.read)), SimpleNamespace(write=counted(target.write))
    with ThreadPoolExecutor(1) as pool:
        pool.submit(spin)
        try:
            rowsort.sort(*files, "n", memory="1G", threads=1)
        finally:
            is_done = True
    is_right = target.getvalue() == numbered(range(1, 40_001))
    assert is_right
    assert waits["write"] < 20
    assert waits["read"] < 20


def test_gil_is_released(start, tmp_path):
    """More is sent than a pipe holds, so the feeder must run while the sort waits for it."""
    process = start(f"""
import pathlib, threading
table = {SCORES!r} + b"Di,1\\n" * 100_000
threading.Thread(target=pathlib.Path("in").write_bytes, args=[table]).start()
rowsort.sort("in", "out.csv", "Name", limit=3)
""")
    assert process.communicate(timeout=PATIENCE)[1] == b""
    assert (tmp_path / "out.csv").read_bytes() == BY_NAME


@pytest.mark.parametrize("source", ["'in'", "open('in', 'rb', buffering=0)"])
def test_ctrl_c_stops_a_sort_and_leaves_the_old_output(start, tmp_path, source):
    (tmp_path / "out.csv").write_bytes(b"old")
    process = start(f"rowsort.sort({source}, 'out.csv', 'n')")
    with (tmp_path / "in").open("wb") as feed:
        feed.write(numbered(range(1000)))  # returns once the sort has begun to read
        feed.flush()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=PATIENCE)[1].endswith(b"KeyboardInterrupt\n")
    assert sorted(os.listdir(tmp_path)) == ["in", "out.csv"]
    assert (tmp_path / "out.csv").read_bytes() == b"old"


@pytest.mark.parametrize("name", ["in", "in.gz"])
def test_one_ctrl_c_stops_a_sort_whose_reader_has_stalled(start, tmp_path, name):
    (tmp_path / "in").rename(tmp_path / name)
    noise = random.Random(1).randbytes(8_000_000).hex("\n", 500).encode()
    (tmp_path / "table.csv").write_bytes(b"n\n" + noise)
    process = start(f"rowsort.sort('table.csv', {name!r}, 'n', threads=8)")
    with (tmp_path / name).open("rb") as drain:
        assert len(drain.read(500_000)) == 500_000
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=PATIENCE)[1].endswith(b"KeyboardInterrupt\n")


def test_ctrl_c_stops_a_sort_whose_file_object_has_stalled(start, tmp_path):
    (tmp_path / "table.csv").write_bytes(numbered(range(20_000, 0, -1)))
    process = start("rowsort.sort('table.csv', open('in', 'wb', buffering=0), 'n', threads=8)")
    with (tmp_path / "in").open("rb") as drain:
        assert len(drain.read(500_000)) == 500_000
        # Python sees a signal that comes just before its own write blocks only with the next.
        for _ in range(PATIENCE):
            process.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                process.wait(timeout=1)
        assert process.returncode == -signal.SIGINT


def test_python_can_exit_while_a_daemon_thread_sorts(start):
    process = start("""
import threading, types
reading = threading.Event()
def read(size):
    reading.set()
    return b"1,2\\n"
source = types.SimpleNamespace(read=read)
threading.Thread(target=rowsort.check, args=[source], daemon=True).start()
reading.wait()
""")
    assert process.communicate(timeout=PATIENCE)[1] == b""
    assert process.returncode == 0
