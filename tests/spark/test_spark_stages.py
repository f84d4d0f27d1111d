"""The driver and the native stages against the command, with no Spark between them."""

import bz2
import gzip
import lzma
import os
import random
from dataclasses import replace

import pytest
import rowsort
import spark_support as tables
from rowsort.spark import _driver, _job
from rowsort.spark._sizes import Sizes
from spark_support import TINY, InProcessCluster, lines, parts_of

PLAIN = lines(["k,v", *(f"{i * 37 % 101},{i}" for i in range(3000))])


def random_sizes(seed):
    draw = random.Random(seed)
    return Sizes(
        split_bytes=draw.choice([7, 50, 333, 5000]),
        task_bytes=draw.choice([400, 100_000]),
        partition_bytes=draw.choice([300, 2000, 1_000_000]),
        blob_bytes=draw.choice([1, 200, 100_000]),
        driver_bytes=draw.choice([0, 1_000_000]),
    )


@pytest.mark.parametrize("seed", range(12))
def test_any_sizes_give_the_commands_bytes(compare, seed):
    def same(table, **options):
        compare(InProcessCluster(seed), table, sizes=random_sizes(seed), **options)

    end = ["\n", "\r\n", "\r"][seed % 3]
    same(tables.quoted_breaks(150, seed, end), keys="n-")
    same(tables.quoted_breaks(150, seed, end) + f"{end}7,ask{end}8,1,x".encode(), keys="n, note")
    same(tables.skewed(500, seed), keys="k", reverse=True)
    same(tables.skewed(500, seed), keys="k", unique=True)
    same(tables.subtrees(300, seed), keys="likes-", tree="indent")
    same(tables.json_lines(200, seed), keys="user.id-")
    same(tables.every_type(60, seed), keys=tables.EVERY_TYPE)
    same(tables.every_type(60, seed), keys=f"c{seed + 3}", unique=True)


@pytest.mark.parametrize("seed", range(6))
def test_a_count_and_a_shuffle_give_the_commands_bytes(compare, seed):
    def same(*inputs, **options):
        compare(InProcessCluster(seed), *inputs, sizes=random_sizes(seed), **options)

    same(tables.skewed(500, seed), keys="k", count="rows")
    same(tables.json_lines(200, seed), keys="user.id-", count=True)
    same(tables.skewed(500, seed), keys="k", shuffle=seed)
    same(tables.quoted_breaks(150, seed), gzip.compress(tables.quoted_breaks(50)), shuffle=seed)
    same(tables.quoted_breaks(150, seed) + b'7,"never closed\n8,x\n', shuffle=seed)


@pytest.mark.parametrize("options", [{}, {"collate": "text"}, {"collate": "locale(sv)"}])
@pytest.mark.parametrize("last", ["Ängel", "c00a"])
def test_the_whole_column_decides_the_order_of_text(compare, options, last):
    table = lines(
        ["k,v", *(f"c{i * 37 % 4001:03x},{i}" for i in range(999)), "Fab0,0", f"{last},0"]
    )
    compare(InProcessCluster(1), table, sizes=random_sizes(1), keys="k", **options)


def test_a_shuffle_with_no_seed_keeps_each_row_once(tmp_path):
    (tmp_path / "in").write_bytes(PLAIN)
    job = _job.Job(tmp_path / "in", tmp_path / "out", {"shuffle": True}, False)
    _driver.run(job, InProcessCluster(), TINY)
    shuffled = tables.joined(tmp_path / "out")
    assert shuffled != PLAIN
    assert sorted(shuffled.splitlines()) == sorted(PLAIN.splitlines())


