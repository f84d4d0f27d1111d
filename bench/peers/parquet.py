"""The peers on Parquet. Each writes Snappy, and is given a budget in its own way."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.measure import Command
from bench.peers.common import identifier, literal, order_by


@dataclass(frozen=True)
class Job:
    source: Path
    output: Path
    keys: Sequence[tuple[str, bool]]  # each with whether it descends
    scratch: Path
    memory_mib: int | None = None

    def copy(self, table: str) -> str:
        order = order_by((identifier(name), descending) for name, descending in self.keys)
        return f"COPY (SELECT * FROM {table} {order}) TO {literal(self.output)}"


def _python(job: Job, *lines: str, environment: Sequence[str] = ()) -> Command:
    # Leaving by os._exit spares the peer the time to take down its engine and the interpreter.
    program = "\n".join([*lines, "import os; os._exit(0)"])
    return Command(("env", *environment, sys.executable, "-I", "-c", program), job.output)


def _duckdb(job: Job) -> Command:
    sql = f"SET enable_progress_bar = false; SET temp_directory = {literal(job.scratch)};"
    if job.memory_mib:
        sql += f"SET memory_limit = '{job.memory_mib}MiB';"
    sql += (
        job.copy(f"read_parquet({literal(job.source)})") + " (FORMAT parquet, COMPRESSION snappy)"
    )
    return _python(job, "import duckdb", f"duckdb.execute({sql!r})")


def _polars(job: Job) -> Command:
    names, descending = map(list, zip(*job.keys, strict=True))
    budget = [f"POLARS_OOC_MEMORY_BUDGET_MB={job.memory_mib}"] if job.memory_mib else []
    return _python(
        job,
        "import polars",
        f"rows = polars.scan_parquet({str(job.source)!r}).sort({names}, descending={descending})",
        f"rows.sink_parquet({str(job.output)!r}, compression='snappy')",
        environment=[*budget, f"POLARS_OOC_SPILL_DIR={job.scratch}"],
    )


def _datafusion(job: Job) -> Command:
    pool = f".with_fair_spill_pool({job.memory_mib << 20})" if job.memory_mib else ""
    sql = job.copy("source") + " STORED AS PARQUET OPTIONS (compression snappy)"
    return _python(
        job,
        "from datafusion import RuntimeEnvBuilder, SessionContext",
        f"runtime = RuntimeEnvBuilder().with_temp_file_path({str(job.scratch)!r}){pool}",
        "context = SessionContext(runtime=runtime)",
        f"context.register_parquet('source', {str(job.source)!r})",
        f"context.sql({sql!r}).collect()",
    )


COMMANDS: dict[str, Callable[[Job], Command]] = {
    "DuckDB": _duckdb,
    "Polars": _polars,
    "DataFusion": _datafusion,
}
