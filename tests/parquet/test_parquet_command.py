"""The command on Parquet: the hand-over, its modes, and how it fails."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import rowsort as package
from parquet_support import group_rows, read, scattered, write
from processes import PATIENCE, Terminal, contents, error_of, output_of, shell, wait_until

ROOT = Path(__file__).parents[2]
TABLE = {"k": [2, 1, 2, 3], "v": ["a", "b", "c", "d"]}
SORTED = {"k": [1, 2, 2, 3], "v": ["b", "a", "c", "d"]}


@pytest.fixture
def run(rowsort):
    write("in.parquet", TABLE)
    return lambda line: shell(rowsort, Path(), line)


@pytest.mark.parametrize(
    "line",
    [
        "rowsort -k k in.parquet -o out.parquet",
        "mv in.parquet data; rowsort -k 1 < data > out.parquet",
        "cat in.parquet | rowsort -k k -o out.parquet",
        "rowsort <(cat in.parquet) | cat > out.parquet",
        "mv in.parquet out.parquet; rowsort -k k --in-place out.parquet",
    ],
)
def test_ways_in_and_out(run, line):
    assert output_of(run(line)) == b""
    assert read() == SORTED


def test_the_manuals_commands(run):
    for country in ("fr", "de"):
        write(
            f"events/country={country}/a.parquet", {"day": [1, 2], "user": [{"id": 8}, {"id": 7}]}
        )
    page = (ROOT / "docs/parquet.md").read_text()
    output_of(run("set -e" + page.partition("```sh")[2].partition("```")[0]))
    assert read("sorted.parquet")["day"] == [1, 1, 2, 2]
    assert read("parts/part-00000.parquet")["country"] == ["de", "fr", "de", "fr"]


def test_check_and_explain(run):
    checked = run("rowsort --check -k k in.parquet")
    assert (checked.returncode, checked.stderr.decode()) == (
        1,
        'rowsort: in.parquet, row 1: out of order by "k" (number, ascending): "1" should come '
        'before "2" at row 0\n',
    )
    explained = output_of(run("rowsort --explain -k v- in.parquet")).decode()
    assert explained.startswith("format     parquet\ncolumns    2: k, v\nrows       4\n")
    assert explained.splitlines()[-1].split() == ["v", "bytes", "desc", "4", "0", "0", "none"]


def test_each_file_alone_whether_text_or_not(run):
    write("t/a.parquet", TABLE)
    write("t/c.parquet", SORTED)
    Path("t/0.csv").write_text("k\n2\n1\n")
    Path("t/b.parquet").write_bytes(Path("in.parquet").read_bytes()[:-1])
    before = contents(Path("t"))
    assert "t/b.parquet: it is truncated" in error_of(run("rowsort -k k --each --in-place t"))
    assert read("t/a.parquet") == SORTED
    after = contents(Path("t"))
    assert after == before | {"0.csv": b"k\n1\n2\n", "a.parquet": after["a.parquet"]}


@pytest.mark.parametrize(
    ("options", "values"),
    [
        ({"unique": True}, "bad"),
        ({"limit": 2, "with_ties": True}, "bac"),
        ({"keys": "k, v-", "per": "k", "limit": 1}, "bcd"),
        ({"limit": 0}, ""),
        ({"keys": None, "unique": True, "reverse": True}, "dcab"),
    ],
)
def test_results(options, values):
    write("in.parquet", TABLE)
    report = package.sort(["in.parquet"], "out.parquet", **{"keys": "k", **options})
    assert (report.format, report.rows, report.rows_written) == ("parquet", 4, len(values))
    assert read()["v"] == list(values)


def test_with_no_key_rows_that_differ_only_in_a_list_are_not_repeats():
    write("in.parquet", {"l": [[2], [1], [2], None], "k": [1, 1, 1, 0]})
    with pytest.warns(package.TableWarning, match='but "l" cannot be'):
        package.sort("in.parquet", "out.parquet", count=True)
    assert read() == {"l": [None, [2], [1]], "k": [0, 1, 1], "count": [1, 2, 1]}


def test_split_rows():
    write("in.parquet", {"k": scattered(25)}, row_group_size=4)
    package.sort("in.parquet", "parts", "k", split_rows=10, strict=True)
    parts = sorted(Path("parts").iterdir())
    assert [part.name for part in parts] == [f"part-0000{n}.parquet" for n in range(3)]
    assert [group_rows(pq.read_metadata(part)) for part in parts] == [[4, 4, 2], [4, 4, 2], [4, 1]]
    assert package.check("parts", "k", unique=True).disorder is None


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rowsort in.parquet -o out.csv", "out.csv: the input is Parquet, and rowsort does not"),
        ("rowsort in.parquet -o out.arrow", "does not convert it to .arrow"),
        ("rowsort in.parquet -o out.parquet.gz", "Parquet has its own compression"),
        ("rowsort t.csv -o out.parquet", "out.parquet: the input is text, and rowsort does not"),
        ("rowsort t.csv in.parquet -o out", "t.csv: it is text, but in.parquet is Parquet"),
        ("rowsort -d, in.parquet", "in.parquet: it is Parquet, and --delimiter applies only to"),
        ("rowsort --presorted in.parquet", "and not with --presorted"),
        ("gzip < in.parquet | rowsort", "if it is in no archive"),
        ("rowsort -k kk in.parquet", 'in.parquet: no column "kk"; did you mean "k"?'),
        ("rowsort empty.parquet", "empty.parquet: it is empty"),
        ("(printf 'PARE\\1\\0'; cat in.parquet; printf PARE) | rowsort", "standard input: it is"),
        ("rowsort in.parquet -o /dev/full", "/dev/full: "),
    ],
)
def test_refusals(run, line, cause):
    Path("t.csv").write_text("k\n1\n")
    Path("empty.parquet").touch()
    before = contents(Path())
    assert cause in error_of(run(line))
    assert contents(Path()) == before


def test_without_the_program_or_pyarrow_the_error_gives_the_pip_line(rowsort, run):
    shutil.copy(rowsort, "alone")
    assert "pip install 'rowsort[parquet]'" in error_of(run("PATH=/none ./alone in.parquet"))
    output_of(run("./alone -k k in.parquet -o out.parquet"))  # found on PATH
    hidden = "import sys; sys.modules['pyarrow'] = None; import rowsort._parquet as p; p.main()"
    lacking = run(f'{sys.executable} -c "{hidden}" in.parquet')
    assert "pip install 'rowsort[parquet]'" in error_of(lacking)


@pytest.mark.parametrize("has_plain_footer", [False, True])
def test_an_encrypted_file(has_plain_footer):
    from pyarrow.parquet import encryption

    class Keys(encryption.KmsClient):
        def wrap_key(self, key, _):
            return key.hex()

    settings = encryption.EncryptionConfiguration(
        "footer", column_keys={"own": ["v"]}, plaintext_footer=has_plain_footer
    )
    factory = encryption.CryptoFactory(lambda _: Keys())
    properties = factory.file_encryption_properties(encryption.KmsConnectionConfig(), settings)
    write("in.parquet", TABLE, encryption_properties=properties)
    with pytest.raises(package.InputError, match="in.parquet: it is encrypted"):
        package.sort("in.parquet", "out.parquet", "k")


def test_any_damage_is_an_error_that_names_the_file_or_else_does_no_harm():
    table = {"k": [2, 1] * 50, "v": ["a", None] * 50, "l": [[{"x": 1.5}], []] * 50}
    whole = Path(write("in.parquet", table, row_group_size=50, store_schema=False)).read_bytes()
    source, failures = random.Random(1), 0
    for _ in range(int(os.environ.get("ROWSORT_SEEDS", 200))):
        at = source.randrange(8, len(whole))
        rest = b"" if source.random() < 0.1 else source.randbytes(1) + whole[at + 1 :]
        Path("in.parquet").write_bytes(whole[:at] + rest)
        try:
            package.sort("in.parquet", "out.parquet", "1", quiet=True)
        except package.Error as error:
            failures += 1
            assert str(error).startswith("in.parquet")
            assert os.listdir() == ["in.parquet"]
        else:
            assert package.check("out.parquet", "1", quiet=True).disorder is None
            os.remove("out.parquet")
    assert failures > 0


def test_a_page_that_fails_its_checksum():
    write("in.parquet", {"k": ["whole"]}, compression="none", write_page_checksum=True)
    Path("in.parquet").write_bytes(Path("in.parquet").read_bytes().replace(b"whole", b"whale", 1))
    with pytest.raises(package.InputError, match="in.parquet: it is damaged.*checksum"):
        package.sort("in.parquet", "out.parquet")


def test_a_terminal_is_refused(rowsort):
    write("in.parquet", TABLE)
    with Terminal() as terminal:
        ends = {"stdout": terminal.device, "stderr": terminal.device}
        assert terminal.wait_for_exit(subprocess.Popen([rowsort, "in.parquet"], **ends)) == 2
    assert b"which a terminal cannot show" in terminal.shown


def test_progress_is_shown_and_ctrl_c_leaves_nothing(rowsort):
    """It is held for the second that the bar waits, so that the fastest machine is slow."""
    write("in.parquet", {"k": pa.arange(500_000, 0, -1)})
    words = ["env", "TERM=xterm", rowsort, "in.parquet", "--split-rows", "20", "-o", "parts"]
    with Terminal() as terminal, subprocess.Popen(words, stderr=terminal.device) as process:
        wait_until(lambda: list(Path().glob(".rowsort-*/part-*")))
        process.send_signal(signal.SIGSTOP)
        time.sleep(1)
        process.send_signal(signal.SIGCONT)
        terminal.wait_for(b"writing")
        process.send_signal(signal.SIGINT)
        assert terminal.wait_for_exit(process) == -signal.SIGINT
    assert terminal.shown.endswith(b"\r\x1b[K")
    assert os.listdir() == ["in.parquet"]


def test_what_a_file_object_raises_is_passed_on():
    class Interrupted:
        def write(self, _):
            raise KeyboardInterrupt

    write("in.parquet", {"k": scattered(300_000)}, row_group_size=10_000)
    with pytest.raises(KeyboardInterrupt), open("in.parquet", "rb") as source:
        package.sort(source, Interrupted())


@pytest.mark.memory
@pytest.mark.parametrize("short_rows", [0, 100_000], ids=["repeated", "after short ones"])
def test_long_values_stay_within_the_budget(rowsort, short_rows):
    """They take 400 MB, and a thousandth of that in the file."""
    values = pa.DictionaryArray.from_arrays([0] * short_rows + [1] * 4000, ["a", "b" * 100_000])
    table = {"k": scattered(len(values)), "s": pa.StructArray.from_arrays([values], ["v"])}
    layout = {"use_dictionary": short_rows == 0, "write_batch_size": 16, "compression": "zstd"}
    write("in.parquet", table, store_schema=False, **layout)
    words = ["time", "-f", "%M", rowsort, "-q", "-S32M", "-kk", "in.parquet", "-o", "out.parquet"]
    done = subprocess.run(words, capture_output=True, timeout=PATIENCE, check=True)
    assert int(done.stderr) < (32 + 256) * 1024
    assert pq.read_metadata("out.parquet").num_rows == len(values)