@pytest.mark.parametrize("seed", range(40))
def test_noise_gives_the_commands_bytes_or_its_error(compare, seed):
    draw = random.Random(seed)
    delimiter = ",\t"[seed % 2]
    pieces = ['"', '""', delimiter, delimiter, "\n", "\n", "\r\n", " ", "1", "22", "a", "\\"]
    table = f"a{delimiter}b\n{''.join(draw.choices(pieces, k=1500))}".encode()
    options = draw.choice([{}, {"tree": "indent"}, {"escape": "\\"}, {"unique": True}])
    compare(InProcessCluster(seed), table, sizes=random_sizes(seed), keys="a, b-", **options)


def test_genomics_files_keep_their_ends_and_their_order(compare):
    top = ["##fileformat=VCFv4.2", "##contig=<ID=c2>", "##contig=<ID=c0>"]
    calls = lines([*top, *(f"c{i % 3}\t{i * 37 % 101}\t.\tA\tC\t.\t.\t{i}" for i in range(300))])
    genes = (f"chr{i % 12}\ts\tgene\t{i * 37 % 101}\t200\t.\t+\t.\t.\n###" for i in range(200))
    compare(InProcessCluster(), calls, calls)
    compare(InProcessCluster(), calls + b"c1\t5\n" + calls)
    compare(InProcessCluster(), lines([*genes, "##FASTA", ">chr1", *["ACGT"] * 100]))


def test_headers_are_united_and_directives_move_up(compare):
    def calls(*contigs):
        top = ["##fileformat=VCFv4.2", *(f"##contig=<ID={name}>" for name in contigs)]
        return lines([*top, *(f"{contigs[i % 2]}\t{i % 7}\t.\tA\tC\t.\t.\t." for i in range(90))])

    def genes(name):
        rows = (
            f"##sequence-region {name}{i} 1 9\n{name}{i}\ts\tg\t1\t2\t.\t+\t.\t.\n# {i}"
            for i in range(40)
        )
        return lines(["##gff-version 3", *rows, "##FASTA", f">{name}", "ACGT"])

    found = compare(InProcessCluster(), calls("m", "n"), b"", calls("z", "a"), unique=True)
    assert b"<ID=z>\n##contig=<ID=a>\nm\t0" in found.output
    assert compare(InProcessCluster(), genes("b"), genes("a")).output.count(b"##FASTA") == 1
    reads = lines(
        ["@HD\tVN:1.6\tSO:queryname", "@SQ\tSN:c\tLN:9", "r\t0\tc\t1\t0\t*\t*\t0\t0\t*\t*"]
    )
    assert b"SO:coordinate" in compare(InProcessCluster(), reads).output


@pytest.mark.parametrize("seed", range(3))
def test_unlike_columns(compare, seed):
    def same(*inputs, **options):
        return compare(InProcessCluster(seed), *inputs, sizes=random_sizes(seed), **options)

    rows = (f"{i};{i % 9},5;Zoë, {i};{i % 7}" for i in range(200))
    later = lines(["Title", "n;Unit Price;name;ID", *rows, "Total;;;"], "\r\n")
    first = lines(["id,unit_price,note", *(f'{i % 5},{i % 8}.25,"é\n{i}"' for i in range(200))])
    wide = later.decode().encode("utf-16")
    found = same(first, b"", later, gzip.compress(wide), first, keys="unit_price")
    assert found.output.startswith(b"id,unit_price,note,n,name\n")
    same(wide, first.decode().encode("cp1252"), count=True)
    same(first, later, keys="id", unique=True, with_filename=True)
    assert "it has no column" in same(first, later, keys="note").messages[0]
    lacking = later.replace("ë, 150".encode(), "Ł".encode())
    assert ":153: " in same(first.decode().encode("cp1252"), lacking, keys="id").messages[0]


def test_a_later_inputs_title_and_subtotal_are_reported(compare):
    first = lines(["May", "k,v", "a,1", "b,2"])
    later = lines(["June", "k,v", "c,1", "d,2", "East total,3", "e,4", "f,5", "West total,9"])
    said = "".join(compare(InProcessCluster(), first, later, keys="v").messages)
    assert ':1: the title "June" is left out' in said
    assert ":5: this row looks like a subtotal" in said


