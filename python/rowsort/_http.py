"""What fsspec leaves to its caller over HTTP: retries, and the meaning of a status."""

import errno
import time
from collections.abc import Callable
from http import HTTPStatus
from typing import TypeVar

Result = TypeVar("Result")

LEAST_FSSPEC = 2025, 10  # an older one does not show Last-Modified
_WAITS = 0.5, 1, 2, 4  # in seconds, between tries
_CODES = {401: errno.EACCES, 403: errno.EACCES, 404: errno.ENOENT, 410: errno.ENOENT}


def ask(request: Callable[[], Result]) -> Result:
    """Tries again while the server is at fault or busy. Only a 404 is a FileNotFoundError."""
    for wait in _WAITS:
        try:
            return _ask_once(request)
        except Exception as error:
            status = _status_of(error)
            if status < 500 and status != HTTPStatus.TOO_MANY_REQUESTS:
                raise
        time.sleep(wait)
    return _ask_once(request)


def _ask_once(request: Callable[[], Result]) -> Result:
    try:
        return request()
    except FileNotFoundError as error:  # which info() makes of any failure
        if error.__cause__ is None or _status_of(error.__cause__) == HTTPStatus.NOT_FOUND:
            raise
        raise error.__cause__ from None


def _status_of(error: BaseException) -> int:
    status = getattr(error, "status", 0)  # as in aiohttp
    return status if isinstance(status, int) else 0


def cause_of(error: BaseException) -> tuple[int, str] | None:
    """The errno and the words for a status. The server's own words might quote a secret."""
    if not (status := _status_of(error)):
        return None
    phrases = {known.value: f" {known.phrase}" for known in HTTPStatus}
    return _CODES.get(status, errno.EIO), f"HTTP {status}{phrases.get(status, '')}"
