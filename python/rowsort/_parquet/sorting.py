"""One call on Parquet, from its files to its output."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

import pyarrow as pa

from .. import _batches, _native
from .table import Table
from .writing import Writer


def run(call: _native.ParquetCall, urls: Sequence[str]) -> _native.Stream:
    table = Table(call, urls)
    if call.mode != _native.Mode.SORT or call.is_in_place:
        stream = _open(call, table, batch_rows=0)
        _load(call, table, stream)
        report = stream.explain() if call.mode == _native.Mode.EXPLAIN else stream.check()
        if call.mode != _native.Mode.SORT:
            return stream
        if report.disorder is None:
            stream.keep_all()
            return stream
    stream = _open(call, table, table.group_rows)
    writer = Writer(call, table, stream)  # which refuses what it cannot write
    _load(call, table, stream)
    pa.default_memory_pool().release_unused()
    stream.sort()
    writer.write()
    return stream


def _open(call: _native.ParquetCall, table: Table, batch_rows: int) -> _native.Stream:
    schema = table.read_schema.__arrow_c_schema__()
    stream = call.open_stream(table.name, schema, table.coded_columns, table.rows, batch_rows)
    if call.has_keys:
        table.require(stream.key_columns)
    return stream


def _load(call: _native.ParquetCall, table: Table, stream: _native.Stream) -> None:
    call.begin_reading(table.size)
    last = None
    with closing(_ahead(table.batches(stream.read_columns))) as batches:
        for file, batch in batches:
            if file is not last:
                stream.start_input((last := file).path)
            _batches.add(stream, batch)
            call.advance(file.size * batch.num_rows // file.rows)


def _ahead(items: Iterator[Any]) -> Any:
    """Another thread gets the next item while this one is in use."""
    with ThreadPoolExecutor(1, "rowsort") as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item
