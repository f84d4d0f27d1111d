"""--split-by and --split-rows, with the real command and real files."""

import csv
import gzip
import io
import json
import os
import random
import signal
import subprocess
from urllib.parse import unquote

import duckdb
import pytest
from processes import contents, error_of, output_of, shell, shuffled_table, wait_until

AWKWARD = [
    *("..", ".", "../up", "/etc/x", "a/../../b", "-rf", "_x", ".hidden", "%missing", "%2F", "100%"),
    *("a\tb", "a\nb", 'say "hi"', "a,b", "$(touch x)", "*", "\x7f", "a\x85b", "é", "東京", "NA"),
    *("Red", "red", "7", "007", "_footer", "x.gz", ""),
]


def awkward_rows(seed):
    rng = random.Random(seed)
    return [(n, rng.choice(AWKWARD), rng.choice(AWKWARD)) for n in rng.sample(range(1000), 150)]


def cell_named(name, extension):
    assert name[0] not in "._-"
    assert name.isprintable()
    stem = name.removesuffix(extension)
    return "" if stem == "%missing" else unquote(stem)


@pytest.mark.parametrize("seed", range(4))
def test_duckdb_reads_each_cell_back_from_the_file_that_it_names(rowsort, tmp_path, seed):
    rows = awkward_rows(seed)
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("n", "team", "note"), *rows])
    more = "-u" if seed % 2 else ""
    output_of(shell(rowsort, tmp_path, f"rowsort -k n {more} --split-by team in.csv -o out/"))
    assert sorted(os.listdir(tmp_path)) == ["in.csv", "out"]

    found = {}
    for name, text in contents(tmp_path / "out").items():
        (tmp_path / "one.csv").write_bytes(text)  # DuckDB would take some names for globs
        read = duckdb.execute(
            "FROM read_csv(?, auto_detect=false, header=true, nullstr='never',"
            " columns={n: 'int', team: 'text', note: 'text'})",
            [str(tmp_path / "one.csv")],
        )
        found[cell_named(name, ".csv")] = read.fetchall()
    assert found == {team: [row for row in sorted(rows) if row[1] == team] for _, team, _ in rows}
    whole = output_of(shell(rowsort, tmp_path, "rowsort -k n in.csv"))
    assert output_of(shell(rowsort, tmp_path, "rowsort -k n out")) == whole


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("is_wrapped", [False, True])
def test_each_file_of_a_json_array_is_json(rowsort, tmp_path, indent, is_wrapped):
    rows = [dict(zip(("n", "team", "note"), row, strict=True)) for row in awkward_rows(indent or 0)]

    def document(some):
        return {"page": 1, "data": some, "next": [None]} if is_wrapped else some

    (tmp_path / "in.json").write_text(json.dumps(document(rows), indent=indent))
    output_of(shell(rowsort, tmp_path, "rowsort -k n --split-by team in.json -o out"))
    found = {
        cell_named(name, ".json"): json.loads(text)
        for name, text in contents(tmp_path / "out").items()
    }
    rows.sort(key=lambda row: row["n"])
    teams = {row["team"] for row in rows}
    assert found == {t: document([row for row in rows if row["team"] == t]) for t in teams}
    assert json.loads(output_of(shell(rowsort, tmp_path, "rowsort -k n out"))) == document(rows)


@pytest.mark.parametrize("seed", range(8))
def test_an_objects_members_are_split_and_joined(rowsort, tmp_path, seed):
    rng = random.Random(seed)
    members = {f"id{n}": {"n": rng.randrange(50)} for n in range(rng.randrange(2, 300))}
    at = rng.choice([".", "users"])
    document = members if at == "." else {"page": 1, "users": members}
    (tmp_path / "in.json").write_text(json.dumps(document, indent=rng.choice([None, 2])))
    line = f"rowsort --at {at} -k n --split-rows {rng.randrange(1, 40)} in.json -o out"
    joined = json.loads(
        output_of(shell(rowsort, tmp_path, f"{line} && rowsort --at {at} -k n out"))
    )
    assert joined == document
    assert list(joined.get("users", joined)) == sorted(members, key=lambda name: members[name]["n"])


@pytest.mark.parametrize(
    "arguments",
    [
        "-k price- --split-by country sales.csv",
        "-k Score-,Name --split-rows 1 results.csv",
        "--split-by level app.log",
        "--zone UTC --split-rows 2 app.log worker.log",
        "-k NAME --split-by STATUS pods.txt",
        "--split-by CHROM calls.vcf",
        "-k path --split-rows 2 requests.jsonl",
    ],
)
def test_a_folder_reads_back_as_the_table(rowsort, tmp_path, pytestconfig, arguments):
    examples = pytestconfig.rootpath / "examples"
    options, _, rest = arguments.partition("--split")
    files = rest.split(maxsplit=2)[2]
    output_of(shell(rowsort, examples, f"rowsort -q {arguments} -o {tmp_path}/out"))
    whole = output_of(shell(rowsort, examples, f"rowsort -q {options} {files}"))
    assert output_of(shell(rowsort, tmp_path, f"rowsort -q {options} out")) == whole


def test_files_are_stored_as_the_first_input_is(rowsort, tmp_path):
    def stored(text):
        return ("\ufeffteam\tn\r\n" + text).encode("utf-16-le")

    (tmp_path / "in.TSV.gz").write_bytes(gzip.compress(stored("é\t2\r\nb\t3\r\né\t1\r\n")))
    output_of(shell(rowsort, tmp_path, "rowsort -k n --split-by team in.TSV.gz -o out"))
    assert {name: gzip.decompress(text) for name, text in contents(tmp_path / "out").items()} == {
        "b.TSV.gz": stored("b\t3\r\n"),
        "é.TSV.gz": stored("é\t1\r\né\t2\r\n"),
    }


