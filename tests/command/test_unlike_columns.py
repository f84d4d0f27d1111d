"""Exports whose columns, dialects and encodings drift are one table."""

import csv
import gzip
import io
import random

import duckdb
import pytest
from processes import contents, error_of, output_of, shell

NAMES = {
    "id": ["id", "ID", "Id"],
    "unit_price": ["unit_price", "Unit Price", "unit-price"],
    "note": ["note", "NOTE"],
    "größe": ["größe", "Größe"],
    "city": ["city", "City "],
    "tag": ["tag", "#tag"],
}
PIECES = ["a", "Zoë", "€5", ",", ";", "|", "\t", '"', "\n", " x ", "it's", "1,5"]


def any_export(draw, first_id):
    """Its bytes, how they are written, and its rows by each column's plainest name."""
    names = ["id", *draw.sample(sorted(NAMES.keys() - {"id"}), draw.randint(1, 5))]
    draw.shuffle(names)
    delimiter = draw.choice(",,;\t|")
    encoding = draw.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"])

    def cell():
        pieces = [piece for piece in PIECES if (delimiter, piece) != ("\t", "\n")]
        return "w" + "".join(draw.choices(pieces, k=draw.randint(0, 4))) + "z"

    rows = [{name: cell() for name in names} for _ in range(draw.choice([2, 30, 400]))]
    for number, row in enumerate(rows):
        row["id"] = str(draw.randrange(1000) * 10_000 + first_id + number)
    rows[0][min(set(names) - {"id"})] = "wéz"  # so that the encoding shows
    text = io.StringIO()
    quoting = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    end = draw.choice(["\n", "\r\n"])
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=end)
    writer.writerow(draw.choice(NAMES[name]) for name in names)
    writer.writerows([row[name] for name in names] for row in rows)
    return text.getvalue().encode(encoding), (delimiter, encoding), rows


@pytest.mark.parametrize("seed", range(20))
def test_duckdb_reads_back_the_cells_that_went_in(any_rowsort, tmp_path, seed):
    draw = random.Random(seed)
    exports = [any_export(draw, 1000 * number) for number in range(draw.randint(3, 5))]
    (tmp_path / "in").mkdir()
    for number, (data, _, _) in enumerate(exports):
        is_packed = draw.random() < 0.3
        path = tmp_path / f"in/{number}.csv{'.gz' * is_packed}"
        path.write_bytes(gzip.compress(data) if is_packed else data)
    line = draw.choice(["rowsort -q -k id in", "cat in/0.* | rowsort -q -k id - in/[1-9].*"])
    output = output_of(shell(any_rowsort, tmp_path, line))

    delimiter, encoding = exports[0][1]
    (tmp_path / "out").write_bytes(output.decode(encoding).encode())
    rows = [row for _, _, each in exports for row in each]
    names = list(dict.fromkeys(name for row in rows for name in row))
    table = duckdb.read_csv(
        tmp_path / "out",
        sep=delimiter,
        header=True,
        quotechar='"',
        escapechar='"',
        columns=dict.fromkeys(names, "VARCHAR"),
        auto_detect=False,
    )
    rows.sort(key=lambda row: int(row["id"]))
    assert table.fetchall() == [tuple(map(row.get, names)) for row in rows]


