"""The output folder. Tasks write attempts inside it, and only the driver names the parts.

So a task that fails, runs twice or outlives its job never leaves a part.
"""

import errno
import os
import shutil
import stat
import uuid
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Protocol

from .. import _urls
from .._errors import FileError, undone_on_failure

REQUESTS_AT_ONCE = 16
_EXISTS = "it exists, and is never overwritten. Remove it, or name a new folder."


class Folder(Protocol):
    """Making one refuses a folder that exists or cannot be made. Tasks get a copy."""

    def claim(self) -> AbstractContextManager[None]:
        """Makes the folder. A failure removes it."""

    def check_access(self) -> None:
        """On an executor: throws if it plainly cannot write an attempt."""

    def attempt(self, name: str, temp_dir: object) -> AbstractContextManager[bytes]:
        """On an executor: yields the local path to write the attempt of that name to."""

    def publish(self, chosen: Mapping[str, str]) -> None:
        """Takes the attempt that is to have each file name, and drops the others."""


class MountedFolder:
    """Executors may run as other users. So anyone may write to the folder for attempts, but only
    those who are told its name can find it.
    """

    def __init__(self, name: bytes) -> None:
        self._name = name
        trimmed = name.rstrip(b"/") or name
        if os.path.lexists(trimmed):
            raise self._refusal(errno.EEXIST)
        parent = os.path.dirname(trimmed) or b"."
        if not name or not os.path.isdir(parent):
            raise self._refusal(errno.ENOENT)
        if not os.access(parent, os.W_OK | os.X_OK):
            raise self._refusal(errno.EACCES)
        self._path = os.fsdecode(os.path.realpath(name))
        self._attempts = os.path.join(self._path, "_attempts", uuid.uuid4().hex)
        self._mode = 0

    @contextmanager
    def claim(self) -> Iterator[None]:
        with self._explained():
            os.mkdir(self._name)
        with undone_on_failure(self._remove):
            with self._explained():
                self._mode = stat.S_IMODE(os.stat(self._path).st_mode)
                os.makedirs(self._attempts)
            inherited = self._mode & stat.S_ISGID
            _try_chmod(self._path, self._mode | 0o111)
            _try_chmod(os.path.dirname(self._attempts), inherited | 0o711)
            _try_chmod(self._attempts, inherited | 0o777)
            yield

    def check_access(self) -> None:
        if not os.access(self._attempts, os.W_OK | os.X_OK):
            raise FileError(
                errno.EACCES,
                f"{_urls.printable(self._path)}: user {os.getuid()} cannot write there. Every "
                "machine must mount it at that path, and let that user enter the folders above it.",
            )

    @contextmanager
    def attempt(self, name: str, temp_dir: object) -> Iterator[bytes]:
        path = os.path.join(self._attempts, name)
        yield os.fsencode(path)
        with self._explained():
            written = os.stat(path)
            if written.st_uid != os.stat(self._attempts).st_uid:  # its folder will guard it
                _try_chmod(path, stat.S_IMODE(written.st_mode) | 0o044)

    def publish(self, chosen: Mapping[str, str]) -> None:
        _try_chmod(self._path, self._mode)
        with self._explained():
            for name, attempt in chosen.items():
                os.rename(os.path.join(self._attempts, attempt), os.path.join(self._path, name))
            # A task that Spark has given up on may still be writing there.
            shutil.rmtree(os.path.dirname(self._attempts), ignore_errors=True)
            open(os.path.join(self._path, "_SUCCESS"), "xb").close()

    def _remove(self) -> None:
        shutil.rmtree(self._path, ignore_errors=True)
        if os.path.lexists(self._path):
            raise FileError(0, f"{_urls.printable(self._path)}: cannot remove it.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self._refusal(error.errno or 0) from error

    def _refusal(self, code: int) -> FileError:
        reason = f"cannot write the output folder: {os.strerror(code)}."
        name = _urls.printable(os.fsdecode(self._name))
        return FileError(code, f"{name}: {_EXISTS if code == errno.EEXIST else reason}")


def _try_chmod(path: str, mode: int) -> None:
    with suppress(OSError):  # some mounts have no modes
        os.chmod(path, mode)


class RemoteFolder:
    """In an object store, the store itself copies each attempt to its part's name."""

    def __init__(self, url: _urls.Url) -> None:
        self._url = url
        if _urls.check_output(url) is not None:
            raise url.failure(errno.EEXIST, _EXISTS)
        self._attempts = url / "_attempts"
        self._claim = self._attempts / "_claim"

    @contextmanager
    def claim(self) -> Iterator[None]:
        files, path = self._url.open()
        claim = self._claim.open()[1]
        with self._url.explained("write"):
            if not self._url.is_object_store:
                files.makedirs(self._attempts.open()[1], exist_ok=True)
            try:
                files.pipe_file(claim, b"rowsort\n", mode="create")  # which only one sort can do
            except OSError:
                if self._claim.look_up() is None:
                    raise
                raise self._url.failure(errno.EEXIST, _EXISTS) from None
            files.invalidate_cache()
            if len(files.find(path)) > 1:  # another has come and gone since the check
                files.rm_file(claim)
                raise self._url.failure(errno.EEXIST, _EXISTS)
        with undone_on_failure(self._url.remove):
            yield

    def check_access(self) -> None:
        with self._url.explained("write"):
            if self._claim.look_up() is None:
                raise self._url.failure(errno.ENOENT, "it is not the place that the driver sees.")

    @contextmanager
    def attempt(self, name: str, temp_dir: object) -> Iterator[bytes]:
        with _urls.uploading(self._attempts / name, temp_dir) as local:
            yield os.fsencode(local)

    def publish(self, chosen: Mapping[str, str]) -> None:
        files = self._url.open()[0]
        put = files.cp_file if self._url.is_object_store else files.mv
        attempts = [(self._attempts / attempt).open()[1] for attempt in chosen.values()]
        parts = [(self._url / name).open()[1] for name in chosen]
        with self._url.explained("write"):
            files.invalidate_cache()
            with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
                list(pool.map(put, attempts, parts))
            self._attempts.remove()
            files.pipe_file((self._url / "_SUCCESS").open()[1], b"")
