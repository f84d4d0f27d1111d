"""The seven workloads against an earlier build, since ratios to peers move with the processor."""

import statistics
from dataclasses import replace

from bench import measure
from bench.cases import MAIN
from bench.race import Entrant
from bench.report import Report, duration, time_ratio, times
from bench.runner import ROWSORT, Runner
from bench.store import Input

_BASELINE = "baseline"
_MEAN_SPEEDUP = 1.4
_RUNS_FACTOR = 3


def run(runner: Runner) -> list[Report]:
    runs = runner.runs * _RUNS_FACTOR
    report = Report(
        "Against the baseline",
        f"Median of {runs} runs. Target: {_MEAN_SPEEDUP}× as fast in the geometric mean, and no "
        "slower with no memory touched beforehand.",
    )
    speedups = []
    for case in filter(runner.wants, MAIN if runner.baseline else ()):
        source = runner.prepare(case)
        entrants = [runner.rowsort(source), _baseline(runner, source)]
        title = f"baseline/{case.name}"
        ours, theirs = runner.race(title, entrants, runs=runs, timer=measure.primed).values()
        cold, their_cold = runner.race(f"{title}/unprimed", entrants, runs=runs).values()
        speedups.append((time_ratio(theirs, ours), time_ratio(their_cold, cold)))
        report.rows.append(
            {
                "workload": case.name,
                ROWSORT: duration(ours),
                _BASELINE: duration(theirs),
                "speed-up": times(speedups[-1][0]),
                "unprimed": times(speedups[-1][1], at_least=1),
            }
        )
    if len(speedups) == len(MAIN) and all(map(all, speedups)):
        primed, unprimed = (
            statistics.geometric_mean(filter(None, way)) for way in zip(*speedups, strict=True)
        )
        cells = {"speed-up": times(primed, at_least=_MEAN_SPEEDUP), "unprimed": times(unprimed)}
        report.rows.append({"workload": "geometric mean", **cells})
    return [report]


def _baseline(runner: Runner, source: Input) -> Entrant:
    """It gets no --collate, which it may not know."""
    command = runner.rowsort_command(replace(source.case, alphabetical=True), source.path)
    command = replace(command, arguments=(*runner.baseline, *command.arguments[1:]))
    return replace(runner.rowsort(source, name=_BASELINE), command=command)
