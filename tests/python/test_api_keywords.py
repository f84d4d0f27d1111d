"""The signatures hold the command's options, and other libraries' keywords get advice."""

import ast
import inspect
import pydoc
import re
import subprocess
import typing

import pytest
import rowsort as package
import rowsort.spark as on_spark
from api_support import BY_NAME, SCORES, sorted_bytes
from rowsort.spark import _job, cli

# Python has functions and parameters for these, or no use.
COMMAND_ONLY = {"key", "output", "check", "explain", "stable", "merge"}
ABOUT_THE_COMMAND = {"help", "help_all", "gnu", "version"}
ROWS = [{"a": 1, "b c": 1}, {"a": None, "b c": 5}, {"a": 2, "b c": 3}, {"a": 1, "b c": 2}]
CALLS = {
    "sort": lambda **given: package.sort("absent.csv", **given),
    "check": lambda **given: package.check("absent.csv", **given),
    "explain": lambda **given: package.explain("absent.csv", **given),
    "sorted": lambda **given: package.sorted([], **given),
    "argsort": lambda **given: package.argsort(ROWS, **given),
    "spark": lambda **given: on_spark.sort(None, "absent.csv", **given),
}


@pytest.fixture(scope="module")
def usage(rowsort):
    return subprocess.check_output([rowsort, "--help-all"], text=True, timeout=60)


@pytest.fixture(scope="module")
def options(usage):
    names = re.findall(r"^ {2,6}(?:-\w, )*--([\w-]+)", usage, re.MULTILINE)
    return {name.replace("-", "_") for name in names} - ABOUT_THE_COMMAND


def keywords_of(function):
    parameters = inspect.signature(function).parameters.values()
    return {each.name: each for each in parameters if each.kind == each.KEYWORD_ONLY}


@pytest.mark.parametrize(
    ("function", "lacks"),
    [
        (package.sort, set()),
        (package.check, {"in_place"}),
        (package.explain, {"in_place"}),
        (on_spark.sort, set(_job.UNSUPPORTED)),
    ],
)
def test_help_shows_every_option_with_its_type(options, function, lacks):
    wanted = options - COMMAND_ONLY - lacks
    assert keywords_of(function).keys() - {"header_in_each_part"} == wanted
    shown = pydoc.render_doc(function, renderer=pydoc.plaintext)
    assert [name for name in wanted if f" {name}: " not in shown] == []


@pytest.mark.parametrize("function", [package.sorted, package.argsort])
def test_tables_in_memory_show_every_option_that_is_not_for_files(options, function):
    for name in options - COMMAND_ONLY - {"in_place", "each"} - keywords_of(function).keys():
        with pytest.raises(package.UsageError, match="applies to files"):
            function(ROWS, **{name: True})
    assert list(package.argsort(["v1.10", "v1.9"], version_sort=True)) == [1, 0]


def test_the_defaults_that_are_shown_change_nothing():
    defaults = {name: each.default for name, each in keywords_of(package.sort).items()}
    assert sorted_bytes(SCORES, **defaults) == BY_NAME


def test_the_type_of_format_lists_every_one(usage):
    listed = usage.split("--format FORMAT")[1].split("one of")[1].split("--")[0]
    literal, _ = typing.get_args(keywords_of(package.sort)["format"].annotation)
    assert set(typing.get_args(literal)) == set(re.findall(r"\w+", listed))


def test_mypy_sees_the_options(tmp_path):
    (tmp_path / "use.py").write_text(
        "import rowsort\n"
        "rowsort.sort('a', 'b', format='pattern', numeric_sort=True)\n"
        "rowsort.argsort([], limit='3')\n"
        "rowsort.argsort([], by='a')\n"
    )
    source = inspect.getfile(package).removesuffix("/rowsort/__init__.py")
    run = subprocess.run(
        ["env", f"MYPYPATH={source}", "mypy", "--follow-imports=silent", "use.py"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert re.findall(r"^use.py:(\d): error", run.stdout, re.MULTILINE) == ["3", "4"]


def test_the_help_of_rowsort_spark_accounts_for_every_option(options, capsys):
    with pytest.raises(SystemExit):
        cli._parser().parse_args(["--help"])
    taken, refused = (
        {name.replace("-", "_") for name in re.findall(r"--([\w-]+)", part)}
        for part in capsys.readouterr().out.split("Not supported:")
    )
    assert options <= taken | refused
    assert taken.isdisjoint(_job.UNSUPPORTED)


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ({"by": "a"}, "'by'. Write keys='a'."),
        ({"keys": "a", "ascending": False}, "'ascending'. Write keys='a-'."),
        ({"keys": "a:number, b", "ascending": False}, 'as in keys="Score-'),
        ({"by": ["a", "b"], "ascending": [True] * 3}, 'as in keys="Score-'),
        ({"key": len}, "let="),
        ({"inplace": True}, "in_place=True"),
        ({"keys": [("a", "descending")]}, "Write keys='a-'."),
    ],
)
def test_the_advice_comes_before_any_other_fault(call, given, advice):
    with pytest.raises(TypeError, match=re.escape(advice)):
        CALLS[call](**given)


@pytest.mark.parametrize(
    ("keys", "given", "order"),
    [
        (None, {"by": ["a", "b c"], "ascending": [True, False]}, [3, 0, 2, 1]),
        (None, {"columns": "b c", "descending": True}, [1, 2, 3, 0]),
        ("a", {"na_position": "first"}, [1, 0, 3, 2]),
        (["a"], {"descending": True, "nulls_last": False}, [1, 2, 0, 3]),
        ([("a", "descending"), ("b c", "ascending")], {}, [2, 0, 3, 1]),
    ],
)
def test_the_advice_sorts_as_was_meant(keys, given, order):
    with pytest.raises(TypeError) as raised:
        package.argsort(ROWS, keys, **given)
    advised = ast.literal_eval(re.search(r"Write keys=(.*)\.$", str(raised.value))[1])
    assert list(package.argsort(ROWS, advised)) == order
