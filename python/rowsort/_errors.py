"""What the package raises, and what it warns with."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Error(Exception):
    """The base of rowsort's errors. The message says what, where, and what to do."""


class UsageError(Error, ValueError):
    """The options or keys are wrong, or do not match the table."""


class InputError(Error, ValueError):
    """The table is malformed or undecidable, or a warning arose under `strict`."""


class LimitError(Error):
    """The table passes a limit or the memory budget."""


class FileError(Error, OSError):
    """A file could not be opened, read or written. `errno` has the cause, or 0."""

    def __str__(self) -> str:
        return self.strerror or super().__str__()


class TableWarning(UserWarning):
    """Something in the table is doubtful. The message names the option that settles it."""


def no_key(label: str, held: str) -> UsageError:
    reason = f"{label} holds {held}, which cannot be a key."
    return UsageError(f"{reason} Name other keys, or convert it.")


@contextmanager
def undone_on_failure(remove: Callable[[], None]) -> Iterator[None]:
    """If `remove` fails too, the first failure is still the one raised, and tells of both."""
    try:
        yield
    except BaseException as failure:
        try:
            remove()
        except FileError as refusal:
            remark = f"An unfinished output is left behind: {refusal}"
            if not isinstance(failure, Error):  # such as Ctrl-C
                warnings.warn(remark, stacklevel=1)
            else:
                failure.args = (*failure.args[:-1], f"{failure} {remark}")
                if isinstance(failure, FileError):
                    failure.strerror = failure.args[-1]
        raise
