"""Tables that come in many files, or go to many."""

import numpy as np
import polars as pl

from bench.data import cells, workloads
from bench.data.cells import Random
from bench.data.sheet import Sheet

MONTHS = 12
SHOPS = 1_000


def drifting_orders(random: Random, rows: int) -> Sheet:
    """A year's exports as one table. A cell is null where its month lacks the column."""
    sheet = workloads.orders(random, rows)
    months = (
        part.with_columns(
            pl.lit(None, pl.String).alias(name)
            for name in part.columns
            if name not in _columns_of(month, part.columns)
        )
        for month, part in enumerate(_months(sheet.cells))
    )
    return Sheet(pl.concat(months), sheet.values)


def monthly_exports(year: pl.DataFrame) -> list[pl.DataFrame]:
    """What drifting_orders() is the union of. From June on, the first name is in capitals."""
    exports = [
        part.select(_columns_of(month, year.columns)) for month, part in enumerate(_months(year))
    ]
    return exports[:5] + [export.rename({"order_id": "ORDER_ID"}) for export in exports[5:]]


def logs_of_shops(random: Random, rows: int) -> Sheet:
    sheet = workloads.logs(random, rows)
    numbers = pl.Series(random.permutation(np.arange(rows) % SHOPS))
    return sheet.replacing(shop=cells.join("shop-", cells.padded(numbers, 3)))


def _months(year: pl.DataFrame) -> list[pl.DataFrame]:
    rows = len(year)
    return [year[rows * month // MONTHS : rows * (month + 1) // MONTHS] for month in range(MONTHS)]


def _columns_of(month: int, columns: list[str]) -> list[str]:
    """The price moves to the front in April, notes come in July, and emails go in October."""
    lacking = ["note"] * (month < 6) + ["email"] * (month >= 9)
    kept = [name for name in columns if name not in lacking]
    return sorted(kept, key=lambda name: name != "price") if month >= 3 else kept
