"""ClickHouse, embedded by chdb. Its sort is not stable, and it is not asked to be."""

from pathlib import Path

from bench.measure import Command
from bench.peers.common import ends, identifier, literal, order_by, sql_engine
from bench.store import Input


def command(source: Input, output: Path) -> Command:
    origin, target = (_literal(name) for name in ends(source, output))
    columns = ", ".join(
        f"{identifier(name)} {'Int32' if is_integer else 'String'}"
        for name, is_integer in source.is_integer.items()
    )
    order = order_by(
        (term.format(identifier(key.column)), key.descending)
        for key in source.case.keys
        for term in key.kind.clickhouse
    )
    sql = (
        f"INSERT INTO FUNCTION file({target}, CSVWithNames) "
        f"SELECT * FROM file({origin}, CSVWithNames, {_literal(columns)}) {order}"
    )
    return sql_engine(source, output, "chdb", "query", sql)


def _literal(text: str) -> str:
    return literal(text.replace("\\", "\\\\"))
