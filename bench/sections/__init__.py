"""Each section runs its races and reports them against its targets."""

from collections.abc import Callable

from bench.report import Report
from bench.runner import Runner
from bench.sections import (
    alphabetical,
    baseline,
    cliffs,
    computed,
    cores,
    files,
    formats,
    frames,
    gnu,
    large,
    logs,
    main,
    many_files,
    operations,
    ordered,
    parquet,
    results,
    small,
    spill,
    threads,
    timeline,
)

SECTIONS: dict[str, Callable[[Runner], list[Report]]] = {
    "main": main.run,
    "baseline": baseline.run,
    "alphabetical": alphabetical.run,
    "ordered": ordered.run,
    "threads": threads.run,
    "cores": cores.run,
    "small": small.run,
    "spill": spill.run,
    "operations": operations.run,
    "results": results.run,
    "formats": formats.run,
    "logs": logs.run,
    "timeline": timeline.run,
    "many-files": many_files.run,
    "gnu": gnu.run,
    "computed": computed.run,
    "cliffs": cliffs.run,
    "files": files.run,
    "frames": frames.run,
    "parquet": parquet.run,
    "large": large.run,
}
DEFAULT_SECTIONS = [name for name in SECTIONS if name != "large"]
