"""Ranks, counts, computed keys, shuffles, check and explain: a table gives what its CSV does."""

import csv
import io

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import rowsort
from api_support import sorted_bytes

ROWS = [{"team": "ba"[n % 2], "points": n * 7 % 5, "price": n * 0.125} for n in range(12)] * 2
CSV = (
    b"team,points,price\n"
    + "".join("{team},{points},{price}\n".format(**row) for row in ROWS).encode()
)
KINDS = {
    "dicts": (list, list),
    "pandas": (pd.DataFrame, lambda frame: frame.to_dict("records")),
    "Polars": (pl.DataFrame, pl.DataFrame.to_dicts),
    "Table": (pa.Table.from_pylist, pa.Table.to_pylist),
    "RecordBatch": (pa.RecordBatch.from_pylist, pa.RecordBatch.to_pylist),
    "DuckDB": (
        lambda rows: duckdb.from_arrow(pa.Table.from_pylist(rows)),
        lambda rows: [dict(zip(rows.columns, row, strict=True)) for row in rows.fetchall()],
    ),
    "reader": (
        lambda rows: pa.Table.from_pylist(rows).to_reader(5),
        lambda reader: reader.read_all().to_pylist(),
    ),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "options",
    [
        {"keys": "points-", "rank": True},
        {"keys": "team, points", "per": "team", "dense_rank": "place", "limit": 5},
        {"keys": "points", "count": "n", "rank": True},
        {"count": True},
        {"keys": "total-, team", "let": "total=points*price - row()"},
        {"keys": "x", "let": "x=match(team, 'a')"},
        {"shuffle": 5},
        {"keys": "team", "shuffle": 5, "limit": 0, "rank": True},
    ],
    ids=str,
)
def test_results(kind, options):
    make, rows_of = KINDS[kind]
    table = make(ROWS)
    result = rows_of(rowsort.sorted(table, **options))
    expected = list(csv.DictReader(io.StringIO(sorted_bytes(CSV, **options).decode())))
    assert [[(k, str(v)) for k, v in row.items()] for row in result] == [
        list(row.items()) for row in expected
    ]
    assert kind == "reader" or rows_of(table) == ROWS


@pytest.mark.parametrize("kind", KINDS)
def test_check_and_explain(kind):
    make = KINDS[kind][0]
    assert rowsort.check(make(rowsort.sorted(ROWS)), "team, points").disorder is None
    disorder = rowsort.check(make(ROWS), "price").disorder
    assert (disorder.line, disorder.column) == (12, "price")
    assert disorder.message.endswith(
        ', row 12: out of order by "price" (number, ascending): "0" should come before "1.375" at '
        "row 11"
    )
    report = rowsort.explain(make(ROWS), "price-, team")
    assert (report.rows, report.column_names) == (24, ("team", "points", "price"))
    assert [(key.type, key.values) for key in report.keys] == [("number", 24), ("alpha", 24)]


def test_numbers_in_an_expression_have_no_decimal_mark_to_misread():
    rows = [{"typed": 1.125, "text": "0,5"}, {"typed": 2.0, "text": "0,25"}]
    assert rowsort.sorted(rows, "x-", let="x=typed+text", decimal="comma") == rows[::-1]


@pytest.mark.parametrize("make", [pa.Table.from_pylist, pl.DataFrame])
def test_a_field_of_a_struct_is_a_key(make):
    users = [{"home": {"zip": 9}}, None, {"home": None}, {"home": {"zip": 2}}, {"home": {"zip": 5}}]
    table = make([{"n": n, "user": user} for n, user in enumerate(users)])[1:]
    assert rowsort.argsort(table, "user.home.zip").tolist() == [2, 3, 0, 1]
    with pytest.raises(rowsort.UsageError, match="no column 3"):
        rowsort.argsort(table, "3")


@pytest.mark.parametrize(
    ("function", "table", "options", "cause"),
    [
        (rowsort.argsort, ROWS, {"rank": True}, "no place for a count or a rank"),
        (rowsort.sorted, ["a"], {"count": True}, 'no place for the column "count"'),
        (rowsort.sorted, pl.Series([1]), {"rank": True}, 'no place for the column "rank"'),
        (rowsort.sorted, ROWS, {"rank": "team"}, 'already a column "team"'),
        (rowsort.sorted, ROWS, {"let": "team=1"}, 'already has a column "team"'),
        (rowsort.check, ROWS, {"limit": 1}, "does not combine"),
        (rowsort.check, ROWS, {"delimiter": ","}, "applies to files"),
    ],
)
def test_refusals(function, table, options, cause):
    with pytest.raises(rowsort.UsageError, match=cause):
        function(table, **options)
