"""INT96 timestamps are a day and its nanoseconds. pyarrow reads them into 64 bits, where they wrap
or lose digits in silence, so each column is first surveyed for a unit that holds all its values.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from .._errors import InputError
from . import leaves
from .files import File, Follower

_DAY_MILLIS = 86_400_000
_MOST_MILLIS_IN_NANOS = 2**63 // 10**6 - 1
_MOST_MILLIS_IN_MICROS = 2**63 // 10**3 - 1
# Spark gives a negative day, and negative nanoseconds, to times before 4713 BC. It does so too
# after the year 287,000, where its count of microseconds wraps; that wraps back as it is read.
# pyarrow takes both for unsigned, and so adds 2**32 days and 2**64 nanoseconds.
_LEAST_MILLIS_OF_NEGATIVE_DAY = 2**30 * _DAY_MILLIS
_UNSIGNED_DAY_MICROS = 2**32 * _DAY_MILLIS * 1000 % 2**64
_UNSIGNED_NANOS_MICROS, _UNSIGNED_NANOS_REST = divmod(2**64, 1000)
_JULIAN_MILLIS = 2_440_588 * _DAY_MILLIS


@dataclass(frozen=True)
class Reading:
    unit: str
    has_negative_days: bool = False


def choose_reading(files: list[File], name: str, stays_int96: bool) -> Reading:
    """Microseconds are preferred for a column that is to become INT64, since Spark reads those."""
    label, beyond_nanos, has_negative_days = leaves.label((name,)), None, False
    for file, (millis,) in _survey(files, name, "ms"):
        is_negative = pc.greater(millis, _LEAST_MILLIS_OF_NEGATIVE_DAY)
        signed = pc.if_else(is_negative, pc.subtract(millis, 2**32 * _DAY_MILLIS), millis)
        least, most = (value or 0 for value in pc.min_max(signed).as_py().values())
        has_negative_days |= bool(pc.any(is_negative).as_py())
        is_nested = file.schema.field(name).type.num_fields > 0
        if (
            most > _MOST_MILLIS_IN_MICROS
            or least < -_MOST_MILLIS_IN_MICROS - _JULIAN_MILLIS
            or (has_negative_days and is_nested)
        ):
            raise InputError(
                f"{file.name}: {label} has an INT96 timestamp so far from our time that pyarrow "
                "cannot carry it. Correct it, or leave the column out."
            )
        if max(most, -least) > _MOST_MILLIS_IN_NANOS:
            beyond_nanos = beyond_nanos or file
    if stays_int96 and not beyond_nanos:
        return Reading("ns")
    if not any(_has_nanos(*units) for _, units in _survey(files, name, "ms", "us", "ns")):
        return Reading("us", has_negative_days)
    if not beyond_nanos:
        return Reading("ns")
    raise InputError(
        f"{beyond_nanos.name}: {label} has INT96 timestamps outside the years 1678 to 2261, and "
        "some with nanoseconds. pyarrow can carry only one of the two. Round them to microseconds."
    )


def reader_of(file: File, position: int, reading: Reading) -> Callable[[int], Any]:
    """Gives so many more rows of that column."""
    if not reading.has_negative_days:
        return Follower(file, position, reading.unit).take
    followers = [Follower(file, position, unit) for unit in ("ms", "us", "ns")]

    def take(rows: int) -> Any:
        millis, micros, nanos = (each.take(rows).view(pa.int64()) for each in followers)
        is_negative = pc.greater(millis, _LEAST_MILLIS_OF_NEGATIVE_DAY)
        has_negative_nanos = pc.equal(_rest(micros, nanos), _UNSIGNED_NANOS_REST)
        excess = pc.add(
            _UNSIGNED_DAY_MICROS, pc.if_else(has_negative_nanos, _UNSIGNED_NANOS_MICROS, 0)
        )
        return pc.if_else(is_negative, pc.subtract(micros, excess), micros).view(pa.timestamp("us"))

    return take


def _survey(files: list[File], name: str, *units: str) -> Iterator[tuple[File, list[Any]]]:
    """Some values of one of the column's INT96 leaves at a time, as integers in each unit."""
    for file in (file for file in files if name in file.int96_columns):
        with file.explained():
            reader = file.open(units[0])
            numbers = leaves.leaf_numbers(file.schema)
            for position in file.schema.get_all_field_indices(name):
                kinds = [reader.metadata.schema.column(i).physical_type for i in numbers[position]]
                followers = [Follower(file, position, unit) for unit in units[1:]]
                for batch in file.batches(reader, [position]):
                    columns = [batch.column(0), *(each.take(len(batch)) for each in followers)]
                    for kind, *arrays in zip(kinds, *map(leaves.leaf_arrays, columns), strict=True):
                        if kind == "INT96":
                            yield file, [array.view(pa.int64()) for array in arrays]


def _rest(micros: Any, nanos: Any) -> Any:
    """The nanoseconds past each microsecond. Both sides wrap alike."""
    return pc.subtract(nanos, pc.multiply(micros, 1000))


def _has_nanos(millis: Any, micros: Any, nanos: Any) -> bool:
    rest = _rest(micros, nanos)
    is_sign = pc.and_(
        pc.greater(millis, _LEAST_MILLIS_OF_NEGATIVE_DAY), pc.equal(rest, _UNSIGNED_NANOS_REST)
    )
    return bool(pc.any(pc.and_not(pc.not_equal(rest, 0), is_sign)).as_py())
