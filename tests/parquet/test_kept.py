"""What a sort leaves as it was, and what it says where it cannot."""

import base64
import datetime
import decimal
import json
import struct
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import rowsort
from parquet_support import (
    chunks,
    group_rows,
    printed_schema,
    read,
    scattered,
    sort,
    warnings_of,
    write,
)


def test_each_columns_storage():
    rows = 3000
    write(
        "in.parquet",
        {"k": scattered(rows), "word": ["a", "b"] * 1500, "x": [0.5] * rows, "l": [[1]] * rows},
        row_group_size=1000,
        compression={"k": "zstd", "word": "gzip", "x": "none", "l.list.element": "lz4"},
        use_dictionary=["word"],
        column_encoding={"k": "DELTA_BINARY_PACKED", "x": "BYTE_STREAM_SPLIT"},
        write_page_index=True,
        bloom_filter_options={"k": True},
    )

    def storage(footer):
        return group_rows(footer), [
            (
                each.compression,
                set(each.encodings),
                each.has_offset_index,
                each.bloom_filter_offset is None,
            )
            for each in chunks(footer).values()
        ]

    assert storage(sort()) == storage(pq.read_metadata("in.parquet"))


def test_a_dictionary_is_given_up_only_where_the_sort_has_spoilt_it():
    rows = 200_000
    table = {
        "k": scattered(rows),
        "runs": pa.arange(0, rows).cast("double"),
        "few": [1, 2] * 100_000,
    }
    write("in.parquet", table, row_group_size=20_000)
    coded = [name for name, chunk in chunks(sort()).items() if chunk.has_dictionary_page]
    assert coded == ["few"]


def test_field_ids_and_metadata_of_any_bytes():
    def field(name, kind, number):
        return pa.field(name, kind, False, {"PARQUET:field_id": str(number)})

    schema = pa.schema(
        [field("k", pa.int8(), 7), field("l", pa.list_(field("item", "int8", 9)), 8)]
    )
    options = {"store_schema": False, "use_compliant_nested_type": False}
    with pq.ParquetWriter("in.parquet", schema, **options) as writer:
        writer.write(pa.table([[2, 1], [[3], []]], schema=schema))
        writer.add_key_value_metadata({b"raw": b"\xff\0", b"empty": b""})
    footer = sort()
    assert printed_schema(footer) == printed_schema(pq.read_metadata("in.parquet"))
    assert footer.metadata == {b"raw": b"\xff\0", b"empty": b""}


def test_a_point_query_touches_one_row_group():
    write("in.parquet", {"k": scattered(5000).cast("string")}, row_group_size=500)
    sort()
    [fragment] = ds.dataset("out.parquet").get_fragments()
    for wanted in ("0", "10", "999", "4999"):
        assert len(fragment.split_by_row_group(ds.field("k") == wanted)) == 1


@pytest.mark.parametrize(
    ("keys", "options", "listed"),
    [
        ("k-, s.b nulls first, word", {}, [(3, True, False), (2, False, True), (4, False, False)]),
        ("k:number, word:bytes", {}, [(3, False, False), (4, False, False)]),
        ("k, word:natural, s.a", {}, [(3, False, False)]),
        ("word, k", {"ignore_case": True}, []),
        ("k", {"missing": "1"}, []),
        ("x, k", {"let": "x=-k"}, []),
        ("nan, k", {"reverse": False}, [(5, False, False), (3, False, False)]),
        ("k, nan-", {}, [(3, False, False)]),
    ],
)
def test_sorting_columns(keys, options, listed):
    table = {"l": [[1], []], "s": [{"a": 1, "b": 2}] * 2, "k": [2, 1], "word": ["b", "a"]}
    write("in.parquet", {**table, "nan": [float("nan"), 1]}, sorting_columns=[pq.SortingColumn(1)])
    columns = sort(keys=keys, **options).row_group(0).sorting_columns
    assert columns == tuple(pq.SortingColumn(*each) for each in listed)


def test_rows_that_are_left_out_leave_no_value_in_a_dictionary():
    write(
        "in.parquet",
        {"k": range(400), "who": ["public"] * 200 + ["secret"] * 200},
        compression="none",
    )
    sort(limit=200)
    assert b"secret" not in Path("out.parquet").read_bytes()


def test_categories_of_many_row_groups_are_not_repeated_in_each():
    names = pl.Series([f"{n:0200}" for n in range(100_000)], dtype=pl.Categorical)
    frame = pl.DataFrame({"k": scattered(len(names)), "name": names})
    frame.write_parquet("in.parquet", row_group_size=50_000, compression="uncompressed")
    sort()
    assert Path("out.parquet").stat().st_size < 1.2 * Path("in.parquet").stat().st_size
    assert pl.read_parquet("out.parquet").equals(frame.sort("k"))


