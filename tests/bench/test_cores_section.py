"""The model of many cores follows Amdahl's law, from counts that the real program gives."""

import subprocess

import pytest

from bench.sections.cores import CORES, Model


def test_what_is_not_counted_is_serial_and_waiting_is_no_work():
    counts = f"other\t80\t{80 / CORES}\nturn\t10\t10\nspilling\t8\t1\nwaiting\t50\t50\n"
    model = Model.of(counts, 150)
    assert model.work == 100
    assert model.serial == pytest.approx({"other": 2, "turn": 10, "spilling": 8 / 15})
    assert model.speedup("other", "turn", "spilling") == pytest.approx(100 / (5 + 2 + 10 + 1))
    assert model.speedup() == CORES


def test_the_program_counts_each_part(rowsort, tmp_path):
    rows = [b"%d\n" % (row * 7919 % 3_000_017) for row in range(3_000_000)]
    (tmp_path / "in").write_bytes(b"".join(rows))
    command = [rowsort.with_name("rowsort_serial_parts"), "-S", "32M", "-T", ".", "in", "-o", "out"]
    lines = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()
    parts = {name: (float(spent), float(span)) for name, spent, span in map(_cells, lines)}
    assert parts["turn"][0] == pytest.approx(parts["turn"][1])
    for name in ("other", "spilling"):
        assert parts[name][0] > parts[name][1] > 0
    assert all(parts[name][0] > 0 for name in ("sampling", "turn", "writer", "write call"))


def _cells(line):
    return line.split("\t")
