"""Turns paths, URLs and binary file objects into what the native module reads and writes."""

import errno
import io
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol

from . import _urls
from ._errors import UsageError


class Readable(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


class Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Sources = Path | Readable | Iterable[Path | Readable]
NativeSource = bytes | tuple[Callable[[int], bytes], str, int]
NativeTarget = bytes | tuple[Callable[[bytes], None], str, int]


def encode_path(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise UsageError("a path cannot hold a null byte")
    return encoded


def native_sources(given: Sources, output: _urls.Url | None = None) -> list[NativeSource]:
    sources = [source for one in listed(given) for source in _expand(one, output)]
    if not sources:
        raise UsageError("the list of sources is empty")
    return sources


def paths_in_place(given: Sources, *, takes_folders: bool) -> list[NativeSource]:
    """The order that a file had cannot be brought back, so a whole folder must be asked for."""
    given = listed(given)
    if any(_urls.parse(one) or hasattr(one, "read") for one in given):
        raise UsageError("in_place needs a path on this machine, not a URL or a file object")
    sources = native_sources(given)
    for source in sources:
        if not takes_folders and isinstance(source, bytes) and os.path.isdir(source):
            raise UsageError(
                f"{_urls.printable(os.fsdecode(source))}: it is a folder. To sort every file in "
                "it, at any depth, give each=True as well as in_place=True."
            )
    return sources


def check_split_output(output: Path | Writable, options: Mapping[str, object]) -> None:
    is_path = isinstance(output, (str, bytes, os.PathLike)) and not _urls.parse(output)
    for name in ("split_by", "split_rows"):
        if options.get(name) is not None and not is_path:
            raise UsageError(
                f"{name} writes a new folder, so the output must be a path on this machine, not a "
                "URL or a file object"
            )


def native_target(target: Path | Writable) -> NativeTarget:
    if isinstance(target, (str, bytes, os.PathLike)):
        return _urls.as_path(encode_path(target))
    if not hasattr(target, "write"):
        raise _wrong_type("output", target)
    name = _name_of(target)
    if _is_text(target):
        raise _text_mode(name)

    def write(data: bytes) -> None:
        while data:
            taken = target.write(data)
            if taken is None and isinstance(target, io.RawIOBase):
                raise _would_block(name)
            if not isinstance(taken, int):  # a writer that gives no count has taken everything
                return
            if taken <= 0:
                raise OSError(f"{name}: write() took no bytes")
            data = data[taken:]

    return write, name, _descriptor_of(target)


def listed(given: Any) -> list[Path | Readable]:
    if hasattr(given, "__arrow_c_stream__"):  # whose column names would pass for paths
        raise _in_memory(given)
    # Paths and files can be iterated too, by character and by line.
    if isinstance(given, (str, bytes, os.PathLike)) or hasattr(given, "read"):
        return [given]
    if not isinstance(given, Iterable):
        raise _wrong_type("source", given)
    return list(given)


def _expand(source: object, output: _urls.Url | None) -> list[NativeSource]:
    if url := _urls.parse(source):
        return [(file.reader().read, file.url.name, -1) for file in _urls.find_files(url, output)]
    if isinstance(source, (str, bytes, os.PathLike)):
        return [*_urls.find_paths(encode_path(source))]
    return [_file_source(source)]


def _file_source(source: object) -> NativeSource:
    if isinstance(source, Mapping) or hasattr(source, "__arrow_c_stream__"):
        raise _in_memory(source)
    if not hasattr(source, "read"):
        raise _wrong_type("source", source)
    name = _name_of(source)
    if _is_text(source):
        raise _text_mode(name)

    def read(size: int) -> bytes:
        data = source.read(size)
        if data is None:
            raise _would_block(name)
        if isinstance(data, str):
            raise _text_mode(name)
        piece = data if isinstance(data, bytes) else memoryview(data).tobytes()
        if len(piece) > size:
            raise OSError(f"{name}: read({size}) returned {len(piece)} bytes")
        return piece

    return read, name, _descriptor_of(source)


def _name_of(file: object) -> str:
    name = getattr(file, "name", None)
    return os.fsdecode(name) if name and isinstance(name, (str, bytes, os.PathLike)) else "stream"


def _descriptor_of(file: Any) -> int:
    """That of the file behind the object, or -1."""
    if hasattr(file, "rollover"):  # asking would move a SpooledTemporaryFile to disk
        return -1
    try:
        descriptor = file.fileno()
    except (AttributeError, NotImplementedError, OSError, ValueError):
        return -1
    return descriptor if isinstance(descriptor, int) else -1


def _is_text(file: object) -> bool:
    # tempfile wraps its files in classes of its own.
    return isinstance(getattr(file, "file", file), io.TextIOBase)


def _wrong_type(role: str, given: object) -> TypeError:
    return TypeError(f"{role} must be a path or a binary file object, not {type(given).__name__}")


def _in_memory(given: object) -> TypeError:
    advice = "For a table in memory, use rowsort.sorted() or rowsort.argsort()"
    return TypeError(f"{_wrong_type('source', given)}. {advice}")


def _text_mode(name: str) -> TypeError:
    return TypeError(f"{name} is open in text mode. Open it with 'rb' or 'wb', or give its .buffer")


def _would_block(name: str) -> BlockingIOError:
    return BlockingIOError(errno.EAGAIN, f"{name} is not ready. Give a file in blocking mode")
