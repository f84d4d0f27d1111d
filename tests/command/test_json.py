"""JSON documents against a plain model: rows move, and every other byte keeps its place."""

import gzip
import json
import random
from dataclasses import dataclass

import pytest
from processes import contents, error_of, output_of, shell

# These look like the end of one row and the start of the next.
DECOYS = ['"},{"', '"\\\\"', '"\\"}]"', '"[{\\"k\\":1}]"', '"k"', "null", "-1.5e3", '"\\u00e9, é"']


@dataclass
class Container:
    """Its rows are pairs of a name, or None, and a value. One gap stands between each two."""

    brackets: str
    rows: list
    gaps: list[str]
    padding: str

    def text(self) -> str:
        rows = [("" if n is None else f'"{n}"{self.padding}:') + text(v) for n, v in self.rows]
        inside = "".join(gap + row for gap, row in zip(["", *self.gaps], rows, strict=False))
        return self.brackets[0] + self.padding + inside + self.padding + self.brackets[1]


def text(value) -> str:
    return value.text() if isinstance(value, Container) else str(value)


class Maker:
    def __init__(self, seed: int):
        self.random = random.Random(seed)
        self.blanks = self.random.choice([[""], [" "], ["\n  "], ["\r\n\t"], ["", " ", "\n"]])

    def container(self, brackets: str, rows: list) -> Container:
        gaps = ["," + self.random.choice(self.blanks) for _ in rows[1:]]
        return Container(brackets, rows, gaps, self.random.choice(self.blanks))

    def array(self, values) -> Container:
        return self.container("[]", [(None, value) for value in values])

    def object(self, **members) -> Container:
        return self.container("{}", self.random.sample(list(members.items()), len(members)))

    def table(self, rows: int, depth: int = 0) -> Container:
        def row():
            key = {"k": self.random.randrange(30)} if self.random.random() < 0.9 else {}
            return self.object(**key, x=self.value(depth), y=self.random.choice(DECOYS))

        return self.array([self.object(k=15), *(row() for _ in range(rows - 1))])

    def value(self, depth: int):
        """Only one with some depth may hold a table."""
        kind = self.random.randrange(5 if depth else 2)
        if kind == 0:
            return self.random.choice(DECOYS)
        if kind == 1:
            return self.array(self.random.sample([3, 1, 2, self.object(j=1)], 3))
        if kind == 2:
            return self.object(a=self.value(depth - 1), b=self.value(depth - 1))
        if kind == 3:
            return self.array(self.value(depth - 1) for _ in range(self.random.randrange(3)))
        return self.table(self.random.randrange(1, 5), depth - 1)


def key_of(row) -> int | None:
    return dict(row[1].rows).get("k") if isinstance(row[1], Container) else None


def sort_tables(value, limit: int | None = None) -> None:
    if not isinstance(value, Container):
        return
    is_table = value.brackets == "[]" and any(key_of(row) is not None for row in value.rows)
    for _, inner in value.rows:
        sort_tables(inner, None if is_table else limit)
    if is_table:
        value.rows.sort(key=lambda row: 99 if key_of(row) is None else key_of(row))
        value.rows = value.rows[:limit]


def check(rowsort, directory, choice, options: str, before: str, after: str) -> None:
    """From some kind of input, in some encoding."""
    encoding = choice.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"])
    (directory / "t").write_bytes(before.encode(encoding))
    (directory / "t.gz").write_bytes(gzip.compress(before.encode(encoding), 1))
    line = choice.choice(["rowsort {} t", "cat t | rowsort {}", "rowsort {} t.gz"])
    output = output_of(shell(rowsort, directory, line.format(options)))
    assert json.loads(output) == json.loads(after)
    assert output == after.encode(encoding)


@pytest.mark.parametrize("seed", range(24))
def test_each_array_with_the_keys_is_sorted_in_place(rowsort, tmp_path, seed):
    make = Maker(seed)
    document = make.object(a=make.value(4), b=make.table(4, 3), c=make.value(4))
    before, limit = document.text(), make.random.choice([None, None, 2])
    sort_tables(document, limit)
    options = "-k k" if limit is None else f"-k k --limit {limit}"
    check(rowsort, tmp_path, make.random, options, before, document.text())


