"""Files in formats other than CSV and JSON Lines."""

from dataclasses import dataclass
from typing import IO

import numpy as np
import polars as pl

from bench.data import cells
from bench.data.cells import Random
from bench.data.sheet import Sheet
from bench.data.table import Table

# The human chromosomes, with their lengths in millions of bases.
_CHROMOSOMES = [f"chr{name}" for name in (*range(1, 23), "X", "Y")]
_MEGABASES = np.linspace(248, 50, len(_CHROMOSOMES))


@dataclass(frozen=True)
class Bed(Table):
    @property
    def file_name(self) -> str:
        return f"{self.name}-{self.rows}.bed"

    def write(self, cells: pl.DataFrame, file: IO[bytes]) -> None:
        cells.write_csv(file, separator="\t", include_header=False)


@dataclass(frozen=True)
class JsonArray(Table):
    @property
    def file_name(self) -> str:
        return f"{self.name}-{self.rows}.json"

    def write(self, cells: pl.DataFrame, file: IO[bytes]) -> None:
        file.write(cells.write_json().encode())


@dataclass(frozen=True)
class JsonDocument(JsonArray):
    """The array as an API gives it."""

    def write(self, cells: pl.DataFrame, file: IO[bytes]) -> None:
        file.write(b'{"meta":{"count":%d,"page":1},"data":' % len(cells))
        super().write(cells, file)
        file.write(b',"next":null}\n')


def peaks(random: Random, rows: int) -> Sheet:
    """Six columns of BED, spread evenly over the genome."""
    rank = random.choice(len(_CHROMOSOMES), rows, p=_MEGABASES / _MEGABASES.sum())
    start = pl.Series((random.random(rows) * _MEGABASES[rank] * 1e6).astype(np.int64))
    table = {
        "chrom": pl.Series(_CHROMOSOMES).gather(rank),
        "start": start,
        "end": start + cells.long_tailed(random, 300, rows) + 1,
        "name": cells.join("peak", pl.Series(np.arange(rows))),
        "score": cells.integers(random, 0, 1000, rows),
        "strand": cells.pick(random, ["+", "-"], rows),
    }
    return Sheet(pl.DataFrame(table), {"chrom": pl.Series(rank)})
