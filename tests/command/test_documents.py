"""Inputs that are no tables are refused by name, and those that only resemble them are sorted."""

import random
import zlib

import pytest
from processes import contents, error_of, output_of, shell

DOCUMENTS = [
    ("YAML", "name: b\nspec:\n  size: 2\n---\nname: a\nspec:\n  size: 1\n"),
    ("YAML", "# people\n- name: b\n  age: 2\n- name: a\n  age: 1\n"),
    ("YAML", "---\r\nitems:\r\n  - name\r\n  - b\r\n  - a\r\n"),
    ("TOML", '[[bin]]\nname = "b"\n\n[[bin]]\nname = "a"\n'),
    ("TOML", 'name = "b"\ndeps = [\n  "y",\n  "x",\n]\n'),
    ("TOML", '[b]\nname="b"\nn=2\n[a]\nname="a"\nn=1\n'),
    ("XML", '<?xml version="1.0"?>\n<all>\n<p> name </p>\n<p> a </p>\n</all>\n'),
    (
        "XML",
        '<l>\n<e at="2024-03-05T08:30:00Z" name="b"/>\n'
        '<e at="2024-03-05T08:30:01Z" name="a"/>\n</l>\n',
    ),
    ("HTML", "<!DOCTYPE html>\n<p>\nname\nb\na\n"),
    ("HTML", "<table>\n<tr><td> name </td></tr>\n<tr><td> a </td></tr>\n</table>\n"),
]


@pytest.mark.parametrize(("kind", "text"), DOCUMENTS)
def test_a_document_is_refused_when_a_key_is_a_name(rowsort, tmp_path, kind, text):
    (tmp_path / "t").write_bytes(text.encode())
    assert kind in error_of(shell(rowsort, tmp_path, "rowsort -k name --in-place t"))
    assert kind in error_of(shell(rowsort, tmp_path, "cat t | rowsort -k name"))
    assert kind in error_of(shell(rowsort, tmp_path, "rowsort t -o ./t"))
    assert contents(tmp_path) == {"t": text.encode()}
    lines = output_of(shell(rowsort, tmp_path, "rowsort --format lines t")).splitlines()
    assert sorted(lines) == sorted(text.encode().splitlines())


@pytest.mark.parametrize(
    ("top", "low", "high"),
    [
        ("<TICKER>,n\n", "A,1\n", "B,2\n"),
        ("---\ntitle: Stock\n---\nitem,n\n", "nut,1\n", "cog,2\n"),
        ("Exported: today\n   item  n\n", "    nut  1\n", "    cog  2\n"),
        ("", "n=1 a=b\n", "n=2 a=c\n"),
        ("", "INFO: 2024-03-05 08:30:01 n=1\n", "INFO: 2024-03-05 08:30:00 n=2\n"),
    ],
)
def test_a_table_that_resembles_one_is_sorted(rowsort, tmp_path, top, low, high):
    run = shell(rowsort, tmp_path, "rowsort -q -k n", (top + high + low).encode())
    assert output_of(run).decode() == top + low + high


@pytest.mark.parametrize("level", [0, 1, 4, 6, 9])
@pytest.mark.parametrize("rows", [2, 50_000])
def test_a_zlib_stream_is_refused(rowsort, tmp_path, level, rows):
    numbers = random.Random(1).sample(range(10**6), rows)
    packed = zlib.compress("".join(f"{n}\n" for n in numbers).encode(), level)
    assert "zlib" in error_of(shell(rowsort, tmp_path, "rowsort", packed))