def test_views_inside_a_struct():
    rows = 20_000
    table = pa.table({"k": scattered(rows), "s": [{"word": "a"}] * rows})
    views = table.schema.set(1, pa.field("s", pa.struct({"word": pa.string_view()})))
    with pq.ParquetWriter("in.parquet", table.schema, store_schema=False) as writer:
        writer.write(table)
        writer.add_key_value_metadata({"ARROW:schema": base64.b64encode(views.serialize())})
    sort()
    assert pq.read_table("out.parquet") == table.sort_by("k").cast(views)


@pytest.mark.parametrize(
    "index",
    [pd.RangeIndex(10, 16, 2), pd.RangeIndex(3, name="id"), pd.RangeIndex(3, name="k"), [7, 5, 6]],
    ids=str,
)
def test_pandas_labels_stay_with_their_rows(index):
    grades = pd.Categorical(["high", "low", None], ["low", "unused", "high"], ordered=True)
    frame = pd.DataFrame({"k": [3, 1, 2], "grade": grades}, index=index)
    frame.to_parquet("in.parquet")
    sort()
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), frame.iloc[[1, 2, 0]])


def test_a_pandas_index_that_only_counts_is_no_column():
    pd.DataFrame({"k": [3, 1, 2]}).to_parquet("in.parquet")
    assert sort().metadata == pq.read_metadata("in.parquet").metadata
    assert read() == {"k": [1, 2, 3]}


@pytest.mark.parametrize("label", [0, ("a", "b")])
def test_pandas_reads_an_added_column_beside_labels_that_are_no_strings(label):
    pd.DataFrame({label: [2, 1]}).to_parquet("in.parquet")
    sort(keys="1", rank=True)
    assert pd.read_parquet("out.parquet").to_dict("list") == {str(label): [1, 2], "rank": [1, 2]}


def test_a_tensor_keeps_its_layout():
    values = pa.array([[1, 2], [3, 4]], pa.list_(pa.int8(), 2))
    tensors = pa.fixed_shape_tensor(pa.int8(), [2]).wrap_array(values)
    write("in.parquet", {"k": [2, 1], "t": tensors})
    assert printed_schema(sort()) == printed_schema(pq.read_metadata("in.parquet"))


def test_duckdb_and_polars_read_back_what_they_wrote():
    duckdb.sql("""
        COPY (SELECT (n * 7 % 10)::INT AS k, n::DECIMAL(9, 2) AS d, uuid() AS u, [n, NULL] AS l,
                  {'at': TIMESTAMPTZ '2024-03-05 08:30:00Z'::DATE + n::INT} AS s, MAP {n: 'x'} AS m,
                  '[1]'::JSON AS j, n::UTINYINT AS small, TIME '08:30:00' AS t
              FROM range(10) AS numbers(n)) TO 'in.parquet'""")
    sort()
    given, result = duckdb.sql("FROM 'in.parquet' ORDER BY k"), duckdb.sql("FROM 'out.parquet'")
    assert (result.types, result.fetchall()) == (given.types, given.fetchall())

    types = {
        "k": pl.Int64,
        "e": pl.Enum(["z", "a"]),
        "c": pl.Categorical,
        "v": pl.Array(pl.Int8, 2),
    }
    frame = pl.DataFrame(
        [[2, 1, 3], ["a", "z", None], ["y", "x", "y"], [[1, 2], None, [3, 4]]], types
    )
    frame.write_parquet("in.parquet", row_group_size=1)
    sort()
    result = pl.read_parquet("out.parquet")
    assert (result.schema, result.rows()) == (frame.schema, frame.sort("k").rows())


def test_geometry_keeps_its_annotation():
    shapes = "VALUES (2, 'POINT(1 2)'::GEOMETRY), (1, 'POINT(3 4)')"
    duckdb.sql(f"COPY (FROM ({shapes}) AS t(k, g)) TO 'in.parquet' (GEOPARQUET_VERSION 'V2')")
    assert sort().schema.column(1).logical_type.to_json() == '{"Type":"Geometry"}'
    assert duckdb.sql("SELECT g::TEXT FROM 'out.parquet'").fetchall()[0] == ("POINT (3 4)",)


@pytest.mark.parametrize(
    ("value", "kind"), [("INTERVAL 1 DAY", "INTERVAL"), ("{'a': 1}::VARIANT", "VARIANT")]
)
def test_a_type_that_would_become_bytes_is_refused(value, kind):
    duckdb.sql(f"COPY (SELECT 1 AS k, {value} AS v) TO 'in.parquet'")
    with pytest.raises(
        rowsort.InputError, match=f"in.parquet: .* {kind}, which pyarrow cannot write"
    ):
        sort()
    assert rowsort.check("in.parquet", "k").disorder is None


def test_a_form_that_cannot_be_written_is_told_of():
    duckdb.sql("COPY (SELECT 1 AS k, 1.5::DECIMAL(30, 2) AS d) TO 'in.parquet'")
    [warning] = warnings_of()
    assert '"d" was FIXED_LEN_BYTE_ARRAY(16) and is FIXED_LEN_BYTE_ARRAY(13)' in warning
    assert read() == {"k": [1], "d": [decimal.Decimal("1.5")]}
    Path("out.parquet").unlink()
    with pytest.raises(rowsort.InputError, match="because of --strict"):
        sort()
    assert not Path("out.parquet").exists()


