"""The six workloads in memory, against every peer."""

import math
import statistics

from bench import chart, measure
from bench.cases import DUCKDB, MAIN, PEERS, POLARS
from bench.race import Results, fastest_peer
from bench.report import MIB, Report, duration, peak, size, time_ratio, times
from bench.runner import COPY, ROWSORT, Runner
from bench.store import Input

_EACH_SPEEDUP = 3
_MEAN_SPEEDUP = 5


def run(runner: Runner) -> list[Report]:
    speed = Report(
        "Time",
        f"Speed-up is over the fastest peer. Target: {_EACH_SPEEDUP}× on each workload, and "
        f"{_MEAN_SPEEDUP}× in the geometric mean. The copy is the limit, not a peer.",
    )
    memory = Report(
        "Peak memory",
        "Target: below DuckDB, Polars and the bound of 1.5× the input, 16 bytes a row and 64 MiB.",
    )
    races = {}
    speedups = []
    for case in filter(runner.wants, MAIN):
        source = runner.prepare(case)
        entrants = [runner.rowsort(source), *runner.peers(source), runner.copy(source)]
        results = runner.race(
            f"main/{case.name}", entrants, stop_slow_peers=False, timer=measure.primed
        )
        races[case.name] = results
        speedups.append(time_ratio(fastest_peer(results), results[ROWSORT]))
        speed.rows.append(
            {
                "workload": case.name,
                "rows": f"{source.case.table.rows:,}",
                "size": size(source.size),
                **{name: duration(results.get(name)) for name in (COPY, ROWSORT, *PEERS)},
                "speed-up": times(speedups[-1], at_least=_EACH_SPEEDUP),
            }
        )
        memory.rows.append(_memory_row(source, results))

    known = [speedup for speedup in speedups if speedup]
    if len(known) == len(MAIN):
        mean = times(statistics.geometric_mean(known), at_least=_MEAN_SPEEDUP)
        speed.rows.append({"workload": "geometric mean", "speed-up": mean})
    if known:
        runner.chart.write_text(chart.draw(races), "utf-8")
    return [speed, memory]


def _memory_row(source: Input, results: Results) -> dict[str, str]:
    bound = 1.5 * source.size + 16 * source.case.table.rows + 64 * MIB
    rivals = (results[name].peak_bytes or math.inf for name in (DUCKDB, POLARS) if name in results)
    return {
        "workload": source.case.name,
        "bound": size(bound),
        ROWSORT: peak(results[ROWSORT], at_most=min([bound, *rivals])),
        **{name: peak(results.get(name)) for name in PEERS},
    }
