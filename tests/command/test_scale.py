"""Large and awkward inputs: the same bytes at any budget, within it, and refusals at the limits."""

import gzip
import random
import re

import pytest
from processes import error_of, output_of, shell

MIB = 2**20
LEAST_BUDGET = 32 * MIB


def run_within_budget(rowsort, folder, arguments, feed=""):
    """Runs with the least budget and few descriptors, and checks the peak memory."""
    run = shell(
        rowsort,
        folder,
        f"ulimit -n 32; {feed} /usr/bin/time -q -f %M -o peak rowsort -S 32M -T . {arguments}",
    )
    assert int((folder / "peak").read_text()) * 1024 <= LEAST_BUDGET * 1.1
    return run


def keyed_rows(shape):
    """About 60 MB of rows, each with the value that it sorts by."""
    rng = random.Random(shape)
    count = 500_000
    keys = {
        "random": lambda i: b"k%x" % rng.getrandbits(40),
        "equal": lambda i: b"same",
        "skewed": lambda i: b"k%x" % int(rng.paretovariate(0.7)),
        "reversed": lambda i: b"k%09d" % (count - i),
        "long prefix": lambda i: b"p" * 100 + b"%x" % rng.getrandbits(20),
    }
    if shape == "giant":
        return [(key := b"p" * (3 * MIB) + b"%d" % (i % 7), key + b",%d\n" % i) for i in range(20)]
    if shape == "long rows":
        return [
            (key := b"k%d" % (i % 7), key + b",%d" % i + b"x" * 2 * MIB + b"\n") for i in range(30)
        ]
    if shape == "tiny":
        return [(key := b"k%d" % (i % 97), key + b",\n") for i in range(97)] * 50_000
    return [(key := keys[shape](i), (key + b",%d" % i).ljust(119) + b"\n") for i in range(count)]


@pytest.mark.memory
@pytest.mark.parametrize(
    "shape", ["random", "equal", "skewed", "reversed", "long prefix", "giant", "long rows", "tiny"]
)
def test_spilling_keeps_to_the_budget(rowsort, tmp_path, shape):
    rows = keyed_rows(shape)
    (tmp_path / "in").write_bytes(b"key,n\n" + b"".join(row for _, row in rows))
    padded = {key: re.sub(rb"\d+", lambda digits: digits[0].zfill(12), key) for key in dict(rows)}
    rows.sort(key=lambda row: (padded[row[0]], row[0]))
    expected = b"key,n\n" + b"".join(row for _, row in rows)
    for arguments, feed in [("-j 64 -k key in", ""), ("-j 2 -k key", "cat in |")]:
        is_right = output_of(run_within_budget(rowsort, tmp_path, arguments, feed)) == expected
        assert is_right


@pytest.mark.memory
@pytest.mark.parametrize("budget", [80, 128, 160])
def test_a_mapped_file_counts_towards_the_budget(rowsort, tmp_path, budget):
    rows = keyed_rows("random")
    (tmp_path / "in").write_bytes(b"".join(row for _, row in rows))
    line = f"/usr/bin/time -q -f %M -o peak rowsort -S {budget}M -T . -H -k 1:bytes in"
    rows.sort(key=lambda row: row[0])
    is_right = output_of(shell(rowsort, tmp_path, line)) == b"".join(row for _, row in rows)
    assert is_right
    assert int((tmp_path / "peak").read_text()) * 1024 <= budget * MIB * 1.1


@pytest.mark.memory
def test_thousands_of_keys_keep_to_the_budget(rowsort, tmp_path):
    choose = random.Random(1).choices
    words, numbers = ["ash", "elm", "oak", "yew"], [5, 40, 300, 20_000]
    rows = [
        [
            cell
            for pair in zip(choose(words, k=1500), choose(numbers, k=1500), strict=True)
            for cell in pair
        ]
        for _ in range(1500)
    ]

    def text():
        return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()

    (tmp_path / "in").write_bytes(text())
    rows.sort()
    is_right = output_of(run_within_budget(rowsort, tmp_path, "-H in")) == text()
    assert is_right


def lines_of(pattern, numbers):
    return "".join(pattern.format(number) for number in numbers)


def padded_ranks():
    head = lines_of("c{},", range(2999)) + "z"
    table = f"{head}\n{'0,' * 2999}0\n" + lines_of("{},1\n", range(1, 30_000))
    return table, "-q -k c0 --rank in | tail -n 1", f"29999,1{',' * 2999}30000\n"


def many_names():
    rows = [
        "{" + lines_of('"f{}":1,', range(k * 10**6, k * 10**6 + 100_000)) + f'"k":{k}}}\n'
        for k in range(6)
    ]
    return "".join(rows[::-1]), "-k k in", "".join(rows)