def test_an_enum_becomes_a_string():
    write("in.parquet", {"k": ["b", "a"]}, store_schema=False)
    # In the footer's Thrift: the old annotation UTF8 and the new STRING, and then ENUM for each.
    string, enum = b"k\x25\x00\x4c\x1c", b"k\x25\x08\x4c\x4c"
    Path("in.parquet").write_bytes(Path("in.parquet").read_bytes().replace(string, enum))
    assert '"k" was ENUM and is STRING' in warnings_of()[0]
    assert read() == {"k": ["a", "b"]}


def test_added_columns_reach_sparks_copy_of_the_schema():
    key = b"org.apache.spark.sql.parquet.row.metadata"
    spark = {"type": "struct", "fields": [{"name": "k", "type": "long"}]}
    metadata = {key: json.dumps(spark), "parquet.avro.schema": "{}"}
    write("in.parquet", pa.table({"k": [2, 1, 2]}, metadata=metadata))
    kept = sort(count=True, rank="place").metadata
    assert [field["name"] for field in json.loads(kept[key])["fields"]] == ["k", "count", "place"]
    assert b"parquet.avro.schema" not in kept
    assert read() == {"k": [1, 2], "count": [1, 2], "place": [1, 2]}


DAY_NANOS = 86_400 * 10**9
JULIAN_1970 = 2_440_588


def write_int96(**columns):
    """Each value is a Julian day and its nanoseconds. They replace stand-ins in a plain file."""
    values = [value for column in columns.values() for value in column]
    numbers = iter(range(1001, 2000))
    table = {
        name: pa.array([next(numbers) for _ in column] + [None], pa.timestamp("ns"))
        for name, column in columns.items()
    }
    options = {"compression": "none", "use_dictionary": False, "write_statistics": False}
    write("in.parquet", table, use_deprecated_int96_timestamps=True, **options)
    data = Path("in.parquet").read_bytes()
    for number, (day, nanos) in enumerate(values, 1001):
        data = data.replace(struct.pack("<qi", number, JULIAN_1970), struct.pack("<qi", nanos, day))
    Path("in.parquet").write_bytes(data)


def int96_read(name, unit):
    column = pq.read_table("out.parquet", coerce_int96_timestamp_unit=unit)[name]
    return column.cast(pa.int64()).to_pylist()


def julian(year):
    return JULIAN_1970 + (datetime.date(year, 1, 1) - datetime.date(1970, 1, 1)).days


def test_int96_outside_the_range_of_nanoseconds_survives():
    write_int96(
        k=[(julian(9999), 1000), (julian(1), 0), (julian(1970), 0)],
        exact=[(julian(1970), 1), (julian(1970), 2), (julian(1970), 3)],
    )
    footer = sort()
    micros = [(julian(year) - JULIAN_1970) * DAY_NANOS // 1000 for year in (1, 1970, 9999)]
    assert int96_read("k", "us") == [micros[0], 0, micros[2] + 1, None]
    assert int96_read("exact", "ns") == [2, 3, 1, None]
    assert [column.physical_type for column in footer.schema] == ["INT96"] * 2
    assert footer.row_group(0).sorting_columns == ()


def test_int96_whose_microseconds_wrapped_in_spark():
    micros = 9 * 10**18 + 2 * 10**17 + 123
    wrapped = micros + JULIAN_1970 * DAY_NANOS // 1000 - 2**64
    days, rest = divmod(-wrapped, DAY_NANOS // 1000)
    write_int96(k=[(-days, -rest * 1000), (julian(1970), 5000)])
    sort()
    assert int96_read("k", "us") == [5, micros, None]


@pytest.mark.parametrize(
    ("value", "cause"), [((julian(9999), 1), "some with nanoseconds"), ((2**30, 0), "so far from")]
)
def test_int96_that_cannot_be_carried_is_refused(value, cause):
    write_int96(k=[value])
    with pytest.raises(rowsort.InputError, match=f'in.parquet: "k" has .*{cause}'):
        sort()


def test_int96_inside_a_list():
    times = [[datetime.datetime(9999, 12, 31), None], [datetime.datetime(1, 1, 1)]]
    write("in.parquet", {"k": [2, 1], "l": times}, use_deprecated_int96_timestamps=True)
    sort()
    result = pq.read_table("out.parquet", coerce_int96_timestamp_unit="us")
    assert result["l"].to_pylist() == times[::-1]


def test_a_row_group_that_outgrows_the_memory_is_cut_with_a_warning():
    write(
        "in.parquet",
        {"k": scattered(6000), "v": pa.repeat(b"x" * 10_000, 6000)},
        use_dictionary=False,
    )
    [warning] = warnings_of(memory="32M")
    assert "but one is cut to" in warning
    assert pq.read_table("out.parquet", columns=["k"])["k"].to_pylist() == list(range(6000))
    assert group_rows(sort(memory="256M")) == [6000]
