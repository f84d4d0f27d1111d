"""Times rowsort against DuckDB, Polars, ClickHouse, qsv, lnav and GNU sort, and checks its output.

Exits 1 if rowsort fails or an output is wrong. A missed target is marked, but is not a failure.
"""

import argparse
import json
import os
import shlex
import shutil
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from bench import cases, machine
from bench.runner import Runner
from bench.sections import DEFAULT_SECTIONS, SECTIONS


def main() -> int:
    options = _parse_arguments()
    options.data.mkdir(parents=True, exist_ok=True)
    os.chdir(options.data)
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=".") as scratch:
        runner = Runner(
            binary=options.rowsort,
            scratch=Path(Path(scratch).name),
            chart=options.chart or Path("chart.svg"),
            scale=options.scale,
            runs=options.runs,
            only=options.only,
            with_peers=not options.no_peers,
            baseline=options.baseline,
        )
        misses = _run_sections(runner, options.section or DEFAULT_SECTIONS)
    print(f"bench: targets missed: {misses}; results are in {options.data}", file=sys.stderr)
    faults = runner.faults()
    for fault in faults:
        print(f"bench: error: {fault}", file=sys.stderr)
    return 1 if faults else 0


def _run_sections(runner: Runner, names: list[str]) -> int:
    """Saves after each section, so that an interrupted run keeps what it has. Counts the misses."""
    setting = machine.describe(runner.binary, Path())
    setting |= {"scale": f"{runner.scale:g}", "runs": str(runner.runs)}
    pages = ["".join(f"- {name}: {value}\n" for name, value in setting.items())]
    print(pages[0], flush=True)
    misses = 0
    for name in names:
        for report in SECTIONS[name](runner):
            if report.rows:
                misses += report.misses
                pages.append(report.markdown())
                print(f"\n{pages[-1]}", flush=True)
        record = {"setting": setting, "races": runner.races}
        Path("results.json").write_text(json.dumps(record, default=asdict, indent=1))
        Path("results.md").write_text("\n".join(pages), "utf-8")
    return misses


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    add = parser.add_argument
    add("--rowsort", type=_absolute, required=True, metavar="PATH", help="the binary to measure")
    add(
        "--data",
        type=_absolute,
        default="build/bench",
        metavar="DIR",
        help="for inputs and results (default: %(default)s)",
    )
    add("--chart", type=_absolute, metavar="PATH", help="default: chart.svg in the data folder")
    add(
        "--section",
        action="append",
        choices=SECTIONS,
        help="may be repeated (default: all but large)",
    )
    add(
        "--only",
        action="append",
        default=[],
        choices=cases.NAMES,
        metavar="CASE",
        help="may be repeated; one of %(choices)s",
    )
    add("--scale", type=float, default=1, metavar="F", help="multiplies the row counts")
    add("--runs", type=int, default=3, metavar="N", help="take the median of N (default: 3)")
    add(
        "--baseline",
        type=shlex.split,
        default=[],
        metavar="COMMAND",
        help="for the section of that name: an earlier build that orders text by code point",
    )
    add("--no-peers", action="store_true", help="run only rowsort")
    options = parser.parse_args()
    if options.runs < 1 or not options.scale > 0:
        parser.error("--runs and --scale must be positive")
    if not shutil.which(options.rowsort):
        parser.error(f"{options.rowsort} is not a program")
    if options.chart and not options.chart.parent.is_dir():
        parser.error(f"no folder {options.chart.parent} for the chart")
    if not shutil.which("time"):
        parser.error("GNU time is needed to measure memory; install the package named time")
    return options


def _absolute(text: str) -> Path:
    return Path(text).absolute()


if __name__ == "__main__":
    sys.exit(main())
