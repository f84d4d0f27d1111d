"""The engine's inputs and outputs as the file objects that pyarrow takes."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from .. import _native
from .._errors import Error, LimitError
from .._urls import printable


class _Stream(io.RawIOBase):
    def __init__(self, call: _native.ParquetCall) -> None:
        self._call = call
        self._position = 0
        self._failure: BaseException | None = None

    def tell(self) -> int:
        return self._position

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException as failure:
            self._failure = self._failure or failure
            raise

    @contextmanager
    def explained(self, explain: Callable[[str], Error]) -> Iterator[None]:
        """Raises what the stream did, which pyarrow may have wrapped, or else pyarrow's cause."""
        try:
            yield
        except Error:
            raise
        except MemoryError:
            raise LimitError("out of memory. Give a smaller --memory.") from None
        except (pa.ArrowException, OSError, UnicodeError) as error:
            cause = printable(" ".join(str(error).split())[:200].rstrip("."))
            raise self._failure or explain(cause) from None


class Source(_Stream):
    def __init__(self, call: _native.ParquetCall, index: int) -> None:
        super().__init__(call)
        self._index = index
        self.size = call.size(index)

    def readable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        if self._position < 0:
            raise OSError("an offset is negative")
        with self._noting_failure():
            data = self._call.read(self._index, self._position, size if size >= 0 else self.size)
        self._position += len(data)
        return data


class Sink(_Stream):
    """Once it has failed or been abandoned, it drops what comes."""

    is_abandoned = False

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if not self.is_abandoned and not self._failure:
            with self._noting_failure():
                self._call.write(bytes(data))
        self._position += len(data)
        return len(data)
