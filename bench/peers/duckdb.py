"""DuckDB. Its sort is not stable, and it is not asked to be."""

from collections.abc import Callable
from pathlib import Path

from bench.cases import Case
from bench.measure import Command
from bench.peers.common import ends, identifier, literal, order_by, sql_engine
from bench.store import Input

# A row's path is the rank of each ancestor and then its own.
_TREE = """
WITH RECURSIVE
    ranked AS MATERIALIZED (SELECT *, row_number() OVER ({order})::INTEGER AS rank FROM {rows}),
    paths AS (
        SELECT id, [rank] AS path FROM ranked WHERE parent IS NULL
        UNION ALL
        SELECT ranked.id, list_append(path, rank) FROM ranked JOIN paths ON parent = paths.id)
SELECT ranked.* EXCLUDE (rank) FROM ranked JOIN paths USING (id) ORDER BY path
"""


def command(source: Input, output: Path, ranks: bool = False) -> Command:
    origin, target = (literal(name) for name in ends(source, output))
    if source.case.table.json_lines:
        order = _order(source.case, lambda path: f"(json ->> {literal(f'$.{path}')})")
        query = f"SELECT json FROM read_ndjson_objects({origin}) {order}"
        options = "HEADER false, QUOTE '', ESCAPE ''"
    else:
        query, options = _table_query(source, origin, ranks), "HEADER true"
    sql = f"COPY ({query}) TO {target} (FORMAT csv, {options})"
    return sql_engine(source, output, "duckdb", "execute", sql)


def union_command(source: Input, paths: list[Path], output: Path) -> Command:
    """Of the exports that make up `source`. Their prices stay text, so as to keep their digits."""
    options = "union_by_name = true, header = true, quote = '\"', types = {'price': 'VARCHAR'}"
    rows = f"read_csv([{', '.join(map(literal, paths))}], {options})"
    query = f"SELECT * FROM {rows} {_order(source.case, identifier)}"
    sql = f"COPY ({query}) TO {literal(output)} (FORMAT csv, HEADER true)"
    return sql_engine(source, output, "duckdb", "execute", sql)


def _table_query(source: Input, origin: str, ranks: bool) -> str:
    case = source.case
    columns = ", ".join(
        f"{literal(name)}: {literal('INTEGER' if is_integer else 'VARCHAR')}"
        for name, is_integer in source.is_integer.items()
    )
    rows = f"read_csv({origin}, auto_detect = false, header = true, columns = {{{columns}}})"
    order = _order(case, identifier)
    if case.tree:
        return _TREE.format(rows=rows, order=order)
    if ranks:
        return f"SELECT *, rank() OVER ({order}) AS rank FROM {rows} ORDER BY rank"
    return f"SELECT * FROM {rows} {order}" + (f" LIMIT {case.limit}" if case.limit else "")


def _order(case: Case, cell: Callable[[str], str]) -> str:
    return order_by(
        (term.format(cell(key.column)), key.descending)
        for key in case.keys
        for term in key.kind.duckdb
    )
