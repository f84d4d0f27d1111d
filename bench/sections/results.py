"""--rank, --count, --shuffle and --presorted, each against the usual tool for that job."""

import math
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from bench import check
from bench.cases import COUNT, DUCKDB, PRESORTED, RANK, SHUFFLE, Case
from bench.measure import Command
from bench.peers import duckdb
from bench.race import Entrant
from bench.report import MIB, Report, duration, peak, time_ratio, times
from bench.runner import ROWSORT, Runner

_SHARDS = 16
_MERGE_MIB = 64

Verify = Callable[[Path], None]
Pair = tuple[Command, Verify, Command]  # rowsort, the test of its output, and the rival


def _exactly(cells: pl.DataFrame, separator: str = ",", header: bool = True) -> Verify:
    with tempfile.TemporaryFile(dir=".") as file:
        cells.write_csv(file, separator=separator, include_header=header)
        file.seek(0)
        return partial(check.exact, check.digest(file))


def _rank(runner: Runner, case: Case) -> Pair:
    source = runner.prepare(case)
    cells = check.answer(source.case, source.case.table.generate())
    keys = pl.struct(key.column for key in case.keys)
    place = pl.int_range(1, pl.len() + 1)
    ranked = cells.with_columns(rank=pl.when(keys.is_first_distinct()).then(place).forward_fill())
    ours = runner.rowsort_command(case, source.path, "--rank")
    return ours, _exactly(ranked), duckdb.command(source, runner.output, ranks=True)


def _count(runner: Runner, case: Case) -> Pair:
    source = runner.prepare(case)
    counts = source.case.table.generate().cells.group_by("Name").len("count").sort("Name")
    sort = ("sort", "-S", "60%", "-T", str(runner.scratch), str(source.path))
    theirs = Command(("uniq", "-c"), runner.output, sort, prints="redirected")
    return runner.rowsort_command(case, source.path, "--count"), _exactly(counts, "\t"), theirs


def _shuffle(runner: Runner, case: Case) -> Pair:
    source = runner.prepare(case)

    def line_hashes(path: Path) -> pl.Series:
        return pl.read_csv(path, separator="\0", quote_char=None).to_series().hash()

    given = line_hashes(source.path)

    def verify(output: Path) -> None:
        found = line_hashes(output)
        if not found.sort().equals(given.sort()) or (found == given).sum() > len(given) / 100:
            raise check.WrongOutput("not the input's rows in another order")

    theirs = Command(("shuf", str(source.path)), runner.output, prints="redirected")
    return runner.rowsort_command(case, source.path, "--shuffle=1"), verify, theirs


def _presorted(runner: Runner, case: Case) -> Pair:
    """The shards have no header, so that both programs write the same bytes."""
    cells = case.scaled(runner.scale).table.generate().cells
    column = case.keys[0].column
    shard_of = pl.Series(np.random.default_rng(1).integers(_SHARDS, size=len(cells)))
    shards = [cells.filter(shard_of == number).sort(column) for number in range(_SHARDS)]
    paths = [str(runner.scratch / f"shard-{number}.csv") for number in range(_SHARDS)]
    for shard, path in zip(shards, paths, strict=True):
        shard.write_csv(path, include_header=False)
    merged = pl.concat(shards).sort(column, maintain_order=True)
    place = cells.columns.index(column) + 1
    options = ("--presorted", "-H", "-k", str(place), "-o", str(runner.output))
    ours = Command((str(runner.binary), *options, *paths), runner.output)
    sort = ("sort", "-m", "--stable", "-t", ",", f"-k{place},{place}", *paths)
    return ours, _exactly(merged, header=False), Command(sort, runner.output, prints="redirected")


_RACES = (
    ("`--rank` on scores", RANK, _rank, DUCKDB, 6),
    ("`--count` of names", COUNT, _count, "sort, uniq -c", 5),
    ("`--shuffle` of logs", SHUFFLE, _shuffle, "shuf", 2),
    (f"`--presorted`, {_SHARDS} shards of logs", PRESORTED, _presorted, "sort -m", 2.5),
)


def run(runner: Runner) -> list[Report]:
    report = Report(
        "Results", f"Target: the speed-up shown, and `--presorted` within {_MERGE_MIB} MiB."
    )
    for title, case, prepare, rival, speedup in _RACES:
        if not runner.wants(case):
            continue
        command, verify, rivals_command = prepare(runner, case)
        entrants = [Entrant(ROWSORT, command, verify=verify)]
        if runner.with_peers:
            entrants.append(Entrant(rival, rivals_command, is_peer=True))
        results = runner.race(f"results/{case.name}", entrants)
        ours, theirs = results[ROWSORT], results.get(rival)
        report.rows.append(
            {
                "operation": title,
                "rows": f"{case.scaled(runner.scale).table.rows:,}",
                ROWSORT: duration(ours),
                "peak": peak(ours, at_most=_MERGE_MIB * MIB if case is PRESORTED else math.inf),
                "rival": rival,
                "its time": duration(theirs),
                "target": f"{speedup}×",
                "speed-up": times(time_ratio(theirs, ours), at_least=speedup),
            }
        )
    return [report]
