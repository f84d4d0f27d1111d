"""How pandas gives a column to the native module, and how its rows are put in an order."""

from __future__ import annotations

import array
from typing import Any

from . import _lists, _native
from ._errors import no_key


def column(series: Any, label: str) -> _native.Column:
    kind = series.dtype
    if kind.name == "category" and not _is_exported(kind.categories.dtype):
        # Bins, as pandas.cut makes them, need not be marked as ordered.
        if kind.ordered or kind.categories.dtype.type.__name__ == "Interval":
            return _by_codes(series.cat.codes, kind.categories)
        return _lists.column(series.tolist(), label)
    if kind.type.__name__ == "Period" and not _is_sparse(kind):
        return _by_codes(*series.factorize(sort=True))
    if not _is_exported(kind) and kind.type.__name__ != "Interval":
        return _lists.column(series.tolist(), label)
    try:
        stream = series.reset_index(drop=True).to_frame("key").__arrow_c_stream__()
    except (NotImplementedError, TypeError, ValueError) as error:
        raise no_key(label, f"values of the type {kind}") from error
    return _native.read_stream(stream, True)[0]


def take(table: Any, order: array.array[int]) -> Any:
    """A table's take() makes floats of sparse integers with gaps. That of their array does not."""
    result = table.take(order)
    if table.ndim == 1:
        if _is_sparse(table.dtype):
            return type(table)(table.array.take(order), index=result.index, name=table.name)
        return result
    for position, kind in enumerate(table.dtypes):
        if _is_sparse(kind):
            result.isetitem(position, table.iloc[:, position].array.take(order))
    return result


def _is_sparse(kind: Any) -> bool:
    return type(kind).__name__ == "SparseDtype"


def _is_exported(kind: Any) -> bool:
    """Arrow has no type for these, or for a mixture such as a spreadsheet's numbers and notes."""
    return not (
        kind.type.__name__ in ("object_", "longdouble", "Period", "Interval")
        or getattr(kind, "storage", "") == "python"
        or _is_sparse(kind)
    )


def _by_codes(codes: Any, values: Any) -> _native.Column:
    places = [None if code < 0 else code for code in codes.tolist()]
    return _lists.ordered_column(places, values.tolist())
