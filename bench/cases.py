"""What is sorted, by which keys, and against whom."""

from dataclasses import dataclass, replace
from typing import Literal

from bench import keys as kinds
from bench.data import awkward, comments, exports, formats, logs, tpch, variants, workloads
from bench.data.incidents import Incident
from bench.data.table import Maker, Table
from bench.keys import INTEGER, TEXT, TIMESTAMP, Key, Kind

DUCKDB, POLARS, CLICKHOUSE, GNU_SORT = "DuckDB", "Polars", "ClickHouse", "GNU sort"
QSV = "qsv"  # It sorts every key in one way: all as text or as numbers, and all up or down.
LNAV = "lnav"
QUOTE_READERS = (DUCKDB, POLARS, CLICKHOUSE)
PEERS = (*QUOTE_READERS, GNU_SORT)
_FEWEST_ROWS = 1_000


@dataclass(frozen=True)
class Case:
    name: str
    table: Table
    keys: tuple[Key, ...]
    peers: tuple[str, ...] = PEERS  # Those that can do the same work.
    default_keys: bool = False  # `keys` is what rowsort would choose, so it gets no -k.
    piped: bool = False
    memory_mib: int | None = None  # A budget for rowsort and GNU sort.
    limit: int | None = None
    tree: Literal["indent", "id,parent"] | None = None
    check_only: bool = False
    # rowsort's default order of text. Otherwise it gets the peers', with `--collate text`.
    alphabetical: bool = False

    def with_rows(self, rows: int) -> "Case":
        return replace(
            self, table=replace(self.table, rows=max(rows, min(self.table.rows, _FEWEST_ROWS)))
        )

    def scaled(self, scale: float) -> "Case":
        return self.with_rows(round(self.table.rows * scale))


@dataclass(frozen=True)
class Cliff:
    """A case that is awkward in one way, and the plain one nearest to it."""

    case: Case
    neighbour: Case
    slowdown: float = 3  # The most that it should take for a byte, if the neighbour takes 1.


def _down(column: str, kind: Kind) -> Key:
    return Key(column, kind, descending=True)


def _case(table: Table, *keys: Key, peers: tuple[str, ...] = PEERS) -> Case:
    return Case(table.name, table, keys, peers)


SCORES = _case(
    Table("scores", 10_000_000, workloads.scores),
    _down("Score", INTEGER),
    Key("Name", TEXT),
    _down("p3", INTEGER),
)
CARS = _case(
    Table("cars", 10_000_000, workloads.cars),
    _down("engine_size", kinds.MEASUREMENT),
    _down("fuel_efficiency", kinds.MEASUREMENT),
)
ORDERS = _case(
    Table("orders", 2_500_000, workloads.orders),
    Key("country", TEXT),
    _down("order_date", kinds.ISO_DATE),
    _down("price", kinds.PRICE),
    peers=QUOTE_READERS,
)
LOGS = _case(Table("logs", 4_000_000, workloads.logs), Key("url", TEXT), Key("time", TIMESTAMP))
NEARLY = _case(Table("nearly", 4_000_000, workloads.nearly), Key("time", TIMESTAMP))
GRAY = _case(Table("gray", 4_000_000, workloads.gray), Key("key", kinds.CODE))

LINEITEM = _case(
    Table("lineitem", 3_000_000, tpch.lineitem, quoting="never"),
    Key("l_shipmode", TEXT),
    _down("l_shipdate", kinds.ISO_DATE),
    _down("l_extendedprice", kinds.PRICE),
)

MAIN = tuple(
    replace(case, peers=(*case.peers, QSV)) if case in (CARS, LOGS, NEARLY, GRAY) else case
    for case in (SCORES, CARS, ORDERS, LOGS, NEARLY, GRAY, LINEITEM)
)
SMALL = tuple(
    replace(case.with_rows(rows), peers=(GNU_SORT,))
    for rows in (1_000, 10_000)
    for case in (SCORES, CARS, LOGS, NEARLY, GRAY)
)
ORDERED = (
    _case(Table("sorted", GRAY.table.rows, variants.sorted_gray), *GRAY.keys, peers=()),
    _case(Table("late", NEARLY.table.rows, workloads.late), *NEARLY.keys, peers=()),
    replace(NEARLY, peers=()),
)
HUGE_ROWS = replace(
    _case(Table("huge-rows", 100, variants.huge_rows), Key("key", INTEGER), peers=(GNU_SORT,)),
    memory_mib=32,
)
SPILL_MIB = 64
SPILL = tuple(
    replace(case, peers=(GNU_SORT,), memory_mib=SPILL_MIB) for case in (SCORES, LOGS, GRAY)
)

