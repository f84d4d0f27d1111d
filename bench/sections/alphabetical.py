"""What the default order of text costs, beside that of code points."""

from bench import measure
from bench.cases import ALPHABETICAL
from bench.report import Report, duration, peak, size, time_ratio, times
from bench.runner import DEFAULT, ROWSORT, Runner

_SLOWDOWN = 1.3


def run(runner: Runner) -> list[Report]:
    report = Report(
        "Alphabetical order",
        f"The text is the only key. Target: at most {_SLOWDOWN}× the time of `--collate text`.",
    )
    for case in filter(runner.wants, ALPHABETICAL):
        source = runner.prepare(case)
        entrants = [runner.rowsort(source), runner.by_default(case)]
        results = runner.race(f"alphabetical/{case.name}", entrants, timer=measure.primed)
        text, default = results[ROWSORT], results[DEFAULT]
        report.rows.append(
            {
                "key": case.name,
                "size": size(source.size),
                "default": duration(default),
                "peak": peak(default),
                "`--collate text`": duration(text),
                "its peak": peak(text),
                "time ratio": times(time_ratio(default, text), at_most=_SLOWDOWN),
            }
        )
    return [report]
