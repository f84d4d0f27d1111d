"""The generator repeats itself, and its answers agree with a plain sort of the written file."""

import csv
import io
import subprocess
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

import numpy as np
import pytest

from bench import cases, check, keys, store
from bench.data.sheet import ROOT, depth_first

ROWS = 2_000
CLIFFS = {cliff.case.name: cliff.case for cliff in cases.CLIFFS}
PARSERS = {
    keys.TEXT: str,
    keys.CODE: str,
    keys.INTEGER: int,
    keys.MEASUREMENT: Decimal,
    keys.PRICE: Decimal,
    keys.ISO_DATE: datetime.fromisoformat,
    keys.TIMESTAMP: datetime.fromisoformat,
    keys.US_DATE: lambda cell: datetime.strptime(cell, "%m/%d/%Y"),
    keys.MONEY: lambda cell: Decimal(cell[1:].replace(",", "")),
    keys.NOCASE: str.casefold,
}


def name_of(case):
    return case.name


def rows_of(table, cells):
    file = io.BytesIO()
    table.write(cells, file)
    return list(csv.DictReader(io.StringIO(file.getvalue().decode(), newline="")))


@pytest.mark.parametrize("case", [*cases.MAIN, *cases.OPERATIONS, *CLIFFS.values()], ids=name_of)
def test_same_bytes_every_time(case, tmp_path_factory):
    first, second = (
        store.prepare(case.with_rows(ROWS), tmp_path_factory.mktemp("data")) for _ in range(2)
    )
    assert first.path.read_bytes() == second.path.read_bytes()
    assert first.answer_digest == second.answer_digest


@pytest.mark.parametrize(
    "case",
    [*cases.MAIN, *(CLIFFS[name] for name in ("us-dates", "money", "nocase", "five-keys"))],
    ids=name_of,
)
def test_answer_is_the_stable_sort_of_the_file(case):
    table = case.with_rows(ROWS).table
    sheet = table.generate()
    rows = rows_of(table, sheet.cells)
    for key in reversed(case.keys):
        rows.sort(
            key=lambda row, key=key: PARSERS[key.kind](row[key.column]), reverse=key.descending
        )
    assert rows_of(table, check.answer(case, sheet)) == rows


@pytest.mark.parametrize("case", [*cases.ALPHABETICAL, cases.ORDERS, cases.GRAY], ids=name_of)
def test_alphabetical_answer_is_the_default_order(rowsort, case, tmp_path):
    source = store.prepare(replace(case, alphabetical=True).with_rows(ROWS), tmp_path)
    key_text = ",".join(key.column + "+-"[key.descending] for key in case.keys)
    output = subprocess.check_output([rowsort, "-k", key_text, source.path])
    assert check.digest(io.BytesIO(output)) == source.answer_digest


def test_descendants_follow_their_parent():
    parents = np.array([3, ROOT, 3, ROOT, 0, 1])
    ranks = np.array([2, 5, 3, 4, 0, 1])
    assert depth_first(parents, ranks).tolist() == [3, 0, 4, 2, 1, 5]
