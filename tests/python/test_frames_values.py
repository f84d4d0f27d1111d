"""Keys whose stored form does not order as their values do."""

import datetime as dt
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import rowsort


def order_of(table, keys=None, **options):
    return list(rowsort.argsort(table, keys, strict=True, **options))


def test_any_byte_of_a_bool8_but_0_is_true():
    flags = pa.bool8().wrap_array(pa.array([2, 0, None, 1, -1], pa.int8()))
    assert order_of(flags) == [1, 0, 3, 4, 2]
    assert order_of(flags, unique=True) == [1, 0, 2]
    assert order_of(flags, missing="false") == [0, 3, 4, 1, 2]
    assert order_of(flags, "1:order(true,false)") == [0, 3, 4, 1, 2]


@pytest.mark.parametrize("values", [["z", "y", "z", None], [9.0, 1.0, 9.0, math.nan]])
def test_a_value_that_an_ordered_dictionary_repeats_ties(values):
    dictionary = pa.array([values[1], *values])[1:]
    chunks = [([1, 0], dictionary[:2]), ([3, 2, 0], dictionary)]
    column = pa.chunked_array(pa.DictionaryArray.from_arrays(*c, ordered=True) for c in chunks)
    assert order_of(column) == [1, 3, 4, 0, 2]
    assert order_of(column, "1-") == [0, 1, 3, 4, 2]
    assert order_of(column, unique=True) == [1, 0, 2]


@pytest.mark.parametrize("frequency", ["Y", "Q-MAR", "M", "W", "D", "h"])
@pytest.mark.parametrize(
    "make",
    [
        list,
        pd.Series,
        lambda periods: pd.Series(periods, dtype=object),
        lambda periods: pd.Series(periods, dtype="category"),
        lambda periods: pd.Series(pd.Categorical(periods, ordered=True)),
    ],
)
def test_periods(make, frequency):
    years = 2024, None, 999, 1969, 1985
    periods = [pd.Period(year=y, month=2, day=3, freq=frequency) if y else pd.NaT for y in years]
    table, early = make(periods), [str(periods[2]), str(periods[3])]
    assert order_of(table) == order_of(table, "1:date") == [2, 3, 4, 0, 1]
    assert order_of(table, missing=str(periods[3])) == [2, 4, 0, 1, 3]
    assert order_of(table, f"1:order({periods[4]},{periods[0]})", missing=early) == [4, 0, 1, 2, 3]


def test_periods_of_several_lengths_or_none():
    periods = list(map(pd.Period, ["2024Q2", "2024-03-31", "2024", "2024-01"]))
    assert order_of(periods) == [3, 2, 1, 0]
    assert order_of(pd.Series([None, None], dtype="period[M]")) == [0, 1]
    assert order_of(pd.Series([], dtype="period[M]")) == []


def test_periods_in_arrow_are_never_read_as_their_counts():
    table = pa.table(pd.DataFrame({"k": pd.PeriodIndex(["2024-11", "1969-01"], freq="M")}))
    assert order_of(table) == order_of(table, "k:date") == [1, 0]
    for keys, missing in (("k:text", None), ("k", "1969-01")):
        with pytest.raises(rowsort.UsageError, match='"k" holds periods'):
            order_of(table, keys, missing=missing)


SPANS = [(-1, "D"), (1, "as"), (2, "fs"), (7, "ns"), (1, "us"), (2, "15m"), (1, "h"), (2, "W")]
SPANS += [(5, "M"), (1, "Y"), (2**62, "s"), (2**62 + 1, "s"), (2**62, "D")]
MOMENTS = ["2023-04-30", "2023-05", "2023-05-01T04:00:00.000000001", "2023-05-01T05", "2024"]
ASCENDING = [
    [np.timedelta64(*span) for span in SPANS],
    [np.timedelta64(5, "h"), dt.timedelta(hours=6), pd.Timedelta(hours=7), np.timedelta64(1, "D")],
    list(map(np.datetime64, MOMENTS)),
    [Fraction(1, 3), 0.5, 1, Fraction(10**20 + 1, 10**20), Fraction(10**400, 3)],
    [np.longdouble(1), np.nextafter(np.longdouble(1), 2), np.longdouble("inf")],
]


