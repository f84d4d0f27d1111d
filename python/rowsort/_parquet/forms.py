"""Finds how to have pyarrow write each leaf in the form that it had, and tells where it cannot."""

from __future__ import annotations

import json
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from .._errors import InputError
from .._urls import printable
from . import leaves
from .storage import Form
from .table import Table

_SHOWN = 3


class _Geometry(pa.ExtensionType):  # type: ignore[misc]
    """pyarrow writes GEOMETRY and GEOGRAPHY only from a type of this name. It is not registered."""

    def __init__(self, storage: Any, details: bytes) -> None:
        self._details = details
        super().__init__(storage, "geoarrow.wkb")

    def __arrow_ext_serialize__(self) -> bytes:
        return self._details

    @classmethod
    def __arrow_ext_deserialize__(cls, storage: Any, details: bytes) -> _Geometry:
        return cls(storage, details)


class Layout:
    """The schema to write, which is laid out in memory as `schema` is, and the writer's options."""

    def __init__(self, table: Table, schema: Any) -> None:
        self._table = table
        _refuse_lost_types(table)
        self.schema = pa.schema(leaves.retyped(field, self._annotated) for field in schema)
        self.places = [place for place, _ in leaves.leaves(self.schema)]
        times = [dict(form.logical) for form in table.forms if form.annotation == "Time"]
        self.options: dict[str, Any] = {
            "store_schema": False,  # it is among the metadata, if the input had it
            "use_deprecated_int96_timestamps": table.stays_int96,
            "store_decimal_as_integer": any(
                form.annotation == "Decimal" and form.physical.startswith("INT")
                for form in table.forms
            ),
            "write_time_adjusted_to_utc": bool(times) and times[0]["isAdjustedToUTC"],
        }
        self._name_elements(is_standard=False)
        if changes := len(self._changes()):
            self._name_elements(is_standard=True)
            if len(self._changes()) > changes:
                self._name_elements(is_standard=False)

    def _name_elements(self, *, is_standard: bool) -> None:
        """Those of lists are all called "element", or else keep their names in Arrow."""
        self.options["use_compliant_nested_type"] = is_standard
        self.forms = self._written_forms()

    def _annotated(self, place: leaves.Place, kind: Any) -> Any:
        """pyarrow reads these as plain bytes, and would write them so."""
        stored = self._table.storage.get(place)
        if stored is None or not (pa.types.is_binary(kind) or pa.types.is_large_binary(kind)):
            return kind
        logical = dict(next(iter(stored.forms)).logical)
        if logical.get("Type") == "Enum":
            return pa.string() if pa.types.is_binary(kind) else pa.large_string()
        if logical.get("Type") not in ("Geometry", "Geography"):
            return kind
        details = {"crs": logical.get("crs") or "OGC:CRS84"}
        if logical["Type"] == "Geography":
            details["edges"] = logical.get("algorithm", "spherical")
        return _Geometry(kind, json.dumps(details).encode())

    def _written_forms(self) -> list[Form]:
        try:
            written = self.try_writing(None).schema
        except (pa.ArrowException, OSError) as error:
            name, cause = self._table.files[0].name, printable(str(error).rstrip("."))
            raise InputError(f"{name}: pyarrow cannot write its schema: {cause}.") from None
        return [Form.of(written.column(i)) for i in range(len(self.places))]

    def try_writing(self, table: Any, **options: Any) -> Any:
        """The footer that some of the columns would get, or with None, all of them and no rows."""
        footers: list[Any] = []
        schema = self.schema if table is None else table.schema
        options = {**self.options, **options, "metadata_collector": footers}
        with pq.ParquetWriter(pa.MockOutputStream(), schema, **options) as writer:
            if table is not None:
                writer.write(table)
        return footers[0]

    def _changes(self) -> list[tuple[str, leaves.Place, Form, Form]]:
        """The leaves that are written in none of the forms that they had, with a file's name."""
        changes = []
        for place, new in zip(self.places, self.forms, strict=True):
            stored = self._table.storage.get(place)
            if stored is not None and new not in stored.forms:
                old, name = next(iter(stored.forms.items()))
                changes.append((name, place, old, new))
        return changes

    def warning(self) -> str | None:
        if not (changes := self._changes()):
            return None
        told = [
            f"{leaves.label(place)} was {_describe(old, new)} and is {_describe(new, old)}"
            for _, place, old, new in changes[:_SHOWN]
        ]
        more = f"; and {len(changes) - _SHOWN:,} more" * (len(changes) > _SHOWN)
        return (
            f"{changes[0][0]}: pyarrow cannot write every column in the form that it had. The "
            f"values are the same, but {'; '.join(told)}{more}."
        )


def _describe(form: Form, other: Form) -> str:
    """What sets it apart."""
    parts = []
    if (form.physical, form.length) != (other.physical, other.length):
        parts.append(form.physical + f"({form.length})" * (form.length > 0))
    if form.logical != other.logical:
        details = ", ".join(f"{name}={value}" for name, value in form.logical if name != "Type")
        annotation = {"": "unannotated", "Undefined": "of an unknown type"}.get(form.annotation)
        parts.append(annotation or form.annotation.upper() + f"({details})" * bool(details))
    if form.path != other.path:
        parts.append(f"at {form.path}")
    return printable(" ".join(parts))


def _refuse_lost_types(table: Table) -> None:
    """Without their annotations, other readers would take these for bytes."""
    lost = [(file.name, "a column", "VARIANT") for file in table.files if file.has_variant]
    for place, stored in table.storage.items():
        for form, name in stored.forms.items():
            if form.annotation == "Interval":
                lost.append((name, leaves.label(place), "INTERVAL"))
    if lost:
        name, label, kind = lost[0]
        raise InputError(
            f"{name}: {label} is of the type {kind}, which pyarrow cannot write. Cast it to "
            "another type, or leave it out."
        )
