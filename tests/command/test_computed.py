"""--let, against Python's own decimals and patterns."""

import decimal
import operator
import random
import re
import subprocess
from decimal import Decimal

import pytest
from processes import output_of

DECIMAL128 = decimal.Context(prec=34, rounding=decimal.ROUND_HALF_EVEN)
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def sorted_by(rowsort, header, rows, *options):
    table = header + "".join(rows)
    run = subprocess.run(
        [rowsort, "--footer-rows=0", *options], input=table.encode(), capture_output=True
    )
    return output_of(run).decode().removeprefix(header)


def in_order(rows, values, descending=False):
    """Stable, with missing values last."""
    present = [i for i, value in enumerate(values) if value is not None]
    present.sort(key=values.__getitem__, reverse=descending)
    return "".join(rows[i] for i in present + [i for i, v in enumerate(values) if v is None])


def some_number(draw):
    """Often equal to another, or apart from it only where rounding decides."""
    size = draw.choice([1, 1, 2, 5, 9, 17, 18, 19, 20, 33, 34, 35, 36, 45])
    digits = "".join(draw.choices(draw.choice(["0123456789", "09", "05", "9"]), k=size))
    return (
        draw.choice(["", "-"]) + digits + draw.choice(["", "", ".5", ".10", "e3", "e-20", "e150"])
    )


def some_expression(draw, depth):
    """Its text, and a function from a row's place and cells to its value."""
    kind = draw.choice([*OPERATORS, *OPERATORS, "abs", "neg", "coalesce"] if depth else "aabbcknl")
    if kind in "abc":
        return kind, lambda _, row: +Decimal(row[kind]) if row[kind] else None
    if kind == "k":
        constant = some_number(draw)
        return constant, lambda *_: +Decimal(constant)
    if kind == "n":
        return "row()", lambda place, _: Decimal(place)
    if kind == "l":
        return "length(a)", lambda _, row: Decimal(len(row["a"])) if row["a"] else None
    (x_text, x), (y_text, y) = (some_expression(draw, draw.randrange(depth)) for _ in range(2))

    def value(*row):
        left, right = x(*row), y(*row)
        if kind == "coalesce":
            return right if left is None else left
        if left is None or (kind in OPERATORS and right is None) or (kind == "/" and right == 0):
            return None
        if kind in OPERATORS:
            return OPERATORS[kind](left, right)
        return abs(left) if kind == "abs" else -left

    forms = {"abs": "abs({0})", "neg": "-{0}", "coalesce": "coalesce({0}, 1*{1})"}
    return forms.get(kind, f"({{0}} {kind} {{1}})").format(x_text, y_text), value


@pytest.mark.parametrize("seed", range(2))
def test_arithmetic_is_decimal128(any_rowsort, seed):
    draw = random.Random(seed)
    for _ in range(10):
        pool = ["", "0", *(some_number(draw) for _ in range(20))]
        cells = [{name: draw.choice(pool) for name in "abc"} for _ in range(300)]
        rows = [f"{i},{row['a']},{row['b']},{row['c']}\n" for i, row in enumerate(cells)]
        text, value = some_expression(draw, 4)
        descending = draw.random() < 0.5
        with decimal.localcontext(DECIMAL128):
            values = [value(i + 1, row) for i, row in enumerate(cells)]
        options = ("-q", "--let", f"x={text}", "-k", "x" + "+-"[descending])
        found = sorted_by(any_rowsort, "i,a,b,c\n", rows, *options)
        assert found == in_order(rows, values, descending), text


def test_match_and_coalesce_give_text(any_rowsort):
    draw = random.Random(1)
    cells = [
        ["".join(draw.choices("aé@.z", k=draw.randrange(6))) for _ in "ab"] for _ in range(900)
    ]
    rows = [f"{i},{a},{b}\n" for i, (a, b) in enumerate(cells)]
    matches = (re.search("@([^.]*)", a) for a, _ in cells)
    values = [
        (found and found[1]) or b or None for found, (_, b) in zip(matches, cells, strict=True)
    ]
    options = ("--let", "m=match(a, '@([^.]*)')", "--let", "x=coalesce(m, b)", "-k", "x:text")
    assert sorted_by(any_rowsort, "i,a,b\n", rows, *options) == in_order(rows, values)


@pytest.mark.parametrize("threads", ["1", "4"])
def test_row_counts_rows_wherever_chunks_are_cut(any_rowsort, threads):
    draw = random.Random(2)
    notes = ["plain", '"two\n1,lines"', '"' + "2,x\n" * 300 + '"']
    rows = [f"{i},{draw.choices(notes, [20, 5, 1])[0]}\n" for i in range(1, 3001)]
    rows[2000] = f"2001,{'long ' * 4000}\n"
    options = ("--let", "off=abs(row()-i)", "--let", "n=row()", "-k", "off,n-", "-j", threads)
    assert sorted_by(any_rowsort, "i,note\n", rows, *options) == "".join(reversed(rows))
    options = ("--let", "x=abs(row()-1234.25)", "-k", "x", "--limit", "2", "-j", threads)
    assert sorted_by(any_rowsort, "i,note\n", rows, *options) == rows[1233] + rows[1234]


def test_the_whole_column_overrules_the_sample(any_rowsort):
    # The few cells that settle each type are too short for a sample to be likely to meet them.
    rows = [f"{'x' * 40};N/A;{i % 97},{i % 7}00\n" for i in range(5000)]
    rows[4000:4002] = ["y;50;1,5\n", "y;7;2,25\n"]
    cells = [row.strip().replace(",", ".").split(";") for row in rows]
    values = [Decimal(b if a == "N/A" else a) for _, a, b in cells]
    for text in ("coalesce(a, b)", "coalesce(a, b)*2"):
        found = sorted_by(any_rowsort, "n;a;b\n", rows, "-q", "--let", f"x={text}", "-k", "x")
        assert found == in_order(rows, values)
