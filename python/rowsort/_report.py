"""What a run found. The fields are those of rowsort/report.h; later releases may add more."""

from dataclasses import dataclass

from ._errors import Error


@dataclass(frozen=True, kw_only=True)
class KeyReport:
    """How one key was read."""

    column: str  # its name, or its position if it has none
    position: int  # from 1; 0 in JSON Lines
    type: str  # as in the key grammar
    detail: str  # what the column settled, such as "decimal comma"; for display
    inferred: bool
    descending: bool
    nulls_first: bool
    values: int
    misfits: int
    missing: int
    runner_up: str  # from explain() alone: the other type that most cells fit, if any does
    runner_up_values: int


@dataclass(frozen=True, kw_only=True)
class InputReport:
    """How one log was read. Its text is for display."""

    name: str
    format: str  # as in the options
    stamp: str  # the first, as it is written
    zone: str
    first: str  # the earliest time, in UTC
    last: str  # the latest
    entries: int
    unstamped_lines: int


@dataclass(frozen=True, kw_only=True)
class Disorder:
    """The first row that is out of order."""

    file: str
    line: int
    column: str  # the key that decides it; empty if none does, as for a repeated row
    message: str


@dataclass(frozen=True, kw_only=True)
class Report:
    """The table as it was read. Its dialect is spelt as in the options."""

    rows: int  # rows read, without the header and footer
    rows_written: int  # likewise
    format: str
    delimiter: str
    quote: str
    encoding: str
    header_line: int  # 0 if there is no header
    header_rows: int  # rows that stay on top
    footer_rows: int  # rows that stay at the end
    columns: int
    keys: tuple[KeyReport, ...]
    warnings: tuple[str, ...]  # filled under `quiet` too
    disorder: Disorder | None  # from check() alone
    column_names: tuple[str, ...] = ()  # in every format but "table"
    evidence: str = ""  # why the input is read so; for display
    runner_up: str = ""  # the next best reading, and why it lost; likewise
    inputs: tuple[InputReport, ...] = ()  # from explain() alone, for logs


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What came of one file, where each is taken alone. It has a report or an error."""

    file: str
    report: Report | None
    error: Error | None  # the file is then as it was
    rewritten: bool  # from sort() alone
