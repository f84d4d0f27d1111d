"""The Parquet files of one call as one table, with one schema."""

from __future__ import annotations

import bisect
import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from .. import _native
from .._errors import InputError, UsageError
from .._urls import printable
from . import leaves, metadata, partitions, schemas
from .batch_size import BatchSize
from .files import File
from .storage import Storage

if TYPE_CHECKING:
    from .int96 import Reading

# Files of one row group each do not show how large their writer would have made it.
_USUAL_GROUP_ROWS = 2**17

# Gives one column of a batch, from the number of its first row in the file, and its length.
Filler = Callable[[int, int], Any]


class Table:
    def __init__(self, call: _native.ParquetCall, urls: Sequence[str]) -> None:
        _refuse_versioned(call)
        self.name = call.given[0]
        self.batch_size = BatchSize()
        self.files = [
            File(call, i, path, self.batch_size)
            for i, path in enumerate(call.paths)
            if call.size(i)
        ]
        self.size = sum(file.size for file in self.files)
        self.storage: dict[leaves.Place, Storage] = {}
        for file in self.files:
            file.survey(self.storage)
            if file.schema.equals(self.files[0].schema, check_metadata=True):
                file.schema = self.files[0].schema  # to hold one copy
        self.rows = sum(file.rows for file in self.files)
        self.forms = [form for stored in self.storage.values() for form in stored.forms]

        self._readings = self._choose_readings()
        self._partitions = partitions.find([*call.given, *urls], [file.path for file in self.files])
        self.index = metadata.find_range_index(self.files)
        whole = [(file.name, self._whole_schema(i)) for i, file in enumerate(self.files)]
        self.schema = schemas.unite(whole, call.warn)
        self.coded_columns = [i for i, field in enumerate(self.schema) if self._is_coded(field)]
        self.read_schema = pa.schema(map(self._read_field, self.schema))

        most = max(max(file.group_rows, default=1) for file in self.files)
        has_groups = any(len(file.group_rows) > 1 for file in self.files)
        self.group_rows = max(most, 1 if has_groups else _USUAL_GROUP_ROWS)

    @cached_property
    def stays_int96(self) -> bool:
        """pyarrow writes all the timestamps of a file in one way."""
        has_int96 = any(form.physical == "INT96" for form in self.forms)
        return has_int96 and not any(form.annotation == "Timestamp" for form in self.forms)

    def _choose_readings(self) -> dict[str, Reading]:
        names = sorted({name for file in self.files for name in file.int96_columns})
        if not names:
            return {}
        from . import int96  # whose pyarrow.compute is slow to load

        readings = {
            name: int96.choose_reading(self.files, name, self.stays_int96) for name in names
        }
        for file in self.files:
            if in_micros := {name for name in file.int96_columns if readings[name].unit == "us"}:
                file.take_in_micros(in_micros)
        return readings

    def _whole_schema(self, number: int) -> Any:
        """With the columns that a file's path and its metadata stand for."""
        schema = self.files[number].schema
        for name, (kind, _) in self._implied_columns(number).items():
            schema = schema.append(pa.field(name, kind))
        return schema

    def _implied_columns(self, number: int) -> dict[str, tuple[Any, Filler]]:
        implied = {
            name: (kind, _repeating(pa.scalar(values[number], kind)))
            for name, (kind, values) in self._partitions.items()
        }
        if self.index and (labels := self.index.labels[number]) is not None:
            implied[self.index.column] = pa.int64(), _counting(labels)
        own = self.files[number].schema.names
        return {name: column for name, column in implied.items() if name not in own}

    def _is_coded(self, field: Any) -> bool:
        """Strings of few values are quicker to read, to sort and to write as a dictionary."""
        stored = self.storage.get((field.name,))
        return (
            stored is not None
            and stored.has_few_values
            and not pa.types.is_dictionary(field.type)
            and not isinstance(field.type, pa.BaseExtensionType)
            and len(self.schema.get_all_field_indices(field.name)) == 1
            and len(stored.forms) == 1
            and all(
                form.physical == "BYTE_ARRAY" and form.annotation in ("String", "")
                for form in stored.forms
            )
        )

    def _read_field(self, field: Any) -> Any:
        kind = field.type
        if kind.num_fields:
            return leaves.retyped(field, _without_view)  # pyarrow cannot write a nested one
        if pa.types.is_dictionary(kind):
            # Categories may be more in all than the indexes of one row group can count.
            return field.with_type(pa.dictionary(pa.int32(), kind.value_type, kind.ordered))
        if not self._is_coded(field):
            return field
        is_text = next(iter(self.storage[field.name,].forms)).annotation == "String"
        return field.with_type(pa.dictionary(pa.int32(), pa.string() if is_text else pa.binary()))

    def require(self, columns: Sequence[int]) -> None:
        """Raises if a file lacks one of these, which hold keys."""
        for number, file in enumerate(self.files):
            known = {*file.schema.names, *self._implied_columns(number)}
            for name in (self.schema.field(column).name for column in columns):
                if name not in known and file.rows > 0:
                    raise UsageError(
                        f"{file.name}: it has no column {leaves.label((name,))}, which is a key."
                    )

    def batches(self, columns: Sequence[int]) -> Iterator[tuple[File, Any]]:
        """With those columns of read_schema."""
        schema = pa.schema(self.read_schema.field(column) for column in columns)
        self.batch_size.rows = 1  # whatever other columns have been read
        for number, file in enumerate(self.files):
            with file.explained():
                for batch in self._file_batches(number, columns, schema):
                    yield file, batch

    def _file_batches(self, number: int, columns: Sequence[int], schema: Any) -> Iterator[Any]:
        file = self.files[number]
        is_alike = file.schema.names == self.schema.names[: len(file.schema)]
        positions = {
            column: column if is_alike else file.schema.get_field_index(field.name)
            for column, field in zip(columns, schema, strict=True)
        }
        own = {column: at for column, at in positions.items() if 0 <= at < len(file.schema)}
        implied = self._implied_columns(number)
        fillers: dict[int, Filler] = {}
        for column, field in zip(columns, schema, strict=True):
            if column not in own:
                absent = field.type, _repeating(pa.nulls(1, field.type)[0])
                fillers[column] = implied.get(field.name, absent)[1]
            elif field.name in file.int96_columns and self._readings[field.name].unit != "ns":
                from . import int96

                take = int96.reader_of(file, own.pop(column), self._readings[field.name])
                fillers[column] = _following(take)

        numbers = leaves.leaf_numbers(file.schema)
        coded = [numbers[own[column]][0] for column in self.coded_columns if column in own]
        read = sorted(own.values()) or [0]
        places = {column: bisect.bisect_left(read, at) for column, at in own.items()}
        done = 0
        for batch in file.batches(file.open(dictionaries=coded), read):
            arrays = [
                batch.column(places[column]) if column in own else fillers[column](done, len(batch))
                for column in columns
            ]
            done += len(batch)
            cast = [_cast(file, array, field) for array, field in zip(arrays, schema, strict=True)]
            yield pa.RecordBatch.from_arrays(cast, schema=schema)


