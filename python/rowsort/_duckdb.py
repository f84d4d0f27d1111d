"""What DuckDB's export to Arrow loses, and how a relation gets its types back."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from typing import Any

from . import _native
from ._errors import UsageError

_LOSSY = {"time with time zone", "uhugeint", "bit", "bignum", "varint"}
_NESTED = {"list", "array", "struct", "tuple", "map", "union"}
_MOST_MICROS = 2**63 // 1000  # in an interval, whose export counts nanoseconds in 64 bits


def _is_lossy(kind: Any) -> bool:
    if kind.id not in _NESTED:
        return kind.id in _LOSSY
    return any(hasattr(child, "id") and _is_lossy(child) for _, child in kind.children)


def refuse_lossy(relation: Any, positions: Iterable[int]) -> None:
    names, types = relation.columns, relation.types
    for position in positions:
        if _is_lossy(types[position]):
            raise UsageError(
                f'DuckDB changes the values of "{names[position]}" ({types[position]}) as it hands '
                "them over. Cast the column to another type, or leave it out."
            )


def with_marks(relation: Any) -> Any:
    """Adds a column for each that holds intervals, which is null unless their export overflows.

    The exported values do not show it, and the query must run only once.
    """
    marks = [f"CASE WHEN {test} THEN true END" for test in _overflow_tests(relation).values()]
    return relation.project(", ".join(["*", *marks])) if marks else relation


def checked_columns(
    relation: Any, exported: list[_native.Column]
) -> Callable[[int], _native.Column]:
    """Takes the columns of with_marks(), and gives those of `relation` that are unchanged."""
    marks = dict(zip(_overflow_tests(relation), exported[len(relation.columns) :], strict=True))

    def column(position: int) -> _native.Column:
        refuse_lossy(relation, [position])
        if position in marks and not marks[position].is_all_null():
            raise UsageError(
                f'DuckDB changes the values of "{relation.columns[position]}" as it hands them '
                "over: an interval's hours come to more than 292 years. Give those as days, or "
                "leave the column out."
            )
        return exported[position]

    return column


def _overflow_tests(relation: Any) -> dict[int, str]:
    tests = (_overflow_test(f"#{number}", kind) for number, kind in enumerate(relation.types, 1))
    return {position: test for position, test in enumerate(tests) if test}


def _overflow_test(value: str, kind: Any) -> str:
    """SQL that is true if an interval anywhere in `value` overflows. Empty if it holds none."""
    if kind.id == "interval":
        micros = f"epoch_us({value} - date_trunc('day', {value}))"
        return f"{micros} NOT BETWEEN -{_MOST_MICROS} AND {_MOST_MICROS}"
    children = kind.children if kind.id in _NESTED else []
    tests = []
    for number, (name, child) in enumerate(children, 1):
        if kind.id in ("struct", "tuple"):
            tests.append(_overflow_test(f"struct_extract_at({value}, {number})", child))
        elif kind.id == "union":
            tag = name.replace("'", "''")
            tests.append(_overflow_test(f"union_extract({value}, '{tag}')", child))
        elif hasattr(child, "id") and (test := _overflow_test("item", child)):
            items = f"map_{name}s({value})" if kind.id == "map" else value
            tests.append(f"list_bool_or(list_transform({items}, lambda item: {test}))")
    return " OR ".join(filter(None, tests))


def relation_like(original: Any, table: Any) -> Any:
    """An Arrow table as a relation with the types of `original`, such as UUID and ENUM.

    It may have more columns at the end.
    """
    relation = sys.modules["duckdb"].from_arrow(table)
    types = [*original.types, *relation.types[len(original.types) :]]
    if relation.types == types:
        return relation
    names = (name.replace('"', '""') for name in relation.columns)
    columns = enumerate(zip(names, types, strict=True), 1)
    return relation.project(", ".join(f'CAST(#{i} AS {t}) AS "{name}"' for i, (name, t) in columns))
