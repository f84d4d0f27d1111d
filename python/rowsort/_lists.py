"""Turns a list of Python values into a column that the native module reads."""

import array
import datetime
import decimal
import numbers
import sys
from collections.abc import Sequence
from typing import Any

from . import _native
from ._errors import no_key

_INT64 = range(-(2**63), 2**63)
_WHOLE_FLOATS = range(-(2**53), 2**53)
_DECIMAL256_DIGITS = 76
_FRACTION_DIGITS = 50
# In NumPy's units. A year is 365.25 days, as in a `duration` key.
_SECONDS = {"Y": 31_557_600, "M": 2_629_800, "W": 604_800, "D": 86_400, "h": 3600, "m": 60, "s": 1}
_NANOS = {unit: seconds * 10**9 for unit, seconds in _SECONDS.items()}
_NANOS |= {"ms": 10**6, "us": 1000, "ns": 1, "generic": 1}
_PLACES_BELOW_NANOS = {"ps": 3, "fs": 6, "as": 9}


def column(values: Sequence[Any], label: str) -> _native.Column:
    """Numbers are compared as they are. Anything else is read as a file's cell would be."""
    if strings := _native.text_column(values):
        return strings
    values = [None if _is_missing(value) else value for value in values]
    kinds = set(map(type, values)) - {type(None)}
    if {kind.__name__ for kind in kinds} == {"Period"}:
        return _period_column(values)
    if any(map(_outgrows_floats, kinds)):
        values = [_decimal(value) if _outgrows_floats(type(value)) else value for value in values]
        kinds = set(map(type, values)) - {type(None)}
    are_numbers = kinds != {bool} and all(map(_is_number, kinds))
    if are_numbers and (typed := _number_column(values, kinds)):
        return typed
    for kind in kinds:
        is_complex = issubclass(kind, numbers.Complex) and not issubclass(kind, numbers.Real)
        # An array prints only some of its values, and rounds them.
        is_array = hasattr(kind, "__array__") and hasattr(kind, "__len__")
        is_array = is_array and not issubclass(kind, (str, bytes))
        has_no_text = is_array or getattr(kind, "__str__", None) is object.__str__
        if is_complex or (has_no_text and not _is_number(kind)):
            raise no_key(label, f"a {kind.__name__}")
    return _text_column(values)


def ordered_column(places: Sequence[int | None], values: Sequence[Any]) -> _native.Column:
    """Each row has the value at its place, and sorts by that place."""
    indices = _number_column(places, {int}) if places else _text_column([])
    assert indices
    are_periods = all(type(value).__name__ == "Period" for value in values)
    return _native.dictionary_column(indices, _text_column(values)).ordered("date" * are_periods)


def _text_column(values: Sequence[Any]) -> _native.Column:
    cells = _native.text_column([_cell(value) for value in values])
    assert cells
    return cells


def _period_column(periods: Sequence[Any]) -> _native.Column:
    def start(period: Any) -> tuple[int, int, int]:
        """Frequencies may differ. The second holds years that a Timestamp cannot."""
        first, last = (period.asfreq("s", end).ordinal for end in ("start", "end"))
        return first, last, period.ordinal

    distinct = sorted({period for period in periods if period is not None}, key=start)
    places = {period: place for place, period in enumerate(distinct)}
    return ordered_column(list(map(places.get, periods)), distinct)


def _is_missing(value: object) -> bool:
    if isinstance(value, decimal.Decimal):
        return value.is_nan()
    name = type(value).__name__
    if isinstance(value, (float, int, numbers.Real)) or name == "datetime64":
        return value != value
    return name in ("NAType", "NaTType")  # those of pandas


def _is_number(kind: type) -> bool:
    # NumPy's durations pass for integers.
    return issubclass(kind, (numbers.Real, decimal.Decimal)) and kind.__name__ != "timedelta64"


def _outgrows_floats(kind: type) -> bool:
    is_fraction = issubclass(kind, numbers.Rational) and not issubclass(kind, numbers.Integral)
    return is_fraction or kind.__name__ == "longdouble"


def _cell(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    name = type(value).__name__
    if name in ("bool", "bool_"):  # NumPy's too
        return "true" if value else "false"
    if isinstance(value, bytes):
        return value.decode("utf-8", "surrogateescape")
    if isinstance(value, datetime.timedelta):
        micros = value // datetime.timedelta(microseconds=1)
        return f"{micros * 1000 + getattr(value, 'nanoseconds', 0)}ns"
    if name in ("timedelta64", "datetime64"):
        return _numpy_time(value)
    return str(value)


def _numpy_time(value: Any) -> str:
    unit, step = sys.modules["numpy"].datetime_data(value.dtype)
    if value.dtype.kind == "M":  # a lone year or hour would not be read as a date
        finer = {"Y": "D", "M": "D", "h": "m"}.get(unit)
        return str(value.astype(f"datetime64[{finer}]") if finer else value)
    count = int(value.astype("int64")) * step
    if unit in _NANOS:
        return f"{count * _NANOS[unit]}ns"
    return f"{decimal.Decimal(f'{count}e-{_PLACES_BELOW_NANOS[unit]}'):f}ns"


def _number_column(values: Sequence[Any], kinds: set[type]) -> _native.Column | None:
    """None if no Arrow type holds them all exactly."""
    bits = "".join(["0" if value is None else "1" for value in reversed(values)])
    validity = int(bits, 2).to_bytes(len(values) // 8 + 1, "little")
    values = [0 if value is None else value for value in values]
    whole = {kind for kind in kinds if issubclass(kind, numbers.Integral)} | {int}
    integers = [int(value) for value in values if type(value) in whole] or [0]
    extremes = min(integers), max(integers)

    def typed(format: str, data: bytes) -> _native.Column:
        return _native.number_column(format, len(values), validity, data)

    if kinds <= whole and all(end in _INT64 for end in extremes):
        return typed("l", array.array("q", integers).tobytes())
    if decimal.Decimal not in kinds and all(end in _WHOLE_FLOATS for end in extremes):
        return typed("g", array.array("d", values).tobytes())

    exact = [_decimal(value) for value in values]
    if not all(value.is_finite() for value in exact):
        return None
    scale = max(-int(value.as_tuple().exponent) for value in exact)
    if max(value.adjusted() for value in exact) + scale >= _DECIMAL256_DIGITS:
        return None
    context = decimal.Context(prec=_DECIMAL256_DIGITS)
    units = (int(value.scaleb(scale, context)) for value in exact)
    data = b"".join(unit.to_bytes(32, "little", signed=True) for unit in units)
    return typed(f"d:{_DECIMAL256_DIGITS},{scale},256", data)


def _decimal(value: Any) -> decimal.Decimal:
    if isinstance(value, decimal.Decimal):
        return value
    if isinstance(value, numbers.Integral):
        return decimal.Decimal(int(value))
    if isinstance(value, numbers.Rational):
        context = decimal.Context(prec=_FRACTION_DIGITS)
        return context.divide(int(value.numerator), int(value.denominator))
    return decimal.Decimal(str(value) if _outgrows_floats(type(value)) else repr(float(value)))
