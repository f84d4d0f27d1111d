"""Sorts under a memory budget far smaller than the input."""

from dataclasses import replace

from bench import measure
from bench.cases import GNU_SORT, HUGE_ROWS, SPILL, SPILL_MIB
from bench.measure import Command
from bench.race import Entrant
from bench.report import MIB, Report, duration, peak, size, time_ratio, times
from bench.runner import ROWSORT, Runner

BUDGET_ALLOWANCE = 1.1
_SPEEDUP = 4
_SLOWDOWN = 2


def run(runner: Runner) -> list[Report]:
    report = Report(
        f"Spilling, with -S {SPILL_MIB}M",
        f"Target: {_SPEEDUP}× as fast as GNU sort with the same budget, at most {_SLOWDOWN}× "
        "rowsort's time in memory, and a peak within the budget plus 10%.",
    )
    for case in filter(runner.wants, SPILL):
        source = runner.prepare(case)
        unlimited = replace(source, case=replace(source.case, memory_mib=None))
        entrants = [runner.rowsort(source), runner.rowsort(unlimited, name="in memory")]
        results = runner.race(f"spill/{case.name}", entrants + runner.peers(source))
        ours, in_memory, theirs = results[ROWSORT], results["in memory"], results.get(GNU_SORT)
        report.rows.append(
            {
                "workload": case.name,
                ROWSORT: duration(ours),
                "peak": peak(ours, at_most=BUDGET_ALLOWANCE * SPILL_MIB * MIB),
                GNU_SORT: duration(theirs),
                "its peak": peak(theirs),
                "speed-up": times(time_ratio(theirs, ours), at_least=_SPEEDUP),
                "rowsort in memory": duration(in_memory),
                "time ratio": times(time_ratio(ours, in_memory), at_most=_SLOWDOWN),
            }
        )
    return [report, _huge_rows(runner)]


def _huge_rows(runner: Runner) -> Report:
    memory = f"{HUGE_ROWS.memory_mib}M"
    report = Report(
        f"Rows of 2 MB, with -S {memory}",
        "With no key, rowsort sorts by every column in its default order, and GNU sort by bytes. "
        "Target: no slower than GNU sort.",
    )
    if not runner.wants(HUGE_ROWS):
        return report
    source = runner.prepare(HUGE_ROWS)
    keyless = replace(source, case=replace(source.case, default_keys=True, alphabetical=True))
    arguments = ("sort", "-S", memory, "-T", str(runner.scratch), str(source.path))
    whole = Entrant(GNU_SORT, Command(arguments, runner.output, prints="redirected"), is_peer=True)
    races = {
        "a number": [runner.rowsort(source), *runner.peers(source)],
        "none": [runner.rowsort(keyless), *[whole] * runner.with_peers],
    }
    for key, entrants in races.items():
        results = runner.race(f"spill/huge-rows/{key}", entrants, timer=measure.primed)
        ours, theirs = results[ROWSORT], results.get(GNU_SORT)
        report.rows.append(
            {
                "key": key,
                "size": size(source.size),
                ROWSORT: duration(ours),
                "peak": peak(ours),
                GNU_SORT: duration(theirs),
                "time ratio": times(time_ratio(ours, theirs), at_most=1),
            }
        )
    return report
