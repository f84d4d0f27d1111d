"""rowsort-spark, as a process."""

import os
import signal
import subprocess
import sys
import time
from contextlib import nullcontext
from pathlib import Path

import pyspark
import pytest
import spark_support as tables
from rowsort.spark import cli
from rowsort.spark._sizes import Sizes
from spark_support import by_command, joined, parts_of

TABLE = tables.skewed(500) + b"ask,1\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs it in a folder that has in.csv, and returns its status and messages."""
    package = str(Path(cli.__file__).parents[2])
    (tmp_path / "in.csv").write_bytes(TABLE)
    monkeypatch.chdir(tmp_path)

    def start(*words, launcher=(sys.executable, "-m", "rowsort.spark.cli"), **variables):
        variables = {**os.environ, "PYTHONPATH": package, **variables}
        done = subprocess.run([*launcher, *words], env=variables, capture_output=True, text=True)
        return done.returncode, done.stderr.splitlines()

    return start


def test_it_starts_a_quiet_local_spark(run, rowsort):
    expected = by_command(rowsort, ["in.csv"], {"keys": "k-"})
    assert run("-k", "k-", "in.csv", "-s", "--header-in-each-part", "-o", "out/") == (
        0,
        expected.messages,
    )
    assert joined("out") == expected.output


@pytest.mark.parametrize(
    ("words", "repeats"),
    [([], True), (["--header-in-each-part"], True), (["--no-header-in-each-part"], False)],
)
def test_the_header_is_in_each_part_unless_it_is_told_otherwise(run, monkeypatch, words, repeats):
    monkeypatch.setattr(cli, "_exit_on_signals", lambda: None)
    monkeypatch.setattr(cli._session, "session", nullcontext)
    monkeypatch.setattr(cli._cluster, "SparkCluster", lambda _: tables.InProcessCluster())
    monkeypatch.setattr(cli._driver, "Sizes", lambda: Sizes(partition_bytes=500))
    assert cli.main(["-k", "serial", "in.csv", "-o", "out", *words]) == 0
    first, *later = (part.read_bytes().startswith(b"k,serial\n") for part in parts_of("out"))
    assert (first, set(later)) == (True, {repeats})


def test_a_signal_ends_it_silently_and_leaves_no_folder(tmp_path):
    (tmp_path / "in.csv").write_bytes(TABLE)
    words = [sys.executable, cli.__file__, tmp_path / "in.csv", "-o", tmp_path / "out"]
    with subprocess.Popen(words, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (tmp_path / "out/_attempts").exists():
            time.sleep(0.01)
        process.terminate()
        assert (process.stderr.read(), process.wait()) == (b"", 128 + signal.SIGTERM)
    assert os.listdir(tmp_path) == ["in.csv"]


def test_it_runs_under_spark_submit(run, rowsort):
    launcher = [Path(pyspark.__file__).parent / "bin/spark-submit", "--master", "local[1]"]
    launcher += ["--conf", "spark.ui.enabled=false", cli.__file__]
    variables = {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    status, _ = run("-q", "-k", "k", "in.csv", "-o", "out", launcher=launcher, **variables)
    assert status == 0
    assert joined("out") == by_command(rowsort, ["in.csv"], {"keys": "k"}).output


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("in.csv -o out --limit 0", "--limit is not supported"),
        ("--rank in.csv -o out", "--rank is not supported"),
        ("in.csv -o out --presorted", "--presorted is not supported"),
        ("in.csv -o out --with-ties", "--with-ties is not supported"),
        ("in.csv -o out -k k --count --shuffle=0", "--count with --shuffle is not supported"),
        ("--count in.csv -o out --count=k", 'already a column "k"'),
        ("in.csv -o out --per 1", "--per is not supported"),
        ("in.csv -o out --tree k,serial", "--tree ID,PARENT is not supported"),
        ("in.csv -c", "--check is not supported"),
        ("in.csv --explain", "--explain is not supported"),
        ("in.csv -o out --job", "--job is not supported"),
        ("in.csv --in-place", "--in-place is not supported"),
        ("-o out", "standard input"),
        ("- -o out", "standard input"),
        ("in.csv", "with -o"),
        ("in.csv -o in.csv", "never overwritten"),
        ("in.csv -o .", "never overwritten"),
        ("in.csv -o absent/out", "absent/out: cannot write"),
        ("absent.csv -o out", "absent.csv: "),
        ("/dev/null -o out", "only regular files"),
        ("nowhere://bucket/in.csv -o out", "Protocol not known: nowhere"),
        ("in.csv -o out -k cereal", 'did you mean "serial"'),
        ("in.csv -o out -S 1M", "at least 32M"),
        ("in.csv -o out --wrong", "--wrong"),
        ("in.csv -o out", "Spark needs Java"),
    ],
)
def test_refusals_come_before_spark_starts(run, tmp_path, words, reason):
    status, (message,) = run(*words.split(), JAVA_HOME=str(tmp_path))
    assert status == 2
    assert message.startswith("rowsort: error: ") and reason in message
    assert os.listdir() == ["in.csv"]
    assert Path("in.csv").read_bytes() == TABLE


def test_missing_pyspark_gets_a_cure(run):
    hiding_it = (
        "import runpy, sys; sys.modules['pyspark'] = None; "
        "runpy.run_module('rowsort.spark.cli', run_name='__main__')"
    )
    status, (message,) = run("in.csv", "-o", "out", launcher=(sys.executable, "-c", hiding_it))
    assert status == 2 and "pip install pyspark" in message
