"""Cliffs that lie in the files and not in the rows: very many inputs, and a slow compression."""

import math
from dataclasses import replace

from bench import measure
from bench.cases import BZIP2_OUTPUT, MANY_FILES
from bench.measure import Command
from bench.race import Entrant
from bench.report import Report, duration, size, time_ratio, times
from bench.runner import ROWSORT, Runner
from bench.store import Input

_FILES = 5_000
_MAX_RATIO = 1.5


def _many_files(runner: Runner, source: Input) -> list[Entrant]:
    header, *rows = source.path.read_bytes().splitlines(keepends=True)
    count = min(_FILES, len(rows))
    paths = [runner.scratch / f"part-{number}.csv" for number in range(count)]
    for number, path in enumerate(paths):
        part = rows[len(rows) * number // count : len(rows) * (number + 1) // count]
        path.write_bytes(header + b"".join(part))
    command = runner.rowsort_command(source.case, paths[-1], *map(str, paths[:-1]))
    return [
        replace(runner.rowsort(source), command=command),
        runner.rowsort(source, name="one file"),
    ]


def _bzip2_output(runner: Runner, source: Input) -> list[Entrant]:
    packed = runner.output.with_suffix(".bz2")

    def entrant(name: str, *options: str) -> Entrant:
        plain = runner.rowsort(source, *options, name=name)
        return replace(plain, command=Command((*plain.command.arguments[:-1], str(packed)), packed))

    return [entrant(ROWSORT), entrant("one thread", "-j", "1")]


def run(runner: Runner) -> list[Report]:
    report = Report(
        "Many files, and bzip2",
        f"Both sort rows of the logs. Target: {_FILES:,} files take at most {_MAX_RATIO}× the time "
        "of one.",
    )
    for case, prepare in ((MANY_FILES, _many_files), (BZIP2_OUTPUT, _bzip2_output)):
        if not runner.wants(case):
            continue
        source = runner.prepare(case)
        entrants = prepare(runner, source)
        ours, other = runner.race(f"files/{case.name}", entrants, timer=measure.primed).values()
        report.rows.append(
            {
                "case": case.name,
                "size": size(source.size),
                ROWSORT: duration(ours),
                "against": other.name,
                "its time": duration(other),
                "time ratio": times(
                    time_ratio(ours, other), at_most=_MAX_RATIO if case is MANY_FILES else math.inf
                ),
            }
        )
    return [report]
