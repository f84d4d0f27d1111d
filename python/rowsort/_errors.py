"""What the package raises, and what it warns with."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._report import Outcome


class Error(Exception):
    """The base of rowsort's errors. The message says what, where, and what to do."""

    # Of every file, if each was taken alone and some failed.
    outcomes: tuple[Outcome, ...] = ()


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


def raise_failures(outcomes: list[Outcome]) -> None:
    """Raises one error for all the files that failed, if any did. It is of the first one's kind."""
    shown = 10
    errors = [outcome.error for outcome in outcomes if outcome.error is not None]
    if not errors:
        return
    lines = [str(error) for error in errors[:shown]]
    if len(errors) > shown:
        lines.append(f"In all, {len(errors)} files failed. See this error's outcomes.")
    failure = type(errors[0])(*errors[0].args[:-1], "\n".join(lines))
    failure.outcomes = tuple(outcomes)
    raise failure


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
