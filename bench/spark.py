"""Times rowsort.spark against Spark's own CSV sort, on one cluster of two local executors.

Start-up is left out: each entrant runs once before it is timed. Every output is checked.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyspark
import rowsort.spark
from pyspark.sql import SparkSession, functions
from rowsort.spark._session import session

from bench import cases, check, keys, machine, store
from bench.cases import Case

_MASTER = "local-cluster[2,1,1024]"
_OURS, _SPARK, _COMMAND = "rowsort.spark", "Spark", "rowsort"

Sort = Callable[[Path], object]  # Writes a file or a folder.


def main() -> int:
    options = _parse_arguments()
    options.data.mkdir(parents=True, exist_ok=True)
    print(f"{machine.processor()}; Spark {pyspark.__version__}, {_MASTER}\n")
    print(f"| table | size | {_SPARK} | {_OURS} | speed-up | {_COMMAND}, no Spark |")
    print("|---|---|---|---|---|---|")
    with session(_MASTER) as spark:
        for case in (cases.ORDERS, cases.GRAY):
            source = store.prepare(case.scaled(options.scale), options.data)
            try:
                seconds = _race(spark, options.rowsort, source, options.runs)
            except check.WrongOutput as wrong:
                print(f"bench: error: {case.name}: {wrong}", file=sys.stderr)
                return 1
            peer = min(median for name, median in seconds.items() if name.startswith(_SPARK))
            print(
                f"| {case.name} | {source.size / 2**20:.0f} MiB | {peer:.2f} s "
                f"| {seconds[_OURS]:.2f} s | {peer / seconds[_OURS]:.1f}× "
                f"| {seconds[_COMMAND]:.2f} s |",
                flush=True,
            )
    return 0


def _race(spark: SparkSession, command: Path, source: store.Input, runs: int) -> dict[str, float]:
    """Median seconds. The entrants take turns, so that a slow spell falls on all of them."""
    path, case = source.path, source.case
    key_text = ",".join(key.column + "+-"[key.descending] for key in case.keys)
    entrants: dict[str, Sort] = {
        # So that the parts, joined, can be checked byte for byte.
        _OURS: lambda output: rowsort.spark.sort(
            spark, path, output, keys=key_text, collate="text", header_in_each_part=False
        ),
        _COMMAND: lambda output: subprocess.check_call(
            [command, "-k", key_text, "--collate", "text", path, "-o", output]
        ),
    }
    for partitions in (2, 8):
        entrants[f"{_SPARK}, {partitions} partitions"] = partial(
            _sort_by_spark, spark, source, partitions
        )

    times: dict[str, list[float]] = {name: [] for name in entrants}
    for run in range(1 + runs):
        for name, sort in entrants.items():
            with tempfile.TemporaryDirectory(prefix="scratch-", dir=path.parent) as scratch:
                output = Path(scratch, "sorted")
                start = time.perf_counter()
                sort(output)
                seconds = time.perf_counter() - start
                print(f"{case.name}, {name}: {seconds:.2f} s", file=sys.stderr)
                if run > 0:
                    times[name].append(seconds)
                if not name.startswith(_SPARK):
                    check.exact(source.answer_digest, _as_one_file(output))
                elif run == 0:
                    check.key_order(case, _as_one_file(output))
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def _sort_by_spark(spark: SparkSession, source: store.Input, partitions: int, output: Path) -> None:
    """At its best: no inference, text cells, and a cast only where text would sort wrongly."""
    spark.conf.set("spark.sql.shuffle.partitions", partitions)
    schema = ", ".join(f"`{column}` STRING" for column in source.is_integer)
    order = []
    for key in source.case.keys:
        column = functions.col(key.column)
        column = column.cast("double") if key.kind is keys.PRICE else column
        order.append(column.desc() if key.descending else column.asc())
    table = spark.read.csv(
        str(source.path), schema, header=True, escape='"', multiLine=_has_line_breaks(source.case)
    )
    table.orderBy(order).write.csv(
        str(output),
        header=True,
        escape='"',
        ignoreLeadingWhiteSpace=False,
        ignoreTrailingWhiteSpace=False,
    )


def _has_line_breaks(case: Case) -> bool:
    """Spark must be told, and then cannot split the file."""
    return case.name == cases.ORDERS.name


def _as_one_file(output: Path) -> Path:
    if output.is_file():
        return output
    joined = output.with_name("joined")
    with joined.open("wb") as file:
        for part in sorted(output.glob("part-*")):
            with part.open("rb") as rows:
                shutil.copyfileobj(rows, file)
    return joined


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.spark", description=__doc__)
    add = parser.add_argument
    add("--rowsort", type=Path, required=True, metavar="PATH", help="the command, to compare")
    add("--data", type=Path, default="build/bench", metavar="DIR", help="default: %(default)s")
    add("--scale", type=float, default=1, metavar="F", help="multiplies the row counts")
    add("--runs", type=int, default=3, metavar="N", help="take the median of N (default: 3)")
    options = parser.parse_args()
    if options.runs < 1 or not options.scale > 0:
        parser.error("--runs and --scale must be positive")
    options.rowsort, options.data = options.rowsort.absolute(), options.data.absolute()
    return options


if __name__ == "__main__":
    sys.exit(main())
