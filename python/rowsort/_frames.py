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
from ._report import Report

Keywords = Mapping[str, object]


@dataclass(frozen=True)
class Frame:
    name: str  # for messages
    names: list[str]
    rows: int
    column: Callable[[int], _native.Column]  # only the keys are converted
    nested: Sequence[str] = ()  # the paths of structs' fields, which `column` counts after `names`


@dataclass(frozen=True)
class Ordering:
    rows: array.array[int]
    added: dict[str, array.array[int]]  # the columns of `count` and `rank`
    warnings: Sequence[str] = ()


# With no names to check keys against.
_EMPTY_LIST = Frame("list", [], 0, lambda _: _lists.column([], ""))


def is_table(given: object) -> bool:
    """Whether it is one in memory, and no source of files. A list of strings is one of paths."""
    if isinstance(given, (list, tuple)):
        return bool(given) and isinstance(given[0], Mapping)
    return _is_stream(given) or _can_take(given) or hasattr(given, "__arrow_c_stream__")


def argsort(table: Any, keys: Keys, options: FrameOptions) -> Ordering:
    keywords = _keywords(keys, options)
    if _native.added_columns(keywords):
        raise UsageError("argsort() has no place for a count or a rank. Use rowsort.sorted()")
    return _order(_open(table, type(table).__name__, keywords), keywords, added=())


def sort(table: Any, keys: Keys, options: FrameOptions) -> tuple[Any, Sequence[str]]:
    """The rows in order, and the warnings."""
    name, keywords = type(table).__name__, _keywords(keys, options)
    if _is_stream(table):
        from . import _batches  # which imports pyarrow

        reader, report = _batches.sort(table, keywords)
        return reader, report.warnings
    if _is(table, "duckdb", "DuckDBPyRelation"):
        return _sort_relation(table, name, keywords)
    held = table if _can_take(table) else _read_once(table)
    if (added := _native.added_columns(keywords)) and not _has_columns(held):
        raise UsageError(f'{name}: it has no place for the column "{added[0]}". Make it a table')
    ordering = _order(_open(held, name, keywords), keywords, added)
    return _with_added(_take(held, ordering.rows), ordering.added), ordering.warnings


def inspect(table: Any, keys: Keys, options: Mapping[str, Any], mode: _native.Mode) -> Report:
    """Checks or explains."""
    keywords, checks = _keywords(keys, options), mode == _native.Mode.CHECK
    if _is_stream(table):
        from . import _batches

        stream = _batches.load(table, keywords, mode)[1]
        return stream.check() if checks else stream.explain()
    frame = _open(table, type(table).__name__, keywords)
    return (_native.check_frame if checks else _native.explain_frame)(frame, keywords)


def _sort_relation(relation: Any, name: str, keywords: Keywords) -> tuple[Any, Sequence[str]]:
    positions = range(len(relation.columns))
    _duckdb.refuse_lossy(relation, positions)  # before the query runs
    held = _read_once(_duckdb.with_marks(relation))
    frame = _open_relation(relation, name, held)
    for position in positions:
        frame.column(position)
    ordering = _order(frame, keywords, _native.added_columns(keywords))
    table = _with_added(_take(held.select(positions), ordering.rows), ordering.added)
    return _duckdb.relation_like(relation, table), ordering.warnings


def _is(table: object, module: str, *classes: str) -> bool:
    library = sys.modules.get(module)
    return isinstance(table, tuple(getattr(library, name, ()) for name in classes))


def _is_stream(table: object) -> bool:
    return _is(table, "pyarrow", "RecordBatchReader") or _is(
        table, "pyarrow.dataset", "Dataset", "Scanner"
    )


def _keywords(keys: Keys, options: Mapping[str, object]) -> Keywords:
    for keyword, value in options.items():
        is_for_files = keyword in Options.__annotations__.keys() - FrameOptions.__annotations__
        if is_for_files and value is not None and value is not False:
            raise UsageError(f"{keyword}= applies to files, and not to a table in memory")
    return {"keys": keys, **options}


