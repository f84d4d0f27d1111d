"""The keyword arguments, for type checkers. The command's option table judges them at run time."""

from collections.abc import Sequence
from datetime import date, tzinfo
from typing import Literal, TypedDict

from ._streams import Path

Keys = str | Sequence[str] | None


class FrameOptions(TypedDict, total=False):
    """Those that also apply to a table in memory."""

    reverse: bool
    ignore_case: bool
    collate: str | None
    missing: str | Sequence[str] | None
    decimal: Literal["point", "comma"] | None
    unique: bool
    limit: int | None
    with_ties: bool
    per: int | str | None
    ties_on: str | int | None
    let: str | Sequence[str] | None
    shuffle: bool | int | None
    rank: bool | str | None
    dense_rank: bool | str | None
    count: bool | str | None
    memory: int | str | None
    temp_dir: Path | None
    threads: int | None
    strict: bool
    quiet: bool


class Options(FrameOptions, total=False):
    """Each is the command's long option of that name. None means that it is not given."""

    tree: str | None
    split_by: str | int | None
    split_rows: int | None
    at: str | None
    presorted: bool
    since: str | date | None
    until: str | date | None
    zone: str | tzinfo | Sequence[str] | None
    with_filename: bool
    delimiter: str | None
    quote: str | None
    escape: str | None
    encoding: str | None
    format: (
        Literal[
            "table",
            "aligned",
            "lines",
            "markdown",
            "jsonl",
            "json",
            "log",
            "logfmt",
            "vcf",
            "sam",
            "gff",
            "bed",
        ]
        | None
    )
    pattern: str | None
    zero_terminated: bool
    no_header: bool
    header_rows: int | None
    footer_rows: int | None
    job: bool | Literal["table", "comments", "cars"] | None
