"""TPC-H's lineitem, a table that nobody here designed."""

import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

from bench.data.cells import Random
from bench.data.sheet import Sheet

_ROWS_AT_SCALE_ONE = 6_000_000
_PROGRAM = str(Path(sys.executable).with_name("tpchgen-cli"))
_INTEGERS = ("l_orderkey", "l_partkey", "l_suppkey", "l_linenumber", "l_quantity")


def lineitem(_random: Random, rows: int) -> Sheet:
    """The first rows that tpchgen-cli writes. Comments keep their quotes, so no byte changes."""
    scale = max(1.01 * rows / _ROWS_AT_SCALE_ONE, 0.001)
    arguments = [_PROGRAM, "csv", "-s", str(scale), "--tables", "lineitem", "--stdout"]
    text = subprocess.run(arguments, capture_output=True, check=True).stdout
    table = pl.read_csv(text, infer_schema=False, n_rows=rows).with_columns(
        pl.col(*_INTEGERS).cast(pl.Int64), l_comment=pl.format('"{}"', "l_comment")
    )
    return Sheet(table, {"l_extendedprice": table["l_extendedprice"].cast(pl.Float64)})


def write_parquet(rows: int, path: Path) -> None:
    """About that many, as tpchgen-cli writes them: with Snappy, by order and line number."""
    scale = max(rows / _ROWS_AT_SCALE_ONE, 0.001)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        arguments = [_PROGRAM, "parquet", "-s", str(scale), "--tables", "lineitem", "-o", folder]
        subprocess.run(arguments, capture_output=True, check=True)
        Path(folder, "lineitem.parquet").rename(path)
