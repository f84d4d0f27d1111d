"""TPC-H's lineitem from Parquet to Parquet: in memory, and ten times as large within a budget."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from bench import measure, store
from bench.cases import LINEITEM
from bench.check import WrongOutput
from bench.measure import Command, Run
from bench.peers.parquet import COMMANDS, Job
from bench.race import Entrant, Results, fastest_peer
from bench.report import MIB, NOTHING, Report, duration, peak, size, time_ratio, times
from bench.runner import ROWSORT, Runner

KEYS = [(key.column, key.descending) for key in LINEITEM.keys]
_INPUT_ORDER = [("l_orderkey", False), ("l_linenumber", False)]
_BUDGET_MIB = 512
_ALLOWANCE_MIB = 256
_SPEEDUP = 1.3
_SLOWDOWN = 12
_SMALL = "rowsort, a tenth"


def run(runner: Runner) -> list[Report]:
    if not runner.wants(LINEITEM):
        return []
    rows = LINEITEM.scaled(runner.scale).table.rows
    small, large = (store.prepare_parquet(count, Path()) for count in (rows, 10 * rows))
    output = runner.scratch / "sorted.parquet"
    job = Job(small, output, KEYS, runner.scratch)

    in_memory = Report(
        "Parquet",
        f"lineitem, {rows:,} rows, {size(small.stat().st_size)}, file to file with start-up. "
        f"Target: {_SPEEDUP}× the fastest peer.",
    )
    results = runner.race(
        "parquet/in-memory", _entrants(runner, job), stop_slow_peers=False, timer=measure.primed
    )
    in_memory.rows = _rows(results)
    in_memory.rows[0]["speed-up"] = times(
        time_ratio(fastest_peer(results), results[ROWSORT]), _SPEEDUP
    )

    spilling = Report(
        f"Parquet within {_BUDGET_MIB} MiB",
        f"Ten times the rows, {size(large.stat().st_size)}. Each peer has its own setting for "
        f"memory. Target: a peak of at most {_ALLOWANCE_MIB} MiB more than the budget, and at most "
        f"{_SLOWDOWN}× the time of a tenth of the rows, in memory.",
    )
    ours, *peers = _entrants(runner, Job(large, output, KEYS, runner.scratch, _BUDGET_MIB))
    tenth = Entrant(_SMALL, _rowsort(runner, job))
    results = runner.race("parquet/spilling", [ours, tenth], timer=_counting_writes)
    slowdown = time_ratio(results[ROWSORT], results[_SMALL])
    results = {ROWSORT: results[ROWSORT]} | runner.race(
        "parquet/spilling-peers", peers, runs=1, stop_slow_peers=False, timer=_counting_writes
    )
    spilling.rows = _rows(results, (_BUDGET_MIB + _ALLOWANCE_MIB) * MIB)
    for row, result in zip(spilling.rows, results.values(), strict=True):
        row["temporary bytes written"] = (
            size(result.runs[0].temporary_bytes) if result.seconds else NOTHING
        )
    spilling.rows[0]["time ratio"] = times(slowdown, at_most=_SLOWDOWN)
    return [in_memory, spilling]


def _rows(results: Results, our_most: float = float("inf")) -> list[dict[str, str]]:
    return [
        {
            "program": name,
            "time": duration(each),
            "peak": peak(each) if each.is_peer else peak(each, our_most),
        }
        for name, each in results.items()
    ]


def _rowsort(runner: Runner, job: Job) -> Command:
    keys = ",".join(name + "-" * descending for name, descending in job.keys)
    budget = ["-S", f"{job.memory_mib}M"] if job.memory_mib else []
    words = ["--strict", "-k", keys, *budget, "-T", job.scratch, job.source, "-o", job.output]
    return Command((str(runner.binary), *map(str, words)), job.output)


def _entrants(runner: Runner, job: Job) -> list[Entrant]:
    """Only rowsort must keep ties in order."""
    entrants = [
        Entrant(ROWSORT, _rowsort(runner, job), verify=verifier(job.source, KEYS + _INPUT_ORDER))
    ]
    for name, command in COMMANDS.items() if runner.with_peers else ():
        entrants.append(Entrant(name, command(job), True, verifier(job.source, KEYS)))
    return entrants


def verifier(source: Path, keys: list[tuple[str, bool]]) -> Callable[[Path], None]:
    def digest(path: Path) -> tuple[int, ...]:
        rows = pl.scan_parquet(path).select(pl.len(), pl.struct(pl.all()).hash().sum())
        return rows.collect(engine="streaming").row(0)

    def verify(output: Path) -> None:
        if digest(output) != digest(source):
            raise WrongOutput("the rows are not those of the input")
        is_before = pl.lit(False)
        for name, descending in reversed(keys):
            value, last = pl.col(name), pl.col(name).shift()
            is_before = (value > last if descending else value < last) | (value == last) & is_before
        if pl.scan_parquet(output).select(is_before.any()).collect(engine="streaming").item():
            raise WrongOutput("the rows are out of order")

    return verify


def _counting_writes(command: Command, time_limit: float) -> Run:
    """The kernel adds a child's count of written bytes to its parent's."""

    def written() -> int:
        return int(Path("/proc/self/io").read_text().partition("wchar:")[2].split()[0])

    before = written()
    done = measure.primed(command, time_limit)
    return Run(done.seconds, done.peak_bytes, written() - before - command.output.stat().st_size)