@pytest.mark.parametrize(
    ("first", "later", "header", "row"),
    [
        ("k,id,ID", "ID,k,id", "k,id,ID", "2,c,a"),
        ("k,id,ID", "Id,k", "k,id,ID,Id", "2,,,a"),
        ("k,id", "ID,k,Id", "k,id,ID,Id", "2,,a,c"),
        ("k,id", "ID,k,id", "k,id,ID", "2,c,a"),
        ("k,x,x", "x,k,x", "k,x,x", "2,a,c"),
        ("k,x,x", "X,k,X", "k,x,x", "2,a,c"),
        ("k,x", "x,k,x", "k,x,x", "2,a,c"),
        ("k,price $", "price %,k", "k,price $,price %", "2,,a"),
        ("k,price $,price %", "Price %,k,price", "k,price $,price %,price", "2,,a,c"),
        ("k,%CPU", "cpu,k", "k,%CPU", "2,a"),
        ("k,#", "%,k", "k,#,%", "2,,a"),
        ("k,d1-11", "d11-1,k", "k,d1-11,d11-1", "2,,a"),
        ("k,Émile", "e\u0301mile,k", "k,Émile", "2,a"),
        (",x,k", ",k,x", ",x,k", "a,c,2"),
        (",k,x", "x,k,", ",k,x,", ",2,a,c"),
    ],
)
def test_how_names_match(rowsort, tmp_path, first, later, header, row):
    (tmp_path / "a").write_text(f"{first}\n")
    (tmp_path / "b").write_text(f"{later}\n{','.join('a2c'[: later.count(',') + 1])}\n")
    assert output_of(shell(rowsort, tmp_path, "rowsort -q -k k a b")).decode().splitlines() == [
        header,
        row,
    ]


@pytest.mark.parametrize("place", ["row", "header", "footer"])
@pytest.mark.parametrize("letter", ["Ł", "\u200b"])
def test_a_character_that_the_encoding_lacks(rowsort, tmp_path, place, letter):
    (tmp_path / "a").write_bytes("id,name\n1,Zoë\n".encode("cp1252"))
    lines = ["name,id,more", *(f"é,{n},x" for n in range(20_000)), "Total,0,y"]
    at = {"header": 0, "row": 19_000, "footer": 20_001}[place]
    lines[at] += letter
    (tmp_path / "b").write_text("\n".join(lines))
    (tmp_path / "out").write_text("old")
    before = contents(tmp_path)
    for output in ("", "-o out"):
        message = error_of(shell(rowsort, tmp_path, f"rowsort -k id a b {output}"))
        assert f"b:{at + 1}: " in message
        assert f"(U+{ord(letter):04X}) cannot be written in windows-1252" in message
    assert contents(tmp_path) == before


@pytest.mark.parametrize("marked", ["utf-8-sig", "utf-16"])
def test_a_mark_outranks_the_encoding_of_the_first(rowsort, tmp_path, marked):
    (tmp_path / "a").write_bytes("name,n\nŁuk,1\nAda,2\n".encode("cp1250"))
    (tmp_path / "b").write_bytes("n,name\n3,Żak\n4,Ćma\n".encode(marked))
    output = output_of(shell(rowsort, tmp_path, "rowsort --encoding cp1250 -k name a b"))
    assert output.decode("cp1250") == "name,n\nAda,2\nĆma,4\nŁuk,1\nŻak,3\n"


@pytest.mark.parametrize("place", [3, 30_000])
@pytest.mark.parametrize(
    "options", ["--check", "--presorted", "--check --tree indent", "--presorted --since 2000-01-01"]
)
def test_messages_give_the_lines_of_the_input(rowsort, tmp_path, place, options):
    (tmp_path / "a").write_text("n,day,a,b,c\n0,2024-01-05,,,\n")
    rows = [f"{n};{1999 if n == place - 2 else 2024}-01-05\n" for n in range(1, 40_000)]
    rows[place] = "1;2024-01-05\n"
    (tmp_path / "b").write_text("n;day\n" + "".join(rows))
    message = shell(rowsort, tmp_path, f"rowsort -q -k n,day {options} a b").stderr.decode()
    assert f"b:{place + 2}: " in message
    assert f'"1" should come before "{place}" at line {place + 1}' in message


def test_a_late_type_is_placed(rowsort, tmp_path):
    (tmp_path / "a").write_text("v,a,b\n0,,\n")
    (tmp_path / "b").write_text("v;b\n" + "".join(f"{n};\n" for n in range(30_000)) + "x;\n")
    message = shell(rowsort, tmp_path, "rowsort --presorted -k v a b").stderr.decode()
    assert 'b:30002: "x" contradicts' in message


