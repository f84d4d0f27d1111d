"""Logs that are too large for a sample to show all that is in them."""

import gzip
import os
import subprocess
from datetime import datetime, timedelta

import pytest

START = datetime(2024, 3, 5)


def entries(count, form="{:%F %T} INFO served a request in good time\n", first=0):
    return [form.format(START + timedelta(seconds=at)) for at in range(first, first + count)]


def run(rowsort, folder, *arguments):
    """With no place for a temporary file."""
    done = subprocess.run(
        [rowsort, *arguments],
        cwd=folder,
        env={**os.environ, "TMPDIR": "/no/such/folder"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("suffix", ["", ".gz"])
def test_rows_outside_the_window_are_not_stored(rowsort, tmp_path, suffix):
    forms = [
        "{:%F %T} INFO " + "x" * 200 + "\n",
        '{{"time":"{:%FT%T}","msg":"' + "y" * 200 + '"}}\n',
    ]
    logs = [entries(100_000, form) for form in forms]
    for name, log in zip("ab", logs, strict=True):
        text = "".join(log).encode()
        (tmp_path / f"{name}{suffix}").write_bytes(gzip.compress(text, 1) if suffix else text)
    window = ["--since", "2024-03-05 10:00", "--until", "2024-03-05 10:15"]
    done = run(rowsort, tmp_path, "-S", "32M", *window, ".")
    assert done.stdout == "".join(a + b for a, b in list(zip(*logs, strict=True))[36_000:36_900])


def test_one_late_offset_is_the_zone_of_every_other_stamp(rowsort, tmp_path):
    local = entries(40_000)
    zoned = "2024-03-05T01:00:00.5+01:00 INFO zoned\n"
    (tmp_path / "a").write_text("".join([*local[:20_500], zoned, *local[20_500:]]))
    done = run(rowsort, tmp_path, "a")
    assert done.stdout == "".join([*local[:3601], zoned, *local[3601:]])
    assert "--zone +01:00" in done.stderr


def test_one_late_stamp_with_no_zone_takes_none_if_the_others_disagree(rowsort, tmp_path):
    zoned = entries(40_000, "{:%FT%T}+01:00 INFO served\n")
    odd = ["2024-03-04T23:00:00Z INFO utc\n", "2024-03-05 00:00:00.5 INFO bare\n"]
    (tmp_path / "a").write_text("".join([*zoned[:20_400], *odd, *zoned[20_400:]]))
    done = run(rowsort, tmp_path, "a")
    assert done.stdout == "".join([zoned[0], odd[0], *zoned[1:3601], odd[1], *zoned[3601:]])
    assert "--zone UTC" in done.stderr


@pytest.mark.parametrize("direction", [1, -1])
def test_a_busy_hour_that_comes_twice_keeps_its_order(rowsort, tmp_path, direction):
    hour = [f"2024-10-27 02:{at // 600:02}:{at % 600 / 10:04.1f}" for at in range(36_000)]
    stamps = ["2024-10-27 01:59:59", *hour, *hour, "2024-10-27 03:00:00"]
    log = [f"{stamp} INFO entry {number}\n" for number, stamp in enumerate(stamps)]
    (tmp_path / "a").write_text("".join(log[::direction]))
    assert run(rowsort, tmp_path, "--zone", "Europe/Berlin", "a").stdout == "".join(log)


def test_a_key_may_be_the_last_of_many_names_in_a_later_log(rowsort, tmp_path):
    pairs = " ".join(f"name{number}=1" for number in range(50))
    (tmp_path / "a").write_text("2024-03-05 08:30:00 INFO none\n")
    (tmp_path / "b").write_text(f"2024-03-05 08:30:01 INFO {pairs} Took=5\n")
    assert run(rowsort, tmp_path, "-k", "took", "a", "b").stdout.endswith("none\n")
