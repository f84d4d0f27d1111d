"""Logs of many programs, with no option; and tables of stamps, which must not be taken for logs."""

import re
import subprocess
from pathlib import Path

import pytest

SCALE = ["trace", "debug", "info", "notice", "warn", "error", "critical", "alert", "fatal", "-"]


def logs():
    for block in Path(__file__).with_name("logs.txt").read_text().split("\n== ")[1:]:
        title, text = block.split("\n", 1)
        name, _, levels = title.partition(": ")
        entries = [each.replace("\n+", "\n") + "\n" for each in re.split(r"\n(?!\+)", text.strip())]
        yield pytest.param(entries, levels.split(), id=name)


def sort(rowsort, text, *options):
    run = subprocess.run([rowsort, *options], input=text.encode(), capture_output=True, check=False)
    assert (run.returncode, run.stderr.decode()) == (0, "")
    return run.stdout.decode()


@pytest.mark.parametrize(("entries", "levels"), list(logs()))
def test_a_log_sorts_by_time_and_by_level(rowsort, entries, levels):
    assert sort(rowsort, "".join(reversed(entries))) == "".join(entries)
    if levels:
        order = sorted(range(len(entries)), key=lambda i: SCALE.index(levels[i]))
        assert sort(rowsort, "".join(entries), "-k", "level") == "".join(entries[i] for i in order)


A, B = "2024-03-05 08:30:00", "2024-03-04 08:30:00"
ISO_A, ISO_B = A.replace(" ", "T"), B.replace(" ", "T")


@pytest.mark.parametrize(
    "table",
    [
        f"time,level,text\n{A},INFO,x\n{B},WARN,y\n",
        f"{A},120,x\n{B},7,y\n",
        f"{A},120\n{B},700\n",
        f"{A},120.5\n{B},700.5\n",
        f"{A},123456\n{B},7000\n",
        f"      9 {A} INFO x\n     10 {B} WARN y\n",
        f"{A} UTC;5\n{B} UTC;6\n",
        f"{A} Europe/Oslo,5\n{B} Europe/Oslo,6\n",
        f'"{A}","INFO"\n"{B}","WARN"\n',
        f"gate\t{A}\tINFO\nwall\t{B}\tWARN\n",
        f'{A},ERROR,"two\nmore\nlines"\n{B},ERROR,x\n',
        f'id,text\n1,"{A} INFO x\n{A} INFO y\n{A} INFO z"\n',
        f"seen|level\n{A}|INFO\n{B}|WARN\n",
        f"time level\n{ISO_A} INFO\n{ISO_B} WARN\n",
        f"seen load\n{ISO_A} 5\n{ISO_B} 6\n",
        f"seen\n{A}\n{B}\n",
        f"{ISO_A}\n{ISO_B}\n",
        f"{A}\nN/A\n{B}\n",
        f"{A} x\n2024-03-01 y\n{B} z\n",
        "1709627400 5\n1709627300 6\n",
        "240305 083000 5\n240304 083000 6\n",
        "08:30:00 Oslo\n07:30:00 Bergen\n",
        f"    1  {A} ls\n    2  {B} cd\n",
        "-rw-r--r-- 1 ann ann 5 Mar  5 08:30 a\n-rw-r--r-- 1 ann ann 6 Mar  4 08:30 b\n",
        f"total 8\n-rw-r--r-- 1 ann ann 5 {A}.0 +0000 a\n-rw-r--r-- 1 ann ann 6 {B}.0 +0000 b\n",
        f"-rw-r--r-- 1 ann ann 5 {A}.0 +0000 a\n-rw-r--r-- 1 ann ann 6 {B}.0 +0000 b\n",
        "PID TTY TIME CMD\n1 ? 00:00:01 init\n2 ? 00:00:00 sh\n",
        "PID STARTED CMD\n1 Tue Mar  5 08:30:00 2024 init\n2 Mon Mar  4 08:30:00 2024 sh\n",
        "HOME=/root\nPATH=/bin\n",
    ],
)
def test_a_table_with_stamps_is_no_log(rowsort, table):
    assert sort(rowsort, table, "--explain", "--quiet").split()[1] not in ("log", "logfmt")


@pytest.mark.parametrize("mark", [",", ", ", "\t", ";", "|"])
def test_a_stamp_and_a_level_make_a_log_of_delimited_lines(rowsort, mark):
    late = [f"{A}{mark}INFO{mark}x\n"] * 1500 + [f"{A}{mark}ERROR{mark}y\n\tat a.B(B.java:1)\n"]
    first = f"{B}{mark}WARN{mark}z\n"
    assert sort(rowsort, "".join(late) + first) == first + "".join(late)


@pytest.mark.parametrize("lines", [5, 150, 1500, 40_000])
@pytest.mark.parametrize(
    "entry", ["{} INFO up\n", "web-1  | {} up\n", '{{"time":"{}","msg":"up"}}\n']
)
def test_a_banner_may_be_of_any_length(rowsort, lines, entry):
    banner = "".join(f"option_{number} = value\n" for number in range(lines))
    early, late = entry.format(B), entry.format(A) + "  more\n"
    assert sort(rowsort, banner + late + early, "--quiet") == banner + early + late


@pytest.mark.parametrize("above", [1, 500, 1500, 30_000])
@pytest.mark.parametrize(
    ("early", "count"),
    [
        ("2024-03-04 07:00 INFO early\n", 1),
        ("1709535600.123 WARN early\n", 1),
        (f"node 7 {B} ERROR early\n", 1),
        (f'{{"time":"{B}","level":"info"}}\n', 1),
        ("1709535600.123 5 192.0.2.1 TCP_MISS/200\n", 40),
    ],
)
def test_a_second_form_of_stamp_may_come_at_any_place(rowsort, above, early, count):
    late = f"{A} INFO up\n"
    text = late * above + early * count + late * 20_000
    assert sort(rowsort, text, "--zone", "UTC") == early * count + late * (above + 20_000)


@pytest.mark.parametrize(
    "prefix",
    [
        "app.log:",
        "logs/my app-2024-03-05.log:12:",
        "web-1  | ",
        "shop-7d4b9-x2k4p shop ",
        "prod shop-0 shop ",
        "[pod/shop-0/shop] ",
        "\x1b[35m\x1b[Kapp.log\x1b[m\x1b[K\x1b[36m\x1b[K:\x1b[m\x1b[K",
    ],
)
def test_a_prefix_changes_no_cut(rowsort, prefix):
    entries = [
        ["Mar  3 08:30:00 gate cron[1]: ran"],
        [f"{B} ERROR failed", f"java.lang.Error: due at {A}", f"\tat {A}", "", "Caused by: x"],
        [f'{{"time":"{A}","level":"info"}}'],
    ]
    texts = ["".join(f"{prefix}{line}\n" for line in entry) for entry in entries]
    assert sort(rowsort, "".join(reversed(texts))) == "".join(texts)
