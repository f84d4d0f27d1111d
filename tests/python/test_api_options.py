import io
from datetime import datetime, timedelta, timezone

import pytest
import rowsort as package
from api_support import BY_NAME, SCORES, numbered, sorted_bytes

CARS = b"2\nvan 9 2.0\ncab 30 1.2\nfuel_efficiency name desc\n"


@pytest.mark.parametrize(
    ("table", "keys", "options", "expected"),
    [
        (SCORES, None, {}, BY_NAME),
        (SCORES, ["Score-", "Name"], {}, BY_NAME),
        (SCORES, "Name-", {"reverse": True}, BY_NAME),
        (SCORES, "Name", {"reverse": False, "limit": None, "job": False}, BY_NAME),
        (SCORES, "Name", {"limit": 0}, b"Name,Score\n"),
        (SCORES, "Score", {"unique": True}, b"Name,Score\nCy,9\nAl,10\n"),
        (SCORES, "Score,Name", {"limit": 1, "per": 1}, b"Name,Score\nBo,9\nAl,10\n"),
        (SCORES, "Score", {"limit": 1, "with_ties": True}, b"Name,Score\nCy,9\nBo,9\n"),
        (SCORES, "Score", {"rank": True}, b"Name,Score,rank\nCy,9,1\nBo,9,1\nAl,10,3\n"),
        (SCORES, "Score", {"count": "n", "rank": False}, b"Name,Score,n\nCy,9,2\nAl,10,1\n"),
        (b"n\n1\n2\n3\n4\n", None, {"shuffle": 7, "header_rows": 1}, b"n\n4\n3\n1\n2\n"),
        (SCORES, "Name", {"footer_rows": 1}, b"Name,Score\nAl,10\nCy,9\nBo,9\n"),
        (SCORES, "Name", {"header_rows": 2}, b"Name,Score\nCy,9\nAl,10\nBo,9\n"),
        (SCORES, "Name", {"missing": "Al"}, b"Name,Score\nBo,9\nCy,9\nAl,10\n"),
        (SCORES, "Name", {"missing": ("Al", "Cy")}, b"Name,Score\nBo,9\nCy,9\nAl,10\n"),
        (SCORES, "Name", {"memory": 32 << 20, "threads": 3}, BY_NAME),
        (b"B\na\n", "1", {"no_header": True, "ignore_case": True}, b"a\nB\n"),
        (b"k,v\na,1\nB,2\n", "k", {"collate": "text"}, b"k,v\nB,2\na,1\n"),
        (b"k:v\na:1,5\nb:1,25\n", "v", {"delimiter": ":"}, b"k:v\nb:1,25\na:1,5\n"),
        (b"k;v\na;1,500\nb;2\n", "v-", {"decimal": "comma"}, b"k;v\nb;2\na;1,500\n"),
        (b"k,v\n'x,1',3\ny,2\n", "v", {"quote": "'"}, b"k,v\ny,2\n'x,1',3\n"),
        (b"k\nb\n z\na\n", "k", {"tree": "indent"}, b"k\na\nb\n z\n"),
        (CARS, None, {"job": True}, b"cab 30 1.2\nvan 9 2.0\n"),
        (CARS, None, {"job": "cars"}, b"cab 30 1.2\nvan 9 2.0\n"),
    ],
)
def test_options_act_as_the_commands_do(table, keys, options, expected):
    assert sorted_bytes(table, keys, **options) == expected


def test_spills_into_temp_dir_under_a_budget(tmp_path):
    table = numbered(range(50_000, 0, -1))
    options = {"memory": "32M", "temp_dir": tmp_path}
    assert sorted_bytes(table, "n", **options) == numbered(range(1, 50_001))
    tmp_path.rmdir()  # which shows that it is empty
    with pytest.raises(package.FileError, match=tmp_path.name):
        sorted_bytes(table, "n", **options)


@pytest.mark.parametrize(
    "options",
    [
        {"revrese": True},
        {"no-header": True},
        {"help": True},
        {"key": "Name"},
        {"reverse": "no"},
        {"limit": 1.5},
        {"limit": True},
        {"limit": [1]},
        {"delimiter": b","},
        {"missing": [None]},
        {"keys": b"Name"},
    ],
)
def test_wrong_keyword_or_type_is_named(options):
    [name] = options
    with pytest.raises(TypeError, match=name):
        package.explain(io.BytesIO(SCORES), **options)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"limit": -1}, "--limit"),
        ({"limit": 10**30}, "--limit"),
        ({"threads": 0}, "--threads"),
        ({"memory": "lots"}, "--memory"),
        ({"memory": "1M"}, "32M"),
        ({"decimal": "dot"}, "--decimal"),
        ({"no_header": True, "header_rows": 1}, "--header-rows"),
    ],
)
def test_wrong_value_is_named(options, named):
    with pytest.raises(package.UsageError, match=named):
        sorted_bytes(SCORES, **options)


def test_the_options_of_a_timeline(tmp_path):
    (tmp_path / "a.log").write_text("2024-03-05 09:30:00 INFO a\n2024-03-05 10:30:00 INFO late\n")
    (tmp_path / "b.json").write_text(
        '{"ts":1709627300,"msg":"early"}\n{"ts":1709627401,"msg":"b"}\n'
    )
    zone = ["UTC", "a.log=Europe/Berlin"]
    output = io.BytesIO()
    since = datetime(2024, 3, 5, 8, 30, tzinfo=timezone.utc)
    report = package.sort(
        tmp_path, output, zone=zone, since=since, until="2024-03-05 09:00", with_filename=True
    )
    assert output.getvalue().decode().splitlines() == [
        f"{tmp_path}/a.log:2024-03-05 09:30:00 INFO a",
        f'{tmp_path}/b.json:{{"ts":1709627401,"msg":"b"}}',
    ]
    assert (report.rows, report.rows_written, report.inputs) == (4, 2, ())
    local = package.explain(tmp_path / "a.log", zone=timezone(timedelta(hours=-5)))
    assert local.inputs[0].zone == "-05:00 (given)"
    text, json = package.explain(tmp_path, zone=zone).inputs
    assert (text.zone, text.first) == ("Europe/Berlin (given)", "2024-03-05 08:30:00")
    assert (json.format, json.stamp, json.entries) == ("jsonl", "1709627300", 2)
