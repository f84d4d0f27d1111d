"""A model of 16 cores, from the CPU time that is spent where fewer threads can work."""

import resource
import subprocess
import sys
from dataclasses import dataclass, replace

from bench import check
from bench.cases import LOGS, MAIN, Case
from bench.report import Report, seconds, times
from bench.runner import Runner

CORES = 16  # As in serial_parts.cc.
_SPEEDUP = 10
_SPILL_MIB = 192
_PARTS = ("writer", "turn", "spilling", "sampling", "repartitioning", "unpacking", "other")
_WRITE_CALL = "write call"
_GZIPPED = replace(
    LOGS, name="logs, gzipped", table=replace(LOGS.table, name="gzip", gzip=True)
).scaled(1 / 4)


@dataclass(frozen=True)
class Model:
    """Amdahl's law, with a limit on the threads for each stretch of work."""

    work: float  # CPU seconds.
    # By activity: the seconds of serial work that would cost as much as its lack of threads does.
    serial: dict[str, float]

    @staticmethod
    def of(counts: str, cpu_seconds: float) -> "Model":
        """From the lines of serial_parts.cc. What those leave out is taken to be serial."""
        rows = (line.split("\t") for line in counts.splitlines())
        parts = {name: (float(spent), float(span)) for name, spent, span in rows}
        work = cpu_seconds - parts.pop("waiting")[0]
        serial = {
            name: (CORES * span - spent) / (CORES - 1) for name, (spent, span) in parts.items()
        }
        serial["other"] += max(work - sum(spent for spent, _ in parts.values()), 0)
        return Model(work, serial)

    def speedup(self, *parts: str) -> float:
        """If only these parts lacked threads."""
        share = sum(self.serial[name] for name in parts) / self.work
        return 1 / (share + (1 - share) / CORES)


def run(runner: Runner) -> list[Report]:
    report = Report(
        f"A model of {CORES} cores",
        f"Not a measured speed-up: rowsort runs {CORES} threads on the cores that there are. Each "
        "part is the share of CPU time that is serial. The model leaves out memory bandwidth, and "
        f"all but the last column the kernel's writing of the output. Target: {_SPEEDUP}×.",
    )
    cases = [replace(case, memory_mib=limit) for limit in (None, _SPILL_MIB) for case in MAIN]
    for case in filter(runner.wants, [*cases, _GZIPPED]):
        models = [_measure(runner, case) for _ in range(runner.runs)]
        model = sorted(models, key=lambda one: one.speedup(*_PARTS))[len(models) // 2]
        report.rows.append(
            {
                "workload": case.name,
                "budget": f"`-S {case.memory_mib}M`" if case.memory_mib else "none",
                "CPU": seconds(model.work),
                **{name: f"{model.serial[name] / model.work:.1%}" for name in _PARTS},
                "model": times(model.speedup(*_PARTS), at_least=0 if case.table.gzip else _SPEEDUP),
                "with the writing": times(model.speedup(*_PARTS, _WRITE_CALL)),
            }
        )
    return [report]


def _measure(runner: Runner, case: Case) -> Model:
    print(f"bench: cores/{case.name}", file=sys.stderr)
    source = runner.prepare(case)
    arguments = runner.rowsort(source).command.arguments[1:]
    program = runner.binary.with_name("rowsort_serial_parts")
    before = _children_seconds()
    counts = subprocess.check_output([program, *arguments], stdin=subprocess.DEVNULL, text=True)
    after = _children_seconds()
    check.exact(source.answer_digest, runner.output)
    runner.output.unlink()
    return Model.of(counts, after - before)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
