"""Streams of record batches, of any size: into the engine, and out of it in order."""

from __future__ import annotations

import queue
import threading
from collections.abc import Generator, Iterable, Mapping
from typing import Any

import pyarrow as pa

from . import _native
from ._errors import InputError
from ._report import Report


def load(
    source: Any, options: Mapping[str, object], mode: _native.Mode
) -> tuple[Any, _native.Stream]:
    """Reads a reader, a Scanner or a Dataset to its end. Gives its schema too."""
    name, is_reader = type(source).__name__, isinstance(source, pa.RecordBatchReader)
    if not is_reader:
        source = (_frugal_scanner(source) if hasattr(source, "scanner") else source).to_reader()
    schema = source.schema
    stream = _native.open_stream(name, schema.__arrow_c_schema__(), options, mode, not is_reader)
    stream.start_input(name)
    for batch in source:
        if not batch.schema.equals(schema):  # a reader of Python's need not check that
            raise InputError(f"{name}: one of its batches has another schema than it declares")
        add(stream, batch.select(stream.read_columns))
    return schema, stream


def _frugal_scanner(dataset: Any) -> Any:
    """By default, pyarrow reads many row groups and files ahead."""
    import pyarrow.dataset

    is_parquet = isinstance(getattr(dataset, "format", 0), pyarrow.dataset.ParquetFileFormat)
    reading = pyarrow.dataset.ParquetFragmentScanOptions(pre_buffer=False, use_buffered_stream=True)
    return dataset.scanner(
        batch_size=4096,
        batch_readahead=1,
        fragment_readahead=1,
        use_threads=False,
        fragment_scan_options=reading if is_parquet else None,
    )


def add(stream: _native.Stream, batch: Any) -> None:
    stream.add(batch.__arrow_c_array__()[1])


def sort(source: Any, options: Mapping[str, object]) -> tuple[Any, Report]:
    schema, stream = load(source, options, _native.Mode.SORT)
    report = stream.sort()
    schema = with_numbers(schema, stream.added_columns)
    return pa.RecordBatchReader.from_batches(schema, sorted_batches(stream, schema)), report


def with_numbers(schema: Any, names: Iterable[str]) -> Any:
    for name in names:
        schema = schema.append(pa.field(name, pa.int64(), nullable=False))
    return schema


def sorted_batches(stream: _native.Stream, schema: Any) -> Generator[Any, None, None]:
    """Another thread makes each batch while the last is in use. Closing this ends that thread.

    `schema` may have other types than the stream's, if they are laid out alike.
    """
    made: queue.SimpleQueue[Any] = queue.SimpleQueue()
    is_wanted = threading.Semaphore(0)
    is_closed = False

    def hand_over(address: int) -> None:
        is_wanted.acquire()
        if is_closed:
            raise GeneratorExit
        # The capsule interface would lose extension types that are not registered.
        made.put(pa.RecordBatch._import_from_c(address, schema))

    def write() -> None:
        try:
            stream.write(hand_over)
            made.put(None)
        except BaseException as failure:
            made.put(failure)

    def next_batch() -> Any:
        is_wanted.release()
        if isinstance(batch := made.get(), BaseException):
            raise batch
        return batch

    threading.Thread(target=write, name="rowsort", daemon=True).start()
    try:
        yield from iter(next_batch, None)
    finally:
        is_closed = True
        stream.cancel()
        is_wanted.release()
