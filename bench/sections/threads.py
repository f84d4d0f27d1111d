"""What a second thread gains on the six workloads, and the most that the machine lets it gain."""

from dataclasses import replace
from pathlib import Path

from bench import measure
from bench.cases import MAIN
from bench.race import Entrant
from bench.report import Report, duration, quotient, time_ratio, times
from bench.runner import Runner

_SPEEDUP = 1.7
# The target lies within the noise of a few runs.
_RUNS_FACTOR = 5


def run(runner: Runner) -> list[Report]:
    runs = runner.runs * _RUNS_FACTOR
    report = Report(
        "Threads",
        f"Median of {runs} runs. Target: two threads are {_SPEEDUP}× as fast as one. The ceiling "
        "is what two cores gain with no waiting at all: the throughput of two separate `-j 1` "
        "sorts at once.",
    )
    for case in filter(runner.wants, MAIN):
        source = runner.prepare(case)
        entrants = [runner.rowsort(source, "-j", count, name=f"-j {count}") for count in "12"]
        entrants.append(_twice_at_once(entrants[0]))
        one, two, both = runner.race(
            f"threads/{case.name}", entrants, runs=runs, timer=measure.primed
        ).values()
        report.rows.append(
            {
                "workload": case.name,
                one.name: duration(one),
                two.name: duration(two),
                "speed-up": times(time_ratio(one, two), at_least=_SPEEDUP),
                "ceiling": times(quotient(time_ratio(one, both), 1 / 2)),
            }
        )
    return [report]


def _twice_at_once(entrant: Entrant) -> Entrant:
    second = entrant.command.output.with_name("second")

    def verify(first: Path) -> None:
        for output in (first, second):
            if entrant.verify:
                entrant.verify(output)
        second.unlink()

    # Of two -o options, the last one counts.
    script = '"$@" -o "$0" & "$@" && wait $!'
    arguments = ("sh", "-c", script, str(second), *entrant.command.arguments)
    return Entrant("two at once", replace(entrant.command, arguments=arguments), verify=verify)
