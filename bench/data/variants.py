"""Tables that differ from a main workload in one awkward way, and those of other shapes."""

import numpy as np
import polars as pl

from bench.data import cells
from bench.data.cells import Random
from bench.data.sheet import Sheet
from bench.data.workloads import COUNTRIES, cars, gray, logs, orders, scores


def non_ascii_scores(random: Random, rows: int) -> Sheet:
    return scores(random, rows, cells.WORLD)


def accented_scores(random: Random, rows: int) -> Sheet:
    return scores(random, rows, cells.ACCENTED)


def mixed_case_scores(random: Random, rows: int) -> Sheet:
    table = scores(random, rows).cells
    name = table["Name"]
    shouted = name.str.to_uppercase().zip_with(pl.Series(random.random(rows) < 0.2), name)
    return Sheet(table.with_columns(Name=shouted), {"Name": name.str.to_lowercase()})


def misfit_scores(random: Random, rows: int) -> Sheet:
    table = scores(random, rows).cells
    score = table["Score"].clone().scatter(np.flatnonzero(random.random(rows) < 0.01), None)
    written = score.cast(pl.String).fill_null("absent")
    return Sheet(table.with_columns(Score=written), {"Score": score})


def natural_cars(random: Random, rows: int) -> Sheet:
    """The cars table, with each name meaning a word and then a number."""
    table = cars(random, rows).cells
    parts = table["name"].str.extract_groups(r"(\D+)(\d+)").struct
    return Sheet(table, {"name": cells.join(parts[0], cells.padded(parts[1], 3))})


def us_date_orders(random: Random, rows: int) -> Sheet:
    sheet = orders(random, rows)
    return sheet.replacing(order_date=sheet.values["order_date"].dt.to_string("%m/%d/%Y"))


def money_orders(random: Random, rows: int) -> Sheet:
    sheet = orders(random, rows)
    backwards = sheet.cells["price"].str.reverse()
    grouped = backwards.str.replace_all(r"(\d{3})\B", "${1},").str.reverse()
    return sheet.replacing(price=cells.join("$", grouped))


def five_key_gray(random: Random, rows: int) -> Sheet:
    sheet = gray(random, rows)
    return sheet.replacing(key=cells.pick(random, sheet.cells["key"].head(5), rows))


def sorted_gray(random: Random, rows: int) -> Sheet:
    return Sheet(gray(random, rows).cells.sort("key", "serial"))


def reversed_gray(random: Random, rows: int) -> Sheet:
    return Sheet(sorted_gray(random, rows).cells.reverse())


def sorted_logs(random: Random, rows: int) -> Sheet:
    sheet = logs(random, rows)
    return sheet.taking(sheet.order(["url", "time"], [False, False]))


def wide_key_last(random: Random, rows: int) -> Sheet:
    readings = {f"c{number}": cells.integers(random, 0, 999, rows) for number in range(1, 200)}
    return Sheet(pl.DataFrame({**readings, "key": cells.integers(random, 0, 10**9, rows)}))


def wide_key_first(random: Random, rows: int) -> Sheet:
    return Sheet(wide_key_last(random, rows).cells.select("key", pl.exclude("key")))


def huge_rows(random: Random, rows: int) -> Sheet:
    """Rows of about 2 MB."""
    sizes = random.integers(1_900_000, 2_100_000, size=rows)
    blobs = [f"{row:07}x" * (size // 8) for row, size in enumerate(sizes)]
    return Sheet(pl.DataFrame({"key": cells.integers(random, 0, 10**9, rows), "blob": blobs}))


def very_wide(random: Random, rows: int) -> Sheet:
    """The first column tells all rows apart."""
    readings = {f"c{number}": cells.integers(random, 0, 999, rows) for number in range(1, 5_000)}
    return Sheet(pl.DataFrame({"key": random.permutation(rows), **readings}))


def empty_tail_gray(random: Random, rows: int) -> Sheet:
    """As a spreadsheet saves it: many rows of nothing but delimiters follow the data."""
    table = gray(random, rows // 10).cells
    return Sheet(pl.concat([table, table.clear(rows - len(table))]))


def orders_with_totals(random: Random, rows: int) -> Sheet:
    """The total is a value that no cell holds."""
    sheet = orders(random, rows)
    return Sheet(sheet.cells, {"total": sheet.values["price"] * sheet.cells["quantity"]})


def events(random: Random, rows: int) -> Sheet:
    """Rows for JSON Lines, with a nested object."""
    name = cells.pick(random, cells.names(random, 100_000, between=" "), rows)
    country = cells.pick_skewed(random, COUNTRIES, rows)
    cents = cells.long_tailed(random, 40_00, rows)
    table = {
        "id": pl.Series(np.arange(rows)),
        "time": cells.timestamps(cells.instants(random.integers(cells.YEAR_MS, size=rows))),
        "user": pl.DataFrame({"name": name, "country": country}).to_struct(),
        "action": cells.pick_skewed(random, ["purchase", "renewal", "refund"], rows),
        "amount": pl.Series(cents.to_numpy() / 100),
    }
    return Sheet(pl.DataFrame(table), {"user.country": country, "amount": cents})


def just_names(random: Random, rows: int) -> Sheet:
    return Sheet(scores(random, rows).cells.select("Name"))
