"""The leaves of an Arrow schema, each of which Parquet stores as a column of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pyarrow as pa

from .._urls import printable

# Where a leaf lies, whatever names a file gives to the parts of its lists and maps.
Place = tuple[str, ...]


def _stored(kind: Any) -> Any:
    return kind.storage_type if isinstance(kind, pa.BaseExtensionType) else kind


def _children(kind: Any) -> list[tuple[str, Any]]:
    kind = _stored(kind)
    if pa.types.is_map(kind):
        return [("key", kind.key_field), ("value", kind.item_field)]
    if pa.types.is_struct(kind):
        return [(field.name, field) for field in kind]
    return [("", kind.value_field)] if kind.num_fields else []


def leaves(fields: Iterable[Any]) -> list[tuple[Place, Any]]:
    """Each one's place and type, in Parquet's order."""
    return [(place, each.type) for place, each in all_fields(fields) if not _children(each.type)]


def all_fields(fields: Iterable[Any], place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """Each one, and then those inside it."""
    for field in fields:
        own = place or (field.name,)
        yield own, field
        for name, child in _children(field.type):
            yield from all_fields([child], (*own, name))


def leaf_numbers(schema: Any) -> list[range]:
    """Those of each column."""
    numbers, first = [], 0
    for field in schema:
        numbers.append(range(first, first := first + len(leaves([field]))))
    return numbers


def leaf_paths(fields: Iterable[Any]) -> Iterator[tuple[int, ...]]:
    """The index of each field on the way to each leaf."""
    for index, field in enumerate(fields):
        children = [child for _, child in _children(field.type)]
        yield from ((index, *rest) for rest in (leaf_paths(children) if children else [()]))


def leaf_arrays(array: Any) -> list[Any]:
    if isinstance(array, pa.ExtensionArray):
        return leaf_arrays(array.storage)
    if pa.types.is_struct(array.type):
        return [leaf for i in range(array.type.num_fields) for leaf in leaf_arrays(array.field(i))]
    return leaf_arrays(array.values) if array.type.num_fields else [array]


def retyped(field: Any, retype: Callable[[Place, Any], Any], place: Place = ()) -> Any:
    """With other types for its leaves. One that is inside an extension type keeps its own."""
    kind, place = field.type, place or (field.name,)
    if not (children := _children(kind)):
        return field.with_type(retype(place, kind))
    fields = [retyped(child, retype, (*place, name)) for name, child in children]
    if fields == [child for _, child in children] or isinstance(kind, pa.BaseExtensionType):
        return field
    if pa.types.is_map(kind):
        return field.with_type(pa.map_(*fields, keys_sorted=kind.keys_sorted))
    if pa.types.is_struct(kind):
        return field.with_type(pa.struct(fields))
    if pa.types.is_list_view(kind) or pa.types.is_large_list_view(kind):
        view = pa.list_view if pa.types.is_list_view(kind) else pa.large_list_view
        return field.with_type(view(*fields))
    if pa.types.is_large_list(kind):
        return field.with_type(pa.large_list(*fields))
    return field.with_type(pa.list_(*fields, getattr(kind, "list_size", -1)))


def label(place: Place) -> str:
    """For messages."""
    return '"' + printable(".".join(filter(None, place))) + '"'
