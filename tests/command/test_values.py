"""Columns as people write them, from the files in columns/, and the advice of each key warning."""

import random
import re
import shlex
import subprocess
from pathlib import Path

import pytest


def lines_of(name: str) -> list[str]:
    lines = (Path(__file__).parent / "columns" / name).read_text().splitlines()
    return [line for line in lines if line and not line.startswith("# ")]


def sort(rowsort, cells: list[str], *options: str) -> tuple[list[str], list[str]]:
    """The cells as the command orders them, and its messages."""
    rows = "".join(f"{cell}\tx\n" for cell in ["c", *cells])
    run = subprocess.run(
        [rowsort, "-d", "tab", "--quote", "none", "--footer-rows", "0", *options],
        input=rows.encode(),
        capture_output=True,
        check=False,
    )
    ordered = [row.removesuffix("\tx") for row in run.stdout.decode().splitlines()]
    return ordered[1:], run.stderr.decode().splitlines()


def options_in(advice: str) -> list[str]:
    return ["-k", advice] if advice.startswith("c:") else ["-k", "c", *shlex.split(advice)]


def offers_in(message: str) -> list[str]:
    """Each key and each run of options that a message offers."""
    key = r"c:\w+(?:\((?:[^()]|\([^()]*\))*\))?"
    missing = r"--missing[ =](?:'[^']*'|\w+)"
    return re.findall(rf"{key}|--decimal \w+|--quiet|{missing}(?: {missing})*", message)


@pytest.mark.parametrize("line", lines_of("sorted.txt") + lines_of("text.txt"))
def test_column_sorts_in_silence(rowsort, line):
    cells = line.split(" | ")
    assert sort(rowsort, cells[::-1], "-k", "c") == (cells, [])


@pytest.mark.parametrize("line", lines_of("doubtful.txt"))
def test_doubtful_column_warns_and_all_its_advice_works(rowsort, line):
    advice, column = line.split(" => ")
    cells = column.split(" | ")
    _, [warning] = sort(rowsort, cells, "-k", "c")
    offers = offers_in(warning)
    assert offers[0] == advice, warning
    assert sort(rowsort, cells, *options_in(advice)) == (cells, [])
    for offer in offers[1:]:
        assert sort(rowsort, cells, *options_in(offer))[1] == []


@pytest.mark.parametrize(
    ("options", "column", "advice"),
    [
        ("-k c:date(dmy)", "1/2/2024 | 1/13/2024", "c:date(mdy)"),
        ("-k c:number", "5m | 2h", "c:duration"),
        ("-k c:date", "20/01 | 03/02", "c:date(%d/%m)"),
        ("-k c:number", "item9 | item10", "c:natural"),
        ("-k c:version(semver)", "1.2.3-1 | 1:1.0-1", "c:version(debian)"),
        ("-k c:order(low,high)", "low | high | unrated", "--missing unrated"),
        ("-k c --decimal point", "1,5 | 2 | 3", "--decimal comma"),
        ("-k c", "1,5" + " | 1,234" * 11, "--decimal comma"),
        ("-k c", "1 Jan 55 | 1 Jan 99", "--quiet"),
    ],
)
def test_advice_against_an_option_works(rowsort, options, column, advice):
    cells = column.split(" | ")
    _, [warning] = sort(rowsort, cells, *options.split())
    assert advice in offers_in(warning)
    kept = [] if advice.startswith("c:") else options.split()[:2]
    added = ["-k", advice] if advice.startswith("c:") else advice.split()
    assert sort(rowsort, cells, *kept, *added)[1] == []


@pytest.mark.parametrize("cure", ["+05:30", "Asia/Kolkata"])
def test_a_zone_with_several_meanings_warns_only_among_others(rowsort, cure):
    cells = ["2023-06-01 10:00 IST", "2023-06-01 06:00 UTC"]
    _, [warning] = sort(rowsort, cells, "-k", "c")
    assert '"IST"' in warning
    assert cure in warning
    cured = [cell.replace("IST", cure) for cell in cells]
    assert sort(rowsort, cured[::-1], "-k", "c") == (cured, [])


def test_a_sign_before_the_column_is_put_right(rowsort):
    _, [error] = sort(rowsort, ["1", "2"], "-k", "-c")
    assert error.endswith("write c-.")
    assert sort(rowsort, ["1", "2"], "-k", "c-") == (["2", "1"], [])


@pytest.mark.parametrize(
    ("pattern", "late"),
    [("{} Mill Road", "Quay"), ("{}K", "1.2B"), ("3.{}", "3.10"), ("1{}:05", "1:00:12")],
)
def test_a_long_column_gives_one_answer_for_any_threads(rowsort, pattern, late):
    draw = random.Random(1)
    limit = 9 if "." in pattern or ":" in pattern else 999
    cells = [pattern.format(draw.randint(1, limit)) for _ in range(60_000)] + [late]
    ordered, messages = sort(rowsort, cells, "-k", "c", "-j", "1")
    assert sort(rowsort, cells, "-k", "c", "-j", "3") == (ordered, messages)
    assert messages or ordered[-1] == late


@pytest.mark.parametrize(
    ("column", "is_offered"),
    [
        ("1 | 2 | 3 | 101.0 as measured on site", False),
        ("1 | 2 | 3 | tbd | 2024-03-05", False),
        ("1 | 2 | 3 | March", False),
        ("2024-03-05 | 2024-03-06 | 2024-02-31", False),
        ("2024-03-05 | 2024-03-06 | 0000-00-00", True),
        ("1 | 2 | 3 | ND", True),
    ],
)
def test_missing_is_offered_only_for_cells_with_no_value(rowsort, column, is_offered):
    _, [warning] = sort(rowsort, column.split(" | "), "-k", "c")
    assert ("--missing" in warning) == is_offered
