"""How a leaf is stored, as the footers of its files say."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any

# Those that pyarrow can be asked for.
_ENCODINGS = {
    "BYTE_STREAM_SPLIT",
    "DELTA_BINARY_PACKED",
    "DELTA_LENGTH_BYTE_ARRAY",
    "DELTA_BYTE_ARRAY",
}


@dataclass(frozen=True)
class Form:
    """A leaf in the schema."""

    path: str
    physical: str
    length: int
    logical: tuple[tuple[str, Any], ...]  # its annotation, which may be empty

    @staticmethod
    def of(column: Any) -> Form:
        logical = json.loads(column.logical_type.to_json())
        for history in ("is_from_converted_type", "force_set_converted_type"):
            logical.pop(history, None)
        is_implied = logical.get("isSigned") and logical.get("bitWidth") in (32, 64)
        if is_implied or logical["Type"] == "None":
            logical = {}
        is_fixed = column.physical_type == "FIXED_LEN_BYTE_ARRAY"
        length = column.length if is_fixed else 0
        return Form(column.path, column.physical_type, length, tuple(logical.items()))

    @property
    def annotation(self) -> str:
        return str(dict(self.logical).get("Type", ""))


@dataclass
class Storage:
    """One leaf, in all the files that have it."""

    forms: dict[Form, str] = field(default_factory=dict)  # each with the first file that has it
    codec: str | None = None  # of the first chunk, as the next is
    encoding: str = "PLAIN"
    has_dictionary: bool = False
    has_page_index: bool = False
    has_bloom_filter: bool = False
    has_metadata: bool = False
    has_few_values: bool = True  # so few that each chunk is its dictionary and little more

    def add(self, chunk: Any) -> None:
        encodings = set(chunk.encodings)
        if self.codec is None:
            self.codec = chunk.compression
            self.encoding = min(encodings & _ENCODINGS, default="PLAIN")
        has_dictionary = any(name.endswith("DICTIONARY") for name in encodings)
        self.has_dictionary |= has_dictionary
        self.has_page_index |= chunk.has_offset_index or chunk.has_column_index
        self.has_bloom_filter |= chunk.bloom_filter_offset is not None
        self.has_metadata |= bool(chunk.metadata)

        self.has_few_values &= (
            has_dictionary and chunk.total_uncompressed_size < 2 * chunk.num_values
        )