def _order(frame: Frame, keywords: Keywords, added: Sequence[str]) -> Ordering:
    """`added` names the columns that `keywords` add."""
    if frame is _EMPTY_LIST:
        return Ordering(array.array("q"), {})
    results = [array.array("q", [0]) * frame.rows for _ in range(1 + len(added))]
    report = _native.argsort(frame, keywords, results)
    if report.rows_written < frame.rows:
        results = [result[: report.rows_written] for result in results]
    return Ordering(results[0], dict(zip(added, results[1:], strict=True)), report.warnings)


def _open(table: Any, name: str, keywords: Keywords) -> Frame:
    if isinstance(table, (list, tuple)):
        return _open_list(table, name) if table else _EMPTY_LIST
    if _is(table, "pandas", "DataFrame", "Series"):
        return _open_pandas(table, name, bool(keywords["keys"]))
    if _is(table, "polars", "DataFrame"):
        return _open_polars(table, name)
    if _is(table, "polars", "Series") and table.dtype.is_object():
        return Frame(name, [table.name], len(table), lambda _: _polars_column(table))
    if _is(table, "duckdb", "DuckDBPyRelation"):
        return _open_relation(table, name, _duckdb.with_marks(table))
    columns = _export(table, True)
    names = [each.name for each in columns if not each.is_nested]
    nested = [each.name for each in columns if each.is_nested]
    return Frame(name, names, columns[0].rows if columns else 0, columns.__getitem__, nested)


def _open_relation(relation: Any, name: str, marked: Any) -> Frame:
    columns = [each for each in _export(marked, True) if not each.is_nested]
    return Frame(
        name, relation.columns, columns[0].rows, _duckdb.checked_columns(relation, columns)
    )


def _open_polars(table: Any, name: str) -> Frame:
    names = table.columns
    structs = [column for column in table.iter_columns() if hasattr(column.dtype, "fields")]
    nested = [field for each in structs for field in _export(each.to_frame(), True)[1:]]

    def column(position: int) -> _native.Column:
        if position < len(names):
            return _polars_column(table.to_series(position))
        return nested[position - len(names)]

    return Frame(name, names, len(table), column, [field.name for field in nested])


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
    elif _is_stream(table):
        hint = ". rowsort.sorted() takes it"
    elif _is(table, "polars", "LazyFrame"):
        hint = ". Call its collect() first"
    return TypeError(
        "table must be a DataFrame or another object with __arrow_c_stream__, a list of dicts or "
        f"a list of strings, not {type(table).__name__}{hint}"
    )


def _open_list(rows: Sequence[Any], name: str) -> Frame:
    if not isinstance(rows[0], Mapping):
        return Frame(name, [""], len(rows), lambda _: _lists.column(rows, f"the {name}"))
    for kind in set(map(type, rows)):
        if not issubclass(kind, Mapping):
            raise TypeError(f"the {name} holds both dicts and a {kind.__name__}")
    fields = list(dict.fromkeys(itertools.chain.from_iterable(rows)))

    def column(position: int) -> _native.Column:
        field = fields[position]
        return _lists.column([row.get(field) for row in rows], f'{name}: "{field}"')

    return Frame(name, [str(field) for field in fields], len(rows), column)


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

    return Frame(name, names, len(frame), column)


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


def _has_columns(table: Any) -> bool:
    if isinstance(table, (list, tuple)):
        return not table or isinstance(table[0], Mapping)
    return hasattr(type(table), "columns")


def _with_added(table: Any, added: dict[str, array.array[int]]) -> Any:
    """`table` is a new one, and may be changed."""
    for name, numbers in added.items():
        if isinstance(table, (list, tuple)):
            table = type(table)({**row, name: n} for row, n in zip(table, numbers, strict=True))
        elif _is(table, "pandas", "DataFrame"):
            lower_levels = [""] * (table.columns.nlevels - 1)
            table.insert(table.shape[1], (name, *lower_levels) if lower_levels else name, numbers)
        elif _is(table, "polars", "DataFrame"):
            polars = sys.modules["polars"]
            table = table.with_columns(polars.Series(name, numbers, dtype=polars.Int64))
        else:
            from . import _arrow

            table = _arrow.with_numbers(table, name, numbers)
    return table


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
