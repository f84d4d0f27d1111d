"""The writer's options that store each leaf as it was stored: codec, encoding and indexes."""

from __future__ import annotations

from typing import Any

import pyarrow as pa

from . import leaves
from .forms import Layout
from .storage import Storage
from .table import Table

_BLOOM_FALSE_POSITIVES = 0.01
# pyarrow has no name for Hadoop's LZ4, and its own LZ4 is LZ4_RAW.
_CODECS = {"UNCOMPRESSED": "NONE", "UNKNOWN": "LZ4"}
_PAGE_BYTES = 4 * 2**20
_LEAST_TRIED_ROWS = 2**14
_MOST_TRIED_ROWS = 2**17
_MOST_CODED_SHARE = 0.75  # of the plain size, since plain values compress and indexes do not


def storage_options(table: Table, layout: Layout, first_batch: Any) -> dict[str, Any]:
    """`first_batch` is None if there are no rows."""
    usual = next((each.codec for each in table.storage.values() if each.codec), "SNAPPY")
    stored = {
        form.path: table.storage.get(place, Storage(has_dictionary=True))
        for form, place in zip(layout.forms, layout.places, strict=True)
    }
    coded = {path for path, each in stored.items() if each.has_dictionary}
    if first_batch is not None and len(first_batch) >= _LEAST_TRIED_ROWS:
        doubtful = {path for path in coded if not stored[path].has_few_values}
        coded -= _better_plain(layout, doubtful, first_batch[:_MOST_TRIED_ROWS])
    codecs = {path: each.codec or usual for path, each in stored.items()}
    bloom = {"ndv": table.group_rows, "fpp": _BLOOM_FALSE_POSITIVES}
    return {
        "compression": {path: _CODECS.get(codec, codec) for path, codec in codecs.items()},
        "use_dictionary": list(coded),
        "column_encoding": {path: stored[path].encoding for path in stored.keys() - coded},
        "write_page_index": any(each.has_page_index for each in stored.values()),
        "bloom_filter_options": {path: bloom for path in stored if stored[path].has_bloom_filter},
        # No footer shows these two. Every reader knows the first kind of page.
        "data_page_version": "1.0",
        "write_page_checksum": True,
        # A page ends only between such batches.
        "write_batch_size": min(_PAGE_BYTES // table.batch_size.row_bytes + 1, 8192),
    }


def _better_plain(layout: Layout, paths: set[str], rows: Any) -> set[str]:
    """A sort may part equal values that were neighbours, and a dictionary then only costs.

    Categories are not tried, since their order lies in the dictionary.
    """
    kinds = [kind for _, kind in leaves.leaves(layout.schema)]
    paths = paths - {
        form.path
        for form, kind in zip(layout.forms, kinds, strict=True)
        if pa.types.is_dictionary(kind)
    }
    columns = [
        column
        for column, numbers in enumerate(leaves.leaf_numbers(layout.schema))
        if any(layout.forms[number].path in paths for number in numbers)
    ]
    if not columns:
        return set()

    def sizes(has_dictionary: bool) -> dict[str, int]:
        footer = layout.try_writing(
            rows.select(columns),
            use_dictionary=has_dictionary,
            compression="NONE",
            write_statistics=False,
        )
        chunks = map(footer.row_group(0).column, range(footer.num_columns))
        return {chunk.path_in_schema: chunk.total_uncompressed_size for chunk in chunks}

    coded, plain = sizes(True), sizes(False)
    return {path for path in paths if coded[path] > _MOST_CODED_SHARE * plain[path]}
