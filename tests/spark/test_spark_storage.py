"""Where a cluster reads and writes: object stores, and other users' folders."""

import gzip
import os
import pickle
import stat

import pytest
import rowsort
import spark_support as tables
from object_store import mount
from rowsort.spark import _driver, _job, sort
from rowsort.spark._sizes import Sizes
from spark_support import InProcessCluster, joined, lines, parts_of, stored_parts

TABLE = tables.quoted_breaks(1500)
FEW = Sizes(task_bytes=30_000, split_bytes=15_000, partition_bytes=15_000)


def run(inputs, output, cluster=None, sizes=FEW, **options):
    job = _job.Job(inputs, output, {"keys": "n-", **options}, header_in_each_part=False)
    return _driver.run(job, cluster or InProcessCluster(), sizes)


def by_library(tmp_path, inputs, keys="n-"):
    report = rowsort.sort(inputs, tmp_path / "expected", keys, quiet=True)
    return report, (tmp_path / "expected").read_bytes()


def test_folders_bring_the_files_that_they_do_in_the_library(bucket, tmp_path):
    (tmp_path / "in/sub").mkdir(parents=True)
    for seed, name in enumerate(["10", "9", "sub/1", "_SUCCESS"]):
        (tmp_path / "in" / name).write_bytes(tables.quoted_breaks(200, seed))
        bucket.put(f"in/{name}", tables.quoted_breaks(100, seed))
    (tmp_path / "in/loop").symlink_to(".")
    inputs = [tmp_path / "in", f"{bucket.url}/in"]
    run(inputs, tmp_path / "out")
    files = [f"{folder}/{name}" for folder in inputs for name in ("9", "10", "sub/1")]
    assert joined(tmp_path / "out") == by_library(tmp_path, files)[1]


def test_a_store_gives_the_librarys_bytes_and_report(store, bucket, tmp_path):
    bucket.put("in-0", b"")
    bucket.put("in-1", TABLE + b"7,ask,x\n")
    bucket.put("in-2", gzip.compress(TABLE))
    bucket.put("out-of-reach", b"kept")
    (tmp_path / "local").write_bytes(TABLE)
    inputs = [f"{bucket.url}/in-*", tmp_path / "local"]
    report = run(inputs, f"{bucket.url}/out/", temp_dir=tmp_path)
    assert store.requests[-1].path.endswith("/out/_SUCCESS")
    assert os.listdir(tmp_path) == ["local"]
    parts = stored_parts(bucket, "out")
    assert len(parts) > 3 and len(report.warnings) == 1
    assert (report, b"".join(parts)) == by_library(tmp_path, inputs)
    assert bucket.get("out-of-reach") == b"kept"


def test_tasks_read_only_their_ranges_in_few_requests(store, bucket, tmp_path):
    table = lines(["n,pad", *(f"{i * 7919 % 50_021},{i:0100}" for i in range(300_000))])
    bucket.put("in", table)
    run(f"{bucket.url}/in", tmp_path / "out", sizes=Sizes(task_bytes=16 << 20))
    reads = [request.sent for request in store.requests if "Range" in request.headers]
    assert sum(reads) < 2 * len(table) and len(reads) < 150
    is_right = joined(tmp_path / "out") == by_library(tmp_path, f"{bucket.url}/in")[1]
    assert is_right


class Twice(InProcessCluster):
    def reduce(self, function, partitions):
        super().reduce(function, partitions)
        return super().reduce(function, partitions)


def test_tasks_that_run_twice_leave_one_part_each(bucket, tmp_path):
    bucket.put("in", TABLE)
    run(f"{bucket.url}/in", f"{bucket.url}/out", Twice())
    assert b"".join(stored_parts(bucket, "out")) == by_library(tmp_path, f"{bucket.url}/in")[1]


@pytest.mark.parametrize("refused", ["/_attempts/1-", "/part-00001", "/_SUCCESS"])
def test_a_failure_leaves_nothing_in_the_store(store, bucket, refused):
    bucket.put("out.csv", TABLE)
    store.meddle = lambda request: request.method == "PUT" and refused in request.path and 403
    with pytest.raises(rowsort.FileError, match="cannot write it: Permission denied"):
        run(f"{bucket.url}/out.csv", f"{bucket.url}/out")
    assert bucket.list() == ["out.csv"]


def refusing_deletions(single):
    """S3 answers a batch with 200, and lists the refusals in the body."""
    refusal = b"<Error><Key>a</Key><Code>AccessDenied</Code></Error>"
    answers = {"POST": (200, b"<DeleteResult>%s</DeleteResult>" % refusal), "DELETE": single}
    return lambda request: answers.get(request.method)


@pytest.mark.parametrize(
    ("single", "cause"), [(403, "Permission denied"), (204, "the store keeps")]
)
def test_a_refused_deletion_is_reported(store, bucket, single, cause):
    bucket.put("in", TABLE)
    store.meddle = refusing_deletions(single)
    with pytest.raises(rowsort.FileError, match=f"out/_attempts: cannot remove it: {cause}"):
        run(f"{bucket.url}/in", f"{bucket.url}/out")
    assert "out/_SUCCESS" not in bucket.list()


def test_a_deletion_that_fails_only_in_a_batch_is_made_again(store, bucket, tmp_path):
    bucket.put("in", TABLE)
    store.meddle = refusing_deletions(None)
    run(f"{bucket.url}/in", f"{bucket.url}/out")
    assert b"".join(stored_parts(bucket, "out")) == by_library(tmp_path, f"{bucket.url}/in")[1]


