"""Describes the hardware and the versions that a run's figures belong to."""

import os
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

_VECTOR_FLAGS = {"avx512bw": "AVX-512", "avx2": "AVX2", "asimd": "NEON"}


def describe(rowsort: Path, data: Path) -> dict[str, str]:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    file_system = _output("df", "--output=fstype", data).split()[-1]
    return {
        "processor": processor(),
        "memory": f"{memory / 2**30:.0f} GiB",
        "system": f"{platform.system()} {platform.release().partition('-')[0]}, {file_system}",
        "rowsort": _version(rowsort),
        "DuckDB": version("duckdb"),
        "Polars": version("polars"),
        "DataFusion": version("datafusion"),
        "pyarrow": version("pyarrow"),
        "ClickHouse": f"chdb {version('chdb')}, chdb-core {version('chdb-core')}",
        "GNU sort": _version("sort"),
        "qsv": _output("qsv", "--version").split()[1].partition("-")[0],
        "Python": platform.python_version(),
    }


def processor() -> str:
    info = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", info)
    vectors = [name for flag, name in _VECTOR_FLAGS.items() if flag in info.split()]
    cores = f"{len(os.sched_getaffinity(0))} cores"
    return ", ".join([model[1] if model else platform.machine(), cores, *vectors[:1]])


def _version(program: str | Path) -> str:
    return _output(program, "--version").partition("\n")[0].rpartition(" ")[2]


def _output(*arguments: str | Path) -> str:
    return subprocess.run(arguments, capture_output=True, text=True, check=False).stdout
