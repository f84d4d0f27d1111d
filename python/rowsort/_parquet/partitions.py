"""Folders named `name=value`, as Hive lays a table out. Each name is a column."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import unquote

import pyarrow as pa

_NULL = "__HIVE_DEFAULT_PARTITION__"
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def find(given: Sequence[str], paths: Sequence[str]) -> dict[str, tuple[Any, list[Any]]]:
    """Each column's type, and its value for each path.

    Folders count below the one that holds all that was given, so a file alone has none.
    """
    folders = [_parts(path)[:-1] for path in paths]
    depth = len(os.path.commonprefix([*folders, *map(_parts, given)]))
    found = [dict(map(_name_and_value, filter(_is_partition, each[depth:]))) for each in folders]
    names = dict.fromkeys(name for values in found for name in values)
    return {name: _typed([values.get(name) for values in found]) for name in names}


def _parts(path: str) -> list[str]:
    return (path if "://" in path else os.path.abspath(path)).rstrip("/").split("/")


def _is_partition(folder: str) -> bool:
    return "=" in folder[1:]


def _name_and_value(folder: str) -> tuple[str, str | None]:
    name, _, value = os.fsencode(folder).decode(errors="replace").partition("=")
    return unquote(name), None if value == _NULL else unquote(value)


def _typed(texts: list[str | None]) -> tuple[Any, list[Any]]:
    """Numbers only if each prints as it was written, so that 007 stays what it is."""

    def read(parse: Callable[[str], Any]) -> list[Any]:
        return [None if text is None else parse(text) for text in texts]

    filled = [text for text in texts if text is not None]
    if filled and all(map(_INTEGER.fullmatch, filled)):
        is_small = all(-(2**31) <= int(text) < 2**31 for text in filled)
        return pa.int32() if is_small else pa.int64(), read(int)
    if filled and all(
        _DECIMAL.fullmatch(text) and repr(float(text)) in (text, f"{text}.0") for text in filled
    ):
        return pa.float64(), read(float)
    return pa.string(), texts
