"""Where the rows that stay in place go, when each part starts with the header."""

import io

import pytest
import rowsort
from rowsort.spark import _driver, _job
from rowsort.spark._sizes import Sizes
from spark_support import InProcessCluster, parts_of

ROW = "{n},{i}\n"
VCF = "##fileformat=VCFv4.2\n##contig=<ID=c>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
BY_N = {"keys": "n"}
# The title, the header, what is only in the first part, a row, and the options.
TABLES = {
    "plain": ("", "n,i\n", "", ROW, BY_N),
    "title": ("Sales\n\n# a note\n", "n,i\n", "", ROW, BY_N),
    "declared delimiter": ("sep=,\n", "n,i\n", "", ROW, BY_N),
    "units": ("Sales\r\n", 'n,"two\r\nlines"\r\n', "kg,cm\r\n", "{n},{i}\r\n", BY_N),
    "rule": ("", "n,i\n", "--,--\n", ROW, BY_N),
    "no header": ("", "", "# a note\n", ROW, {"no_header": True}),
    "JSON Lines": ("", "", "", '{{"n":{n},"i":{i}}}\n', BY_N),
    "log": ("", "", "-- begin --\n", "2024-03-05 08:30:{n:02} INFO {i}\n", {}),
    "Markdown": ("# Sales\n\n", "| n | i |\n|---|---|\n", "", "| {n} | {i} |\n", BY_N),
    "VCF": ("", VCF, "", "c\t1{n}\t.\tA\tC\t.\t.\t{i}\n", {}),
    "SAM": ("", "@SQ\tSN:c\tLN:999\n", "", "r{i}\t0\tc\t1{n}\t9\t1M\t*\t0\t0\tA\tI\n", {}),
}


@pytest.fixture
def sort(tmp_path):
    """Gives the parts, and the title or None."""

    def run(table, **options):
        (tmp_path / "in").write_bytes(table)
        job = _job.Job(tmp_path / "in", tmp_path / "out", options)
        _driver.run(job, InProcessCluster(), Sizes(partition_bytes=500))
        title = tmp_path / "out/_title"
        parts = [part.read_bytes() for part in parts_of(tmp_path / "out")]
        return parts, title.read_bytes() if title.exists() else None

    return run


@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le")]
)
@pytest.mark.parametrize("kind", TABLES)
def test_only_the_header_is_repeated(sort, kind, mark, encoding):
    title, header, once, row, options = TABLES[kind]
    rows = "".join(row.format(n=i * 37 % 60, i=i) for i in range(300))
    table = (mark + title + header + once + rows).encode(encoding)
    parts, found = sort(table, **options)
    assert found == ((mark + title).encode(encoding) if title else None)
    top = (mark + header).encode(encoding)
    assert len(parts) > 1 and all(part.startswith(top) and part != top for part in parts)
    whole = io.BytesIO()
    rowsort.sort(io.BytesIO(table), whole, quiet=True, **options)
    below = b"".join(part.removeprefix(top) for part in parts)
    assert (mark + title + header).encode(encoding) + below == whole.getvalue()


@pytest.mark.parametrize("table", [b"", b"\xef\xbb\xbf", b"n,i\n"])
def test_a_table_with_no_rows_is_one_part(sort, table):
    assert sort(table) == ([table], None)


def test_an_added_heading_is_in_each_part(sort):
    rows = b"".join(b"%d\n" % (i % 100) for i in range(900))
    parts, title = sort(b"# a note\nn\n" + rows, keys="n", count=True)
    assert (title, {part.splitlines()[0] for part in parts}) == (b"# a note\n", {b"n\tcount"})
    assert sum(part.count(b"\t9\n") for part in parts) == 100


def test_names_go_before_the_title_and_each_header(sort, tmp_path):
    rows = b"".join(b"%d\n" % i for i in range(900))
    parts, title = sort(b"# a note\n# another\nn\n" + rows, keys="n", with_filename=True)
    name = bytes(tmp_path / "in")
    assert title == b"%s:# a note\n%s:# another\n" % (name, name)
    assert {part.splitlines()[0] for part in parts} == {name + b":n"}
    assert all(line.startswith(name) for part in parts for line in part.splitlines())