def test_each_input_has_its_own_quoting(compare):
    plain = lines(["note,n", *(f'"C:\\",{i}' for i in range(100))])
    escaped = lines(["note,n", *(f'"a\\", {i}\\"",{i}' for i in range(100))])
    assert b'"a"", 7""",7' in compare(InProcessCluster(), plain, escaped, keys="n").output
    late = lines(["note,n", *(f"cell,{i}" for i in range(12_000)), '"5\\"",7', "end,3"])
    assert not compare(InProcessCluster(), late, keys="n", sizes=Sizes()).messages


def test_rows_that_only_tie_are_not_joined(compare):
    log = lines(f"2024-03-05 08:30:0{i % 3} INFO step {i % 50}" for i in range(400))
    assert compare(InProcessCluster(), log, count=True).output.count(b"\n") == 150


@pytest.mark.parametrize("seed", range(3))
def test_logs_keep_their_entries_whole(compare, seed):
    def log(stamp):
        entries = (f"{stamp}{i * 37 % 60:02} n={i % 7}" + "\n  more" * (i % 4) for i in range(200))
        return lines(["-- begin --", *entries])

    def same(*logs, **options):
        compare(InProcessCluster(seed), *logs, sizes=random_sizes(seed), **options)

    same(log("2024-03-05 08:30:"), log("[Tue Mar  5 2024 08:30:"))
    same(log("Dec 31 23:59:"), log("Jan  1 00:00:"))
    same(log("ts=2024-03-05T08:30:"), keys="n-, ts", format="logfmt")
    same(log("step "), log("step "), pattern=r"^step (\d+)")


def logs_of_a_night():
    """Through the hour that comes twice in Berlin: local text, syslog, and JSON with no level."""
    clocks = [f"0{hour}:{minute:02}:00" for hour in (1, 2, 2, 3) for minute in range(60)]
    return (
        lines(f'{{"time":"2024-10-27T{clock}+02:00","n":1}}' for clock in sorted(set(clocks))),
        lines(["Starting", *(f"2024-10-27 {clock} INFO up n=2\n\tat a.B" for clock in clocks)]),
        lines(["-- begin --", *(f"Oct 27 {clock} gate app: up" for clock in clocks[200:])]),
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"zone": "Europe/Berlin", "with_filename": True},
        {"zone": "Europe/Berlin", "since": "2024-10-27 02:30", "until": "2024-10-27T02:10Z"},
        {"keys": "level, n-", "since": "2024-10-27 03:00"},
        {"count": True, "no_header": True, "reverse": True, "with_filename": True},
        {"zone": "nothing=UTC"},
    ],
)
def test_logs_of_any_kinds_share_a_timeline(compare, seed, options):
    compare(InProcessCluster(seed), *logs_of_a_night(), sizes=random_sizes(seed), **options)


def test_an_offset_that_the_samples_miss_is_found(compare):
    log = [f"2024-03-05 08:{i // 600:02}:{i % 60:02} INFO served" for i in range(30_000)]
    log[15_400] = "2024-03-05T08:10:00+01:00 INFO zoned"
    assert "--zone +01:00" in compare(InProcessCluster(), lines(log)).messages[0]


def test_a_banner_that_could_be_misplaced_is_refused(tmp_path):
    inputs = [tmp_path / name for name in "abc"]
    for path, log in zip(inputs, logs_of_a_night(), strict=True):
        path.write_bytes(log)
    cluster = InProcessCluster()
    result = tables.by_cluster(cluster, inputs, tmp_path / "out", {"unique": True}, TINY)
    assert "Give -H" in result.messages[0]
    assert "partition" not in cluster.jobs


