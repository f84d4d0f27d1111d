"""Readers and Datasets."""

import gc
import threading

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pytest
import rowsort
from parquet_support import scattered, write
from processes import wait_until
from random_tables import bytes_written


def reader_of(*columns, **others):
    """One batch for each of `columns`."""
    return pa.table({"k": pa.chunked_array(columns), **others}).to_reader()


def categories(values, chosen=None, ordered=False):
    places = pa.array(range(len(values)) if chosen is None else chosen, pa.int8())
    return pa.DictionaryArray.from_arrays(places, values, ordered=ordered)


def test_a_dataset_has_parquets_order_and_a_reader_infers():
    write("t/day=1/a.parquet", {"k": ["9", "10", "skipped"]})
    dataset = ds.dataset("t", partitioning="hive").filter(ds.field("k") != "skipped")
    assert rowsort.sorted(dataset, "k").read_all().to_pydict() == {"k": ["10", "9"], "day": [1, 1]}
    assert rowsort.check(dataset, "k").disorder.line == 1
    assert rowsort.sorted(dataset.scanner(columns=["k"])).read_all()["k"].to_pylist() == ["10", "9"]
    assert rowsort.sorted(dataset.to_table().to_reader()).read_all()["k"].to_pylist() == ["9", "10"]


@pytest.mark.parametrize(("drifts", "copies"), [(False, 1), (True, 2)])
def test_rows_reach_the_disk_once_unless_the_keys_drift(drifts, copies):
    rows, row_bytes = 60_000, 1000
    keys = pa.arange(rows, 0, -1) if drifts else scattered(rows)
    table = pa.table({"k": keys, "v": pa.repeat(b"x" * row_bytes, rows)})
    before = bytes_written()
    result = rowsort.sorted(table.to_reader(1000), "k", memory="32M").read_all()
    assert round((bytes_written() - before) / (rows * row_bytes)) == copies
    assert result == table.sort_by("k")


@pytest.mark.parametrize("options", [{}, {"shuffle": 3}, {"unique": True}, {"rank": True}])
def test_keys_that_leave_the_range_of_the_first_part(options):
    rows = 40_000
    words = pa.chunked_array(categories([f"{n}a", f"{n}b"], [0, 1] * 500) for n in range(40))
    keys = pa.array(n % 7 if n < rows // 2 else n % 1000 for n in range(rows))
    table = pa.table({"k": keys, "word": words, "v": pa.repeat(b"x" * 1000, rows)})
    result = rowsort.sorted(table.to_reader(), "k", memory="32M", **options).read_all()
    expected = rowsort.sorted(table.set_column(1, "word", words.cast("string")), "k", **options)
    assert result.cast(expected.schema) == expected


def test_a_type_that_only_the_last_rows_show():
    keys = [str(n) for n in range(10)] + [f"item{n}" for n in range(30_000)]
    table = pa.table({"k": keys[::-1], "v": pa.repeat(b"x" * 1000, len(keys))})
    reader = rowsort.sorted(table.to_reader(1000), "k", memory="32M", limit=20_000)
    assert reader.read_all()["k"].to_pylist() == keys[:20_000]


def test_long_rows_and_the_limit_on_one():
    values = [
        bytes([n]) * size for n, size in enumerate([3_000_000, 1, 70_000, 254, 2_000_000] * 4)
    ]
    result = rowsort.sorted(reader_of(values), "k-", memory="32M").read_all()
    assert result["k"].to_pylist() == values[::-1]
    with pytest.raises(rowsort.LimitError, match="row 1: it takes more than 4 MiB"):
        rowsort.sorted(reader_of([b"", b"x" * 5_000_000]), memory="32M")


def test_dictionaries_are_united_in_order_and_keep_unused_values():
    chunks = categories(["low", "high"], [1], True), categories(["low", "high", "top"], [0], True)
    [batch] = rowsort.sorted(reader_of(*chunks))
    assert batch["k"] == categories(["low", "high", "top"], [0, 1], True)


def test_ordered_dictionaries_that_disagree():
    chunks = categories(["a", "b"], ordered=True), categories(["b", "a"], ordered=True)
    with pytest.raises(rowsort.InputError, match="order their categories differently"):
        rowsort.sorted(reader_of(*chunks), "k")
    with pytest.warns(rowsort.TableWarning, match="now in the order that they first came"):
        rowsort.sorted(reader_of(*chunks, n=range(4)), "n")


def test_more_values_than_the_indexes_can_count():
    chunks = [categories(list(range(n, 400, 4))) for n in range(4)]
    lists = pa.chunked_array(pa.ListArray.from_arrays(range(101), chunk) for chunk in chunks)
    result = rowsort.sorted(reader_of(*chunks, l=lists), "k-").read_all()
    result.validate(full=True)
    assert result.to_pylist() == [{"k": n, "l": [n]} for n in reversed(range(400))]
    with pytest.raises(rowsort.LimitError, match="ordered categories"):
        rowsort.sorted(reader_of(*(categories(chunk.dictionary, ordered=True) for chunk in chunks)))


def test_more_rows_than_run_ends_can_count():
    chunks = [pc.run_end_encode([word] * 30_000, run_end_type=pa.int16()) for word in "ab"]
    result = rowsort.sorted(reader_of(*chunks, n=range(60_000)), "n-").read_all()["k"]
    assert [chunk.run_ends.to_pylist() for chunk in result.chunks] == [[30_000, 32_767], [27_233]]


def test_an_extension_type_that_is_not_registered():
    class Own(pa.ExtensionType):
        def __init__(self):
            super().__init__(pa.int8(), "own")

        def __arrow_ext_serialize__(self):
            return b""

        @classmethod
        def __arrow_ext_deserialize__(cls, *_):
            return cls()

    given = reader_of([2, 1], own=Own().wrap_array(pa.array([5, 6], pa.int8())))
    [batch] = rowsort.sorted(given, "k")
    assert (batch.schema, batch["own"].to_pylist()) == (given.schema, [6, 5])


def test_keys_are_checked_before_any_batch_is_read_and_its_errors_are_passed_on():
    def batches():
        raise ConnectionError("gone")
        yield

    reader = pa.RecordBatchReader.from_batches(pa.schema({"k": pa.int8()}), batches())
    with pytest.raises(rowsort.UsageError, match='no column "x"'):
        rowsort.sorted(reader, "x")
    with pytest.raises(ConnectionError, match="gone"):
        rowsort.sorted(reader, "k")


def test_a_batch_of_another_schema_is_refused():
    batches = [pa.record_batch({"k": pa.array([1], pa.int8())})]
    reader = pa.RecordBatchReader.from_batches(pa.schema({"k": pa.string()}), batches)
    with pytest.raises(rowsort.InputError, match="another schema"):
        rowsort.sorted(reader)


@pytest.mark.parametrize("end", [lambda reader: reader.close(), lambda _: None])
def test_a_reader_that_is_left_ends_its_thread_and_its_batches_last(end):
    def is_idle():
        return all(thread.name != "rowsort" for thread in threading.enumerate())

    wait_until(is_idle)
    words = categories(["a", "b"], [0, 1] * 150_000)
    reader = rowsort.sorted(reader_of(scattered(300_000), word=words), "k")
    batch = reader.read_next_batch()
    end(reader)
    del reader
    gc.collect()
    wait_until(is_idle)
    assert batch.slice(0, 2).to_pydict() == {"k": [0, 1], "word": ["a", "b"]}