LIMIT = replace(ORDERS, name="limit", limit=100, peers=(DUCKDB,))
JSON_LINES = Case(
    "jsonl",
    Table("events", 2_000_000, variants.events, json_lines=True),
    (Key("user.country", TEXT), _down("amount", kinds.PRICE)),
    peers=(DUCKDB,),
)
TREE = Case(
    "tree",
    Table("linked-comments", 2_000_000, comments.linked),
    (_down("likes", INTEGER), _down("time", TIMESTAMP)),
    peers=(DUCKDB,),
    tree="id,parent",
)
CHECK = Case(
    "check",
    Table("sorted-logs", LOGS.table.rows, variants.sorted_logs),
    LOGS.keys,
    peers=(),
    check_only=True,
)
OPERATIONS = (LIMIT, JSON_LINES, TREE, CHECK)

BED = Case(
    "bed",
    formats.Bed("peaks", 5_500_000, formats.peaks),
    (Key("chrom", TEXT), Key("start", INTEGER), Key("end", INTEGER)),
    peers=(),
    default_keys=True,
)
APP_LOG = Case(
    "log",
    logs.Log("app", 2_400_000, logs.entries),
    (Key("time", TIMESTAMP),),
    peers=(),
    default_keys=True,
)
JSON_ARRAY = Case(
    "json", formats.JsonArray("events", 2_000_000, variants.events), JSON_LINES.keys, peers=()
)

RANK = replace(SCORES, name="rank", peers=())
COUNT = Case(
    "count", Table("just-names", 10_000_000, variants.just_names), (Key("Name", TEXT),), ()
)
SHUFFLE = replace(LOGS, name="shuffle", peers=(), default_keys=True)
PRESORTED = Case("presorted", LOGS.table, (Key("time", TIMESTAMP),), peers=())
RESULTS = (RANK, COUNT, SHUFFLE, PRESORTED)

# Its key is computed, so the section tells each program how.
PRODUCT = Case(
    "product",
    Table("priced-orders", ORDERS.table.rows, variants.orders_with_totals),
    (_down("total", kinds.PRICE),),
    peers=(),
)

_ACCENTED = Table("accented", SCORES.table.rows, variants.accented_scores)
ALPHABETICAL = (
    Case("names", SCORES.table, (Key("Name", TEXT),), peers=()),
    Case("urls", LOGS.table, (Key("url", TEXT),), peers=()),
    Case("accented-names", _ACCENTED, (Key("Name", TEXT),), peers=()),
)

LARGE_MIB = 256
LARGE = tuple(
    replace(GRAY.with_rows(rows), name=name, peers=(), memory_mib=LARGE_MIB)
    for name, rows in (("1gb", 10_000_000), ("10gb", 100_000_000))
)


def _cliff(name: str, neighbour: Case, make: Maker, /, **new_kinds: Kind) -> Cliff:
    """The neighbour's sort on as many rows from `make`, with new kinds for the columns named."""
    keys = (replace(key, kind=new_kinds.get(key.column, key.kind)) for key in neighbour.keys)
    table = Table(name, neighbour.table.rows, make)
    return Cliff(_case(table, *keys, peers=neighbour.peers), neighbour)


def _resaved(neighbour: Case, table: Table, peers: tuple[str, ...] = PEERS) -> Cliff:
    return Cliff(_case(table, *neighbour.keys, peers=peers), neighbour)


_SCORES, _CARS, _ORDERS, _LOGS, _GRAY = (
    case.scaled(1 / 4) for case in (SCORES, CARS, ORDERS, LOGS, GRAY)
)
_CARS_BY_NAME = replace(_CARS, name="cars by name", keys=(Key("name", TEXT),))
_KEY_FIRST = _case(Table("key-first", 125_000, variants.wide_key_first), Key("key", INTEGER))
_VERY_WIDE = _case(Table("very-wide", 5_000, variants.very_wide), Key("key", INTEGER), peers=())
_EMPTY_TAIL = Table("empty-tail", 5_000_000, variants.empty_tail_gray)
_FLAT_COMMENTS = _case(
    Table("flat-comments", 5_000_000, comments.flat),
    Key("priority", kinds.PRIORITY),
    _down("likes", INTEGER),
    _down("time", TEXT),
    peers=(),
)
_INDENTED = Table("indented", _FLAT_COMMENTS.table.rows, comments.indented)
_EVERY_COLUMN = (Key("Name", TEXT), *(Key(name, INTEGER) for name in ("p1", "p2", "p3", "Score")))

_BY_NAME = (Key("Name", TEXT),)
_DECOMPOSED = Table("nfd", _SCORES.table.rows, awkward.decomposed_scores)
_COMPOSED = Table("nfc", _SCORES.table.rows, variants.accented_scores)
_PAIRS = awkward.Logfmt("logfmt", 150_000, awkward.forty_pairs)
_LAST_PAIRS = (
    *(Key(f"field_{number}", INTEGER) for number in (34, 35, 37, 38)),
    Key("key", INTEGER),
)
_BOX = awkward.Boxed("box", 1_000_000, workloads.scores)


def _gentle(table: Table, plain: Table, keys: tuple[Key, ...], alphabetical: bool = False) -> Cliff:
    """The same sort of two tables, of which the first should take little longer."""
    case, neighbour = (
        Case(each.name, each, keys, (), alphabetical=alphabetical) for each in (table, plain)
    )
    return Cliff(case, neighbour, slowdown=1.5)


