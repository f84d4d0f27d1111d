"""The keyword arguments, for type checkers and help(). The command's option table judges them.

Each is the command's long option of that name. None means that it is not given.
"""

from collections.abc import Sequence
from datetime import date, tzinfo
from typing import Literal, TypedDict

from ._streams import Path

Keys = str | Sequence[str] | None


class _Everywhere(TypedDict, total=False):
    reverse: bool
    ignore_case: bool
    collate: str | None
    missing: str | Sequence[str] | None
    decimal: Literal["point", "comma"] | None
    numeric_sort: bool
    human_numeric_sort: bool
    version_sort: bool
    month_sort: bool
    unique: bool
    let: str | Sequence[str] | None
    shuffle: bool | int | None
    count: bool | str | None
    memory: int | str | None
    temp_dir: Path | None
    threads: int | None
    strict: bool
    quiet: bool


class _OfFiles(TypedDict, total=False):
    tree: str | None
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
            "pattern",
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


class FrameOptions(_Everywhere, total=False):
    """Those that apply to a table in memory."""

    limit: int | None
    with_ties: bool
    per: int | str | None
    ties_on: str | int | None
    rank: bool | str | None
    dense_rank: bool | str | None


class SparkOptions(_Everywhere, _OfFiles, total=False):
    """Those that apply on a cluster."""


class Options(FrameOptions, _OfFiles, total=False):
    """All of them."""

    split_by: str | int | None
    split_rows: int | None
    at: str | None
    presorted: bool
    job: bool | Literal["table", "comments", "cars"] | None