def many_patterns():
    lets = lines_of("--let \"m{0}=match(a,'(\\\\pL{{1,50}}|\\\\d+)')\" ", range(200))
    keys = lines_of("m{},", range(200))
    return "a\n10\n9\n", f"{lets} -k {keys}a in", "a\n9\n10\n"


def one_long_tie():
    rows = '{"k":1}\n' + lines_of('{{"n":{}}}\n', (n * 7919 % 10**6 for n in range(10**6)))
    return rows + rows, "-u in", rows


def markdown(rows, top="| n | v |\n|---|---|\n"):
    return top + "".join(rows[::-1]), "-q --format markdown -k n in", top + "".join(rows)


def long_markdown_table():
    return markdown([f"| {n} | *a* [b](c) |\n" for n in range(2 * 10**6)])


def wide_markdown_rows():
    return markdown([f"| {n} {'|' * 3 * MIB}\n" for n in range(4)])


def wide_markdown_header():
    top = f"{'*a* ' * 900_000}\n\n| n {'| c ' * 60_000}|\n{'|---' * 60_001}|\n"
    return markdown([f"{n}\n" for n in range(1000)], top)


def many_markdown_tables():
    return tuple(
        text if text[0] == "-" else (text + "\n") * 20_000 for text in markdown(["1\n", "2\n"])
    )


@pytest.mark.memory
@pytest.mark.parametrize(
    "make",
    [
        padded_ranks,
        many_names,
        many_patterns,
        one_long_tie,
        long_markdown_table,
        wide_markdown_rows,
        wide_markdown_header,
        many_markdown_tables,
    ],
)
def test_what_grows_beside_the_rows_keeps_to_the_budget(rowsort, tmp_path, make):
    table, arguments, expected = make()
    (tmp_path / "in").write_text(table)
    is_right = output_of(run_within_budget(rowsort, tmp_path, arguments)).decode() == expected
    assert is_right


@pytest.mark.memory
def test_patterns_past_the_budget_are_refused(rowsort, tmp_path):
    (tmp_path / "in").write_text("a\nx\n")
    lets = lines_of("--let \"m{0}=match(a,'\\\\pL{{1,50}}{0}')\" ", range(20))
    said = error_of(run_within_budget(rowsort, tmp_path, f"{lets} -k m0 in"))
    memory = re.search(r"--memory \w+", said)[0]
    assert shell(rowsort, tmp_path, f"rowsort {memory} {lets} -k m0 in").stdout == b"a\nx\n"


@pytest.mark.memory
@pytest.mark.parametrize(
    ("body", "options", "words"),
    [
        (lambda: b"x" * (100 * MIB), "", "in:3: this row is longer than 4 MiB"),
        (lambda: b'"' + b"x,1\n" * (25 * MIB), "", "in:3: the quote that opens here"),
        (lambda: b"," * (2 * MIB), "", "in:3: this row has more than 1,000,000 columns"),
        (lambda: b" x,1\n" * (20 * MIB), "--tree indent", "in:2: this row and those indented"),
        (
            lambda: b"".join(b"%d,\n" % i for i in range(2_000_000)),
            "--tree a,b",
            "Give a larger --memory",
        ),
    ],
    ids=["row", "quote", "columns", "thread", "tree"],
)
def test_a_limit_is_refused_within_the_budget(rowsort, tmp_path, body, options, words):
    (tmp_path / "in").write_bytes(b"a,b\nx,1\n" + body())
    assert words in error_of(run_within_budget(rowsort, tmp_path, f"-k a {options} in"))


def sort_file(rowsort, folder, table, arguments):
    (folder / "in").write_text(table)
    return output_of(shell(rowsort, folder, f"rowsort {arguments} in")).decode()


def test_a_chain_of_parents_a_million_deep(rowsort, tmp_path):
    rows = ["0,\n"] + [f"{i},{i - 1}\n" for i in range(1, 1_000_000)]
    output = sort_file(rowsort, tmp_path, "id,up\n" + "".join(rows[::-1]), "--tree id,up")
    assert output.splitlines(keepends=True)[1:] == rows


def test_indentation_thousands_deep(rowsort, tmp_path):
    table = "".join(f"{' ' * depth}{name}\n" for depth in range(4000) for name in "ba")
    output = sort_file(rowsort, tmp_path, table, "-H --tree indent").splitlines()
    assert output == [" " * depth + "a" for depth in range(4000)] + [
        " " * depth + "b" for depth in reversed(range(4000))
    ]


