"""Makes and verifies tables of gray rows that need not fit in memory."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.check import WrongOutput
from bench.data.table import SEED
from bench.data.workloads import GRAY_KEY_BYTES, GRAY_ROW_BYTES, GRAY_SERIAL_BYTES, gray

_HEADER = b"key,serial,payload\n"
_CHUNK_ROWS = 250_000
# The serial follows the key and rises through the input, so the stable order is exactly that in
# which these first bytes of the rows strictly rise.
_RANK_BYTES = GRAY_KEY_BYTES + len(",") + GRAY_SERIAL_BYTES
_ROW = np.dtype([("rank", f"S{_RANK_BYTES}"), ("rest", f"V{GRAY_ROW_BYTES - _RANK_BYTES}")])
_WORD_WEIGHTS = np.random.default_rng(SEED).bit_generator.random_raw(GRAY_ROW_BYTES // 4) | 1


@dataclass
class Tally:
    """What no change of order alters."""

    rows: int = 0
    hash_sum: int = 0

    def add(self, chunk: bytes) -> None:
        hashes = np.frombuffer(chunk, np.uint32).reshape(-1, len(_WORD_WEIGHTS)) @ _WORD_WEIGHTS
        # Were the hash linear, two rows could trade cells and leave the sum as it was.
        hashes *= (hashes >> np.uint64(29)) | np.uint64(1)
        self.rows += len(hashes)
        self.hash_sum = (self.hash_sum + int(hashes.sum())) % 2**64


def generate(rows: int, path: Path, chunk_rows: int = _CHUNK_ROWS) -> Tally:
    random = np.random.default_rng(SEED)
    tally = Tally()
    with path.open("wb") as file:
        file.write(_HEADER)
        for first in range(0, rows, chunk_rows):
            cells = gray(random, min(chunk_rows, rows - first), first).cells
            chunk = cells.write_csv(include_header=False).encode()
            tally.add(chunk)
            file.write(chunk)
        file.flush()
        os.fsync(file.fileno())
    return tally


def verify(expected: Tally, output: Path, chunk_rows: int = _CHUNK_ROWS) -> None:
    tally = Tally()
    last_rank = b""
    with output.open("rb") as file:
        if file.readline() != _HEADER:
            raise WrongOutput("the header is not first")
        while chunk := file.read(chunk_rows * GRAY_ROW_BYTES):
            if len(chunk) % GRAY_ROW_BYTES:
                raise WrongOutput("a row has changed its length")
            ranks = np.frombuffer(chunk, _ROW)["rank"]
            if ranks[0] <= last_rank or (ranks[1:] <= ranks[:-1]).any():
                raise WrongOutput("rows out of order")
            last_rank = ranks[-1]
            tally.add(chunk)
    if tally != expected:
        raise WrongOutput(f"{tally} instead of {expected}")