def test_computed_keys_and_row_numbers_are_the_commands(compare):
    compare(InProcessCluster(), PLAIN, let=["t=k*v", "d=match(v, '.$')"], keys="d, t-")
    compare(InProcessCluster(), PLAIN, PLAIN, let="n=abs(row()-4000)", keys="n")
    compare(InProcessCluster(), tables.quoted_breaks(150, 1, "\n"), let="r=row()/n", keys="r")
    late = tables.late_decimal_comma(2000)
    compare(InProcessCluster(), late, sizes=tables.FIRST_ROWS_SAMPLED, let="t=-v", keys="t")


def test_a_plain_table_is_partitioned_once(compare):
    cluster = InProcessCluster()
    compare(cluster, PLAIN, keys="k")
    assert cluster.jobs == ["partition"]
    assert len(parts_of("out-0")) > 1


def test_guesses_that_stay_wrong_are_corrected_in_a_few_rounds(compare):
    # Read from inside any quoted cell, this table is just as good a table, to the end.
    table = b"a,b\n0,0\n" + b'1,"\n2,"\n3,"\n4,"\n' * 1000
    cluster = InProcessCluster()
    compare(cluster, table, sizes=replace(TINY, split_bytes=64), keys="a-")
    assert cluster.jobs.count("partition") == 2
    assert 1 <= cluster.jobs.count("probe") <= 3


def test_a_row_may_span_many_splits(compare):
    long_row = b'5,"' + b"1,2\n" * 5000 + b'"\n'
    compare(InProcessCluster(), PLAIN + long_row + PLAIN[4:], keys="k")


@pytest.mark.parametrize("make", [tables.late_text, tables.late_decimal_comma])
def test_the_whole_column_overrules_the_sample(compare, make):
    cluster = InProcessCluster()
    compare(cluster, make(2000), sizes=tables.FIRST_ROWS_SAMPLED, keys="v")
    assert cluster.jobs[:3] == ["partition", "profile", "partition"]


def test_a_late_stray_quote_turns_off_quoting_in_tsv(compare):
    table = lines(["k\tv", *(f'{i % 97}\t"{i}"' for i in range(12_000)), '3\t"a" b'])
    cluster = InProcessCluster()
    compare(cluster, table, sizes=replace(TINY, split_bytes=9000), keys="v")
    assert cluster.jobs.count("partition") == 2


@pytest.mark.parametrize("is_clustered", [False, True])
def test_a_heavy_key_is_spread(compare, is_clustered):
    header, *rows = tables.skewed(20_000).splitlines(keepends=True)
    if is_clustered:
        rows = [b"%d,%d\n" % (500 if i < 8000 else i, i) for i in range(20_000)]
    compare(InProcessCluster(), header + b"".join(rows), keys="k")
    assert max(part.stat().st_size for part in parts_of("out-0")) < 2 * TINY.partition_bytes


def test_more_partitions_than_one_machine_has_buckets(compare):
    table = lines(["k", *(str(i * 7919 % 100_003) for i in range(30_000))])
    compare(InProcessCluster(), table, sizes=Sizes(partition_bytes=70), keys="k")
    assert len(parts_of("out-0")) > 2048


@pytest.mark.parametrize(("keys", "threads"), [("k", 1), ("k", 3), ("same", 3)])
def test_a_split_and_a_partition_may_exceed_memory(compare, keys, threads):
    rows = (f"{i * 7919 % 50_021},x,{i:0400}" for i in range(100_000))
    whole = Sizes(task_bytes=1 << 40, partition_bytes=1 << 40)
    cluster = InProcessCluster()
    cluster.cores = lambda: 1
    table = lines(["k,same,pad", *rows])
    compare(cluster, table, sizes=whole, keys=keys, memory="32M", threads=threads, temp_dir=".")
    assert max(part.stat().st_size for part in parts_of("out-0")) > 32 << 20


