"""The output folder. Tasks write attempts inside it, and only the driver names the parts."""

import errno
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from .._errors import FileError


def check(folder: bytes) -> None:
    """Refuses a folder that exists or cannot be made."""
    trimmed = folder.rstrip(b"/") or folder
    if os.path.lexists(trimmed):
        raise _refusal(folder, errno.EEXIST)
    parent = os.path.dirname(trimmed) or b"."
    if not folder or not os.path.isdir(parent):
        raise _refusal(folder, errno.ENOENT)
    if not os.access(parent, os.W_OK | os.X_OK):
        raise _refusal(folder, errno.EACCES)


@contextmanager
def claim(folder: bytes) -> Iterator[bytes]:
    """Makes the folder and yields the absolute path for attempts. A failure removes both."""
    with _explained(folder):
        os.mkdir(folder)
    try:
        attempts = os.path.join(os.path.realpath(folder), b"_attempts")
        with _explained(folder):
            os.mkdir(attempts)
        yield attempts
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def publish(attempts: bytes, chosen: Sequence[bytes]) -> None:
    """Makes the chosen attempts the parts, in order, and drops the others."""
    folder = os.path.dirname(attempts)
    with _explained(folder):
        for number, attempt in enumerate(chosen):
            os.rename(attempt, os.path.join(folder, b"part-%05d" % number))
        # A task that Spark has given up on may still be writing there.
        shutil.rmtree(attempts, ignore_errors=True)
        open(os.path.join(folder, b"_SUCCESS"), "xb").close()


@contextmanager
def _explained(folder: bytes) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _refusal(folder, error.errno or 0) from error


def _refusal(folder: bytes, code: int) -> FileError:
    name = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in os.fsdecode(folder))
    if code == errno.EEXIST:
        reason = "it exists, and is never overwritten. Remove it, or name a new folder."
    else:
        reason = f"cannot write the output folder: {os.strerror(code)}."
    return FileError(code, f"{name}: {reason}")
