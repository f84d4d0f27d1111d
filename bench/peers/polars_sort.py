"""The Polars process that is timed. It imports nothing of the benchmark's."""

import json
import os
import sys

import polars as pl

if __name__ == "__main__":
    request = json.loads(sys.argv[1])
    schema = {name: pl.Int32 if yes else pl.String for name, yes in request["is_integer"].items()}
    rows = pl.scan_csv(request["input"] or sys.stdin.buffer.read(), schema=schema, glob=False)
    rows.sort(
        [pl.sql_expr(term) for term, _ in request["keys"]],
        descending=[descending for _, descending in request["keys"]],
        nulls_last=True,
        maintain_order=True,
    ).sink_csv(request["output"] or sys.stdout.buffer)
    sys.stdout.flush()
    os._exit(0)
