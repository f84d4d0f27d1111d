"""Sort the rows of a table by named, typed keys, and change no byte of any row.

    rowsort.sort("results.csv", "sorted.csv", keys="Score-, Name+")
    frame = rowsort.sorted(frame, keys="Score-, Name+")

A source is a path, an fsspec URL, a binary file object, or a list of them that make one table.
A folder stands for its files, at any depth, but for names that start with `.` or `_`.
Options are the command's long options, with `_` for `-`: `no_header=True`, `memory="64M"`.
"""

from __future__ import annotations

import dataclasses as _dataclasses
import errno as _errno
import warnings as _warnings
from typing import TYPE_CHECKING, Literal, TypeVar, overload

from . import _errors, _frames, _native, _streams, _urls
from ._errors import Error, FileError, InputError, LimitError, TableWarning, UsageError
from ._report import Disorder, InputReport, KeyReport, Outcome, Report

if TYPE_CHECKING:
    from array import array
    from collections.abc import Iterable

    from typing_extensions import Unpack

    from ._options import FrameOptions, Keys, Options
    from ._streams import Path, Sources, Writable

    Table = TypeVar("Table")

# `sorted` is left out, so that `import *` does not hide the built-in.
__all__ = [
    "Disorder",
    "Error",
    "FileError",
    "InputError",
    "InputReport",
    "KeyReport",
    "LimitError",
    "Outcome",
    "Report",
    "TableWarning",
    "UsageError",
    "argsort",
    "check",
    "explain",
    "sort",
]
__version__: str = _native.version


@overload
def sort(
    source: Sources,
    output: Path | Writable | None = None,
    keys: Keys = None,
    *,
    in_place: bool = False,
    each: Literal[False] = False,
    **options: Unpack[Options],
) -> Report: ...
@overload
def sort(
    source: Sources,
    output: Path | Writable | None = None,
    keys: Keys = None,
    *,
    in_place: bool = False,
    each: Literal[True],
    **options: Unpack[Options],
) -> list[Outcome]: ...
@overload
def sort(
    source: Sources,
    output: Path | Writable | None = None,
    keys: Keys = None,
    *,
    in_place: bool = False,
    each: bool,
    **options: Unpack[Options],
) -> Report | list[Outcome]: ...
def sort(
    source: Sources,
    output: Path | Writable | None = None,
    keys: Keys = None,
    *,
    in_place: bool = False,
    each: bool = False,
    **options: Unpack[Options],
) -> Report | list[Outcome]:
    """Write the rows of `source` to `output`, or back to `source` if `in_place`, in key order.

    A path or URL is written all or nothing, and compressed as its extension says. A file object is
    neither flushed nor closed, and is used only on the calling thread.

    In place, each file is sorted alone, and one that is in order is not rewritten. The report is
    the first's, with the rows and warnings of all; `each` gives outcomes, as check() describes.
    """
    keywords = {"keys": keys, **options}
    if in_place:
        if output is not None:
            raise UsageError("in_place and output both say where to write; give one")
        paths = _streams.paths_in_place(source, takes_folders=each)
        outcomes = _settle(_native.sort_each(paths, keywords), options)
        return outcomes if each else _joined([one.report for one in outcomes if one.report])
    if each:
        raise UsageError("each needs in_place=True, since an output would join the files")
    if output is None:
        raise TypeError("sort() needs an output, or in_place=True")
    _streams.check_split_output(output, keywords)
    url = _urls.parse(output)
    sources = _streams.native_sources(source, url)
    if url:
        return _warn(_sort_to_url(sources, url, keywords), options)
    return _warn(_native.sort(sources, _streams.native_target(output), keywords), options)


def _joined(reports: list[Report]) -> Report:
    return _dataclasses.replace(
        reports[0],
        rows=sum(report.rows for report in reports),
        rows_written=sum(report.rows_written for report in reports),
        warnings=tuple(warning for report in reports for warning in report.warnings),
    )


