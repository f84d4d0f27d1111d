"""Logs of two formats on one timeline: against lnav, on two threads, in a window, and in -S."""

from functools import partial

from bench import check, measure, store
from bench.cases import GZIPPED_LOGS, LNAV, ROTATED_LOGS, TEN_DAYS, TWO_LOGS
from bench.data.incidents import Incident
from bench.measure import Command
from bench.peers import lnav
from bench.race import Entrant, Result
from bench.report import MIB, Report, duration, exact_size, peak, size, time_ratio, times
from bench.runner import ROWSORT, Runner
from bench.sections.spill import BUDGET_ALLOWANCE
from bench.store import Logs

_SPEEDUP = 15
_THREADS_SPEEDUP = 1.6
_WINDOW_MIB = 32
_BUDGETS_MIB = (32, 64, 128)
_SLOWDOWN = 12


def run(runner: Runner) -> list[Report]:
    return [_against_lnav(runner), _threads(runner), _window(runner), _budgets(runner)]


def _prepare(runner: Runner, incident: Incident) -> Logs:
    return store.prepare_logs(incident.scaled(runner.scale), runner.scratch.parent)


def _rowsort(
    runner: Runner, logs: Logs, *options: str, name: str = ROWSORT, windowed: bool = False
) -> Entrant:
    if windowed:
        options += ("--since", logs.facts.since, "--until", logs.facts.until)
    arguments = (runner.binary, "-T", runner.scratch, *options, *logs.paths, "-o", runner.output)
    digest = logs.facts.window_digest if windowed else logs.facts.digest
    command = Command(tuple(map(str, arguments)), runner.output)
    return Entrant(name, command, verify=partial(check.exact, digest))


def _describe(logs: Logs) -> dict[str, str]:
    return {
        "logs": logs.incident.name,
        "entries": f"{logs.incident.entries:,}",
        "size": size(logs.facts.size),
    }


def _temporary_bytes(entrant: Entrant, result: Result) -> int | None:
    return measure.temporary_bytes(entrant.command) if result.seconds else None


def _against_lnav(runner: Runner) -> Report:
    report = Report("A text log and a JSON log", f"Target: {_SPEEDUP}× as fast as `lnav -n`.")
    if runner.wants(TWO_LOGS):
        logs = _prepare(runner, TWO_LOGS)
        entrants = [_rowsort(runner, logs)]
        if runner.with_peers:
            command = lnav.command(logs.paths, runner.output)
            verify = partial(check.time_order, logs.incident)
            entrants.append(Entrant(LNAV, command, is_peer=True, verify=verify))
        results = runner.race("timeline/lnav", entrants, timer=measure.primed)
        ours, theirs = results[ROWSORT], results.get(LNAV)
        report.rows.append(
            {
                **_describe(logs),
                ROWSORT: duration(ours),
                "peak": peak(ours),
                LNAV: duration(theirs),
                "its peak": peak(theirs),
                "speed-up": times(time_ratio(theirs, ours), at_least=_SPEEDUP),
            }
        )
    return report


def _threads(runner: Runner) -> Report:
    report = Report(
        f"{len(ROTATED_LOGS.file_names)} gzipped, rotated logs",
        f"Target: {_THREADS_SPEEDUP}× as fast on two threads as on one.",
    )
    if runner.wants(ROTATED_LOGS):
        logs = _prepare(runner, ROTATED_LOGS)
        entrants = [_rowsort(runner, logs, "-j", count, name=f"-j {count}") for count in ("1", "2")]
        one, two = runner.race("timeline/threads", entrants, timer=measure.primed).values()
        report.rows.append(
            {
                **_describe(logs),
                one.name: duration(one),
                two.name: duration(two),
                "speed-up": times(time_ratio(one, two), at_least=_THREADS_SPEEDUP),
            }
        )
    return report


def _window(runner: Runner) -> Report:
    report = Report(
        f"A window of 1% of the entries, with -S {_WINDOW_MIB}M",
        "Target: no temporary file, and a peak within the budget plus 10%.",
    )
    for incident in filter(runner.wants, (TWO_LOGS, GZIPPED_LOGS, ROTATED_LOGS, TEN_DAYS)):
        logs = _prepare(runner, incident)
        entrant = _rowsort(runner, logs, "-S", f"{_WINDOW_MIB}M", windowed=True)
        ours = runner.race(f"timeline/window/{incident.name}", [entrant])[ROWSORT]
        report.rows.append(
            {
                **_describe(logs),
                ROWSORT: duration(ours),
                "peak": peak(ours, at_most=BUDGET_ALLOWANCE * _WINDOW_MIB * MIB),
                "temporary files": exact_size(_temporary_bytes(entrant, ours), at_most=0),
            }
        )
    return report


def _budgets(runner: Runner) -> Report:
    report = Report(
        "Whole logs within -S",
        f"The time ratio is that of {TEN_DAYS.name} to {TWO_LOGS.name}. Target: ten times the "
        f"entries in at most {_SLOWDOWN}× the time, and a peak within the budget plus 10%.",
    )
    incidents = filter(runner.wants, (TWO_LOGS, TEN_DAYS, ROTATED_LOGS))
    sources = [_prepare(runner, incident) for incident in incidents]
    for mib in _BUDGETS_MIB if sources else ():
        entrants = [
            _rowsort(runner, logs, "-S", f"{mib}M", name=logs.incident.name) for logs in sources
        ]
        results = runner.race(f"timeline/{mib}M", entrants, timer=measure.primed)
        for logs, entrant in zip(sources, entrants, strict=True):
            ours = results[entrant.name]
            smaller = results.get(TWO_LOGS.name) if entrant.name == TEN_DAYS.name else None
            report.rows.append(
                {
                    **_describe(logs),
                    "-S": f"{mib}M",
                    ROWSORT: duration(ours),
                    "peak": peak(ours, at_most=BUDGET_ALLOWANCE * mib * MIB),
                    "temporary files": exact_size(_temporary_bytes(entrant, ours)),
                    "time ratio": times(time_ratio(ours, smaller), at_most=_SLOWDOWN),
                }
            )
    return report
