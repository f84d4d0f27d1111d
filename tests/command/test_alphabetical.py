"""Inferred text has one order however it is read, and one row may decide which."""

import pytest
from processes import output_of, shell

ROWS = 60_000
# As codes, c10 comes before c9a. As words, it comes after.
CODES = [f"c{n * 7919 % ROWS * 17:05x}" for n in range(ROWS)]
WAYS = [
    "rowsort -k k -j 1 t",
    "rowsort -k k -j 3 -S 32M t",
    "cat t | rowsort -k k -j 2",
    "cat t | rowsort -k k --tree indent",
]


@pytest.mark.parametrize(("last", "kind"), [("c00001", "text"), ("Close", "alpha")])
def test_the_last_row_decides_whether_a_column_is_of_codes(any_rowsort, tmp_path, last, kind):
    (tmp_path / "t").write_text("".join(f"{cell},x\n" for cell in ("k", *CODES, last)))

    def output(line):
        return output_of(shell(any_rowsort, tmp_path, line))

    orders = {name: output(f"rowsort -k k:{name} t") for name in ("text", "alpha")}
    assert orders["text"] != orders["alpha"]
    for line in WAYS:
        assert output(line) == orders[kind], line
    assert output("rowsort -k k t | rowsort -k k --check") == b""
    assert output("cat t | rowsort -k k --limit 500") == output("rowsort -k k t | sed -n 1,501p")


def test_a_merge_warns_if_its_first_rows_misjudged_the_text(rowsort, tmp_path):
    rows = [*(f"a{n:05}" for n in range(20_000)), "b0000c", "bb0000"]
    (tmp_path / "t").write_text("".join(f"{cell},x\n" for cell in ("k", *rows)))
    run = shell(rowsort, tmp_path, "rowsort --presorted -k k t")
    assert (run.returncode, run.stdout) == (0, (tmp_path / "t").read_bytes())
    assert b"Use k:alpha or k:text" in run.stderr
    assert output_of(shell(rowsort, tmp_path, "rowsort --presorted -k k:text t")) == run.stdout
