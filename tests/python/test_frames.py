"""Tables in memory. Typed columns must order as Python's values do, and text as a file does."""

import csv
import datetime as dt
import io
import itertools
import math
import random
import re
import signal
import subprocess
import sys
import threading
import warnings
from decimal import Decimal
from functools import partial
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import rowsort

ROWS = [
    {"name": "a10", "price": 2.5, "size": "1K"},
    {"name": "b", "price": None, "size": "2M"},
    {"name": "a9", "price": 2.5, "size": "3"},
    {"name": "c", "price": 10.0, "size": None},
]
KEYS, ORDER = "price-, name:natural", [3, 2, 0, 1]


def order_of(table, keys=None, strict=True, **options):
    return list(rowsort.argsort(table, keys, strict=strict, **options))


def expected(values, descending=False, nulls_first=False):
    missing = [i for i, value in enumerate(values) if value is None or value != value]
    present = sorted(set(range(len(values))) - set(missing))
    ranks = [WORDS.index(v) if isinstance(v, str) and v in WORDS else v for v in values]
    present.sort(key=ranks.__getitem__, reverse=descending)
    return missing + present if nulls_first else present + missing


def in_pieces(array, rng):
    """With offsets that are not whole bytes, and an empty chunk."""
    cuts = [0, 0, *sorted(rng.sample(range(len(array)), 4)), len(array)]
    return pa.chunked_array([array[a:b] for a, b in zip(cuts, cuts[1:], strict=False)])


