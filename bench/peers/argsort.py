"""Reads a table, and times only how long one library takes to find the order of its rows.

    python -m bench.peers.argsort LIBRARY TABLE OUTPUT

It writes the rows in that order to OUTPUT, and the seconds to OUTPUT.seconds.
"""

import importlib
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from bench.cases import SCORES

_COLUMNS = [key.column for key in SCORES.keys]
_DESCENDING = [key.descending for key in SCORES.keys]

Sort = Callable[[], Any]


def _rowsort(library: Any, table: pl.DataFrame) -> Sort:
    if "name" in table.columns:
        names = table["name"].to_list()
        return lambda: library.argsort(names, "1:natural")
    keys = [key.column + "+-"[key.descending] for key in SCORES.keys]
    return lambda: library.argsort(table, keys, collate="text")


def _polars(_: Any, table: pl.DataFrame) -> Sort:
    return lambda: table.select(pl.arg_sort_by(_COLUMNS, descending=_DESCENDING)).to_series()


def _pandas(_: Any, table: pl.DataFrame) -> Sort:
    frame = table.select(_COLUMNS).to_pandas()
    return lambda: frame.sort_values(_COLUMNS, ascending=[not down for down in _DESCENDING]).index


def _pyarrow(_: Any, table: pl.DataFrame) -> Sort:
    from pyarrow.compute import sort_indices

    columns = table.to_arrow(compat_level=pl.CompatLevel.oldest())
    keys = [(key.column, "descending" if key.descending else "ascending") for key in SCORES.keys]
    return lambda: sort_indices(columns, keys)


def _natsort(library: Any, table: pl.DataFrame) -> Sort:
    names = table["name"].to_list()
    return lambda: library.index_natsorted(names)


_SORTS = {
    "rowsort": _rowsort,
    "polars": _polars,
    "pandas": _pandas,
    "pyarrow": _pyarrow,
    "natsort": _natsort,
}


def main(library: str, path: str, output: str) -> None:
    text = pl.read_csv(path, infer_schema=False)
    table = text.with_columns(pl.exclude("Name", "name").cast(pl.Int64, strict=False)).rechunk()
    sort = _SORTS[library](importlib.import_module(library), table)
    start = time.perf_counter()
    order = sort()
    Path(f"{output}.seconds").write_text(str(time.perf_counter() - start))
    text[np.asarray(order)].write_csv(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
