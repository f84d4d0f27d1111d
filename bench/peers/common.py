"""What the peers that run under Python share."""

import sys
from collections.abc import Iterable
from pathlib import Path

from bench.measure import Command
from bench.store import Input


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def order_by(terms: Iterable[tuple[str, bool]]) -> str:
    return "ORDER BY " + ", ".join(term + " DESC" * descending for term, descending in terms)


def ends(source: Input, output: Path) -> tuple[str, str]:
    """The names to read from and write to."""
    return ("/dev/stdin", "/dev/stdout") if source.case.piped else (str(source.path), str(output))


def python(source: Input, output: Path, *arguments: str) -> Command:
    arguments = (sys.executable, "-I", *arguments)
    if source.case.piped:
        return Command(arguments, output, ("cat", str(source.path)), prints="piped")
    return Command(arguments, output)


def sql_engine(source: Input, output: Path, module: str, function: str, sql: str) -> Command:
    # Leaving by os._exit spares the peer the time to take down its engine and the interpreter.
    program = f"import os, sys, {module}; {module}.{function}(sys.argv[1]); os._exit(0)"
    return python(source, output, "-c", program, sql)
