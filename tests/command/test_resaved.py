"""One table, saved in the ways that people and spreadsheets save it, sorts as the clean one."""

import csv
import io
import itertools
import random
import re
from datetime import date, timedelta

import pytest
from processes import output_of, shell

NAMES = ["Zoë", "Lee, Ann", 'Bo "B" Roe', "two\nlines", "al", "Émile", "semi;colon"]
ALPHABETICAL = ["al", 'Bo "B" Roe', "Émile", "Lee, Ann", "semi;colon", "two\nlines", "Zoë"]


def make_rows():
    rng = random.Random(1)
    return [
        (
            f"row{index:03}",
            rng.choice(NAMES),
            rng.choice([-1250.5, -3, 0.75, 9, 12.5, 1200, 40100.25]),
            date(2023, 11, 1) + timedelta(days=rng.randrange(0, 120, 13)),
        )
        for index in range(120)
    ]


ROWS = make_rows()
ORDER = [
    row[0] for row in sorted(ROWS, key=lambda row: (-row[2], row[3], ALPHABETICAL.index(row[1])))
]

NUMBERS = {
    "plain": str,
    "money": lambda n: f"${n:,.2f}" if n >= 0 else f"(${-n:,.2f})",
    "german": lambda n: f"{n:,.2f} €".translate(str.maketrans(",.", ".,")),
}
DATES = {"iso": "%Y-%m-%d", "us": "%m/%d/%Y", "dotted": "%d.%m.%y", "named": "%d-%b-%Y"}


def save(delimiter, line_end, quoting, encoding, number, date_format, top):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\r\n", quoting=quoting)
    text.write(top.format(delimiter))
    writer.writerow(["tag", "name", "amount", "day"])
    for tag, name, amount, day in ROWS:
        writer.writerow([tag, name, NUMBERS[number](amount), day.strftime(DATES[date_format])])
    return text.getvalue().replace("\r\n", line_end).encode(encoding)


WAYS = random.Random(2).sample(
    list(
        itertools.product(
            ",;\t|",
            ["\n", "\r\n", "\r"],
            [csv.QUOTE_MINIMAL, csv.QUOTE_ALL],
            ["utf-8", "utf-8-sig", "utf-16", "cp1252"],
            NUMBERS,
            DATES,
            ["", "sep={}\r\n", "Ledger{0}{0}{0}\r\n\r\n", "# exported\r\n"],
        )
    ),
    80,
)


@pytest.mark.parametrize("way", WAYS, ids=ascii)
def test_resaved_table_keeps_its_order_and_its_bytes(any_rowsort, tmp_path, way):
    table = save(*way)
    output = output_of(shell(any_rowsort, tmp_path, "rowsort -k 'amount-, day, name'", table))
    assert re.findall(r"row\d+", output.decode(way[3])) == ORDER
    assert sorted(output) == sorted(table)