def _sort_to_url(
    sources: list[_streams.NativeSource], url: _urls.Url, keywords: dict[str, object]
) -> Report:
    there = _urls.check_output(url)
    if url.name.endswith("/") or (there and there["type"] == "directory"):
        raise url.failure(_errno.EISDIR, "it is a folder. Name a file.")
    with _urls.uploading(url, keywords.get("temp_dir")) as local:
        try:
            report = _native.sort(sources, _streams.encode_path(local), keywords)
        except UsageError as error:
            raise UsageError(str(error).replace(local, _urls.printable(url.name))) from None
    warnings = (text.replace(local, _urls.printable(url.name)) for text in report.warnings)
    return _dataclasses.replace(report, warnings=tuple(warnings))


@overload
def check(
    source: Sources, keys: Keys = None, *, each: Literal[False] = False, **options: Unpack[Options]
) -> Report: ...
@overload
def check(
    source: Sources, keys: Keys = None, *, each: Literal[True], **options: Unpack[Options]
) -> list[Outcome]: ...
@overload
def check(
    source: Sources, keys: Keys = None, *, each: bool, **options: Unpack[Options]
) -> Report | list[Outcome]: ...
def check(
    source: Sources, keys: Keys = None, *, each: bool = False, **options: Unpack[Options]
) -> Report | list[Outcome]:
    """Find whether the rows are in order: the report's `disorder` is None, or names the first.

    With `each`, every file is a table of its own, and has an outcome. A failure stops nothing: it
    is raised once all are done, and the error has the `outcomes`.
    """
    sources, keywords = _streams.native_sources(source), {"keys": keys, **options}
    if each:
        return _settle(_native.check_each(sources, keywords), options)
    return _warn(_native.check(sources, keywords), options)


@overload
def explain(
    source: Sources, keys: Keys = None, *, each: Literal[False] = False, **options: Unpack[Options]
) -> Report: ...
@overload
def explain(
    source: Sources, keys: Keys = None, *, each: Literal[True], **options: Unpack[Options]
) -> list[Outcome]: ...
@overload
def explain(
    source: Sources, keys: Keys = None, *, each: bool, **options: Unpack[Options]
) -> Report | list[Outcome]: ...
def explain(
    source: Sources, keys: Keys = None, *, each: bool = False, **options: Unpack[Options]
) -> Report | list[Outcome]:
    """Read the whole table, and report the dialect and key types that a sort would find.

    `each` is as in check().
    """
    sources, keywords = _streams.native_sources(source), {"keys": keys, **options}
    if each:
        return _settle(_native.explain_each(sources, keywords), options)
    return _warn(_native.explain(sources, keywords), options)


def argsort(table: object, keys: Keys = None, **options: Unpack[FrameOptions]) -> array[int]:
    """The numbers of the rows of a table in memory, from 0, in key order. Ties keep their order.

    `table` is anything with `__arrow_c_stream__`, such as a DataFrame of pandas or Polars, a list
    of dicts, or a list of strings.
    """
    order, warnings = _frames.argsort(table, keys, options)
    _issue(warnings, options, stacklevel=3)
    return order


def sorted(table: Table, keys: Keys = None, **options: Unpack[FrameOptions]) -> Table:
    """A new table of the same kind, with the rows that argsort() gives."""
    result: Table
    result, warnings = _frames.sort(table, keys, options)
    _issue(warnings, options, stacklevel=3)
    return result


def _warn(report: Report, options: Options) -> Report:
    _issue(report.warnings, options, stacklevel=4)
    return report


def _settle(outcomes: list[Outcome], options: Options) -> list[Outcome]:
    for outcome in outcomes:
        _issue(outcome.report.warnings if outcome.report else (), options, stacklevel=4)
    _errors.raise_failures(outcomes)
    return outcomes


def _issue(warnings: Iterable[str], options: FrameOptions, stacklevel: int) -> None:
    if not options.get("quiet"):
        for message in warnings:
            _warnings.warn(message, TableWarning, stacklevel=stacklevel)
