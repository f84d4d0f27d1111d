"""Writes the sorted rows as their input was written. A batch is a row group."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from .. import _batches, _native
from .._errors import InputError
from .._urls import printable
from . import leaves, metadata
from .encodings import storage_options
from .forms import Layout
from .streams import Sink
from .table import Table


class Writer:
    def __init__(self, call: _native.ParquetCall, table: Table, stream: _native.Stream) -> None:
        self._call, self._table, self._stream = call, table, stream
        self._name = printable(table.name)
        self._layout = Layout(table, _batches.with_numbers(table.read_schema, stream.added_columns))
        self._metadata = metadata.unite(table.files, call.warn)
        self._warn_of_losses()
        self._is_cut = False

    def write(self) -> None:
        call, table = self._call, self._table
        order = self._sorting_columns() or None
        call.begin_writing(table.size)
        with closing(_batches.sorted_batches(self._stream, self._layout.schema)) as batches:
            held = [next(batches, None)]
            with Sink(call).explained(self._unwritable):
                options = storage_options(table, self._layout, held[0])
            options |= {**self._layout.options, "sorting_columns": order}
            while True:
                with self._open_file(options) as writer:
                    schema = self._write_part(writer, held, batches)
                    if entries := metadata.for_output(
                        self._metadata, table.files, schema, table.index
                    ):
                        writer.add_key_value_metadata(entries)
                if held[0] is None:
                    return

    def _write_part(self, writer: Any, held: list[Any], batches: Iterator[Any]) -> Any:
        """`held` has the next batch, or None. Returns the schema that the file is to be read in."""
        table = self._table
        schema = _batches.with_numbers(table.schema, self._stream.added_columns)
        left = self._call.split_rows or table.rows
        while held[0] is not None and left > 0:
            rows = held[0].num_rows
            schema = _with_wide_indexes(schema, held[0])
            writer.write_batch(held.pop(), rows)  # its memory must be free before the next is taken
            self._call.advance(table.size * rows // table.rows)
            held.append(next(batches, None))
            left -= rows
            if rows < table.group_rows and left > 0 and held[0] is not None:
                self._warn_of_cut(rows)
        return schema

    @contextmanager
    def _open_file(self, options: dict[str, Any]) -> Iterator[Any]:
        self._call.open_file()
        sink = Sink(self._call)
        with (
            sink.explained(self._unwritable),
            pq.ParquetWriter(sink, self._layout.schema, **options) as writer,
        ):
            try:
                yield writer
            except BaseException:
                sink.is_abandoned = True  # a footer would make a part of the rows pass for all
                raise

    def _unwritable(self, cause: str) -> InputError:
        return InputError(f"{self._name}: pyarrow cannot write its values: {cause}.")

    def _sorting_columns(self) -> list[Any]:
        numbers = {path: i for i, path in enumerate(leaves.leaf_paths(self._layout.schema))}
        columns = []
        for path, descending, nulls_first in self._stream.stored_keys:
            number = numbers[tuple(path)]
            form = self._layout.forms[number]
            if form.physical == "INT96" or form.annotation in ("Geometry", "Geography"):
                break  # Parquet gives them no order
            columns.append(pq.SortingColumn(number, descending, nulls_first))
        return columns

    def _warn_of_losses(self) -> None:
        if warning := self._layout.warning():
            self._call.warn(warning)
        storage = self._table.storage
        if any(stored.codec == "UNKNOWN" for stored in storage.values()):
            self._call.warn(
                f"{self._name}: pyarrow cannot write the old codec LZ4, so it is now LZ4_RAW."
            )
        if labels := [leaves.label(place) for place, each in storage.items() if each.has_metadata]:
            self._call.warn(
                f"{self._name}: the column chunks of {labels[0]} have metadata of their own, which "
                "pyarrow cannot write, so it is left out."
            )

    def _warn_of_cut(self, rows: int) -> None:
        if not self._is_cut:
            self._is_cut = True
            self._call.warn(
                f"{self._name}: its row groups have up to {self._table.group_rows:,} rows, but one "
                f"is cut to {rows:,}, since it may take only {self._stream.batch_bytes >> 20:,} "
                "MiB of memory. A larger --memory allows up to 1,536 MiB."
            )


def _with_wide_indexes(schema: Any, batch: Any) -> Any:
    """For the categories of `batch` that are more than the indexes of `schema` can count."""
    for position, field in enumerate(schema):
        if pa.types.is_dictionary(field.type):
            most = 2 ** (field.type.index_type.bit_width - 1) - 1
            if len(batch.column(position).dictionary) > most:
                schema = schema.set(position, field.with_type(batch.schema.field(position).type))
    return schema
