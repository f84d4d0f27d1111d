"""How many rows to ask pyarrow for at a time, so that a batch takes a few megabytes."""

from __future__ import annotations

from typing import Any

import pyarrow as pa

from . import leaves

_BATCH_BYTES = 8 * 2**20
_MOST_ROWS = 65536
_CAREFUL_ROWS = 128
UNFORESEEN_BYTES = 32 * 2**20  # a batch may come to so much more than the last suggests


class BatchSize:
    """It goes by the last batch, since a footer does not show how long repeated values are."""

    def __init__(self) -> None:
        self.rows = 1
        self.row_bytes = 1  # the highest mean of any batch so far
        self._bytes_left = 0

    def start_group(self, stored_bytes: int) -> None:
        """Takes the size without compression, which shows if much longer values are to come."""
        self._bytes_left = stored_bytes
        if stored_bytes > UNFORESEEN_BYTES:
            self.rows = min(self.rows, _CAREFUL_ROWS)

    def follow(self, batch: Any, rows_left: int) -> None:
        size = batch.get_total_buffer_size()
        self._bytes_left -= size
        # Each batch brings its dictionaries whole, so it should have as much again in rows.
        arrays = (leaf for column in batch.columns for leaf in leaves.leaf_arrays(column))
        dictionaries = [each.dictionary for each in arrays if isinstance(each, pa.DictionaryArray)]
        fixed = sum(each.get_total_buffer_size() for each in dictionaries)
        row_bytes = (size - fixed) // len(batch) + 1
        most = max(min(8 * self.rows, _MOST_ROWS), 4 * max(map(len, dictionaries), default=0))
        if self._bytes_left - 2 * row_bytes * rows_left > UNFORESEEN_BYTES:
            most = _CAREFUL_ROWS
        self.rows = max(1, min(max(_BATCH_BYTES, fixed) // row_bytes, most))
        self.row_bytes = max(self.row_bytes, row_bytes)
