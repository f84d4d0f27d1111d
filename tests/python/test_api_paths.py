import errno
import gzip
import io
import os
import pickle
from pathlib import Path

import pytest
import rowsort
from api_support import BY_NAME, SCORES


@pytest.fixture(autouse=True)
def scores(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = Path("scores.csv")
    path.write_bytes(SCORES)
    return path


@pytest.mark.parametrize("spell", [str, Path, os.fsencode])
def test_paths_of_each_type(scores, spell):
    rowsort.sort(spell(scores), spell("sorted.csv.gz"), keys="Name")
    assert gzip.decompress(Path("sorted.csv.gz").read_bytes()) == BY_NAME


@pytest.mark.parametrize("collect", [list, tuple, iter])
def test_several_sources_are_one_table(scores, collect):
    output = io.BytesIO()
    rowsort.sort(collect([scores, io.BytesIO(b"Name,Score\nDi,1\n")]), output, keys="Name")
    assert output.getvalue() == BY_NAME + b"Di,1\n"


@pytest.mark.parametrize("name", ["other.csv", "-", os.fsdecode(b"caf\xe9.csv")])
def test_in_place(scores, name):
    path = scores.rename(name)
    rowsort.sort(name, keys="Name", in_place=True)
    assert path.read_bytes() == BY_NAME


def test_name_that_is_not_utf8_is_reported(scores):
    path = scores.rename(os.fsdecode(b"caf\xe9.csv"))
    with path.open("rb") as file:
        assert rowsort.check(file, "Name").disorder == rowsort.check(path, "Name").disorder
    assert rowsort.check(path, "Name").disorder.file.startswith("caf")


def test_in_place_does_not_change_the_compression(scores):
    packed = gzip.compress(SCORES)
    scores.write_bytes(packed)
    with pytest.raises(rowsort.UsageError, match="gzip"):
        rowsort.sort(scores, in_place=True)
    assert scores.read_bytes() == packed


@pytest.mark.parametrize("arguments", [("scores.csv", "out.csv"), (io.BytesIO(SCORES),)])
def test_in_place_needs_a_path_and_no_output(arguments):
    with pytest.raises(rowsort.UsageError, match="in_place"):
        rowsort.sort(*arguments, in_place=True)


@pytest.mark.parametrize(
    ("source", "output", "error", "message"),
    [
        ("scores.csv", None, TypeError, "needs an output"),
        ("scores.csv", 1, TypeError, "output must be a path"),
        (0, "out.csv", TypeError, "source must be a path"),
        ([["scores.csv"]], "out.csv", TypeError, "source must be a path"),
        ([], "out.csv", rowsort.UsageError, "empty"),
        ("scores.csv", "out\0.csv", rowsort.UsageError, "null byte"),
    ],
)
def test_wrong_arguments_write_nothing(source, output, error, message):
    with pytest.raises(error, match=message):
        rowsort.sort(source, output)
    assert os.listdir() == ["scores.csv"]


def test_missing_file_is_an_os_error_that_survives_pickling():
    with pytest.raises(rowsort.FileError) as raised:
        rowsort.check("absent.csv")
    error = pickle.loads(pickle.dumps(raised.value))
    assert isinstance(error, OSError)
    assert error.errno == errno.ENOENT
    assert "absent.csv" in str(error)
    assert "Errno" not in str(error)
