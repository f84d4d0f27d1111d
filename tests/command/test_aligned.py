"""Aligned and boxed tables: those of real programs, and random ones whose cells are known."""

import random
import re
import shlex
import unicodedata
from datetime import datetime

import polars
import pytest
from processes import error_of, output_of, shell

NAMES = ["NAME", "FULL TITLE", "PORTS", "N", "NOTE"]
KEY = NAMES.index("N")


def width(text):
    return sum(2 if unicodedata.east_asian_width(c) == "W" else 1 for c in text)


def random_rows(seed, count):
    rng = random.Random(seed)

    def words(most):
        choices = ["a", "to", "é", "fig", "x|y", "日本語", "C++", "harbour", "1,5", '5"']
        return " ".join(rng.choices(choices, k=rng.randint(1, most)))

    return [
        [f"r{i}", words(3), rng.choice(["", words(1)]), str(rng.randrange(count)), words(2)]
        for i in range(count)
    ]


def padded(rows, measure=width, right=()):
    widths = [max(measure(row[i]) for row in rows) for i in range(len(NAMES))]

    def pad(i, cell):
        blanks = " " * (widths[i] - measure(cell))
        return blanks + cell if i in right else cell + blanks

    return [[pad(i, cell) for i, cell in enumerate(row)] for row in rows], widths


# Each style gives the text above the rows, that of each row, that between two, and that below.
def spaced(rows, measure=width, right=(), colour="{}", end="\n"):
    cells, _ = padded([NAMES, *rows], measure, right)
    lines = ["   ".join(colour.format(c) for c in row).rstrip() + end for row in cells]
    return lines[0], lines[1:], "", ""


def boxed(rows, strokes="─│┌┬┐├┼┤└┴┘", ruled=False, below_header=None):
    cells, widths = padded([NAMES, *rows], right=[KEY])
    level, bar = strokes[:2]

    def rule(corners, stroke=level):
        return corners[0] + corners[1].join(stroke * (w + 2) for w in widths) + corners[2] + "\n"

    lines = [f"{bar} " + f" {bar} ".join(row) + f" {bar}\n" for row in cells]
    top = rule(strokes[2:5]) + lines[0] + rule(strokes[5:8], below_header or level)
    return top, lines[1:], rule(strokes[5:8]) if ruled else "", rule(strokes[8:])


def psql(rows):
    cells, widths = padded([NAMES, *rows], right=[KEY])
    lines = [" " + " | ".join(row) for row in cells]
    second = "|".join(
        " more".ljust(w + 2) if i == 1 else " " * (w + 2) for i, w in enumerate(widths)
    )
    for i in range(2, len(lines), 3):
        lines[i] = " " + " | ".join(cells[i][:2]) + "+| " + " | ".join(cells[i][2:]) + "\n" + second
    top = lines[0] + " \n" + "+".join("-" * (w + 2) for w in widths) + "\n"
    return top, [line.rstrip() + "\n" for line in lines[1:]], "", f"({len(rows)} rows)\n\n"


ASCII = "-|" + "+" * 9
STYLES = {
    "left": spaced,
    "right": lambda rows: spaced(rows, right=[1, KEY], end="\r\n"),
    "by characters": lambda rows: spaced(rows, measure=len),
    "coloured": lambda rows: spaced(rows, colour="\x1b[1;32m{}\x1b[0m"),
    "box": boxed,
    "mysql": lambda rows: boxed(rows, ASCII),
    "ruled box": lambda rows: boxed(rows, ruled=True),
    "grid": lambda rows: boxed(rows, ASCII, ruled=True, below_header="="),
    "psql": psql,
}


@pytest.mark.parametrize("style", STYLES)
def test_random_tables(any_rowsort, tmp_path, style):
    for seed, count in enumerate([3, 12, 200]):
        rows = random_rows(seed, count)
        top, lines, between, bottom = STYLES[style](rows)
        (tmp_path / "in").write_bytes((top + between.join(lines) + bottom).encode())
        order = sorted(range(count), key=lambda i: -int(rows[i][KEY]))
        expected = top + between.join(lines[i] for i in order) + bottom
        run = shell(any_rowsort, tmp_path, f"rowsort -k N- -j {1 + seed % 2} in")
        assert output_of(run).decode() == expected, seed


