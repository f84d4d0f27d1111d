"""The command line: spellings, refusals, and exit statuses."""

import re
import subprocess

import pytest
from processes import BY_SIZE, TABLE, Terminal, error_of, output_of, shell


@pytest.fixture
def sh(rowsort, tmp_path):
    (tmp_path / "t.csv").write_bytes(TABLE)
    return lambda line, feed=b"": shell(rowsort, tmp_path, line, feed)


@pytest.mark.parametrize(
    "line",
    [
        "rowsort -k size t.csv",
        "rowsort t.csv --key=size",
        "rowsort -k2 -t, -S64M -j1 t.csv",
        "rowsort -k2,2 t.csv",
        "rowsort -rk size- t.csv",
        "rowsort -k size -k name t.csv",
        "rowsort -sm --stable --merge -k size t.csv",
        "rowsort -d ';' -d , -k size t.csv",
        "rowsort -S 0.5GiB --memory=40000000 -k size t.csv",
        "rowsort --missing= t.csv -k size",
        "rowsort --missing -999 --missing '[a,b]' -k size t.csv",
        "rowsort -k size < t.csv",
        "cat t.csv | rowsort -k size - -o -",
        "rowsort -k size <(cat t.csv)",
        "cp t.csv ./-r && rowsort -k size -- -r",
        "cp t.csv '[a,b]' && rowsort -k size '[a,b]'",
    ],
)
def test_spellings(sh, line):
    assert output_of(sh(line)) == BY_SIZE


def test_repeated_options_add_up(sh):
    run = sh("rowsort -k a -k b- --missing -999 --missing x", b"a,b\n-999,1\nx,2\n5,3\n5,4\n")
    assert output_of(run) == b"a,b\n5,4\n5,3\nx,2\n-999,1\n"


def test_no_header(sh):
    assert output_of(sh("rowsort -H", b"b\na\n")) == b"a\nb\n"


@pytest.mark.parametrize("words", ["--job", "--job=table", "--job job.txt"])
def test_job_takes_its_name_only_after_an_equals_sign(sh, tmp_path, words):
    (tmp_path / "job.txt").write_bytes(b"4\n" + TABLE + b"size+\n")
    assert output_of(sh(f"rowsort {words} < job.txt")) == BY_SIZE


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("-nV t.csv", ["cannot be combined", "-k 2n"]),
        ("-N t.csv", ["-N", "Leave it out"]),
        ("-R t.csv", ["-R", "use -r"]),
        ("--parallel=2 t.csv", ["--threads"]),
        ("--revrese t.csv", ["--revrese", "--reverse?"]),
        ("--rev t.csv", ["unknown option", "--rev"]),
        ("-rx t.csv", ['"-x"']),
        ("-r- t.csv", ['unknown option "-r-"']),
        ("--shuffle= t.csv", ["--shuffle", "empty"]),
        ("-x t.csv", ['"-x"', "--help"]),
        ("$'--\\e[31m' t.csv", ["\\x1b"]),
        ("t.csv -k", ["-k needs a value"]),
        ("-d '' t.csv", ["--delimiter", "empty"]),
        ("--unique=no t.csv", ["--unique takes no value"]),
        ("--limit -1 t.csv", ["--limit", "whole number"]),
        ("--limit 99999999999999999999 t.csv", ["--limit", "the most"]),
        ("-j 0 t.csv", ["--threads", "1 or more"]),
        ("-S lots t.csv", ["--memory", "512M"]),
        ("-S 0 t.csv", ["32M"]),
        ("-S 31M t.csv", ["32"]),
        ("--encoding klingon t.csv", ["klingon", "Shift_JIS"]),
        ("--job cars", ["--job=cars"]),
        ("-c -o out t.csv", ["--check", "-o"]),
        ("--explain --in-place t.csv", ["--explain", "--in-place"]),
        ("-c --explain t.csv", ["--check", "--explain"]),
        ("-H --header-rows 2 t.csv", ["-H", "--header-rows"]),
        ("--in-place", ["--in-place", "standard input"]),
        ("--in-place t.csv -o out", ["--in-place", "-o"]),
        ("--in-place /dev/null", ["regular file"]),
        ("- -", ["only once"]),
        ("gone.csv", ["gone.csv", "No such file"]),
        ("< .", ["Is a directory"]),
        ("<&-", ["standard input"]),
    ],
)
def test_refusals(sh, words, expected):
    message = error_of(sh(f"rowsort {words}"))
    assert [part for part in expected if part not in message] == []


def test_disorder_alone_exits_1(sh):
    run = sh("rowsort -qc -k size t.csv")
    assert (run.returncode, run.stdout) == (1, b"")
    assert run.stderr.startswith(b"rowsort: t.csv:3")
    assert output_of(sh("rowsort -c -k size", BY_SIZE)) == b""


def test_warnings_can_be_silenced_or_made_errors(sh):
    table = TABLE + b"plum,big\n"
    run = sh("rowsort -k size", table)
    assert run.returncode == 0
    assert re.fullmatch(rb"rowsort: warning: standard input:5: .*big.*\n", run.stderr)
    assert output_of(sh("rowsort -q -k size", table)) == run.stdout
    assert "big" in error_of(sh("rowsort -q --strict -k size", table))


def test_explain_shows_findings_and_no_rows(sh):
    text = output_of(sh("rowsort --explain -k 'size-, name:natural' t.csv")).decode()
    assert re.search(r"^delimiter +comma$", text, re.MULTILINE)
    assert re.search(r"^header +line 1$", text, re.MULTILINE)
    assert re.search(r"^size +number \(inferred.* desc +3 +0 +0 ", text, re.MULTILINE)
    assert re.search(r"^name +natural +asc ", text, re.MULTILINE)
    assert "pear" not in text


def test_version(sh):
    assert re.fullmatch(rb"rowsort \d+\.\d+\.\d+\n", output_of(sh("rowsort --version")))


def test_short_help_instead_of_waiting_on_a_terminal(rowsort):
    with Terminal() as terminal:
        run = subprocess.run(
            [rowsort], stdin=terminal.device, capture_output=True, timeout=60, check=False
        )
    assert run.returncode == 2
    assert run.stderr.startswith(b"Usage: rowsort")
    assert b"--help" in run.stderr
