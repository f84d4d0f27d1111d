"""What the user asked for, with every check that needs no cluster."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from .. import _native, _urls
from .._errors import FileError, UsageError
from .._streams import Path, encode_path
from . import _stages
from ._folder import REQUESTS_AT_ONCE, Folder, MountedFolder, RemoteFolder

Keywords = dict[str, object]

UNSUPPORTED = (
    "limit",
    "with_ties",
    "per",
    "ties_on",
    "rank",
    "dense_rank",
    "split_by",
    "split_rows",
    "at",
    "presorted",
    "job",
    "check",
    "explain",
    "in_place",
    "each",
)


class SharedFile(NamedTuple):
    path: bytes  # absolute
    name: bytes  # as given
    number: int
    remote: _urls.RemoteFile | None = None  # which is read instead of the path


class Job:
    """Making one reads only the start of each input, and writes nothing."""

    def __init__(
        self,
        inputs: Path | Iterable[Path],
        output: Path | None,
        options: Keywords,
        header_in_each_part: bool | None = True,
    ) -> None:
        self.options = _supported(options)
        if isinstance(temp_dir := options.get("temp_dir"), (str, bytes, os.PathLike)) and temp_dir:
            self.options["temp_dir"] = _absolute(encode_path(temp_dir))
        if isinstance(inputs, (str, bytes, os.PathLike)) or hasattr(inputs, "read"):
            names = [_shared_path(inputs)]
        else:
            names = [_shared_path(path) for path in inputs]
        if not names:
            raise UsageError("name the files to sort: a cluster cannot read standard input.")
        if output is None:
            raise UsageError("name a new folder for the sorted parts, with -o.")
        self.header_in_each_part = header_in_each_part is None or header_in_each_part
        folder = _shared_path(output)
        url = _urls.parse(folder)
        self.folder: Folder = RemoteFolder(url) if url else MountedFolder(_urls.as_path(folder))
        self.files = _find_files(names)
        self._versions = list(map(_version, self.files))
        with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
            self.storage = list(pool.map(partial(_stages.find_storage, self.options), self.files))
        self.coordinator = _stages.Coordinator(self.options, self.files, False)

    def is_given(self, name: str) -> bool:
        return _is_given(self.options, name)

    def check_inputs(self) -> None:
        """Throws if a file at a path has changed, since each task opens it anew."""
        for file, version in zip(self.files, self._versions, strict=True):
            if _version(file) != version:
                raise FileError(0, f"{_urls.printable(os.fsdecode(file.name))}: {_urls.CHANGED}")

    def redetect(self) -> None:
        """Plans again, for a table whose rows have overruled its detected format."""
        self.coordinator = _stages.Coordinator(self.options, self.files, True)


def _is_given(options: Keywords, name: str) -> bool:
    return options.get(name) is not None and options[name] is not False


def _supported(options: Keywords) -> Keywords:
    for name in UNSUPPORTED:
        if _is_given(options, name):
            raise _unsupported("--" + name.replace("_", "-"))
    for name in ("unique", "count", "since", "until"):
        if _is_given(options, name) and _is_given(options, "shuffle"):
            raise _unsupported(f"--{name} with --shuffle")
    tree = options.get("tree")
    if isinstance(tree, str) and "," in tree:
        raise _unsupported("--tree ID,PARENT")
    return {name: value for name, value in options.items() if name not in UNSUPPORTED}


def _unsupported(option: str) -> UsageError:
    return UsageError(f"{option} is not supported on Spark. Use rowsort itself for that.")


def _shared_path(path: object) -> bytes:
    if not isinstance(path, (str, bytes, os.PathLike)):
        raise TypeError(f"a cluster reads and writes paths and URLs, not {type(path).__name__}")
    name = encode_path(path)
    if name == b"-":
        raise UsageError("a cluster cannot use standard input or output. Give a path, not -.")
    return name


def _find_files(names: list[bytes]) -> list[SharedFile]:
    files: list[SharedFile] = []
    for name in names:
        if url := _urls.parse(name):
            for remote in _urls.find_files(url):
                shown = os.fsencode(remote.url.name)
                files.append(SharedFile(shown, shown, len(files), remote))
        else:
            for found in _urls.find_paths(name):
                for path in _native.files_in(found) if os.path.isdir(found) else [found]:
                    files.append(SharedFile(_absolute(path), path, len(files)))
    return files


def _version(file: SharedFile) -> tuple[int, int] | None:
    """None for a remote file, which is checked as it is read. Some mounts renumber their inodes."""
    if file.remote or not os.path.exists(file.path):
        return None
    status = os.stat(file.path)
    return status.st_size, status.st_mtime_ns


def _absolute(name: bytes) -> bytes:
    # abspath() would cancel a symbolic link against a `..` after it.
    return name if os.path.isabs(name) else os.path.join(os.getcwdb(), name)
