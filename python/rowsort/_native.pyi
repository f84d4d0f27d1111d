from collections.abc import Mapping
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
