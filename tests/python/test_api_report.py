import io
import pickle

import pytest
import rowsort
from api_support import BY_NAME, SCORES, WITH_MISFIT, sorted_bytes

pytestmark = pytest.mark.filterwarnings("error")


def test_report_of_a_sort():
    table = b"Results\nName;Score\nCy;9\nAl;10\nBo;8\nDi;ask\nEd;\nFa;NA\n"
    keys = "Score- nulls first, Name:nocase"
    report = rowsort.sort(io.BytesIO(table), io.BytesIO(), keys, limit=3, quiet=True)
    assert (report.rows, report.rows_written, report.columns) == (6, 3, 2)
    assert (report.format, report.delimiter, report.quote) == ("table", ";", '"')
    assert (report.header_line, report.header_rows, report.footer_rows) == (2, 2, 0)
    score, name = report.keys
    assert (score.column, score.position, score.type) == ("Score", 2, "number")
    assert (score.values, score.misfits, score.missing) == (3, 1, 2)
    assert (score.inferred, score.descending, score.nulls_first) == (True, True, True)
    assert (name.type, name.inferred, name.descending) == ("nocase", False, False)
    assert len(report.warnings) == 1
    assert pickle.loads(pickle.dumps(report)) == report


def test_check_names_the_first_row_out_of_order():
    assert rowsort.check(io.BytesIO(BY_NAME), "Name").disorder is None
    disorder = rowsort.check(io.BytesIO(SCORES), "Name").disorder
    assert (disorder.file, disorder.line, disorder.column) == ("stream", 3, "Name")
    assert "Al" in disorder.message


def test_explain_gives_the_runner_up():
    [key] = rowsort.explain(io.BytesIO(b"when\n1:00\n2:00\n2024-03-05\n"), "when", quiet=True).keys
    assert (key.type, key.runner_up, key.runner_up_values) == ("time", "date", 1)


def test_column_name_that_is_not_utf8():
    [key] = rowsort.explain(io.BytesIO(b"caf\xe9,n\nb,1\na,2\n"), "1").keys
    assert key.column.startswith("caf")


@pytest.mark.parametrize(
    ("function", "arguments"),
    [(rowsort.sort, [io.BytesIO()]), (rowsort.check, []), (rowsort.explain, [])],
)
def test_warning_points_at_the_caller(function, arguments):
    table = b"Name,Score\nCy,9\nAl,10\nDi,ask\n"
    with pytest.warns(rowsort.TableWarning, match='"ask"') as caught:
        report = function(io.BytesIO(table), *arguments, keys="Score")
    assert [(w.filename, str(w.message)) for w in caught] == [(__file__, report.warnings[0])]


@pytest.mark.parametrize(
    ("table", "options", "error", "message"),
    [
        (SCORES, {"keys": "Scor"}, rowsort.UsageError, 'did you mean "Score"'),
        (SCORES + b'"Di,1\n', {}, rowsort.InputError, "stream:5"),
        (WITH_MISFIT, {"keys": "Score", "strict": True}, rowsort.InputError, '"ask"'),
        (SCORES + b"x" * (5 << 20) + b",1\n", {"memory": "32M"}, rowsort.LimitError, "4 MiB"),
    ],
    ids=["unknown column", "unclosed quote", "strict", "long row"],
)
def test_each_kind_of_error(table, options, error, message):
    with pytest.raises(error, match=message) as raised:
        sorted_bytes(table, **options)
    assert isinstance(raised.value, rowsort.Error)