def test_a_merge_from_pipes_is_split_too(rowsort, tmp_path):
    _, table = shuffled_table(60_000)
    line = "rowsort --presorted -k n --split-rows 25000 -o out"
    output_of(shell(rowsort, tmp_path, line, table))
    header, *rows = io.BytesIO(table).readlines()
    assert contents(tmp_path / "out") == {
        f"part-0000{i}.csv": header + b"".join(rows[25_000 * i :][:25_000]) for i in range(3)
    }


@pytest.mark.parametrize(
    ("before", "table", "message"),
    [
        ("", b"team,n\na,1\n" + b"x" * 252 + b",2\n", "a name of 256 bytes"),
        ("ulimit -f 8;", b"team,n\na,1\n" + b"b,2\n" * 9000, "out/b.csv: cannot write it"),
        (
            "",
            b"| team |\n|---|\n| b |\n\ntext\n\n| team |\n|---|\n| a |\n",
            "only one can be split",
        ),
    ],
    ids=["long name", "failed write", "two tables"],
)
def test_an_error_leaves_no_folder(rowsort, tmp_path, before, table, message):
    run = shell(rowsort, tmp_path, f"{before} rowsort --split-by team -o out", table)
    assert message in error_of(run)
    assert os.listdir(tmp_path) == []


@pytest.mark.memory
def test_too_many_files_are_refused(rowsort, tmp_path):
    run = shell(rowsort, tmp_path, "seq 0 100000 | rowsort --split-by 1 -o out")
    assert "more than 100,000 distinct cells" in error_of(run)
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("make", ["mkdir out", "touch out", "ln -s nowhere out"])
def test_what_has_the_name_is_left_alone(rowsort, tmp_path, make):
    run = shell(rowsort, tmp_path, f"{make}; rowsort --split-rows 1 -o out", b"b\na\n")
    assert "needs a new folder" in error_of(run)
    assert os.listdir(tmp_path) == ["out"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_in_mid_write_leaves_no_folder(rowsort, tmp_path, number):
    command = ["env", "--default-signal", rowsort, "--presorted", "-k", "n", "--split-rows", "500"]
    with subprocess.Popen([*command, "-o", tmp_path / "out"], stdin=subprocess.PIPE) as process:
        process.stdin.write(shuffled_table(200_000)[1])
        process.stdin.flush()
        wait_until(lambda: list(tmp_path.glob(".rowsort-*/part-00010.csv")))
        process.send_signal(number)
        assert process.wait() == -number
    hidden = list(tmp_path.glob(".rowsort-*")) if number == signal.SIGKILL else []
    assert list(tmp_path.iterdir()) == hidden


@pytest.mark.memory
@pytest.mark.parametrize("more", ["", "-u"])
@pytest.mark.parametrize(("count", "width"), [(500_000, 100), (16, 3_000_000)])
def test_it_keeps_to_the_budget_with_few_files_open(rowsort, tmp_path, more, count, width):
    def row(n):
        return b"%d,t%d,%s\n" % (n, n % 1000, b"x" * width)

    (tmp_path / "in.csv").write_bytes(
        b"n,team,x\n" + b"".join(row(n * 7 % count) for n in range(count))
    )
    line = f"ulimit -n 32; /usr/bin/time -f %M -o peak rowsort -S 32M -T . -k n {more}"
    output_of(shell(rowsort, tmp_path, f"{line} --split-by team in.csv -o out"))
    assert int((tmp_path / "peak").read_text()) <= 1.1 * 32 * 1024
    is_right = contents(tmp_path / "out") == {
        f"t{team}.csv": b"n,team,x\n" + b"".join(map(row, range(team, count, 1000)))
        for team in range(min(count, 1000))
    }
    assert is_right


@pytest.mark.parametrize("more", ["", "-u"])
def test_unlike_inputs_are_split_as_they_are_joined(rowsort, tmp_path, more):
    (tmp_path / "a.csv").write_bytes("n,team\n3,Zoë\n1,Al\n".encode("cp1252"))
    (tmp_path / "b.csv").write_bytes("Team;x;N\nZoë;p,q;2\nA,l;;4\n".encode("utf-16"))
    output_of(shell(rowsort, tmp_path, f"rowsort -q -k n {more} --split-by team ?.csv -o out"))
    assert {name: text.decode("cp1252") for name, text in contents(tmp_path / "out").items()} == {
        "A,l.csv": 'n,team,x\n4,"A,l",\n',
        "Al.csv": "n,team,x\n1,Al,\n",
        "Zoë.csv": 'n,team,x\n2,Zoë,"p,q"\n3,Zoë,\n',
    }


def test_a_box_is_closed_in_each_file_and_a_total_is_kept_apart(rowsort, tmp_path):
    rule, header = b"+---+---+\n", b"| a | b |\n"
    table = rule + header + rule + b"| 2 | x |\n| 1 | y |\n" + rule + b"2 rows in set\n"
    output_of(shell(rowsort, tmp_path, "rowsort -k a --split-by b -o box", table))
    assert contents(tmp_path / "box") == {
        "x.txt": rule + header + rule + b"| 2 | x |\n" + rule,
        "y.txt": rule + header + rule + b"| 1 | y |\n" + rule,
        "_footer": b"2 rows in set\n",
    }
    table = b"Sales,\nitem,n\nb,2\na,1\nTotal,3\n"
    output_of(shell(rowsort, tmp_path, "rowsort -q -k n --split-rows 1 -o sums", table))
    assert contents(tmp_path / "sums") == {
        "part-00000.csv": b"Sales,\nitem,n\na,1\n",
        "part-00001.csv": b"Sales,\nitem,n\nb,2\n",
        "_footer": b"Total,3\n",
    }
