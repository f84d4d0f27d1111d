"""What the package raises, and what it warns with."""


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