@pytest.mark.parametrize("values", ASCENDING, ids=lambda values: type(values[0]).__name__)
def test_objects_order_by_value(values):
    cells = [*values[::-1], np.timedelta64("NaT", "s"), np.datetime64("NaT", "s")]
    order = [*reversed(range(len(values))), len(values)]
    assert order_of(cells, unique=True) == order
    assert order_of(pd.Series(cells, dtype=object), unique=True) == order


@pytest.mark.parametrize(
    ("series", "order"),
    [
        (pd.Series([3, math.nan, 1], dtype="Sparse[float]"), [2, 0, 1]),
        (pd.Series([2**60 + 1, 0, 2**60, -1], dtype="Sparse[int]"), [3, 1, 2, 0]),
        (pd.Series([3, math.nan, 1]).astype(pd.SparseDtype(int, math.nan)), [2, 0, 1]),
        (pd.Series([True, False], dtype="Sparse[bool]"), [1, 0]),
        (pd.Series(["1G", None, "2K"], dtype="Sparse[object]"), [2, 0, 1]),
        (pd.Series(pd.arrays.SparseArray(np.array([10, "NaT", 9], "m8[ns]"))), [2, 0, 1]),
        (pd.Series(pd.arrays.SparseArray(np.array(["2024", "NaT", "1999"], "M8[ns]"))), [2, 0, 1]),
        (pd.Series(np.array(ASCENDING[-1][::-1])), [2, 1, 0]),
        (pd.Series([10, "9", None], dtype="category"), [1, 0, 2]),
        (pd.Series(pd.Categorical([1, None, "a"], ["a", 1], ordered=True)), [2, 0, 1]),
    ],
    ids=lambda value: str(getattr(value, "dtype", "")),
)
def test_columns_that_arrow_lacks(series, order):
    assert order_of(series) == order
    for result in (rowsort.sorted(series), rowsort.sorted(series.to_frame("k"))["k"]):
        assert (result.index.tolist(), result.dtype) == (order, series.dtype)
        assert list(map(str, result)) == [str(series[row]) for row in order]
    assert len(rowsort.sorted(series, limit=0)) == 0


@pytest.mark.parametrize("kind", [complex, "complex64", "Sparse[complex]", "category", object])
def test_complex_numbers_are_carried_but_have_no_order(kind):
    frame = pd.DataFrame({"k": [2, 1], "z": pd.Series(list(np.array([10j, 2j])), dtype=kind)})
    assert rowsort.sorted(frame, "k")["z"].tolist() == [2j, 10j]
    with pytest.raises(rowsort.UsageError, match='DataFrame: "z" holds .*, which cannot be a key'):
        order_of(frame, "z")


@pytest.mark.parametrize("make", [list, pa.array, pd.Series, pd.Categorical])
def test_strings_are_in_alphabetical_order_unless_they_are_codes(make):
    def table(cells):
        return pd.Series(make(cells)) if make is pd.Categorical else make(cells)

    words = table(["Zoë", "item10", "Ängel", "item2"])
    assert order_of(words) == [2, 3, 1, 0]
    assert order_of(words, collate="text") == [0, 1, 3, 2]
    assert order_of(words, collate="locale(sv)") == [1, 3, 0, 2]
    assert order_of(table(["9fa", "10b"])) == [1, 0]
    assert order_of(table(["9fa", "10b"] * 2000 + ["a"]))[0] == 0


def test_with_no_key_only_the_same_rows_are_joined():
    cells = ["7", "007", "7 ", None, "", "7", None]
    assert order_of(pa.array(cells), unique=True) == [0, 1, 2, 3, 4]
    assert order_of(["Bo", "bo", "bo "], unique=True, ignore_case=True) == [0, 2]


@pytest.mark.parametrize("kind", [pa.int64(), pa.float64(), pa.string(), pa.null()])
def test_a_key_that_is_missing_in_every_row_warns(kind):
    table = pa.table({"k": pa.array([None, None], kind), "n": [2, 1]})
    with pytest.warns(rowsort.TableWarning, match='"k" is missing in every row'):
        assert rowsort.argsort(table, keys="k, n").tolist() == [1, 0]


def test_arrays_are_not_compared_as_they_print():
    frame = pd.DataFrame({"id": [1, 1], "e": [np.array([0.1234567891]), np.array([0.1234567892])]})
    with pytest.raises(rowsort.UsageError, match="ndarray"):
        rowsort.sorted(frame, unique=True)
