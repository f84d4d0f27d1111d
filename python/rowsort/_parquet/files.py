"""One Parquet file: what its footer says, and its rows."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any

import pyarrow.parquet as pq

from .. import _native
from .._errors import InputError
from .._urls import printable
from . import leaves
from .batch_size import UNFORESEEN_BYTES, BatchSize
from .storage import Form, Storage
from .streams import Source

_SAMPLED_GROUPS = 8


class File:
    """It keeps little of its footer, since there may be many files."""

    def __init__(
        self, call: _native.ParquetCall, index: int, path: str, batch_size: BatchSize
    ) -> None:
        self.path, self.name = path, printable(path)
        self._source = Source(call, index)
        self.size = self._source.size
        self._uses_threads = call.threads > 1
        self._batch_size = batch_size

    def survey(self, storage: dict[leaves.Place, Storage]) -> None:
        """Reads the footer, and adds to what is known of each leaf."""
        with self.explained():
            reader = self.open()
            footer = reader.metadata
            self.schema = reader.schema_arrow.remove_metadata()
            self.metadata: dict[bytes, bytes] = footer.metadata or {}
            groups = map(footer.row_group, range(footer.num_row_groups))
            self.group_rows = [group.num_rows for group in groups]
            self.rows = sum(self.group_rows)  # the footer's own count may be wrong
            self.has_variant = "(Variant" in repr(footer.schema)
            self.int96_columns: set[str] = set()
            stored = []
            for number, (place, _) in enumerate(leaves.leaves(self.schema)):
                form = Form.of(footer.schema.column(number))
                stored.append(storage.setdefault(place, Storage()))
                storage[place].forms.setdefault(form, self.name)
                if form.physical == "INT96":
                    self.int96_columns.add(place[0])
            filled = [number for number, rows in enumerate(self.group_rows) if rows > 0]
            for group in filled[:: len(filled) // _SAMPLED_GROUPS + 1]:
                chunks = _chunks(reader, group, range(len(stored)))
                for leaf, chunk in zip(stored, chunks, strict=True):
                    leaf.add(chunk)

    def take_in_micros(self, names: Container[str]) -> None:
        """Has the schema show the INT96 leaves of those columns so."""
        with self.explained():
            for position, field in enumerate(self.open("us").schema_arrow):
                if field.name in names:
                    self.schema = self.schema.set(position, field)

    def explained(self) -> AbstractContextManager[None]:
        return self._source.explained(self._unreadable)

    def _unreadable(self, cause: str) -> InputError:
        if "crypt" in cause.lower():
            return InputError(f"{self.name}: it is encrypted. Decrypt it, and sort the result.")
        if "magic bytes" in cause or "file size is" in cause:
            return InputError(
                f"{self.name}: it is truncated or damaged: it starts as Parquet, but does not end "
                "with a footer. If it is still being written or copied, wait for that."
            )
        return InputError(f"{self.name}: it is damaged, or pyarrow cannot read it: {cause}.")

    def open(self, int96_unit: str = "ns", dictionaries: Sequence[int] = ()) -> Any:
        """A pyarrow ParquetReader. Call it within explained()."""
        return pq.ParquetFile(
            self._source,
            buffer_size=2**16,
            pre_buffer=False,
            page_checksum_verification=True,
            coerce_int96_timestamp_unit=int96_unit,
            read_dictionary=dictionaries,
        ).reader

    def batches(self, reader: Any, columns: Sequence[int]) -> Iterator[Any]:
        """Of the columns at those positions. Call it within explained()."""
        numbers = leaves.leaf_numbers(self.schema)
        wanted = [leaf for column in columns for leaf in numbers[column]]
        size = self._batch_size
        for group, rows_left in enumerate(self.group_rows):
            is_large = reader.metadata.row_group(group).total_byte_size > UNFORESEEN_BYTES
            chunks = _chunks(reader, group, wanted) if is_large else []
            size.start_group(sum(chunk.total_uncompressed_size for chunk in chunks))
            for batch in reader.iter_batches(size.rows, [group], wanted, self._uses_threads):
                batch.validate()
                rows_left -= len(batch)
                size.follow(batch, rows_left)
                reader.set_batch_size(size.rows)
                yield batch
            if rows_left != 0:
                raise self._unreadable(f"row group {group} has other rows than the footer counts")


def _chunks(reader: Any, group: int, wanted: Sequence[int]) -> list[Any]:
    """Asking for a chunk that is encrypted or damaged would abort. Opening it first raises."""
    next(reader.iter_batches(0, [group], wanted, False), None)
    return list(map(reader.metadata.row_group(group).column, wanted))


class Follower:
    """One column of a file, read once more beside File.batches(), with INT96 in another unit."""

    def __init__(self, file: File, position: int, int96_unit: str) -> None:
        self._reader = file.open(int96_unit)
        self._leaves = list(leaves.leaf_numbers(file.schema)[position])
        self._groups = (group for group, rows in enumerate(file.group_rows) if rows > 0)
        self._batches: Iterator[Any] = iter(())

    def take(self, rows: int) -> Any:
        self._reader.set_batch_size(rows)
        if (batch := next(self._batches, None)) is None:
            self._batches = self._reader.iter_batches(
                rows, [next(self._groups)], self._leaves, False
            )
            batch = next(self._batches)
        return batch.column(0)
