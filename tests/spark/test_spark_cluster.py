"""On real executors."""

import gzip
from pathlib import Path

import pytest
import spark_support as tables
from rowsort import FileError, TableWarning
from rowsort.spark import _driver, _job, sort
from rowsort.spark._cluster import SparkCluster
from rowsort.spark._sizes import Sizes
from spark_faults import Faulty, fail_once, kill_executor_once
from spark_support import by_command, joined, lines, parts_of

# Splits are tiny, but tasks are few, since each takes Spark a while.
FEW_TASKS = Sizes(task_bytes=60_000, split_bytes=900, partition_bytes=50_000, blob_bytes=500)


@pytest.fixture
def cluster(spark):
    return SparkCluster(spark)


def test_the_public_function(spark, rowsort, tmp_path):
    source = tmp_path / "in.csv"
    source.write_bytes(tables.skewed(2000) + b"ask,1\n")
    with pytest.warns(TableWarning, match="in.csv:2002: "):
        report = sort(spark, source, tmp_path / "out", keys="k-")
    assert joined(tmp_path / "out") == by_command(rowsort, [source], {"keys": "k-"}).output
    assert (report.rows_written, report.keys[0].type) == (2001, "number")


@pytest.mark.parametrize(
    ("table", "options"),
    [
        pytest.param(tables.quoted_breaks(4000), {"keys": "n-"}, id="quoted line breaks"),
        pytest.param(tables.every_type(1000), {"keys": tables.EVERY_TYPE}, id="every type"),
        pytest.param(tables.skewed(12_000), {"keys": "k", "unique": True}, id="unique"),
        pytest.param(tables.skewed(4000), {"keys": "k", "count": True}, id="count"),
        pytest.param(tables.quoted_breaks(2000), {"shuffle": 7}, id="shuffle"),
        pytest.param(tables.subtrees(5000), {"keys": "likes-", "tree": "indent"}, id="tree"),
        pytest.param(tables.json_lines(4000), {"keys": "user.id"}, id="JSON Lines"),
    ],
)
def test_tiny_splits(compare, cluster, table, options):
    assert compare(cluster, table, sizes=FEW_TASKS, **options).output


def test_ties_of_a_heavy_key_are_spread_in_order(compare, cluster):
    compare(cluster, tables.skewed(20_000), sizes=FEW_TASKS, keys="k-")
    assert sum(b"\n500," in part.read_bytes() for part in parts_of("out-0")) >= 3


def test_a_late_type_change(compare, cluster):
    watched = Faulty(cluster)
    compare(watched, tables.late_text(2000), sizes=tables.FIRST_ROWS_SAMPLED, keys="v")
    assert watched.shuffles == 2


def test_several_inputs_some_compressed(compare, cluster, tmp_path):
    (tmp_path / "levels").write_text("500\n7\n")  # which only the driver can find by this name
    table = tables.skewed(3000)
    inputs = gzip.compress(table + b"Total,1\n"), table, gzip.compress(table)
    assert compare(cluster, *inputs, sizes=FEW_TASKS, keys="k:order(@levels)").output


def test_a_multi_byte_encoding(compare, cluster):
    rows = (
        f"{'ソポ表'[i % 3]}{i * 7919 % 1000}|".encode("cp932") + b"\xee\xe0\n" for i in range(3000)
    )
    table = "名前|姓\n".encode("cp932") + b"".join(rows)
    assert len(
        compare(cluster, table, sizes=FEW_TASKS, keys="名前", encoding="cp932").output
    ) == len(table)


def test_a_partition_spills(compare, cluster):
    table = lines(["k,pad", *(f"{i * 7919 % 50_021},{i:0800}" for i in range(100_000))])
    compare(cluster, table, sizes=Sizes(), keys="k", memory="32M")
    assert max(part.stat().st_size for part in parts_of("out-0")) > 32 << 20


@pytest.mark.parametrize(
    "table",
    [
        pytest.param(tables.skewed(9000) + b'1,"open\n' + b"2,3\n" * 900, id="unclosed"),
        pytest.param(lines(["k\tv", *['1\t"a"', "0\tb"] * 6000, '3\t"a" b']), id="stray in TSV"),
    ],
)
def test_bad_quotes_are_handled_as_by_the_command(compare, cluster, table):
    compare(cluster, table, sizes=FEW_TASKS, keys="k")