@pytest.mark.parametrize("style", STYLES)
def test_added_cells_are_read_back(any_rowsort, tmp_path, style):
    rows = random_rows(5, 30)
    top, lines, between, bottom = STYLES[style](rows)
    (tmp_path / "in").write_bytes((top + between.join(lines) + bottom).encode())
    line = "rowsort -k N,NAME --count --rank in | rowsort -k 'count, rank-, FULL TITLE' --rank=n2"
    output = output_of(shell(any_rowsort, tmp_path, line)).decode()
    order = sorted(range(30), key=lambda i: (int(rows[i][KEY]), int(rows[i][0][1:])), reverse=True)
    assert re.sub("\t[^\r\n]*", "", output) == top + between.join(lines[i] for i in order) + bottom
    assert re.findall("\t[^\r\n]*", output) == [
        "\tcount\trank\tn2",
        *(f"\t1\t{30 - i}\t{i + 1}" for i in range(30)),
    ]


@pytest.mark.parametrize("key", ["id", "text", "the day on which it happened", "big"])
@pytest.mark.parametrize("columns", [None, ["text", "id"]])
def test_polars_wraps_rows_and_names(any_rowsort, tmp_path, key, columns):
    frame = polars.DataFrame(
        {
            "id": [2, 10, 1, 3],
            "text": ["the quick brown fox jumps", "a\nb", "z", "Total"],
            "the day on which it happened": [datetime(2024, 1, 2, h) for h in (9, 3, 11, 10)],
            "big": [10**17, 5, 10**17 - 1, 10**16],
            "empty": ["", "x", "", "w w w w w w w w w w"],
        }
    ).select(columns or polars.all())
    key = key if key in frame.columns else "id"
    with polars.Config(tbl_width_chars=60 if columns is None else 22):
        shown, expected = (f"{each}\n".encode() for each in (frame, frame.sort(key)))
    run = shell(any_rowsort, tmp_path, f"rowsort --footer-rows 0 --collate text -k '{key}'", shown)
    assert output_of(run) == expected


@pytest.mark.parametrize(
    ("style", "is_read"),
    [("ASCII_FULL_CONDENSED", True), ("ASCII_FULL", False), ("ASCII_MARKDOWN", False)],
)
def test_polars_in_ascii(rowsort, tmp_path, style, is_read):
    frame = polars.DataFrame({"name": ["z\nz", "a"], "n": [5, 3]})
    with polars.Config(tbl_formatting=style):
        shown, expected = (f"{each}\n".encode() for each in (frame, frame.sort("name")))
    run = shell(rowsort, tmp_path, "rowsort -k name", shown)
    assert (run.returncode, run.stdout) == ((0, expected) if is_read else (2, b""))


def test_psql_wraps_a_cell(rowsort, tmp_path):
    top = " n |  note  \n---+--------\n"
    rows = [" 1 | an end\n", " 2 | a long.\n   |. note\n"]
    run = shell(rowsort, tmp_path, "rowsort -k n", f"{top}{rows[1]}{rows[0]}(2 rows)\n".encode())
    assert output_of(run).decode() == f"{top}{rows[0]}{rows[1]}(2 rows)\n"


def test_polars_with_only_text(rowsort, tmp_path):
    def sort(**columns):
        frame = polars.DataFrame(columns)
        run = shell(rowsort, tmp_path, "rowsort -k a", f"{frame}\n".encode())
        return run, f"{frame.sort('a')}\n".encode()

    for other in (["x\ny", "z"], ["", "z"]):
        run, expected = sort(a=["q", "p"], b=other)
        assert output_of(run) == expected
    assert "Polars has wrapped" in error_of(sort(a=["q\nq", "p"], b=["x\ny", "z"])[0])


