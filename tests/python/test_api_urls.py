"""Sources and outputs at fsspec URLs."""

import errno
import gzip
import io
import os
import random
import re
import sys
import traceback
from pathlib import Path

import fsspec
import pytest
import rowsort
import s3fs
from api_support import BY_NAME, SCORES, WITH_MISFIT, numbered, sorted_bytes
from object_store import KEY, SECRET, mount
from rowsort import _urls


def test_a_pattern_in_and_an_archive_out(bucket, tmp_path):
    bucket.put("in-2.csv", gzip.compress(WITH_MISFIT))
    bucket.put("in-1.csv", SCORES)
    bucket.put("in-0.csv", b"")
    bucket.put("other.csv", b"not,this\n")
    with pytest.warns(rowsort.TableWarning, match=f"^{bucket.url}/in-2.csv:5: "):
        rowsort.sort(f"{bucket.url}/in-?.csv", f"{bucket.url}/a/b.gz", "Score", temp_dir=tmp_path)
    joined = SCORES + WITH_MISFIT.partition(b"\n")[2]
    assert gzip.decompress(bucket.get("a/b.gz")) == sorted_bytes(joined, "Score", quiet=True)
    assert os.listdir(tmp_path) == []


def test_a_file_onto_itself_and_a_name_like_a_pattern(bucket):
    bucket.put("in.csv", SCORES)
    rowsort.sort(f"{bucket.url}/in.csv", f"{bucket.url}/in.csv", "Name")
    assert bucket.get("in.csv") == BY_NAME
    bucket.put("[i]n.csv", SCORES)
    assert rowsort.check(f"{bucket.url}/[i]n.csv", "Name").disorder.file.endswith("/[i]n.csv")


def test_a_message_about_the_outputs_name_shows_the_url(bucket):
    with pytest.raises(rowsort.UsageError, match=f"^{bucket.url}/out.xlsx: rowsort writes text"):
        rowsort.sort(io.BytesIO(SCORES), f"{bucket.url}/out.xlsx")
    assert not bucket.files.exists(f"{bucket.name}/out.xlsx")
    with pytest.warns(rowsort.TableWarning, match=f"^{bucket.url}/out.json: "):
        rowsort.sort(io.BytesIO(SCORES), f"{bucket.url}/out.json")


def test_a_listing_of_several_pages(bucket):
    bucket.files.pipe(
        {
            f"{bucket.name}/{n:04}.{'csv' if n % 1002 else 'txt'}": b"n\n%d\n" % n
            for n in range(1003)
        }
    )
    assert sorted_bytes_of(f"{bucket.url}/*.txt", "n-") == b"n\n1002\n0\n"


def sorted_bytes_of(url, keys):
    output = io.BytesIO()
    rowsort.sort(url, output, keys)
    return output.getvalue()


def test_a_large_file_is_read_by_ranges_and_uploaded_in_parts(store, bucket):
    bucket.put("in.csv", numbered(range(105_000, 0, -1)))
    rowsort.sort(f"{bucket.url}/in.csv", f"{bucket.url}/out.csv", "n")
    is_right = bucket.get("out.csv") == numbered(range(1, 105_001))
    assert is_right
    reads = [request for request in store.requests if "Range" in request.headers]
    assert len(reads) < 25
    assert sum(request.sent for request in reads) == bucket.files.size(f"{bucket.name}/in.csv")
    assert sum("partNumber" in request.path for request in store.requests) > 1


def test_requests_that_fail_once_are_retried(store, bucket):
    bucket.put("in.csv", SCORES)
    faults = {("GET", "in.csv"): 503, ("PUT", "out.csv"): 500}
    store.meddle = lambda request: faults.pop((request.method, request.path.split("/")[-1]), None)
    rowsort.sort(f"{bucket.url}/in.csv", f"{bucket.url}/out.csv", "Name")
    assert (bucket.get("out.csv"), faults) == (BY_NAME, {})


def test_a_failure_leaves_the_old_output(store, bucket, tmp_path):
    bucket.put("out.csv", b"old")
    with pytest.raises(rowsort.InputError):
        rowsort.sort(io.BytesIO(WITH_MISFIT), f"{bucket.url}/out.csv", "Score", strict=True)
    store.meddle = lambda request: request.method == "PUT" and 403
    with pytest.raises(rowsort.FileError, match="out.csv: cannot write it: Permission denied"):
        rowsort.sort(io.BytesIO(SCORES), f"{bucket.url}/out.csv", temp_dir=tmp_path)
    assert (bucket.list(), bucket.get("out.csv"), os.listdir(tmp_path)) == (["out.csv"], b"old", [])


def test_a_file_that_is_replaced_while_it_is_read(store, bucket):
    bucket.put("in.csv", numbered(range(3000)))

    def replace_it(request):
        if not request.headers.get("Range", "bytes=0-").startswith("bytes=0-"):
            bucket.put("in.csv", numbered(reversed(range(3000))))

    store.meddle = replace_it
    with pytest.raises(rowsort.FileError, match="in.csv: it changed during the sort"):
        rowsort.explain(f"{bucket.url}/in.csv")


