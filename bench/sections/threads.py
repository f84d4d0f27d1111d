"""What a second thread gains on the six workloads."""

from bench.cases import MAIN
from bench.report import Report, duration, time_ratio, times
from bench.runner import Runner

_SPEEDUP = 1.7


def run(runner: Runner) -> list[Report]:
    report = Report("Threads", f"Target: two threads are {_SPEEDUP}× as fast as one.")
    for case in filter(runner.wants, MAIN):
        source = runner.prepare(case)
        entrants = [runner.rowsort(source, "-j", count, name=f"-j {count}") for count in "12"]
        one, two = runner.race(f"threads/{case.name}", entrants).values()
        report.rows.append(
            {
                "workload": case.name,
                one.name: duration(one),
                two.name: duration(two),
                "speed-up": times(time_ratio(one, two), at_least=_SPEEDUP),
            }
        )
    return [report]
