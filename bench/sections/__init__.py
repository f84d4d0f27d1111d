"""Each section runs its races and reports them against its targets."""

from collections.abc import Callable

from bench.report import Report
from bench.runner import Runner
from bench.sections import cliffs, large, main, operations, small, spill, threads

SECTIONS: dict[str, Callable[[Runner], list[Report]]] = {
    "main": main.run,
    "threads": threads.run,
    "small": small.run,
    "spill": spill.run,
    "operations": operations.run,
    "cliffs": cliffs.run,
    "large": large.run,
}
DEFAULT_SECTIONS = [name for name in SECTIONS if name != "large"]