@pytest.mark.parametrize(
    ("source", "output", "code", "message"),
    [
        ("/absent.csv", "/out", errno.ENOENT, "absent.csv: cannot read it: No such file"),
        ("/*.tsv", "/out", errno.ENOENT, "no file matches"),
        ("/folder", "/folder/in.csv", None, "in.csv: it is the output, but as a file of"),
        ("/folder/in.csv", "/folder", errno.EISDIR, "it is a folder"),
        ("/folder/in.csv", "/new/", errno.EISDIR, "it is a folder"),
        ("/folder/in.csv", "-absent/out", errno.ENOENT, "there is no bucket"),
        ("/folder/in.csv", "/out[1]", None, "cannot hold"),
    ],
)
def test_errors(bucket, source, output, code, message):
    bucket.put("folder/in.csv", SCORES)
    with pytest.raises(rowsort.Error, match=message) as caught:
        rowsort.sort(bucket.url + source, bucket.url + output)
    assert getattr(caught.value, "errno", None) == code
    assert bucket.list() == ["folder/in.csv"]


def test_credentials_stay_out_of_messages(bucket, monkeypatch):
    def told(url):
        with pytest.raises(rowsort.FileError) as caught:
            rowsort.explain(url)
        return "".join(traceback.format_exception(caught.value))

    bucket.put("in.csv", SCORES)
    signed = bucket.files.url(f"{bucket.name}/in.csv")
    assert KEY in signed and sorted_bytes_of(signed, "Name") == BY_NAME
    texts = [told(signed.replace("in.csv", "absent.csv"))]
    texts.append(told(f"s3://{KEY}:{SECRET}@{bucket.name}/in.csv"))
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET + "-wrong")
    s3fs.S3FileSystem.clear_instance_cache()
    texts.append(told(f"{bucket.url}/in.csv"))
    assert "Check the credentials" in texts[-1]
    assert not any(KEY in text or SECRET in text for text in texts)


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("sftp://al:p@ss@host:22/a@b.csv", "sftp://host:22/a@b.csv"),
        ("s3://key:se/cr+et@bucket/a.csv", "s3://bucket/a.csv"),
        ("https://token@host/a.csv?sig=x&y=z", "https://host/a.csv"),
        ("https://host/a.csv?token", "https://host/a.csv"),
        ("zip://*.csv::ftp://al:pw@host/a.zip", "zip://*.csv::ftp://host/a.zip"),
        ("hdfs://host:8020/to=a@b/day-?.csv", "hdfs://host:8020/to=a@b/day-?.csv"),
        ("s3://bucket/day-?/year=2024/a.csv", "s3://bucket/day-?/year=2024/a.csv"),
    ],
)
def test_names_for_messages(url, name):
    assert _urls.parse(url).name == name


def test_reading_ahead_changes_no_byte():
    draw = random.Random(1)
    data = draw.randbytes(50_000)
    fsspec.filesystem("memory").pipe_file("/ranges", data)
    (file,) = _urls.find_files(_urls.parse("memory://ranges"))
    reader, offset = file.reader(), 0
    for _ in range(500):
        offset = draw.choice([offset, max(offset - 50, 0), draw.randrange(len(data))])
        size = min(draw.randrange(900), len(data) - offset)
        assert reader.read_range((offset, size)) == data[offset : offset + size]
        offset += size


def test_a_file_system_that_has_folders(tmp_path):
    mounted = mount(tmp_path)
    (tmp_path / "in.csv").write_bytes(SCORES)
    rowsort.sort(f"{mounted}/i*.csv", f"{mounted}/out.csv", "Name")
    assert (tmp_path / "out.csv").read_bytes() == BY_NAME
    with pytest.raises(rowsort.FileError, match="there is no folder"):
        rowsort.sort(tmp_path / "in.csv", f"{mounted}/absent/out.csv")
    assert sorted(os.listdir(tmp_path)) == ["in.csv", "out.csv"]


@pytest.mark.parametrize("scheme", ["file://", "file://localhost", "local://"])
@pytest.mark.parametrize("in_place", [False, True])
def test_a_file_url_keeps_modes_and_links(tmp_path, monkeypatch, scheme, in_place):
    monkeypatch.setitem(sys.modules, "fsspec", None)
    table, link = tmp_path / "table.csv", tmp_path / "a [link] 100%25.csv"
    table.write_bytes(SCORES)
    table.chmod(0o640)
    link.symlink_to(table)
    url = f"{scheme}{link}"
    rowsort.sort(url, None if in_place else url, "Name", in_place=in_place)
    assert (table.read_bytes(), table.stat().st_mode & 0o777) == (BY_NAME, 0o640)
    assert link.is_symlink() and len(os.listdir(tmp_path)) == 2


def test_a_file_url_may_be_a_pattern(tmp_path):
    (tmp_path / "b.csv").write_bytes(b"n,in\n1,b\n")
    (tmp_path / "a").write_bytes(b"n,in\n1,a\n")
    (tmp_path / "a.csv").symlink_to("a")
    assert sorted_bytes_of(f"file://{tmp_path}/*.csv", "n") == b"n,in\n1,a\n1,b\n"
    with pytest.raises(rowsort.FileError, match="no file matches"):
        rowsort.explain(f"file://{tmp_path}/*.tsv")


def test_a_missing_package_gets_a_cure(monkeypatch):
    monkeypatch.setitem(sys.modules, "fsspec", None)
    with pytest.raises(rowsort.UsageError, match="pip install fsspec"):
        rowsort.explain("memory://in.csv")


def test_the_manuals_example(bucket):
    page = (Path(__file__).parents[2] / "docs/python.md").read_text().partition("## URLs")[2]
    (code,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    bucket.put("orders-1.csv", b"price\n9\n")
    bucket.put("orders-2.csv", b"price\n10\n")
    exec(code.replace("s3://shop", bucket.url), {})
    assert gzip.decompress(bucket.get("by-price.csv.gz")) == b"price\n10\n9\n"
