import array
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ._report import Report
from ._streams import NativeSource, NativeTarget

version: str
_cluster: Any

def sort(
    sources: list[NativeSource], target: NativeTarget, options: Mapping[str, object], /
) -> Report: ...
def check(sources: list[NativeSource], options: Mapping[str, object], /) -> Report: ...
def explain(sources: list[NativeSource], options: Mapping[str, object], /) -> Report: ...
def check_in_place(path: bytes, /) -> None: ...

class Column:
    name: str
    rows: int
    def is_all_null(self) -> bool: ...
    def ordered(self, key_type: str, /) -> Column:
        """A dictionary, in the order of its places. A key that names `key_type` keeps that."""

def read_stream(capsule: object, splits_structs: bool, /) -> list[Column]: ...
def read_array(schema: object, array: object, splits_structs: bool, /) -> list[Column]: ...
def text_column(values: Iterable[object], /) -> Column | None: ...
def number_column(format: str, rows: int, validity: bytes, data: bytes, /) -> Column: ...
def dictionary_column(indices: Column, values: Column, /) -> Column: ...
def argsort(
    name: str,
    columns: list[str],
    column_at: Callable[[int], Column],
    order: array.array[int],
    options: Mapping[str, object],
    /,
) -> tuple[int, list[str]]: ...
