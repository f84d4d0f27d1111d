"""Sort the rows of a table by named, typed keys, and change no byte of any row.

    rowsort.sort("results.csv", "sorted.csv", keys="Score-, Name+")
    frame = rowsort.sorted(frame, keys="Score-, Name+")

A source is a path, an fsspec URL, a binary file object, or a list of them that make one table, of
text or Parquet. A folder stands for its files, at any depth, but for names that start with `.` or
`_`. Options are the command's long options, with `_` for `-`: `no_header=True`, `memory="64M"`.
"""

from __future__ import annotations

import dataclasses as _dataclasses
import errno as _errno
import warnings as _warnings
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar, overload

from . import _errors, _frames, _native, _parquet, _streams, _urls
from ._errors import Error, FileError, InputError, LimitError, TableWarning, UsageError
from ._keywords import takes as _takes
from ._options import FrameOptions, Options
from ._report import Disorder, InputReport, KeyReport, Outcome, Report

if TYPE_CHECKING:
    from array import array
    from collections.abc import Callable, Iterable, Mapping

    from typing_extensions import Unpack

    from ._options import Keys
    from ._streams import Path, Sources, Writable

    Table = TypeVar("Table")

    class Scannable(Protocol):
        def count_rows(self) -> int: ...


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
@_takes(Options)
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
        outcomes = _settle(_native.sort_each(paths, keywords, _parquet.run), options)
        return outcomes if each else _joined([one.report for one in outcomes if one.report])
    if each:
        raise UsageError("each needs in_place=True, since an output would join the files")
    if output is None:
        raise TypeError("sort() needs an output, or in_place=True")
    _streams.check_split_output(output, keywords)
    url = _urls.parse(output)
    given = _streams.listed(source)
    sources = _streams.native_sources(given, url)

    def sort_to(target: _streams.NativeTarget) -> Report:
        return _native.sort(sources, target, keywords, _parquet.runner(given))

    if url:
        return _warn(_sort_to_url(sort_to, url, options.get("temp_dir")), options)
    return _warn(sort_to(_streams.native_target(output)), options)


def _joined(reports: list[Report]) -> Report:
    return _dataclasses.replace(
        reports[0],
        rows=sum(report.rows for report in reports),
        rows_written=sum(report.rows_written for report in reports),
        warnings=tuple(warning for report in reports for warning in report.warnings),
    )


def _sort_to_url(
    sort_to: Callable[[bytes], Report], url: _urls.Url, temp_dir: Path | None
) -> Report:
    there = _urls.check_output(url)
    if url.name.endswith("/") or (there and there["type"] == "directory"):
        raise url.failure(_errno.EISDIR, "it is a folder. Name a file.")
    with _urls.uploading(url, temp_dir) as local:
        try:
            report = sort_to(_streams.encode_path(local))
        except UsageError as error:
            raise UsageError(str(error).replace(local, _urls.printable(url.name))) from None
    warnings = (text.replace(local, _urls.printable(url.name)) for text in report.warnings)
    return _dataclasses.replace(report, warnings=tuple(warnings))


@overload
def check(
    source: Any, keys: Keys = None, *, each: Literal[False] = False, **options: Unpack[Options]
) -> Report: ...
@overload
def check(
    source: Sources, keys: Keys = None, *, each: Literal[True], **options: Unpack[Options]
) -> list[Outcome]: ...
@overload
def check(
    source: Sources, keys: Keys = None, *, each: bool, **options: Unpack[Options]
) -> Report | list[Outcome]: ...
@_takes(Options)
def check(
    source: Any, keys: Keys = None, *, each: bool = False, **options: Unpack[Options]
) -> Report | list[Outcome]:
    """Find whether the rows are in order: the report's `disorder` is None, or names the first.

    `source` may also be a table, as sorted() takes it, but for a list of strings.

    With `each`, every file is a table of its own, and has an outcome. A failure stops nothing: it
    is raised once all are done, and the error has the `outcomes`.
    """
    if each:
        sources, keywords = _streams.native_sources(source), {"keys": keys, **options}
        return _settle(_native.check_each(sources, keywords, _parquet.run), options)
    return _warn(_inspect(source, keys, options, _native.Mode.CHECK), options)


@overload
def explain(
    source: Any, keys: Keys = None, *, each: Literal[False] = False, **options: Unpack[Options]
) -> Report: ...
@overload
def explain(
    source: Sources, keys: Keys = None, *, each: Literal[True], **options: Unpack[Options]
) -> list[Outcome]: ...
@overload
def explain(
    source: Sources, keys: Keys = None, *, each: bool, **options: Unpack[Options]
) -> Report | list[Outcome]: ...
@_takes(Options)
def explain(
    source: Any, keys: Keys = None, *, each: bool = False, **options: Unpack[Options]
) -> Report | list[Outcome]:
    """Read the whole table, and report the dialect and key types that a sort would find.

    `source` and `each` are as in check().
    """
    if each:
        sources, keywords = _streams.native_sources(source), {"keys": keys, **options}
        return _settle(_native.explain_each(sources, keywords, _parquet.run), options)
    return _warn(_inspect(source, keys, options, _native.Mode.EXPLAIN), options)


def _inspect(source: object, keys: Keys, options: Options, mode: _native.Mode) -> Report:
    if _frames.is_table(source):
        return _frames.inspect(source, keys, options, mode)
    given = _streams.listed(source)
    inspect = _native.check if mode == _native.Mode.CHECK else _native.explain
    return inspect(
        _streams.native_sources(given), {"keys": keys, **options}, _parquet.runner(given)
    )


@_takes(FrameOptions)
def argsort(table: object, keys: Keys = None, **options: Unpack[FrameOptions]) -> array[int]:
    """The numbers of the rows of a table in memory, from 0, in key order. Ties keep their order.

    `table` is anything with `__arrow_c_stream__`, such as a DataFrame of pandas or Polars, a list
    of dicts, or a list of strings. For a count or a rank, use sorted().
    """
    ordering = _frames.argsort(table, keys, options)
    _issue(ordering.warnings, options, stacklevel=4)
    return ordering.rows


@overload
def sorted(table: Scannable, keys: Keys = None, **options: Unpack[FrameOptions]) -> Any: ...
@overload
def sorted(table: Table, keys: Keys = None, **options: Unpack[FrameOptions]) -> Table: ...
@_takes(FrameOptions)
def sorted(table: Any, keys: Keys = None, **options: Unpack[FrameOptions]) -> Any:
    """A new table of the same kind, with the rows that argsort() gives.

    A pyarrow RecordBatchReader, Dataset or Scanner may be of any size, and gives a reader.
    """
    result, warnings = _frames.sort(table, keys, options)
    _issue(warnings, options, stacklevel=4)
    return result


def _warn(report: Report, options: Mapping[str, object]) -> Report:
    _issue(report.warnings, options, stacklevel=5)
    return report


def _settle(outcomes: list[Outcome], options: Options) -> list[Outcome]:
    for outcome in outcomes:
        _issue(outcome.report.warnings if outcome.report else (), options, stacklevel=5)
    _errors.raise_failures(outcomes)
    return outcomes


def _issue(warnings: Iterable[str], options: Mapping[str, object], stacklevel: int) -> None:
    if not options.get("quiet"):
        for message in warnings:
            _warnings.warn(message, TableWarning, stacklevel=stacklevel)