def test_tasks_that_fail_once(compare, cluster, tmp_path):
    marks = tmp_path / "partitioned", tmp_path / "written"
    faulty = Faulty(cluster, while_dealing=fail_once(marks[0]), after_writing=fail_once(marks[1]))
    assert compare(faulty, tables.skewed(20_000), sizes=FEW_TASKS, keys="k").output
    assert all(mark.exists() for mark in marks)


def test_a_task_that_always_fails_leaves_no_folder(cluster, tmp_path):
    def full_disk():
        raise FileError(28, "the disk is full")

    source = tmp_path / "in.csv"
    source.write_bytes(tables.skewed(100))
    faulty = Faulty(cluster, after_writing=full_disk)
    found = tables.by_cluster(faulty, [source], tmp_path / "out", {}, FEW_TASKS)
    assert found.messages == ["rowsort: error: on an executor: the disk is full"]
    assert list(tmp_path.iterdir()) == [source]


def test_an_object_store_with_a_task_that_fails_once(
    spark, cluster, bucket, rowsort, tmp_path, monkeypatch
):
    for name, value in bucket.variables.items():
        monkeypatch.setitem(spark.sparkContext.environment, name, value)
    source, mark = tmp_path / "in.csv", tmp_path / "written"
    source.write_bytes(tables.skewed(15_000))
    bucket.put("in.csv", source.read_bytes())
    job = _job.Job(f"{bucket.url}/*.csv", f"{bucket.url}/out", {"keys": "k"}, False)
    sizes = Sizes(task_bytes=80_000, partition_bytes=80_000)
    _driver.run(job, Faulty(cluster, after_writing=fail_once(mark)), sizes)
    expected = by_command(rowsort, [source], {"keys": "k"}).output
    assert b"".join(tables.stored_parts(bucket, "out")) == expected
    assert mark.exists()


def in_several_parts(cluster, tmp_path, table, **options):
    (tmp_path / "in").write_bytes(table)
    _driver.run(_job.Job(tmp_path / "in", tmp_path / "out", options), cluster, FEW_TASKS)
    assert len(parts_of(tmp_path / "out")) > 1
    return str(tmp_path / "out")


@pytest.mark.parametrize(
    ("above", "below", "footer"),
    [("", [], []), ("\ufeffSales\n# by hand\n\n", [("kg", "no.")], [("Total", "9")])],
    ids=["plain", "with rows that stay in place"],
)
def test_sparks_reader_gets_every_row_once(spark, cluster, tmp_path, above, below, footer):
    rows = [*below, *((str(i * 37 % 101), str(i)) for i in range(10_000)), *footer]
    table = lines([above + "k,serial", *map(",".join, rows)])
    read = spark.read.csv(in_several_parts(cluster, tmp_path, table, keys="k"), header=True)
    assert read.columns == ["k", "serial"]
    assert sorted(map(tuple, read.collect())) == sorted(rows)


def test_sparks_reader_gets_every_row_of_json_lines(spark, cluster, tmp_path):
    table = "\ufeff".encode() + tables.json_lines(3000)
    folder = in_several_parts(cluster, tmp_path, table, keys="user.id")
    assert sorted(row.n for row in spark.read.json(folder, "n int").collect()) == list(range(3000))


def is_running(pid):
    """A process loses its command line before its sockets, but stays in /proc until reaped."""
    try:
        return Path("/proc", pid, "cmdline").read_bytes() != b""
    except (FileNotFoundError, ProcessLookupError):
        return False


# Last, so that no other test waits for the new executor.
def test_an_executor_that_is_killed(spark, compare, cluster, tmp_path):
    mark = tmp_path / "killed"
    driver = spark.sparkContext._gateway.proc.pid
    faulty = Faulty(cluster, after_writing=kill_executor_once(mark, driver))
    assert compare(faulty, tables.skewed(20_000), sizes=FEW_TASKS, keys="k").output
    assert not is_running(mark.read_text())
