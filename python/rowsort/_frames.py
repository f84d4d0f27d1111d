"""Tables in memory: how each kind gives its columns, and how its rows are put in an order.

A library is looked for only among the modules that are already imported.
"""

from __future__ import annotations

import array
import importlib
import itertools
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import _duckdb, _lists, _native, _pandas
from ._errors import UsageError
from ._options import FrameOptions, Keys, Options


@dataclass(frozen=True)
class Frame:
    names: list[str]
    rows: int
    column: Callable[[int], _native.Column]  # only the keys are converted


_EMPTY_LIST = Frame([], 0, lambda _: _lists.column([], ""))  # with no names to check keys against


def argsort(table: Any, keys: Keys, options: FrameOptions) -> tuple[array.array[int], list[str]]:
    """The row numbers, and the warnings."""
    name = type(table).__name__
    _check_options(options)
    return _order(_open(table, name, bool(keys)), name, keys, options)


def sort(table: Any, keys: Keys, options: FrameOptions) -> tuple[Any, list[str]]:
    """The rows in order, and the warnings."""
    name = type(table).__name__
    _check_options(options)
    if _is(table, "duckdb", "DuckDBPyRelation"):
        return _sort_relation(table, name, keys, options)
    held = table if _can_take(table) else _read_once(table)
    order, warnings = _order(_open(held, name, bool(keys)), name, keys, options)
    result = _take(held, order)
    return result.to_reader() if _is(table, "pyarrow", "RecordBatchReader") else result, warnings


def _sort_relation(
    relation: Any, name: str, keys: Keys, options: FrameOptions
) -> tuple[Any, list[str]]:
    positions = range(len(relation.columns))
    _duckdb.refuse_lossy(relation, positions)  # before the query runs
    held = _read_once(_duckdb.with_marks(relation))
    frame = _open_relation(relation, held)
    for position in positions:
        frame.column(position)
    order, warnings = _order(frame, name, keys, options)
    return _duckdb.relation_like(relation, _take(held.select(positions), order)), warnings


def _is(table: object, module: str, *classes: str) -> bool:
    library = sys.modules.get(module)
    return isinstance(table, tuple(getattr(library, name, ()) for name in classes))


def _check_options(options: FrameOptions) -> None:
    for keyword, value in options.items():
        is_for_files = keyword in Options.__annotations__.keys() - FrameOptions.__annotations__
        if is_for_files and value is not None and value is not False:
            raise UsageError(f"{keyword}= applies to files, and not to a table in memory")


def _order(
    frame: Frame, name: str, keys: Keys, options: FrameOptions
) -> tuple[array.array[int], list[str]]:
    order = array.array("q", [0]) * frame.rows
    if frame is _EMPTY_LIST:
        return order, []
    filled, warnings = _native.argsort(
        name, frame.names, frame.column, order, {"keys": keys, **options}
    )
    return order if filled == len(order) else order[:filled], warnings


def _open(table: Any, name: str, has_keys: bool) -> Frame:
    if isinstance(table, (list, tuple)):
        return _open_list(table, name) if table else _EMPTY_LIST
    if _is(table, "pandas", "DataFrame", "Series"):
        return _open_pandas(table, name, has_keys)
    if _is(table, "polars", "DataFrame"):
        return Frame(table.columns, len(table), lambda i: _polars_column(table.to_series(i)))
    if _is(table, "polars", "Series") and table.dtype.is_object():
        return Frame([table.name], len(table), lambda _: _polars_column(table))
    if _is(table, "duckdb", "DuckDBPyRelation"):
        return _open_relation(table, _duckdb.with_marks(table))
    columns = _export(table, True)
    rows = columns[0].rows if columns else 0
    return Frame([each.name for each in columns], rows, columns.__getitem__)


def _open_relation(relation: Any, marked: Any) -> Frame:
    columns = _export(marked, True)
    return Frame(relation.columns, columns[0].rows, _duckdb.checked_columns(relation, columns))


def _polars_column(series: Any) -> _native.Column:
    if series.dtype.is_object():  # which it would export as addresses
        return _lists.column(series.to_list(), f'"{series.name}"')
    return _export(series, False)[0]


def _export(table: Any, splits_structs: bool) -> list[_native.Column]:
    if hasattr(table, "__arrow_c_stream__"):
        return _native.read_stream(table.__arrow_c_stream__(), splits_structs)
    if hasattr(table, "__arrow_c_array__"):
        schema, values = table.__arrow_c_array__()
        return _native.read_array(schema, values, splits_structs)
    raise _wrong_type(table)


def _wrong_type(table: object) -> TypeError:
    hint = ""
    if isinstance(table, (str, bytes)) or hasattr(table, "__fspath__") or hasattr(table, "read"):
        hint = ". For a file, use rowsort.sort()"
    elif _is(table, "polars", "LazyFrame"):
        hint = ". Call its collect() first"
    return TypeError(
        "table must be a DataFrame or another object with __arrow_c_stream__, a list of dicts or "
        f"a list of strings, not {type(table).__name__}{hint}"
    )


def _open_list(rows: Sequence[Any], name: str) -> Frame:
    if not isinstance(rows[0], Mapping):
        return Frame([""], len(rows), lambda _: _lists.column(rows, f"the {name}"))
    for kind in set(map(type, rows)):
        if not issubclass(kind, Mapping):
            raise TypeError(f"the {name} holds both dicts and a {kind.__name__}")
    fields = list(dict.fromkeys(itertools.chain.from_iterable(rows)))

    def column(position: int) -> _native.Column:
        field = fields[position]
        return _lists.column([row.get(field) for row in rows], f'{name}: "{field}"')

    return Frame([str(field) for field in fields], len(rows), column)


def _open_pandas(table: Any, name: str, has_keys: bool) -> Frame:
    """The named levels of the index follow the columns, but are not keys by default."""
    frame = table.to_frame("" if table.name is None else table.name) if table.ndim == 1 else table
    width = len(frame.columns)
    levels = [
        level
        for level in frame.index.names
        if has_keys and level is not None and level not in frame.columns
    ]
    names = [str(label) for label in [*frame.columns, *levels]]

    def column(position: int) -> _native.Column:
        if position < width:
            series = frame.iloc[:, position]
        else:
            series = frame.index.get_level_values(levels[position - width]).to_series()
        label = f'"{names[position]}"' if names[position] else f"column {position + 1}"
        return _pandas.column(series, f"{name}: {label}")

    return Frame(names, len(frame), column)


def _can_take(table: object) -> bool:
    return (
        isinstance(table, (list, tuple))
        or _is(table, "pandas", "DataFrame", "Series")
        or _is(table, "polars", "DataFrame", "Series")
        or _is(table, "pyarrow", "Table", "RecordBatch", "ChunkedArray", "Array")
    )


def _read_once(table: object) -> Any:
    """A stream may not give its rows twice, or not in the same order."""
    if not hasattr(table, "__arrow_c_stream__"):
        raise _wrong_type(table)
    return importlib.import_module("pyarrow").table(table)


def _take(table: Any, order: array.array[int]) -> Any:
    if isinstance(table, (list, tuple)):
        rows = list(map(table.__getitem__, order))
        return rows if isinstance(table, list) else tuple(rows)
    if _is(table, "pandas", "DataFrame", "Series"):
        return _pandas.take(table, order)
    if _is(table, "polars", "DataFrame", "Series"):
        polars = sys.modules["polars"]
        return table[polars.Series(order, dtype=polars.Int64)]
    from . import _arrow  # which imports pyarrow

    return _arrow.take(table, order)
