"""Arrow columns beside the key move with their rows, and keep their types."""

import random

import pyarrow as pa
import pyarrow.compute as pc
import pytest
import rowsort

VIEW = pa.string_view()
WORDS = ["a word that is too long for a view", None, "b", "b", "", "c"]
VIEWS = pa.array(WORDS, VIEW)
RUNS = pc.run_end_encode(pa.array(WORDS))
LISTS = [None, [WORDS[0], None], [], ["b"], None, ["c", "d"]]
NULLS = pa.array([False, False, True, False, True, False])
CODES = pa.array([5, 7, 5, 5, 7, 5], pa.int8())
PLACES = pa.array([0, 0, 1, 2, 5, 3], pa.int32())
JSON = pa.json_(VIEW).wrap_array(pa.array(["1", None, "[]", "2", "3", "4"], VIEW))
COLUMNS = [
    VIEWS,
    VIEWS.cast(pa.binary_view()),
    RUNS,
    JSON,
    pa.RunEndEncodedArray.from_arrays(pa.array([2, 3, 6], pa.int16()), VIEWS[:3]),
    pa.RunEndEncodedArray.from_arrays([1, 4, 6], pa.array(LISTS[:3])),
    *(pa.array(LISTS, kind(VIEW)) for kind in (pa.list_, pa.large_list, pa.list_view)),
    pa.array([pair and (pair * 2)[:2] or None for pair in LISTS], pa.list_(VIEW, 2)),
    pa.array([row and [("k", word) for word in row] for row in LISTS], pa.map_(VIEW, VIEW)),
    pa.array([[row] for row in LISTS], pa.list_(pa.field("own", pa.list_(VIEW)))),
    pa.ListArray.from_arrays([0, 0, 2, 2, 3, 3, 6], RUNS, mask=NULLS),
    pa.StructArray.from_arrays([VIEWS, RUNS, JSON, CODES], list("abcd"), mask=NULLS),
    pa.UnionArray.from_sparse(CODES, [VIEWS, RUNS], ["a", "b"], [5, 7]),
    pa.UnionArray.from_dense(CODES, PLACES, [VIEWS, RUNS], ["a", "b"], [5, 7]),
    pa.DictionaryArray.from_arrays(PLACES, VIEWS, ordered=True),
    pa.bool8().wrap_array(CODES),
]


@pytest.mark.parametrize("column", COLUMNS, ids=lambda column: str(column.type)[:50])
@pytest.mark.parametrize("limit", [None, 1, 0])
def test_any_type_is_carried(column, limit):
    chunked = pa.chunked_array([column[3:], column[:0], column, column[1:5]])
    for make, cells in ((pa.table, chunked), (pa.record_batch, column[1:])):
        keys = random.Random(1).sample(range(len(cells)), len(cells))
        table = make({"k": keys, "beside": cells})
        result = rowsort.sorted(table, "k", limit=limit)
        result.validate(full=True)
        assert result.schema == table.schema
        assert result.to_pylist() == sorted(table.to_pylist(), key=lambda row: row["k"])[:limit]


def test_more_rows_than_one_chunks_run_ends_can_count():
    chunks = [pc.run_end_encode([word] * 30_000, run_end_type=pa.int16()) for word in "ab"]
    table = pa.table({"k": range(60_000), "beside": pa.chunked_array(chunks)})
    moved = rowsort.sorted(table, "k-")["beside"]
    assert [chunk.values.to_pylist() for chunk in moved.chunks] == [["b", "a"], ["a"]]
    assert [chunk.run_ends.to_pylist() for chunk in moved.chunks] == [[30_000, 32_767], [27_233]]


def test_chunks_that_no_one_dictionary_can_hold_are_refused():
    index = pa.array([0], pa.int8())
    chunks = [pa.DictionaryArray.from_arrays(index, list(range(n, n + 99))) for n in (0, 99)]
    with pytest.raises(rowsort.UsageError, match='cannot move the rows of "beside"'):
        rowsort.sorted(pa.table({"k": [2, 1], "beside": pa.chunked_array(chunks)}), "k")
