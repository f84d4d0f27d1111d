"""Unites the schemas of several files, by the names of their columns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import pyarrow as pa

from .._errors import InputError
from .._urls import printable
from . import leaves

# Within each, the united type holds every value of the others, or else the cast fails.
_FAMILIES = (
    pa.types.is_integer,
    pa.types.is_floating,
    pa.types.is_decimal,
    pa.types.is_timestamp,
    pa.types.is_time,
    pa.types.is_duration,
)
# The metadata of a field that gives its values their meaning: an extension type, or Polars' Enum.
_TYPE_KEYS = (b"ARROW:extension:", b"_PL_ENUM_VALUES")
_CURE = "Cast one to the other."


def unite(schemas: Sequence[tuple[str, Any]], warn: Callable[[str], None]) -> Any:
    """Takes each file's name and schema. The first's columns come first."""
    first = schemas[0][1]
    if all(schema.equals(first, check_metadata=True) for _, schema in schemas):
        return first
    _compare_metadata(schemas, warn)
    if all(schema.equals(first) for _, schema in schemas):
        return first
    fields: dict[str, tuple[str, Any]] = {}  # each with the file that settled its type
    told: set[tuple[str, Any]] = set()
    for name, schema in schemas:
        if len(set(schema.names)) < len(schema):
            raise InputError(
                f"{name}: two of its columns have one name, so they cannot be matched with those "
                "of the other files. Rename one."
            )
        for field in schema:
            earlier_name, earlier = fields.setdefault(field.name, (name, field))
            if not earlier.equals(field):
                united, warning = _unite_fields(earlier_name, earlier, name, field)
                if warning and (field.name, united.type) not in told:
                    told.add((field.name, united.type))
                    warn(warning)
                fields[field.name] = earlier_name if united.type == earlier.type else name, united
    united = pa.schema(field for _, field in fields.values())
    lacking = _find_lacking(united, schemas)
    for place, names in lacking.items():
        others = f", nor have {len(names) - 1:,} more of the files" * (len(names) > 1)
        label = leaves.label(place)
        warn(f"{names[0]}: it has no column {label}{others}, so its rows get nulls there.")
    return pa.schema(f.with_nullable(f.nullable or (f.name,) in lacking) for f in united)


def _find_lacking(united: Any, schemas: Sequence[tuple[str, Any]]) -> dict[leaves.Place, list[str]]:
    """The outermost columns and fields that a file lacks, with the names of those files."""
    places = [place for place, _ in leaves.all_fields(united)]
    lacking: dict[leaves.Place, list[str]] = {}
    for name, schema in schemas:
        own = {place for place, _ in leaves.all_fields(schema)}
        filled = {()} | {place[:-1] for place in own}  # a column of nulls has no fields to lack
        for place in places:
            if place not in own and place[:-1] in filled:
                lacking.setdefault(place, []).append(name)
    return lacking


def _compare_metadata(schemas: Sequence[tuple[str, Any]], warn: Callable[[str], None]) -> None:
    earliest: dict[leaves.Place, tuple[str, dict[bytes, bytes]]] = {}
    told = set()
    for name, schema in schemas:
        for place, field in leaves.all_fields(schema):
            if pa.types.is_null(field.type):
                continue
            own = field.metadata or {}
            earlier_name, earlier = earliest.setdefault(place, (name, own))
            for key in sorted({key for key, _ in own.items() ^ earlier.items()}):
                difference = (
                    f"{name}: {leaves.label(place)} differs from that of {earlier_name} in its "
                    f'metadata "{printable(key.decode(errors="replace"))}"'
                )
                if key.startswith(_TYPE_KEYS):
                    raise InputError(f"{difference}, which is part of its type. {_CURE}")
                if key not in told:
                    told.add(key)
                    warn(f"{difference}. The earlier file's is kept.")


def _unite_fields(earlier_name: str, earlier: Any, name: str, field: Any) -> tuple[Any, str]:
    """The united field, and a warning if a type is widened."""
    ours, theirs = _plain(field), _plain(earlier)
    if ours.type == theirs.type:
        return earlier.with_nullable(earlier.nullable or field.nullable), ""
    conflict = (
        f"{name}: {leaves.label((field.name,))} holds {printable(str(field.type))}, but in "
        f"{earlier_name} it holds {'another ' * (str(field.type) == str(earlier.type))}"
        f"{printable(str(earlier.type))}"
    )
    refusal = InputError(f"{conflict}, so the files cannot be one table. {_CURE}")
    try:
        both = [pa.schema([theirs]), pa.schema([ours])]
        united = pa.unify_schemas(both, promote_options="permissive").field(0)
    except pa.ArrowException:
        raise refusal from None
    types = dict(leaves.leaves([united]))
    changed = [
        (kind, types.get(place))
        for place, kind in leaves.leaves([theirs, ours])
        if kind != types.get(place) and not pa.types.is_null(kind)
    ]
    if not all(any(has(old) and has(new) for has in _FAMILIES) for old, new in changed):
        raise refusal
    warning = f"{conflict}. It becomes {printable(str(united.type))}, which keeps every value."
    return united, warning if changed else ""


def _plain(field: Any) -> Any:
    """Without the differences that exist only in Arrow."""

    def plain(_: leaves.Place, kind: Any) -> Any:
        kind = kind.value_type if pa.types.is_dictionary(kind) else kind
        if pa.types.is_large_string(kind) or pa.types.is_string_view(kind):
            return pa.string()
        is_binary = pa.types.is_large_binary(kind) or pa.types.is_binary_view(kind)
        return pa.binary() if is_binary else kind

    return leaves.retyped(field, plain)