@pytest.mark.parametrize("beside", ["nothing", "short", "long", "table", "inner", "string"])
def test_the_end_of_a_long_array_is_confirmed(rowsort, tmp_path, beside):
    make = Maker(len(beside))
    table = make.table(4000)
    if beside == "inner":
        table.rows[3000] = (None, make.object(k=1, x=make.array(map(make.table, [3, 4]))))
    other = {
        "short": lambda: make.array([make.table(3), '"]"']),
        "long": lambda: make.array(make.object(j=-n) for n in range(20_000)),
        "table": lambda: make.table(4000),
        "string": lambda: '"' + '\\"]}' * 50_000 + '"',
    }.get(beside, lambda: 1)()
    document = make.object(reply=make.container("{}", [("data", table), ("more", other)]))
    before = document.text()
    sort_tables(document)
    check(rowsort, tmp_path, make.random, "-k k", before, document.text())


@pytest.mark.parametrize("count", [5, 6000])
@pytest.mark.parametrize("kind", range(6))
def test_a_path_picks_one_array_or_object(rowsort, tmp_path, kind, count):
    make = Maker(kind + count)
    numbers = [make.random.randrange(-500, 500) for _ in range(count)]
    pick, options, key = [
        (lambda: make.array(numbers), "", lambda row: row[1]),
        (
            lambda: make.array(make.array([0, n]) for n in numbers),
            "-k 2-",
            lambda r: -r[1].rows[1][1],
        ),
        (lambda: make.container("{}", [(n, 1) for n in numbers]), "", lambda row: row[0]),
        (lambda: make.container("{}", list(enumerate(numbers))), "-k value", lambda row: row[1]),
        (lambda: make.container("{}", [(0, make.object(k=n)) for n in numbers]), "-k k", key_of),
        (
            lambda: make.array(make.object(k=n, x=make.table(2)) for n in numbers[:2000]),
            "-k k",
            key_of,
        ),
    ][kind]
    picked = pick()
    document = make.object(a=make.array([make.table(3), make.object(**{"b.c": picked})]), z=1)
    before = document.text()
    picked.rows.sort(key=key)
    check(rowsort, tmp_path, make.random, f"--at '.a[1].b.c' {options}", before, document.text())


def test_a_document_that_is_cut_short_is_left_as_it_is(rowsort, tmp_path):
    whole = b'{"n": 1.5, "data": [\n{"k": "b\\"", "x": [true]},\n{"k": "a"}], "z": {}}'
    for size in range(1, len(whole)):
        (tmp_path / "t.json").write_bytes(whole[:size])
        assert " t.json:" in error_of(shell(rowsort, tmp_path, "rowsort -k k --in-place t.json"))
        assert contents(tmp_path) == {"t.json": whole[:size]}


def test_long_lines_that_are_each_a_document_are_json_lines(rowsort, tmp_path):
    data = [{"k": -n} for n in range(20_000)]
    lines = [json.dumps({"data": data, "n": n}) + "\n" for n in (2, 1)]
    (tmp_path / "t.json").write_text("".join(lines))
    assert output_of(shell(rowsort, tmp_path, "rowsort t.json")).decode() == lines[1] + lines[0]


@pytest.mark.memory
@pytest.mark.parametrize("line", ["rowsort {} t", "cat t | rowsort {}"])
def test_one_line_may_be_far_longer_than_a_row(rowsort, tmp_path, line):
    rows = [{"k": n * 7919 % 60_000, "x": "." * 100} for n in range(60_000)]
    rows[5]["in"] = [{"k": 2}, {"k": 1}]
    document = {"before": "b" * 9_000_000, "data": rows, "after": ["a" * 5_000_000]}
    (tmp_path / "t").write_text(json.dumps(document))
    rows[5]["in"].reverse()
    rows.sort(key=lambda row: row["k"])
    output = output_of(shell(rowsort, tmp_path, line.format("-S 32M -k k")))
    assert output == json.dumps(document).encode()