def test_a_million_columns_and_ten_thousand_keys(rowsort, tmp_path):
    wide = ["," * 999_999 + last + "\n" for last in ["z", "2", "10"]]
    assert sort_file(rowsort, tmp_path, "".join(wide), "-k 1000000- --header-rows 1") == "".join(
        [wide[0], wide[2], wide[1]]
    )
    many = ["1," * 9_999 + last + "\n" for last in ["10", "9"]]
    assert sort_file(rowsort, tmp_path, "".join(many), "-H") == many[1] + many[0]


@pytest.mark.parametrize("budget", ["", "-S 32M"])
def test_jobs_of_a_million_rows(rowsort, tmp_path, budget):
    count = 1_000_000
    values = [i * 7919 % count for i in range(count)]

    def lines(job):
        return sort_file(rowsort, tmp_path, job, f"--job {budget}").splitlines()

    table = "".join(f"n{v},{v}\n" for v in values)
    assert lines(f"{count + 1}\nName,Score\n{table}Score-\n")[1:] == [
        f"n{v},{v}" for v in reversed(range(count))
    ]
    cars = "".join(f"c  {v}.5 2\n" for v in values)
    assert lines(f"{count}\n{cars}engine_size fuel_efficiency asc\n") == [
        f"c {v}.5 2" for v in range(count)
    ]
    thread = "u|09:00|{}|none\n    r|09:00|{}|none\n    r|09:00|{}|none\n"
    threads = "".join(thread.format(v, 1, 2) for v in values if v < count // 3)
    expected = "".join(thread.format(v, 2, 1) for v in reversed(range(count // 3)))
    assert lines(f"{count // 3 * 3}\n{threads}") == expected.splitlines()


@pytest.mark.parametrize("key", ["k", "k:nocase", "k:natural", "k:locale", "k:number"])
def test_long_runs_of_combining_marks(rowsort, tmp_path, key):
    """In quadratic time, these would outlast the test's patience."""
    rows = ["a\n", "q" + "\u0301\u0323" * 300_000 + "\n", "x" + "\u0f71" * 300_000 + "\n"]
    output = sort_file(rowsort, tmp_path, "".join(["k\n", *rows[::-1]]), f"-q -k {key}")
    is_right = output == "".join(["k\n", *rows])
    assert is_right


@pytest.mark.parametrize(
    "line",
    [
        "cat in | rowsort -S 32M -k k",
        "cat in | rowsort -S 32M -k k --limit 2000000",
        "rowsort -S 32M -k k in -o o.gz; cat in | rowsort -S 32M -k k --check || zcat o.gz",
        "iconv -t UTF-16 in | rowsort -S 32M -k k | iconv -f UTF-16",
    ],
)
def test_a_json_array_of_one_line_may_be_longer_than_a_row(rowsort, tmp_path, line):
    elements = [f'{{"k":{k}}}' for k in range(1_500_000)]
    (tmp_path / "in").write_text(f"[{','.join(elements[::-1])}]\n")
    is_right = shell(rowsort, tmp_path, line).stdout.decode() == f"[{','.join(elements)}]\n"
    assert is_right


def test_an_endless_element_is_refused(rowsort, tmp_path):
    line = """(printf '[{"k":"'; yes | tr -d '\\n') | rowsort -S 32M -k k"""
    assert "longer than 4 MiB" in error_of(shell(rowsort, tmp_path, line))


@pytest.mark.memory
def test_a_folder_of_archives_within_the_budget(rowsort, tmp_path):
    (tmp_path / "in").mkdir()
    rows = [b"%d,%s\n" % (n, b"x" * 100) for n in range(400_000)]
    for part in range(40):
        archive = gzip.compress(b"n,note\n" + b"".join(rows[part::40]), 1)
        (tmp_path / f"in/{part}.gz").write_bytes(archive)
    run = run_within_budget(rowsort, tmp_path, "-j 8 -k n in")
    assert output_of(run) == b"n,note\n" + b"".join(rows)


@pytest.mark.memory
def test_thousands_of_logs_within_the_budget(rowsort, tmp_path):
    (tmp_path / "in").mkdir()
    days = [f"2024-{1 + day // 28:02}-{1 + day % 28:02} 08:30:00 INFO" for day in range(300)]
    for log in range(2500):
        pairs = " ".join(f"name_{log}_{number}=1" for number in range(100))
        (tmp_path / f"in/{log}").write_text(f"{days[0]} {pairs}\n" + " up\n".join(days[1:]) + "\n")
    assert output_of(run_within_budget(rowsort, tmp_path, "in")).count(b"\n") == 2500 * 300
