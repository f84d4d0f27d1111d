"""GNU sort, in the C locale. It sorts the header as one more row, which spares it a pipe."""

from pathlib import Path

from bench.measure import Command
from bench.store import Input


def command(source: Input, output: Path) -> Command:
    case, path = source.case, str(source.path)
    memory = f"{case.memory_mib}M" if case.memory_mib else "60%"
    arguments = ["sort", "--stable", "-t", ",", "-S", memory, "-T", str(output.parent)]
    for key in case.keys:
        place = list(source.is_integer).index(key.column) + 1
        arguments.append(f"-k{place},{place}{key.kind.gnu_sort}{'r' * key.descending}")
    if case.piped:
        return Command(tuple(arguments), output, ("cat", path), prints="piped")
    # Redirecting its output is about a tenth faster than -o.
    if case.table.gzip:
        return Command(tuple(arguments), output, ("gzip", "-dc", path), prints="redirected")
    return Command((*arguments, path), output, prints="redirected")
