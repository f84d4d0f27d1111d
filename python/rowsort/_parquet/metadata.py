"""Key-value metadata. It is kept as it is, but for the entries that the sort would make untrue."""

from __future__ import annotations

import base64
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .._errors import InputError
from .._urls import printable
from .files import File

Metadata = dict[bytes, bytes]

_ARROW = b"ARROW:schema"
_PANDAS = b"pandas"
_GEO = b"geo"
_SPARK = b"org.apache.spark.sql.parquet.row.metadata"
_SPARK_CALENDARS = (b"org.apache.spark.legacyDateTime", b"org.apache.spark.legacyINT96")
_AVRO = (b"parquet.avro.schema", b"avro.schema")
_SPARK_TYPES = {"int32": "integer", "int64": "long", "double": "double", "string": "string"}
_UNNAMED_INDEX = "__index_level_0__"


@dataclass(frozen=True)
class RangeIndex:
    """pandas keeps consecutive labels in the metadata, where they would not move with the rows."""

    column: str
    name: object
    labels: list[range | None]  # for each file


def find_range_index(files: Sequence[File]) -> RangeIndex | None:
    """None if the labels are only the rows' numbers."""
    found = [_range_of(file) for file in files]
    ranges = [each for each in found if each]
    if not ranges:
        return None
    name = ranges[0][0]
    is_free = isinstance(name, str) and not any(
        name in file.schema.names for file, each in zip(files, found, strict=True) if each
    )
    column = str(name) if is_free else _UNNAMED_INDEX
    is_counting = all(labels == range(len(labels)) for _, labels in ranges)
    if name is None and is_counting and not any(column in file.schema.names for file in files):
        return None
    return RangeIndex(column, name, [each and each[1] for each in found])


def _range_of(file: File) -> tuple[object, range] | None:
    try:
        (index,) = json.loads(file.metadata[_PANDAS])["index_columns"]
        labels = range(index["start"], index["stop"], index["step"])
        # pyarrow ignores a range of another length.
        return (index["name"], labels) if len(labels) == file.rows else None
    except (KeyError, OverflowError, TypeError, ValueError):
        return None


def unite(files: Sequence[File], warn: Callable[[str], None]) -> Metadata:
    """Where files differ, the first that has the key decides."""
    entries = [dict(file.metadata) for file in files]
    if len({each.get(_GEO) for each in entries}) > 1:
        for each in entries:
            _edit(each, _GEO, _forget_extents)
    united: Metadata = {}
    owners: dict[bytes, str] = {}
    for file, each in zip(files, entries, strict=True):
        for key in (key for key in each if key not in united):
            united[key], owners[key] = each[key], file.name
    for key in (key for key in united if key not in (_ARROW, _PANDAS, _SPARK)):
        others = (
            file for file, each in zip(files, entries, strict=True) if each.get(key) != united[key]
        )
        if (other := next(others, None)) is None:
            continue
        shown = printable(key.decode(errors="replace"))
        difference = f'{other.name}: it differs from {owners[key]} in the metadata "{shown}"'
        if key in _SPARK_CALENDARS:
            raise InputError(
                f"{difference}, so Spark reads their old dates by different calendars. Write them "
                "again with one rebase mode."
            )
        warn(f"{difference}, which is taken from the latter.")
    return united


def _forget_extents(geo: Any) -> None:
    """Those of one file would have readers skip the others' rows."""
    for column in geo["columns"].values():
        column.pop("bbox", None)
        column["geometry_types"] = []


def for_output(
    metadata: Metadata, files: Sequence[File], schema: Any, index: RangeIndex | None
) -> Metadata:
    """`schema` is that of the output, as pyarrow is to read it."""
    result, first = dict(metadata), files[0]
    if index:
        _edit(result, _PANDAS, lambda pandas: _name_index(pandas, index))
    if not schema.equals(first.schema):
        _describe_columns(result, first.schema, schema)
        _edit(result, _PANDAS, lambda pandas: _describe_to_pandas(pandas, files, schema))
    if _ARROW in result and (result != first.metadata or not schema.equals(first.schema)):
        # pyarrow takes the other entries from inside this one.
        others = {key: value for key, value in result.items() if key != _ARROW}
        result[_ARROW] = base64.b64encode(schema.with_metadata(others).serialize())
    return result


def _describe_columns(metadata: Metadata, first: Any, schema: Any) -> None:
    """Spark and Avro go by their own copy of the schema. Without one, they go by Parquet's."""
    added = list(schema)[len(first) :]
    is_extended = list(schema)[: len(first)] == list(first)

    def extend(spark: Any) -> None:
        spark["fields"] += [
            {"name": f.name, "type": _SPARK_TYPES[str(f.type)], "nullable": True, "metadata": {}}
            for f in added
        ]

    if is_extended and all(str(field.type) in _SPARK_TYPES for field in added):
        _edit(metadata, _SPARK, extend)
    else:
        metadata.pop(_SPARK, None)
    for key in _AVRO:
        metadata.pop(key, None)


def _describe_to_pandas(pandas: Any, files: Sequence[File], schema: Any) -> None:
    """It would cast a column that was widened back, and parse a new name as it does the others."""
    owner = next(file for file in files if _PANDAS in file.metadata)
    for entry in pandas["columns"]:
        name = entry["field_name"]
        kind = _type_of(name, schema)
        if _type_of(name, owner.schema) in (kind, None):
            continue
        entry |= {"numpy_type": "object", "pandas_type": "object"}
        for file in files:
            if _PANDAS in file.metadata and _type_of(name, file.schema) == kind:
                theirs = json.loads(file.metadata[_PANDAS])["columns"]
                entry |= next((each for each in theirs if each["field_name"] == name), {})
                break
    has_new_names = not {entry["field_name"] for entry in pandas["columns"]}.issuperset(
        schema.names
    )
    levels = [level["pandas_type"] for level in pandas["column_indexes"]]
    if has_new_names and levels not in (["unicode"], ["object"]):
        pandas["column_indexes"] = []


def _type_of(name: str, schema: Any) -> Any:
    position = schema.get_field_index(name)
    return schema.field(position).type if position >= 0 else None


def _name_index(pandas: Any, index: RangeIndex) -> None:
    if pandas["index_columns"] == [index.column]:
        return
    pandas["index_columns"] = [index.column]
    entry = {"name": index.name, "field_name": index.column, "metadata": None}
    pandas["columns"].append({**entry, "pandas_type": "int64", "numpy_type": "int64"})


def _edit(metadata: Metadata, key: bytes, change: Callable[[Any], None]) -> None:
    """An entry that is not the JSON it should be is of no use to any reader, and stays."""
    try:
        value = json.loads(metadata[key])
        change(value)
    except (AttributeError, KeyError, TypeError, ValueError):
        return
    metadata[key] = json.dumps(value).encode()