def test_a_late_escape_changes_no_other_input(rowsort, tmp_path):
    (tmp_path / "a").write_text('n,path\n1,"C:\\\\server"\n')
    rows = "".join(f"plain,{n}\n" for n in range(10, 12_000))
    (tmp_path / "b").write_text(f'path,n\n{rows}"5\\" nail, iron",2\n')
    (tmp_path / "c").write_text('"n"\t"path"\n3\t"x"\n')
    output = output_of(shell(rowsort, tmp_path, "rowsort -k n --limit 3 a b c"))
    assert output == b'n,path\n1,"C:\\\\server"\n2,"5"" nail, iron"\n3,"x"\n'


@pytest.mark.parametrize("header", ["k,v", "v;K"])
@pytest.mark.parametrize("options", ["", "-k k"])
def test_a_later_header_below_many_comments(rowsort, tmp_path, header, options):
    (tmp_path / "a").write_text("k,v\n2,2\n")
    (tmp_path / "b").write_text("# note\n" * 300 + f"{header}\n1{header[1]}1\n3{header[1]}3\n")
    assert output_of(shell(rowsort, tmp_path, f"rowsort {options} a b")) == b"k,v\n1,1\n2,2\n3,3\n"


def test_units_below_a_respelt_header_are_not_lost(rowsort, tmp_path):
    (tmp_path / "a").write_text("item,weight\nnut,2\n")
    (tmp_path / "b").write_text("ITEM,WEIGHT\n,kg\npin,1\nrod,7\nbar,5\n")
    run = shell(rowsort, tmp_path, "rowsort -k weight --limit 2 a b")
    assert run.stdout == b"item,weight\n,kg\npin,1\nnut,2\n"
    assert b'b:2: ",kg" is taken for units' in run.stderr


def test_thousands_of_inputs_and_columns(rowsort, tmp_path):
    (tmp_path / "in").mkdir()
    for n in range(1000):
        (tmp_path / f"in/{n}.csv").write_text(f"c{n},k\nx,{-n}\n")
    run = shell(rowsort, tmp_path, "rowsort -k k in")
    assert run.stdout.splitlines()[1] == b",-999" + b"," * 999 + b"x"
    assert run.stderr.endswith(b'"c19" in in/0.csv and 998 other inputs; 980 more columns.\n')

    numbers = range(20_000)
    for name, order in [("a", numbers), ("b", numbers[::-1])]:
        header = ",".join(f"{'c' if name == 'a' else 'C_'}{n}" for n in order)
        (tmp_path / name).write_text(f"{header}\n{','.join(map(str, order))}\n")
    _, one, other = output_of(shell(rowsort, tmp_path, "rowsort -k c7 a b")).splitlines()
    is_same = one == other
    assert is_same


def wide_header(columns):
    return ",".join(["k", *(f"c{n}" for n in range(columns))]) + "\n"


@pytest.mark.memory
@pytest.mark.parametrize("columns", [5000, 15_000])
def test_rows_that_grow_stay_within_the_budget(rowsort, tmp_path, columns):
    (tmp_path / "wide").write_text(wide_header(columns))
    (tmp_path / "thin").write_text("k\n" + "".join(f"{n * 7919 % 20_000}\n" for n in range(20_000)))
    line = "/usr/bin/time -o peak -f %M rowsort -q -S 32M -k k wide thin | cut -d, -f1"
    keys = output_of(shell(rowsort, tmp_path, line)).split()[1:]
    is_sorted = keys == [b"%d" % n for n in range(20_000)]
    assert is_sorted
    assert int((tmp_path / "peak").read_text()) <= 1.1 * 32 * 1024


@pytest.mark.memory
def test_only_unlike_headers_need_memory_to_be_matched(rowsort, tmp_path):
    (tmp_path / "wide").write_text(wide_header(50_000))
    (tmp_path / "thin").write_text("k\n1\n")
    line = "/usr/bin/time -qo peak -f %M rowsort -S 32M -k k wide"
    assert b"more unlike columns than fit" in shell(rowsort, tmp_path, f"{line} thin").stderr
    assert output_of(shell(rowsort, tmp_path, f"{line} wide")).count(b"\n") == 1
    assert int((tmp_path / "peak").read_text()) <= 1.1 * 32 * 1024
