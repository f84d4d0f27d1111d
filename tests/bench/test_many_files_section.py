"""The files are what their answers are made of, and the checks and measures tell the truth."""

import csv
import hashlib
import sys

import pytest

from bench import cases, check, measure, store
from bench.measure import Command
from bench.sections import many_files


def rows_of(path):
    with path.open(newline="") as file:
        return [{name.lower(): cell for name, cell in row.items()} for row in csv.DictReader(file)]


def test_the_exports_differ_and_their_union_is_the_table(tmp_path):
    source = store.prepare(cases.EXPORTS.scaled(0), tmp_path)
    paths = many_files.write_exports(source, tmp_path)
    headers = [path.read_text().partition("\n")[0] for path in paths]
    assert (len(headers), len(set(headers))) == (12, 5)
    table = rows_of(source.path)
    rows = [row for path in paths for row in rows_of(path)]
    assert list(dict.fromkeys(name for row in rows for name in row)) == list(table[0])
    assert [dict.fromkeys(table[0], "") | row for row in rows] == table


def test_every_tenth_small_file_is_out_of_order(tmp_path):
    paths = many_files.write_small_files(
        store.prepare(cases.EACH.with_rows(2000), tmp_path), tmp_path
    )
    keys = [[(row["url"], row["time"]) for row in rows_of(path)] for path in paths]
    assert [len(rows) for rows in keys] == [100] * 20
    assert [number for number, rows in enumerate(keys) if rows != sorted(rows)] == [0, 10]


PARTS = {"a.csv": "n,shop\n1,a\n2,a\n", "b.csv": "n,shop\n1,b\n"}
DAMAGE = {
    "wrong order": PARTS | {"a.csv": "n,shop\n2,a\n1,a\n"},
    "wrong file": {"a.csv": "n,shop\n1,a\n", "b.csv": "n,shop\n2,a\n1,b\n"},
    "other header": PARTS | {"b.csv": "m,shop\n1,b\n"},
    "lost file": {"a.csv": PARTS["a.csv"]},
    "empty file": PARTS | {"c.csv": "n,shop\n"},
    "nothing": {},
}


def verify_split(parts, folder):
    for name, text in parts.items():
        (folder / name).write_text(text)
    check.split(hashlib.sha256(b"n,shop\n1,a\n2,a\n1,b\n").hexdigest(), folder)


def test_a_right_split_passes(tmp_path):
    verify_split(PARTS, tmp_path)


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_split_does_not(damage, tmp_path):
    with pytest.raises(check.WrongOutput):
        verify_split(DAMAGE[damage], tmp_path)


@pytest.mark.parametrize(
    "messages", ["", "rowsort: b:3: out of order\n", "rowsort: error: a: gone\n"]
)
def test_a_check_must_name_just_the_files_out_of_order(messages, tmp_path):
    output = tmp_path / "output"
    output.write_text("rowsort: a:3: out of order by ...\n")
    check.disorders(["a"], output)
    output.write_text(messages)
    with pytest.raises(check.WrongOutput):
        check.disorders(["a"], output)


@pytest.mark.parametrize(("opened", "expected"), [(10, 13), (40, None)])
def test_open_files_are_counted_with_the_standard_three(opened, expected, tmp_path):
    program = f"import os, sys; os.mkdir(sys.argv[1]); [os.dup(0) for _ in range({opened})]"
    output = tmp_path / "output"
    command = Command((sys.executable, "-IS", "-c", program, str(output)), output)
    assert measure.fewest_open_files(command, 32) == expected
    assert not output.exists()
