"""Puts the rows of pyarrow's tables in an order. Its own take() lacks views and run-end columns."""

from __future__ import annotations

import array
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ._errors import UsageError


def take(table: Any, order: array.array[int]) -> Any:
    """Takes a table, a record batch or a column, and keeps its types."""
    indices = _integers(order)

    def move(column: Any, label: str) -> Any:
        try:
            return _take_column(column, indices)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
            reason = f"pyarrow cannot move the rows of {label} ({error})"
            raise UsageError(f"{reason}. Cast it to another type, or leave it out.") from error

    if not hasattr(table, "columns"):
        return move(table, "the column")
    labels = (f'"{name}"' for name in table.schema.names)
    return type(table).from_arrays(list(map(move, table.columns, labels)), schema=table.schema)


def with_numbers(table: Any, name: str, numbers: array.array[int]) -> Any:
    return table.append_column(pa.field(name, pa.int64(), nullable=False), _integers(numbers))


def _integers(numbers: array.array[int]) -> Any:
    return pa.Array.from_buffers(pa.int64(), len(numbers), [None, pa.py_buffer(numbers)])


def _take_column(column: Any, indices: Any) -> Any:
    kind = column.type
    if _can_take(kind):
        return column.take(indices)
    if _is_view(kind):
        plain = pa.large_string() if kind == pa.string_view() else pa.large_binary()
        return column.cast(plain).take(indices).cast(kind)
    is_chunked = isinstance(column, pa.ChunkedArray)
    if len(indices) == 0:
        return column[:0]
    chunks = column.chunks if is_chunked else [column]
    if isinstance(kind, pa.BaseExtensionType):
        stored = pa.chunked_array([chunk.storage for chunk in chunks])
        taken = kind.wrap_array(_take_column(stored, indices)).chunks
    elif pa.types.is_run_end_encoded(kind):
        taken = _take_runs(chunks, indices)
    else:
        taken = [_take_nested(pa.concat_arrays(chunks), indices)]
    return pa.chunked_array(taken) if is_chunked else pa.concat_arrays(taken)


def _is_view(kind: Any) -> bool:
    return bool(pa.types.is_string_view(kind) or pa.types.is_binary_view(kind))


def _can_take(kind: Any) -> bool:
    if isinstance(kind, pa.BaseExtensionType):
        return _can_take(kind.storage_type)
    if _is_view(kind) or pa.types.is_run_end_encoded(kind):
        return False
    if pa.types.is_list_view(kind) or pa.types.is_large_list_view(kind):
        return True  # their values stay where they are, as a dictionary's do
    return all(_can_take(kind.field(i).type) for i in range(kind.num_fields))


def _counting(count: int, first: int = 0) -> Any:
    return pc.cumulative_sum(pa.repeat(1, count), start=first - 1)


def _take_runs(chunks: list[Any], indices: Any) -> list[Any]:
    """Moves each row's run number. Short run ends may need several chunks."""
    kind = chunks[0].type
    values, numbers, runs_before = [], [], 0
    for chunk in filter(len, chunks):
        first, count = chunk.find_physical_offset(), chunk.find_physical_length()
        ends = chunk.run_ends.slice(first, count)
        numbered = pa.RunEndEncodedArray.from_arrays(ends, _counting(count, runs_before))
        numbers.append(pc.run_end_decode(numbered.slice(chunk.offset, len(chunk))))
        values.append(chunk.values.slice(first, count))
        runs_before += count
    moved, joined = pa.concat_arrays(numbers).take(indices), pa.concat_arrays(values)
    most = min(len(moved), 2 ** (kind.run_end_type.bit_width - 1) - 1)
    pieces = (
        pc.run_end_encode(moved.slice(at, most), run_end_type=kind.run_end_type)
        for at in range(0, len(moved), most)
    )
    return [
        pa.RunEndEncodedArray.from_arrays(runs.run_ends, _take_column(joined, runs.values), kind)
        for runs in pieces
    ]


def _take_nested(nested: Any, indices: Any) -> Any:
    """Moves an array of that shape whose children count from 0, and then the children after them.

    `nested` must have no offset.
    """
    kind, children = nested.type, _children(nested)
    places = [_counting(len(child)) for child in children]
    moved = _with_children(nested, _shape(kind), places).take(indices)
    # Below a null, any value will do.
    taken = map(_take_column, children, (child.fill_null(0) for child in _children(moved)))
    return _with_children(moved, kind, list(taken))


def _children(nested: Any) -> list[Any]:
    if pa.types.is_struct(nested.type) or pa.types.is_union(nested.type):
        return [nested.field(i) for i in range(nested.type.num_fields)]
    return [nested.values]


def _with_children(nested: Any, kind: Any, children: list[Any]) -> Any:
    buffers = nested.buffers()[: kind.num_buffers]
    return pa.Array.from_buffers(kind, len(nested), buffers, children=children)


def _shape(kind: Any) -> Any:
    """A type with the same buffers of its own, and integers for children."""
    fields = [pa.field(str(i), pa.int64()) for i in range(kind.num_fields)]
    if pa.types.is_struct(kind):
        return pa.struct(fields)
    if pa.types.is_union(kind):
        return pa.union(fields, kind.mode, kind.type_codes)
    if pa.types.is_large_list(kind):
        return pa.large_list(pa.int64())
    return pa.list_(pa.int64(), getattr(kind, "list_size", -1))  # a map is a list too
