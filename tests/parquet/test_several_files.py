"""Files and partitions as one table."""

import json
from pathlib import Path

import fsspec
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import rowsort
from parquet_support import group_rows, read, sort, warnings_of, write

BOTH = ["a.parquet", "b.parquet"]


def test_columns_are_matched_by_name_and_ties_keep_the_files_order():
    write("a.parquet", {"k": [2, 1], "v": ["a", "b"]})
    write("b.parquet", {"v": pa.array(["c"], pa.large_string()), "k": [1]})
    write("c.parquet", {"k": pa.array([], pa.int64()), "v": pa.array([], pa.null())})
    assert group_rows(sort([*BOTH, "c.parquet"])) == [3]
    assert read() == {"k": [1, 1, 2], "v": ["b", "c", "a"]}
    assert rowsort.check(BOTH, "k-").disorder is None
    assert rowsort.check(BOTH, "k-", unique=True).disorder.message == (
        "b.parquet, row 0: repeated: this row has the same keys as a.parquet, row 1"
    )


def test_a_column_that_a_file_lacks():
    write("a.parquet", {"k": [2]})
    write(
        "b.parquet",
        pa.table(
            [[1], [[5]]],
            schema=pa.schema([("k", "int64"), pa.field("l", pa.list_(pa.int8()), False)]),
        ),
    )
    assert warnings_of(BOTH) == ('a.parquet: it has no column "l", so its rows get nulls there.',)
    assert read() == {"k": [1, 2], "l": [[5], None]}
    write("a.parquet", {"other": [2]})
    with pytest.raises(rowsort.UsageError, match='a.parquet: it has no column "k", which is a key'):
        warnings_of(BOTH)


def test_the_wider_type_is_taken():
    write("a.parquet", {"k": pa.array([2], pa.int8())})
    write("b.parquet", {"k": [-(2**40)]})
    [warning] = warnings_of([*BOTH, "a.parquet"])
    assert "It becomes int64" in warning
    assert read() == {"k": [-(2**40), 2, 2]}


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ([1], ["1"], "holds string, but in a.parquet it holds int64"),
        ([2**60 + 1], [0.5], "holds double, but in a.parquet it holds int64"),
        ([{"n": 1}], [{"n": 0.5}], "cannot be one table"),
        ([-1], pa.array([2**63], pa.uint64()), "cannot become int64"),
        (pa.array([0], pa.timestamp("ns")), pa.array([2**60], pa.timestamp("us")), "cannot become"),
    ],
)
def test_types_that_cannot_be_united(first, second, cause):
    write("a.parquet", {"k": [1], "v": first})
    write("b.parquet", {"k": [2], "v": second})
    with pytest.raises(rowsort.InputError, match=f'b.parquet: "v" .*{cause}'):
        warnings_of(BOTH)
    assert not Path("out.parquet").exists()


def test_categories_that_outgrow_their_indexes():
    for name in BOTH:
        cities = pd.Categorical([f"{name}{n}" for n in range(100)])
        pd.DataFrame({"k": range(100), "city": cities}).to_parquet(name)
    assert group_rows(sort(BOTH)) == [200]
    cities = pd.read_parquet("out.parquet")["city"]
    assert (cities.dtype.name, cities[199]) == ("category", "b.parquet99")


def test_the_labels_of_a_frame_that_was_saved_in_slices():
    frame = pd.DataFrame({"k": [4, 3, 2, 1, 0]})
    for name, rows in {"a": frame[:2], "b": frame[2:3], "c": frame.iloc[[4, 3]]}.items():
        rows.to_parquet(f"{name}.parquet")
    sort([*BOTH, "c.parquet"])
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), frame.iloc[::-1])


@pytest.mark.parametrize("types", [("Float32", "Float64"), ("Int32", "Int64"), ("UInt32", "Int8")])
def test_pandas_reads_a_widened_column_as_wide(types):
    values = {"Float64": 1e300, "Int64": 2**60 + 1, "Int8": -1}
    for name, kind in zip(BOTH, types, strict=True):
        pd.DataFrame({"k": [1], "v": pd.array([values.get(kind, 1)], kind)}).to_parquet(name)
    warnings_of(BOTH)
    assert pd.read_parquet("out.parquet")["v"].tolist() == [1, values[types[1]]]


