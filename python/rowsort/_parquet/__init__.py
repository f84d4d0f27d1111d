"""Parquet, which pyarrow reads and writes. Only this module can be imported without that."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable, Iterable, Sequence

from .. import _native, _urls
from .._errors import UsageError

_LEAST_PYARROW = 27


def run(call: _native.ParquetCall, urls: Sequence[str] = ()) -> _native.Stream:
    """`urls` are those that the call's sources were listed from."""
    try:
        import pyarrow

        version = pyarrow.__version__
    except ImportError:
        version = "0"
    if int(version.partition(".")[0]) < _LEAST_PYARROW:
        raise UsageError(
            f"{_urls.printable(call.paths[0])}: Parquet needs pyarrow {_LEAST_PYARROW} or later. "
            "Install it with: pip install 'rowsort[parquet]'"
        )
    from . import sorting

    return sorting.run(call, urls)


def runner(sources: Iterable[object]) -> Callable[[_native.ParquetCall], _native.Stream]:
    return functools.partial(run, urls=[url.name for url in map(_urls.parse, sources) if url])


def main() -> None:
    """rowsort-parquet: the whole command, with Parquet."""
    sys.modules["numpy"] = None  # type: ignore[assignment]  # or pyarrow loads it, to no use
    status = _native.run_command(sys.argv[1:], run)
    os._exit(status)  # nothing is left to flush, and unloading pyarrow takes a while
