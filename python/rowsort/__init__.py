"""Sort the rows of a table by named, typed keys, and change no byte of any row.

    rowsort.sort("results.csv", "sorted.csv", keys="Score-, Name+")

A source is a path, a binary file object, or a list of them that make one table. Options are the
command's long options, with `_` for `-`: `no_header=True`, `memory="64M"`, `missing=["n/a", "?"]`.
"""

from __future__ import annotations

import warnings as _warnings
from typing import TYPE_CHECKING

from . import _native, _streams
from ._errors import Error, FileError, InputError, LimitError, TableWarning, UsageError
from ._report import Disorder, KeyReport, Report

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Keys, Options
    from ._streams import Path, Sources, Writable

__all__ = [
    "Disorder",
    "Error",
    "FileError",
    "InputError",
    "KeyReport",
    "LimitError",
    "Report",
    "TableWarning",
    "UsageError",
    "check",
    "explain",
    "sort",
]
__version__: str = _native.version


def sort(
    source: Sources,
    output: Path | Writable | None = None,
    keys: Keys = None,
    *,
    in_place: bool = False,
    **options: Unpack[Options],
) -> Report:
    """Write the rows of `source` to `output`, or back to `source` if `in_place`, in key order.

    A path is written all or nothing, and compressed as its extension says. A file object is
    neither flushed nor closed, and is used only on the calling thread.
    """
    sources = _streams.native_sources(source)
    if in_place:
        if output is not None:
            raise UsageError("in_place and output both say where to write; give one")
        if len(sources) != 1 or not isinstance(sources[0], bytes):
            raise UsageError("in_place needs one source, given as a path")
        output = sources[0]
        _native.check_in_place(output)
    elif output is None:
        raise TypeError("sort() needs an output, or in_place=True")
    target = _streams.native_target(output)
    return _warn(_native.sort(sources, target, {"keys": keys, **options}), options)


def check(source: Sources, keys: Keys = None, **options: Unpack[Options]) -> Report:
    """Find whether the rows are in order: the report's `disorder` is None, or names the first."""
    return _warn(_native.check(_streams.native_sources(source), {"keys": keys, **options}), options)


def explain(source: Sources, keys: Keys = None, **options: Unpack[Options]) -> Report:
    """Read the whole table, and report the dialect and key types that a sort would find."""
    sources = _streams.native_sources(source)
    return _warn(_native.explain(sources, {"keys": keys, **options}), options)


def _warn(report: Report, options: Options) -> Report:
    if not options.get("quiet"):
        for message in report.warnings:
            _warnings.warn(message, TableWarning, stacklevel=3)
    return report
