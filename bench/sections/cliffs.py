"""Awkward cases beside the main workloads, where a fast path might end."""

from bench import measure
from bench.cases import CLIFFS, PEERS
from bench.race import fastest_peer
from bench.report import Report, duration, quotient, size, time_ratio, times
from bench.runner import ROWSORT, Runner


def run(runner: Runner) -> list[Report]:
    report = Report(
        "Cliffs",
        "Target: no slower than the fastest peer that can do the same work, and at most "
        "3× the plain neighbour's time per uncompressed byte; or 1.5× for `reversed`, and from "
        "`addresses` on.",
    )
    for cliff in CLIFFS:
        if not runner.wants(cliff.case):
            continue
        source, plain = runner.prepare(cliff.case), runner.prepare(cliff.neighbour)
        entrants = [runner.rowsort(source), runner.rowsort(plain, name="neighbour")]
        results = runner.race(
            f"cliffs/{cliff.case.name}", entrants + runner.peers(source), timer=measure.primed
        )
        ours, neighbour = results[ROWSORT], results["neighbour"]
        per_byte = quotient(time_ratio(ours, neighbour), source.size / plain.size)
        report.rows.append(
            {
                "case": cliff.case.name,
                "size": size(source.size),
                **{name: duration(results.get(name)) for name in (ROWSORT, *PEERS)},
                "speed-up": times(time_ratio(fastest_peer(results), ours), at_least=1),
                "neighbour": cliff.neighbour.name,
                "its time": duration(neighbour),
                "per byte": times(per_byte, at_most=cliff.slowdown),
            }
        )
    return [report]
