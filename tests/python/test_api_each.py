import errno
import io
import pickle
from pathlib import Path

import pytest
import rowsort
from api_support import BY_NAME, SCORES
from rowsort._hook import with_plain_names


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("d").mkdir()
    Path("d/mixed.csv").write_bytes(SCORES)
    Path("d/sorted.csv").write_bytes(BY_NAME)


@pytest.mark.parametrize("source", [["d/mixed.csv", Path("d/sorted.csv")], "d", "file://d/*.csv"])
def test_in_place_gives_an_outcome_for_each_file(source):
    outcomes = rowsort.sort(source, keys="Name", in_place=True, each=True)
    found = [(Path(one.file).name, one.report.rows, one.error, one.rewritten) for one in outcomes]
    assert found == [("mixed.csv", 3, None, True), ("sorted.csv", 3, None, False)]
    assert Path("d/mixed.csv").read_bytes() == BY_NAME


@pytest.mark.parametrize(
    ("source", "rows"), [("d/mixed.csv", 3), (["d/mixed.csv"], 3), ("file://d/*.csv", 6)]
)
def test_without_each_there_is_one_report_for_any_count_of_files(source, rows):
    assert rowsort.sort(source, keys="Name", in_place=True).rows == rows
    assert Path("d/mixed.csv").read_bytes() == BY_NAME


def test_check_and_explain_take_any_source():
    outcomes = rowsort.check(["d", io.BytesIO(SCORES)], "Name", each=True)
    found = [(one.file, one.report.disorder is None) for one in outcomes]
    assert found == [("d/mixed.csv", False), ("d/sorted.csv", True), ("stream", False)]
    assert [one.report.rows for one in rowsort.explain("d", each=True)] == [3, 3]


def test_failures_are_raised_once_all_files_are_done():
    Path("keyless.csv").write_bytes(b"a,b\n1,2\n")
    with pytest.raises(rowsort.FileError, match=r"^gone: .*\nkeyless.csv: .*$") as caught:
        rowsort.sort(["gone", "keyless.csv", "d/mixed.csv"], keys="Name", in_place=True)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.errno == errno.ENOENT
    gone, keyless, mixed = error.outcomes
    assert (gone.report, type(keyless.error), mixed.rewritten) == (None, rowsort.UsageError, True)


def test_warnings_point_at_the_caller():
    Path("odd.csv").write_bytes(SCORES + b"Di,absent\n")
    with pytest.warns(rowsort.TableWarning, match="^odd.csv") as caught:
        rowsort.check(["d", "odd.csv"], "Score", each=True)
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    ("source", "keywords", "message"),
    [
        ("d", {"output": "out", "each": True}, "each needs in_place"),
        (["d"], {"in_place": True}, "each=True"),
        (["d/mixed.csv", "s3://bucket/t.csv"], {"in_place": True}, "needs a path"),
        (["d/mixed.csv"], {"in_place": True, "split_rows": 1}, "new folder"),
        ("gone", {"output": io.BytesIO(), "split_by": "Name"}, "split_by writes a new folder"),
        ("gone", {"output": "memory://out", "split_rows": 1}, "split_rows writes a new folder"),
    ],
)
def test_refusals(source, keywords, message):
    with pytest.raises(rowsort.UsageError, match=message):
        rowsort.sort(source, **keywords)
    assert Path("d/mixed.csv").read_bytes() == SCORES


def test_the_hook_tells_files_from_options():
    for name in ("-", "-old.csv", "-r"):
        Path(name).touch()
    assert with_plain_names(["-k", "a", "-", "-old.csv"]) == ["-k", "a", "./-", "./-old.csv"]
    assert with_plain_names(["-r", "--", "-r", "-"]) == ["-r", "--", "./-r", "./-"]
    with pytest.raises(SystemExit):
        with_plain_names(["-r", "d/mixed.csv"])
