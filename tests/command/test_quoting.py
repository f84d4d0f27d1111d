"""Each input has its own quoting, wherever in it that first shows."""

import pytest
from processes import error_of, output_of, shell

HEADER = "note,n\n"
PLAIN = [f'"cell, {n}",{n}\n' for n in range(100, 9000)]
ESCAPED = ['"nail 5\\"",1\n', '"a\\"b, c",1\n', '"a\\",b",1\n', '"say \\"hi\\"",1\n']
PARTS = {
    "rfc": ['"C:\\",4\n', '"5"" nail, iron",1\n'],
    "spark": ['"nail 5\\"",5\n', "end\\,2\n"],
    "single": ["'a, b',6\n", "'c',3\n"],
}
JOINED = {
    "rfc": ['"5"" nail, iron"', "end\\", '"c"', '"C:\\"', '"nail 5"""', '"a, b"'],
    "spark": ['"5\\" nail, iron"', "end\\", '"c"', '"C:\\\\"', '"nail 5\\""', '"a, b"'],
    "single": ["'5\" nail, iron'", "end\\", "'c'", "'C:\\'", "'nail 5\"'", "'a, b'"],
}


@pytest.mark.parametrize("escaped", ESCAPED)
@pytest.mark.parametrize("after", [0, 3])
@pytest.mark.parametrize("line", ["rowsort -k n t", "cat t | rowsort -k n", "rowsort -k n h t"])
def test_a_late_escape(rowsort, tmp_path, escaped, after, line):
    cut = len(PLAIN) - after
    (tmp_path / "h").write_text(HEADER)
    (tmp_path / "t").write_text("".join([HEADER, *PLAIN[:cut], escaped, *PLAIN[cut:]]))
    output = output_of(shell(rowsort, tmp_path, line)).decode()
    is_right = output == "".join([HEADER, escaped, *PLAIN])
    assert is_right


@pytest.mark.parametrize("names", ["rfc spark single", "spark single rfc", "single rfc spark"])
@pytest.mark.parametrize("options", ["", "--presorted"])
def test_inputs_that_are_quoted_differently(any_rowsort, tmp_path, names, options):
    for name, rows in PARTS.items():
        (tmp_path / name).write_text(HEADER + "".join(rows[::-1] if options else rows))
    run = shell(any_rowsort, tmp_path, f"rowsort -k n --rank {options} {names}")
    ranked = [f"{cell},{n},{n}" for n, cell in enumerate(JOINED[names.split()[0]], 1)]
    assert output_of(run).decode().splitlines() == ["note,n,rank", *ranked]


def test_rows_above_a_later_header_are_not_dropped(rowsort, tmp_path):
    (tmp_path / "a").write_text("January\nk,n\nx,2\n")
    (tmp_path / "b").write_text("February\nk,n\ny,1\n")
    (tmp_path / "c").write_text("z,3\nk,n\ny,1\n")
    titled = shell(rowsort, tmp_path, "rowsort -k n a b")
    assert (titled.returncode, titled.stdout) == (0, b"January\nk,n\ny,1\nx,2\n")
    assert b'b:1: the title "February" is left out' in titled.stderr
    assert "c:2: the rows above" in error_of(shell(rowsort, tmp_path, "rowsort -k n a c"))
    (tmp_path / "d").write_text("#red,5\nb,2\na,3\n")
    (tmp_path / "e").write_text("#blue,7\nc,1\n")
    assert (
        output_of(shell(rowsort, tmp_path, "rowsort -k 2 d e"))
        == b"c,1\nb,2\na,3\n#red,5\n#blue,7\n"
    )


def test_a_lone_return_tears_no_row(rowsort, tmp_path):
    rows = [f"{n},note\n" for n in range(1, 12_000)]
    early = ["id,note\n", *rows[:3], "0,two\rlines\n"]
    run = shell(rowsort, tmp_path, "rowsort -k id", "".join(early).encode())
    assert output_of(run).decode() == "".join([early[0], early[-1], *rows[:3]])
    late = "".join([early[0], *rows, early[-1], *rows]).encode()
    assert "follows a lone CR" in error_of(shell(rowsort, tmp_path, "rowsort -k id", late))
