"""Options and keys as other tools write them are refused, with advice that can be pasted."""

import json
import re

import pytest
from help_text import full_help, options_in
from processes import error_of, output_of, shell

NAMES = ["id", "name", "points", "x", "unit price", "qty"]
ROWS = [["p", "é10", 9, -3, 2, 3], ["q", "ä2", 10, 1, 5, 2], ["r", "é2", 2, -2, 1, 1]]
OBJECTS = [dict(zip(NAMES, row, strict=True)) for row in ROWS]
TABLES = {
    "t.csv": "".join(",".join(map(str, row)) + "\n" for row in [NAMES, *ROWS]),
    "t.jsonl": "".join(json.dumps(each) + "\n" for each in OBJECTS),
    "t.json": json.dumps(OBJECTS),
}


@pytest.fixture
def sh(rowsort, tmp_path):
    for name, text in TABLES.items():
        (tmp_path / name).write_text(text)
    return lambda line, feed=b"": shell(rowsort, tmp_path, line, feed)


def ids(run):
    return "".join(re.findall(r"\b[pqr]\b", output_of(run).decode()))


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--top --head --first", "--limit N"),
        ("--by --sort-by --sortBy --order_by --sort --column --columns --select", "use -k"),
        ("--desc --descending", "-k COLUMN-"),
        ("--asc --no-reverse", "Leave it out"),
        ("--group-by", "--per"),
        ("--distinct --dedup", "--unique"),
        ("--sep", "--delimiter"),
        ("--header --headers", "--header-rows 1"),
        ("--no-headers --noheader", "--no-header"),
        ("--inplace --in_place", "--in-place"),
        ("--csv", "-d ,"),
        ("--jsonl", "--format jsonl"),
        ("--table", "--format table"),
        ("--date", "-k COLUMN:date"),
        ("--tz --time-zone", "--zone"),
        ("--revrese --rev", "Did you mean --reverse?"),
        ("--keys", "Did you mean --key?"),
        ("--range --free --set --none --mode --name --rows --color", "See rowsort --help-all."),
    ],
)
def test_an_option_gets_advice_that_names_real_ones(rowsort, sh, options, advice):
    real = {*options_in(full_help(rowsort))}
    for option in options.split():
        said = error_of(sh(f"rowsort {option} 3 t.csv"))
        assert advice in said
        assert set(re.findall(r"--[\w-]+", said)) - real == {option}


@pytest.mark.parametrize("file", TABLES)
@pytest.mark.parametrize(
    ("key", "order"),
    [
        *[(f"points{end}", "qpr") for end in (":desc", ":DESCENDING", ":r", ":nr", ":-1")],
        *[(f"points{end}", "qpr") for end in (":number:desc", " descending", ".desc()", ":int-")],
        *[(f"points{end}", "rpq") for end in (":asc", ":int64", "::float", " ascending")],
        *[(key, "qpr") for key in ("-points", "~points", "desc(points)", "-points:number")],
        *[("^points", "qpr"), (">points", "qpr"), ("<points", "rpq")],
        ("points:str", "qrp"),
        ("unit_price:desc nulls first", "qpr"),
        ("name:natural:locale", "qrp"),
        ("name:locale(sv):natural", "rpq"),
        ("name:natural:locale(sv_SE):desc", "qpr"),
        ("name:natural:locale(de-u-co-phonebk)", "qrp"),
        ("abs(x)", "qrp"),
        ("desc(abs(x))", "prq"),
        ("-x+qty", "qrp"),
        ("unit price*qty-", "qpr"),
        ("coalesce(x, qty)", "prq"),
        ("length(name), abs(x):desc, id:asc", "rqp"),
    ],
)
def test_a_key_gets_advice_that_sorts_as_was_meant(sh, file, key, order):
    advice = re.search(r": write (.*)\.$", error_of(sh(f"rowsort -k '{key}' {file}")))[1]
    words = advice if advice.startswith("--let") else f"-k {advice}"
    assert ids(sh(f"rowsort {words} {file}")) == order


@pytest.mark.parametrize(
    ("key", "advice"),
    [
        ("points:number:date", "write points:number or points:date."),
        ("points:nubmer:desc", "did you mean number?"),
        ("name:natural:locale(qq)", 'no locale "qq"'),
        ("round(x)", "the functions of --let NAME=EXPR are abs, length"),
        ("abs(y)", "the names are"),
    ],
)
def test_a_key_with_no_one_meaning(sh, key, advice):
    assert advice in error_of(sh(f"rowsort -k '{key}' t.csv"))


@pytest.mark.parametrize("name", ["x:desc", "-x", "desc(x)", "x descending", "abs(x)", "x*x"])
def test_a_column_of_that_name_wins(sh, name):
    table = f"id,x,{name}\np,1,2\nq,2,3\nr,3,1\n".encode()
    assert ids(sh(f"rowsort -k '{name}'", table)) == "rpq"


@pytest.mark.parametrize(("key", "name"), [("x:desc", "x_desc"), ("abs(x)", "abs x")])
def test_a_column_with_only_the_same_letters_does_not(sh, key, name):
    assert ": write " in error_of(sh(f"rowsort -k '{key}'", f"x,{name}\n1,2\n2,1\n".encode()))


def test_advice_runs_nothing_and_takes_no_columns_name(sh, tmp_path):
    table = b"id,$`touch ran`,computed\np,-3,1\nq,1,2\nr,-2,3\n"
    said = error_of(sh("rowsort -k 'abs($`touch ran`)'", table))
    assert ids(sh("rowsort " + re.search(r": write (.*)\.$", said)[1], table)) == "qrp"
    assert not (tmp_path / "ran").exists()
