"""The keyword arguments, for type checkers. The command's option table judges them at run time."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from ._streams import Path

Keys = str | Sequence[str] | None


class Options(TypedDict, total=False):
    """Each is the command's long option of that name. None means that it is not given."""

    reverse: bool
    ignore_case: bool
    missing: str | Sequence[str] | None
    decimal: Literal["point", "comma"] | None
    tree: str | None
    delimiter: str | None
    quote: str | None
    escape: str | None
    encoding: str | None
    format: Literal["table", "jsonl"] | None
    no_header: bool
    header_rows: int | None
    footer_rows: int | None
    job: bool | Literal["table", "comments", "cars"] | None
    unique: bool
    limit: int | None
    per: int | None
    memory: int | str | None
    temp_dir: Path | None
    threads: int | None
    strict: bool
    quiet: bool
