"""The other sorters, each given the fastest way found to do a case.

They are told the columns and their types, which rowsort must find for itself.
"""

from bench import cases
from bench.peers import clickhouse, duckdb, gnu_sort, polars

COMMANDS = {
    cases.DUCKDB: duckdb.command,
    cases.POLARS: polars.command,
    cases.CLICKHOUSE: clickhouse.command,
    cases.GNU_SORT: gnu_sort.command,
}