@pytest.mark.parametrize(
    "text",
    [
        "NAME    READY   LAST STATUS\npod/b   1/1     Up for days\npod/a   1/1     Up\n\n"
        "NAME    TYPE    CLUSTER-IP\nsvc/c   Node    None\n",
        "".join(f" NAME | n \n------+---\n {name}    | 1\n(1 row)\n\n" for name in "ba"),
        "+------+\n| NAME |\n+------+\n| b\nc |\n| a    |\n+------+\n",
    ],
)
def test_what_would_mix_tables_or_tear_a_row_is_refused(rowsort, tmp_path, text):
    said = error_of(shell(rowsort, tmp_path, "rowsort -k NAME", text.encode()))
    assert "this line is no row of the table" in said


def test_rows_unlike_the_first_ones(rowsort, tmp_path):
    rows = [[f"r{i}", "a b", "", str(i % 10), "x"] for i in range(2500)]
    rows += [["late", "a", "", "1000", "y z"], ["later", "a b", "80", "20", ""]]
    top, lines, _, _ = spaced(rows, right=[KEY])
    (tmp_path / "in").write_text(top + "".join(lines))
    run = shell(rowsort, tmp_path, "rowsort -q -k N- --limit 2 in")
    assert output_of(run).decode() == top + "".join(lines[-2:])


def test_fast_path_equals_the_plain_one(rowsort, tmp_path):
    rows = random_rows(7, 300)
    outputs = []
    # A tab at the end of each line takes it off the path for plain ASCII.
    for colour, end in [("{}", "\n"), ("\x1b[31m{}\x1b[m", "\t\n")]:
        top, lines, _, _ = spaced(rows, colour=colour, end=end)
        (tmp_path / "in").write_bytes((top + "".join(lines)).encode())
        line = "rowsort -q --format aligned -k 'PORTS:text, FULL TITLE:text, NOTE:text' in"
        outputs.append(re.findall(rb"r\d+", output_of(shell(rowsort, tmp_path, line))))
    order = sorted(rows, key=lambda row: (not row[2], row[2], row[1], row[4]))
    assert outputs == [[row[0].encode() for row in order]] * 2


@pytest.mark.parametrize("mode", ["box", "table", "column"])
@pytest.mark.parametrize("key", ["full name", "n"])
def test_sqlite(rowsort, tmp_path, mode, key):
    second_line = "" if mode == "column" else " || char(10) || 'Jr'"
    rows = f"('Eve Ng', '', 10), ('Al'{second_line}, 'p|q', 200), ('Zoë 山田', 'a b', 9)"
    query = f'with t("full name", note, n) as (values {rows}) select * from t'

    def sqlite(query):
        return f"sqlite3 -header -{mode} :memory: {shlex.quote(query)}"

    expected = output_of(shell(rowsort, tmp_path, sqlite(f'{query} order by "{key}"')))
    assert output_of(shell(rowsort, tmp_path, f"{sqlite(query)} | rowsort -k '{key}'")) == expected


@pytest.mark.parametrize("options", ["", "-R 4"])
def test_column(rowsort, tmp_path, options):
    rows = [[name.lower() for name in NAMES], *random_rows(1, 50)]
    (tmp_path / "in").write_bytes("".join(";".join(row) + "\n" for row in rows).encode())
    align = f"LC_ALL=C.UTF-8 column -t -s ';' {options}"
    expected = shell(rowsort, tmp_path, f"rowsort -d ';' --quote none -k n in | {align}")
    for key in ["n", "4"]:
        run = shell(rowsort, tmp_path, f"{align} in | rowsort -k {key}")
        assert output_of(run) == output_of(expected)


@pytest.mark.parametrize(
    "command, key, word",
    [
        ("ps aux", "RSS", 5),
        ("ps aux", "6", 5),
        ("ps -eo pid,lstart,rss", "RSS", -1),
        ("ps -eo pid,lstart,rss,vsz", "RSS", -2),
        ("df -P / /dev /proc", "Used", 2),
        ("df -P / /dev /proc", "3", 2),
        ("ls -ln /etc", "5", 4),
    ],
)
def test_system_commands(rowsort, tmp_path, command, key, word):
    line = f"LC_ALL=C {command} > in; rowsort -q -k {key} in"
    output = output_of(shell(rowsort, tmp_path, line)).splitlines()
    top, *rows = (tmp_path / "in").read_bytes().splitlines()
    assert output == [top, *sorted(rows, key=lambda row: int(row.split()[word]))]
