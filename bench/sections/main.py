"""The seven workloads in memory, against every peer."""

import math
import statistics
import sys

from bench import chart, measure, peers
from bench.cases import DUCKDB, MAIN, PEERS, POLARS, QSV
from bench.measure import Command
from bench.race import Entrant, Results, fastest_peer
from bench.report import MIB, Report, duration, peak, quotient, size, time_ratio, times
from bench.runner import COPY, DEFAULT, ROWSORT, Runner
from bench.store import Input

_EACH_SPEEDUP = 8
_MEAN_SPEEDUP = 12
_WIDE_ROW_BYTES = 64
_OWN_SHARE = 0.6
_PEERS = (*PEERS, QSV)
_WAYS = ("speed-up", "less start-up", "unprimed")


def run(runner: Runner) -> list[Report]:
    speed = Report(
        "Time",
        f"Speed-up is over the fastest peer. Target: {_EACH_SPEEDUP}× on each workload, and "
        f"{_MEAN_SPEEDUP}× in the geometric mean. The next column leaves out the time that a peer "
        "takes to start Python. The last is a second race with the fastest peer, with no memory "
        "touched beforehand. The copy is the limit, not a peer. rowsort races with "
        "`--collate text`, the peers' order, and its default order is timed beside that.",
    )
    memory = Report(
        "Peak memory",
        "Target: below DuckDB, Polars and the bound of 1.5× the input, 16 bytes a row and 64 MiB. "
        f"Apart from a mapped input, wide rows should take at most {_OWN_SHARE}× their size.",
    )
    cases = list(filter(runner.wants, MAIN))
    start_up = _start_up(runner) if cases else {}
    races = {}
    speedups = []
    for case in cases:
        source = runner.prepare(case)
        ours = [runner.rowsort(source), runner.by_default(case)]
        entrants = [*ours, *runner.peers(source), runner.copy(source)]
        results = runner.race(
            f"main/{case.name}", entrants, stop_slow_peers=False, timer=measure.primed
        )
        races[case.name] = results
        speedups.append(_speedups(runner, source, results, start_up))
        speed.rows.append(
            {
                "workload": case.name,
                "rows": f"{source.case.table.rows:,}",
                "size": size(source.size),
                **{name: duration(results.get(name)) for name in (COPY, ROWSORT, DEFAULT, *_PEERS)},
                **_speedup_cells(speedups[-1], _EACH_SPEEDUP),
            }
        )
        memory.rows.append(_memory_row(runner, source, results))

    if len(cases) == len(MAIN) and all(map(all, speedups)):
        means = [
            statistics.geometric_mean(filter(None, way)) for way in zip(*speedups, strict=True)
        ]
        speed.rows.append({"workload": "geometric mean", **_speedup_cells([*means], _MEAN_SPEEDUP)})
    if start_up:
        cells = {name: duration(result) for name, result in start_up.items()}
        speed.rows.append({"workload": "start-up", **cells})
        runner.chart.write_text(chart.draw(races), "utf-8")
    return [speed, memory]


def _start_up(runner: Runner) -> Results:
    def entrant(name: str, module: str) -> Entrant:
        arguments = (sys.executable, "-I", "-c", f"import os, {module}; os._exit(0)")
        return Entrant(name, Command(arguments, runner.output, prints="redirected"))

    entrants = [entrant(*item) for item in peers.MODULES.items()]
    return runner.race("main/start-up", entrants) if runner.with_peers else {}


def _speedups(
    runner: Runner, source: Input, results: Results, start_up: Results
) -> list[float | None]:
    fastest = fastest_peer(results)
    if fastest is None:
        return [None] * len(_WAYS)
    net_seconds = min(
        result.seconds - ((start_up[name].seconds or 0) if name in start_up else 0)
        for name, result in results.items()
        if result.is_peer and result.seconds
    )
    rival = next(entrant for entrant in runner.peers(source) if entrant.name == fastest.name)
    entrants = [runner.rowsort(source), Entrant(rival.name, rival.command, is_peer=True)]
    unprimed = runner.race(f"main/{source.case.name}/unprimed", entrants)
    return [
        time_ratio(fastest, results[ROWSORT]),
        quotient(net_seconds, results[ROWSORT].seconds),
        time_ratio(unprimed[fastest.name], unprimed[ROWSORT]),
    ]


def _speedup_cells(speedups: list[float | None], target: float) -> dict[str, str]:
    cells = [times(speedups[0], at_least=target), *map(times, speedups[1:])]
    return dict(zip(_WAYS, cells, strict=True))


def _memory_row(runner: Runner, source: Input, results: Results) -> dict[str, str]:
    bound = 1.5 * source.size + 16 * source.case.table.rows + 64 * MIB
    rivals = (results[name].peak_bytes or math.inf for name in (DUCKDB, POLARS) if name in results)
    own = measure.own_peak_bytes(runner.rowsort(source).command)
    is_wide = source.size >= _WIDE_ROW_BYTES * source.case.table.rows
    return {
        "workload": source.case.name,
        "bound": size(bound),
        ROWSORT: peak(results[ROWSORT], at_most=min([bound, *rivals])),
        "less the mapping": size(own),
        "of the input": times(own / source.size, at_most=_OWN_SHARE if is_wide else math.inf),
        **{name: peak(results.get(name)) for name in _PEERS},
    }
