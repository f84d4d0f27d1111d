"""Decides whether an output is right, from the generator's typed values and no parsing of keys."""

import bz2
import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from io import BufferedIOBase
from pathlib import Path
from typing import IO

import polars as pl

from bench.cases import Case
from bench.data import alphabetical
from bench.data.incidents import Incident, merged
from bench.data.sheet import Sheet
from bench.keys import NOCASE, TEXT


class WrongOutput(Exception):
    pass


def answer(case: Case, sheet: Sheet) -> pl.DataFrame:
    if case.alphabetical:
        words = [key.column for key in case.keys if key.kind is TEXT]
        ranks = {column: alphabetical.ranks(sheet.cells[column]) for column in words}
        sheet = replace(sheet, values=sheet.values | ranks)
    order = sheet.order([key.column for key in case.keys], [key.descending for key in case.keys])
    return sheet.cells[order[: case.limit]]


def digest(file: IO[bytes] | BufferedIOBase) -> str:
    total = hashlib.sha256()
    while block := file.read(1 << 20):
        total.update(block)
    return total.hexdigest()


def exact(answer_digest: str, output: Path) -> None:
    """rowsort's standard: every byte in its place, so ties in input order too."""
    with bz2.open(output) if output.suffix == ".bz2" else output.open("rb") as file:
        if digest(file) != answer_digest:
            raise WrongOutput("not the input's rows in stable sorted order")


def split(answer_digest: str, folder: Path) -> None:
    """Each file is named after its rows' last cell, and in name order they are the answer."""
    if not folder.is_dir():
        raise WrongOutput("not a folder")
    total = hashlib.sha256()
    first_header = None
    for path in sorted(folder.iterdir()):
        header, _, rows = path.read_bytes().partition(b"\n")
        if first_header is None:
            first_header = header
            total.update(header + b"\n")
        if header != first_header or not 0 < rows.count(b"\n") == rows.count(
            f",{path.stem}\n".encode()
        ):
            raise WrongOutput(f"{path.name} is not the header and the rows of that name")
        total.update(rows)
    if total.hexdigest() != answer_digest:
        raise WrongOutput("not the input's rows in stable sorted order")


def disorders(paths: Sequence[Path], messages: Path) -> None:
    named = [line.partition(": out of order")[0] for line in messages.read_text().splitlines()]
    if [re.sub(r":\d+$", "", place) for place in named] != [f"rowsort: {path}" for path in paths]:
        raise WrongOutput("did not name just the files that are out of order")


def silent(output: Path) -> None:
    if output.stat().st_size:
        raise WrongOutput("printed something")


def key_order(case: Case, output: Path) -> None:
    """The peers' standard: they may requote cells, shuffle ties and misplace the header."""
    expected = _generated_answer(case)
    if case.table.json_lines:
        found = pl.read_ndjson(output)
    else:
        found = pl.read_csv(
            output, has_header=False, new_columns=expected.columns, infer_schema=False
        ).filter(pl.first() != expected.columns[0])
    if found.shape != expected.shape:
        raise WrongOutput(f"{found.shape} rows and columns instead of {expected.shape}")
    if not _key_cells(case, found).equals(_key_cells(case, expected)):
        raise WrongOutput("keys out of order")


def time_order(incident: Incident, output: Path) -> None:
    """The standard for a peer that merges logs: it may respell entries and shuffle ties."""
    expected = pl.concat(merged(incident.logs(day)) for day in range(incident.days))
    text = output.read_bytes()
    found = pl.Series(
        [int(number) for number in re.findall(rb"request (\d+)", text)], dtype=pl.Int64
    )
    if not found.sort().equals(expected["request"].sort()):
        raise WrongOutput("entries lost or repeated")
    if not found.replace_strict(expected["request"], expected["time"]).is_sorted():
        raise WrongOutput("times out of order")
    if text.count(b"\tat ") != expected["text"].str.count_matches("\tat ").sum():
        raise WrongOutput("lines of stack traces lost or repeated")


@lru_cache(maxsize=1)
def _generated_answer(case: Case) -> pl.DataFrame:
    return answer(case, case.table.generate())


def _key_cells(case: Case, table: pl.DataFrame) -> pl.DataFrame:
    columns = []
    for key in case.keys:
        name, _, field = key.column.partition(".")
        cells = (pl.col(name).struct[field] if field else pl.col(name)).cast(pl.String)
        columns.append(cells.str.to_lowercase() if key.kind is NOCASE else cells)
    return table.select(columns)