def test_inputs_of_every_kind_make_one_table(compare):
    titled = b"Sales\n\n" + PLAIN + b"Total,9\n"
    packed = [pack(PLAIN + b"oops,1\n\n") for pack in (gzip.compress, bz2.compress, lzma.compress)]
    found = compare(InProcessCluster(), b"", titled, *packed, b"k,v\n", PLAIN[:-1], keys="k-")
    assert len(found.messages) == 2


def test_a_packed_first_input_longer_than_its_planned_start(compare):
    table = lines(["k,v", *(f"{i % 89},{i:0600}" for i in range(12_000))])
    compare(InProcessCluster(), gzip.compress(table, 1), sizes=Sizes(), keys="k")


def test_many_small_inputs_share_tasks(compare):
    inputs = [lines(["k,v", f"{i % 7},{i}"]) for i in range(100)]
    cluster = InProcessCluster()
    compare(cluster, *inputs, keys="k")
    assert cluster.jobs == ["inspect", "partition"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_parts_join_with_one_byte_order_mark(compare, encoding):
    table = ("\ufeff" + PLAIN.decode() + "7,é😀\n").encode(encoding)
    compare(InProcessCluster(), table, table, keys="k")
    compare(InProcessCluster(), "\ufeff".encode(encoding), b"")


@pytest.mark.parametrize("table", [b"", b"k,v", b"k,v\n\n", b"k\n2\n1", b"1,2\n0,3\n"])
def test_the_smallest_tables(compare, table):
    compare(InProcessCluster(), table)


@pytest.mark.parametrize(
    ("inputs", "options"),
    [
        ([PLAIN + b'1,"open\n' + PLAIN], {"keys": "k"}),
        ([PLAIN, PLAIN + b'1,"first\n', b'k,v\n1,"second\n'], {"keys": "k"}),
        ([PLAIN, b"j,w\n1,2\n"], {"keys": "k"}),
        ([PLAIN, PLAIN.decode().encode("utf-16")], {"keys": "1", "header_rows": 0}),
        ([PLAIN, gzip.compress(PLAIN)[:-20]], {"keys": "k"}),
        ([PLAIN + b"ask,1\n"], {"keys": "k", "strict": True}),
        ([gzip.compress(PLAIN)], {"keys": "kk"}),
        ([tables.json_lines(900) + b"[1]\n" + tables.json_lines(900) + b"{\n"], {"keys": "n"}),
        ([tables.json_lines(900)], {"keys": "absent"}),
        ([lines(["d", *["1/2/2024", "2/1/2024"] * 900])], {"keys": "d"}),
    ],
)
def test_bad_input_gets_the_commands_message(compare, inputs, options):
    (message,) = compare(InProcessCluster(), *inputs, **options).messages
    assert message.startswith("rowsort: error: ")


@pytest.mark.parametrize("options", [{}, {"unique": True}, {"tree": "indent"}])
def test_the_report_is_the_librarys(tmp_path, options):
    source = tmp_path / "in.csv"
    source.write_bytes(b"# a note\n" + tables.subtrees(900) + b"Total,3\n")
    options = {"keys": "likes", "quiet": True, **options}
    report = _driver.run(_job.Job(source, tmp_path / "out", options), InProcessCluster(), TINY)
    assert report == rowsort.sort(source, tmp_path / "out.csv", **options)


@pytest.mark.parametrize("changed", [PLAIN + b"1,2\n", PLAIN.replace(b"1", b"2")], ids=len)
def test_an_input_that_changes_is_an_error(tmp_path, changed):
    source = tmp_path / "in.csv"
    source.write_bytes(PLAIN)
    os.utime(source, (0, 0))

    class Meddling(InProcessCluster):
        def shuffle(self, *arguments):
            source.write_bytes(changed)
            return super().shuffle(*arguments)

    with pytest.raises(rowsort.FileError, match="changed during the sort"):
        _driver.run(_job.Job(source, tmp_path / "out", {}), Meddling(), TINY)
    assert list(tmp_path.iterdir()) == [source]