def test_a_failure_tells_what_it_could_not_remove(store, bucket):
    class Interrupted(InProcessCluster):
        def shuffle(self, *arguments):
            raise KeyboardInterrupt

    bucket.put("in", TABLE + b'1,2,"open\n')
    store.meddle = refusing_deletions(403)
    left = f"left behind: {bucket.url}/out.*: cannot remove it: Permission denied"
    with pytest.raises(rowsort.InputError, match=f"never closed.* {left}"):
        run(f"{bucket.url}/in", f"{bucket.url}/out")
    with pytest.warns(match=left), pytest.raises(KeyboardInterrupt):
        run(f"{bucket.url}/in", f"{bucket.url}/out2", Interrupted())


def test_an_object_that_is_replaced_between_tasks(bucket):
    class Meddling(InProcessCluster):
        def shuffle(self, *arguments):
            bucket.put("in", TABLE.replace(b"plain", b"PLAIN"))
            return super().shuffle(*arguments)

    bucket.put("in", TABLE)
    with pytest.raises(rowsort.FileError, match="changed during the sort"):
        run(f"{bucket.url}/in", f"{bucket.url}/out", Meddling())
    assert bucket.list() == ["in"]


@pytest.mark.parametrize("theirs", ["out/_attempts/_claim", "out/part-00000"])
def test_another_sorts_folder_is_left_alone(bucket, theirs):
    bucket.put("in", TABLE)
    arguments = f"{bucket.url}/in", f"{bucket.url}/out", {}
    job = _job.Job(*arguments)
    bucket.put(theirs, b"theirs")
    for start in (lambda: _driver.run(job, InProcessCluster()), lambda: _job.Job(*arguments)):
        with pytest.raises(rowsort.FileError, match="never overwritten"):
            start()
    assert (bucket.list(), bucket.get(theirs)) == (["in", theirs], b"theirs")


def test_a_url_whose_file_system_can_rename(tmp_path):
    (tmp_path / "in").write_bytes(TABLE)
    run(f"{mount(tmp_path)}/in", f"{mount(tmp_path)}/out", Twice())
    assert joined(tmp_path / "out") == by_library(tmp_path, tmp_path / "in")[1]


def test_a_title_reaches_the_store(bucket):
    bucket.put("in", b"Sales\nid,n\n1,2\n")
    _driver.run(_job.Job(f"{bucket.url}/in", f"{bucket.url}/out", {}), InProcessCluster())
    assert bucket.list() == ["in", "out/_SUCCESS", "out/_title", "out/part-00000"]
    assert (bucket.get("out/_title"), bucket.get("out/part-00000")) == (b"Sales\n", b"id,n\n1,2\n")


def as_another_user(function, *arguments):
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.setgroups([])
            os.setgid(1)
            os.setuid(1)
            try:
                result = function(*arguments)
            except rowsort.Error as error:
                result = error
            with open(writing, "wb") as pipe:
                pickle.dump(result, pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        result = pickle.load(pipe)
    os.waitpid(child, 0)
    if isinstance(result, Exception):
        raise result
    return result


class OtherUsers(InProcessCluster):
    def shuffle(self, scatter, items, partitions):
        def blobs(item):
            return as_another_user(lambda: list(scatter(item)))

        return super().shuffle(blobs, items, partitions)

    def reduce(self, function, partitions):
        self.jobs.append("reduce")
        return as_another_user(super().reduce, function, partitions)


@pytest.mark.parametrize("umask", [0o022, 0o077])
def test_executors_that_run_as_another_user(open_folder, tmp_path, umask):
    (open_folder / "in").write_bytes(TABLE)
    (open_folder / "in").chmod(0o644)
    before = os.umask(umask)
    try:
        run(open_folder / "in", open_folder / "out", OtherUsers())
    finally:
        os.umask(before)
    assert joined(open_folder / "out") == by_library(tmp_path, open_folder / "in")[1]
    assert stat.S_IMODE((open_folder / "out").stat().st_mode) == 0o777 & ~umask
    written = [part.stat() for part in parts_of(open_folder / "out")]
    assert {(part.st_uid, stat.S_IMODE(part.st_mode)) for part in written} == {(1, 0o644)}


def test_a_file_url_is_a_mount(open_folder, tmp_path):
    (open_folder / "in").write_bytes(TABLE)
    (open_folder / "in").chmod(0o644)
    run(f"file://{open_folder}/i*", f"file://{open_folder}/out", OtherUsers())
    assert joined(open_folder / "out") == by_library(tmp_path, open_folder / "in")[1]


def test_a_folder_out_of_their_reach_fails_before_the_shuffle(open_folder):
    (open_folder / "in").write_bytes(TABLE)
    (open_folder / "private").mkdir(0o700)
    cluster = OtherUsers()
    with pytest.raises(rowsort.FileError, match="user 1 cannot write there"):
        run(open_folder / "in", open_folder / "private/out", cluster)
    assert (cluster.partitions, os.listdir(open_folder / "private")) == ({}, [])


@pytest.mark.parametrize("error", [AttributeError, NotImplementedError], ids=["4", "3.5"])
def test_spark_connect_is_refused(tmp_path, error):
    class Connected:
        @property
        def sparkContext(self):
            raise error

    (tmp_path / "in").write_bytes(TABLE)
    with pytest.raises(rowsort.UsageError, match="Spark Connect has no RDDs"):
        sort(Connected(), tmp_path / "in", tmp_path / "out")
