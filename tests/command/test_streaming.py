"""Pipes and archives. --presorted takes no temporary file, and little memory."""

import gzip

import pytest
from processes import error_of, output_of, shell

# A write to any file is fatal. ThreadSanitizer would make one as it starts, if it had a folder.
NO_DISK = "ulimit -f 0; export TMPDIR=absent;"


def test_endless_inputs_are_merged_as_they_arrive(rowsort, tmp_path):
    line = """rowsort --presorted -H -k 1 <(seq 1 2 9999999999) <(seq 2 2 9999999999 | zstd)"""
    assert output_of(shell(rowsort, tmp_path, f"{NO_DISK} {line} --limit 3")) == b"1\n2\n3\n"


def test_rows_come_out_while_a_pipe_is_silent(rowsort, tmp_path):
    line = """mkfifo seen; (seq 12000; read < seen) | rowsort --presorted -H |
        (grep -m 1 11990; echo > seen; cat > /dev/null)"""
    assert output_of(shell(rowsort, tmp_path, line)) == b"11990\n"


@pytest.mark.memory
@pytest.mark.parametrize(("count", "pack"), [(10_000, bytes), (500, gzip.compress)])
def test_many_inputs_need_few_descriptors_and_little_memory(rowsort, tmp_path, count, pack):
    for shard in range(count):
        rows = b"".join(b"%d,%060d\n" % (row * count + shard, 0) for row in range(30))
        (tmp_path / f"s{shard}").write_bytes(pack(b"n,note\n" + rows))
    line = "ulimit -n 256; /usr/bin/time -q -f %M -o peak rowsort --presorted -k n s* | cut -d, -f1"
    expected = "".join(f"{cell}\n" for cell in ("n", *range(30 * count))).encode()
    assert output_of(shell(rowsort, tmp_path, line)) == expected
    assert int((tmp_path / "peak").read_text()) < 64 * 1024


def test_logs_merge_with_their_continuation_lines(rowsort, tmp_path):
    for name, first in (("a", 0), ("b", 1)):
        times = (f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}" for n in range(first, 30_000, 2))
        entries = (f"2024-03-05T{time}Z INFO {name}\n\tat somewhere\n" for time in times)
        (tmp_path / name).write_bytes(gzip.compress(f"log {name}\n{''.join(entries)}".encode()))
    merged = output_of(shell(rowsort, tmp_path, f"{NO_DISK} rowsort --presorted a <(cat b)"))
    assert merged == output_of(shell(rowsort, tmp_path, "rowsort a b"))


def test_a_json_array_is_merged_only_from_files(rowsort, tmp_path):
    (tmp_path / "a").write_text("[" + ",\n".join(f'{{"n":{n}}}' for n in range(11_000)) + "]")
    merged = output_of(shell(rowsort, tmp_path, "rowsort --presorted a a"))
    assert merged == output_of(shell(rowsort, tmp_path, "rowsort a a"))
    assert "a JSON array" in error_of(shell(rowsort, tmp_path, "cat a | rowsort --presorted"))


@pytest.mark.parametrize("options", ["--limit 1 -r", "-c"])
def test_a_large_pipe_has_the_files_answer(rowsort, tmp_path, options):
    """Only the last row shows that the others are thousands."""
    rows = "(echo 'k;v'; echo '5;x'; seq -f '1.%03.0f;y' 999; yes '2.000;y' | head -n 600000"
    sort = f"rowsort -q -k k -S 32M {options}"
    line = f"{rows}; echo '3.000,5;z') > t; cat t | {sort}; echo $?; {sort} < t; echo $?"
    expected = b"0\n" if options == "-c" else b"k;v\n3.000,5;z\n0\n"
    assert output_of(shell(rowsort, tmp_path, line)) == 2 * expected


def test_a_quoted_cell_that_never_ends_is_refused(rowsort, tmp_path):
    run = shell(
        rowsort,
        tmp_path,
        """(echo k,v; seq -f '%.0f,x' 20000; echo '1,"open'; yes) | rowsort -k k -S 32M""",
    )
    assert run.returncode == 2
    assert b"standard input:20002: the quote that opens here is not closed within" in run.stderr


@pytest.mark.parametrize("last", ["7", "seven", '"7"'])
@pytest.mark.parametrize("memory", ["32M", "1G"])
def test_a_pipe_that_is_partitioned_as_it_arrives(rowsort, tmp_path, last, memory):
    rows = "awk 'BEGIN { while (i++ < 400000) printf \"%d,%060d\\n\", i * 7919 % 100003, i }'"
    sort = f"rowsort -q -k k- -j 2 -S {memory}"
    run = shell(
        rowsort,
        tmp_path,
        f"(echo k,v; {rows}; echo '{last},') > t; cat t | {sort} | cmp - <({sort} t)",
    )
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")
