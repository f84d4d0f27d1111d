"""Random schemas against pyarrow's stable sort. ROWSORT_SEEDS makes the search longer."""

import os
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import rowsort
from parquet_support import printed_schema
from random_tables import (
    CATEGORY,
    EXACT,
    ORDERED,
    bytes_written,
    printed_rows,
    pyarrow_order,
    random_table,
    spelt,
)

SEEDS = int(os.environ.get("ROWSORT_SEEDS", 80))
# One in 16 has more rows than the least memory holds.
CASES = [(seed, seed % 16 == 15) for seed in range(SEEDS)]
SPILLED_BYTES = 30 * 2**20


def make(seed, spills, key_types, for_parquet):
    source = random.Random(seed)
    rows = 2000 if spills else source.choice([0, 1, 40, 700])
    row_bytes = SPILLED_BYTES // rows if spills else 0
    return source, *random_table(source, key_types, rows, for_parquet, row_bytes)


def assert_rows_moved(result, table, order):
    result.validate(full=True)
    assert result.schema.equals(table.schema, check_metadata=True)
    assert result["id"].to_pylist() == order
    rows = printed_rows(table)
    assert printed_rows(result) == [rows[row] for row in order]


@pytest.mark.parametrize(("seed", "spills"), CASES)
def test_parquet(seed, spills):
    source, table, keys = make(seed, spills, [*ORDERED, CATEGORY], for_parquet=True)
    layout = {
        "row_group_size": source.choice([97, 1000]),
        "use_dictionary": not spills and source.random() < 0.7,
        "store_decimal_as_integer": source.random() < 0.5,
    }
    pq.write_table(table, "in.parquet", **layout)
    before = bytes_written()
    report = rowsort.sort("in.parquet", "out.parquet", spelt(keys), memory="32M", quiet=True)
    assert (bytes_written() - before > SPILLED_BYTES) == spills
    assert all("missing in every row" in warning for warning in report.warnings)

    given, result = (pq.ParquetFile(name) for name in ("in.parquet", "out.parquet"))
    assert_rows_moved(rows_of(result), rows_of(given), pyarrow_order(table, keys))
    assert printed_schema(result.metadata) == printed_schema(given.metadata)
    assert result.metadata.metadata == given.metadata.metadata
    assert rowsort.check("out.parquet", spelt(keys), quiet=True).disorder is None


def rows_of(file):
    """pyarrow reads nested dictionaries only a row group at a time."""
    groups = map(file.read_row_group, range(file.num_row_groups))
    batches = [batch for group in groups for batch in group.to_batches()]
    return pa.Table.from_batches(batches, file.schema_arrow)


@pytest.mark.parametrize(("seed", "spills"), CASES)
def test_streams(seed, spills):
    _, table, keys = make(seed, spills, EXACT, for_parquet=False)
    before = bytes_written()
    reader = rowsort.sorted(table.to_reader(97), spelt(keys), memory="32M", quiet=True)
    assert (bytes_written() - before > SPILLED_BYTES // 2) == spills
    assert_rows_moved(reader.read_all(), table, pyarrow_order(table, keys))


SELECTIONS = [
    {},
    {"unique": True, "ignore_case": True},
    {"count": True, "rank": True},
    {"limit": 5, "with_ties": True, "reverse": True},
    {"limit": 2, "per": 1, "dense_rank": "place"},
    {"shuffle": 7},
    {"let": "x=abs(id-20)-row()/3", "keys": "x-"},
    {"missing": ["a", "0"]},
]


@pytest.mark.parametrize(("seed", "spills"), CASES)
def test_a_stream_gives_what_its_table_does(seed, spills):
    source, table, keys = make(seed, spills, [*ORDERED, CATEGORY], for_parquet=True)
    options = {"keys": spelt(keys), "quiet": True, **source.choice(SELECTIONS)}
    needed = table.select([name for name in table.column_names if name[0] in "koif"])
    expected = rowsort.sorted(needed, **options)
    result = rowsort.sorted(needed.to_reader(97), memory="32M", **options).read_all()
    assert result.schema.equals(expected.schema, check_metadata=True)
    assert printed_rows(result) == printed_rows(expected)
    for inspect in (rowsort.check, rowsort.explain):
        reports = [
            inspect(each, spelt(keys), quiet=True) for each in (needed, needed.to_reader(97))
        ]
        assert reports[0].keys == reports[1].keys
        assert len({report.disorder and report.disorder.line for report in reports}) == 1
