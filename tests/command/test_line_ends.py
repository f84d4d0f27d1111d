"""CR CR LF, which Windows makes of a CRLF that is written as text, is one line end."""

from pathlib import Path

import pytest
from processes import output_of, shell

EXAMPLES = Path(__file__).parent.parent.parent / "examples"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("sales.csv", "-k price --rank"),
        ("sales.csv", "-k price --escape '\\'"),
        ("results.csv", "-k Score-,Name --count"),
        ("tasks.csv", "--tree indent -k hours-"),
        ("app.log", "-r --rank"),
        ("logfmt.log", "-k dur --rank"),
        ("pods.txt", "-k AGE --rank"),
        ("requests.jsonl", "-k took"),
        ("calls.vcf", "-k QUAL-"),
        ("run.txt", "--pattern 'took (.*)' -r"),
        ("run.txt", "--format lines -u"),
    ],
)
def test_it_gives_the_order_that_line_feeds_do(any_rowsort, tmp_path, name, options):
    text = (EXAMPLES / name).read_bytes()
    plain, doubled = (
        output_of(shell(any_rowsort, tmp_path, f"rowsort {options}", text.replace(b"\n", end)))
        for end in (b"\n", b"\r\r\n")
    )
    assert doubled == plain.replace(b"\n", b"\r\r\n")


def test_it_counts_as_one_line(rowsort, tmp_path):
    run = shell(rowsort, tmp_path, "rowsort --check -k n", b"n\r\r\n1\r\r\n3\r\r\n2\r\r\n")
    assert run.stderr.startswith(b"rowsort: standard input:4: out of order")
