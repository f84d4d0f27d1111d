"""Keys that start as numbers do, combining accents, sum rows, logfmt and boxes."""

from dataclasses import dataclass
from typing import IO

import polars as pl

from bench.data import cells
from bench.data.cells import Random
from bench.data.sheet import Sheet
from bench.data.table import Table
from bench.data.variants import accented_scores
from bench.data.workloads import scores

_STREET_KINDS = ["St", "Street", "Ave", "Avenue", "Rd", "Road", "Blvd.", "Lane"]
_DIGITS = b"0123456789"


@dataclass(frozen=True)
class Summed(Table):
    """A last row adds up every column but the first, and does not say so."""

    def write(self, cells: pl.DataFrame, file: IO[bytes]) -> None:
        super().write(cells, file)
        file.write("".join(f",{total}" for total in cells[:, 1:].sum().row(0)).encode() + b"\n")


@dataclass(frozen=True)
class Logfmt(Table):
    @property
    def file_name(self) -> str:
        return f"{self.name}-{self.rows}.log"

    def write(self, cells: pl.DataFrame, file: IO[bytes]) -> None:
        pairs = cells.select(pl.format(f"{name}={{}}", name).alias(name) for name in cells.columns)
        pairs.write_csv(file, separator=" ", include_header=False, quote_style="never")


@dataclass(frozen=True)
class Boxed(Table):
    """As a database shell prints it."""

    rules_between: bool = False

    @property
    def file_name(self) -> str:
        return f"{self.name}-{self.rows}.txt"

    def write(self, cells: pl.DataFrame, file: IO[bytes]) -> None:
        text = pl.concat(
            [pl.DataFrame({name: [name] for name in cells.columns}), cells.cast(pl.String)]
        )
        widths = text.select(pl.all().str.len_chars().max()).row(0, named=True)
        padded = (pl.col(name).str.pad_end(width) for name, width in widths.items())
        header, *rows = text.select(
            pl.format("| {} |\n", pl.concat_str(padded, separator=" | "))
        ).to_series()
        rule = "".join("+" + "-" * (width + 2) for width in widths.values()) + "+\n"
        body = (rule if self.rules_between else "").join(rows)
        file.write((rule + header + rule + body + rule).encode())


def _named(random: Random, *parts: pl.Series | str) -> Sheet:
    """The scores table, with these for its names."""
    name = cells.join(*parts)
    return scores(random, len(name)).replacing(Name=name)


def _houses(random: Random, rows: int) -> tuple[pl.Series, pl.Series]:
    names = cells.pick_skewed(random, cells.words(random, 5_000, 3).str.to_titlecase(), rows)
    street = cells.join(names, " ", cells.pick(random, _STREET_KINDS, rows))
    return cells.long_tailed(random, 150, rows) + 1, street


def addresses(random: Random, rows: int) -> Sheet:
    number, street = _houses(random, rows)
    return _named(random, number, " ", street)


def street_first_addresses(random: Random, rows: int) -> Sheet:
    number, street = _houses(random, rows)
    return _named(random, street, " ", number)


def telephones(random: Random, rows: int) -> Sheet:
    area, exchange = (cells.integers(random, 200, 999, rows) for _ in range(2))
    return _named(random, area, "-", exchange, "-", cells.characters(random, _DIGITS, 4, rows))


def hashes(random: Random, rows: int) -> Sheet:
    return _named(random, cells.characters(random, _DIGITS + b"abcdef", 7, rows))


def lettered(sheet: Sheet) -> Sheet:
    """No name starts as a number does."""
    return sheet.replacing(Name=cells.join("z", sheet.cells["Name"].str.slice(1)))


def lettered_telephones(random: Random, rows: int) -> Sheet:
    return lettered(telephones(random, rows))


def lettered_hashes(random: Random, rows: int) -> Sheet:
    return lettered(hashes(random, rows))


def decomposed_scores(random: Random, rows: int) -> Sheet:
    table = accented_scores(random, rows).cells
    name = table["Name"]
    return Sheet(table.with_columns(Name=name.str.normalize("NFD")), {"Name": name})


def forty_pairs(random: Random, rows: int) -> Sheet:
    """Every third value is in quotes, and the last is the key."""
    phrases = cells.join('"', cells.names(random, 10_000, between=" "), '"')
    table = {
        f"field_{number}": cells.pick(random, phrases, rows)
        if number % 3 == 0
        else cells.integers(random, 0, 999, rows)
        for number in range(1, 40)
    }
    return Sheet(pl.DataFrame({**table, "key": pl.Series(random.permutation(rows))}))
