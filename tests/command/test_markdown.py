"""Markdown, as cmark-gfm renders it before and after."""

import random
import re

import pytest
from processes import contents, error_of, output_of, shell

AFTER = [
    "",
    "### In | out",
    "- item | x",
    "1. one | x",
    "> a | b",
    "```\n| n |\n```",
    "***",
    "<div>",
]
WITHIN = [("", ""), ("1. Step\n\n    ", "    "), ("- ", "  "), ("- a\n  - b\n\n    ", "    ")]


def document(seed):
    rng = random.Random(seed)
    text = ""
    for _ in range(8):
        opening, indent = rng.choice(WITHIN)
        form = rng.choice(["| {} | x |", "{} | x", "{}", "| {} |"])
        rows = [form.format(n) for n in rng.sample(range(100), 5)]
        lines = ["| n | v |", "|---|---|", *rows, *rng.choice(AFTER).split("\n")]
        text += opening + f"\n{indent}".join(lines) + "\n\nSome prose.\n\n"
    return text


def in_order(body):
    rows = re.findall(r"<tr>.*?</tr>\n", body[1], re.DOTALL)
    return "<tbody>\n" + "".join(sorted(rows, key=lambda row: int(re.search(r"\d+", row)[0])))


@pytest.mark.parametrize("seed", range(6))
def test_only_the_rows_of_each_table_move(any_rowsort, tmp_path, seed):
    (tmp_path / "a.md").write_text(document(seed))
    before, after = (
        output_of(shell(any_rowsort, tmp_path, f"{line} cmark-gfm -e table a.md")).decode()
        for line in ("", "rowsort -k n --in-place a.md &&")
    )
    assert before.count("<tbody>") == 8
    assert after == re.sub(r"<tbody>\n(.*?)(?=</tbody>)", in_order, before, flags=re.DOTALL)


def test_added_cells_render_as_a_column(rowsort, tmp_path):
    (tmp_path / "a.md").write_text(document(1))
    line = "rowsort -k n --rank a.md | rowsort -k rank- | cmark-gfm -e table"
    html = output_of(shell(rowsort, tmp_path, line)).decode()
    assert re.findall(r"(\w+)</t[hd]>\n</tr>", html) == ["rank", *"54321"] * 8


def test_positions_count_the_cells_that_show(rowsort, tmp_path):
    run = shell(rowsort, tmp_path, "rowsort -k 2", b"| a | b |\n|---|---|\n| 1 | y |\n| 2 | x |\n")
    assert output_of(run) == b"| a | b |\n|---|---|\n| 2 | x |\n| 1 | y |\n"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--in-place none.md", "no Markdown table"),
        ("--in-place prose.md", "no Markdown table"),
        ("-k n --in-place none.md", "no Markdown table"),
        ("-k n a.md b.md -o a.md", "would be lost"),
    ],
)
def test_prose_is_neither_sorted_nor_dropped(rowsort, tmp_path, options, words):
    table = b"| n |\n|---|\n| 2 |\n| 1 |\n"
    files = {"none.md": b"# Z\n\nn\n\n```\n" + table + b"```\n", "a.md": table}
    files["prose.md"] = b"Title\n=====\n\n- b\n  - c\n- a\n"
    files["b.md"] = b"Notes.\n\n" + table
    for name, text in files.items():
        (tmp_path / name).write_bytes(text)
    assert words in error_of(shell(rowsort, tmp_path, f"rowsort {options}"))
    assert contents(tmp_path) == files


def test_each_warning_has_its_line(rowsort, tmp_path):
    (tmp_path / "a.md").write_text("| n |\n|---|\n| 2 |\n| x |\n| 1 |\n\n" * 150)
    *warnings, rest = shell(rowsort, tmp_path, "rowsort -k n a.md").stderr.decode().splitlines()
    assert [int(warning.split(":")[3]) for warning in warnings] == list(range(4, 600, 6))
    assert rest.endswith("later tables bring 50 warnings more.")


@pytest.mark.parametrize("below", [":::\n", "{: .wide}\n[x]: http://a.example\n"])
def test_markup_of_other_renderers_stays_below(rowsort, tmp_path, below):
    top = "| k | v |\n|---|---|\n"
    run = shell(rowsort, tmp_path, "rowsort -k k --limit 1", f"{top}| z |\n| y |\n{below}".encode())
    assert output_of(run).decode() == f"{top}| y |\n{below}"


def test_a_log_may_quote_a_table(rowsort, tmp_path):
    late = "2024-01-01 10:00:02 INFO result\n| a | b |\n|---|---|\n| z | 1 |\n"
    early = "2024-01-01 10:00:01 INFO start\n"
    run = shell(rowsort, tmp_path, "rowsort", (late + early).encode())
    assert output_of(run).decode() == early + late