def _without_view(_: leaves.Place, kind: Any) -> Any:
    if pa.types.is_string_view(kind):
        return pa.string()
    return pa.binary() if pa.types.is_binary_view(kind) else kind


def _cast(file: File, array: Any, field: Any) -> Any:
    if array.type == field.type:
        return array
    try:
        return array.cast(field.type)
    except pa.ArrowException as error:
        raise InputError(
            f"{file.name}: {leaves.label((field.name,))} cannot become "
            f"{printable(str(field.type))}, as the other files need: {printable(str(error))}."
        ) from None


def _repeating(value: Any) -> Filler:
    return lambda _, rows: pa.repeat(value, rows)


def _counting(labels: range) -> Filler:
    def fill(first: int, rows: int) -> Any:
        some = labels[first : first + rows]
        return pa.arange(some.start, some.stop, some.step)

    return fill


def _following(take: Callable[[int], Any]) -> Filler:
    return lambda _, rows: take(rows)


def _refuse_versioned(call: _native.ParquetCall) -> None:
    """A table with a log also holds files that are replaced, and notes the rows of each."""
    for given in call.paths if call.is_replacing else call.given:
        path = Path(os.path.abspath(given))
        for folder in path.parents if call.is_replacing else [path]:
            for log, kind in (("_delta_log", "Delta Lake"), (".hoodie", "Hudi")):
                if os.path.isdir(folder / log):
                    raise InputError(
                        f"{printable(given)}: it is {'in ' * call.is_replacing}a {kind} table, "
                        "which only its log describes. Read that with its own library, and give "
                        "the result to rowsort.sorted()."
                    )