def integers(bits, signed=True):
    low, high = (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if signed else (0, 2**bits - 1)
    edges = [s * 2**n + d for n in range(bits + 1) for s in (1, -1) for d in (-1, 0, 1)]
    return [n for n in (*edges, *range(-40, 260, 1)) if low <= n <= high]


def decimals(bits, digits):
    return [Decimal(f"{n}e-2") for n in integers(bits) if abs(n) < 10**digits]


FLOATS = [0.0, -0.0, math.nan, math.inf, -math.inf, 1.5, -1.5, 2.0**-24, -(2.0**-24), 65504.0, 3.0]
DAYS = [dt.date(1, 1, 1), dt.date(1969, 12, 31), dt.date(1970, 1, 1), dt.date(9999, 12, 31)]
MOMENTS = [dt.datetime(1969, 12, 31, 23, 59, 59, 5000), dt.datetime(2024, 2, 29, 1, 2, 3)]
CLOCKS = [dt.time(0), dt.time(9, 5, 1, 5000), dt.time(9, 5, 1, 40000), dt.time(23, 59)]
SPANS = [dt.timedelta(seconds=s) for s in (-90000, -0.5, 0, 0.001, 59, 10**9)]
BLOBS = [b"\0", b"\0\0", b" a", b"a", b"a ", b"\xff" * 20, b"\xfe", b"10", b"9"]
WORDS = [
    "a word",
    "a word that is too long for a view",
    "élan",
    "fig",
    "Pear",
    "pear",
    "王",
]  # rising
TYPED = [
    *[(getattr(pa, f"int{bits}")(), integers(bits)) for bits in (8, 16, 32, 64)],
    *[(getattr(pa, f"uint{bits}")(), integers(bits, False)) for bits in (8, 16, 32, 64)],
    (pa.decimal32(9, 2), decimals(32, 9)),
    (pa.decimal64(18, 2), decimals(64, 18)),
    (pa.decimal128(38, 2), decimals(128, 38)),
    (pa.decimal256(76, 2), decimals(256, 76)),
    (pa.float16(), FLOATS),
    (pa.float32(), FLOATS),
    (pa.float64(), [*FLOATS, 5e-324, 1.7e308, -1.7e308, 0.1 + 0.2, 0.3]),
    (pa.bool_(), [True, False]),
    (pa.null(), [None]),
    (pa.date32(), DAYS),
    (pa.date64(), DAYS),
    (pa.timestamp("ms"), MOMENTS),
    (pa.timestamp("ns", "Asia/Tokyo"), MOMENTS),
    (pa.time32("ms"), CLOCKS),
    (pa.time64("ns"), CLOCKS),
    (pa.duration("us"), SPANS),
    (pa.month_day_nano_interval(), [(0, 0, -1), (0, 0, 5), (0, 1, 0), (1, 0, 0), (10**6, 0, 0)]),
    *[(kind, BLOBS) for kind in (pa.binary(), pa.large_binary(), pa.binary_view())],
    (pa.binary(2), [b"ab", b"\0\1", b"\xff\0", b"a "]),
    *[(kind, WORDS) for kind in (pa.string(), pa.large_string(), pa.string_view())],
]


@pytest.mark.parametrize(("kind", "choices"), TYPED, ids=[str(kind) for kind, _ in TYPED])
def test_columns_order_as_their_values_do(kind, choices):
    rng = random.Random(1)
    values = [*choices, *rng.choices([None, *choices[:20]], k=700), None]
    rng.shuffle(values)
    array = pa.array([choices[0]] * 3 + values, kind)[3:]
    indices = pa.array([None, *range(len(values))], pa.int16())[1:]
    order = partial(order_of, strict=kind != pa.null(), quiet=True)  # which has no value, and warns
    for column in (array, pa.DictionaryArray.from_arrays(indices, array)):
        table = pa.table({"k": in_pieces(column, rng)})
        assert order(table) == expected(values)
        assert order(table, "k-") == expected(values, descending=True)
        assert order(table, "k nulls first") == expected(values, nulls_first=True)
        assert order(table, "k nulls first", reverse=True) == expected(values, True, True)


@pytest.mark.parametrize(
    "choices",
    [
        integers(64),
        integers(130),
        [*FLOATS, 7, -2],
        [2**53 + 1, 2.0**53, 0.5, 2**53 + 2],
        [*decimals(70, 30), Decimal("1.234"), 2, 0.5, Decimal("NaN")],
        [True, False],
        DAYS,
        MOMENTS,
        CLOCKS,
        SPANS,
        WORDS,
        [Decimal("Infinity"), Decimal("1e100"), Decimal("-0.5")],
    ],
    ids=lambda choices: type(choices[0]).__name__,
)
def test_python_values_order_as_they_do(choices):
    values = [*choices, None, *choices]
    random.Random(2).shuffle(values)
    assert order_of([{"k": value} for value in values], "k") == expected(values)
    assert order_of(pd.Series(values, dtype=object), "1-") == expected(values, descending=True)


def relation(rows):
    return duckdb.from_arrow(pa.Table.from_pylist(rows))


@pytest.mark.parametrize(
    ("make", "names"),
    [
        (list, lambda rows: [row["name"] for row in rows]),
        (tuple, lambda rows: [row["name"] for row in rows]),
        (pd.DataFrame, lambda frame: frame["name"].tolist()),
        (pl.DataFrame, lambda frame: frame["name"].to_list()),
        (pa.Table.from_pylist, lambda table: table["name"].to_pylist()),
        (pa.RecordBatch.from_pylist, lambda table: table["name"].to_pylist()),
        (lambda rows: pa.table(pl.DataFrame(rows)), lambda table: table["name"].to_pylist()),
        (
            lambda rows: pa.Table.from_pylist(rows).to_reader(max_chunksize=3),
            lambda reader: reader.read_all()["name"].to_pylist(),
        ),
        (relation, lambda rows: [row[0] for row in rows.fetchall()]),
    ],
)
def test_each_kind_of_table_comes_back_as_it_came(make, names):
    assert order_of(make(ROWS), KEYS) == ORDER
    assert order_of(make(ROWS), "size") == [2, 0, 1, 3]
    table = make(ROWS)
    result = rowsort.sorted(table, KEYS)
    assert type(result) is type(table)
    assert names(result) == ["c", "a9", "a10", "b"]
    assert names(rowsort.sorted(make(ROWS), KEYS, limit=0)) == []


@pytest.mark.parametrize(
    "make", [list, pd.Series, pl.Series, pa.array, lambda names: pa.chunked_array([names])]
)
def test_one_column(make):
    names = make(["a10", "a9", "B"])
    result = rowsort.sorted(names, "1:natural")
    assert type(result) is type(names)
    assert [str(name) for name in result] == ["B", "a9", "a10"]


def test_an_unknown_producer_is_read_once():
    class Producer:
        tables = iter([pa.Table.from_pylist(ROWS)])

        def __arrow_c_stream__(self, requested_schema=None):
            return next(self.tables).__arrow_c_stream__()

    assert rowsort.sorted(Producer(), KEYS).to_pylist() == [ROWS[i] for i in ORDER]


def test_slices_and_nulls_of_a_struct():
    fields = [pa.array([9, 9, 3, 0, 1, 2])[1:], pa.array(list("abcde"))]
    mask = pa.array([False, False, True, False, False])
    rows = pa.StructArray.from_arrays(fields, ["n", "s"], mask=mask)[1:]
    assert order_of(rows, "n") == [2, 3, 0, 1]
    assert order_of(pl.DataFrame(ROWS)[1:], KEYS) == [2, 1, 0]
    assert order_of(pd.DataFrame(ROWS)[::-1], KEYS) == [0, 1, 3, 2]


def test_empty_tables():
    for table in ([], pd.DataFrame(ROWS)[:0], pl.DataFrame(ROWS)[:0], relation(ROWS).limit(0)):
        assert order_of(table, KEYS) == []
        assert len(rowsort.sorted(table, KEYS)) == 0


def test_categories():
    levels, cells = ["low", "mid", "high"], ["high", None, "low", "mid"]
    ordered = pd.Series(pd.Categorical(cells, levels, ordered=True))
    for column in (ordered, pl.Series(cells, dtype=pl.Enum(levels))):
        assert order_of(column) == [2, 3, 0, 1]
        assert order_of(column, missing="low") == [3, 0, 1, 2]
        assert order_of(column, "1:text") == [0, 2, 3, 1]
    sizes = ["1G", "2K", "3M"]
    assert order_of(pd.Series(sizes, dtype="category")) == [1, 2, 0]
    assert order_of(pl.Series(sizes, dtype=pl.Categorical)) == [1, 2, 0]


def test_chunks_must_agree_on_the_order_of_categories():
    def chunks(*dictionaries):
        parts = [pa.DictionaryArray.from_arrays([1, 0], d, ordered=True) for d in dictionaries]
        return pa.table({"k": pa.chunked_array(parts)})

    assert order_of(chunks(["z", "y"], ["z", "y", "x"])) == [1, 3, 0, 2]
    with pytest.raises(rowsort.InputError, match='"k" order their categories differently'):
        order_of(chunks(["z", "y"], ["y", "z"]))


def test_pandas_labels_and_mixtures():
    index = pd.Index(["x10", "x9", "x1"], name="id")
    frame = pd.DataFrame({"n": [10, "9", pd.NA], "same": 1, "tags": [[1], {}, "x"]}, index=index)
    assert rowsort.sorted(frame, "n").index.tolist() == ["x9", "x10", "x1"]
    assert order_of(frame, "same, id:natural") == [2, 1, 0]
    assert order_of(frame[["same"]]) == [0, 1, 2]
    assert order_of(pd.Series(pd.period_range("2024-11", periods=3, freq="M")), "1-") == [2, 1, 0]
    assert order_of(pd.Series([2, None, 1], dtype="Int64")) == [2, 0, 1]


def test_the_libraries_own_types():
    assert order_of(pl.Series([2**100, -(2**100), 0], dtype=pl.Int128)) == [1, 2, 0]
    rows = "(interval 45 day, 1e30::hugeint), (interval 1 month, -1), (interval 2 year, 0)"
    assert order_of(duckdb.sql(f"from (values {rows})"), "1") == [1, 0, 2]
    assert order_of(duckdb.sql(f"from (values {rows})"), "2") == [1, 2, 0]


@pytest.mark.parametrize(
    ("values", "key", "options", "order"),
    [
        ([10, 9, -1], "k:text", {}, [2, 0, 1]),
        ([10, 9, -1], "k:number", {}, [2, 1, 0]),
        ([1, 2, 3], "k:order(3,1,2)", {}, [2, 0, 1]),
        ([True, False], "k:order(true,false)", {}, [0, 1]),
        ([11012024, 12312023], "k:date(%m%d%Y)", {}, [1, 0]),
        ([3.11, math.nan, 3.9], "k:version", {}, [2, 0, 1]),
        ([-999, 5, 1], "k", {"missing": "-999.0"}, [2, 1, 0]),
        ([-999.0, 5.0, 1.0], "k", {"missing": ["n/a", "-999"]}, [2, 1, 0]),
        ([Decimal("-0.05"), Decimal("-1.00"), Decimal(1)], "k", {"missing": "-1"}, [0, 2, 1]),
        ([Decimal("-0.05"), Decimal("-1.00"), Decimal(1)], "k", {"missing": "-0.05"}, [1, 2, 0]),
        (DAYS, "k-", {"missing": ["9999-12-31", "1969-12-31"]}, [2, 0, 1, 3]),
        (MOMENTS, "k", {"missing": "1969-12-31 23:59:59.005"}, [1, 0]),
        (CLOCKS, "k-", {"missing": "23:59:00"}, [2, 1, 0, 3]),
        (CLOCKS, "k:text-", {}, [3, 2, 1, 0]),
    ],
)
def test_typed_values_as_a_file_would_spell_them(values, key, options, order):
    assert order_of(pa.table({"k": values}), key, **options) == order


COLUMNS = [
    ["10", " 9 ", "absent", "", "N/A", "1,250.5"],
    ["3.10", "3.9", "3.11"],
    ["5/3/2024", "6/1/2024", "13/1/2024"],
    ["room 10", "room 9", "Room 8", "hall"],
    ["1.0", "1", "1", "2"],
    # The first rows, and so the sample, speak for another type than the whole does.
    ["1,500", "2"] * 2000 + ["1,5"],
]


@pytest.mark.parametrize("cells", COLUMNS, ids=lambda cells: cells[0])
@pytest.mark.parametrize("options", [{}, {"unique": True}, {"ignore_case": True, "limit": 2}])
def test_text_is_read_as_in_a_file(cells, options):
    source, output = io.StringIO(), io.BytesIO()
    csv.writer(source).writerows([("row", "k"), *enumerate(cells)])
    file = io.BytesIO(source.getvalue().encode())
    report = rowsort.sort(file, output, "k", footer_rows=0, quiet=True, **options)
    in_file = [int(line.split(b",")[0]) for line in output.getvalue().splitlines()[1:]]
    messages = [
        re.sub(r"stream:(\d+)", lambda line: f"Table, row {int(line[1]) - 2}", warning)
        for warning in report.warnings
    ]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert list(rowsort.argsort(pa.table({"k": cells}), "k", **options)) == in_file
    assert [str(warning.message) for warning in caught] == messages
    assert all(w.category is rowsort.TableWarning and w.filename == __file__ for w in caught)


@pytest.fixture(scope="module")
def large():
    def scattered(count, seed):
        return (pl.int_range(600_000).hash(seed) % count).cast(pl.Int64)

    name = pl.format("name of no type {}x", scattered(50_000, 1))
    return pl.select(n=scattered(1000, 2) - 300, name=name, x=scattered(9, 3) / 7).with_row_index()


@pytest.mark.parametrize("options", [{"threads": 3}, {"memory": "32M"}, {"limit": 5000}])
def test_a_large_table(large, options):
    right = large.sort("n", "name", "x", descending=[True, False, False], maintain_order=True)
    right = right["index"].to_list()[: options.get("limit")]
    is_right = order_of(large, "n-, name:text, x", **options) == right
    assert is_right


def test_groups_and_repeats(large):
    part = large[:50_000]
    ordered = part.sort("x", "n", maintain_order=True)
    best = ordered.group_by("x", maintain_order=True).head(2)
    assert order_of(part, "x, n", per=1, limit=2) == best["index"].to_list()
    distinct = ordered.unique(["x", "n"], keep="first", maintain_order=True)
    assert order_of(part, "x, n", unique=True) == distinct["index"].to_list()


def test_long_cells():
    cells = [letter * 900_000 for letter in "cab"] + ["b"] * 600
    assert order_of(cells, memory="32M") == [1, *range(3, 603), 2, 0]
    with pytest.raises(rowsort.LimitError, match="list, row 1: .* the limit is 4 MiB"):
        order_of(["a", "b" * 5_000_000], memory="32M")


def test_names_of_files_that_are_not_utf8():
    assert rowsort.sorted(["b\udce9", "a"]) == ["a", "b\udce9"]


def test_ctrl_c_stops_a_stream_that_never_ends():
    """The signal comes from a thread, which runs only if the GIL is released."""
    batch = pa.record_batch({"k": pa.array([], pa.int8())})
    reader = pa.RecordBatchReader.from_batches(batch.schema, itertools.repeat(batch))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
            rowsort.argsort(reader)
    finally:
        signal.signal(signal.SIGINT, previous)


def failing_reader():
    def batches():
        raise ValueError("the disk is gone")
        yield

    return pa.RecordBatchReader.from_batches(pa.schema({"k": pa.int8()}), batches())


BAD_INDEX = pa.DictionaryArray.from_arrays([0, 7], ["a"], safe=False)
USAGE, INPUT = rowsort.UsageError, rowsort.InputError


@pytest.mark.parametrize(
    ("table", "keys", "options", "error", "message"),
    [
        (ROWS, "prise", {}, USAGE, 'list: no column "prise"; did you mean "price"'),
        (pl.DataFrame({"k": [[1]]}), "k", {}, USAGE, 'DataFrame: "k" holds lists'),
        (pl.DataFrame({"k": [{"a": 1}]}), None, {}, USAGE, '"k" holds structs'),
        (pd.Series(pd.interval_range(0, 2)), None, {}, USAGE, 'extension type "pandas.interval"'),
        ([{"k": [1]}], "k", {}, USAGE, '"k" holds a list'),
        ([{}], None, {}, USAGE, "no column to sort by"),
        (ROWS, "name", {"delimiter": ";"}, USAGE, "delimiter= applies to files"),
        (ROWS, "name", {"per": 1}, USAGE, "needs --limit"),
        (ROWS, "name", {"revers": True}, TypeError, "unexpected keyword argument 'revers'"),
        (["1", "2", "x"], None, {}, INPUT, "list, row 2: .* because of --strict"),
        (BAD_INDEX, None, {}, INPUT, "index 7 into a dictionary of 1 value"),
        (failing_reader(), None, {}, INPUT, "the disk is gone"),
        ([{"k": 1}, "k"], None, {}, TypeError, "both dicts and a str"),
        ("a.csv", None, {}, TypeError, r"not str. For a file, use rowsort.sort\(\)"),
        (pl.LazyFrame(ROWS), None, {}, TypeError, "collect"),
    ],
)
def test_errors(table, keys, options, error, message):
    with pytest.raises(error, match=message):
        order_of(table, keys, **options)


@pytest.mark.parametrize("make", [list, pd.DataFrame, pl.DataFrame, pa.Table.from_pylist, relation])
def test_sort_points_to_sorted(make):
    with pytest.raises(TypeError, match=r"use rowsort.sorted\(\) or rowsort.argsort\(\)"):
        rowsort.sort(make(ROWS), io.BytesIO(), "name")


def test_lists_need_no_library():
    code = """import sys, rowsort
assert rowsort.sorted([{"k": 10}, {"k": 9}]) == [{"k": 9}, {"k": 10}]
assert not {"numpy", "pandas", "polars", "pyarrow", "duckdb", "fsspec"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("name", ["guide.md", "python.md"])
def test_the_manuals_examples(name, tmp_path, monkeypatch, capsys):
    """But for the one on URLs, which runs where there is a store."""
    root = Path(__file__).parents[2]
    (tmp_path / "examples").symlink_to(root / "examples")
    page = (root / "docs" / name).read_text().partition("## URLs")[0]
    examples = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", page, re.DOTALL)
    assert len(examples) == page.count("```python")
    monkeypatch.chdir(tmp_path)
    for code, printed in examples:
        exec(code, {})
        assert capsys.readouterr().out == printed


def test_polars_objects_sort_by_value():
    series = pl.Series("o", [50, 3, 9, 1], dtype=pl.Object)
    assert rowsort.argsort(series).tolist() == [3, 1, 2, 0]
    assert rowsort.sorted(series.to_frame(), keys="o")["o"].to_list() == [1, 3, 9, 50]


def test_bins_sort_in_their_order():
    bins = pd.cut([15, 1, math.nan, 5], [0, 2, 10, 100])
    assert rowsort.argsort(pd.DataFrame({"a": bins}), keys="a").tolist() == [1, 3, 0, 2]


def test_nested_views_move_with_their_rows():
    rows = [{"a": 2, "tags": ["x"], "s": {"t": "p"}}, {"a": 1, "tags": ["y"], "s": {"t": "q"}}]
    table = pa.table(pl.DataFrame(rows))
    result = rowsort.sorted(table, keys="a")
    assert (result.schema, result.to_pylist()) == (table.schema, rows[::-1])


def test_a_relation_keeps_its_types():
    relation = duckdb.sql(
        """select n, n::hugeint "a""b", uuid '00000000-0000-0000-0000-000000000001' u,
        'x'::enum('x', 'y') e from (values (2), (1)) t(n)"""
    )
    result = rowsort.sorted(relation, keys="n")
    assert (result.columns, result.types) == (relation.columns, relation.types)
    assert result.fetchall() == relation.order("n").fetchall()


@pytest.mark.parametrize(
    "value", ["timetz '12:00:00+09'", "'101'::bit", "[1::uhugeint]", "row(1::uhugeint)"]
)
def test_what_duckdb_would_change_is_refused(value):
    relation = duckdb.sql(f"select 1 n, {value} v")
    assert rowsort.argsort(relation, keys="n").tolist() == [0]
    for function, key in ((rowsort.sorted, "n"), (rowsort.argsort, "v")):
        with pytest.raises(rowsort.UsageError, match='changes the values of "v"'):
            function(relation, keys=key)


MOST_MICROS = 2**63 // 1000


@pytest.mark.parametrize(
    "shape",
    [
        "x",
        "[null, x]",
        "[[x]]::interval[1][]",
        "{'a': 1, 'b c': [row(1, x)]}",
        "map([1], [x])",
        "map([x], [[interval 1 day]])",
        """union_value("it's" := x)::union(n int, "it's" interval)""",
    ],
)
@pytest.mark.parametrize("sign", [1, -1])
def test_an_interval_that_duckdb_would_overflow_is_refused(shape, sign):
    def relation(micros):
        span = f"interval 9000 year + interval 200000 day + to_microseconds({sign * micros})"
        rows = f"(values (2, interval 1 hour), (1, {span})) t(n, x)"
        return duckdb.sql(f"select n, interval 1 day w, {shape} v from {rows}")

    fitting, beyond = relation(MOST_MICROS), relation(MOST_MICROS + 1)
    result = rowsort.sorted(fitting, "n")
    assert (result.columns, result.types) == (fitting.columns, fitting.types)
    assert result.fetchall() == fitting.fetchall()[::-1]
    assert rowsort.argsort(beyond, "w, n").tolist() == [1, 0]
    for function, key in ((rowsort.sorted, "n"), (rowsort.argsort, "v")):
        with pytest.raises(rowsort.UsageError, match='values of "v" .* more than 292 years'):
            function(beyond, key)


@pytest.mark.parametrize("function", [rowsort.sorted, rowsort.argsort])
def test_a_query_with_intervals_runs_once(function):
    connection = duckdb.connect()
    connection.execute("create sequence s")
    relation = connection.sql("select to_hours(nextval('s')) from range(3)")
    assert len(function(relation)) == 3
    assert connection.sql("select nextval('s')").fetchall() == [(4,)]