def _digits_first(name: str, make: Maker, plain: Maker) -> Cliff:
    rows = _SCORES.table.rows
    return _gentle(Table(name, rows, make), Table(f"{name}-letter-first", rows, plain), _BY_NAME)


CLIFFS = (
    Cliff(replace(_LOGS, name="pipe", piped=True), _LOGS),
    _resaved(_SCORES, replace(_SCORES.table, name="crlf", line_end="\r\n")),
    _resaved(_SCORES, replace(_SCORES.table, name="quoted", quoting="always"), QUOTE_READERS),
    _cliff("200-columns", _KEY_FIRST, variants.wide_key_last),
    _cliff("non-ascii", _SCORES, variants.non_ascii_scores),
    _cliff("nocase", _SCORES, variants.mixed_case_scores, Name=kinds.NOCASE),
    _cliff("natural", _CARS_BY_NAME, variants.natural_cars, name=kinds.NATURAL),
    _cliff("us-dates", _ORDERS, variants.us_date_orders, order_date=kinds.US_DATE),
    _cliff("money", _ORDERS, variants.money_orders, price=kinds.MONEY),
    _cliff("misfits", _SCORES, variants.misfit_scores, Score=kinds.INTEGER_OR_MISFIT),
    _cliff("five-keys", _GRAY, variants.five_key_gray),
    _cliff("sorted", _GRAY, variants.sorted_gray),
    replace(_cliff("reversed", _GRAY, variants.reversed_gray), slowdown=1.5),
    Cliff(replace(_SCORES, name="no-keys", keys=_EVERY_COLUMN, default_keys=True), _SCORES),
    Cliff(replace(_VERY_WIDE, name="5000-columns", default_keys=True), _VERY_WIDE),
    Cliff(_case(_EMPTY_TAIL, *_GRAY.keys, peers=()), _GRAY),
    _resaved(_LOGS, replace(_LOGS.table, name="gzip", gzip=True)),
    Cliff(Case("indented", _INDENTED, _FLAT_COMMENTS.keys, (), tree="indent"), _FLAT_COMMENTS),
    _digits_first("addresses", awkward.addresses, awkward.street_first_addresses),
    _digits_first("telephones", awkward.telephones, awkward.lettered_telephones),
    _digits_first("hashes", awkward.hashes, awkward.lettered_hashes),
    _gentle(
        awkward.Summed("sum-row", _SCORES.table.rows, workloads.scores), _SCORES.table, _SCORES.keys
    ),
    _gentle(_DECOMPOSED, _COMPOSED, _BY_NAME),
    _gentle(replace(_DECOMPOSED, name="nfd-alpha"), _COMPOSED, _BY_NAME, alphabetical=True),
    Cliff(
        Case("logfmt", _PAIRS, _LAST_PAIRS, ()),
        Case("logfmt by its first pair", _PAIRS, (Key("field_1", INTEGER),), ()),
        slowdown=1.5,
    ),
    _gentle(replace(_BOX, name="ruled-box", rules_between=True), _BOX, _SCORES.keys),
)

MANY_FILES = replace(_LOGS, name="5000-files")
BZIP2_OUTPUT = replace(LOGS.scaled(1 / 20), name="bzip2-output")

NATURAL_NAMES = _case(
    Table("names", 1_000_000, variants.natural_cars), Key("name", kinds.NATURAL), peers=()
)

TWO_LOGS = Incident("two-logs", 500_000)
GZIPPED_LOGS = replace(TWO_LOGS, name="two-gzipped", gzip=True)
TEN_DAYS = replace(TWO_LOGS, name="ten-days", days=10)
ROTATED_LOGS = Incident("rotated", 50_000, days=20, rotated=True, gzip=True)
INCIDENTS = (TWO_LOGS, GZIPPED_LOGS, TEN_DAYS, ROTATED_LOGS)

EXPORTS = _case(Table("exports", ORDERS.table.rows, exports.drifting_orders), *ORDERS.keys)
SPLIT = Case("split", Table("shops", LOGS.table.rows, exports.logs_of_shops), LOGS.keys)
JSON_DOCUMENT = Case(
    "json-document",
    formats.JsonDocument("reply", JSON_ARRAY.table.rows, variants.events),
    JSON_ARRAY.keys,
)
EACH = replace(CHECK.with_rows(100_000), name="each")

_NAMED = (*MAIN, *ORDERED, HUGE_ROWS, *OPERATIONS, *(cliff.case for cliff in CLIFFS), *LARGE)
NAMES = list(dict.fromkeys(case.name for case in _NAMED))
NAMES += [BED.name, JSON_ARRAY.name, APP_LOG.name, PRODUCT.name]
NAMES += [case.name for case in (*RESULTS, *ALPHABETICAL, MANY_FILES, BZIP2_OUTPUT)]
NAMES += [case.name for case in (EXPORTS, SPLIT, JSON_DOCUMENT, EACH)]
NAMES += ["numbers", "paragraphs"]  # Of the section on GNU mode.
NAMES += [incident.name for incident in INCIDENTS]
