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
from .forms import Layout
from .storage import Storage
from .streams import Sink
from .table import Table

_BLOOM_FALSE_POSITIVES = 0.01
# pyarrow has no name for Hadoop's LZ4, and its own LZ4 is LZ4_RAW.
_CODECS = {"UNCOMPRESSED": "NONE", "UNKNOWN": "LZ4"}


class Writer:
    def __init__(self, call: _native.ParquetCall, table: Table, stream: _native.Stream) -> None:
        self._call, self._table, self._stream = call, table, stream
        self._name = printable(table.name)
        self._layout = Layout(table, _batches.with_numbers(table.read_schema, stream.added_columns))
        self._is_cut = False

    def write(self) -> None:
        call, table = self._call, self._table
        self._warn_of_losses()
        options = {**self._layout.options, **self._storage_options()}
        united = metadata.unite(table.files, call.warn)
        call.begin_writing(table.size)
        with closing(_batches.sorted_batches(self._stream, self._layout.schema)) as batches:
            held = [next(batches, None)]
            while True:
                with self._open_file(options) as writer:
                    schema = self._write_part(writer, held, batches)
                    if entries := metadata.for_output(united, table.files[0], schema, table.index):
                        writer.add_key_value_metadata(entries)
                if held[0] is None:
                    return

    def _write_part(self, writer: Any, held: list[Any], batches: Iterator[Any]) -> Any:
        """`held` has the next batch, or None. Returns the schema that the file is to be read in."""
        table = self._table
        schema = _batches.with_numbers(table.schema, self._stream.added_columns)
        table_rows = sum(file.rows for file in table.files)
        left = self._call.split_rows or table_rows
        while held[0] is not None and left > 0:
            rows = held[0].num_rows
            schema = _with_wide_indexes(schema, held[0])
            writer.write_batch(held.pop(), rows)  # its memory must be free before the next is taken
            self._call.advance(table.size * rows // table_rows)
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

    def _storage_options(self) -> dict[str, Any]:
        known = self._table.storage
        usual = next((stored.codec for stored in known.values() if stored.codec), "SNAPPY")
        added = Storage(has_dictionary=True, gains_by_dictionary=True)
        paths = [form.path for form in self._layout.forms]
        stored = dict(
            zip(paths, (known.get(place, added) for place in self._layout.places), strict=True)
        )
        order = self._sorting_columns()
        # Sorting brings the first key's equal values together. Categories live in the dictionary.
        kept = {*(paths[column.column_index] for column in order[:1]), *self._dictionary_paths()}
        coded = {
            path
            for path, each in stored.items()
            if each.has_dictionary and (each.gains_by_dictionary or path in kept)
        }
        bloom = {"ndv": self._table.group_rows, "fpp": _BLOOM_FALSE_POSITIVES}
        return {
            "sorting_columns": order or None,
            "compression": {
                path: _CODECS.get(each.codec or usual, each.codec or usual)
                for path, each in stored.items()
            },
            "use_dictionary": list(coded),
            "column_encoding": {p: each.encoding for p, each in stored.items() if p not in coded},
            "write_page_index": any(each.has_page_index for each in stored.values()),
            "bloom_filter_options": {
                p: bloom for p, each in stored.items() if each.has_bloom_filter
            },
            # No footer shows these two. Every reader knows the first kind of page.
            "data_page_version": "1.0",
            "write_page_checksum": True,
            "write_batch_size": 8192,
        }

    def _dictionary_paths(self) -> list[str]:
        types = (kind for _, kind in leaves.leaves(self._layout.schema))
        forms = zip(self._layout.forms, types, strict=True)
        return [form.path for form, kind in forms if pa.types.is_dictionary(kind)]

    def _sorting_columns(self) -> list[Any]:
        columns = []
        for path, descending, nulls_first in self._stream.stored_keys:
            number = leaves.leaf_at(self._layout.schema, path)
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
