"""10 GB and 1 GB of gray rows under a budget. The files are removed afterwards."""

import os
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench import streaming
from bench.cases import LARGE, LARGE_MIB, Case
from bench.data.workloads import GRAY_ROW_BYTES
from bench.measure import Command
from bench.race import Entrant, Result
from bench.report import MIB, Report, duration, peak, size, time_ratio, times
from bench.runner import ROWSORT, Runner
from bench.sections.spill import BUDGET_ALLOWANCE

_SLOWDOWN = 15
_COPIES_ON_DISK = 3.5  # The input, the spilled rows with their keys, and the output.


def run(runner: Runner) -> list[Report]:
    report = Report(
        f"Large, with -S {LARGE_MIB}M",
        "One run each, from disk to disk, verified by order, row count and a sum of row hashes. "
        f"Target: ten times the rows in at most {_SLOWDOWN}× the time, and a peak within the "
        "budget plus 10%.",
    )
    cases = [case.scaled(runner.scale) for case in LARGE if runner.wants(case)]
    results = []
    for case in cases:
        results.append(_sort(runner, case))
        report.rows.append(
            {
                "rows": f"{case.table.rows:,}",
                "size": size(case.table.rows * GRAY_ROW_BYTES),
                ROWSORT: duration(results[-1]),
                "peak": peak(results[-1], at_most=BUDGET_ALLOWANCE * LARGE_MIB * MIB),
                "time ratio": times(time_ratio(results[-1], results[0]), at_most=_SLOWDOWN),
            }
        )
    return [report]


def _sort(runner: Runner, case: Case) -> Result:
    needed = _COPIES_ON_DISK * case.table.rows * GRAY_ROW_BYTES
    if shutil.disk_usage(runner.scratch).free < needed:
        raise SystemExit(f"bench: {case.name} needs {size(needed)} free in the --data folder")
    path = runner.scratch / case.table.file_name
    verify = partial(streaming.verify, streaming.generate(case.table.rows, path))
    # Otherwise only the larger sort would wait for the disk, since only the smaller fits the cache.
    _evict(path)
    entrant = Entrant(ROWSORT, _then_sync(runner.rowsort_command(case, path)), verify=verify)
    result = runner.race(f"large/{case.name}", [entrant], runs=1)[ROWSORT]
    path.unlink()
    return result


def _evict(path: Path) -> None:
    with path.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _then_sync(command: Command) -> Command:
    shell = ("sh", "-c", '"$@" && sync "$0"', str(command.output))
    return replace(command, arguments=(*shell, *command.arguments))