def test_a_field_that_a_file_lacks():
    write("a.parquet", {"s": [{"k": 2}]})
    write("b.parquet", {"s": [{"k": 1, "more": {"n": 5}}]})
    assert warnings_of(BOTH, "s.k") == (
        'a.parquet: it has no column "s.more", so its rows get nulls there.',
    )
    assert read() == {"s": [{"k": 1, "more": {"n": 5}}, {"k": 2, "more": None}]}


def test_a_fields_metadata_that_differs():
    def write_both(key):
        for name in BOTH:
            inner = pa.field("v", pa.int64(), metadata={key: name})
            write(
                name,
                pa.table([[1], [[1]]], schema=pa.schema({"k": pa.int8(), "l": pa.list_(inner)})),
            )

    write_both("unit")
    [warning] = warnings_of(BOTH)
    assert warning.startswith(
        'b.parquet: "l" differs from that of a.parquet in its metadata "unit"'
    )
    for key in ("ARROW:extension:name", "_PL_ENUM_VALUES2"):
        write_both(key)
        with pytest.raises(rowsort.InputError, match="which is part of its type"):
            warnings_of(BOTH)


def test_sparks_two_calendars_do_not_mix():
    write("a.parquet", {"k": [1]})
    write("b.parquet", pa.table({"k": [1]}, metadata={"org.apache.spark.legacyDateTime": ""}))
    with pytest.raises(rowsort.InputError, match="a.parquet: .* different calendars"):
        warnings_of(BOTH)


def test_metadata_that_differs():
    for number, name in enumerate(BOTH):
        geo = {"columns": {"g": {"bbox": [number] * 4, "geometry_types": ["Point"]}}}
        metadata = {"geo": json.dumps(geo), "own": name, name: "alone"}
        write(name, pa.table({"k": [number]}, metadata=metadata))
    warnings = warnings_of(BOTH)
    assert any(
        w.startswith('b.parquet: it differs from a.parquet in the metadata "own"') for w in warnings
    )
    assert len(warnings) == 3
    assert pq.read_schema("out.parquet").metadata == {
        b"geo": b'{"columns": {"g": {"geometry_types": []}}}',
        b"own": b"a.parquet",
        b"a.parquet": b"alone",
        b"b.parquet": b"alone",
    }


@pytest.fixture
def events():
    folders = ["day=10/id=007", "day=9/id=a%2Fb", "day=__HIVE_DEFAULT_PARTITION__/id=7"]
    Path("env=test/events").mkdir(parents=True)
    Path("env=test/events/_SUCCESS").touch()
    return [
        write(f"env=test/events/year=2024/{folder}/part.parquet", {"k": [number]})
        for number, folder in enumerate(folders)
    ]


PARTITIONED = {"k": [1, 0, 2], "year": [2024] * 3, "day": [9, 10, None], "id": ["a/b", "007", "7"]}


def test_partitions_are_columns(events):
    sort("env=test/events", "day")
    assert read() == PARTITIONED
    sort(events, "day")
    assert list(read()) == ["k", "day", "id"]
    sort(events[0])
    assert list(read()) == ["k"]


def test_partitions_at_a_url(events):
    files = fsspec.filesystem("memory")
    files.put("env=test/events", "/parquet-test/events", recursive=True)
    rowsort.sort("memory://parquet-test/events", "memory://parquet-test/out.parquet", "day")
    assert pq.read_table("/parquet-test/out.parquet", filesystem=files).to_pydict() == PARTITIONED
    assert rowsort.check("memory://parquet-test/out.parquet", "day").disorder is None
    files.rm("/parquet-test", recursive=True)


def test_a_partition_that_the_files_hold_too():
    write("t/x=1.5/k=0/a.parquet", {"k": ["own"]})
    write("t/x=10/k=0/a.parquet", {"k": ["too"]})
    sort("t", "x-")
    assert read() == {"k": ["too", "own"], "x": [10, 1.5]}


def test_a_table_with_a_log_of_versions_is_refused():
    write("t/a.parquet", {"k": [1]})
    Path("t/_delta_log").mkdir()
    with pytest.raises(rowsort.InputError, match="t: it is a Delta Lake table"):
        sort("t")
    with pytest.raises(rowsort.InputError, match="a.parquet: it is in a Delta Lake table"):
        rowsort.sort("t", in_place=True, each=True)
