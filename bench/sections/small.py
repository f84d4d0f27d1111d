"""Files so small that starting the process is most of the work."""

from pathlib import Path

from bench import measure, store
from bench.cases import GNU_SORT, SMALL
from bench.report import Report, duration, time_ratio, times
from bench.runner import ROWSORT, Runner

_MAX_RATIOS = {1_000: 1.3, 10_000: 0.8}
_RUNS_FACTOR = 50


def run(runner: Runner) -> list[Report]:
    runs = runner.runs * _RUNS_FACTOR
    report = Report(
        "Small files",
        f"Median of {runs} runs. Target: at most 1.3× GNU sort's time on 1,000 rows, and 0.8× "
        "on 10,000.",
    )
    for case in filter(runner.wants, SMALL):
        source = store.prepare(case, Path())  # The same size at any --scale.
        rows = case.table.rows
        entrants = [runner.rowsort(source), *runner.peers(source)]
        results = runner.race(f"small/{case.name}/{rows}", entrants, runs=runs, timer=measure.bare)
        ours, theirs = results[ROWSORT], results.get(GNU_SORT)
        report.rows.append(
            {
                "workload": case.name,
                "rows": f"{rows:,}",
                ROWSORT: duration(ours),
                GNU_SORT: duration(theirs),
                "time ratio": times(time_ratio(ours, theirs), at_most=_MAX_RATIOS[rows]),
            }
        )
    return [report]
