"""Sort keys, and how each program is told about each kind."""

from dataclasses import dataclass

from bench.data.comments import PRIORITIES


@dataclass(frozen=True, eq=False)
class Kind:
    """The SQL engines get a list of expressions to order by, in which {0} is the column."""

    rowsort: str = ""  # Empty where a user would leave the type to inference.
    duckdb: tuple[str, ...] = ("{0}",)
    polars: tuple[str, ...] = ("{0}",)
    clickhouse: tuple[str, ...] = ("{0}",)
    gnu_sort: str = ""


@dataclass(frozen=True)
class Key:
    column: str
    kind: Kind
    descending: bool = False


TEXT = Kind()
# Of one length, with letters and digits: rowsort keeps such text in code-point order.
CODE = Kind()
# Peers read columns of integers as such.
INTEGER = Kind(gnu_sort="n")
INTEGER_OR_MISFIT = Kind(
    duckdb=("TRY_CAST({0} AS INTEGER)",),
    polars=("TRY_CAST({0} AS INTEGER)",),
    clickhouse=("toInt32OrZero({0})",),
    gnu_sort="n",
)
# Six digits at most, which a single-precision float keeps apart.
MEASUREMENT = Kind(
    duckdb=("{0}::DECIMAL(9, 4)",),
    polars=("{0}::REAL",),
    clickhouse=("toFloat64({0})",),
    gnu_sort="n",
)
PRICE = Kind(
    duckdb=("{0}::DECIMAL(9, 2)",),
    polars=("{0}::DOUBLE",),
    clickhouse=("toFloat64({0})",),
    gnu_sort="n",
)
MONEY = Kind(
    duckdb=("replace({0}[2:], ',', '')::DECIMAL(9, 2)",),
    polars=("replace(ltrim({0}, '$'), ',', '')::DOUBLE",),
    clickhouse=("toFloat64(replaceAll(substring({0}, 2), ',', ''))",),
)
US_DATE = Kind(
    duckdb=("strptime({0}, '%m/%d/%Y')::DATE",),
    polars=("DATE({0}, '%m/%d/%Y')",),
    clickhouse=("parseDateTime({0}, '%m/%d/%Y', 'UTC')",),
)
# ISO dates also order rightly as text, so a peer parses them only where that is faster.
ISO_DATE = Kind()
TIMESTAMP = Kind(duckdb=("{0}::TIMESTAMP",))
NOCASE = Kind(
    rowsort="nocase",
    duckdb=("lower({0})",),
    polars=("lower({0})",),
    clickhouse=("lower({0})",),
    gnu_sort="f",
)
# DuckDB and Polars have no natural order, so they are told the shape: a word, then a number.
_WORD_THEN_NUMBER = ("rtrim({0}, '0123456789')", "ltrim({0}, 'abcdefghijklmnopqrstuvwxyz')::INT")
NATURAL = Kind(
    rowsort="natural",
    duckdb=_WORD_THEN_NUMBER,
    polars=_WORD_THEN_NUMBER,
    clickhouse=("naturalSortKey({0})",),
    gnu_sort="V",
)
PRIORITY = Kind(rowsort=f"order({','.join(PRIORITIES)})")
